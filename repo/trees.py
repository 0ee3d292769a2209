"""Implements `Tree` for the trees that git stores, and for the index."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property

from activemd.policy.change import FileChange
from activemd.policy.discovery import files_below
from activemd.policy.tree import FOLDER, SUBMODULE, Entry
from activemd.repo import history
from activemd.repo.git import Git, as_text

_DOCUMENTS = (".md", ".yml")
_MAX_REMEMBERED = 64
_LARGE_FOLDER = 300


class _GitBacked:
    """The methods of `Tree` that can be built on `names`. All objects are read through one process."""

    def __init__(self, git: Git, grep_target: str) -> None:
        self._git = git
        self._grep_target = grep_target

    def names(self, folder: str) -> Mapping[str, Entry]:
        raise NotImplementedError

    def entry(self, path: str) -> Entry | None:
        folder, _, name = path.rpartition("/")
        return self.names(folder).get(name)

    def read(self, path: str) -> bytes | None:
        blob = self._blob(path)
        return None if blob is None else self._git.read(blob)

    def size(self, path: str) -> int:
        blob = self._blob(path)
        return 0 if blob is None else self._git.size(blob)

    def paths(self) -> Sequence[str]:
        return self._paths

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(files_below(self, ""))

    def mentioning(self, words: Sequence[str]) -> Sequence[str]:
        if not words:
            return []
        options = ("-l", "-z", "-I", "-F", "--no-color", "--full-name", "--no-recurse-submodules")
        found = self._git.run("grep", *options, *(f"-e{word}" for word in words), self._grep_target, worst=1)
        return [path.removeprefix(f"{self._grep_target}:") for path in as_text(found).split("\0") if path]

    def _blob(self, path: str) -> str | None:
        entry = self.entry(path)
        return entry.id if entry and entry.mode not in (FOLDER, SUBMODULE) else None


class StoredTree(_GitBacked):
    """A tree object in git."""

    def __init__(self, git: Git, tree_id: str) -> None:
        super().__init__(git, tree_id)
        self.id = tree_id
        self._earlier: str | None = None
        self._changed: Mapping[str, Entry | None] = {}
        self._remembered: dict[str, Entry | None] = {}
        self._large: set[str] = set()

    def followed_by(self, tree_id: str, files: Iterable[FileChange]) -> StoredTree:
        """The tree that results from changing these files. It looks them up without reading their folders."""
        tree = StoredTree(self._git, tree_id)
        tree._earlier, tree._changed = self.id, {file.path: file.new for file in files}
        tree._large = self._large
        # A path that is missing can also come about as the folder of a changed one.
        changed = "\0" + "/\0".join(tree._changed) + "/"
        tree._remembered = {path: entry for path, entry in self._remembered.items() if f"\0{path}/" not in changed}
        return tree

    def entry(self, path: str) -> Entry | None:
        if path in self._remembered:
            return self._remembered[path]
        entry = self._changed.get(path) or super().entry(path)
        # A document that is looked up for one commit, such as the checkpoint, is looked up for the next one too.
        if (entry is None or entry.is_file) and path.endswith(_DOCUMENTS) and len(self._remembered) < _MAX_REMEMBERED:
            self._remembered[path] = entry
        return entry

    def names(self, folder: str) -> Mapping[str, Entry]:
        start, children = "", self._listing(self.id, "")
        for name in folder.split("/") if folder else ():
            entry = children.get(name)
            if entry is None or not entry.is_folder:
                return {}
            start += f"{name}/"
            children = self._listing(entry.id, start)
        return children

    def _listing(self, tree_id: str, start: str) -> Mapping[str, Entry]:
        """The children of a tree object, cached. `start` is the prefix of the paths in that folder."""
        children = {} if tree_id == self._git.empty_tree else self._git.folders.get(tree_id)
        if children is None:
            children = self._patched(start) or _children(self._git, tree_id)
            self._git.folders.put(tree_id, children, weight=len(children) + 1)
            if len(children) >= _LARGE_FOLDER:
                self._large.add(start)
        return children

    def _patched(self, start: str) -> Mapping[str, Entry] | None:
        """A large folder's children, made from the previous commit's by applying the changes.

        Reading a folder that gains a file with each commit would take quadratic time.
        """
        if self._earlier is None or start not in self._large or len(self._changed) > _MAX_REMEMBERED:
            return None
        edits = {path.removeprefix(start): new for path, new in self._changed.items() if path.startswith(start)}
        if any("/" in name for name in edits):
            return None
        children = dict(StoredTree(self._git, self._earlier).names(start.removesuffix("/")))
        for name, new in edits.items():
            if new:
                children[name] = new
            else:
                del children[name]
        return children


class StagedTree(_GitBacked):
    """The index, as a stored tree with the staged changes on top.

    Writing it out as a tree would touch it, and listing it would be slow in a large repository.
    """

    def __init__(self, git: Git, base: StoredTree, files: Iterable[FileChange]) -> None:
        super().__init__(git, "--cached")
        self._base = base
        self._edits: dict[str, dict[str, Entry | None]] = {}
        self._subfolders: dict[str, set[str]] = {}
        self._merged: dict[str, Mapping[str, Entry]] = {}
        for file in files:
            folder, _, name = file.path.rpartition("/")
            self._edits.setdefault(folder, {})[name] = file.new
            while folder:
                folder, _, name = folder.rpartition("/")
                self._subfolders.setdefault(folder, set()).add(name)

    def names(self, folder: str) -> Mapping[str, Entry]:
        if folder not in self._edits and folder not in self._subfolders:
            return self._base.names(folder)
        if folder not in self._merged:
            merged = {**self._base.names(folder), **self._edits.get(folder, {})}
            for name in self._subfolders.get(folder, ()):
                if self.names(f"{folder}/{name}" if folder else name):
                    merged[name] = Entry(FOLDER, "")
                elif (entry := merged.get(name)) and entry.is_folder:
                    merged[name] = None
            self._merged[folder] = {name: entry for name, entry in merged.items() if entry}
        return self._merged[folder]


def _children(git: Git, tree_id: str) -> Mapping[str, Entry]:
    records = _record(len(tree_id) // 2).findall(git.read(tree_id))
    return {as_text(name): Entry(mode.decode(), raw.hex()) for mode, name, raw in records}


@cache
def _record(id_length: int) -> re.Pattern[bytes]:
    return re.compile(rb"0*(\d+) ([^\0]+)\0(.{%d})" % id_length, re.DOTALL)


def tree_of_commit(git: Git, commit_id: str) -> StoredTree:
    return StoredTree(git, history.tree_of(git, commit_id))
