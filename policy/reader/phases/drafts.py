"""Collects all that a contract says about each phase."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence

from activemd.policy.errors import Source
from activemd.policy.reader.entries.listing import Listing
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.markdown.limits import check_limit
from activemd.policy.reader.sections.records import PhaseNote
from activemd.policy.reader.text.references import PhaseReference, canonical_id, id_without_part

MAX_PHASE_PATTERNS = 20_000
_IS_IN_REACH = {
    "from": operator.ge,
    "after": operator.gt,
    "until": operator.le,
    "before": operator.lt,
    "not": operator.ne,
}


class PhaseDraft:
    """All that the document says about one phase.

    `block` opens it, and is None if only a remark names it. `marks` pairs each mark with the block that carries it.
    It is `declared` if one of its notes is.
    """

    def __init__(self, reference: PhaseReference, block: Block | None, line: int) -> None:
        self.word, self.id, self.name = reference[:3]
        self.block, self.line = block, line
        self.listings: list[Listing] = []
        self.marks: list[tuple[str, Block]] = []
        self.declared = False

    def marked(self, mark: str) -> Block | None:
        """The first block that gives it this mark."""
        return next((block for each, block in self.marks if each == mark), None)

    def add_note(self, note: PhaseNote) -> None:
        self.name = self.name or note.reference.name
        self.declared |= note.declared
        if note.mark or note.block.is_status:
            self.marks.append((note.mark, note.block))


_ByKey = dict[tuple[str, str], PhaseDraft]


def collect_drafts(
    notes: Sequence[PhaseNote], listings: Sequence[Listing], names: Sequence[tuple[PhaseReference, str]]
) -> list[PhaseDraft]:
    """One draft for each phase that the notes or lists name, in the document's order. `names` come from `Name:`."""
    drafts: _ByKey = {}
    for note in sorted(notes, key=lambda note: not note.declared):
        drafts.setdefault(note.reference.key, PhaseDraft(note.reference, note.block, note.block.line)).add_note(note)
    for listing in listings:
        _add_listing(drafts, listing)
    for draft in drafts.values():
        _add_borrowed(drafts, draft)
        _add_frozen_of_whole(drafts, draft)
    for phase, name in names:
        if (named := drafts.get(phase.key)) and not named.name:
            named.name = name
    return sorted(drafts.values(), key=lambda draft: draft.line)


def _add_listing(drafts: _ByKey, listing: Listing) -> None:
    for phase in listing.place.phases:
        draft = drafts.setdefault(phase.key, PhaseDraft(phase, None, listing.source.line))
        if not phase.reach:
            draft.listings.append(listing)


def _add_borrowed(drafts: _ByKey, draft: PhaseDraft) -> None:
    """Give a phase the lists that its entries such as "same as phase 1" name."""
    for listing in [each for each in draft.listings if each.borrows]:
        lenders = [drafts[each.key] for each in listing.borrows if each.key in drafts]
        lent = [each for lender in lenders for each in lender.listings if each.freezes == listing.freezes]
        draft.listings = list(dict.fromkeys(draft.listings + lent))


def _add_frozen_of_whole(drafts: _ByKey, draft: PhaseDraft) -> None:
    """Give a phase such as `2-Backend` the frozen lists of phase 2."""
    whole = drafts.get((draft.word, id_without_part(draft.id)), draft)
    if whole is not draft:
        draft.listings += [each for each in whole.listings if each.freezes]


def spread_ranges(drafts: Sequence[PhaseDraft], listings: Sequence[Listing]) -> None:
    """Give each phase the lists that hold in a range such as `from phase 2`."""
    order = _order(drafts)
    by_key = {(draft.word, canonical_id(draft.id)): position for draft, position in order.items()}
    spread = 0
    for listing in listings:
        ends = [(each.reach, by_key.get(each.key, _numbers(each.id))) for each in listing.place.phases if each.reach]
        for draft, at in order.items() if ends else ():
            if all(_IS_IN_REACH[reach](at, end) for reach, end in ends):
                draft.listings.append(listing)
                spread += 1
        check_phase_patterns(spread, listing.source)


def _order(drafts: Sequence[PhaseDraft]) -> dict[PhaseDraft, list[int]]:
    """What each phase sorts by: its number if all have one, and else its line."""
    numbered = all(canonical_id(draft.id)[:1].isdigit() for draft in drafts)
    return {draft: _numbers(draft.id) if numbered else [draft.line] for draft in drafts}


def check_phase_patterns(count: int, source: Source) -> None:
    message = "the phases together are past the limit of {} patterns"
    check_limit(count, MAX_PHASE_PATTERNS, message, "move finished phases to an archive", source)


def _numbers(phase_id: str) -> list[int]:
    """A sort key for an id, which puts 2 before 2b, and that before 10."""
    pieces = re.findall(r"\d{1,9}|[a-z]", canonical_id(phase_id))
    return [int(piece) if piece.isdigit() else ord(piece) for piece in pieces]
