"""Finds the phases that have only a name, such as `### Fix` and `### Ship`, among the groups of allowed lists."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from activemd.policy.reader.entries.listing import LabelGroup, Listing, allowed_lists
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.phases.current import phases_meant_by
from activemd.policy.reader.phases.drafts import PhaseDraft
from activemd.policy.reader.sections.records import MarkerDoubt, PhaseMarker
from activemd.policy.reader.text.labels import Rank
from activemd.policy.reader.text.lookup import lookup_key
from activemd.policy.reader.text.marks import mark_in
from activemd.policy.reader.text.plain import first_part, plain, words_of
from activemd.policy.reader.text.references import PhaseReference, phases_named
from activemd.policy.words.phases import PHASE

_Phases = tuple[PhaseReference, ...]
# The word before a name or a number, as in `Phase two` and `Iteration 2`, is no part of the id.
_WORD_BEFORE_ID = rf"(?i)^\W*(?:{PHASE}\s+(?=[^\W\d]{{2}})|[^\W\d]{{2,}}\s+(?=\d+\b))"


def phase_groups(listings: Sequence[Listing], markers: Sequence[PhaseMarker]) -> Iterator[tuple[str, Block, _Phases]]:
    """The track, the heading and the phases of each group that the contract treats as a phase."""
    allowing = allowed_lists(listings)
    for track, groups in _groups_by_track(allowing).items():
        own = [each for each in allowing if each.place.track == track]
        yield from ((track, *each) for each in _named(_phases_among(list(groups.values()), own, markers)))


def _named(groups: list[LabelGroup]) -> Iterator[tuple[Block, _Phases]]:
    """Each group's heading and phases. Ids that would be the same, as `API 1` and `UI 1` would, stay as written."""
    found = []
    spellings: defaultdict[object, set[str]] = defaultdict(set)
    for group in groups:
        title = group.block.title
        phases = phases_named(re.sub(_WORD_BEFORE_ID, "", title), PHASE)
        written = re.sub(r"(\d\S*)\s.*", r"\1", first_part(plain(title)))
        alike = spellings[tuple(phase.key for phase in phases)]
        alike.add(lookup_key(written))
        found.append((group.block, phases, written, alike))
    for heading, phases, written, alike in found:
        yield heading, (PhaseReference(PHASE, written),) if len(alike) > 1 else phases


def _groups_by_track(allowing: Sequence[Listing]) -> dict[str, dict[int, LabelGroup]]:
    """The groups with content that stand in no phase, by track and line."""
    found: dict[str, dict[int, LabelGroup]] = {}
    for listing in allowing:
        if (group := listing.place.group) and not listing.place.phases and listing.has_content:
            found.setdefault(listing.place.track, {})[group.block.line] = group
    return found


def _phases_among(groups: list[LabelGroup], own: list[Listing], markers: Sequence[PhaseMarker]) -> list[LabelGroup]:
    """Where a track has phases, the headings after the first of them in its list. Else all of its groups or none."""
    if phased := [each.source.line for each in own if each.place.phases]:
        first = min(phased)
        return [group for group in groups if group.block.line > first and group.inside_list and group.block.level]
    return groups if _all_are_phases(groups, own, markers) else []


def _all_are_phases(groups: list[LabelGroup], own: list[Listing], markers: Sequence[PhaseMarker]) -> bool:
    if any(group.is_phase or mark_in(group.block.raw) == "current" for group in groups):
        return True
    called_so = all(PHASE in words_of(group.block.raw)[:2] for group in groups)
    return len(groups) > 1 and (called_so or _is_one_named(groups, markers) or _have_own_lists(own))


def _is_one_named(groups: list[LabelGroup], markers: Sequence[PhaseMarker]) -> bool:
    """Whether a line such as `Current phase: Fix` names one of the groups."""
    drafts = [PhaseDraft(each, None, 0) for _, phases in _named(groups) for each in phases]
    return any(phases_meant_by(marker.text, drafts) for marker in markers if marker.doubt < MarkerDoubt.IN_NOTES)


def _have_own_lists(own: list[Listing]) -> bool:
    """Whether several groups each have a label such as `Allowed files` below them, with different entries."""
    lines, contents = set(), set()
    for each in own:
        if (group := each.place.group) and not group.inside_list and each.meaning.rank >= Rank.CLEAR:
            lines.add(group.block.line)
            contents.add(frozenset(entry.pattern for entry in each.entries))
    return len(lines) > 1 and len(contents) > 1
