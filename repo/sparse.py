"""Finds the tracked files that a sparse checkout leaves out of the working tree."""

from __future__ import annotations

import os
import posixpath
from typing import TYPE_CHECKING

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.tree import FOLDER, SUBMODULE, Entry
from activemd.policy.wording import shell_word
from activemd.repo import locate
from activemd.repo.git import Git, as_text

if TYPE_CHECKING:
    from pathlib import Path


def may_be_sparse(root: Path) -> bool:
    """Whether the checkout has sparse patterns. They stay when it is made full again."""
    return os.path.exists(os.path.join(locate.git_folder(str(root)), "info", "sparse-checkout"))


class LeftOut:
    """The files that are left out of the checkout at `root`, as the index has them, and the folders above them."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folders: dict[str, dict[str, Entry]] = {}
        if not may_be_sparse(root):
            return
        with Git(root) as git:
            listed = as_text(git.run("ls-files", "-z", "-t", "--stage"))
        for fields, _, path in (record.partition("\t") for record in listed.split("\0") if record.startswith("S ")):
            self._add(path, Entry(*fields.split()[1:3]))

    def names(self, folder: str) -> dict[str, Entry]:
        return self._folders.get(folder, {})

    def entry(self, path: str) -> Entry | None:
        folder, _, name = path.rpartition("/")
        return self.names(folder).get(name)

    def read(self, path: str) -> bytes | None:
        entry = self.entry(path)
        if entry is None or entry.mode in (FOLDER, SUBMODULE):
            return None
        with Git(self._root) as git:
            return git.read(entry.id)

    def _add(self, path: str, entry: Entry) -> None:
        folder, _, name = path.rpartition("/")
        if folder and folder not in self._folders:
            self._add(folder, Entry(FOLDER, ""))
        self._folders.setdefault(folder, {})[name] = entry


def require_checked_out(root: Path, path: str) -> None:
    """Raise CannotJudge if a missing file is only left out, since a new one would replace its content."""
    if not os.path.lexists(root / path) and LeftOut(root).entry(path):
        fix = f"at the repository's root, run `{add_command(path)}`, and then this command again"
        raise CannotJudge(
            Problem("this sparse checkout leaves the file out, so it cannot be edited", fix, Source(path))
        )


def add_command(path: str) -> str:
    """The command that brings a file into a sparse checkout."""
    return f"git sparse-checkout add {shell_word(posixpath.dirname(path) or f'/{path}')}"
