"""Builds the tracks of a Contract from the plan, and finds the current one."""

from __future__ import annotations

import re

from activemd.policy.contract import Phase, SourceText, Track
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.entries.listing import Place, allowed_lists
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.phases.current import CurrentPhase, current_phase, first_found
from activemd.policy.reader.phases.drafts import PhaseDraft, check_phase_patterns
from activemd.policy.reader.phases.path_lists import AllowedIndex, allowed_and_frozen
from activemd.policy.reader.phases.plan import PhasePlan
from activemd.policy.reader.phases.scope import scope_problem
from activemd.policy.reader.sections.records import PhaseMarker
from activemd.policy.reader.text.labels import meaning
from activemd.policy.reader.text.lookup import lookup_key
from activemd.policy.reader.text.marks import mark_in
from activemd.policy.reader.text.plain import first_part, parts, plain, says_nothing, unstruck
from activemd.policy.reader.text.references import track_at_start
from activemd.policy.reader.text.values import list_items
from activemd.policy.wording import clip, short_list


class TrackReader:
    """Reads a plan into `tracks`, the `current` one, and the `allowed` and `frozen` lists that hold in all of them.

    `problems` holds all that is wrong. Unless it `needs_scope`, a track may have no allowed files, and unless it
    `needs_marker`, several phases with none current.
    """

    def __init__(self, plan: PhasePlan, *, needs_scope: bool = True, needs_marker: bool = True) -> None:
        self.plan, self.path, self.needs_scope = plan, plan.scan.document.path, needs_scope
        self.problems = [problem for listing in plan.listings for problem in listing.problems]
        self._needs_marker, self._phase_patterns = needs_marker, 0
        self._all_allowed = AllowedIndex(plan.listings)
        self._unphased = AllowedIndex([each for each in plan.listings if not each.place.phases])
        self.allowed, self.frozen = allowed_and_frozen(plan.common(""), self._all_allowed)
        self.tracks = tuple(map(self._named_track, filter(None, plan.tracks)))
        self.current = self._current_track() if self.tracks else None
        self.tracks = tuple(map(self._with_phases, self.tracks or [Track()]))

    def _with_phases(self, track: Track) -> Track:
        drafts, markers = self.plan.phases(track.name.casefold())
        track = track._replace(phases=tuple(map(self._phase, drafts)))
        try:
            current = self._current_phase(track, drafts, markers)
        except CannotJudge as error:
            self.problems += error.problems
            return track
        if self.needs_scope and (current.phase or not (drafts or current.done)) and not self._is_planned(track):
            self._check_scope(track, current.phase)
        source = Source(self.path, current.line) if current.line else None
        phase = current.phase.id if current.phase else None
        return track._replace(current=phase, current_source=source, done=current.done)

    def _named_track(self, folded: str) -> Track:
        name, block = self.plan.scan.tracks[folded]
        lists = allowed_and_frozen(self.plan.common(folded), self._all_allowed)
        return Track(name, Source(self.path, block.line), self._branches(folded), *lists)

    def _branches(self, folded: str) -> tuple[str, ...]:
        texts = [block.value().text for block, place in self.plan.scan.stated("branch") if place.track == folded]
        branches = (each for text in texts for each in list_items(unstruck(text), comments=True))
        return tuple(each for each in branches if "*" in each or not says_nothing(each))

    def _phase(self, draft: PhaseDraft) -> Phase:
        source = Source(self.path, draft.line)
        allowed, frozen = allowed_and_frozen(draft.listings, AllowedIndex(draft.listings, self._unphased))
        self._phase_patterns += sum(len(paths.entries) + len(paths.exceptions) for paths in allowed + frozen)
        check_phase_patterns(self._phase_patterns, source)
        return Phase(draft.id, draft.name, source, allowed, frozen, bool(draft.marked("finished")))

    def _current_phase(self, track: Track, drafts: list[PhaseDraft], markers: list[PhaseMarker]) -> CurrentPhase:
        if track.source and self._mark(track) == "finished":
            return CurrentPhase(line=track.source.line, done=True)
        needs_marker = self._needs_marker and not self._is_planned(track)
        return current_phase(drafts, markers, Source(self.path), track.name, needs_marker=needs_marker)

    def _is_planned(self, track: Track) -> bool:
        """Whether it lists no files yet, and is not the current track while another one does list some."""
        with_files = {each.place.track for each in allowed_lists(self.plan.listings) if each.entries} - {""}
        is_current = self.current and self.current.text == track.name
        return bool(with_files) and track.name.casefold() not in with_files and not is_current

    def _mark(self, track: Track) -> str:
        """The mark on a named track's heading, or else in its own `Status`."""
        scan, folded = self.plan.scan, track.name.casefold()
        values = [block.value().text for block, state in scan.sections["status"] if state.place == Place(folded)]
        return next(filter(None, map(mark_in, [scan.tracks[folded][1].raw, *values])), "")

    def _check_scope(self, track: Track, phase: PhaseDraft | None) -> None:
        allowed, frozen = self.allowed + track.allowed, self.frozen + track.frozen
        if phase:
            own = self._phase(phase)
            allowed, frozen = allowed + own.allowed, frozen + own.frozen
        if problem := scope_problem(self.plan, track.name.casefold(), phase, allowed, frozen):
            self.problems.append(problem)

    def _current_track(self) -> SourceText | None:
        """The track that `Current track` names, or else the only one that is marked as current."""
        claims = [claim for block, _ in self.plan.scan.stated("current_track") if (claim := self._claim(block.value()))]
        if len({claim.text for claim in claims}) > 1:
            said = short_list(f"line {claim.source.line} says {claim.text}" for claim in claims)
            message = f"the current track is not clear: {said}"
            self.problems.append(Problem(message, "keep one of them", claims[0].source))
        return claims[0] if claims else self._marked_track()

    def _claim(self, value: Block) -> SourceText | None:
        """The track that one `Current track` names."""
        text = unstruck(value.text if meaning(value.label).role == "current_track" else value.raw).partition("\n")[0]
        source = Source(self.path, value.line)
        if name := self._track_meant_by(text):
            return SourceText(name, source)
        if not says_nothing(text):
            message = f'the current track "{clip(plain(text))}" is not one of the tracks'
            names = short_list(track.name for track in self.tracks)
            self.problems.append(Problem(message, f"name one of: {names}", source))
        return None

    def _marked_track(self) -> SourceText | None:
        if any(track.branches for track in self.tracks):
            # Parallel tracks may all be active at once. Then their branches choose.
            return None
        marked = [each for each in self.tracks if self._mark(each) == "current"]
        return SourceText(marked[0].name, marked[0].source) if len(marked) == 1 and marked[0].source else None

    def _track_meant_by(self, text: str) -> str:
        """The name of the track that a value means, by that name or by its title, as in `Track A: Search`."""
        first = first_part(plain(text))
        wanted = set(map(lookup_key, (text, first, track_at_start(text, loosely=True)))) - {""}
        found = first_found(
            self.tracks,
            lambda track: lookup_key(track.name) in wanted,
            lambda track: lookup_key(self._title(track)) in wanted,
        )
        return found[0].name if len(found) == 1 or (found and re.fullmatch(r"\S+", first)) else ""

    def _title(self, track: Track) -> str:
        """The `Search` of `Track A: Search`."""
        _, heading = self.plan.scan.tracks[track.name.casefold()]
        return "".join(parts(plain(heading.raw))[1:2])
