"""Finds the open task of a checkout, for its next commit and for the commands that edit the task."""

from __future__ import annotations

from activemd.engine.authority.target import Target, of_checkout
from activemd.engine.authority.trunks import Trunks, trunks_here
from activemd.engine.in_force import BeforeAndAfter, in_force_at
from activemd.engine.repository import Repository
from activemd.engine.tasks.landing import Landing
from activemd.engine.tasks.open_task import Tasks
from activemd.engine.tasks.task_change import TaskChange, around
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.task_files import task_branch
from activemd.repo import refs


def task_change(
    repository: Repository,
    change: Change,
    contracts: BeforeAndAfter,
    standing: Contract,
    trunks: Trunks,
    target: Target,
    by_agent: bool,
) -> TaskChange:
    """The tasks around a change that is not committed. Raises CannotJudge if it leaves one unreadable."""
    tasks = _tasks(repository, trunks, target, change.branch)
    before = tasks.at(change.parents[0], standing) if change.parents else None
    if before and not trunks.all and task_branch(before.name) != change.branch and refs.remotes(repository.git):
        from activemd.engine.audit.ranges import fetch_command

        message = "this clone lacks the default branch, so it cannot tell which tasks have landed"
        raise CannotJudge(Problem(message, fetch_command(repository.git)))

    def fork() -> str | None:
        return target.fork(*change.own_parents) if trunks.all else None

    found = around(tasks, change, contracts, standing, before, fork, by_agent)
    if found.problems:
        raise CannotJudge(*found.problems)
    return found


def tasks_at(repository: Repository, commit_id: str, branch: str | None) -> Tasks:
    """The tasks as they are for the next commit after this one, on this branch."""
    trunks = trunks_here(repository)
    return _tasks(repository, trunks, of_checkout(repository, trunks, commit_id, branch), branch)


def open_task_name(repository: Repository, commit_id: str, branch: str | None) -> str | None:
    """The name of the task that is open after a commit on this branch, even if its file cannot be read."""
    last = tasks_at(repository, commit_id, branch).at(commit_id, in_force_at(repository, commit_id).contract)
    return last.name if last and last.rules else None


def _tasks(repository: Repository, trunks: Trunks, target: Target, branch: str | None) -> Tasks:
    # Without a trunk, no task has landed.
    base = target.tips if trunks.all else tuple
    landing = Landing(repository.git, target, trunks, base, lambda: trunks.includes(branch), trunks.local_tips, branch)
    return Tasks(repository, landing)
