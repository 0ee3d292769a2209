"""Local state: versioned JSON files in `activemd/` under a worktree's own git folder."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.repo.atomic import StrPath, locked, write_atomically

if TYPE_CHECKING:
    from pathlib import Path

VERSION = 1


def state_folder(git_dir: Path) -> Path:
    return git_dir / "activemd"


def file_of(git_dir: StrPath, name: str, suffix: str = "json") -> str:
    return os.path.join(git_dir, "activemd", f"{name}.{suffix}")


def load(git_dir: StrPath, name: str) -> dict[str, Any]:
    """Read a state file. A missing or damaged one counts as empty, which can only cost a grant or a green gate."""
    file = file_of(git_dir, name)
    try:
        with open(file, "rb") as stream:
            stored = json.load(stream)
    except (OSError, ValueError, RecursionError):
        return {}
    if not isinstance(stored, dict) or not isinstance(version := stored.pop("version", None), int):
        return {}
    if version > VERSION:
        message = f"this state has format {version}, and this activemd reads up to {VERSION}"
        raise CannotJudge(Problem(message, "upgrade activemd", Source(file)))
    return stored


@contextmanager
def editing(git_dir: StrPath, name: str) -> Iterator[dict[str, Any]]:
    """Lock a state file, yield its content to be changed, and write it back atomically."""
    folder = os.path.dirname(file := file_of(git_dir, name))
    with ExitStack() as held:
        try:
            with suppress(FileExistsError):
                os.mkdir(folder)
            held.enter_context(locked(file_of(git_dir, name, "lock")))
        except OSError as error:
            message = f"the state cannot be written: {error.strerror}"
            raise CannotJudge(Problem(message, "make the git folder writable", Source(folder))) from None
        state = load(git_dir, name)
        yield state
        write_atomically(file, json.dumps({"version": VERSION} | state, indent=1).encode())
