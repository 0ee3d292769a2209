"""Combines the standing contract with a task."""

from __future__ import annotations

from dataclasses import replace

from activemd.policy.contract import Contract, Task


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
    track = task.rules.tracks[0]
    ids = [phase.id for phase in track.phases]
    earlier = track.phases[: ids.index(track.current)] if track.current else track.phases
    allowed = (*track.allowed, *(paths for phase in earlier for paths in phase.allowed))
    phases = tuple(phase._replace(frozen=()) for phase in track.phases) if earlier else track.phases
    return task._replace(
        rules=replace(task.rules, tracks=(track._replace(allowed=allowed, phases=phases, done=False),))
    )
