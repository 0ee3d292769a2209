"""Changes the working tree's files so that each is whole or untouched, and no other writer's change is lost."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.repo import locate, sparse
from activemd.repo.atomic import locked, prepared, reporting
from activemd.repo.atomic import write_atomically as write_atomically

FileUpdate = Callable[[bytes | None], bytes | None]
"""Gives a file's new content from its present one. None is a missing file, or, as the result, no change."""

_ATTEMPTS = 100
_PAUSE_SECONDS = 0.02


def update(root: Path, path: str, change: FileUpdate) -> bool:
    """Read, change and replace a file of the working tree, and return whether it is different now.

    Our own commands take turns. An editor takes no lock, so if the file is no longer as it was read, `change` is
    called again. It must be quick, and must not call `update` or run a hook, which would wait for the lock for ever.
    """
    # A contract that is not committed may be kept elsewhere. Its path then says so.
    is_elsewhere = path.startswith("../") or os.path.isabs(path)
    target = Path(os.path.realpath(root / path)) if is_elsewhere else inside_repository(root, path)
    sparse.require_checked_out(root, path)
    with reporting(path), locked(_lock_for(target)):
        for _ in range(_ATTEMPTS):
            before = _read(target)
            try:
                after = change(before)
            except CannotJudge:
                # The fault may be that of a file which an editor had saved only in part.
                if _read(target) == before:
                    raise
                continue
            if after is None or after == before:
                return False
            with prepared(target, after, flush=True) as new:
                if _read(target) == before:
                    os.replace(new, target)
                    return True
            time.sleep(_PAUSE_SECONDS)
    fix = "stop the program that keeps writing it, then run the command again"
    raise CannotJudge(Problem("the file keeps changing, so it was left as it is", fix, Source(path)))


def create(root: Path, path: str, data: bytes) -> bool:
    """Write a new file in the working tree. False if there is one already, which then stays as it is."""
    return update(root, path, lambda present: data if present is None else None)


def inside_repository(root: Path, path: str) -> Path:
    """The file that a path leads to. Raises CannotJudge if links take it out of the working tree."""
    top, target = Path(os.path.realpath(root)), Path(os.path.realpath(root / path))
    if not target.is_relative_to(top) or ".git" in map(str.lower, target.relative_to(top).parts):
        message = f"this path leads to {target}, outside the repository's files, so nothing was written"
        raise CannotJudge(Problem(message, "put a regular file or folder in the place of the link", Source(path)))
    return target


def _lock_for(file: Path) -> Path:
    """The git folder of the file's worktree, which can be locked even where it is read-only.

    Windows locks only files. Where there is no `.git`, the file's own folder serves.
    """
    root = locate.root_above(str(file.parent))
    folder = Path(locate.git_folder(root)) if root else next(filter(Path.is_dir, file.parents))
    return folder / "activemd.lock" if sys.platform == "win32" else folder


def _read(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None
