"""Turns a repository into a verdict. `api` is the public Python interface.

`loader` and `in_force` find the contract, `context` gathers the facts around a change, and `judge` runs the rules.
`uncommitted` does that for the next commit, `workspace` for a planned edit, and `audit/` for a range of commits.
`overrides/` has the OKs that waive findings.
"""

import activemd.compat  # noqa: F401
