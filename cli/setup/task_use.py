"""What `init` and `doctor` do differently in a repository that uses tasks."""

from __future__ import annotations

from collections.abc import Sequence

from activemd.cli.setup.hosts import instructions
from activemd.cli.setup.hosts.files import as_text_file
from activemd.cli.setup.results import PlannedFile
from activemd.engine.task_advice import uses_tasks
from activemd.policy.contract import Contract
from activemd.policy.hosts import HOSTS
from activemd.policy.tree import Tree
from activemd.policy.wording import short_list

_START = "  activemd task start NAME --goal 'what it is for' --allow PATH..."


def wants_checkpoint(contract: Contract, tree: Tree, for_tasks: bool = False) -> bool:
    """Whether there should be a standing checkpoint. With tasks, only if the contract names one."""
    named = contract.settings.checkpoint
    return named != "off" if named else not (for_tasks or uses_tasks(contract, tree))


def replaced_instructions(disk: Tree, files: Sequence[PlannedFile]) -> list[str]:
    """A warning about the planned files in which our instructions are replaced. Only adding them is free of `scope`."""
    rule_files = {host.rule_file.path for host in HOSTS.values() if host.rule_file}
    texts = {file.path: (as_text_file(file.path, disk.read(file.path) or b"").text, file) for file in files}
    replaced = [
        path
        for path, (old, file) in texts.items()
        if old and (path in rule_files or instructions.is_replaced(old, as_text_file(path, file.data).text))
    ]
    warning = (
        f"The instructions in {short_list(replaced)} now teach tasks. Outside the allowed files, that takes an OK."
    )
    return [warning] if replaced else []


def next_steps(contract: Contract, *, is_kept: bool) -> list[str]:
    """How to go on with tasks. `is_kept` says that `--tasks` has met a contract, and has left it as it is."""
    who = "" if contract.settings.tasks == "optional" else ", in a person's terminal"
    steps = [f"Start each piece of work as a task{who}:", _START]
    if not is_kept:
        return steps
    if "tasks" in contract.settings.sources:
        return [f"{contract.path} is set up for tasks already ({contract.settings.sources['tasks']}).", *steps]
    return [
        f"{contract.path} exists, and was left as it is. A task can only narrow it. To make it a standing contract:",
        "  1. Add the line `Tasks: optional` to its commit contract.",
        "  2. Put one list of all that may ever change in place of its phases. Remove its goal and next step.",
        "  3. Delete the checkpoint if there is one, since each task has its own.",
        "  4. Commit that with an OK: `User-OK: contract, checkpoint - we work in tasks now`",
        *steps,
    ]
