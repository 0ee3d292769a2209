"""A compiled contract. Every rule in it remembers its line."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Literal, NamedTuple

from activemd.policy.errors import Source
from activemd.policy.paths import PathList
from activemd.policy.records import dataclass, field, replace

CONVENTIONAL_TYPES = ("build", "chore", "ci", "docs", "feat", "fix", "perf", "refactor", "revert", "style", "test")


class SourceText(NamedTuple):
    """A piece of the user's text and where it stands."""

    text: str
    source: Source


class Phase(NamedTuple):
    """One step of the work, with the lists that hold during it."""

    id: str
    name: str
    source: Source
    allowed: tuple[PathList, ...] = ()
    frozen: tuple[PathList, ...] = ()
    finished: bool = False


class Track(NamedTuple):
    """A line of work with its own phases. A contract without parallel tracks has one track with no name.

    `allowed` and `frozen` hold in all of its phases. `current` is the id of one of `phases`, and None if there
    are no phases or the work is `done`. `current_source` is the line that says so.
    """

    name: str = ""
    source: Source | None = None
    branches: tuple[str, ...] = ()
    allowed: tuple[PathList, ...] = ()
    frozen: tuple[PathList, ...] = ()
    phases: tuple[Phase, ...] = ()
    current: str | None = None
    current_source: Source | None = None
    done: bool = False


NO_TRACK = Track()
"""The track of a branch that none of several tracks names."""


class Gate(NamedTuple):
    """A check that must be green. `command` is empty if only a person can judge it. `timeout` is in seconds."""

    name: str
    command: str
    source: Source
    required: bool = True
    timeout: float | None = None


class LogRow(NamedTuple):
    """One row of a log. `debt` is what it names as open debt, if anything."""

    cells: tuple[str, ...]
    line: int
    debt: str = ""


class Log(NamedTuple):
    """A status log or a decision log. A row's cells are its text with the layout taken out; a list item has one."""

    kind: Literal["status", "decision"]
    source: Source
    columns: tuple[str, ...]
    rows: tuple[LogRow, ...]


class BannedWords(NamedTuple):
    """Words that may not be added to some paths."""

    paths: PathList
    words: tuple[str, ...]
    source: Source


@dataclass(frozen=True)
class Settings:
    """The commit contract. `sources` maps the name of each field that the contract states to its line."""

    title: str | None = None
    """A template, a `/regex/` or `off`. None means Conventional Commits."""
    types: tuple[str, ...] = CONVENTIONAL_TYPES
    max_title_length: int = 100
    required_trailers: tuple[str, ...] = ()
    max_files: int | None = None
    max_lines: int | None = None
    checkpoint: str | None = None
    """A path or `off`. None means the one found."""
    checkpoint_max_age: timedelta | None = timedelta(hours=24)
    checkpoint_max_commits: int | None = None
    uniform_folders: tuple[str, ...] = ()
    exempt: Mapping[str, PathList] = field(default_factory=dict)
    """By rule id. The engine drops a finding whose path is exempt."""
    todo_ticket: str | None = None
    """A regular expression, to be run through `policy.regexes`."""
    banned_words: tuple[BannedWords, ...] = ()
    off: frozenset[str] = frozenset()
    warn_only: frozenset[str] = frozenset()
    branches: tuple[str, ...] = ()
    protected_branches: tuple[str, ...] = ()
    exempt_authors: tuple[str, ...] | None = None
    """None means the usual bots, or nobody in `signed` mode."""
    override: Literal["anyone", "human", "signed"] = "human"
    override_trailer: str = "User-OK"
    approvers: tuple[str, ...] = ()
    """SSH public keys: type, key and perhaps a comment."""
    phase_advance: Literal["ok", "gates"] = "ok"
    gates_before_commit: tuple[str, ...] = ()
    gate_timeout: timedelta = timedelta(minutes=30)
    max_continuations: int = 5
    agent_may_push: bool = True
    handoff_commands: Mapping[str, str] = field(default_factory=dict)
    """By role: `design`, `review`, `implement`."""
    handoff_rounds: int = 12
    sources: Mapping[str, Source] = field(default_factory=dict, compare=False)
    trunk_branches: tuple[str, ...] | None = None
    """None means `develop`, or no further trunk in `signed` mode."""
    tasks: Literal["optional", "agents", "required"] = "optional"
    every_task_may_change: PathList | None = None
    lockfiles: Literal["listed", "with their manifest"] = "listed"
    check_request_title: bool = False
    protect_tests: bool = False


