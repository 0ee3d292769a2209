"""Adds paths to a task's allowed files."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from activemd.policy import active_phase
from activemd.policy.contract import Contract, Phase
from activemd.policy.edit.escape import yaml_text
from activemd.policy.edit.new_task import quoted_pattern
from activemd.policy.edit.text import (
    TextEdit,
    apply_edits,
    cannot_edit,
    insert_after_line,
    insert_at_end,
    is_german,
    line_of,
    line_prefix,
)
from activemd.policy.errors import CannotJudge, Source
from activemd.policy.paths import PathEntry, PathList, path_entry
from activemd.policy.reader.markdown.blocks import Document
from activemd.policy.reader.markdown.document import read_document
from activemd.policy.reader.task import read_task
from activemd.policy.records import replace
from activemd.policy.rule_lines import same_rules
from activemd.policy.words import editing as editing_words

_MOST_PLACES = 3


def add_allowed(path: str, data: bytes, patterns: Sequence[str], phase_id: str | None) -> bytes:
    """Add the patterns that a phase, or with None the task, does not list yet. They take the form of its entries."""
    task, document = read_task(path, data), read_document(path, data)
    phase = active_phase.find_phase(task, task.tracks[0], phase_id) if phase_id else None
    lists = phase.allowed if phase else task.allowed
    listed = {entry.pattern for paths in lists for entry in paths.entries}
    missing = [each for each in patterns if path_entry(each, Source(path)).pattern not in listed]
    if not missing:
        return data
    results = list(_results(task, phase, PathList.of(missing, Source(path))))
    for edit in _edits(document, lists, phase, missing):
        with suppress(CannotJudge):
            edited = apply_edits(document, [edit])
            after = read_task(path, edited)
            if any(same_rules(after, result) for result in results) and _prose(after) == _prose(task):
                return edited
    # Say so if it is the encoding that cannot hold a path.
    apply_edits(document, [insert_at_end(document, " ".join(missing))])
    raise cannot_edit(path, "the wider list")


def _results(task: Contract, phase: Phase | None, added: PathList) -> Iterator[Contract]:
    """The rules that may come of the edit: the new entries are a list of their own, or have joined one."""
    lists, track = phase.allowed if phase else task.allowed, task.tracks[0]
    for exceptions in {(), *(paths.exceptions for paths in lists)}:
        allowed = (*lists, PathList(added.entries, exceptions, added.source))
        phases = tuple(each._replace(allowed=allowed) if each is phase else each for each in track.phases)
        yield replace(task, allowed=task.allowed if phase else allowed, tracks=(track._replace(phases=phases),))


def _prose(task: Contract) -> object:
    return task.goal, task.next_step and task.next_step.text, [[row.cells for row in log.rows] for log in task.logs]


def _edits(
    document: Document, lists: Sequence[PathList], phase: Phase | None, patterns: Sequence[str]
) -> Iterator[TextEdit]:
    """The edits to try, those first that fit best into the file."""
    quoted = [quoted_pattern(pattern) for pattern in patterns]
    entries = sorted((entry for paths in lists for entry in paths.entries), key=lambda entry: entry.source.line)
    for entry in entries[: -_MOST_PLACES - 1 : -1]:
        yield from _beside(document, entry, patterns, quoted)
    bullets = "\n".join(f"- {each}" for each in quoted)
    for line in [paths.source.line for paths in lists] or ([phase.source.line] if phase else []):
        yield insert_after_line(document, line, bullets)
    heading = f"## {editing_words.NEW_TASK[is_german(document)][2]}\n" + (f"### Phase {phase.id}\n" if phase else "")
    yield insert_at_end(document, heading + bullets)


def _beside(document: Document, entry: PathEntry, patterns: Sequence[str], quoted: Sequence[str]) -> Iterator[TextEdit]:
    """Edits that put the patterns after an entry: on lines of their own like its line, or else on that line."""
    number = entry.source.line
    text, start = line_of(document, number), document.offsets[number - 1]
    block = next((each for each in document.root.walk() if each.kind == "item" and each.line == number), None)
    spellings = (quoted, patterns, [yaml_text(each) for each in patterns])
    found = list(re.finditer(rf"([`\"']?)(?:\./)?{re.escape(entry.pattern)}\1", text))
    if block and not block.label:
        yield _lines_after(document, block.last_line, line_prefix(document, block), quoted)
    for match in found[-1:]:
        before, mark = text[: match.start()], match[1]
        own = [f"{mark}{each}{mark}" for each in patterns]
        for words in (own, *spellings) if mark else (patterns, *spellings[::-1]):
            if re.fullmatch(r"[\s>*+-]*", before):
                yield _lines_after(document, number, before, words)
            yield TextEdit(start + match.end(), start + match.end(), "".join(f", {word}" for word in words))


def _lines_after(document: Document, line: int, prefix: str, words: Sequence[str]) -> TextEdit:
    """A line for each word. A prefix that is a number counts on."""

    def counted(step: int) -> str:
        return re.sub(r"\d+", lambda number: str(int(number[0]) + step), prefix)

    return insert_after_line(document, line, "\n".join(counted(step) + word for step, word in enumerate(words, 1)))
