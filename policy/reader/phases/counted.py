"""Which of a contract's lists count. The entries of the others are reported as not enforced."""

from __future__ import annotations

import re
from collections.abc import Sequence

from activemd.policy.contract import SourceText
from activemd.policy.reader.entries.listing import Doubt, Listing, Place, allowed_lists
from activemd.policy.reader.text.labels import Meaning, Rank, meaning
from activemd.policy.reader.text.marks import mark_in

_OUTRANKED = " (another list names the allowed files)"


def counted_listings(listings: Sequence[Listing], unread: list[SourceText]) -> list[Listing]:
    """The frozen lists, and the allowed ones of the top rank, so that `Files:` in a remark never widens the scope."""
    allowing = allowed_lists(listings)
    _rank_boundaries(allowing)
    top = max(map(_rank, filter(_sets_the_rank, allowing)), default=Rank.CLEAR)
    counted = []
    for listing in listings:
        if _counts(listing, top):
            counted.append(listing)
            unread += listing.unread
        else:
            unread += _entry_remarks(listing, "" if listing.doubt else _OUTRANKED)
    return counted


def _rank_boundaries(allowing: list[Listing]) -> None:
    """Make "nothing outside x" the whole list where its section names no path, and else a weak one."""
    filled = {each.label for each in allowing if each.entries and not each.meaning.unless_allowed}
    for listing in allowing:
        if listing.meaning.unless_allowed:
            listing.meaning = Meaning("allowed", Rank.LIKELY if listing.label in filled else Rank.CERTAIN)


def _sets_the_rank(listing: Listing) -> bool:
    return listing.has_content or listing.meaning.rank == Rank.CERTAIN


def _rank(listing: Listing) -> Rank:
    return Rank.DOUBTED if listing.doubt else min(max(listing.meaning.rank, Rank.VAGUE), Rank.CLEAR)


def _counts(listing: Listing, top: Rank) -> bool:
    if listing.freezes:
        return listing.doubt < Doubt.IN_GOAL or top == Rank.DOUBTED
    return _rank(listing) == top or (listing.meaning.rank, listing.doubt, top) == (Rank.LOOSE, Doubt.NONE, Rank.LIKELY)


def _entry_remarks(listing: Listing, why: str) -> list[SourceText]:
    return [SourceText(entry.pattern + why, entry.source) for entry in listing.entries]


def without_stray_groups(listings: Sequence[Listing], unread: list[SourceText]) -> list[Listing]:
    """Drop the lists of finished groups, and a second allowed list under a heading such as `Follow-up`."""
    ungrouped = {each.place for each in allowed_lists(listings) if each.entries and not each.place.group}
    kept = []
    for listing in listings:
        if _is_second_list(listing, ungrouped):
            unread += _entry_remarks(listing, _OUTRANKED)
        elif not _is_in_finished_group(listing):
            kept.append(listing)
    return kept


def _is_second_list(listing: Listing, ungrouped: set[Place]) -> bool:
    group = listing.place.group
    if not group or group.inside_list or listing.freezes or listing.place.phases:
        return False
    return listing.place._replace(group=None) in ungrouped


def _is_in_finished_group(listing: Listing) -> bool:
    """Whether a word marks its group as finished. Inside a frozen list, finished work stays frozen."""
    group = listing.place.group
    if not group or (listing.freezes and group.inside_list) or meaning(group.block.raw).role:
        return False
    # A tick beside `Tests` may only mean "allowed".
    return mark_in(re.sub(r"[^\x00-\u036f]|\[[xX]\]", " ", group.block.raw)) == "finished"
