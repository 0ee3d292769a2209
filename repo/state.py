"""Local state: versioned JSON files in `activemd/` under a worktree's own git folder."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.repo.files import locked, write_atomically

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
    with ExitStack() as held:
        try:
            folder.mkdir(exist_ok=True)
            held.enter_context(locked(folder / f"{name}.lock"))
        except OSError as error:
            message = f"the state cannot be written: {error.strerror}"
            raise CannotJudge(Problem(message, "make the git folder writable", Source(str(folder)))) from None
        state = load(git_dir, name)
        yield state
        write_atomically(folder / f"{name}.json", json.dumps({"version": VERSION} | state, indent=1).encode())
