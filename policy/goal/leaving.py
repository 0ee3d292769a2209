"""Tells whether an agent's edits would let it leave a goal that is not complete, not blocked and not out of budget."""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from activemd.policy.errors import Problem
from activemd.policy.goal.model import Goal, GoalFiles, is_phase_file
from activemd.policy.tree import Tree

_IF_BLOCKED = "if only a person can move it on, write BLOCKED and say why in `blocker:`"


class Effort(NamedTuple):
    """The most that can have been used up between two versions of a goal. `time` is None if it is not known."""

    steps: int
    time: timedelta | None
    now: datetime


def way_out(before: GoalFiles, after: GoalFiles, effort: Effort, *, is_paused: bool) -> Problem | None:
    """The edit by which `after` leaves the goal, if there is one. `is_paused` says that a person has paused it."""
    goal = after.goal
    if goal is None or goal.is_complete or not goal.begun:
        return None
    terms = before if before.begun else after
    if problem := _stop_hook_loosened(terms, after):
        return problem
    most_steps = (before.goal.iteration if before.goal else 0) + effort.steps
    claimed, earlier = after.elapsed(effort.now), before.elapsed(effort.now)
    elapsed = claimed if effort.time is None else min(claimed, earlier + effort.time)
    if terms.spent(min(goal.iteration, most_steps), elapsed):
        return None
    if spent := after.spent(goal.iteration, claimed):
        message = f"the budget is spent only by an edit: {spent.text}"
        fix = f"put the limits and the time log back, and count each step once: `iteration` is at most {most_steps}"
        return Problem(message, fix, goal.source("iteration"))
    return None if goal.status == before.status else _given_up(before, goal, is_paused=is_paused)


def _given_up(before: GoalFiles, goal: Goal, *, is_paused: bool) -> Problem | None:
    fix = f"set `status: {before.status if before.begun else 'CONTINUE'}` again; {_IF_BLOCKED}"
    if goal.status == "PAUSED" and not is_paused:
        return Problem("only a person pauses a goal, with `activemd goal pause`", fix, goal.source())
    return Problem("the goal is FAILED, but it has budget left", fix, goal.source()) if goal.has_ended else None


def _stop_hook_loosened(before: GoalFiles, after: GoalFiles) -> Problem | None:
    old, new = before.config, after.config
    if old and new and (new.auto_continue < old.auto_continue or new.max_continue_loops < old.max_continue_loops):
        return Problem("only a person turns the goal's stop hook down", "put `hooks` back", new.source("hooks"))
    return None


def steps_ticked(before: Tree, after: Tree, goal: Goal) -> int:
    """How many more boxes are ticked in the goal's phase files, and in its own plan."""

    def ticked(tree: Tree) -> int:
        phases = (f"{goal.folder}/phases/{name}" for name in tree.names(f"{goal.folder}/phases"))
        paths = (goal.path, *(path for path in phases if is_phase_file(goal.folder, path)))
        return sum(len(re.findall(rb"\[[xX]\] +(?![*_`]*C\d)", tree.read(path) or b"")) for path in paths)

    return max(0, ticked(after) - ticked(before))
