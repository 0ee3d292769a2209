"""The status of a goal: its progress from the working copy, its terms from the last commit."""

from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from activemd.engine.workspace import Workspace
from activemd.policy.contract import SourceText
from activemd.policy.errors import CannotJudge
from activemd.policy.goal.loading import load_goal
from activemd.policy.goal.model import Goal, GoalConfig, GoalFiles, GoalPhase
from activemd.policy.goal.reader import read_steps
from activemd.policy.wording import clip, duration, short_list

_SHOWN = 3


class GoalState(NamedTuple):
    """One goal in the last commit and in the working tree. Progress is the further of the two."""

    committed: GoalFiles
    written: GoalFiles

    @property
    def terms(self) -> GoalFiles:
        """The version whose budgets and config hold: once work has begun, the committed one."""
        return self.committed if self.committed.begun else self.written

    @property
    def config(self) -> GoalConfig:
        return self.terms.config or GoalConfig()

    @property
    def iteration(self) -> int:
        return max((each.goal.iteration for each in self if each.goal), default=0)

    @property
    def elapsed(self) -> timedelta:
        written = self.written.elapsed(datetime.now(timezone.utc))
        return max(written, self.committed.log.closed if self.committed.log else timedelta())

    @property
    def spent(self) -> SourceText | None:
        """The budget that is used up, if any."""
        return self.terms.spent(self.iteration, self.elapsed)

    @property
    def budget(self) -> str:
        """How much of the budgets is used, in words."""
        hours = f" of {self.terms.max_hours.amount:g} h" if self.terms.max_hours else ""
        return f"iteration {self.iteration} of {self.terms.max_iterations.amount:.0f}, {duration(self.elapsed)}{hours}"


def goal_state(workspace: Workspace, folder: str | None = None) -> GoalState:
    """Load the goal in `folder`, else the active one. Editing `active_goal` does not end a goal that runs."""
    committed = load_goal(workspace.tree, folder)
    if committed.is_under_way:
        folder = committed.folder
    written = load_goal(workspace.disk, folder)
    if written.folder != committed.folder:
        committed = load_goal(workspace.tree, written.folder) if written.folder else GoalFiles()
    return GoalState(committed, written)


def summary(workspace: Workspace) -> list[str]:
    """A few lines on the active goal and on what is wrong with its files."""
    state = goal_state(workspace)
    problems = [f"Goal: {problem}; {problem.fix}" for problem in state.written.problems[:_SHOWN]]
    goal = state.written.goal
    if goal is None:
        return problems
    found = [headline(state, goal)]
    if goal.unticked and not goal.has_ended:
        found.append(
            f"  not met: {short_list(criterion.id for criterion in goal.unticked)}; `activemd goal verify` decides"
        )
    return [*found, *details(workspace, state, goal), *problems]


def headline(state: GoalState, goal: Goal) -> str:
    title = f' "{clip(goal.title)}"' if goal.title else ""
    return f"Goal {clip(goal.id, 60)}{title}: {goal.status}, {state.budget} ({goal.source()})"


def details(workspace: Workspace, state: GoalState, goal: Goal) -> list[str]:
    """The lines below the headline: the blocker, the spent budget or the next step, and the paths that may change."""
    found = [f"  blocker: {clip(goal.blocker, 300)}"] if goal.status == "BLOCKED" and goal.blocker else []
    if goal.has_ended:
        return [] if state.committed.status == goal.status else [f"  {goal.status} is not committed yet"]
    if spent := state.spent:
        return [*found, f"  the budget is spent: {spent.text} ({spent.source}); stop, and set `status: FAILED`"]
    if goal.status == "PAUSED":
        found.append("  when the user wants it to go on: `activemd goal resume`")
    if step := next_step(workspace, goal):
        found.append(f"  next step: {clip(step.text, 300)} ({step.source})")
    if drift := state.config.drift:
        found.append(f"  may change: {short_list(drift.patterns(), 12)}")
    return found


def open_phase(goal: Goal) -> GoalPhase | None:
    """The current phase if it is not complete, else the first that is not."""
    waiting = goal.open_phases
    return next((phase for phase in waiting if phase.id == goal.current_phase), next(iter(waiting), None))


def next_step(workspace: Workspace, goal: Goal) -> SourceText | None:
    """The first unticked step of the open phase, else of the goal's own Plan."""
    phase = open_phase(goal)
    number = phase.id if phase else "" if goal.phases else goal.current_phase
    path = f"{goal.folder}/phases/phase-{number}.md"
    try:
        data = workspace.disk.read(path) if number.isalnum() else None
        return next(iter(read_steps(path, data) if data else goal.steps), None)
    except CannotJudge as error:
        return SourceText(f"repair this file: {error.problems[0].message}", error.problems[0].source or goal.source())
