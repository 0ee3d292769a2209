"""Local state: versioned JSON files in `activemd/` under a worktree's own git folder."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.repo.files import write_atomically

VERSION = 1


def state_folder(git_dir: Path) -> Path:
    return git_dir / "activemd"


def load(git_dir: Path, name: str) -> dict[str, Any]:
    """Read a state file. A missing or damaged one counts as empty, which can only cost a grant or a green gate."""
    file = state_folder(git_dir) / f"{name}.json"
    try:
        stored = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    if not isinstance(stored, dict) or not isinstance(version := stored.pop("version", None), int):
        return {}
    if version > VERSION:
        message = f"this state has format {version}, and this activemd reads up to {VERSION}"
        raise CannotJudge(Problem(message, "upgrade activemd", Source(str(file))))
    return stored


@contextmanager
def editing(git_dir: Path, name: str) -> Iterator[dict[str, Any]]:
    """Lock a state file, yield its content to be changed, and write it back atomically."""
    folder = state_folder(git_dir)
    try:
        folder.mkdir(exist_ok=True)
        lock = (folder / f"{name}.lock").open("wb")
    except OSError as error:
        message = f"the state cannot be written: {error.strerror}"
        raise CannotJudge(Problem(message, "make the git folder writable", Source(str(folder)))) from None
    with lock:
        _acquire(lock)
        state = load(git_dir, name)
        yield state
        write_atomically(folder / f"{name}.json", json.dumps({"version": VERSION} | state, indent=1).encode())


def _acquire(lock: IO[bytes]) -> None:
    """Wait for the lock. It is released when the file is closed or the process ends."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(lock.fileno(), msvcrt.LK_LOCK, 1)
    else:
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX)
