"""Finds a label in a table of `words`, as it is written or with a typing mistake."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from posixpath import commonprefix

from activemd.policy.reader.text.plain import LONGEST_LABEL, parts, unnumbered, words_of
from activemd.policy.words.labels import SYNONYMS


def lookup_key(text: str) -> str:
    """What two spellings of one label have in common: its folded words, with nothing between them."""
    return "".join([SYNONYMS.get(word, word) for word in words_of(text)])


@cache
def _keys(phrases: str) -> dict[str, str]:
    return {lookup_key(phrase): phrase for phrase in phrases.split(", ")}


def is_one_of(text: str, phrases: str) -> bool:
    """Whether the text is one of the labels in a comma list."""
    return lookup_key(text) in _keys(phrases)


def look_up(text: str, table: Mapping[str, str]) -> str:
    """The name under which a table of `words` lists the label, its numbering and qualifiers aside."""
    wanted = _label_key(text[:LONGEST_LABEL])
    return next((name for name, phrases in table.items() if wanted in _keys(phrases)), "")


@lru_cache(maxsize=4096)
def _label_key(text: str) -> str:
    return next(filter(None, map(lookup_key, parts(unnumbered(text)))), "")


def near_miss(label: str, candidates: Iterable[str]) -> str | None:
    """The label in these comma lists that differs from this one by one typo, or by two if it is long.

    A near miss makes the contract unreadable, so this is stricter than `wording.closest`, which only words a hint.
    """
    written = _label_key(label[:LONGEST_LABEL])
    for phrases in candidates:
        for wanted, phrase in _keys(phrases).items():
            if written != wanted and len(wanted) > 4 and _within(written, wanted, 1 if len(wanted) < 12 else 2):
                return phrase
    return None


def _within(a: str, b: str, typos: int) -> bool:
    """Whether that many typos can turn `a` into `b`. A typo adds, drops or replaces a letter, or swaps two."""
    if abs(len(a) - len(b)) > typos:
        return False
    same = len(commonprefix([a, b]))
    a, b = a[same:], b[same:]
    if not a or not b or not typos:
        return max(len(a), len(b)) <= typos
    rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:]), *([(a[2:], b[2:])] if a[:2] == b[1::-1] else [])]
    return any(_within(x, y, typos - 1) for x, y in rests)
