"""What the scan of a contract finds, and what it knows about its position on the way."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from activemd.policy.contract import SourceText
from activemd.policy.reader.entries.listing import Doubt, LabelGroup, Listing, Place
from activemd.policy.reader.entries.lists import ListReader
from activemd.policy.reader.markdown.blocks import Block, Document
from activemd.policy.reader.markdown.limits import check_limit
from activemd.policy.reader.sections.classify import is_title
from activemd.policy.reader.text.labels import Meaning
from activemd.policy.reader.text.plain import one_line, unstruck, words_of
from activemd.policy.reader.text.references import PhaseReference
from activemd.policy.words.labels import SECTIONS
from activemd.policy.words.prose import RULE_HEADINGS

MAX_TRACKS = 100


class MarkerDoubt(IntEnum):
    """How unsure it is that a line names the current phase. A bare line says only `Phase` or `Status`."""

    NONE = 0
    BARE = 1
    IN_NOTES = 2
    BARE_IN_NOTES = 3
    IN_GOAL = 4
    BARE_IN_GOAL = 5

    @classmethod
    def of(cls, section: Doubt, *, bare: bool) -> MarkerDoubt:
        return cls(2 * section + bare)


class PhaseMarker(NamedTuple):
    """A line that names the current phase. `value` is the block that holds `text`, and `word` is such as `step`."""

    text: str
    value: Block
    word: str
    track: str
    doubt: MarkerDoubt


class PhaseNote(NamedTuple):
    """One mention of a phase. It is `declared` by a heading, a table row or a line in a path list."""

    track: str
    reference: PhaseReference
    block: Block
    mark: str
    declared: bool


class SettingLine(NamedTuple):
    """A line with the label of a setting. `subject` is the rule or the paths in that label.

    It is `meant` in the commit contract and in front matter. Elsewhere, a line with a bad value is only prose.
    """

    name: str
    subject: str
    block: Block
    meant: bool


class ScanState(NamedTuple):
    """What the blocks above a block make of it."""

    place: Place = Place()
    listing: Listing | None = None
    """The list that it stands in."""
    doubt: Doubt = Doubt.NONE
    in_settings: bool = False
    in_front: bool = False
    """It is a key of the front matter."""
    in_fence: bool = False
    excepting: bool = False
    """It stands under a label such as `Exceptions`."""
    expects: str = ""
    """`phase` or `track`, where any sub-heading is one."""
    base: str = ""
    """The folder of a nested entry."""
    in_rules: bool = False
    """It stands under a heading such as `Engineering rules`."""

    @property
    def list_meaning(self) -> Meaning:
        return self.listing.meaning if self.listing else Meaning()

    @property
    def freezing(self) -> bool:
        return self.list_meaning.role == "frozen"


class Scan:
    """All that a contract's blocks state, each with its place. Nothing is yet decided about what counts."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.lists = ListReader(document.path)
        self.problems = list(document.problems)
        self.unread: list[SourceText] = []
        """Lines outside lists that look like rules and are none."""
        self.settings: list[SettingLine] = []
        self.markers: list[PhaseMarker] = []
        self.phases: list[PhaseNote] = []
        self.tracks: dict[str, tuple[str, Block]] = {}
        """By folded name: the name as first written, and its block."""
        self.sections: dict[str, list[tuple[Block, ScanState]]] = {role: [] for role in SECTIONS}

    def stated(self, role: str) -> list[tuple[Block, Place]]:
        """The sections of that role which stand outside notes, the goal and the next step."""
        return [(block, state.place) for block, state in self.sections[role] if not state.doubt]

    def add_track(self, name: str, block: Block) -> None:
        self.tracks.setdefault(name.casefold(), (name, block))
        message, fix = "the contract is past the limit of {} tracks", "move finished tracks to an archive"
        check_limit(len(self.tracks), MAX_TRACKS, message, fix, self.document.source(block))

    def add_unread(self, block: Block) -> None:
        self.unread.append(self._remark(block))

    def not_enforced(self, block: Block, state: ScanState) -> None:
        """Report a block that gives no rule, if it stands where rules do: in a list, settings or other rules."""
        if (state.listing or state.in_settings or state.in_rules) and (remark := self._remark(block)).text:
            (state.listing.unread if state.listing else self.unread).append(remark)

    def _remark(self, block: Block) -> SourceText:
        return SourceText(one_line(unstruck(block.raw)), self.document.source(block))

    def enter(self, block: Block, place: Place, state: ScanState) -> ScanState:
        """The state inside a block that opens a phase, a track or a group. An open list goes on there."""
        if not (old := state.listing):
            return state._replace(place=place)
        listing = self.lists.open(old.meaning, old.label, place, old.doubt)
        listing.source = old.source if place.group else self.document.source(block)
        return state._replace(place=place, listing=listing)

    def enter_group(self, block: Block, state: ScanState) -> ScanState:
        """The state below an unknown label. Inside a list or a phase, only the outermost such label is a group."""
        group = state.place.group
        if (group and (group.inside_list or group.is_phase)) or is_title(self.document, block):
            return state
        state = state._replace(in_rules=state.in_rules or not RULE_HEADINGS.isdisjoint(words_of(block.title)))
        group = LabelGroup(block, bool(state.listing), state.expects == "phase")
        return self.enter(block, state.place._replace(group=group), state)._replace(expects="")
