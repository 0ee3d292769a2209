"""Reads a task's file as a contract of its own, so that all that follows and guards a contract serves a task too."""

from __future__ import annotations

from functools import partial

from activemd.engine.loader import ContractAtTree, ContractLoader
from activemd.engine.repository import Repository
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.rule_merge import Rules, rules_of
from activemd.policy.task_files import task_contract
from activemd.policy.tree import Tree
from activemd.repo.disk_cache import DiskCache


class TaskLoader(ContractLoader):
    """Reads one task's file from trees, and nothing of the standing contract."""

    def __init__(self, name: str, needs_marker: bool = True, disk_cache: DiskCache | None = None) -> None:
        super().__init__(task_contract(name), None, needs_marker, disk_cache)
        self._path = task_contract(name)
        self._versions = self._versions_of("task", partial(_parse_task, needs_marker=needs_marker))

    def read(self, tree: Tree, documents: frozenset[str] | None = None) -> ContractAtTree:
        found, entry = ContractAtTree(documents or frozenset(), inputs=frozenset([self._path])), tree.entry(self._path)
        if entry is None or entry.is_folder:
            return found
        try:
            if not entry.is_file:
                raise CannotJudge(Problem("the task is not a file", "write its rules in this file", Source(self._path)))
            return found._replace(contract=self._versions.get(tree, self._path, entry))
        except CannotJudge as error:
            return found._replace(problems=error.problems)


def task_repository(repository: Repository, name: str) -> Repository:
    """The same repository, with this task's file as its contract."""
    of_task = Repository(repository.git)
    of_task.loader = TaskLoader(name, repository.loader.needs_marker, repository.loader.disk_cache)
    return of_task


def stated_rules(task: ContractAtTree) -> Rules:
    """A task's rules. An unreadable one differs from none, so that adding it is a step that can be undone."""
    return frozenset(["Contract file: unreadable"]) if task.problems else rules_of(task.contract)


def _parse_task(path: str, data: bytes, needs_marker: bool) -> Contract:
    from activemd.policy.reader.task import read_task

    return read_task(path, data, needs_marker)
