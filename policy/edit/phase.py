"""Moving a contract to another phase, with every line that says which one is current."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from activemd.policy.contract import Track
from activemd.policy.edit.escape import yaml_text
from activemd.policy.edit.text import (
    TextEdit,
    apply_edits,
    cannot_edit,
    insert_after_line,
    insert_at_end,
    is_german,
    line_prefix,
    set_value,
)
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader import words
from activemd.policy.reader.blocks import Block, Document
from activemd.policy.reader.labels import is_struck, key
from activemd.policy.reader.markdown import read_document
from activemd.policy.reader.phases import DONE, Draft, named_by, says_done
from activemd.policy.reader.plan import Plan
from activemd.policy.reader.references import canonical, mark_in, word_mark
from activemd.policy.reader.survey import Marker, Survey
from activemd.policy.reader.tracks import Tracks
from activemd.policy.wording import some

_SIGNS = re.escape(words.SYMBOLS["current"] + words.SYMBOLS["finished"])
_MARK = re.compile(
    rf"[ \t]*[*_]{{0,2}}[(\[]([^()\[\]]{{1,60}})[)\]][*_]{{0,2}}"
    rf"|[ \t]*(?:[—–←⬅·:,]|<-+|(?<=\s)-|[{_SIGNS}])\ufe0f?[ \t]*[*_]{{0,2}}"
    rf"([^\W\d][\w ]{{0,30}}\w)[*_]{{0,2}}(?=[ \t]*(?:$|[:(]))"
)


def set_phase(path: str, data: bytes, phase: str, track: str | None = None) -> bytes:
    """`phase` is an id, a name or `done`. The contract's own markers may be missing, wrong or at odds."""
    plan = _plan(path, data)
    document = plan.survey.document
    name = _chosen_track(plan, track)
    drafts, markers = plan.phases(name)
    target = _target(path, phase, drafts, lists_phases=any(draft.listings for draft in drafts))
    value = target.id if target else DONE if says_done(phase) else phase
    # A line that several tracks share stays, and this track gets one of its own.
    own = [marker for marker in markers if marker.track == name or len(plan.tracks) == 1]
    edits = [_set_marker(document, marker, value, target, drafts) for marker in own]
    edits += _moved_marks(document, drafts, target, adds_mark=not own)
    before = _tracks(plan)
    for needs_marker in (False, True):
        edited = apply_edits(document, [*edits, _new_marker(plan, name, value)] if needs_marker else edits)
        if _only_moved(before, _tracks(_plan(path, edited)), name, canonical(value)):
            return edited
    raise cannot_edit(path, f"phase {value}")


def _plan(path: str, data: bytes) -> Plan:
    survey = Survey(read_document(path, data)).whole()
    if survey.document.problems:
        raise CannotJudge(*survey.document.problems)
    return Plan(survey)


def _tracks(plan: Plan) -> dict[str, Track]:
    return {track.name.casefold(): track for track in Tracks(plan, needs_scope=False).tracks}


def _only_moved(before: dict[str, Track], after: dict[str, Track], name: str, phase: str) -> bool:
    """Whether that track is in that phase, while the other tracks and all paths are as they were."""
    if before.keys() != after.keys() or _state(after[name]) != phase:
        return False
    others_stay = all(_state(track) in ("", _state(after[each])) for each, track in before.items() if each != name)
    old, new = _patterns(before[name]), _patterns(after[name])
    return others_stay and all(old[each] == new[each] for each in old.keys() & new.keys())


def _state(track: Track) -> str:
    return DONE if track.done else canonical(track.current or "")


def _patterns(track: Track) -> dict[str, list[tuple[str, ...]]]:
    return {phase.id: [paths.patterns() for paths in phase.allowed + phase.frozen] for phase in track.phases}


def _chosen_track(plan: Plan, wanted: str | None) -> str:
    if not wanted and len(plan.tracks) == 1:
        return plan.tracks[0]
    tracks = Tracks(plan, needs_scope=False)
    wanted = wanted or (tracks.current.text if tracks.current else "")
    if wanted and wanted.casefold() in plan.tracks:
        return wanted.casefold()
    names = some(track.name for track in tracks.tracks)
    message = f'there is no track "{wanted}"' if wanted else "the contract has several tracks, and none is current"
    fix = f"name one of: {names}" if names else "leave the track out: the contract has none"
    raise CannotJudge(Problem(message, fix, Source(plan.survey.document.path)))


def _target(path: str, phase: str, drafts: Sequence[Draft], *, lists_phases: bool) -> Draft | None:
    named = named_by(phase, drafts)
    if key(phase) != DONE and len(named) == 1:
        return named[0]
    if says_done(phase) or (not lists_phases and re.fullmatch(r"\w[\w.-]*", phase)):
        return None
    fix = f"name one of: {some([*(draft.id for draft in drafts), DONE], 20)}"
    raise CannotJudge(Problem(f'there is no phase "{phase}"', fix, Source(path)))


def _set_marker(
    document: Document, marker: Marker, value: str, target: Draft | None, drafts: Sequence[Draft]
) -> TextEdit:
    block = marker.value
    if not marker.text:
        return set_value(document, block, value, below=())
    if target and named_by(marker.text, drafts, marker.word) == [target] and not says_done(marker.text):
        return TextEdit(0, 0, "")
    if block.kind in ("key", "cell"):
        return set_value(document, block, value)
    start = document.decoded.text.find(marker.text, document.offsets[block.line - 1], block.stop + 4)
    start = block.start if block.text.startswith(marker.text) or start < 0 else start
    return TextEdit(start, start + len(marker.text), _spelt_like(marker.text, value, is_phase=bool(target)))


