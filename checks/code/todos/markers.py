"""Markers of unfinished work in a line of text, as opposed to names and mentions that are spelled like one."""

from __future__ import annotations

import re
from functools import lru_cache

from activemd.policy.words import content as vocabulary

# Only these run on into a longer word. Chinese or Japanese text may touch a marker.
_LETTER = "[0-9A-Za-zÀ-ž]"
_ANY_CASE = "|".join(vocabulary.MARKERS)
_MARKER = rf"(?<!{_LETTER})(?<!{_LETTER}_)(?:(?:{_ANY_CASE.upper()})(?!{_LETTER}|_)|(?i:{_ANY_CASE})(?=[:(]))"
# As the first word of a comment, these variants are markers too.
_OPENING = rf"(?:^|#|//|/\*)[ \t]*({vocabulary.OPENING_MARKERS})(?![\w.-])"
_END_OF_COMMENT = r"\*[/)]|-->|[#-]\}|  #|\"\"\"|'''|[\"']\s*$"
# In a program about todos, the word is a noun or a name: `a new todo:`, `{ todo: 1 }`, `Todo(title="a")`.
_BEFORE_A_NOUN = rf"(?i)(?:\b(?:{vocabulary.ARTICLES})|[{{=]|>>>) $"
_AFTER_A_NOUN = r"\((?:s?\)|[^)]*[=\"'])"
_LEAST_SIMILARITY = 0.8


def may_hold_marker(text: str) -> bool:
    """A cheap test of whether the text is worth lexing."""
    lowered = text.lower()
    return any(word in lowered for word in vocabulary.MARKERS) and bool(
        re.search(f"{_MARKER}|{vocabulary.OPENING_MARKERS}", text)
    )


def marker_in(line: str) -> str | None:
    """The first marker with the words that follow it, spaced evenly: the same text wherever the marker moves."""
    for found in re.finditer(_MARKER, line):
        if not _is_mention(line[: found.start()], found[0], line[found.end() :]):
            return _normalised(line[found.start() :])
    opening = re.search(_OPENING, line)
    return _normalised(line[opening.start(1) :]) if opening else None


def is_reworded(old: str, new: str) -> bool:
    """Whether it is the same marker after a small edit, such as a renamed function or a corrected word."""
    from difflib import SequenceMatcher

    was, now = (re.sub(r"^\w+\W*", "", marker)[:150] for marker in (old, new))
    return old[:3].lower() == new[:3].lower() and SequenceMatcher(None, was, now).ratio() >= _LEAST_SIMILARITY


def documents_a_name(marker: str, source: str) -> bool:
    """Whether it is a docstring's line such as `todo: the item`, about a parameter or field of that name."""
    name = re.match(f"({vocabulary.MARKERS_AS_NAMES}):", marker)
    return bool(name and _has_parameter(source, name[1]))


@lru_cache(maxsize=2)
def _has_parameter(source: str, name: str) -> bool:
    return bool(re.search(rf"def \w+\((?:[^()]{{0,500}}[\s,])?{name}\s*[:,=)]|self\.{name}\b", source))


def _normalised(text: str) -> str:
    return " ".join(re.split(_END_OF_COMMENT, text, maxsplit=1)[0].split())


def _is_quoted(before: str, after: str) -> bool:
    before, after = (re.sub(r"\"{3}|'{3}", "", side).replace("``", "`") for side in (before, after))
    if before.endswith("'") and after.startswith("'"):
        return True
    if re.search(r"(?:#|//|/\*) ?$", before[-3:]) and "`" not in before:
        return False
    return any(before.count(quote) % 2 and quote in after for quote in '`"')


def _is_mention(before: str, word: str, after: str) -> bool:
    """Whether the word is only quoted, a noun, or part of a name."""
    if _is_quoted(before, after):
        return True
    if word.isupper() and re.match(r":(?:\s|$)", after):
        return False
    is_placeholder = word == "XXX" and bool(re.match(r"-\d", after))
    return _is_noun(before, word, after) or is_placeholder or _is_in_a_name(before, after)


def _is_noun(before: str, word: str, after: str) -> bool:
    if word not in vocabulary.MARKERS_AS_NOUNS:
        return False
    return bool(re.search(_BEFORE_A_NOUN, before[-8:]) or re.match(_AFTER_A_NOUN, after))


def _is_in_a_name(before: str, after: str) -> bool:
    """Whether the word belongs to a path, a variable, a URL or a documented parameter."""
    in_a_path = re.search(r"(?:\w[./\\-]|[\\$%=])$", before[-2:]) or re.match(r"\.[a-z]{1,4}\b|[-./]X{2}", after)
    in_a_url = "://" in before.rpartition(" ")[2]
    return bool(in_a_path or in_a_url or re.search(r"[:@](?:param|arg|type|ivar|var) $", before[-8:]))
