"""words: no banned word in the lines that a change adds.

With ``Banned words in `src/`: Mustermann``:
Passes: `name = "Mustermann"` in `tests/test_names.py`.
Fails: `if name == "mustermann":` in `src/names.py`.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from activemd.checks.code.moves import unmatched
from activemd.checks.code.sources import TOO_LARGE, SkippedFiles
from activemd.policy.change import Change, FileChange, Line
from activemd.policy.contract import BannedWords, Contract
from activemd.policy.finding import Finding, Notice


class _Use(NamedTuple):
    path: str
    word: str
    line: Line
    banned_there: bool


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    skipped = SkippedFiles("words")
    reported = set()
    for ban in contract.settings.banned_words:
        for use in _new_uses(ban, change, skipped):
            key = _folded(use.word)
            if (place := (use.path, use.line.number, key)) not in reported:
                reported.add(place)
                message = f'the word "{use.word}" is banned in this file'
                fix = f'rewrite the line without "{use.word}"'
                yield Finding("words", message, fix, use.path, use.line.number, ban.source, key=key)
    yield from skipped.notices()


def _new_uses(ban: BannedWords, change: Change, skipped: SkippedFiles) -> list[_Use]:
    """The uses of banned words that the change adds.

    A whole line may move here from anywhere. An edited one keeps its word only if the ban covered it before.
    """
    added: list[_Use] = []
    for file in change.work:
        if file.new and file.new.is_file and ban.paths.match(file.path):
            if file.diff.too_large:
                skipped.add(file.path, TOO_LARGE)
            elif words := _words_in(ban, file.diff.added_text):
                added += _uses(file.path, words, file.diff.added, banned_there=True)
    return unmatched(
        added,
        (use for file in change.work for use in _removed(ban, file)),
        lambda use: (use.word, use.path, *use.line.text.split()),
        lambda use: (use.word, *use.line.text.split()),
        lambda use: (use.word, use.path),
        lambda use: (use.word, use.banned_there),
    )


def _removed(ban: BannedWords, file: FileChange) -> Iterator[_Use]:
    if words := _words_in(ban, file.diff.removed_text):
        lines = (Line(0, text) for text in file.diff.removed_text.split("\n"))
        yield from _uses(file.path, words, lines, banned_there=bool(ban.paths.match(file.moved_from or file.path)))


def _words_in(ban: BannedWords, text: str) -> list[str]:
    """The banned words that may occur in the text, by a cheap test."""
    folded = _folded(text)
    return [word for word in ban.words if word.strip() and all(part in folded for part in _folded(word).split())]


def _uses(path: str, words: list[str], lines: Iterable[Line], *, banned_there: bool) -> Iterator[_Use]:
    patterns = {word: re.compile(r"\s+".join(map(re.escape, _composed(word).split())), re.I) for word in words}
    for line in lines:
        text = _composed(line.text)
        for word, pattern in patterns.items():
            if any(_is_edge(text, found.start()) and _is_edge(text, found.end()) for found in pattern.finditer(text)):
                yield _Use(path, word, line, banned_there)


def _is_edge(text: str, position: int) -> bool:
    """Whether a word can start or end here. The parts of `snake_case` and `camelCase` are words."""
    if position in (0, len(text)):
        return True
    left, right = text[position - 1], text[position]
    if left.isdigit() or right.isdigit():
        return left.isdigit() != right.isdigit()
    if not (_has_case(left) and _has_case(right)):
        return True
    escape = text[max(position - 2, 0) : position] in ("\\n", "\\t")
    return escape or (right.isupper() and (left.islower() or text[position + 1 : position + 2].islower()))


def _has_case(letter: str) -> bool:
    # Scripts without case, such as Chinese, may put no space between words.
    return letter.islower() or letter.isupper()


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _folded(text: str) -> str:
    return _composed(text).casefold()
