"""Sets a contract's current phase.

A marker is a line such as `Current phase: 2`. The marks on the phases themselves are left to `phase_marks`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from activemd.policy.contract import Track
from activemd.policy.edit.escape import yaml_text
from activemd.policy.edit.phase_marks import move_marks
from activemd.policy.edit.text import (
    TextEdit,
    apply_edits,
    cannot_edit,
    insert_after_line,
    insert_at_end,
    is_german,
    leading_emphasis,
    line_prefix,
    set_value,
)
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.markdown.blocks import Block, Document, Level
from activemd.policy.reader.markdown.document import read_document
from activemd.policy.reader.phases.current import DONE, phases_meant_by, says_done
from activemd.policy.reader.phases.drafts import PhaseDraft
from activemd.policy.reader.phases.plan import PhasePlan
from activemd.policy.reader.phases.tracks import TrackReader
from activemd.policy.reader.sections.records import PhaseMarker
from activemd.policy.reader.sections.scan import scan_document
from activemd.policy.reader.text.lookup import lookup_key
from activemd.policy.reader.text.references import canonical_id
from activemd.policy.wording import short_list
from activemd.policy.words import editing as editing_words
from activemd.policy.words import phases


def set_phase(path: str, data: bytes, phase: str, track: str | None = None) -> bytes:
    """Make a phase current, by its id or name, or `done`. The markers there may be missing, wrong or at odds."""
    plan = _plan(path, data)
    document, name = plan.scan.document, _chosen_track(plan, track)
    drafts, markers = plan.phases(name)
    target = _phase_named(path, phase, drafts)
    value = target.id if target else DONE if says_done(phase) else phase
    edits = [_set_marker(document, marker, value, target, drafts) for marker in _own_markers(plan, name, markers)]
    edits += move_marks(document, drafts, target, adds_mark=not edits)
    before = _tracks(plan)
    for needs_marker in (False, True):
        edited = apply_edits(document, [*edits, _add_marker(plan, name, value)] if needs_marker else edits)
        if _reads_back(before, _tracks(_plan(path, edited)), name, canonical_id(value)):
            return edited
    raise cannot_edit(path, f"phase {value}")


def _own_markers(plan: PhasePlan, track: str, markers: Sequence[PhaseMarker]) -> list[PhaseMarker]:
    """The markers of this track alone. One that several tracks share stays, and the track gets one of its own."""
    return [marker for marker in markers if marker.track == track or len(plan.tracks) == 1]


def _plan(path: str, data: bytes) -> PhasePlan:
    scan = scan_document(read_document(path, data))
    if scan.document.problems:
        raise CannotJudge(*scan.document.problems)
    return PhasePlan(scan)


def _tracks(plan: PhasePlan) -> dict[str, Track]:
    return {track.name.casefold(): track for track in TrackReader(plan, needs_scope=False).tracks}


def _reads_back(before: dict[str, Track], after: dict[str, Track], name: str, phase: str) -> bool:
    """Whether that track is in that phase, while the other tracks and all paths are as they were."""
    if before.keys() != after.keys() or _current_phase(after[name]) != phase:
        return False
    others_stay = all(
        _current_phase(track) in ("", _current_phase(after[each])) for each, track in before.items() if each != name
    )
    old, new = _patterns(before[name]), _patterns(after[name])
    return others_stay and all(old[each] == new[each] for each in old.keys() & new.keys())


def _current_phase(track: Track) -> str:
    return DONE if track.done else canonical_id(track.current or "")


def _patterns(track: Track) -> dict[str, list[tuple[str, ...]]]:
    return {phase.id: [paths.patterns() for paths in phase.allowed + phase.frozen] for phase in track.phases}


def _chosen_track(plan: PhasePlan, wanted: str | None) -> str:
    """The key of the wanted track, else of the only or the current one."""
    if not wanted and len(plan.tracks) == 1:
        return plan.tracks[0]
    tracks = TrackReader(plan, needs_scope=False)
    wanted = wanted or (tracks.current.text if tracks.current else "")
    if wanted and wanted.casefold() in plan.tracks:
        return wanted.casefold()
    names = short_list(track.name for track in tracks.tracks)
    message = f'there is no track "{wanted}"' if wanted else "the contract has several tracks, and none is current"
    fix = f"name one of: {names}" if names else "leave the track out: the contract has none"
    raise CannotJudge(Problem(message, fix, Source(plan.scan.document.path)))


def _phase_named(path: str, phase: str, drafts: Sequence[PhaseDraft]) -> PhaseDraft | None:
    """The phase with that id or name. None for `done`, and for any plain id if the contract lists no phases."""
    named = phases_meant_by(phase, drafts)
    if lookup_key(phase) != DONE and len(named) == 1:
        return named[0]
    lists_phases = any(draft.listings for draft in drafts)
    if says_done(phase) or (not lists_phases and re.fullmatch(r"\w[\w.-]*", phase)):
        return None
    fix = f"name one of: {short_list([*(draft.id for draft in drafts), DONE], 20)}"
    raise CannotJudge(Problem(f'there is no phase "{phase}"', fix, Source(path)))


def _set_marker(
    document: Document, marker: PhaseMarker, value: str, target: PhaseDraft | None, drafts: Sequence[PhaseDraft]
) -> TextEdit:
    """Write the value into a marker. One that already names the target stays as it is."""
    block = marker.value
    if not marker.text:
        return set_value(document, block, value, below=())
    if target and phases_meant_by(marker.text, drafts, marker.word) == [target] and not says_done(marker.text):
        return TextEdit(0, 0, "")
    if block.kind in ("key", "cell"):
        return set_value(document, block, value)
    start = document.decoded.text.find(marker.text, document.offsets[block.line - 1], block.stop + 4)
    start = block.start if block.text.startswith(marker.text) or start < 0 else start
    return TextEdit(start, start + len(marker.text), _spelt_like(marker.text, value, is_phase=bool(target)))


def _spelt_like(old: str, value: str, *, is_phase: bool) -> str:
    """The new value with the emphasis of the old one, and with its word, as in `Phase 2`."""
    first, *rest = old.strip("*_`").split() or [""]
    word = f"{first} " if is_phase and rest and first.casefold() in phases.PHASES else ""
    emphasis = leading_emphasis(old)
    return f"{emphasis}{word}{value}{emphasis[::-1]}" if old.endswith(emphasis[::-1]) else word + value


def _add_marker(plan: PhasePlan, track: str, value: str) -> TextEdit:
    """Add a marker: to the track if there are several, else at the top of the document."""
    document = plan.scan.document
    line = f"{editing_words.NEW_MARKER[is_german(document)]}: {value}"
    if track and len(plan.tracks) > 1:
        return _add_to_track(document, plan.scan.tracks[track][1], line, value)
    return _add_at_top(document, line)


def _add_to_track(document: Document, track: Block, line: str, value: str) -> TextEdit:
    if track.kind == "row":
        raise cannot_edit(document.path, f"phase {value}")
    if track.kind == "key":
        indent = " " * len(line_prefix(document, track.children[0] if track.children else track))
        return insert_after_line(document, track.line, f"{indent}current_phase: {yaml_text(value)}")
    indent = " " * len(line_prefix(document, track)) + "- " if track.kind == "item" else ""
    return insert_after_line(document, track.end, indent + line)


def _add_at_top(document: Document, line: str) -> TextEdit:
    """Add a paragraph before the first block, or below the title if there is one."""
    first = next(iter(document.root.children), None)
    if first is None:
        return insert_at_end(document, line)
    if first.level == Level.TITLE and first.children:
        return insert_after_line(document, first.end, f"\n{line}" + "\n" * (first.children[0].line == first.end + 1))
    start = document.offsets[first.line - 1 - (first.kind == "fence")]
    return TextEdit(start, start, f"{line}\n\n")
