"""The entries under one label, and the place in the contract where they hold."""

import posixpath
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from activemd.policy.contract import SourceText
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.paths import PathEntry, is_outside, path_entry
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.text.labels import Meaning, Rank
from activemd.policy.reader.text.plain import words_of
from activemd.policy.reader.text.references import PhaseReference
from activemd.policy.words.entries import ELSEWHERE


class Doubt(IntEnum):
    """How likely it is that a section only talks about rules, and states none."""

    NONE = 0
    IN_NOTES = 1
    IN_GOAL = 2
    """In the goal or the next step."""


class LabelGroup(NamedTuple):
    """A heading or label that the reader has no word for. It is a phase only if the contract treats it as one."""

    block: Block
    inside_list: bool
    is_phase: bool = False


class Place(NamedTuple):
    """Where something holds. `track` is a folded name. With no track or phases, it holds in all of them."""

    track: str = ""
    phases: tuple[PhaseReference, ...] = ()
    group: LabelGroup | None = None

    @property
    def is_general(self) -> bool:
        return not self.track and not self.phases


class Listing:
    """The entries that one label gives to one place, while they are being collected.

    `label` is the line of the label. `source` is that of the phase or track, where one divides the list.
    `unread` holds the lines that gave no rule.
    """

    def __init__(self, meaning: Meaning, label: Source, place: Place, doubt: Doubt) -> None:
        self.meaning, self.label, self.place, self.doubt = meaning, label, place, doubt
        self.source = label
        self.entries: list[PathEntry] = []
        self.exceptions: list[PathEntry] = []
        self.unread: list[SourceText] = []
        self.problems: list[Problem] = []
        self.says_none = False
        self.borrows: list[PhaseReference] = []
        """The phases that an entry such as "same as phase 1" names."""

    @property
    def freezes(self) -> bool:
        return self.meaning.role == "frozen"

    @property
    def has_content(self) -> bool:
        """Whether it has entries, even faulty ones, or clearly says that nothing is allowed."""
        return bool(self.entries or self.problems or (self.says_none and self.meaning.rank >= Rank.CLEAR))

    def goes_on_at(self, label: Meaning, *, heading: bool) -> bool:
        """Whether a label inside this list, such as `New files:`, only sorts its entries."""
        if label.role != "allowed":
            return False
        if self.freezes:
            return label.rank < Rank.CLEAR and not heading
        return label.rank <= self.meaning.rank

    def add(self, patterns: Iterable[str], remark: SourceText, *, exceptions: bool = False) -> None:
        """Add the patterns of one line. One that cannot be used goes to `problems` or `unread`."""
        for pattern in patterns:
            try:
                (self.exceptions if exceptions else self.entries).append(path_entry(pattern, remark.source))
            except CannotJudge as error:
                self._refuse(pattern, remark, error.problems[0])

    def _refuse(self, pattern: str, remark: SourceText, problem: Problem) -> None:
        """Report a pattern that cannot be used. One that is meant to lie outside the repository is no error."""
        written = pattern.replace("\\", "/")
        from_document = posixpath.normpath(posixpath.join(posixpath.dirname(self.label.path), written))
        if not is_outside(written):
            self.problems.append(problem)
        elif ELSEWHERE.intersection(words_of(remark.text.replace(pattern, " "))):
            # The line says so itself: "(another repository)".
            self.unread.append(remark)
        elif written.startswith("../") and not is_outside(from_document):
            self.problems.append(problem._replace(fix=f"paths start at the repository's root: write `{from_document}`"))
        elif self.freezes and (self.meaning.unless_allowed or pattern.startswith("~/.")):
            # A list of files to read may name any place, and so may a ban on `~/.ssh`.
            self.unread.append(remark)
        else:
            self.problems.append(problem._replace(fix=f"{problem.fix}, or add the remark (outside the repository)"))


def allowed_lists(listings: Iterable[Listing]) -> list[Listing]:
    return [each for each in listings if not each.freezes]
