"""Sorts what the scan found into tracks and phases."""

from __future__ import annotations

from activemd.policy.contract import SourceText
from activemd.policy.reader.entries.listing import Listing, Place
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.phases.counted import counted_listings, without_stray_groups
from activemd.policy.reader.phases.current import distinct_markers, markers_in_force, phases_meant_by, says_done
from activemd.policy.reader.phases.drafts import PhaseDraft, collect_drafts, spread_ranges
from activemd.policy.reader.phases.groups import phase_groups
from activemd.policy.reader.sections.records import PhaseMarker, PhaseNote, Scan
from activemd.policy.reader.text.labels import Rank
from activemd.policy.reader.text.marks import mark_in
from activemd.policy.reader.text.plain import plain, says_nothing
from activemd.policy.reader.text.references import PhaseReference, phases_named
from activemd.policy.words.phases import PHASE

_PhasesAndMarkers = tuple[list[PhaseDraft], list[PhaseMarker]]


class PhasePlan:
    """The lists that count, and the phases of each track.

    Tracks are known by their folded names, and the empty name stands for the whole contract.
    """

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.unread: list[SourceText] = []
        self.notes = list(scan.phases)
        self.listings = counted_listings(scan.lists.listings, self.unread)
        self.promoted: dict[int, tuple[PhaseReference, ...]] = {}
        """The groups that are phases, by their line."""
        self._promote_groups()
        self.listings = without_stray_groups(self.listings, self.unread)
        self._freeze_throughout()
        self.tracks = list(scan.tracks) if self._uses_tracks() else [""]
        for block, place in scan.stated("status"):
            self._note_status(block, place)

    def _promote_groups(self) -> None:
        for track, heading, named in phase_groups(self.listings, self.scan.markers):
            self.promoted[heading.line] = named
            self.notes += [PhaseNote(track, each, heading, mark_in(heading.raw), True) for each in named]
        for listing in self.listings:
            if (group := listing.place.group) and self.promoted.get(group.block.line):
                listing.place = Place(listing.place.track, self.promoted[group.block.line])
                if group.inside_list:
                    listing.source = listing.source._replace(line=group.block.line)

    def _freeze_throughout(self) -> None:
        """Freeze a phase's paths in all phases, if no phase is current or has its own allowed files.

        The phase beside a frozen path then only says where the path comes from.
        """
        marked = self.scan.markers or any(note.mark == "current" for note in self.notes)
        if not marked and all(each.freezes for each in self.listings if each.place.phases):
            for listing in self.listings:
                listing.place = listing.place._replace(phases=())

    def _uses_tracks(self) -> bool:
        has_lists = any(listing.place.track and listing.has_content for listing in self.listings)
        return has_lists or bool(self.scan.tracks and self.scan.stated("current_track"))

    def _note_status(self, block: Block, place: Place) -> None:
        phases = self.promoted.get(place.group.block.line, ()) if place.group else place.phases
        value = block.value()._replace(is_status=True, literal=False)
        self.notes += [PhaseNote(place.track, each, value, mark_in(value.text or value.raw), False) for each in phases]

    def common(self, track: str) -> list[Listing]:
        """The lists that hold in every phase."""
        return [each for each in self.listings if each.place.track == track and not each.place.phases]

    def phases(self, track: str) -> _PhasesAndMarkers:
        """A track's phases, with those of the whole contract, and the lines that name its current one."""
        listings = [each for each in self.listings if each.place.track in ("", track)]
        notes = [note for note in self.notes if note.track in ("", track)]
        drafts = collect_drafts(notes, listings, self._names(track))
        if words := _words_with_lists(listings, drafts):
            drafts = [draft for draft in drafts if draft.word in words]
            return _with_lists(drafts, self._markers(track), listings, in_track=bool(track))
        return _without_lists(drafts, self._markers(track))

    def _names(self, track: str) -> list[tuple[PhaseReference, str]]:
        """What the `Name:` lines call each phase."""
        lines = [(block, state.place) for block, state in self.scan.sections["name"]]
        return [(each, plain(block.text)) for block, at in lines if at.track in ("", track) for each in at.phases]

    def _markers(self, track: str) -> list[PhaseMarker]:
        """A track's own markers. One with neither markers nor marks follows those of the whole contract."""
        own = [marker for marker in self.scan.markers if marker.track == track]
        if own or not track or self._has_own_marks(track):
            return own
        return [marker for marker in self.scan.markers if not marker.track]

    def _has_own_marks(self, track: str) -> bool:
        chosen = [plain(block.value().text).casefold() for block, _ in self.scan.sections["current_track"]]
        marks = {note.mark for note in self.notes if note.track == track}
        return track not in chosen and ("current" in marks or marks == {"finished"})


