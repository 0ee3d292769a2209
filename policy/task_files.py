"""Where a task's files are, and which paths are a task's."""

from __future__ import annotations

TASK_FOLDER = ".tasks"
_CONTRACT, _CHECKPOINT = "ACTIVE.md", "SESSION_CHECKPOINT.md"


def task_folder(name: str) -> str:
    return f"{TASK_FOLDER}/{name}/"


def task_contract(name: str) -> str:
    return task_folder(name) + _CONTRACT


def task_checkpoint(name: str) -> str:
    return task_folder(name) + _CHECKPOINT


def task_branch(name: str) -> str:
    """The branch that `task start` makes for a task."""
    return f"task/{name}"


def plan_line(path: str) -> str:
    """The line by which a task names the plan that it was started from."""
    return f"Plan: `{path}`"


def task_named_by(path: str) -> str | None:
    """The name of the task whose rules are at this path, if it is such a path."""
    return _name(path, _CONTRACT)


def is_task_checkpoint(path: str) -> bool:
    return _name(path, _CHECKPOINT) is not None


def is_task_file(path: str) -> bool:
    """Whether the path is one of a task's two files. Nothing else in its folder is bookkeeping."""
    return path.startswith(TASK_FOLDER) and (task_named_by(path) is not None or is_task_checkpoint(path))


def _name(path: str, file: str) -> str | None:
    parts = path.split("/")
    return parts[1] if parts[::2] == [TASK_FOLDER, file] and len(parts) == 3 else None
