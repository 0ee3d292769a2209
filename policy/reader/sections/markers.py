"""The lines that name the current phase, such as `Current phase: 2` and `Status: Phase 2 in progress`."""

from __future__ import annotations

import re

from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.sections.records import MarkerDoubt, PhaseMarker, ScanState
from activemd.policy.reader.text.labels import Meaning, Rank, meaning
from activemd.policy.reader.text.lookup import is_one_of
from activemd.policy.reader.text.marks import word_mark
from activemd.policy.reader.text.plain import LONGEST_LABEL, unstruck, words_of
from activemd.policy.reader.text.references import is_ordinal, phase_word, phases_at_start, phases_named
from activemd.policy.words.phases import PHASE, PHASES, STATUS_LABELS


def is_marker(block: Block, found: Meaning, state: ScanState) -> bool:
    """Whether a label such as `Phase` names the current phase. `## Phase: Name` and `2. Phase` open one instead."""
    if found.rank < Rank.CLEAR and block.text and (block.children or block.kind == "heading" or state.listing):
        return False
    return not (is_ordinal(block.raw) and (state.listing or not _value_text(block)))


def read_marker(block: Block, found: Meaning, state: ScanState) -> PhaseMarker | None:
    """What the marker says. None for a bare `Phase` inside a phase, and where no value stands below the label."""
    bare, value, text = found.rank < Rank.CLEAR, block.value(), _value_text(block)
    if (bare and state.place.phases) or not (value is block or text):
        return None
    word = phase_word(next((each for each in words_of(block.label) if each in PHASES), PHASE))
    return PhaseMarker(text.partition("\n")[0], value, word, state.place.track, MarkerDoubt.of(state.doubt, bare=bare))


def _value_text(block: Block) -> str:
    value = block.value()
    return unstruck(block.text or (value.raw if value.kind != "table" and not meaning(value.label).role else ""))


def state_below_marker(block: Block, marker: PhaseMarker, state: ScanState) -> ScanState:
    """The state for a marker's children. A heading such as `## Current phase: 2` also opens that phase."""
    named = phases_named(_value_text(block), marker.word) if block.kind == "heading" and block.text else ()
    if len(named) == 1 and re.search(r"\d", named[0].id):
        return state._replace(place=state.place._replace(phases=named), listing=None)
    return state


def status_marker(block: Block, state: ScanState) -> PhaseMarker | None:
    """The marker in a line such as `Status: Phase 2 in progress`, outside lists and phases."""
    if state.listing or state.place.phases or not states_a_phase(block):
        return None
    doubt = MarkerDoubt.of(state.doubt, bare=True)
    return PhaseMarker(block.text.partition("\n")[0], block, PHASE, state.place.track, doubt)


def states_a_phase(block: Block) -> bool:
    """Whether a status line starts with a phase, and does not call it finished or open."""
    if block.kind not in ("line", "item", "cell") or block.children or not is_one_of(block.label[:100], STATUS_LABELS):
        return False
    named = phases_at_start(block.text, loosely=True)
    marks = set(map(word_mark, words_of(block.text[:LONGEST_LABEL])))
    return bool(named) and named[0].word == PHASE and not marks & {"finished", "open"}