class Scope(NamedTuple):
    """The lists that hold now: those of the contract, of its chosen track and of that track's phase."""

    allowed: tuple[PathList, ...] = ()
    frozen: tuple[PathList, ...] = ()
    track: Track = Track()
    phase: Phase | None = None
    done: bool = False
    source: Source | None = None

    @property
    def has_no_track(self) -> bool:
        """Whether no track names the branch, so that these are only the lists that hold in every track."""
        return self.track is NO_TRACK

    @property
    def label(self) -> str:
        """The scope's name for a message, such as `phase 2 "Fix"`."""
        if self.has_no_track:
            return "what every track allows, as no track names this branch"
        phase = self.phase and f"phase {self.phase.id}" + (f' "{self.phase.name}"' if self.phase.name else "")
        track = self.track.name and f"track {self.track.name}"
        return " of ".join(part for part in (phase, track) if part) or "the allowed files"


@dataclass(frozen=True)
class Contract:
    """A contract, as read from its file. `allowed` and `frozen` hold in every track.

    `scope` is empty until `policy.active_phase` has selected a track. `policy.tasks` adds an open task.
    """

    path: str
    pointers: tuple[str, ...] = ()
    """The files that point to `path` with a `Contract:` line or a link, outermost first."""
    allowed: tuple[PathList, ...] = ()
    frozen: tuple[PathList, ...] = ()
    tracks: tuple[Track, ...] = (Track(),)
    current_track: SourceText | None = None
    """The `name` of one of `tracks`."""
    settings: Settings = field(default_factory=Settings)
    gates: tuple[Gate, ...] = ()
    goal: str = ""
    next_step: SourceText | None = None
    logs: tuple[Log, ...] = ()
    not_enforced: tuple[SourceText, ...] = ()
    implied: bool = False
    """There is no contract file: a checkpoint, goal or handoff at `path` runs the other rules on their defaults."""
    scope: Scope = field(default_factory=Scope)
    """In a task, the task's allowed files and phase, with the frozen lists of both."""
    task: "Task | None" = None
    needs_task: bool = False
    """There is no task, and `Tasks` asks for one."""
    standing_scope: Scope | None = None
    """If a task, or the need for one, has narrowed `scope`: the standing contract's own, which a path must pass too."""

    @property
    def standing(self) -> "Contract":
        """The standing contract alone."""
        if self.task and self.task.standing:
            return self.task.standing
        return replace(self, needs_task=False) if self.needs_task else self

    @property
    def is_idle(self) -> bool:
        """Whether only handoffs that are done imply it. Then it refuses no ordinary work."""
        return self.implied and "frozen" in self.settings.off

    @property
    def is_narrowed(self) -> bool:
        """Whether a task, or the need for one, limits the work. Then neither `done` nor `Off` rests `scope`."""
        return self.task is not None or self.needs_task

    @property
    def scope_rests(self) -> bool:
        """Whether every path may change that is not frozen."""
        return not self.is_narrowed and (self.scope.done or "scope" in self.settings.off)

    @property
    def scope_label(self) -> str:
        """The name of `scope` for a message, such as `phase 2 "Fix" of task pool`."""
        if self.task is None:
            return "any task" if self.needs_task else self.scope.label
        label = Scope(phase=self.scope.phase).label if self.scope.phase in self.task.rules.tracks[0].phases else ""
        return f"{label}{label and ' of '}task {self.task.name}" + (", which is done" if self.scope.done else "")

    @property
    def files(self) -> tuple[str, ...]:
        """The contract's own file and the pointers that lead to it."""
        return () if self.implied else (*self.pointers, self.path)


class Task(NamedTuple):
    """An open task. `rules` is its own file, and `checkpoint` the path of its own checkpoint if it has one."""

    name: str
    rules: Contract
    checkpoint: str | None = None
    standing: Contract | None = None
    """The contract that it has been combined with."""


class Pointer(NamedTuple):
    """A file that only points to the contract. `targets` are the readings of its path, from the root first."""

    targets: tuple[str, ...]
    source: Source
