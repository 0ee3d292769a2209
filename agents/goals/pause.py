"""Pauses a goal for a person, and resumes it. Each function returns what to tell the user."""

from __future__ import annotations

from activemd.agents.goals.status import GoalState
from activemd.engine import goal_history, working_copy
from activemd.engine.workspace import Workspace
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.goal.edit import set_status
from activemd.policy.goal.model import ENDED, Goal
from activemd.repo import scratch_index


def pause(workspace: Workspace, state: GoalState, goal: Goal) -> str:
    """Write PAUSED, and store that it is a person's. The caller vouches for that."""
    _require_under_way(state, goal, "pause")
    goal_history.record(workspace.git, workspace.head and workspace.head.id, goal, "pause")
    _set_status(workspace, goal, "PAUSED")
    return f"{goal.path} now says PAUSED. Committing that needs no OK. To go on: activemd goal resume"


def resume(workspace: Workspace, state: GoalState, goal: Goal) -> str:
    _require_under_way(state, goal, "resume")
    if not scratch_index.is_read_only(workspace.git):
        goal_history.record(workspace.git, workspace.head and workspace.head.id, goal, "resume")
    if goal.is_running:
        return f"{goal.path} says {goal.status} already."
    _set_status(workspace, goal, "CONTINUE")
    return f"{goal.path} now says CONTINUE. `activemd goal status` shows the next step."


def _require_under_way(state: GoalState, goal: Goal, action: str) -> None:
    """Raise CannotJudge if work has not begun, or if the goal's end is committed."""
    if state.committed.status in ENDED or not state.terms.begun:
        message = f"the goal {goal.id} is {state.terms.status}, so there is no work to {action}"
        raise CannotJudge(Problem(message, "see `activemd goal status`", goal.source()))


def _set_status(workspace: Workspace, goal: Goal, status: str) -> None:
    working_copy.edit(workspace.git, goal.path, lambda data: set_status(goal.path, data, status))
