"""Judges edits that are only planned, and describes the checkout for editors, `explain` and `status`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from activemd.engine import bookkeeping, judge, uncommitted
from activemd.engine.loader import ContractAtTree, checkpoint_path
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.policy import active_phase, discovery
from activemd.policy.change import Change
from activemd.policy.checkpoint import Checkpoint
from activemd.policy.contract import Contract
from activemd.policy.errors import Problem, Source
from activemd.policy.records import replace
from activemd.policy.rule_lines import same_rules
from activemd.policy.task_files import TASK_FOLDER, task_contract
from activemd.policy.tasks import combined
from activemd.repo import changes, history, refs, worktree
from activemd.repo.trees import StoredTree

RULES_BEFORE_EDIT = ("scope", "frozen", "handoff", "goal")
"""The rules that can refuse a path before its content is known."""


class Workspace:
    """A checkout as it is now: its branch, the contract in force and its checkpoint.

    The contract is combined with the open task. `agent` marks an agent's shell or hook, for `Tasks: agents`.
    Raises CannotJudge if there is no contract in force, or if it cannot be read.
    """

    def __init__(self, repository: Repository, agent: str | None = None) -> None:
        self.repository, self.git, self.agent = repository, repository.git, agent
        self.git.object_reader()
        self.head = history.head(self.git)
        self.branch = refs.current_branch(self.git)
        self.disk = worktree.DiskTree(self.git.root)
        self.tree = StoredTree(self.git, self.head.tree if self.head else self.git.empty_tree)
        """The tree of HEAD."""
        empty = replace(changes.proposal(self.git, self.head, ()), branch=self.branch)
        prepared = uncommitted.prepare(repository, self.head, empty, agent)
        self._older_rules = prepared.older_rules
        self._empty_change, self.in_force, self.notices = prepared.change, prepared.contract, prepared.notices

    @cached_property
    def contract(self) -> Contract:
        """The contract in force, with its track and phase selected."""
        return active_phase.select(self.in_force, self.branch)

    @property
    def applies(self) -> bool:
        """Whether the contract applies on this branch."""
        return active_phase.applies(self.in_force, self.branch)

    @property
    def bookkeeping(self) -> frozenset[str]:
        """The paths that are always in scope."""
        return self._empty_change.context.bookkeeping

    @property
    def contract_is_committed(self) -> bool:
        """Whether HEAD has every file of the contract in force. Only then may the commands in it run."""
        return all(map(self.tree.entry, filter(None, (*self.in_force.files, self.repository.loader.named))))

    @property
    def only_scope_decides(self) -> bool:
        """Whether the committed allowed and frozen lists alone say which paths may change, until a branch moves."""
        documents = self._empty_change.context.documents
        has_workflow = discovery.GOAL_CONFIG in documents or any(map(discovery.is_handoff, documents))
        is_known = self.contract_is_committed and not history.shallow_commits(self.git)
        return is_known and not (self.in_force.implied or has_workflow or self._older_rules)

    @cached_property
    def working_copy(self) -> ContractAtTree:
        """The contract and the task on disk. Their rules do not hold yet, but their prose and logs do."""
        stated, task = self.repository.loader.read(self.disk), self.in_force.task
        if task is None or stated.contract is None:
            return stated
        from activemd.engine.tasks.files import task_repository

        own = task_repository(self.repository, task.name).loader.read(self.disk)
        if own.contract is None:
            gone = Problem("the open task's file is gone", "restore it", Source(task.rules.path))
            return stated._replace(contract=None, problems=own.problems or (gone,))
        return stated._replace(contract=combined(stated.contract, task._replace(rules=own.contract)))

    @property
    def has_other_rules_on_disk(self) -> bool:
        """Whether the contract or the task has edits to its rules that are not committed."""
        return self.task_is_edited or not same_rules(self.working_copy.contract, self.in_force)

    @property
    def task_is_edited(self) -> bool:
        """Whether the open task's file is readable, and has edits to its rules that are not committed."""
        edited, task = self.working_copy.contract, self.in_force.task
        return bool(task and edited and edited.task and not same_rules(edited.task.rules, task.rules))

    @property
    def uncommitted_tasks(self) -> list[str]:
        """The files of the tasks that only the working tree has. They do not hold yet."""
        paths = map(task_contract, sorted(self.disk.names(TASK_FOLDER)))
        return [path for path in paths if self.disk.entry(path) and not self.tree.entry(path)]

    @cached_property
    def checkpoint_path(self) -> str | None:
        return checkpoint_path(self.in_force, discovery.documents(self.disk))

    @cached_property
    def checkpoint(self) -> Checkpoint | None:
        """The checkpoint on disk."""
        return self.repository.loader.checkpoint(self.disk, self.checkpoint_path) if self.checkpoint_path else None

    def proposal(self, paths: Iterable[str]) -> Change:
        """A planned edit of these paths, as a change with its context."""
        change = replace(self._empty_change, files=changes.proposal(self.git, self.head, paths).files)
        bookkeeping_paths = self.bookkeeping | bookkeeping.of_workflows(self.git, change, change.context.documents)
        bookkeeping_paths |= bookkeeping.of_tasks(change, self.in_force)
        bookkeeping_paths |= bookkeeping.of_memory(self.git, change, self.in_force)
        return replace(change, context=replace(change.context, bookkeeping=bookkeeping_paths))

    def may_change(
        self, paths: Iterable[str], rules: Iterable[str] = RULES_BEFORE_EDIT, phase: str | None = None
    ) -> Report:
        """Judge an edit of these paths, whatever it would write."""
        report = Report(contract=self.in_force, notices=list(self.notices))
        if not self.applies:
            report.note([f"the contract does not apply on the branch {self.branch}"])
            return report
        contract = active_phase.select(self.in_force, self.branch, phase) if phase else self.contract
        change, options = self.proposal(paths), judge.JudgeOptions(tuple(rules), branch=self.branch)
        report.findings, notices = judge.apply_rules(contract, change, options.rules)
        report.note(notices)
        if self._older_rules:
            self._older_rules.add_findings(self.in_force, change, options, judge.Judgement(report, task=contract.task))
        return report
