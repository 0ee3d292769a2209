"""Decides which contract is in force: the last one that was readable and approved."""

from collections.abc import Sequence
from typing import NamedTuple

from activemd.engine.loader import ContractAtTree, is_written
from activemd.engine.repository import Repository
from activemd.policy import discovery, rule_merge
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.records import replace
from activemd.policy.rule_lines import same_rules
from activemd.policy.rule_merge import Rules, rules_of
from activemd.repo import history
from activemd.repo.trees import StoredTree, tree_of_commit

_MAX_VERSIONS_TRIED = 100


class InForce(NamedTuple):
    """The contract that holds for a commit's children, and what the commit's own files state."""

    stated: ContractAtTree = ContractAtTree()
    contract: Contract | None = None

    @property
    def is_as_stated(self) -> bool:
        """Whether the commit's files are readable and state the rules that are in force."""
        return not self.stated.problems and same_rules(self.stated.contract, self.contract)


class RuleChange(NamedTuple):
    """The rules that a change starts from and those that it leaves. A merge starts from its sides' three-way result."""

    old: Rules
    new: Rules


class BeforeAndAfter(NamedTuple):
    """The contracts around a change. `in_force` judges it, and is None if neither it nor a parent has a contract."""

    parents: Sequence[InForce]
    before: ContractAtTree
    after: ContractAtTree
    in_force: Contract | None
    adopting: bool
    merged_rules: Rules | None = None
    """For a merge, the three-way result of its sides' rules."""
    rule_change: RuleChange | None = None
    """None if the change leaves the rules as it finds them."""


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
    before = parents[0].stated if parents else ContractAtTree()
    before = _of_automatic_merge(repository, change, parents) if change.is_merge else before
    after = loader.after(before, change) if parents else loader.read(change.after)
    if not after.log_rows:
        before = loader.with_log_rows(before, change.before)
    in_force, merged = first_in_force(parents), None
    if len(parents) > 1:
        merged = _merged_rules(repository, change, parents, rules_of(after.contract))
        merged = _with_renamed_phases(merged, parents, rules_of(before.contract))
        before = _with_merged_logs(repository, change, before)
    rule_change = _rule_change(before.contract, after.contract, merged)
    is_first_file = rule_change is not None and bool(rule_change.new)
    adopting = not is_written(in_force) and (is_first_file or (in_force is None and _is_implied(after.contract)))
    in_force = after.contract if adopting else in_force
    return BeforeAndAfter(parents, before, after, in_force, adopting, merged, rule_change)


def first_in_force(parents: Sequence[InForce]) -> Contract | None:
    """The first parent's contract, or another parent's if the first has none."""
    contracts = [parent.contract for parent in parents if parent.contract]
    return next(filter(is_written, contracts), contracts[0] if contracts else None)


def merge_base_contract(repository: Repository, change: Change) -> Contract | None:
    """The contract that a merge's parents started from."""
    base = history.merge_base(repository.git, *change.parents[:2])
    return in_force_at(repository, base).contract if base else None


def _of_automatic_merge(repository: Repository, change: Change, parents: Sequence[InForce]) -> ContractAtTree:
    """The contract in git's own result. If that is a parent's whose log was left unread, it stays unread."""
    documents = discovery.documents(change.before)
    for commit_id, (stated, _) in zip(change.own_parents, parents, strict=True):
        if stated.log_rows and stated.documents == documents and stated.inputs.isdisjoint(change.conflicts):
            tree = tree_of_commit(repository.git, commit_id)
            if all(tree.entry(path) == change.before.entry(path) for path in stated.inputs):
                return stated
    return repository.loader.read(change.before, documents)


def _is_implied(contract: Contract | None) -> bool:
    return contract is not None and contract.implied


def _rule_change(before: Contract | None, after: Contract | None, merged: Rules | None) -> RuleChange | None:
    if merged is None and before is after:
        return None
    old, new = rules_of(before) if merged is None else merged, rules_of(after)
    return None if old == new else RuleChange(old, new)


def _merged_rules(repository: Repository, change: Change, parents: Sequence[InForce], wanted: Rules) -> Rules:
    """The three-way result of the rules that a merge's parents state. An octopus is merged pair by pair."""
    ids = change.own_parents
    ours, *others = (rules_of(each.contract if each.stated.problems else each.stated.contract) for each in parents)
    for number, theirs in enumerate(others, 1):
        if theirs != ours:
            base = history.merge_base(repository.git, ids[number], *ids[:number])
            ours = rule_merge.merged(
                rules_of(in_force_at(repository, base).contract if base else None), ours, theirs, wanted
            )
    return ours


def _with_renamed_phases(merged: Rules, parents: Sequence[InForce], automatic: Rules) -> Rules:
    """Git's own result, if both sides changed the rules and it only puts an entry under a phase's new name."""
    is_one_sided = any(merged == rules_of(parent.stated.contract) for parent in parents)
    return automatic if not is_one_sided and rule_merge.only_moves_entries(merged, automatic) else merged


def _with_merged_logs(repository: Repository, change: Change, before: ContractAtTree) -> ContractAtTree:
    """If the contract had a conflict, replace git's automatic result by one that has the log rows to be kept."""
    if before.inputs.isdisjoint(change.conflicts):
        return before
    sides = [in_force_at(repository, parent).contract for parent in change.own_parents]
    written = [side for side in sides if side and not side.implied]
    if not written:
        return before
    logs = rule_merge.merged_logs(merge_base_contract(repository, change), written)
    ours = next((side for side in written if side.path in change.conflicts), written[0])
    return before._replace(contract=replace(ours, logs=logs), problems=())


def _last_readable(repository: Repository, commit_id: str, unreadable: ContractAtTree) -> Contract | None:
    git = repository.git
    paths = [f":(top,literal){path}" for path in sorted(unreadable.inputs)]
    edits = history.commits(git, "--first-parent", f"-{_MAX_VERSIONS_TRIED}", commit_id, paths=paths) if paths else []
    for edit in edits:
        if not edit.parents:
            return None
        earlier = repository.loader.read(tree_of_commit(git, edit.parents[0]))
        if not earlier.problems:
            return earlier.contract
    return None
