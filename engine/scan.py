"""Runs the content rules over every tracked file."""

from __future__ import annotations

from collections.abc import Collection

from activemd.engine import judge
from activemd.engine.bookkeeping import of_tasks
from activemd.engine.in_force import in_force_at
from activemd.engine.loader import ContractAtTree, checkpoint_path
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.policy import active_phase
from activemd.policy.context import empty_context
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge
from activemd.policy.records import replace
from activemd.repo import changes, history, refs, scratch_index, worktree


def scan_tree(repository: Repository, rules: Collection[str]) -> Report:
    """Judge the tracked files, as they are on disk, as if all were new. It needs no contract."""
    git = repository.git
    # The snapshot of the working tree is stored as objects, which the repository need not keep or be able to take.
    with scratch_index.temporary_objects(git):
        stated = _stated(repository)
        contract = stated.contract or Contract("", implied=True)
        track = active_phase.possible_tracks(contract, refs.current_branch(git))[0]
        bookkeeping = frozenset(filter(None, (*contract.files, checkpoint_path(contract, stated.documents))))
        change = changes.whole_tree(git)
        change = replace(change, context=empty_context(bookkeeping | of_tasks(change, contract), stated.documents))
        findings, notices = judge.apply_rules(
            active_phase.select_on_track(contract, track), change, dict.fromkeys(rules)
        )
    report = Report(findings, contract=stated.contract)
    report.note(notices)
    return report


def _stated(repository: Repository) -> ContractAtTree:
    """HEAD's contract, or else the one on disk."""
    head = history.head(repository.git)
    stated = in_force_at(repository, head.id).stated if head else None
    if not (stated and stated.has_contract):
        stated = repository.loader.read(worktree.DiskTree(repository.git.root))
    if stated.problems:
        raise CannotJudge(*stated.problems)
    if repository.loader.named and stated.contract is None:
        raise repository.loader.missing_error()
    return stated
