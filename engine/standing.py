"""Which contract is in force at a commit."""

from __future__ import annotations

from typing import NamedTuple

from activemd.engine.library import Library, Stated, is_written
from activemd.policy.contract import Contract
from activemd.policy.rule_lines import same_rules
from activemd.repo import history
from activemd.repo.trees import StoredTree

_VERSIONS_TRIED = 100


class Standing(NamedTuple):
    """What a commit states, and the contract that holds for its children: the last readable, approved one."""

    stated: Stated = Stated()
    contract: Contract | None = None

    @property
    def is_clean(self) -> bool:
        return not self.stated.problems and same_rules(self.stated.contract, self.contract)


def trusted(library: Library, commit_id: str, tree_id: str | None = None) -> Standing:
    """Take a commit at its word: HEAD in a hook, and the base of a range in an audit."""
    git = library.git
    stated = library.read(StoredTree(git, tree_id or history.tree_of(git, commit_id)))
    if not stated.problems:
        return Standing(stated, stated.contract)
    paths = [f":(top,literal){path}" for path in sorted(stated.watched)]
    edits = history.commits(git, "--first-parent", f"-{_VERSIONS_TRIED}", commit_id, paths=paths) if paths else []
    for edit in edits:
        earlier = library.read(StoredTree(git, history.tree_of(git, edit.parents[0]))) if edit.parents else Stated()
        if not earlier.problems:
            return Standing(stated, earlier.contract)
    return Standing(stated, None)


def first_in_force(parents: list[Standing]) -> Contract | None:
    """A merge is judged by its first parent's contract, or by another parent's if the first has none."""
    contracts = [parent.contract for parent in parents if parent.contract]
    return next(filter(is_written, contracts), contracts[0] if contracts else None)
