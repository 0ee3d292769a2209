"""The values of a goal: its config, its GOAL.md and its time log."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from activemd.policy.contract import SourceText
from activemd.policy.discovery import GOAL_CONFIG
from activemd.policy.errors import Problem, Source
from activemd.policy.paths import PathList
from activemd.policy.wording import duration

GOAL_FILE, TIME_LOG, TIME_REPORT = "GOAL.md", "time-log.json", "SESSION_TIME_REPORT.md"
PLANNING = ("DRAFT", "INTAKE", "PLANNING", "PLANNED")
RUNNING = ("ACTIVE", "CONTINUE")
ENDED = ("COMPLETE", "FAILED")
STATUSES = (*PLANNING, *RUNNING, *ENDED, "BLOCKED", "PAUSED")
_MAX_ITERATIONS = 50


class Verifier(NamedTuple):
    """An entry of the config's `verify`. `timeout` is in seconds."""

    name: str
    command: str
    required: bool
    timeout: float | None
    source: Source


class GoalConfig(NamedTuple):
    """`.cursor/goal.config.yml`. `active` is the active goal's folder, and `drift` the paths that may change.

    `lines` maps keys such as `budget.max_hours` to their lines.
    """

    active: str | None = None
    verifiers: tuple[Verifier, ...] = ()
    max_iterations: int | None = None
    max_hours: float | None = None
    steps_per_session: int = 10
    drift: PathList | None = None
    max_continue_loops: int = 50
    auto_continue: bool = True
    lines: Mapping[str, int] = {}

    def source(self, key: str) -> Source:
        return Source(GOAL_CONFIG, self.lines.get(key, 0))


class Criterion(NamedTuple):
    """A completion criterion. `commands` are as written: one may be a reference such as `verify.test`."""

    id: str
    text: str
    ticked: bool
    source: Source
    commands: tuple[SourceText, ...] = ()


class GoalPhase(NamedTuple):
    """A row of the Master Plan."""

    id: str
    name: str
    complete: bool
    source: Source


class Goal(NamedTuple):
    """A GOAL.md. `steps` are the unticked ones of its own `Plan`. `lines` maps front-matter keys to their lines."""

    path: str
    id: str
    title: str
    status: str
    iteration: int
    max_iterations: int | None
    max_hours: float | None
    current_phase: str
    blocker: str
    criteria: tuple[Criterion, ...]
    phases: tuple[GoalPhase, ...]
    steps: tuple[SourceText, ...]
    lines: Mapping[str, int]

    @property
    def begun(self) -> bool:
        return self.status not in PLANNING

    @property
    def is_running(self) -> bool:
        return self.status in RUNNING

    @property
    def has_ended(self) -> bool:
        return self.status in ENDED

    @property
    def is_complete(self) -> bool:
        return self.status == "COMPLETE"

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def unticked(self) -> list[Criterion]:
        return [criterion for criterion in self.criteria if not criterion.ticked]

    @property
    def open_phases(self) -> list[GoalPhase]:
        return [phase for phase in self.phases if not phase.complete]

    def source(self, key: str = "status") -> Source:
        """The line of a front-matter key, or that of the status if there is no such key."""
        return Source(self.path, self.lines.get(key, self.lines["status"]))


class TimeLog(NamedTuple):
    """The time worked. `closed` is that of the sessions that have ended, `open_since` the start of one that runs."""

    closed: timedelta = timedelta()
    open_since: datetime | None = None

    def elapsed(self, now: datetime) -> timedelta:
        return self.closed + max(timedelta(), now - (self.open_since or now))


class GoalFiles(NamedTuple):
    """A goal's three files as one tree has them. Each is None if it is missing or among the `problems`."""

    folder: str | None = None
    config: GoalConfig | None = None
    goal: Goal | None = None
    log: TimeLog | None = None
    problems: tuple[Problem, ...] = ()

    @property
    def max_iterations(self) -> Limit:
        if self.goal and self.goal.max_iterations:
            return Limit(self.goal.max_iterations, self.goal.source("max_iterations"))
        config = self.config or GoalConfig()
        return Limit(config.max_iterations or _MAX_ITERATIONS, config.source("budget.max_iterations"))

    @property
    def max_hours(self) -> Limit | None:
        if self.goal and self.goal.max_hours:
            return Limit(self.goal.max_hours, self.goal.source("max_hours"))
        config = self.config
        return Limit(config.max_hours, config.source("budget.max_hours")) if config and config.max_hours else None

    @property
    def verifiers(self) -> tuple[Verifier, ...]:
        return self.config.verifiers if self.config else ()

    @property
    def status(self) -> str | None:
        return self.goal.status if self.goal else None

    @property
    def begun(self) -> bool:
        """Whether there is a goal, and its planning is over."""
        return self.goal is not None and self.goal.begun

    @property
    def is_under_way(self) -> bool:
        """Whether work has begun and has not ended. It may be paused or blocked."""
        return self.begun and self.status not in ENDED

    def elapsed(self, now: datetime) -> timedelta:
        return self.log.elapsed(now) if self.log else timedelta()

    def spent(self, iterations: int, elapsed: timedelta) -> SourceText | None:
        """Which budget leaves no room for another step after so many iterations and so much time, if any."""
        most, hours = self.max_iterations, self.max_hours
        if iterations >= most.amount:
            return SourceText(f"all {most.amount:.0f} iterations are used", most.source)
        if hours and elapsed.total_seconds() >= hours.amount * 3600:
            return SourceText(f"{duration(elapsed)} of {hours.amount:g} h are used", hours.source)
        return None

    def commands(self, criterion: Criterion) -> tuple[str, ...]:
        """A criterion's commands, with references to the config resolved. Empty if the config lacks one."""
        named = {f"verify.{each.name}": each.command for each in self.verifiers}
        written = (each.text for each in criterion.commands)
        found = tuple(named.get(text, "") if is_reference(text) else text for text in written)
        return found if all(found) else ()

    @property
    def all_commands(self) -> tuple[str, ...]:
        return tuple(command for each in self.goal.criteria for command in self.commands(each)) if self.goal else ()

    def unverifiable(self) -> list[Problem]:
        """Why no run could ever prove this goal: it has no criterion, or one with no command."""
        if self.goal is None:
            return []
        if not self.goal.criteria:
            fix = "list them under `## Completion Criteria`, as in `- [ ] C1: the tests pass`"
            return [Problem("the goal has no criterion", fix, self.goal.source())]
        fix = "give it a row under `## Evidence Required`, with the command in backticks"
        missing = (each for each in self.goal.criteria if not self.commands(each))
        return [Problem(f"the criterion {each.id} has no command", fix, each.source) for each in missing]


class Limit(NamedTuple):
    """A budget, and the line that sets it."""

    amount: float
    source: Source


def is_reference(text: str) -> bool:
    """Whether the text names a command of the config, as `verify.test` does. `verify.sh` is a script."""
    return bool(re.fullmatch(r"verify\.(?!(?:sh|py|js|bat|cmd|ps1)$)\w+", text))


def goal_folder(path: str) -> str | None:
    """The goal's folder, if the path is a `goals/ID/GOAL.md`."""
    return path.rpartition("/")[0] if re.fullmatch(r"goals/[^/]+/GOAL\.md", path) else None


def is_phase_file(folder: str, path: str) -> bool:
    parent, _, name = path.rpartition("/")
    return parent == f"{folder}/phases" and name.endswith(".md")
