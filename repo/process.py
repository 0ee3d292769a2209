"""Starts git as a plain process. It imports little, so a hook can use it before anything heavy is loaded."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from subprocess import DEVNULL, PIPE, Popen

TYPE_CHECKING = False  # Importing `typing` would slow the hooks that end early.
if TYPE_CHECKING:
    from typing import IO


def start_git(
    args: Sequence[str],
    env: Mapping[str, str],
    stdin: int | IO[bytes] | None = DEVNULL,
    output: int | None = PIPE,
    pass_fds: Sequence[int] = (),
) -> Popen[bytes]:
    """Start git with `env` added to the environment. None for a stream leaves it on the terminal."""
    return Popen(
        ["git", *args], stdin=stdin, stdout=output, stderr=output, env={**os.environ, **env}, pass_fds=pass_fds
    )


def ask(*args: str, cwd: str | None = None) -> str | None:
    """Git's output without its last line end, or None if git fails or is missing."""
    try:
        with start_git(("-C", cwd or "", *args), {}) as process:
            output, _ = process.communicate()
    except OSError:
        return None
    return None if process.returncode else os.fsdecode(output.removesuffix(b"\n"))
