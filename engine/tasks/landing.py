"""Tells where each task was started, and whether it has landed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from activemd.engine.authority.target import Target
from activemd.engine.authority.trunks import Trunks
from activemd.policy.contract import Contract
from activemd.policy.records import dataclass
from activemd.policy.task_files import TASK_FOLDER, task_branch, task_contract, task_named_by
from activemd.repo import history
from activemd.repo.git import Git
from activemd.repo.trees import tree_of_commit


class Start(NamedTuple):
    """The commit that added a task, or None while it is not committed, and that commit's first parent."""

    commit: str | None
    parent: str | None


@dataclass(frozen=True, eq=False)
class Landing:
    """What has landed, as one change or one range sees it.

    `base` gives the commits that the work sets out from. Under `Tasks: required`, only what they have has landed.
    Otherwise so has all that is `on_trunk`, all that a trunk has, and what `arriving` gives: tips that are about to be
    a trunk's. Those do not end a task on its own branch, if that is `branch`.
    """

    git: Git
    target: Target
    trunks: Trunks
    base: Callable[[], Sequence[str]]
    on_trunk: Callable[[], bool]
    arriving: Callable[[], Sequence[str]]
    branch: str | None

    def is_required(self, contract: Contract) -> bool:
        """Whether all work needs a task. A `signed` target asks that of work under older rules too."""
        terms = (contract, self.target.contract if self.target.is_signed else None)
        return any(each.settings.tasks == "required" for each in terms if each)

    def starts(self, commit_id: str, *, first_parents: bool) -> dict[str, Start]:
        """The tasks that a commit has and that were added since the base, by name, the newest first."""
        tree = tree_of_commit(self.git, commit_id)
        folder = tree.entry(TASK_FOLDER)
        if folder is None or any(tree_of_commit(self.git, each).entry(TASK_FOLDER) == folder for each in self._base):
            return {}
        found: dict[str, Start] = {}
        for commit, parent, path in history.additions(
            self.git, commit_id, self._base, task_contract("*"), first_parents
        ):
            if (name := task_named_by(path)) and tree.entry(path):
                # A task that was deleted and put back keeps its place.
                found.pop(name, None)
                found[name] = Start(commit, parent)
        return found

    def has_landed(self, name: str, start: Start | None, contract: Contract) -> bool:
        """Whether a trunk has the task's file, or has had it since the task was started."""
        if self.is_required(contract):
            tips = list(self._base)
        elif self.on_trunk():
            return True
        else:
            tips = [*self.trunks.tips, *(() if task_branch(name) == self.branch else self.arriving())]
        path = task_contract(name)
        if any(tree_of_commit(self.git, tip).entry(path) for tip in tips):
            return True
        if not (tips and start and start.commit):
            return False
        since = [*tips, f"^{start.commit}"]
        return bool(history.commits(self.git, "-1", "--full-history", *since, paths=[f":(top,literal){path}"]))

    @cached_property
    def _base(self) -> tuple[str, ...]:
        return tuple(self.base())
