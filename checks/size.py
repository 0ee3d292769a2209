"""size: a commit stays within `Max files` and `Max lines`.

With `Max files: 2`, two files and the checkpoint pass, and three files fail. A rename is one file, and only its
edited lines count. A text file that is too large to compare exceeds `Max lines`, and a binary one has no lines.
A task's own limits count the whole task against the trunk.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache

from activemd.policy.change import Change, FileChange
from activemd.policy.contract import Contract, Settings, Task
from activemd.policy.discovery import is_document
from activemd.policy.finding import Finding, Notice
from activemd.policy.task_files import is_task_file
from activemd.policy.wording import count, short_list

_FIX = "split the change into smaller commits"
_FIX_FOR_TASK = "make the task smaller, and leave the rest for another task"


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    settings = contract.settings
    exempt = settings.exempt.get("size")
    files = [
        file
        for file in change.work
        if not (file.moved_to or file.path in change.conflicts or (exempt and exempt.match(file.path)))
    ]
    yield from _too_many_files(settings, files)
    yield from _too_many_lines(settings, files)
    if contract.task and (files or _merges_own_work(change, contract.task)):
        yield from _whole_task(contract, change, contract.task)


def _too_many_files(settings: Settings, files: list[FileChange]) -> Iterator[Finding]:
    if settings.max_files is not None and len(files) > settings.max_files:
        message = f"the change has {count(len(files), 'file')}; the limit is {settings.max_files:,}"
        yield Finding("size", message, _FIX, source=settings.sources.get("max_files"))


def _too_many_lines(settings: Settings, files: list[FileChange]) -> Iterator[Finding]:
    if settings.max_lines is None:
        return
    lines = sum(file.diff.size for file in files)
    if lines > settings.max_lines:
        message = f"the change adds and removes {count(lines, 'line')}; the limit is {settings.max_lines:,}"
        yield Finding("size", message, _FIX, source=settings.sources.get("max_lines"))
    elif uncounted := [file.path for file in files if file.diff.too_large]:
        message = f"too large to count: {short_list(uncounted)}; the limit is {count(settings.max_lines, 'line')}"
        fix = "leave the file out of this change, or have it listed under `Exempt from size`"
        yield Finding("size", message, fix, source=settings.sources.get("max_lines"))


def _merges_own_work(change: Change, task: Task) -> bool:
    return change.is_merge and all(tree.entry(task.rules.path) for tree in change.context.parent_trees())


def _whole_task(contract: Contract, change: Change, task: Task) -> Iterator[Finding]:
    """The findings for a task's own limits. Once past one, as after an OK, only a change that adds to it fails."""
    limits, exempt = task.rules.settings, contract.settings.exempt.get("size")

    @cache
    def totals(with_change: bool) -> dict[str, float]:
        work = change.context.tasks.all_work(with_change)
        # A handoff that has ended is no bookkeeping any more.
        paths = (p for p in work.keys() - change.context.bookkeeping if not (is_task_file(p) or is_document(p)))
        lines = [work[path] for path in paths if not (exempt and exempt.match(path))]
        return {"file": len(lines), "line": sum(lines)}

    for unit, limit in (("file", limits.max_files), ("line", limits.max_lines)):
        if limit is not None and limit < (total := totals(True)[unit]) and totals(False)[unit] < total:
            amount = "a file that is too large to count" if total == math.inf else count(int(total), unit)
            message = f"with this change, the task {task.name} has changed {amount}; the limit is {count(limit, unit)}"
            yield Finding("size", message, _FIX_FOR_TASK, source=limits.sources.get(f"max_{unit}s"))
