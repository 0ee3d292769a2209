"""What an agent is told when it stops during a goal, or at its end."""

from __future__ import annotations

from collections.abc import Collection

from activemd.agents.goals.status import GoalState, headline, next_step, open_phase
from activemd.engine.current import Current
from activemd.policy.goal.loading import load_goal
from activemd.policy.goal.model import PLANNING, RUNNING, Goal
from activemd.policy.tree import Tree
from activemd.policy.wording import clip, some

_ENDINGS = (
    "The goal ends in one of three ways: COMPLETE once `activemd goal verify` passes and every phase is complete; "
    "BLOCKED, with `blocker:` saying what a person must decide; FAILED once the budget is spent."
)


def continue_message(current: Current, state: GoalState) -> str | None:
    goal, committed = state.written.goal, state.committed.goal
    if not state.config.auto_continue or state.spent:
        return None
    was_running = committed is not None and committed.status in RUNNING
    if state.written.problems and (was_running or (goal and goal.status in RUNNING)):
        return "\n".join(["The goal cannot be read.", *(f"{p}; {p.fix}" for p in state.written.problems[:3])])
    if goal is None:
        return None
    task: str | None
    if goal.status in RUNNING:
        task = _task(current, state, goal)
    elif goal.status == "COMPLETE" and committed and committed.status != "COMPLETE":
        task = _unproven(current, state, goal)
    elif goal.status == "BLOCKED" and not goal.blocker and was_running:
        task = "BLOCKED needs a blocker: say in `blocker:` what a person has to decide or provide."
    else:
        return None
    return task and "\n".join([headline(state, goal), task, _ENDINGS, _checkpoint(current)])


def end_message(state: GoalState, goal: Goal, start: Tree, changed: Collection[str]) -> str | None:
    """None unless its budget is spent, or this agent has brought it to a final status since `start`."""
    if goal.status in RUNNING:
        spent = state.spent
        return spent and f"The budget of the goal {goal.id} is spent: {spent.text}. Set `status: FAILED`."
    if goal.status in PLANNING or goal.path not in changed:
        return None
    earlier = load_goal(start, state.written.folder).goal
    return None if earlier and earlier.status == goal.status else f"The goal {goal.id} is now {goal.status}."


def _task(current: Current, state: GoalState, goal: Goal) -> str:
    if step := next_step(current, goal):
        return (
            f"Go on with the next step ({step.source}): {clip(step.text, 500)}\n"
            "After each step: tick it, add 1 to `iteration`, run `activemd goal verify`, and commit. "
            f"Take up to {state.config.steps_per_session} steps in this turn."
        )
    if phase := open_phase(goal):
        return (
            f"Phase {phase.id} has no unticked step. If its exit criterion holds, set its Status to complete "
            f"({phase.source}), write the checkpoint and take up the next phase. If not, plan the steps that it lacks."
        )
    if unticked := [criterion for criterion in goal.criteria if not criterion.ticked]:
        return (
            f"Not met yet: {some(f'{each.id} ({clip(each.text, 80)})' for each in unticked)}. "
            "Take one step towards that, add 1 to `iteration`, run `activemd goal verify`, and commit."
        )
    return "Every step is ticked. Run `activemd goal verify`; if it passes, set `status: COMPLETE` and commit."


def _unproven(current: Current, state: GoalState, goal: Goal) -> str | None:
    from activemd.agents.goals import verify

    unticked = (criterion.id for criterion in goal.criteria if not criterion.ticked)
    missing = list(dict.fromkeys([*verify.unmet_criteria(state, verify.criterion_statuses(current, state)), *unticked]))
    missing += [f"phase {phase.id}" for phase in goal.phases if not phase.complete]
    if not missing:
        return None
    return f"COMPLETE is not proven for {some(missing)}. Run `activemd goal verify`; while it fails, write CONTINUE."


def _checkpoint(current: Current) -> str:
    where = f"in {current.checkpoint_path}" if current.checkpoint_path else "under Progress Log in GOAL.md"
    return (
        f"At the end of each phase and at any final status, write a checkpoint {where}: what is done, and what "
        "comes next. At a final status, also run `activemd goal report`."
    )
