"""Stages into a copy of the index, to see what a command would commit. No file and no real index changes."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from activemd.repo.git import Git, as_bytes, as_text

_INDEX = "GIT_INDEX_FILE"
NO_SPLIT_INDEX = ("-c", "core.splitIndex=false")


@contextmanager
def copied_index(git: Git) -> Iterator[None]:
    """Give every git command of this process a copy of the index, as `git commit -a` does for its hooks."""
    index = git.root / os.environ.get(_INDEX, git.git_dir / "index")
    with tempfile.TemporaryDirectory(prefix="activemd-") as folder:
        copy = os.path.join(folder, "index")
        if index.exists():
            # The time matters: git trusts a file's recorded size and date only if the index is newer.
            shutil.copy2(index, copy)
        with _variables({_INDEX: copy}):
            yield


def is_read_only(git: Git) -> bool:
    """Whether git's object folder cannot be written, as in Codex's sandbox."""
    return not os.access(git.common_dir / "objects", os.W_OK)


@contextmanager
def temporary_objects(git: Git) -> Iterator[None]:
    """Send the objects that git makes to a temporary folder."""
    stored = '"{}"'.format(str(git.common_dir / "objects").replace("\\", "\\\\").replace('"', '\\"'))
    with (
        tempfile.TemporaryDirectory(prefix="activemd-") as folder,
        _variables({"GIT_OBJECT_DIRECTORY": folder, "GIT_ALTERNATE_OBJECT_DIRECTORIES": stored}),
    ):
        yield


@contextmanager
def _variables(values: dict[str, str]) -> Iterator[None]:
    outer = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(outer)


def stage(git: Git, folder: str, command: Sequence[str], paths: Sequence[str] = ()) -> None:
    """Run a command that changes only the index, inside `copied_index`. The real run will report a failure."""
    git.ask("-C", folder, *NO_SPLIT_INDEX, *command, *(("--", *paths) if paths else ()))


def keep_only(git: Git, folder: str, paths: Sequence[str]) -> None:
    """Stage as `git commit PATH` does: the last commit, with these tracked paths as they are on disk."""
    tracked = git.run("-C", folder, "ls-files", "-z", "--full-name", "--with-tree=HEAD", "--", *paths, worst=128)
    git.ask(*NO_SPLIT_INDEX, "read-tree", "HEAD")
    git.run(*NO_SPLIT_INDEX, "update-index", "--add", "--remove", "-z", "--stdin", stdin=tracked, worst=128)


def move(git: Git, folder: str, sources: Sequence[str], target: str) -> None:
    """Stage as `git mv` does, without moving a file."""
    into = os.path.isdir(os.path.join(folder, target))
    for source in sources:
        old = os.path.relpath(os.path.realpath(os.path.join(folder, source)), git.root).replace(os.sep, "/")
        place = os.path.join(os.path.realpath(os.path.join(folder, target)), os.path.basename(old) if into else "")
        new = os.path.relpath(place, git.root).replace(os.sep, "/")
        listed = as_text(git.run("ls-files", "-z", "--stage", "--", f":(top,literal){old}", worst=128))
        entries = [record.split("\t", 1) for record in listed.split("\0") if record]
        lines = [f"0 {entry.split()[1]}\t{path}\0{entry}\t{new}{path[len(old) :]}\0" for entry, path in entries]
        git.run(*NO_SPLIT_INDEX, "update-index", "-z", "--index-info", stdin=as_bytes("".join(lines)), worst=128)
