"""Finds the task that a commit was made in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from activemd.engine.in_force import InForce, in_force_at
from activemd.engine.loader import is_written
from activemd.engine.repository import Repository
from activemd.engine.tasks.files import task_repository
from activemd.engine.tasks.landing import Landing, Start
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.task_files import task_branch, task_contract
from activemd.repo import history, merges


class LastTask(NamedTuple):
    """The task that a commit was made in. `rules` is None if it has landed, and so binds nobody."""

    name: str
    start: Start
    rules: InForce | None


class Tasks:
    """The tasks of one checkout or one range. `standing` always is the contract in force."""

    def __init__(self, repository: Repository, landing: Landing) -> None:
        self.git, self.landing, self._is_named = repository.git, landing, bool(repository.loader.named)
        self.repository_of = lru_cache(maxsize=8)(partial(task_repository, repository))
        """Gives the repository whose contract is the task with a name."""
        self._all_starts = lru_cache(maxsize=8)(partial(landing.starts, first_parents=False))

    def at(self, commit_id: str, standing: Contract | None) -> LastTask | None:
        """The newest task along a commit's first parents, an open one if there is any. It trusts the commit's files."""
        if standing is None or not is_written(standing):
            return None
        starts, landed = self.landing.starts(commit_id, first_parents=True), None
        names = [name for name in starts if task_contract(name) not in standing.files]
        for start in filter(self._had_contract, dict.fromkeys(map(starts.__getitem__, names))):
            added = self.in_order(name for name in names if starts[name] == start)
            unlanded = (name for name in added if not self.landing.has_landed(name, start, standing))
            if name := next(unlanded, None):
                self._require_known_order(name, start, unlanded)
                return LastTask(name, start, in_force_at(self.repository_of(name), commit_id))
            landed = landed or LastTask(added[0], start, None)
        return landed

    def is_unlanded(self, name: str, parents: Sequence[str], standing: Contract, new: Start | None) -> bool:
        """Whether a task has not landed that one of these commits has, or that is started at `new`."""
        if self.landing.has_landed(name, None, standing):
            return False
        start = next(filter(None, (self._all_starts(parent).get(name) for parent in parents)), new)
        return start is not None and not self.landing.has_landed(name, start, standing)

    def in_order(self, names: Iterable[str]) -> list[str]:
        """Sort the tasks that one commit has added, as a squash or a shallow clone does. The branch's own is first."""
        return sorted(names, key=lambda name: (task_branch(name) != self.landing.branch, name))

    def _had_contract(self, start: Start) -> bool:
        """Whether the commit had a standing contract. Without one, nothing judged who started the task."""
        return self._is_named or merges.has_contract(self.git, start.commit or "")

    def _require_known_order(self, name: str, start: Start, others: Iterator[str]) -> None:
        """Raise CannotJudge if a shallow clone hides which of several tasks was started last."""
        is_hidden = task_branch(name) != self.landing.branch and start.commit in history.shallow_commits(self.git)
        if is_hidden and (other := next(others, None)):
            message = f"this shallow clone hides whether the task {name} or {other} was started last"
            raise CannotJudge(Problem(message, "git fetch --unshallow"))
