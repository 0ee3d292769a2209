"""Gathers what `activemd report` and the job summary say of each branch. It edits no file and runs no gate.

`branches` lists the worktrees and branches, and audits each once. `landed` tells which to leave out. `facts` describes
one audited range as a `model.BranchState`, with its commits and files from `own_work` and its OKs from `waivers`.
`waiting` says what needs a person, and `since` reads `--since`.
"""
