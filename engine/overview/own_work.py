"""Works out which task a range is in, and which of its commits and files are that task's own."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from activemd.engine.audit.range_target import target_of
from activemd.engine.audit.range_tasks import landing_of
from activemd.engine.audit.ranges import CommitRange
from activemd.engine.in_force import in_force_at
from activemd.engine.repository import Repository
from activemd.engine.tasks.open_task import LastTask, Tasks
from activemd.policy.change import Change
from activemd.policy.records import replace
from activemd.policy.task_files import TASK_FOLDER, task_branch
from activemd.repo import changes, diffs, history
from activemd.repo.history import Commit
from activemd.repo.trees import StoredTree, tree_of_commit


class OwnWork:
    """The work of a range. Under a task that was started on top of another, it is without the lower one's."""

    def __init__(self, repository: Repository, commit_range: CommitRange) -> None:
        self.range, self._repository, self._git = commit_range, repository, repository.git
        self.tree = tree_of_commit(self._git, commit_range.tip)
        self.standing = in_force_at(repository, commit_range.tip)

    @cached_property
    def task(self) -> LastTask | None:
        """The tip's task, open or landed."""
        return self._tasks.at(self.range.tip, self.standing.contract) if self.tree.entry(TASK_FOLDER) else None

    @cached_property
    def stacked_on(self) -> str | None:
        """The name of the task below this one, if that has not landed."""
        return self._lower.name if self._lower and self._lower.rules else None

    @cached_property
    def all_commits(self) -> list[Commit]:
        return history.between(self._git, self.range.tip, self.range.excluded)

    @cached_property
    def commits(self) -> Sequence[Commit]:
        if not (self._lower and self.task and self.task.start.commit and self.task.start.parent):
            return self.all_commits
        below = [self.task.start.parent]
        # The lower task may have gone on, and been merged into this one.
        branch = history.resolve(self._git, f"refs/heads/{task_branch(self._lower.name)}")
        if branch and not history.contains(self._git, branch, self.task.start.commit):
            below.append(branch)
        return history.between(self._git, self.range.tip, [*self.range.excluded, *below])

    @cached_property
    def change(self) -> Change:
        """The change from where the work set out, without what it has merged from there since."""
        git, tip = self._git, self.range.tip
        outside = {parent for commit in self.commits for parent in commit.parents} - {c.id for c in self.commits}
        bases = (git.ask("merge-base", "--all", tip, *sorted(outside)) or "").split() if outside else []
        first, *others = bases or [git.empty_tree if self.commits else tip]
        before = tree_of_commit(git, first) if first != git.empty_tree else StoredTree(git, first)
        change = changes.between_trees(git, before, self.tree, tip)
        own = set(change.by_path).intersection(*(diffs.changed_paths(git, base, tip) for base in others))
        return replace(change, files=tuple(file for file in change.files if file.path in own))

    @cached_property
    def _tasks(self) -> Tasks:
        target = target_of(self._repository, self.range, self.all_commits)
        return Tasks(self._repository, landing_of(self._repository, self.range, target))

    @cached_property
    def _lower(self) -> LastTask | None:
        below = self.task.start.parent if self.task and self.task.rules else None
        return self._tasks.at(below, self.standing.contract) if below else None
