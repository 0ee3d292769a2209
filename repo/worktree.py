"""Reads the working tree: its files, and what git says about them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from activemd.policy.discovery import files_below
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.tree import FOLDER, LINK, Entry
from activemd.policy.wording import shell_word
from activemd.repo.git import Git, as_bytes, as_text
from activemd.repo.sparse import LeftOut

if TYPE_CHECKING:
    from pathlib import Path


class DiskTree:
    """The files on disk as a `Tree`, whether tracked, untracked or ignored. Their entries have no ids.

    It also has the files that a sparse checkout leaves out, since those are not gone.
    """

    def __init__(self, root: Path) -> None:
        self._root = root

    def entry(self, path: str) -> Entry | None:
        return _entry(self._root / path) if os.path.lexists(self._root / path) else self._left_out.entry(path)

    def names(self, folder: str) -> Mapping[str, Entry]:
        names = dict(self._left_out.names(folder))
        with suppress(OSError), os.scandir(self._root / folder) as found:
            names.update((child.name, _entry(child)) for child in found if child.name != ".git")
        return names

    def read(self, path: str) -> bytes | None:
        file = self._root / path
        try:
            if file.is_symlink():
                return os.fsencode(os.readlink(file))
            return file.read_bytes() if file.is_file() else self._left_out.read(path)
        except OSError as error:
            problem = Problem(f"the file cannot be read: {error.strerror}", "check its permissions", Source(path))
            raise CannotJudge(problem) from None

    def size(self, path: str) -> int:
        file = self._root / path
        return file.lstat().st_size if os.path.lexists(file) else len(self._left_out.read(path) or b"")

    def paths(self) -> Sequence[str]:
        return sorted(files_below(self, ""))

    def mentioning(self, words: Sequence[str]) -> Sequence[str]:
        return [path for path in self.paths() if any(as_bytes(word) in (self.read(path) or b"") for word in words)]

    @cached_property
    def _left_out(self) -> LeftOut:
        return LeftOut(self._root)


def _entry(file: Path | os.DirEntry[str]) -> Entry:
    return Entry(LINK if file.is_symlink() else FOLDER if file.is_dir() else "100644", "")


def ignored(git: Git, paths: Iterable[str]) -> set[str]:
    """Those of the paths that git ignores. A tracked file is never ignored."""
    asked = b"".join(as_bytes(f"./{path}\0") for path in paths)
    # Git gives up on a path beyond a link or inside a submodule; no such path is ignored.
    found = git.run("check-ignore", "-z", "--stdin", stdin=asked, worst=128) if asked else b""
    return {path.removeprefix("./") for path in as_text(found).split("\0") if path}


def ignored_files(git: Git) -> list[str]:
    """The files that git ignores, except those in a folder that it ignores whole."""
    return [
        path for letters, path in status(git, "--ignored=matching", "-unormal") if letters == "!!" and path[-1] != "/"
    ]


def status(git: Git, *options: str) -> list[tuple[str, str]]:
    """The two letters and the path of each line of `git status`."""
    listed = as_text(git.run("status", "--porcelain", "-z", "--no-renames", *options))
    return [(record[:2], record[3:]) for record in listed.split("\0") if record]


def dirty_paths(git: Git, each_file: bool = False) -> list[str]:
    """The paths that `git status` lists. With `each_file`, an untracked folder is listed by its files."""
    return [path for _, path in status(git, f"--untracked-files={'all' if each_file else 'normal'}")]


def relative(git: Git, given: str) -> str | None:
    """Turn a path as the user typed it into a path from the root. None if it lies outside the repository."""
    from pathlib import Path

    absolute = Path(os.path.abspath(given))
    resolved = absolute.parent.resolve() / absolute.name
    for candidate in (resolved, resolved.resolve()):
        if candidate.is_relative_to(git.root):
            return "/".join(candidate.relative_to(git.root).parts)
    return None


def path_word(git: Git, path: str) -> str:
    """Turn a path from the root into the argument that names it in the current folder."""
    from pathlib import Path

    if git.in_subfolder and Path.cwd().is_relative_to(git.root):
        path = os.path.relpath(git.root / path).replace(os.sep, "/")
    return shell_word(f"./{path}" if path.startswith("-") else path)


def unignored_files(git: Git) -> list[str]:
    """The files that git tracks, and those that it would add."""
    found = git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return [path for path in as_text(found).split("\0") if path]


def conflicted(git: Git) -> set[str]:
    """The paths with an unresolved conflict."""
    records = as_text(git.run("ls-files", "-z", "--unmerged")).split("\0")
    return {record.partition("\t")[2] for record in records if record}
