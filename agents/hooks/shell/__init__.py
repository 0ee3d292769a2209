"""Judging a shell command before it runs. Nothing here ever runs it.

Reading it needs no repository: `parser` finds the simple commands, `invocations` the programs behind wrappers,
`git_command` git's options, and `effects` with `bypasses` what all that would do. Then `verdict` judges those effects,
with `commits` and `pushes`.
"""
