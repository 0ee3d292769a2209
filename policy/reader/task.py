"""Reads a task's file. It is read as a contract is, and may hold less."""

from __future__ import annotations

from collections.abc import Iterator

from activemd.policy.contract import Contract, Pointer
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.reader.contract import read_contract, refuse
from activemd.policy.reader.phases.scope import NO_ALLOWED_FILES
from activemd.policy.words.labels import OPEN_SETTINGS, SETTINGS

_OWN_SETTINGS = ("max_files", "max_lines")


def read_task(path: str, data: bytes, needs_marker: bool = True) -> Contract:
    """The rules in a task's file. Raises CannotJudge for all that only the standing contract may hold."""
    try:
        task = read_contract(path, data, needs_marker)
    except CannotJudge as error:
        raise CannotJudge(*map(_for_a_task, error.problems)) from None
    return as_task(task)


def as_task(task: Contract | Pointer) -> Contract:
    """What a file states, if a task may. Raises CannotJudge if not."""
    if isinstance(task, Pointer):
        raise CannotJudge(Problem("a task cannot hand over to another file", "write its rules here", task.source))
    refuse(_misplaced(task))
    return task


def _misplaced(task: Contract) -> Iterator[Problem]:
    labels = {name.partition(".")[0]: text.split(", ")[0] for name, text in (SETTINGS | OPEN_SETTINGS).items()}
    for name, source in task.settings.sources.items():
        if name not in _OWN_SETTINGS:
            message = f"a task's only settings are `Max files` and `Max lines`, and this is `{labels[name]}`"
            yield Problem(message, "remove the line, or move it to the standing contract", source)
    if track := next((track for track in task.tracks if track.name), None):
        yield Problem("a task has no parallel tracks", "start one task for each track", track.source)


def _for_a_task(problem: Problem) -> Problem:
    if problem.message != NO_ALLOWED_FILES:
        return problem
    fix = "add `## Allowed files` with one path a line"
    return Problem("the task has no section of allowed files", fix, problem.source)
