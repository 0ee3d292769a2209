"""Pairs the markers that a change adds with those that it removes, where they are one marker in other words."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, chain, islice
from typing import NamedTuple

from activemd.checks.code.sources import UnreadableSource, read_source
from activemd.checks.code.todos.comments import comment_lines
from activemd.checks.code.todos.markers import is_reworded, marker_in, may_hold_marker
from activemd.policy.change import Change, FileChange
from activemd.policy.words import content as vocabulary

_MOST_COMPARED = 50
_MOST_LINES = 6
_LINES_OF_CODE = 3
_STEM_LENGTH = 4
_LEAST_SHARED_WORDS = 3
_LEAST_SHARE = 3 / 4


class _Note(NamedTuple):
    """A marker with the rest of its comment.

    `place` counts the unchanged lines above it, less blank ones, so an edit in place leaves it as it was.
    `code` is that of its own line and the nearest others.
    """

    path: str
    line: int
    text: str
    words: frozenset[str]
    place: int
    code: tuple[str, ...]


def reworded(change: Change, added: dict[str, dict[int, str]], removed: dict[str, list[str]]) -> set[tuple[str, int]]:
    """The path and line of each added marker that stands for a removed one. A removed one stands for only one.

    Both hold markers' texts by path, and `added` also by line.
    """
    old: dict[str, list[_Note]] = {}
    new: list[_Note] = []
    for path in sorted(removed, key=lambda path: path not in added)[: len(added) + _MOST_COMPARED]:
        with suppress(UnreadableSource):
            old[path] = list(_old_notes(change, change.by_path[path], removed[path].copy()))
    for path, texts in added.items():
        with suppress(UnreadableSource):
            new += _new_notes(change, change.by_path[path], texts)
    found: set[tuple[str, int]] = set()
    for is_same in (_is_edited_in_place, _has_same_words, _marks_same_code):
        for note in (note for note in new if note[:2] not in found):
            if partner := next((each for each in _nearest(old, note) if is_same(each, note)), None):
                old[partner.path].remove(partner)
                found.add((note.path, note.line))
    return found


def _nearest(old: dict[str, list[_Note]], note: _Note) -> Iterator[_Note]:
    """The old markers to compare it with: first those of its own file, by distance."""
    own = sorted(old.get(note.path, ()), key=lambda each: abs(each.place - note.place))
    others = (each for path, notes in old.items() if path != note.path for each in notes)
    return islice(chain(own, others), _MOST_COMPARED)


def _is_edited_in_place(old: _Note, new: _Note) -> bool:
    """Whether it stands where the old one stood, and keeps a word of it or spells out a bare one."""
    return (old.path, old.place) == (new.path, new.place) and bool(old.words & new.words or not old.words)


def _has_same_words(old: _Note, new: _Note) -> bool:
    shared = len(old.words & new.words)
    if shared >= max(_LEAST_SHARED_WORDS, _LEAST_SHARE * min(len(old.words), len(new.words))):
        return True
    return old.path == new.path and is_reworded(old.text, new.text)


def _marks_same_code(old: _Note, new: _Note) -> bool:
    """Whether it stands where the old one stood, in unchanged code, and does not just ask for another feature."""
    was, now = (re.match(vocabulary.ASKS_FOR_A_FEATURE, note.text.lower()) for note in (old, new))
    is_other_feature = was and now and was[1] == now[1]
    return (old.path, old.place, old.code) == (new.path, new.place, new.code) and not is_other_feature


def _new_notes(change: Change, file: FileChange, texts: dict[int, str]) -> Iterator[_Note]:
    source = read_source(change.after, file.path)
    lines = source.split("\n")
    comments = comment_lines(file.path, source, min(max(texts) + _MOST_LINES, len(lines)))
    places = list(accumulate(map(bool, _unchanged_lines(file, source))))
    for line, text in texts.items():
        yield _Note(file.path, line, text, _words(comments, line), places[line - 1], _code_near(lines, comments, line))


def _old_notes(change: Change, file: FileChange, texts: list[str]) -> Iterator[_Note]:
    path = file.moved_from or file.path
    source = read_source(change.before, path)
    lines = source.split("\n")
    comments = comment_lines(path, source, len(lines))
    unchanged = list(filter(None, _unchanged_lines(file, read_source(change.after, file.path)))) if file.new else []
    place = 0
    for number, line in enumerate(lines, 1):
        if unchanged[place : place + 1] == [line.strip()]:
            place += 1
        elif may_hold_marker(line) and (text := marker_in(comments.get(number, ""))) and text in texts:
            texts.remove(text)
            yield _Note(file.path, number, text, _words(comments, number), place, _code_near(lines, comments, number))


def _unchanged_lines(file: FileChange, source: str) -> list[str]:
    """The file's lines after the change, stripped, with an empty one for each that was added."""
    added = {line.number for line in file.diff.added}
    return ["" if number in added else line.strip() for number, line in enumerate(source.split("\n"), 1)]


def _code_near(lines: list[str], comments: dict[int, str], marked: int) -> tuple[str, ...]:
    """The words of the code on the line above a marker, on its own, and on the next ones that have any."""
    numbers = range(max(marked - 1, 1), min(marked + _MOST_LINES, len(lines)) + 1)
    code = (" ".join(re.findall(r"\w+", lines[each - 1].replace(comments.get(each, ""), ""))) for each in numbers)
    return tuple(islice(filter(None, code), _LINES_OF_CODE))


def _words(comments: dict[int, str], first: int) -> frozenset[str]:
    """The stems of the telling words in a marker's comment, from its line to the end of its paragraph."""
    text = comments.get(first, "")
    for number in range(first + 1, first + _MOST_LINES):
        comment = comments.get(number, "")
        if not re.match(r"[^\w@]*\w", comment) or marker_in(comment):
            break
        text += f" {comment}"
    words = re.findall(r"[^\W_]{2,}", re.sub(r"\w+://\S*/", "", text).lower())
    return frozenset(word[:_STEM_LENGTH] for word in words if not re.fullmatch(vocabulary.COMMON_WORDS, word))
