"""One model of a change, whether it is staged, committed or a merge."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

from activemd.policy.context import NO_CONTEXT
from activemd.policy.records import dataclass, replace
from activemd.policy.tree import Entry, Tree

if TYPE_CHECKING:
    from activemd.policy.context import Context, TaskEdit
    from activemd.policy.message import Message


class Line(NamedTuple):
    """An added line, without its line end. `number` counts from 1, and only a line feed ends a line."""

    number: int
    text: str


class Diff(Protocol):
    """The changed lines of one file, worked out on first use. Empty for a binary file or a submodule."""

    @property
    def added_text(self) -> str:
        """The added lines as one string. Far cheaper than `added`: search this first."""

    @property
    def removed_text(self) -> str: ...

    @property
    def added(self) -> tuple[Line, ...]: ...

    @property
    def size(self) -> int:
        """Added plus removed lines."""

    @property
    def too_large(self) -> bool:
        """Whether the file is text past the size limit, so that its lines are not known."""


class FileChange(NamedTuple):
    """The change to one path.

    A rename is two of these. The new path holds the diff against the old one, and the old path has an empty diff.
    """

    path: str
    old: Entry | None
    new: Entry | None
    diff: Diff
    moved_from: str | None = None
    moved_to: str | None = None


class Identity(NamedTuple):
    """An author or a committer. `when` is in their own time zone."""

    name: str
    email: str
    when: datetime


@dataclass(frozen=True, eq=False, repr=False)
class Change:
    """A change to be judged.

    For a merge, `before` is git's automatic result, and `files` holds only what the author changed beyond it.
    """

    files: tuple[FileChange, ...]
    before: Tree
    after: Tree
    author: Identity
    committer: Identity
    message: Message | None = None
    """None where git has no message yet."""
    branch: str | None = None
    """None where it is not known, as on a detached HEAD and in most audits."""
    commit: str | None = None
    """None for a change that is not committed yet."""
    parents: tuple[str, ...] = ()
    conflicts: frozenset[str] = frozenset()
    take_back: Callable[[str], str] = lambda path: f"leave {path} alone"
    """Gives the command that takes one path out of this change, with the other end if it is a rename."""
    context: Context = NO_CONTEXT
    """The engine adds this before any rule runs."""
    foreign: frozenset[str] = frozenset()
    """The parents that belong to another project, as a subtree's do. What they bring is among `files`."""

    @property
    def own_parents(self) -> tuple[str, ...]:
        return tuple(parent for parent in self.parents if parent not in self.foreign)

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def is_proposal(self) -> bool:
        """Whether the edit is only planned. If so, `after` still shows the files as they were."""
        return self.after is self.before

    def bases(self, paths: Iterable[str]) -> Sequence[Tree]:
        """The trees to compare these paths with: `before`, or each parent's if one of the paths had a conflict."""
        return [self.before] if self.conflicts.isdisjoint(paths) else self.context.parent_trees()

    def of_task(self, edit: TaskEdit) -> Change:
        """The change with a task's file in the place of the contract, so that the same rules can guard it."""
        contracts = replace(self.context, stated=edit.stated, proposed=edit.proposed, merged_rules=edit.merged_rules)
        return replace(self, context=replace(contracts, adopting=False, accepted=()))

    @property
    def per_contract(self) -> tuple[Change, ...]:
        """The change itself, and `of_task` for each task that it edits."""
        return self, *map(self.of_task, self.context.tasks.edits)

    @cached_property
    def by_path(self) -> Mapping[str, FileChange]:
        return {file.path: file for file in self.files}

    @cached_property
    def work(self) -> tuple[FileChange, ...]:
        """The changed files that are not bookkeeping."""
        return tuple(file for file in self.files if file.path not in self.context.bookkeeping)
