"""Text without its markup, and split into words or parts."""

from __future__ import annotations

import re
import unicodedata

from activemd.policy.words.grammar import FILLERS, IDIOMS, NOT_APPLICABLE, NOTHING
from activemd.policy.words.lists import FILES

LONGEST_LABEL = 300
CODE = re.compile(r"``(?:[^`]|`(?!`)){1,2000}``|`[^`]{1,2000}`")
STRUCK = re.compile(r"~~[^~]+~~|~`[^`]+`~|<(del|s|strike)>[^<]*</\1>")
_TAG = r"</?(?:b|i|u|em|strong|summary|details|code|kbd|mark|span|a|sub|sup|h\d)(?: [^<>]{0,200})?>|\{#[\w-]+\}"
_NUMBERING = re.compile(
    r"^[\W_]{0,12}(?:\d{1,3}(?:\.\d{1,3}){0,4}(?:[.)]|\ufe0f?\u20e3|(?=\s))|[A-Za-z][.)]|[IVX]+\.)\s+"
)
_PARTS = re.compile(r"[()\[\]—–|:：,;←→⬅·]|\s-{1,3}\s|<-{1,3}|-{1,3}>|\s/\s")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "'": None, "’": None})
_WORD = re.compile(r"[^\W_]+")
_STARTS_IDIOM = frozenset(phrase.split()[0] for phrase in IDIOMS)
_NOT_APPLICABLE = NOT_APPLICABLE.split("/")


def words_of(text: str) -> list[str]:
    """The words of a text, folded as those of a word set are. An idiom gives the words that stand for it."""
    # Most labels are plain ASCII words, and every run folds all those of the tables.
    is_plain = text.isascii() and text.replace(" ", "").isalnum()
    words = text.lower().split() if is_plain else _WORD.findall(_folded(text))
    if _STARTS_IDIOM.isdisjoint(words):
        return words
    found = " ".join(words)
    for phrase in idioms_in(found):
        found = f" {found} ".replace(f" {phrase} ", f" {IDIOMS[phrase]} ")
    return found.split()


def _folded(text: str) -> str:
    return _untagged(unicodedata.normalize("NFC", text), " ").casefold().translate(_UMLAUTS)


def words_without_numbers(text: str) -> list[str]:
    return [word for word in words_of(text) if not word.isdigit()]


def idioms_in(folded: str) -> list[str]:
    return [phrase for phrase in IDIOMS if phrase in folded] if " " in folded else []


def is_foreign(word: str) -> bool:
    """Whether a word has a letter of another script than Latin."""
    return max(word) > "\u024f"


def _untagged(text: str, gap: str) -> str:
    return re.sub(_TAG, gap, text) if "<" in text or "{" in text else text


def unstruck(text: str) -> str:
    """The text without what is struck out."""
    return STRUCK.sub("", text).strip()


def is_struck(text: str) -> bool:
    """Whether a line starts with struck-out text, which puts its label out of force."""
    return bool(STRUCK.match(text.lstrip("*_ ")))


def plain(text: str) -> str:
    """Text on one line, without emphasis and backticks. Not for paths, whose stars matter."""
    bare = re.sub(r"[*`]|~~|(?<!\w)_{1,3}(?=[^\W_])|(?<=[^_\s])_{1,3}(?!\w)", "", _untagged(text, ""))
    return " ".join(bare.split())


def unnumbered(text: str) -> str:
    """Plain text without a leading `1.`, `a)` or `IV.`."""
    return _NUMBERING.sub("", plain(text))


def one_line(text: str) -> str:
    return " ".join(text.split())


def with_code_hidden(text: str) -> str:
    """The text with `x` for each character in backticks, so that a search skips code and keeps its offsets."""
    return CODE.sub(lambda code: "x" * len(code[0]), text)


def parts(text: str) -> list[str]:
    """A label and its qualifiers: what stands between brackets, dashes and colons."""
    return [part.strip() for part in _PARTS.split(text) if part.strip()]


def first_part(text: str) -> str:
    return next(iter(parts(text)), "")


def is_not_applicable(words: list[str]) -> bool:
    return words == _NOT_APPLICABLE


def says_nothing(text: str) -> bool:
    """Whether a value is `None`, `keine`, `n/a`, a dash or empty. A comment may follow."""
    first = words_of(first_part(re.split(r"\.[\s*_]", text[:LONGEST_LABEL])[0]))
    if not first:
        return not any(map(str.isalnum, text))
    return is_not_applicable(first) or (first[0] in NOTHING and set(first[1:]) <= FILES | FILLERS)
