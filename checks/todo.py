"""todo: no new marker of unfinished work in a comment, a docstring or the title.

Passes: `STATES = ["TODO", "DONE"]`, and a marker that only moved or was reworded.
Fails: `retry()  # TODO: back off`, and the title `WIP: retries`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from activemd.checks.code.moves import unmatched
from activemd.checks.code.paths import is_third_party
from activemd.checks.code.sources import MAX_LINE, MINIFIED, TOO_LARGE, SkippedFiles, UnreadableSource, read_source
from activemd.checks.code.todos.languages import can_hold_comments
from activemd.checks.code.todos.markers import documents_a_name, marker_in, may_hold_marker, names_its_subject
from activemd.policy import regexes
from activemd.policy.change import Change, FileChange
from activemd.policy.contract import Contract, Settings
from activemd.policy.finding import Finding, Notice
from activemd.policy.wording import clip
from activemd.policy.words import content as vocabulary


class _Marker(NamedTuple):
    path: str
    text: str
    line: int = 0
    comment: str = ""


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    if change.message and (word := re.match(vocabulary.UNFINISHED_TITLE, change.message.title)):
        message = f"the title starts with {word[1]}, which marks the commit as unfinished"
        yield Finding("todo", message, "finish the step, and say in the title what it does")
    skipped = SkippedFiles("todo")
    added: list[_Marker] = []
    for file in change.work:
        try:
            added += _added(change, file, skipped)
        except UnreadableSource as cause:
            skipped.add(file.path, cause)
    for marker in _new(added, change):
        if not _has_ticket(contract.settings, marker):
            yield _finding(contract.settings, marker)
    yield from skipped.notices()


def _added(change: Change, file: FileChange, skipped: SkippedFiles) -> Iterator[_Marker]:
    """The markers in comments on the file's added lines. The file is lexed only if such a line has a marker's word."""
    if not (file.new and file.new.is_file and can_hold_comments(file.path)) or is_third_party(file.path):
        return
    if file.diff.too_large:
        raise UnreadableSource(TOO_LARGE)
    if may_hold_marker(file.diff.added_text) and (numbers := _lines_to_lex(file, skipped)):
        yield from _markers_on(file.path, read_source(change.after, file.path), numbers)


def _lines_to_lex(file: FileChange, skipped: SkippedFiles) -> list[int]:
    suspects = [line for line in file.diff.added if may_hold_marker(line.text)]
    minified = re.search(r"\.min\.(?:[cm]?js|css)$", file.path)
    numbers = [line.number for line in suspects if len(line.text) <= MAX_LINE and not minified]
    if len(numbers) < len(suspects):
        skipped.add(file.path, MINIFIED)
    return numbers


def _markers_on(path: str, source: str, numbers: list[int]) -> Iterator[_Marker]:
    from activemd.checks.code.todos.comments import comment_lines

    comments, lines = comment_lines(path, source, max(numbers)), source.split("\n")
    for number in numbers:
        comment = comments.get(number, "")
        text = marker_in(comment, comments.get(number - 1, ""))
        if not text or names_its_subject(text, path, lines, number):
            continue
        if not (comment.lstrip().startswith(text[:5]) and documents_a_name(text, source)):
            yield _Marker(path, text, number, comment)


def _new(added: list[_Marker], change: Change) -> list[_Marker]:
    """The added markers that neither moved here, nor are an old one in other words."""
    removed = list(_removed(change)) if added else []
    likenesses = (lambda marker: (marker.path, marker.text), lambda marker: marker.text)
    new, gone = unmatched(added, removed, *likenesses), unmatched(removed, added, *likenesses)
    if not (new and gone):
        return new
    from activemd.checks.code.todos.rewording import reworded

    new_texts: dict[str, dict[int, str]] = {}
    gone_texts: dict[str, list[str]] = {}
    for marker in new:
        new_texts.setdefault(marker.path, {})[marker.line] = marker.text
    for marker in gone:
        gone_texts.setdefault(marker.path, []).append(marker.text)
    old = reworded(change, new_texts, gone_texts)
    return [marker for marker in new if (marker.path, marker.line) not in old]


def _removed(change: Change) -> Iterator[_Marker]:
    for file in change.work:
        if may_hold_marker(file.diff.removed_text):
            for line in file.diff.removed_text.split("\n"):
                if len(line) <= MAX_LINE:
                    yield from (_Marker(file.path, text) for text in _possible_markers(line))


def _possible_markers(line: str) -> set[str]:
    """The markers that a removed line may have held. It is not lexed, so its comment may start at any `#` or `//`."""
    if not may_hold_marker(line):
        return set()
    starts = [0, *(leader.end() for leader in re.finditer(r"#|//|/\*|--|^\s*[rRuU]?[\"']+", line))]
    return {text for start in starts[:20] if (text := marker_in(line[start:]))}


def _has_ticket(settings: Settings, marker: _Marker) -> bool:
    pattern = settings.todo_ticket
    return pattern is not None and regexes.matches(pattern, marker.comment, settings.sources.get("todo_ticket"))


def _finding(settings: Settings, marker: _Marker) -> Finding:
    message = f'a new comment marks unfinished work: "{clip(marker.text, 80)}"'
    fix = "do the work now, or note it as open debt in the status log, and remove the marker"
    if settings.todo_ticket:
        message = f'a new marker names no ticket: "{clip(marker.text, 80)}"'
        fix = f"do the work now, or name its ticket on that line, matching {settings.todo_ticket}"
    source = settings.sources.get("todo_ticket")
    return Finding("todo", message, fix, marker.path, marker.line, source, key=marker.text)
