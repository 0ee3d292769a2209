"""Decides which contract is in force: the last one that was readable and approved."""

from collections.abc import Sequence
from typing import NamedTuple

from activemd.engine.loader import ContractAtTree, is_written
from activemd.engine.repository import Repository
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.rule_lines import same_rules
from activemd.repo import history
from activemd.repo.trees import StoredTree

_MAX_VERSIONS_TRIED = 100


class InForce(NamedTuple):
    """The contract that holds for a commit's children, and what the commit's own files state."""

    stated: ContractAtTree = ContractAtTree()
    contract: Contract | None = None

    @property
    def is_as_stated(self) -> bool:
        """Whether the commit's files are readable and state the rules that are in force."""
        return not self.stated.problems and same_rules(self.stated.contract, self.contract)


class BeforeAndAfter(NamedTuple):
    """The contracts around a change. `in_force` judges it, and is None if neither it nor a parent has a contract."""

    parents: Sequence[InForce]
    before: ContractAtTree
    after: ContractAtTree
    in_force: Contract | None
    adopting: bool


def in_force_at(repository: Repository, commit_id: str, tree_id: str | None = None) -> InForce:
    """The contract in a commit, or the last readable one before it.

    It does not check that the contract was approved. So it is for HEAD in a hook, and for the base of an audit.
    """
    git = repository.git
    stated = repository.loader.read(StoredTree(git, tree_id or history.tree_of(git, commit_id)))
    return InForce(stated, _last_readable(repository, commit_id, stated) if stated.problems else stated.contract)


def before_and_after(repository: Repository, change: Change, parents: Sequence[InForce]) -> BeforeAndAfter:
    """Read the contracts around a change. The one that adds the first contract is judged by that contract."""
    loader = repository.loader
    before = loader.read(change.before) if change.is_merge else parents[0].stated if parents else ContractAtTree()
    after = loader.after(before, change) if parents else loader.read(change.after)
    if not after.log_rows:
        before = loader.with_log_rows(before, change.before)
    in_force = first_in_force(parents)
    adopting = not is_written(in_force) and (is_written(after.contract) or (in_force is None and bool(after.contract)))
    return BeforeAndAfter(parents, before, after, after.contract if adopting else in_force, adopting)


def first_in_force(parents: Sequence[InForce]) -> Contract | None:
    """The first parent's contract, or another parent's if the first has none."""
    contracts = [parent.contract for parent in parents if parent.contract]
    return next(filter(is_written, contracts), contracts[0] if contracts else None)


def in_force_after(contracts: BeforeAndAfter, rules_refused: bool) -> InForce:
    """The contract in force after a judged commit. New rules take effect only if they are readable and approved."""
    takes_effect = not (contracts.after.problems or rules_refused or _keeps_unapproved_rules(contracts))
    return InForce(contracts.after, contracts.after.contract if takes_effect else contracts.in_force)


def _keeps_unapproved_rules(contracts: BeforeAndAfter) -> bool:
    """Whether the commit only carries on rules that an earlier commit stated without an OK."""
    stated, parents = contracts.after.contract, contracts.parents
    if contracts.adopting or all(parent.is_as_stated for parent in parents):
        return False
    if any(same_rules(stated, parent.contract) for parent in parents):
        return False
    return any(same_rules(stated, old.contract) for old in (contracts.before, *(parent.stated for parent in parents)))


def _last_readable(repository: Repository, commit_id: str, unreadable: ContractAtTree) -> Contract | None:
    git = repository.git
    paths = [f":(top,literal){path}" for path in sorted(unreadable.inputs)]
    edits = history.commits(git, "--first-parent", f"-{_MAX_VERSIONS_TRIED}", commit_id, paths=paths) if paths else []
    for edit in edits:
        if not edit.parents:
            return None
        earlier = repository.loader.read(StoredTree(git, history.tree_of(git, edit.parents[0])))
        if not earlier.problems:
            return earlier.contract
    return None
