"""Finds and reads the contract and the checkpoint in a tree."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from activemd.engine import log_growth
from activemd.policy import discovery
from activemd.policy.cache import ParsedFiles, Value
from activemd.policy.change import Change
from activemd.policy.checkpoint import Checkpoint
from activemd.policy.contract import Contract, Pointer, Settings
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.plain_data import from_data, to_data
from activemd.policy.records import replace
from activemd.policy.rules import RULES
from activemd.policy.tree import LINK, Tree
from activemd.policy.wording import short_list
from activemd.repo import worktree
from activemd.repo.disk_cache import DiskCache
from activemd.repo.git import as_text

if TYPE_CHECKING:
    from pathlib import Path

MAX_POINTERS = 8
_CACHED_BYTES = 4 << 20


class ContractAtTree(NamedTuple):
    """The contract as one tree states it, approved or not. `contract` is None if there is none, or with `problems`."""

    documents: frozenset[str] = frozenset()
    contract: Contract | None = None
    problems: tuple[Problem, ...] = ()
    inputs: frozenset[str] = frozenset()
    """The paths that were read or looked for. A change to any other file leaves the contract as it is."""
    log_rows: range | None = None
    """The lines of the log's rows, if rows were added since `contract` was read. Its rules are still the same."""

    @property
    def has_contract(self) -> bool:
        """Whether there is a contract file, readable or not."""
        return bool(self.problems) or is_written(self.contract)


def is_written(contract: Contract | None) -> bool:
    """Whether there is a contract file, and not only the rules that a checkpoint, goal or handoff implies."""
    return contract is not None and not contract.implied


