"""Whether a block opens a phase or a track."""

import re
from typing import NamedTuple

from activemd.policy.reader.entries.listing import Place
from activemd.policy.reader.markdown.blocks import Block, Document
from activemd.policy.reader.sections.classify import is_title
from activemd.policy.reader.text.labels import NO_MEANING, Meaning, Rank
from activemd.policy.reader.text.plain import first_part, unnumbered, words_of
from activemd.policy.reader.text.references import (
    PhaseReference,
    column_word,
    is_ordinal,
    name_in,
    phase_word,
    phases_at_start,
    phases_named,
    phases_within,
    track_at_start,
    track_within,
)
from activemd.policy.words.grammar import EACH, EVERYTHING
from activemd.policy.words.lists import AREAS, FILES, LIST_WORDS
from activemd.policy.words.phases import ALWAYS, PHASE, PHASES, SHARED, TRACKS

_Phases = tuple[PhaseReference, ...]
_EVERY_PHASE_WORDS = LIST_WORDS | ALWAYS | SHARED


class Division(NamedTuple):
    """The track and the phases that a block opens. `rest` is its text after their names.

    `phases` is empty for "all phases", and None if the block names none.
    `meaning` is set where the block also opens a list, as `Allowed files for phase 2` does.
    """

    track: str = ""
    phases: tuple[PhaseReference, ...] | None = None
    meaning: Meaning = Meaning()
    rest: str = ""


def division_of(document: Document, block: Block, found: Meaning, place: Place, expects: str) -> Division | None:
    """What the block opens, if anything. `found` is the meaning of its label, and `expects` is as in `ScanState`."""
    text = _name_text(block)
    loosely = block.kind in ("heading", "row")
    track, phases = track_at_start(text, loosely=loosely), phases_at_start(text, loosely=loosely)
    if found.is_list:
        return _list_division(block, found, place, track, phases)
    if found.role == "current_phase":
        phases = phases if is_ordinal(text) else phases_named(block.text, PHASE)
    elif found.role or (is_title(document, block) and _only_names_document(block, phases)):
        return None
    if _means_every_phase(block.label, place):
        return Division(phases=None if _column_word(block) in TRACKS else (), rest=_rest(block))
    return _named_division(block, place, *_with_position(block, track, phases, expects))


def _name_text(block: Block) -> str:
    return block.label if block.kind in ("row", "cell", "key") else block.raw


def _rest(block: Block) -> str:
    return block.text if block.label else re.sub(r"^[^`—–]*?(?:[—–]|\s-\s|(?=`))", "", block.raw[:2000])


def _column_word(block: Block) -> str:
    return column_word(block.column) if block.kind == "row" else ""


def _with_position(block: Block, track: str, phases: _Phases, expects: str) -> tuple[str, _Phases]:
    """The track and phases, given that any name is one in a column such as `Phase`, or in a section of tracks."""
    word = _column_word(block)
    if word and word not in TRACKS:
        return track, phases_named(_name_text(block), phase_word(word))
    is_track = word or (expects == "track" and not phases and _can_name_track(block))
    return name_in(unnumbered(block.label)) if is_track and not track else track, phases


def _can_name_track(block: Block) -> bool:
    return block.kind in ("heading", "row") or bool(block.label and (block.children or block.kind == "key"))


def _named_division(block: Block, place: Place, track: str, phases: _Phases) -> Division | None:
    if track:
        return Division(track, phases_within(block.label) or None, rest=_rest(block))
    return Division(phases=phases, rest=_rest(block)) if phases and not _is_part_of(place, phases) else None


def _list_division(block: Block, found: Meaning, place: Place, track: str, phases: _Phases) -> Division | None:
    """What a list's label opens, as `Allowed files for phase 2` and `Track A: frozen files` do."""
    label = block.title
    said = set(words_of(label))
    if (track or phases) and not _surely_opens_list(found, said):
        # In `Phase 1: Read only` the words are the phase's name.
        found = NO_MEANING
    track = track or track_within(label)
    held = _phases_of_list(phases or phases_within(label), said, place)
    return Division(track, held, found, _rest(block)) if track or held is not None else None


def _surely_opens_list(found: Meaning, said: set[str]) -> bool:
    return found.rank >= Rank.CLEAR or (found.role == "frozen" and bool(said & (FILES | AREAS)))


def _phases_of_list(named: _Phases, said: set[str], place: Place) -> _Phases | None:
    """The `phases` of a list's Division, from those that its label names and the label's words."""
    if named:
        return None if _is_part_of(place, named) else named
    return () if said & ALWAYS or (said & (EVERYTHING - EACH) and said & PHASES) else None


def _means_every_phase(label: str, place: Place) -> bool:
    """Whether the label is like `All phases`, `Always` or `Shared`."""
    said = set(words_of(first_part(unnumbered(label))))
    if not said <= _EVERY_PHASE_WORDS:
        return False
    every = said & EVERYTHING and (len(said) == 1 or said & (PHASES | TRACKS))
    return bool(every or said & ALWAYS or (said & SHARED and not place.phases))


def _is_part_of(place: Place, phases: _Phases) -> bool:
    """Whether these go by another word than the phase around them, as its steps do. They are then only groups in it."""
    return bool(place.phases and phases) and place.phases[0].word != phases[0].word


def _only_names_document(title: Block, phases: _Phases) -> bool:
    """Whether a title opens no phase: `# Task 7: Search` does not, nor does `# Phase 2` above other phases."""
    if not phases or phases[0].word != PHASE:
        return True
    return any(each.kind == "heading" and phases_at_start(each.raw, loosely=True) for each in title.children)
