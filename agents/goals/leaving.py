"""Compares a goal with how the agent found it, so that no edit of its files ends the agent's turn."""

from __future__ import annotations

from datetime import datetime, timezone
from itertools import takewhile
from typing import NamedTuple

from activemd.agents.goals import time_log
from activemd.agents.goals.status import goal_state
from activemd.agents.goals.turn import Turn
from activemd.agents.goals.verify import criterion_statuses
from activemd.engine import goal_history
from activemd.engine.workspace import Workspace
from activemd.policy.discovery import GOAL_CONFIG
from activemd.policy.errors import Problem, Source
from activemd.policy.goal.leaving import Effort, steps_ticked, way_out
from activemd.policy.goal.loading import load_goal
from activemd.policy.goal.model import GOAL_FILE, TIME_LOG, Goal, GoalConfig, GoalFiles
from activemd.policy.tree import Tree
from activemd.repo import history
from activemd.repo.trees import tree_of_commit


class Leaving(NamedTuple):
    """An edit by which the agent would leave its goal. `limit` is how often it may be sent back, as it found that."""

    problem: Problem
    limit: int


def find_leaving(workspace: Workspace, turn: Turn) -> Leaving | None:
    """Judge the edits of a turn, committed or not. Those up to a commit with an OK for `goal` are a person's."""
    active = load_goal(workspace.disk).goal
    is_resumed = bool(active and goal_history.action_since(workspace.git, turn.since, active.path) == "resume")
    if not (is_resumed or any(map(_is_goal_state, turn.changed))):
        return None
    start, commits = _since_last_ok(workspace, turn)
    under_way = next((each for each in (load_goal(start), load_goal(workspace.tree)) if each.is_under_way), None)
    after = load_goal(workspace.disk, under_way and under_way.folder)
    if not after.folder:
        return None
    before, goal = _as_found(load_goal(start, after.folder), after.goal, is_resumed), after.goal
    problem = _dropped(under_way, after, workspace.disk) if under_way else None
    if goal and not problem:
        now = datetime.now(timezone.utc)
        steps = 1 + max(turn.stops, commits) + steps_ticked(start, workspace.disk, goal)
        effort = Effort(steps, now - time_log.counted_from(start, after.folder, turn.since), now)
        problem = way_out(before, after, effort, is_paused=False) or _unfounded(workspace, before, goal)
    config = (under_way or after).config or GoalConfig()
    return Leaving(problem, config.max_continue_loops) if problem and config.auto_continue else None


def _is_goal_state(path: str) -> bool:
    return path == GOAL_CONFIG or path.endswith((GOAL_FILE, TIME_LOG))


def _since_last_ok(workspace: Workspace, turn: Turn) -> tuple[Tree, int]:
    """The tree from which the edits are the agent's, and how many commits it has made since."""
    made, settings = history.commits_made(workspace.git, turn.since, turn.head or None), workspace.in_force.settings
    commits = len(list(takewhile(lambda commit: not goal_history.goal_oks(commit, settings), made)))
    return tree_of_commit(workspace.git, made[commits].id) if commits < len(made) else turn.start, commits


def _as_found(before: GoalFiles, now: Goal | None, is_resumed: bool) -> GoalFiles:
    """The goal at the start of the turn. A paused one counts as running if it was resumed or worked on since."""
    if before.goal and before.status == "PAUSED" and (is_resumed or (now and now.iteration > before.goal.iteration)):
        return before._replace(goal=before.goal._replace(status="CONTINUE"))
    return before


def _dropped(was: GoalFiles, now: GoalFiles, disk: Tree) -> Problem | None:
    """The edit that deletes a goal on which work has begun, takes its pointer away, or returns it to planning."""
    if was.goal is None or now.status == "COMPLETE":
        return None
    if gone := next((path for path in (was.goal.path, GOAL_CONFIG) if not disk.entry(path)), None):
        return Problem(f"only a person deletes the goal {was.goal.id}", "restore this file from git", Source(gone))
    if now.problems:
        return now.problems[0]
    if now.config and now.config.active != was.folder:
        fix = f"set `active_goal: {was.folder}` again"
        return Problem(f"only a person puts the goal {was.goal.id} aside", fix, now.config.source("active_goal"))
    if now.goal and not now.goal.begun:
        return Problem("work has begun, so planning is over", f"set `status: {was.status}` again", now.goal.source())
    return None


def _unfounded(workspace: Workspace, before: GoalFiles, goal: Goal) -> Problem | None:
    """A new BLOCKED that has no blocker, or a COMPLETE that was committed though its commands never passed."""
    if goal.status == before.status:
        return None
    if goal.status == "BLOCKED" and not goal.blocker:
        fix = "say in `blocker:` what a person has to decide or provide"
        return Problem("BLOCKED needs a blocker", fix, goal.source("blocker"))
    if goal.is_complete and (state := goal_state(workspace, goal.folder)).committed.status == "COMPLETE":
        runs = (status.run for status in criterion_statuses(workspace, state).values())
        if goal.unticked or goal.open_phases or not all(run and run.passed for run in runs):
            fix = "run `activemd goal verify`, and go on with the work while it fails"
            return Problem("COMPLETE was committed without proof", fix, goal.source())
    return None
