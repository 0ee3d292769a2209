"""How one branch stands."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from activemd.engine.evidence import CommandStatus
from activemd.engine.overrides.requests import Request
from activemd.engine.overview.waivers import Waiver
from activemd.engine.report import Report
from activemd.policy.contract import Gate

WaitKind = Literal["error", "broken", "handoff", "checkpoint", "request", "done", "gate"]
"""The most urgent first."""
PathState = Literal["frozen", "outside", "waived", "not judged", "allowed"]
"""The most notable first."""
FOR_A_PERSON = "for a person"
"""The state of a gate that has no command, and was never confirmed."""


class Wait(NamedTuple):
    """Something that needs a person, and the command to run, if there is one and the reader may see it."""

    kind: WaitKind
    text: str
    command: str | None = None
    request: Request | None = None


class ChangedPath(NamedTuple):
    """A file that a branch changes, with what the audit made of it. `pattern` is an entry that allows it."""

    path: str
    state: PathState
    pattern: str | None = None


class GateState(NamedTuple):
    gate: Gate
    state: str


def gate_state(gate: Gate, status: CommandStatus) -> str:
    return status.colour if gate.command or status.run else FOR_A_PERSON


@dataclass(eq=False)
class BranchState:
    """One block of the report. `branch` is None on a detached HEAD, and `head` before the first commit."""

    branch: str | None
    head: str | None
    worktree: str | None = None
    is_trunk: bool = False
    has_landed: bool = False
    report: Report = field(default_factory=Report)
    task: str | None = None
    stacked_on: str | None = None
    """The open task that this one was started on top of."""
    goal: str = ""
    phase: str | None = None
    """The phase's id, or `done`."""
    phase_name: str = ""
    commits: int = 0
    files: list[ChangedPath] = field(default_factory=list)
    """Without the bookkeeping."""
    allowed: list[str] = field(default_factory=list)
    uncommitted: list[str] = field(default_factory=list)
    uncommitted_outside: list[str] = field(default_factory=list)
    waivers: list[Waiver] = field(default_factory=list)
    gates: list[GateState] = field(default_factory=list)
    debt: str = ""
    next_action: str = ""
    waiting: list[Wait] = field(default_factory=list)
    allow_command: str | None = None
    """The command that widens the task by the paths that its requests ask for."""
    notes: list[str] = field(default_factory=list)
    last_active: float = 0
    """The Unix time of the last commit, uncommitted edit or gate run."""

    @property
    def name(self) -> str:
        return self.branch or f"detached at {(self.head or '')[:7]}"

    @property
    def phase_label(self) -> str:
        """Such as `phase 2 "Fix"` or `done`. Empty without phases."""
        if self.phase in (None, "done"):
            return self.phase or ""
        return f"phase {self.phase}" + (f' "{self.phase_name}"' if self.phase_name else "")

    @property
    def has_done_task(self) -> bool:
        return bool(self.task) and self.phase == "done"

    @property
    def is_over(self) -> bool:
        """Whether it has landed, and there is nothing else to say."""
        return self.has_landed and not (self.waiting or self.uncommitted)
