"""Finds git's hooks folder, and runs the framework (pre-commit or prek) that installs hooks there."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from activemd.repo.git import Git

_TIMEOUT_SECONDS = 300


class CommandOutput(NamedTuple):
    """An exit code, with standard output and error together."""

    code: int
    output: str


def folder(git: Git) -> Path:
    """Where git looks for hooks."""
    return git.root / (git.ask("rev-parse", "--git-path", "hooks") or "")


def framework(prefer_prek: bool = False) -> list[str] | None:
    """The command that runs pre-commit or prek, if either is installed."""
    for name in ("prek", "pre-commit") if prefer_prek else ("pre-commit", "prek"):
        if program := shutil.which(name):
            return [program]
    return [sys.executable, "-I", "-m", "pre_commit"] if find_spec("pre_commit") else None


def install(git: Git, command: Sequence[str], hook_types: Sequence[str], config: str) -> CommandOutput:
    """Have the framework install its scripts for these hook types."""
    return _run(git, [*command, "install", "--config", config, *(f"--hook-type={kind}" for kind in hook_types)], {})


def probe(git: Git, command: Sequence[str], config: str, hook_id: str, env: dict[str, str]) -> CommandOutput:
    """Run one hook at the commit-msg stage. `--files` keeps the framework from stashing unstaged work."""
    with tempfile.TemporaryDirectory(prefix="activemd-") as scratch:
        message = Path(scratch, "COMMIT_EDITMSG")
        message.write_text("probe\n", "ascii")
        stage = ("--hook-stage", "commit-msg", "--commit-msg-filename", str(message))
        return _run(git, [*command, "run", hook_id, "--config", config, *stage, "--files", config], env)


def _run(git: Git, command: Sequence[str], env: dict[str, str]) -> CommandOutput:
    try:
        done = subprocess.run(
            command, cwd=git.root, env=os.environ | env, input=b"", capture_output=True, timeout=_TIMEOUT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return CommandOutput(1, str(error))
    return CommandOutput(done.returncode, (done.stdout + done.stderr).decode(errors="replace"))
