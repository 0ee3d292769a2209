"""Describes a range that has been audited: its task, its files, its waivers and its notes for the next session."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import get_args

from activemd.checks.gate import evidence_key
from activemd.checks.scope import allowed_by
from activemd.engine import bookkeeping
from activemd.engine.evidence import EvidenceStore
from activemd.engine.in_force import BeforeAndAfter
from activemd.engine.loader import checkpoint_path
from activemd.engine.overrides.grants import without_granted
from activemd.engine.overview import waivers
from activemd.engine.overview.model import FOR_A_PERSON, BranchState, ChangedPath, GateState, PathState
from activemd.engine.overview.own_work import OwnWork
from activemd.engine.repository import Repository
from activemd.engine.tasks.files import TaskLoader
from activemd.engine.workspace import Workspace
from activemd.policy import active_phase, discovery
from activemd.policy.checkpoint import Checkpoint
from activemd.policy.contract import Contract, Task
from activemd.policy.edit.log_order import newest_row
from activemd.policy.errors import CannotJudge
from activemd.policy.ok import well_formed_oks
from activemd.policy.reader.text.plain import says_nothing
from activemd.policy.task_files import task_checkpoint, task_contract
from activemd.policy.tasks import combined, with_earlier_phases
from activemd.policy.tree import Tree
from activemd.repo import history, worktree

_PATH_RULES = ("scope", "frozen")


class BranchFacts:
    """Fills in a `BranchState` that has its verdict. What cannot be read becomes a note, and leaves that as it is.

    `repository` is the branch's own checkout if the state names a worktree. `since` is a Unix time.
    """

    def __init__(self, repository: Repository, state: BranchState, work: OwnWork, since: float | None) -> None:
        self._repository, self._git, self._state, self._work = repository, repository.git, state, work
        self._since = since
        self.tree: Tree = worktree.DiskTree(self._git.root) if state.worktree else work.tree
        """The newest files."""
        self.checkpoint: Checkpoint | None = None
        self.contract: Contract | None = None
        """The contract in force with its task, and with its scope selected."""

    def fill_in(self, has_evidence: bool) -> None:
        """Add all that is known to the state. `has_evidence` says that this checkout's gate runs are the branch's."""
        state, last = self._state, self._work.task
        unreadable = (
            *self._work.standing.stated.problems,
            *(last.rules.stated.problems if last and last.rules else ()),
        )
        state.report.errors = list(dict.fromkeys([*state.report.errors, *unreadable]))
        state.task, state.stacked_on = last.name if last and last.rules else None, self._work.stacked_on
        if last and not last.rules and not (state.has_landed or state.is_trunk):
            state.notes.append(f"its task {last.name} has landed")
        self._add_commits_and_waivers()
        if state.worktree:
            with self._noting():
                self._add_uncommitted()
        if standing := state.report.contract or self._work.standing.contract:
            contract = combined(standing, self._task)
            with self._noting():
                self._add_prose(contract)
            with self._noting():
                self._add_gates(contract, has_evidence)
            with self._noting():
                self._add_scope(contract)

    def is_committed(self, path: str) -> bool:
        return self._work.tree.entry(path) is not None

    def _add_commits_and_waivers(self) -> None:
        state, work = self._state, self._work
        counted = [commit for commit in work.commits if not self._is_too_old(commit)]
        last = work.all_commits or history.commits(self._git, "-1", work.range.tip)
        state.commits, state.last_active = len(counted), max(commit.committer.when.timestamp() for commit in last)
        left_out = {commit.id for commit in last if self._is_too_old(commit)}
        # An OK may be newer than the commit that it is for.
        given = self._reasons_in(counted) if left_out else set()
        kept = (each for each in state.report.waived if each.finding.commit not in left_out or each.reason in given)
        state.waivers = waivers.grouped(kept)

    def _is_too_old(self, commit: history.Commit) -> bool:
        return self._since is not None and commit.committer.when.timestamp() < self._since

    def _reasons_in(self, commits: Sequence[history.Commit]) -> set[str]:
        """The reasons of the OKs that these commits carry."""
        if (contract := self._state.report.contract) is None:
            return set()
        key = contract.settings.override_trailer
        return {ok.reason for commit in commits for ok in well_formed_oks(commit.message.trailers(key))}

    def _add_uncommitted(self) -> None:
        state, root = self._state, self._git.root
        listed = dict.fromkeys(worktree.dirty_paths(self._git, each_file=True))
        # Git lists a worktree inside this one as an untracked folder.
        state.uncommitted = [path for path in listed if not (path.endswith("/") and (root / path / ".git").is_file())]
        for path in state.uncommitted:
            present = next(each for each in (root / path, *(root / path).parents) if os.path.lexists(each))
            state.last_active = max(state.last_active, present.lstat().st_mtime)
        if state.uncommitted:
            findings = without_granted(self._git, self._workspace.may_change(state.uncommitted, _PATH_RULES).findings)
            state.uncommitted_outside = sorted({finding.path for finding in findings if finding.path})

    def _add_prose(self, in_force: Contract) -> None:
        """Add what the newest files say. Unlike rules, that counts before it is committed."""
        state, loader, task = self._state, self._repository.loader, in_force.task
        stated = TaskLoader(task.name).read(self.tree) if task else loader.read(self.tree)
        state.notes += [str(problem) for problem in stated.problems[:1] if problem not in state.report.errors]
        latest = stated.contract or in_force
        rows = (newest_row(log) for log in latest.logs if log.kind == "status")
        state.goal, state.debt = latest.goal, next((row.debt for row in rows if row), "")
        path = checkpoint_path(in_force, discovery.documents(self.tree))
        self.checkpoint = checkpoint = loader.checkpoint(self.tree, path) if path else None
        if checkpoint and (action := checkpoint.fields.get("next_action")):
            state.next_action = "" if checkpoint.finished else action.text
        elif latest.next_step and not says_nothing(latest.next_step.text):
            state.next_action = latest.next_step.text

    def _add_gates(self, contract: Contract, has_evidence: bool) -> None:
        state = self._state
        state.gates = [GateState(gate, "never run" if gate.command else FOR_A_PERSON) for gate in contract.gates]
        if not (has_evidence and contract.gates):
            return
        evidence = EvidenceStore(self._git, contract, self._workspace.bookkeeping)
        for number, gate in enumerate(contract.gates):
            if (status := evidence.status(evidence_key(contract, gate))).run:
                state.gates[number] = GateState(gate, status.colour)
                state.last_active = max(state.last_active, status.run.when)

    def _add_scope(self, contract: Contract) -> None:
        state, task = self._state, contract.task
        self.contract = now = active_phase.select(contract, state.branch)
        so_far = active_phase.select(combined(contract, with_earlier_phases(task)), state.branch) if task else now
        if now.scope.done:
            state.phase = "done"
        elif now.scope.phase:
            state.phase, state.phase_name = now.scope.phase.id, now.scope.phase.name
        lists = (so_far if now.scope.done else now).scope.allowed
        is_free = now.scope_rests or not (self._work.range.target_branch or active_phase.applies(now, state.branch))
        state.allowed = ["**"] if is_free else list(dict.fromkeys(p for paths in lists for p in paths.patterns()))
        state.files = self._changed_paths(so_far)

    def _changed_paths(self, contract: Contract) -> list[ChangedPath]:
        """The changed files with their states. The audit gives those, since the rules may differ between commits."""
        change, report, stated = self._work.change, self._state.report, self._work.standing.stated
        free = bookkeeping.of_change(self._git, change, BeforeAndAfter((), stated, stated, contract, False), contract)
        states: dict[str | None, PathState] = {
            each.finding.path: "waived" for each in report.waived if each.finding.rule in _PATH_RULES
        }
        states.update(
            (f.path, "frozen" if f.rule == "frozen" else "outside") for f in report.findings if f.rule in _PATH_RULES
        )
        usual: PathState = "allowed" if report.audited else "not judged"
        found = [
            ChangedPath(path, states.get(path, usual), entry.pattern if entry and path not in states else None)
            for path in change.by_path
            if path in states or path not in free
            for entry in [allowed_by(contract, path)]
        ]
        order: Sequence[str] = get_args(PathState)
        return sorted(found, key=lambda each: (order.index(each.state), each.path))

    @cached_property
    def _task(self) -> Task | None:
        last = self._work.task
        if not (last and last.rules):
            return None
        path = task_checkpoint(last.name)
        # A task that has never been readable allows nothing.
        return Task(
            last.name,
            last.rules.contract or Contract(task_contract(last.name)),
            path if self.tree.entry(path) else None,
        )

    @cached_property
    def _workspace(self) -> Workspace:
        return Workspace(self._repository)

    @contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except CannotJudge as error:
            new = (str(problem) for problem in error.problems[:1] if problem not in self._state.report.errors)
            self._state.notes = list(dict.fromkeys([*self._state.notes, *new]))