def _spelt_like(old: str, value: str, *, is_phase: bool) -> str:
    """The new value with the emphasis of the old one, and with its word, as in `Phase 2`."""
    first, *rest = old.strip("*_`").split() or [""]
    word = f"{first} " if is_phase and rest and first.casefold() in words.PHASES else ""
    emphasis = old[: len(old) - len(old.lstrip("*_`"))]
    return f"{emphasis}{word}{value}{emphasis[::-1]}" if old.endswith(emphasis[::-1]) else word + value


def _moved_marks(
    document: Document, drafts: Sequence[Draft], target: Draft | None, *, adds_mark: bool
) -> Iterator[TextEdit]:
    german = is_german(document)
    # New marks are spelt as the file spells them.
    spelt = {mark: pair[german] for mark, pair in words.NEW_MARKS.items()}
    spelt |= {
        mark: block.text
        for draft in drafts[::-1]
        for mark, block in draft.marks
        if _is_status(block) and _is_bare(block.text, mark)
    }
    # In a column called `Current`, the status is a tick.
    ticks = [block.raw for draft in drafts for _, block in draft.marks if _is_status(block) and _is_tick(block)]
    if ticks:
        spelt = {"current": ticks[0], "finished": "", "open": ""}
    position = drafts.index(target) if target else len(drafts)
    marked = _new_mark(drafts, target, spelt["current"]) if adds_mark and target else ""
    if marked and target and target.block:
        yield _remarked(document, target.block, marked)
    for index, draft in enumerate(drafts):
        for mark, block in draft.marks:
            if (draft is target) == (mark == "current"):
                continue
            if _is_status(block):
                new = "current" if draft is target else "finished" if index < position else "open"
                yield set_value(document, block, spelt[new])
            else:
                yield _remarked(document, block, marked if target and block is target.block else "")


def _new_mark(drafts: Sequence[Draft], target: Draft, word: str) -> str:
    """The mark for the target's heading, copied from the heading that has it now. Empty if none is needed."""
    titles = [
        block.raw for draft in drafts for mark, block in draft.marks if mark == "current" and not _is_status(block)
    ]
    if not titles or any(mark == "current" or _is_status(block) for mark, block in target.marks):
        return ""
    if not target.block or target.block.kind != "heading":
        return ""
    marks = (found[0] for found in _MARK.finditer(titles[0]) if word_mark(found[1] or found[2]) == "current")
    return next(marks, f" ({word})")


def _is_status(block: Block) -> bool:
    return block.info == "status"


def _is_tick(block: Block) -> bool:
    return block.kind == "cell" and block.raw != block.text


def _is_bare(text: str, mark: str) -> bool:
    return bool(mark) and mark_in(text) == mark and not re.search(r"[\d(\n,]", text)


def _own_span(document: Document, block: Block) -> tuple[int, int]:
    """Where the first line of a block's own text stands."""
    first = block.raw.partition("\n")[0]
    start = block.start if block.kind == "row" else document.decoded.text.find(first, document.offsets[block.line - 1])
    return (start, start + len(first)) if start >= 0 else (0, 0)


def _remarked(document: Document, block: Block, mark: str) -> TextEdit:
    start, stop = _own_span(document, block)
    text = _without_marks(document.decoded.text[start:stop]) + mark
    if block.checked:
        return TextEdit(document.decoded.text.rfind("[", 0, start), stop, f"[ ] {text}")
    return TextEdit(start, stop, text)


def _without_marks(line: str) -> str:
    """Paths on the phase's own line keep their remarks, unless one is the phase's mark."""
    found = re.search(r"(?:~~)?(?:`|[\w.-]+/)", line) if not is_struck(line) else None
    name, paths = (line[: found.start()], line[found.start() :]) if found else (line, "")
    name = re.sub(r"~~|\[[xX]\] ", "", _MARK.sub(_unmarked, name))
    paths = _MARK.sub(lambda each: _unmarked(each) if mark_in(each[0]) != "open" else each[0], paths)
    return re.sub(rf"[ \t]*[{_SIGNS}]\ufe0f?", "", name + paths).strip()


def _unmarked(found: re.Match[str]) -> str:
    mark = word_mark(found[1] or found[2])
    # In `Phase 2: Next`, the word is the phase's name.
    if not mark or (mark == "open" and found[0].lstrip().startswith(":")):
        return found[0]
    # Stars that close the emphasis of the whole label stay.
    return "".join(
        sign * (found[0].count(sign) if not found[0].lstrip(" \t—–←:,-").startswith(sign) else 0) for sign in "*_"
    )


def _new_marker(plan: Plan, track: str, value: str) -> TextEdit:
    document = plan.survey.document
    line = f"{words.NEW_MARKER[is_german(document)]}: {value}"
    if track and len(plan.tracks) > 1:
        block = plan.survey.tracks[track][1]
        if block.kind == "row":
            raise cannot_edit(document.path, f"phase {value}")
        if block.kind == "key":
            indent = " " * len(line_prefix(document, block.children[0] if block.children else block))
            return insert_after_line(document, block.line, f"{indent}current_phase: {yaml_text(value)}")
        indent = " " * len(line_prefix(document, block)) + "- " if block.kind == "item" else ""
        return insert_after_line(document, block.end, indent + line)
    first = next(iter(document.root.children), None)
    if first is None:
        return insert_at_end(document, line)
    if first.level == 1 and first.children:
        return insert_after_line(document, first.end, f"\n{line}" + "\n" * (first.children[0].line == first.end + 1))
    start = document.offsets[first.line - 1 - (first.kind == "fence")]
    return TextEdit(start, start, f"{line}\n\n")
