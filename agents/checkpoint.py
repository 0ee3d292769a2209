"""Writes the checkpoint in the working tree."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from activemd.engine import task_advice, working_copy
from activemd.engine.loader import checkpoint_path
from activemd.engine.repository import Repository
from activemd.engine.workspace import Workspace
from activemd.policy.contract import Contract
from activemd.policy.discovery import is_contract
from activemd.policy.edit.checkpoint import set_checkpoint_fields
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.checkpoint import read_checkpoint
from activemd.policy.task_files import task_checkpoint
from activemd.policy.wording import printable, short_list
from activemd.repo import files, refs, worktree
from activemd.repo.git import Git

EMPTY_FIELD = "—"


def write_fields(root: Path, path: str, values: Mapping[str, str], template: bytes) -> bytes:
    """Set fields in the checkpoint, and return its new content. A missing one starts as `template`.

    Nothing is written if the result has a problem, such as a date that cannot be read.
    """
    data = b""

    def with_fields(present: bytes | None) -> bytes:
        nonlocal data
        data = set_checkpoint_fields(path, template if present is None else present, values)
        if problems := read_checkpoint(path, data).problems:
            raise CannotJudge(*problems)
        return data

    files.inside_repository(root, path)
    files.update(root, path, with_fields)
    return data


def update_if_present(workspace: Workspace, values: dict[str, str]) -> bool:
    """Set fields in the checkpoint. False if there is none, or if it is a link that leaves the repository.

    In a task, the standing checkpoint is left alone.
    """
    root, path, task = workspace.git.root, workspace.checkpoint_path, workspace.in_force.task
    if task and path != task.checkpoint:
        return False
    if not (path and (file := root / path).is_file() and file.resolve().is_relative_to(root)):
        return False
    working_copy.edit(workspace.git, path, lambda data: set_checkpoint_fields(path, data, values))
    return True


def path_to_write(repository: Repository) -> str:
    """Where the open task, or else the working copy's contract, keeps its checkpoint, or where a new one goes."""
    disk = worktree.DiskTree(repository.git.root)
    stated = repository.loader.read(disk)
    # A broken contract must not keep anyone from writing down where the work stands.
    contract = stated.contract or Contract("ACTIVE.md")
    if contract.settings.checkpoint == "off":
        source = contract.settings.sources.get("checkpoint")
        raise CannotJudge(Problem("the contract turns the checkpoint off", "remove that line to keep one", source))
    if task := working_copy.open_task(repository):
        return task_checkpoint(task)
    path = checkpoint_path(contract, stated.documents)
    if path is None and stated.contract is None:
        raise CannotJudge(*stated.problems) if stated.problems else repository.loader.missing_error()
    if path is None and task_advice.uses_tasks(contract, disk):
        # Once it exists, all work outside a task has to keep it fresh.
        message = "no task is open here, and only tasks have checkpoints in this repository"
        fix = (
            f"switch to a task's branch, or start one: {task_advice.START_TASK}; to keep a checkpoint for work "
            f"outside tasks too, add `Checkpoint: {new_checkpoint_path(contract)}` to the commit contract"
        )
        raise CannotJudge(Problem(message, fix, Source(contract.path)))
    return path or new_checkpoint_path(contract)


def new_checkpoint_path(contract: Contract) -> str:
    """Where to create a checkpoint: beside the contract."""
    return posixpath.join(
        posixpath.dirname(contract.files[0]) if is_contract(contract.files[0]) else "", "SESSION_CHECKPOINT.md"
    )


def branch_and_time(branch: str) -> dict[str, str]:
    """The fields that make a checkpoint fresh on that branch."""
    return {"branch": branch, "updated": datetime.now().astimezone().isoformat(timespec="minutes")}


def fields_from_git(git: Git, path: str) -> dict[str, str]:
    """The fields that git can fill in for the checkpoint at `path`: branch, updated and uncommitted."""
    dirty = [printable(each) for each in worktree.dirty_paths(git) if each != path]
    return branch_and_time(refs.current_branch(git) or EMPTY_FIELD) | {"uncommitted": short_list(dirty) or EMPTY_FIELD}
