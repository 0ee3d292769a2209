"""Combines the standing contract with a task."""

from __future__ import annotations

from activemd.policy.contract import Contract, Task
from activemd.policy.paths import PathList
from activemd.policy.records import replace


def combined(contract: Contract, task: Task | None, needs_task: bool = False) -> Contract:
    """The standing contract with this task in place of any other. `needs_task` refuses work where there is none.

    The gates add up, and the prose and the logs are the task's. `policy.active_phase` narrows the scope.
    """
    standing = contract.standing
    if task is None:
        return replace(standing, needs_task=True) if needs_task else standing
    own = task.rules
    return replace(
        standing,
        gates=(*standing.gates, *own.gates),
        goal=own.goal,
        next_step=own.next_step,
        logs=own.logs,
        not_enforced=(*standing.not_enforced, *own.not_enforced),
        task=task._replace(standing=standing),
    )


def with_earlier_phases(task: Task) -> Task:
    """The task as it judges the commit that adds it. That may be a squash, with the work of every phase so far."""
    rules, track = task.rules, task.rules.tracks[0]
    ids = [phase.id for phase in track.phases]
    so_far = track.phases[: ids.index(track.current) + 1] if track.current else track.phases
    if track.current and len(so_far) == 1:
        return task
    general = (*track.allowed, *rules.allowed)
    allowed = [_without(paths, phase.frozen) for phase in so_far for paths in (*phase.allowed, *general)] or general
    phases = tuple(phase._replace(allowed=(), frozen=()) for phase in track.phases)
    track = track._replace(allowed=tuple(allowed), phases=phases, done=False)
    return task._replace(rules=replace(rules, allowed=(), tracks=(track,)))


def _without(paths: PathList, frozen: tuple[PathList, ...]) -> PathList:
    return PathList(
        paths.entries, (*paths.exceptions, *(entry for each in frozen for entry in each.entries)), paths.source
    )