class ContractLoader:
    """Reads contracts and checkpoints from trees, each version of a file once.

    `named` is the path given with `--contract`, and `outside` is that file if it is not in the repository.
    Unless it `needs_marker`, no phase need be current, since the caller names one. With a `disk_cache`, a version is
    read once over many runs.
    """

    def __init__(
        self,
        named: str | None = None,
        outside: Path | None = None,
        needs_marker: bool = True,
        disk_cache: DiskCache | None = None,
    ) -> None:
        self.named, self.outside, self.needs_marker, self.disk_cache = named, outside, needs_marker, disk_cache
        self.needs_contract = True
        """If False, a tree with nothing that implies a contract gets one that is idle."""
        self._contracts = self._versions_of("contract", partial(_parse_contract, needs_marker=needs_marker))
        self._checkpoints = self._versions_of("checkpoint", _parse_checkpoint, _CACHED_BYTES // 16)

    def _versions_of(
        self, kind: str, parse: Callable[[str, bytes], Value], capacity: int = _CACHED_BYTES
    ) -> ParsedFiles[Value]:
        """The versions of one kind of file. The disk cache goes by content, since an uncommitted file has no id."""
        cache, purpose = self.disk_cache, f"{kind} {self.needs_marker}"
        return ParsedFiles(partial(_parse_once, cache, purpose, parse) if cache else parse, capacity)

    def read(self, tree: Tree, documents: frozenset[str] | None = None) -> ContractAtTree:
        """Read a tree's contract. `documents` are the tree's documents, if they are known already."""
        documents = discovery.documents(tree) if documents is None else documents
        inputs: set[str] = set()
        try:
            contract = self._find_contract(tree, documents, inputs) or (
                None if self.named else self._implied_contract(tree, documents, inputs)
            )
            _require_one_checkpoint(contract, documents, inputs)
        except CannotJudge as error:
            return ContractAtTree(documents, None, error.problems, frozenset(inputs))
        return ContractAtTree(documents, contract, (), frozenset(inputs))

    def after(self, before: ContractAtTree, change: Change) -> ContractAtTree:
        """The contract after a change. It is the same object as `before` if the change cannot have touched it."""
        documents = _documents_after(before.documents, change)
        if documents is before.documents and before.inputs.isdisjoint(change.by_path):
            return before
        if change.commit and documents is before.documents and (grown := _grown_log(before, change)):
            return grown
        return self.read(change.after, documents)

    def with_log_rows(self, stated: ContractAtTree, tree: Tree) -> ContractAtTree:
        """The same contract with all of its log rows, which `after` may have left unread."""
        return self.read(tree, stated.documents) if stated.log_rows else stated

    def checkpoint(self, tree: Tree, path: str) -> Checkpoint | None:
        """Read the checkpoint at a path, following a link. None if there is no such file."""
        entry = tree.entry(path)
        if entry and entry.mode == LINK:
            path = _link_target(tree, path)
            entry = tree.entry(path)
        return self._checkpoints.get(tree, path, entry) if entry and entry.is_file else None

    def missing_error(self) -> CannotJudge:
        """The error to raise when a command needs a contract and there is none."""
        if self.named:
            return CannotJudge(Problem("there is no such contract", "correct --contract", Source(self.named)))
        message = "there is no contract: no ACTIVE.md or WORKING.md at the root or under docs/"
        return CannotJudge(Problem(message, "run `activemd init`, or name the file with --contract PATH"))

    def _implied_contract(self, tree: Tree, documents: frozenset[str], inputs: set[str]) -> Contract | None:
        """The default rules, without `scope`, for a repository that has only a checkpoint, a goal or a handoff."""
        anchors = sorted(path for path in documents if discovery.is_checkpoint(path) or path == discovery.GOAL_CONFIG)
        if not anchors and (handoffs := list(filter(discovery.is_handoff, documents))):
            from activemd.policy.handoff.loading import newest_handoff

            inputs.update(handoffs)
            if (handoff := newest_handoff(tree)) and handoff.status == "done":
                return _idle_contract(handoff.path)
            anchors = [handoff.path] if handoff else []
        if anchors:
            return Contract(anchors[-1], settings=Settings(off=frozenset({"scope"})), implied=True)
        return None if self.needs_contract else _idle_contract(discovery.HANDOFF_FOLDER)

    def _find_contract(self, tree: Tree, documents: frozenset[str], inputs: set[str]) -> Contract | None:
        if self.outside:
            return self._outside_contract(self.outside)
        starts = [self.named] if self.named else sorted(filter(discovery.is_contract, documents))
        inputs.update(starts)
        starts = [path for path in starts if tree.entry(path)]
        if len(starts) < 2:
            return self._follow_pointers(tree, starts[0], inputs) if starts else None
        # A file that points to the other candidate is no second contract.
        try:
            ends = [self._follow_pointers(tree, path, inputs) for path in starts]
        except CannotJudge:
            ends = []
        if len({end.path for end in ends}) == 1:
            return max(ends, key=lambda end: len(end.pointers))
        fix = "keep one and move the others to an archive/ folder, or name one with --contract PATH"
        raise CannotJudge(Problem(f"there are {len(starts)} contracts: {short_list(starts)}", fix, Source(starts[-1])))

    def _follow_pointers(self, tree: Tree, path: str, inputs: set[str]) -> Contract:
        pointers: list[str] = []
        while isinstance(document := self._document(tree, path), Pointer):
            pointers.append(path)
            inputs.update(document.targets)
            path = next((target for target in document.targets if tree.entry(target)), "")
            if not path:
                message = f"it hands over to {document.targets[0]}, which is not in the repository"
                raise CannotJudge(Problem(message, "correct the path, or `git add` that file", document.source))
            if path in pointers or len(pointers) > MAX_POINTERS:
                message = f"the hand-overs go in a circle, or past the limit of {MAX_POINTERS}: {short_list(pointers)}"
                raise CannotJudge(Problem(message, "point straight at the file that holds the rules", document.source))
        return replace(document, pointers=tuple(pointers)) if pointers else document

    def _document(self, tree: Tree, path: str) -> Contract | Pointer:
        entry = tree.entry(path)
        if entry and entry.mode == LINK:
            return Pointer((_link_target(tree, path),), Source(path))
        if entry is None or not entry.is_file:
            raise CannotJudge(Problem("the contract is not a file", "name a Markdown file", Source(path)))
        return self._contracts.get(tree, path, entry)

    def _outside_contract(self, file: Path) -> Contract:
        disk = worktree.DiskTree(file.parent)
        if not file.is_file():
            raise self.missing_error()
        return self._follow_pointers(disk, file.name, set())


def checkpoint_path(contract: Contract, documents: frozenset[str]) -> str | None:
    """The open task's checkpoint, or the one that the contract names, or else the one among the documents."""
    named = contract.settings.checkpoint
    if named == "off":
        return None
    return (
        (contract.task and contract.task.checkpoint)
        or named
        or min(filter(discovery.is_checkpoint, documents), default=None)
    )


def _parse_once(cache: DiskCache, purpose: str, parse: Callable[[str, bytes], Value], path: str, data: bytes) -> Value:
    key = ascii((purpose, path)).encode() + data
    if stored := cache.get(key):
        with suppress(LookupError, TypeError, ValueError):
            known: Value = from_data(stored)
            return known
    cache.put(key, to_data(value := parse(path, data)))
    return value


def _parse_contract(path: str, data: bytes, needs_marker: bool) -> Contract | Pointer:
    from activemd.policy.reader.contract import read_contract

    return read_contract(path, data, needs_marker)


def _parse_checkpoint(path: str, data: bytes) -> Checkpoint:
    from activemd.policy.reader.checkpoint import read_checkpoint

    try:
        return read_checkpoint(path, data)
    except CannotJudge as error:
        return Checkpoint(path, {}, problems=error.problems)


def _documents_after(before: frozenset[str], change: Change) -> frozenset[str]:
    """The documents after a change. It is the same object as `before` if none was added or removed."""
    touched = [file for file in change.files if discovery.is_document(file.path)]
    removed, added = {file.path for file in touched if not file.new}, {file.path for file in touched if not file.old}
    return (before - removed) | added if removed or added else before


def _require_one_checkpoint(contract: Contract | None, documents: frozenset[str], inputs: set[str]) -> None:
    paths = sorted(filter(discovery.is_checkpoint, documents))
    if len(paths) > 1 and contract and not contract.settings.checkpoint and "checkpoint" not in contract.settings.off:
        inputs.update(paths)
        fix = f"keep one, or add the line `Checkpoint: {paths[0]}` to the commit contract"
        raise CannotJudge(Problem(f"there are {len(paths)} checkpoints: {short_list(paths)}", fix, Source(paths[-1])))


def _grown_log(before: ContractAtTree, change: Change) -> ContractAtTree | None:
    """The contract after a change that only adds log rows and edits prose, without reading the earlier rows."""
    contract = before.contract
    if contract is None or before.inputs.intersection(change.by_path) != {contract.path}:
        return None
    file, rows = change.by_path[contract.path], before.log_rows or log_growth.last_log_rows(contract)
    if not (rows and file.old and file.old.is_file and file.new and file.new.is_file):
        return None
    old, new = change.before.read(file.path) or b"", change.after.read(file.path) or b""
    grown = log_growth.grown_rows(rows, old, new)
    if grown and (before.log_rows or log_growth.is_only_a_log(file.path, old, rows)):
        return before._replace(log_rows=grown)
    edited, grown = log_growth.with_new_prose(contract, rows, old, new) or (None, None)
    return before._replace(contract=edited, log_rows=grown) if edited else None


def _idle_contract(path: str) -> Contract:
    """A contract that judges only the start of a handoff or a goal. Work after a handoff needs one to pass the hook."""
    return Contract(path, settings=Settings(off=frozenset(RULES) - {"handoff", "goal", "override"}), implied=True)


def _link_target(tree: Tree, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), as_text(tree.read(path) or b"")))
