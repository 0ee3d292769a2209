"""The facts around a change that rules need and that its diff does not hold."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from activemd.policy.records import dataclass

if TYPE_CHECKING:
    from activemd.policy.checkpoint import Checkpoint
    from activemd.policy.contract import Contract, Settings, SourceText, Task
    from activemd.policy.errors import Problem
    from activemd.policy.goal.model import Goal, GoalFiles
    from activemd.policy.goal.scripts import Script, ScriptEdit
    from activemd.policy.tree import Tree

Evidence = Callable[[str], bool]
"""Says whether a command has passed on the content that is being committed."""


class LastWritten(NamedTuple):
    """When the checkpoint was last committed, and how many commits have followed."""

    when: datetime
    commits_since: int


class TaskEdit(NamedTuple):
    """What a change does to the file of one task that has not landed. The contracts are as in `Context`."""

    folder: str
    """The task's folder. It stands for the task's rules, as a finding's `key` and among the `undone` paths."""
    in_force: Contract | None
    """None if the change starts the task, or prunes it."""
    stated: Contract | None
    proposed: Contract | None
    merged_rules: frozenset[str] | None
    rules: tuple[frozenset[str], frozenset[str]]
    """The rules that the change starts from, and those that it leaves."""
    objection: SourceText | None
    """Why starting the task takes an OK."""


class TaskFacts(NamedTuple):
    """What a change does to tasks. `started` is the one that it opens, if that is allowed."""

    edits: tuple[TaskEdit, ...] = ()
    started: Task | None = None
    all_work: Callable[[bool], Mapping[str, float]] = lambda _with_change: {}
    """Gives the lines by which each file of the task differs from the trunk's, with this change or without it."""
    landed_checkpoint: Callable[[], Checkpoint | None] = lambda: None
    """Gives the checkpoint of the task that the change was made in, if that has landed and so binds nobody."""


NO_TASKS = TaskFacts()


class GoalFacts(NamedTuple):
    """What the rule `goal` must know beyond a goal's files."""

    by_agent: bool = False
    """Whether the change comes from an agent's shell or hook. An audit cannot tell."""
    is_paused: Callable[[Goal], bool] = lambda _goal: False
    """Says whether a person has paused the goal since its file was last committed."""
    script_edits: Callable[[GoalFiles, Settings], Mapping[Script, ScriptEdit]] = lambda _files, _settings: {}
    """Gives the scripts of the goal's commands that earlier commits have changed with no OK."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Context:
    """The facts around one change. `engine.context.build_context` works them out for every hook and audit.

    No field has a default, so that leaving one out is an error and not a silent pass. The facts that cost a git call
    are functions, which a rule calls last.
    """

    bookkeeping: frozenset[str]
    """The paths that are always in scope."""
    documents: frozenset[str]
    """The contracts, checkpoints, handoffs and goals that `policy.discovery` finds before the change."""

    stated: Contract | None
    """The contract as written before the change. It is not the one in force if it was never approved."""
    proposed: Contract | None
    """The contract as written after the change."""
    adopting: bool
    """Whether this change adds the first contract."""
    accepted: tuple[Contract, ...]
    """Other rules that this change may take without an OK, since that undoes an earlier change."""
    merged_rules: frozenset[str] | None
    """For a merge, the rules that it must leave: the three-way result of both sides' changes."""
    merge_base: Callable[[], Contract | None]
    """For a merge, the contract that its parents started from."""

    checkpoint_path: str | None
    checkpoint: Callable[[], Checkpoint | None]
    checkpoint_written: Callable[[], LastWritten | None]
    wrote_checkpoint: Callable[[str], bool]
    """Given the branch that the checkpoint names: did this branch write it, rather than inherit it?"""

    undone: frozenset[str]
    """The paths in which the change undoes earlier work, or that it leaves as the target has them. They are free."""
    evidence: Evidence | None
    """None in an audit, since evidence stays on the author's machine."""
    refused_oks: tuple[Problem, ...]
    """What is wrong with each OK in the message that does not count."""
    previous_title: Callable[[], str | None]
    """The title of the merge that a staged change may be amending."""
    made_on: Callable[[str], bool | None]
    """Was this commit made on the given branch? None if the branches that exist cannot tell."""
    lacks_branch: Callable[[str], bool]
    """Is it certain that the given branch does not exist?"""
    has_failed: Callable[[str], bool]
    """Did the last run with this evidence key fail on the content that is being committed? False in an audit."""
    parent_trees: Callable[[], Sequence[Tree]]
    tasks: TaskFacts
    goal: GoalFacts


def empty_context(bookkeeping: frozenset[str] = frozenset(), documents: frozenset[str] = frozenset()) -> Context:
    """A context with no contract, checkpoint, OK or history. It is for a scan, and for a commit with no contract."""
    return Context(
        bookkeeping=bookkeeping,
        documents=documents,
        stated=None,
        proposed=None,
        adopting=False,
        accepted=(),
        merged_rules=None,
        merge_base=lambda: None,
        checkpoint_path=None,
        checkpoint=lambda: None,
        checkpoint_written=lambda: None,
        wrote_checkpoint=lambda _branch: False,
        undone=frozenset(),
        evidence=None,
        refused_oks=(),
        previous_title=lambda: None,
        made_on=lambda _branch: None,
        lacks_branch=lambda _branch: False,
        has_failed=lambda _key: False,
        parent_trees=lambda: (),
        tasks=NO_TASKS,
        goal=GoalFacts(),
    )


NO_CONTEXT = empty_context()
"""What a change holds until the engine has built its context. The engine refuses to run a rule on such a change."""
