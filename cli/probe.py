"""Answers `doctor`'s trial run in place of `hook` and `check`, and reads those answers back.

The probe variable names the trial's folder. Each call that is reached adds a line to a file there.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import NamedTuple

from activemd.cli.commands.hook import RULES_OF_HOOK
from activemd.cli.hook_shortcut import PROBE_VARIABLE
from activemd.policy.rules import RULES
from activemd.repo import stages

_ANSWERS = "answers"
_PASS = "pass"


class ProbeAnswer(NamedTuple):
    """One call of ours that a trial run reached."""

    rules: list[str]
    """The rules by which it judges a commit."""
    has_message: bool


def prepare(folder: Path, *, passes: bool) -> dict[str, str]:
    """Make an empty folder ready for one trial run, in which our calls pass or refuse. Returns its variables."""
    (folder / _ANSWERS).touch()
    if passes:
        (folder / _PASS).touch()
    return {PROBE_VARIABLE: str(folder)}


def answers(folder: Path) -> list[ProbeAnswer]:
    """The calls that the trial run reached."""
    return [ProbeAnswer(*json.loads(line)) for line in (folder / _ANSWERS).read_text("ascii").splitlines()]


def answer(args: argparse.Namespace, token: str) -> int:
    """Record this call and return its exit code. Only the trial's own message passes, so this is no way round."""
    print(f"activemd was reached, and judges nothing while {PROBE_VARIABLE} is set: {token}")
    folder, only = Path(token), getattr(args, "only", None)
    if not (folder / _ANSWERS).is_file() or (folder / "HEAD").exists():
        return 2
    message = stages.message_file(args.files, stages.parent_arguments()) if "files" in vars(args) else args.message_file
    rules = [] if only == "scan" else list(args.rule or RULES_OF_HOOK.get(only or "", RULES))
    with (folder / _ANSWERS).open("a", encoding="ascii") as file:
        file.write(json.dumps([rules, bool(message)]) + "\n")
    is_trial = message and Path(message).parent.resolve() == folder.resolve()
    return 0 if is_trial and (folder / _PASS).exists() else 1