def _words_with_lists(listings: list[Listing], drafts: list[PhaseDraft]) -> set[str]:
    """The words, such as `phase` or `step`, of the phases that have lists. Those with other words do not count."""
    if words := {phase.word for each in listings if each.has_content for phase in each.place.phases}:
        return words
    return {draft.word for draft in drafts for each in draft.listings if each.meaning.rank == Rank.CERTAIN}


def _with_lists(
    drafts: list[PhaseDraft], markers: list[PhaseMarker], listings: list[Listing], *, in_track: bool
) -> _PhasesAndMarkers:
    """The phases and markers that count where phases have their own lists."""
    markers = markers_in_force(markers, drafts)
    if in_track and len(drafts) == 1 and drafts[0].block is not None:
        markers = [marker for marker in markers if _concerns_track(marker, drafts)]
    if markers and _names_another_phase(markers[0], drafts):
        drafts = drafts + _stated_by(markers[0])
    spread_ranges(drafts, listings)
    return _in_use(drafts, markers), markers


def _concerns_track(marker: PhaseMarker, drafts: list[PhaseDraft]) -> bool:
    """Whether a marker speaks of a track with one phase. One of the whole contract may be meant for the others."""
    return bool(marker.track or says_done(marker.text) or phases_meant_by(marker.text, drafts))


def _names_another_phase(marker: PhaseMarker, drafts: list[PhaseDraft]) -> bool:
    """Whether only remarks on entries name phases, and the current one is not among them."""
    return not (any(draft.block for draft in drafts) or says_done(marker.text) or phases_meant_by(marker.text, drafts))


def _stated_by(marker: PhaseMarker) -> list[PhaseDraft]:
    """A draft for the phase that nothing but this marker names, if it names one."""
    return [PhaseDraft(each, None, marker.value.line) for each in phases_named(marker.text, PHASE)[:1]]


def _in_use(drafts: list[PhaseDraft], markers: list[PhaseMarker]) -> list[PhaseDraft]:
    """The phases that are more than mentioned in passing."""
    named = [draft for each in distinct_markers(markers) for draft in phases_meant_by(each.text, drafts, each.word)]
    return [draft for draft in drafts if draft.declared or draft.listings or draft in named or draft.marked("current")]


def _without_lists(drafts: list[PhaseDraft], markers: list[PhaseMarker]) -> _PhasesAndMarkers:
    """The phases and markers where one list holds throughout. They then serve only `<phase>` in titles."""
    markers = list(filter(_is_sure_of_a_phase, markers))
    if not markers or says_done(markers[0].text):
        return [], markers
    drafts = [draft for draft in drafts if draft.declared and draft.word == PHASE]
    for draft in drafts:
        draft.marks = []
    if not phases_meant_by(markers[0].text, drafts):
        drafts = _stated_by(markers[0])
    return drafts, markers if drafts else []


def _is_sure_of_a_phase(marker: PhaseMarker) -> bool:
    return marker.word == PHASE and not marker.doubt and not says_nothing(marker.text)
