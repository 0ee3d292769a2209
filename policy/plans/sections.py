"""What kind of section a label opens in a plan, and which kind holds where sections are nested."""

from __future__ import annotations

import re
from typing import Literal, cast

from activemd.policy.reader.text.labels import FROZEN, Rank, meaning
from activemd.policy.reader.text.plain import LONGEST_LABEL, parts, unnumbered, words_of
from activemd.policy.words import plans as vocabulary
from activemd.policy.words.grammar import ONLY
from activemd.policy.words.lists import PERMITS

Closed = Literal["read", "put off", "forbidden"]
Section = Literal["only", "list", "related", "step", "prose", "background", Closed]
"""`only` is a list of all that may change, `list` one of changes, and `related` one of files that may just matter."""
LISTS = ("only", "list", "related")
CLOSED = ("read", "put off", "forbidden")


def phrase(text: str) -> str:
    """The text as the regular expressions of the vocabulary expect it."""
    return " ".join(words_of(text))


def section_of(label: str) -> Section | None:
    """The kind that a label names, if any."""
    pieces = list(filter(None, map(phrase, parts(unnumbered(label[:LONGEST_LABEL])))))
    if not pieces:
        return None
    found = meaning(label)
    if found.role == "allowed" and found.rank >= Rank.CLEAR and not (PERMITS | ONLY).isdisjoint(words_of(label)):
        return "only"
    if found == FROZEN:
        return "forbidden"
    named = closing_remark(label) or _by_words(pieces[0]) or ("read" if found.role == "frozen" else None)
    return "list" if not named and (found.role == "allowed" or _by_words(pieces[-1]) == "list") else named


def closing_remark(label: str) -> Closed | None:
    """The kind that a remark in a title gives, as in `Phase 3 (deferred): Export`."""
    remarks = re.findall(r"[(\[]([^()\[\]]{1,60})[)\]]| [—–-] ([^—–-]{1,40})$", label[:LONGEST_LABEL])
    return next(filter(None, (closed_by(phrase("".join(each))) for each in remarks)), None)


def closing_sentence(text: str) -> Closed | None:
    """The kind that a sentence gives to all that it follows, as "No changes needed." does."""
    words = phrase(text[:LONGEST_LABEL])
    return closed_by(words) if re.fullmatch(vocabulary.CLOSING_SENTENCE, words) else None


def closed_by(words: str) -> Closed | None:
    """Whether the words say that something is forbidden, put off or only read."""
    patterns: dict[Closed, str] = {
        "put off": vocabulary.PUTS_OFF,
        "read": vocabulary.ONLY_READ,
        "forbidden": vocabulary.FORBIDS,
    }
    return next((kind for kind, pattern in patterns.items() if re.search(pattern, words)), None)


def nested(outer: Section, inner: Section | None) -> Section:
    """The kind that holds inside a block. Nothing reopens what is forbidden or put off, and only a list opens notes."""
    if not inner or outer in ("put off", "forbidden"):
        return outer
    if outer == "only" and inner not in CLOSED:
        return "background" if inner == "background" else outer
    if outer in ("background", "read") and inner == "step":
        return outer
    return inner


def _by_words(words: str) -> Section | None:
    found = next((kind for kind, pattern in vocabulary.SECTIONS.items() if re.fullmatch(pattern, words)), None)
    return cast("Section | None", found)
