"""Finding and reading the contract and the checkpoint in a tree."""

from __future__ import annotations

import posixpath
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from activemd.engine import log_growth
from activemd.policy import discovery
from activemd.policy.cache import WeightedCache
from activemd.policy.change import Change
from activemd.policy.checkpoint import Checkpoint
from activemd.policy.contract import Contract, Pointer, Settings
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.tree import LINK, Tree
from activemd.policy.wording import some
from activemd.repo import worktree
from activemd.repo.git import Git, as_text

MAX_POINTERS = 8
_CACHED_BYTES = 4 << 20


class Stated(NamedTuple):
    """What one tree says. `contract` is None if there is none, or if there are `problems`."""

    found: frozenset[str] = frozenset()
    contract: Contract | None = None
    problems: tuple[Problem, ...] = ()
    watched: frozenset[str] = frozenset()
    """The paths that were read or looked for."""
    rows: range | None = None
    """Set if the log has grown since `contract` was read: where its rows stand now. The rules are the same."""

    @property
    def has_contract(self) -> bool:
        """There is a contract file, readable or not."""
        return bool(self.problems) or is_written(self.contract)


def is_written(contract: Contract | None) -> bool:
    return contract is not None and not contract.implied


class Library:
    """Reads each version of a file once. `named` is the user's `--contract`."""

    def __init__(self, git: Git, named: str | None = None) -> None:
        self.git = git
        inside = worktree.relative(git, named) if named and git.has_work_tree else named
        self.named = inside or named
        self._outside = Path(named).resolve() if named and (not inside or Path(inside).is_absolute()) else None
        self._contracts: WeightedCache[tuple[str, str], Contract | Pointer] = WeightedCache(_CACHED_BYTES)
        self._checkpoints: WeightedCache[tuple[str, str], Checkpoint] = WeightedCache(_CACHED_BYTES // 16)

    def read(self, tree: Tree, found: frozenset[str] | None = None) -> Stated:
        found = discovery.documents(tree) if found is None else found
        watched: set[str] = set()
        try:
            contract = self._contract(tree, found, watched) or (None if self.named else _implied(found))
            _require_one_checkpoint(contract, found, watched)
        except CannotJudge as error:
            return Stated(found, None, error.problems, frozenset(watched))
        return Stated(found, contract, (), frozenset(watched))

    def after(self, before: Stated, change: Change) -> Stated:
        """What the change leaves. It is the same object as before unless a document came, went or was rewritten."""
        touched = [file for file in change.files if discovery.is_document(file.path)]
        gone, come = {f.path for f in touched if not f.new}, {f.path for f in touched if not f.old}
        found = (before.found - gone) | come if gone or come else before.found
        if found is before.found and before.watched.isdisjoint(change.by_path):
            return before
        if change.commit and found is before.found and (rows := _grown_log(before, change)):
            return before._replace(rows=rows)
        return self.read(change.after, found)

    def in_full(self, stated: Stated, tree: Tree) -> Stated:
        """With the log rows that `after` has left unread."""
        return self.read(tree, stated.found) if stated.rows else stated

    def checkpoint(self, tree: Tree, path: str) -> Checkpoint | None:
        entry = tree.entry(path)
        if entry and entry.mode == LINK:
            path = _link_target(tree, path)
            entry = tree.entry(path)
        if entry is None or not entry.is_file:
            return None
        if entry.id and (known := self._checkpoints.get((path, entry.id))):
            return known
        from activemd.policy.reader.checkpoint import read_checkpoint

        data = tree.read(path) or b""
        try:
            checkpoint = read_checkpoint(path, data)
        except CannotJudge as error:
            checkpoint = Checkpoint(path, {}, problems=error.problems)
        if entry.id:
            self._checkpoints.put((path, entry.id), checkpoint, len(data) + 1)
        return checkpoint

    def missing(self) -> CannotJudge:
        if self.named:
            return CannotJudge(Problem("there is no such contract", "correct --contract", Source(self.named)))
        message = "there is no contract: no ACTIVE.md or WORKING.md at the root or under docs/"
        return CannotJudge(Problem(message, "run `activemd init`, or name the file with --contract PATH"))

    def _contract(self, tree: Tree, found: frozenset[str], watched: set[str]) -> Contract | None:
        if self._outside:
            return self._outside_contract(self._outside)
        starts = [self.named] if self.named else sorted(filter(discovery.is_contract, found))
        watched.update(starts)
        starts = [path for path in starts if tree.entry(path)]
        if len(starts) < 2:
            return self._follow(tree, starts[0], watched) if starts else None
        # A file that hands over to the other candidate is no second contract.
        try:
            ends = [self._follow(tree, path, watched) for path in starts]
        except CannotJudge:
            ends = []
        if len({end.path for end in ends}) == 1:
            return max(ends, key=lambda end: len(end.pointers))
        fix = "keep one and move the others to an archive/ folder, or name one with --contract PATH"
        raise CannotJudge(Problem(f"there are {len(starts)} contracts: {some(starts)}", fix, Source(starts[-1])))

    def _follow(self, tree: Tree, path: str, watched: set[str]) -> Contract:
        pointers: list[str] = []
        while isinstance(document := self._document(tree, path), Pointer):
            pointers.append(path)
            watched.update(document.targets)
            path = next((target for target in document.targets if tree.entry(target)), "")
            if not path:
                message = f"it hands over to {document.targets[0]}, which is not in the repository"
                raise CannotJudge(Problem(message, "correct the path, or `git add` that file", document.source))
            if path in pointers or len(pointers) > MAX_POINTERS:
                message = f"the hand-overs go in a circle, or past the limit of {MAX_POINTERS}: {some(pointers)}"
                raise CannotJudge(Problem(message, "point straight at the file that holds the rules", document.source))
        return replace(document, pointers=tuple(pointers)) if pointers else document

    def _document(self, tree: Tree, path: str) -> Contract | Pointer:
        entry = tree.entry(path)
        if entry and entry.mode == LINK:
            return Pointer((_link_target(tree, path),), Source(path))
        if entry is None or not entry.is_file:
            raise CannotJudge(Problem("the contract is not a file", "name a Markdown file", Source(path)))
        if entry.id and (known := self._contracts.get((path, entry.id))):
            return known
        from activemd.policy.reader.contract import read_contract

        data = tree.read(path) or b""
        document = read_contract(path, data)
        if entry.id:
            self._contracts.put((path, entry.id), document, len(data) + 1)
        return document

    def _outside_contract(self, file: Path) -> Contract:
        disk = worktree.DiskTree(file.parent)
        if not file.is_file():
            raise self.missing()
        return self._follow(disk, file.name, set())


def checkpoint_path(contract: Contract, found: frozenset[str]) -> str | None:
    named = contract.settings.checkpoint
    if named:
        return None if named == "off" else named
    return min(filter(discovery.is_checkpoint, found), default=None)


def _require_one_checkpoint(contract: Contract | None, found: frozenset[str], watched: set[str]) -> None:
    paths = sorted(filter(discovery.is_checkpoint, found))
    if len(paths) > 1 and contract and not contract.settings.checkpoint and "checkpoint" not in contract.settings.off:
        watched.update(paths)
        fix = f"keep one, or add the line `Checkpoint: {paths[0]}` to the commit contract"
        raise CannotJudge(Problem(f"there are {len(paths)} checkpoints: {some(paths)}", fix, Source(paths[-1])))


def _grown_log(before: Stated, change: Change) -> range | None:
    contract = before.contract
    if contract is None or before.watched.intersection(change.by_path) != {contract.path}:
        return None
    rows = before.rows or log_growth.open_rows(contract)
    return log_growth.grown(rows, change.by_path[contract.path]) if rows else None


def _implied(found: frozenset[str]) -> Contract | None:
    anchors = sorted(path for path in found if discovery.is_checkpoint(path) or path == discovery.GOAL_CONFIG)
    return Contract(anchors[-1], settings=Settings(off=frozenset({"scope"})), implied=True) if anchors else None


def _link_target(tree: Tree, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), as_text(tree.read(path) or b"")))
