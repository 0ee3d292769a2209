"""Updates the marks that say which phase is current or finished: `(active)` in a heading, a status cell, a tick."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from activemd.policy.edit.text import TextEdit, is_german, set_value
from activemd.policy.reader.markdown.blocks import Block, Document
from activemd.policy.reader.phases.drafts import PhaseDraft
from activemd.policy.reader.text.marks import mark_in, word_mark
from activemd.policy.reader.text.plain import is_struck
from activemd.policy.words import editing as editing_words
from activemd.policy.words import phases

_SYMBOLS = re.escape(phases.SYMBOLS["current"] + phases.SYMBOLS["finished"])
_MARK = re.compile(
    rf"[ \t]*[*_]{{0,2}}[(\[]([^()\[\]]{{1,60}})[)\]][*_]{{0,2}}"
    rf"|[ \t]*(?:[—–←⬅·:,]|<-+|(?<=\s)-|[{_SYMBOLS}])\ufe0f?[ \t]*[*_]{{0,2}}"
    rf"([^\W\d][\w ]{{0,30}}\w)[*_]{{0,2}}(?=[ \t]*(?:$|[:(]))"
)


def move_marks(
    document: Document, drafts: Sequence[PhaseDraft], target: PhaseDraft | None, *, adds_mark: bool
) -> Iterator[TextEdit]:
    """Make the marks agree that `target` is current, or that all is done if it is None.

    With `adds_mark`, the target's heading gets the mark that another heading loses.
    """
    spelling = _spelling(document, drafts)
    heading = _heading_to_mark(target) if adds_mark else None
    new_mark = _copy_of_current_mark(drafts, spelling["current"]) if heading else ""
    if heading and new_mark:
        yield _replace_mark(document, heading, new_mark)
    for state, block in _outdated_marks(drafts, target):
        if block.is_status:
            yield set_value(document, block, spelling[state])
        else:
            yield _replace_mark(document, block, new_mark if block is heading else "")


def _marks(drafts: Sequence[PhaseDraft]) -> list[tuple[str, Block]]:
    return [mark for draft in drafts for mark in draft.marks]


def _spelling(document: Document, drafts: Sequence[PhaseDraft]) -> dict[str, str]:
    """How the file writes the statuses `current`, `finished` and `open`, or would in its language."""
    # In a column called `Current`, the status is a tick.
    if ticks := [block.raw for _, block in _marks(drafts) if _is_tick(block)]:
        return {"current": ticks[0], "finished": "", "open": ""}
    german = is_german(document)
    usual = {mark: pair[german] for mark, pair in editing_words.NEW_MARKS.items()}
    return usual | {mark: block.text for mark, block in _marks(drafts[::-1]) if _is_bare_status(block, mark)}


def _outdated_marks(drafts: Sequence[PhaseDraft], target: PhaseDraft | None) -> Iterator[tuple[str, Block]]:
    """The marks that disagree about which phase is current, each with the status that its phase has now."""
    position = drafts.index(target) if target else len(drafts)
    for index, draft in enumerate(drafts):
        state = "current" if draft is target else "finished" if index < position else "open"
        yield from ((state, block) for mark, block in draft.marks if (draft is target) != (mark == "current"))


def _heading_to_mark(target: PhaseDraft | None) -> Block | None:
    """The target's heading, unless it is marked as current already or has a status of its own."""
    if not (target and target.block and target.block.kind == "heading"):
        return None
    return None if any(mark == "current" or block.is_status for mark, block in target.marks) else target.block


def _copy_of_current_mark(drafts: Sequence[PhaseDraft], word: str) -> str:
    """The mark on the title of the phase that is current now. Empty if no title has one."""
    titles = [block.raw for mark, block in _marks(drafts) if mark == "current" and not block.is_status]
    if not titles:
        return ""
    marks = (found[0] for found in _MARK.finditer(titles[0]) if word_mark(found[1] or found[2]) == "current")
    return next(marks, f" ({word})")


def _is_tick(block: Block) -> bool:
    return block.is_status and block.kind == "cell" and block.raw != block.text


def _is_bare_status(block: Block, mark: str) -> bool:
    """Whether the block is a status that says this mark and no more, such as a date or a remark."""
    return block.is_status and bool(mark) and mark_in(block.text) == mark and not re.search(r"[\d(\n,]", block.text)


def _first_line_span(document: Document, block: Block) -> tuple[int, int]:
    """Where the first line of a block's own text stands."""
    first = block.raw.partition("\n")[0]
    start = block.start if block.kind == "row" else document.decoded.text.find(first, document.offsets[block.line - 1])
    return (start, start + len(first)) if start >= 0 else (0, 0)


def _replace_mark(document: Document, block: Block, mark: str) -> TextEdit:
    """Take the marks off a phase's title, untick its box, and append `mark`."""
    start, stop = _first_line_span(document, block)
    text = _without_marks(document.decoded.text[start:stop]) + mark
    if block.checked:
        return TextEdit(document.decoded.text.rfind("[", 0, start), stop, f"[ ] {text}")
    return TextEdit(start, stop, text)


def _without_marks(line: str) -> str:
    """A phase's line without its marks. A path on that line keeps a remark such as `(later)`."""
    found = re.search(r"(?:~~)?(?:`|[\w.-]+/)", line) if not is_struck(line) else None
    name, paths = (line[: found.start()], line[found.start() :]) if found else (line, "")
    name = re.sub(r"~~|\[[xX]\] ", "", _MARK.sub(_without_mark, name))
    paths = _MARK.sub(lambda each: _without_mark(each) if mark_in(each[0]) != "open" else each[0], paths)
    return re.sub(rf"[ \t]*[{_SYMBOLS}]\ufe0f?", "", name + paths).strip()


def _without_mark(found: re.Match[str]) -> str:
    """What stays of a match of `_MARK`: all of it if it is no mark."""
    mark = word_mark(found[1] or found[2])
    # In `Phase 2: Next`, the word is the phase's name.
    if not mark or (mark == "open" and found[0].lstrip().startswith(":")):
        return found[0]
    # Stars that close the emphasis of the whole label stay.
    return "".join(
        sign * (found[0].count(sign) if not found[0].lstrip(" \t—–←:,-").startswith(sign) else 0) for sign in "*_"
    )
