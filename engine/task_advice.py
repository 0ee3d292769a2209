"""Tells whether a checkout uses tasks, and words how to get one."""

from __future__ import annotations

from activemd.engine.loader import is_written
from activemd.policy.contract import Contract
from activemd.policy.task_files import TASK_FOLDER, task_contract
from activemd.policy.tree import Tree

START_TASK = "activemd task start NAME --allow PATH..."


def uses_tasks(contract: Contract, tree: Tree) -> bool:
    """Whether the contract states `Tasks`, or the tree has tasks, open or landed."""
    paths = (path for path in map(task_contract, tree.names(TASK_FOLDER)) if path not in contract.files)
    return is_written(contract) and ("tasks" in contract.settings.sources or any(map(tree.entry, paths)))


def lacks_task(contract: Contract) -> str:
    """Says that work needs a task, and by which line."""
    return f"no task is open, and work needs one ({contract.settings.sources.get('tasks') or contract.path})"


def how_to_start(agent: str | None) -> str:
    """What to do where only a person starts a task. `agent` marks an agent's shell."""
    return f"ask the user to start a task with `{START_TASK}`" if agent else f"start a task with `{START_TASK}`"
