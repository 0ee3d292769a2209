"""Edits the file of the open task, or else of the contract, in the working tree."""

from __future__ import annotations

from collections.abc import Callable

from activemd.engine.loader import ContractAtTree
from activemd.engine.repository import Repository
from activemd.policy.discovery import is_contract
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.task_files import TASK_FOLDER, task_contract
from activemd.repo import files, history, refs, worktree
from activemd.repo.git import Git
from activemd.repo.trees import StoredTree


def open_task(repository: Repository) -> str | None:
    """The name of the task that is open at HEAD, whatever the working tree holds."""
    head = history.head(repository.git)
    if head is None or not StoredTree(repository.git, head.tree).entry(TASK_FOLDER):
        return None
    from activemd.engine.tasks.checkout import open_task_name

    return open_task_name(repository, head.id, refs.current_branch(repository.git))


def contract_file(repository: Repository) -> tuple[str, ContractAtTree]:
    """The path of the file on disk that holds the rules, even if it is unreadable, and what it states.

    In a task, that is the task's file alone.
    """
    name = open_task(repository)
    return _task_file(repository, name) if name else _standing_file(repository)


def _task_file(repository: Repository, name: str) -> tuple[str, ContractAtTree]:
    from activemd.engine.tasks.files import TaskLoader

    disk, path = worktree.DiskTree(repository.git.root), task_contract(name)
    entry = disk.entry(path)
    if not (entry and entry.is_file):
        message = f"the open task's file is {'not a plain file' if entry else 'gone'}"
        raise CannotJudge(Problem(message, "restore it, then run the command again", Source(path)))
    files.inside_repository(repository.git.root, path)
    return path, TaskLoader(name).read(disk)


def _standing_file(repository: Repository) -> tuple[str, ContractAtTree]:
    disk = worktree.DiskTree(repository.git.root)
    stated = repository.loader.read(disk)
    outside = repository.loader.outside
    if stated.contract and not stated.contract.implied:
        return str(outside.parent / stated.contract.path) if outside else stated.contract.path, stated
    if not stated.problems:
        raise repository.loader.missing_error()
    places = {problem.source.path for problem in stated.problems if problem.source}
    if outside or len(places) != 1 or (not repository.loader.named and sum(map(is_contract, stated.documents)) > 1):
        raise CannotJudge(*stated.problems)
    path = places.pop()
    # Outside the repository, only a file that reads as a contract is edited: a link could lead to any file.
    files.inside_repository(repository.git.root, path)
    return path, stated


def edit(git: Git, path: str, change: Callable[[bytes], bytes]) -> bool:
    """Rewrite a file that must exist, as `files.update` does, and return whether it is different now."""

    def changed(present: bytes | None) -> bytes:
        if present is None:
            raise CannotJudge(Problem("the file is gone", "restore it, then run the command again", Source(path)))
        return change(present)

    return files.update(git.root, path, changed)
