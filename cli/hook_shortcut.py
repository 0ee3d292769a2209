"""Ends `hook` early at the pre-commit stage, which cannot see an OK trailer, if commit-msg is certain to follow."""

from __future__ import annotations

import os

from activemd.repo import stages

PROBE_VARIABLE = "ACTIVEMD_PROBE"
"""`doctor` sets it to a token for its trial run, and looks for that token in the output."""


def shortcut(arguments: list[str]) -> int | None:
    """An exit code if there is nothing to judge yet, or None to run the `hook` command."""
    if token := os.environ.get(PROBE_VARIABLE):
        # It fails, so that setting the variable is no way round the hook.
        print(f"activemd was reached, and judges nothing while {PROBE_VARIABLE} is set: {token}")
        return 2
    only = stages.option(arguments, "--only")
    if not stages.in_commit() or only == "scan":
        return None
    parent = stages.parent_arguments()
    if stages.message_file(arguments, parent) or stages.why_not_at_commit_msg(hook_id(only), parent):
        return None
    return 0


def hook_id(only: str | None) -> str:
    """The id, in our pre-commit manifest, of the hook that runs with this `--only`."""
    return f"activemd-{only}" if only else "activemd"
