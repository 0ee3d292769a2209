"""Markers of unfinished work in a line of text, as opposed to names and mentions that are spelled like one."""

from __future__ import annotations

import re
from functools import lru_cache

_WORDS = ("todo", "fixme", "xxx", "hack")
# Only these run on into a longer word. Chinese or Japanese text may touch a marker.
_LETTER = "[0-9A-Za-zÀ-ž]"
_MARKER = rf"(?<!{_LETTER})(?<!{_LETTER}_)(?:(?:TODO|FIXME|XXX|HACK)(?!{_LETTER}|_)|(?i:todo|fixme|xxx|hack)(?=[:(]))"
# As the first word of a comment, these variants are markers too.
_OPENING = r"(?:^|#|//|/\*)[ \t]*(X{4,}|TODO[Ss]|FIXME[Ss])(?![\w.-])"
_CLOSER = r"\*[/)]|-->|[#-]\}|  #|\"\"\"|'''|[\"']\s*$"
# In a program about todos, the word is a noun or a name: `a new todo:`, `{ todo: 1 }`, `Todo(title="a")`.
_BEFORE_A_NOUN = r"(?i)(?:\b(?:an?|the|new|each|every|one|this|per)|[{=]|>>>) $"
_AFTER_A_NOUN = r"\((?:s?\)|[^)]*[=\"'])"
_ALIKE = 0.8


def may_hold_marker(text: str) -> bool:
    lowered = text.lower()
    return any(word in lowered for word in _WORDS) and bool(re.search(f"{_MARKER}|(?m:{_OPENING})", text))


def marker_in(line: str) -> str | None:
    """The first marker with the words that follow it, spaced evenly: the same text wherever the marker moves."""
    for found in re.finditer(_MARKER, line):
        if not _is_mention(line[: found.start()], found[0], line[found.end() :]):
            return _normalised(line[found.start() :])
    opening = re.search(_OPENING, line)
    return _normalised(line[opening.start(1) :]) if opening else None


def is_reworded(old: str, new: str) -> bool:
    """The same marker after a small edit, such as a renamed function, a corrected word or another line break."""
    from difflib import SequenceMatcher

    was, now = (re.sub(r"^\w+\W*", "", marker)[:150] for marker in (old, new))
    return old[:3].lower() == new[:3].lower() and SequenceMatcher(None, was, now).ratio() >= _ALIKE


def documents_a_name(marker: str, source: str) -> bool:
    """A docstring's line such as `todo: the item to save`, in a file that has a parameter or field of that name."""
    name = re.match(r"(todo|hack):", marker)
    return bool(name and _has_parameter(source, name[1]))


@lru_cache(maxsize=2)
def _has_parameter(source: str, name: str) -> bool:
    return bool(re.search(rf"def \w+\((?:[^()]{{0,500}}[\s,])?{name}\s*[:,=)]|self\.{name}\b", source))


def _normalised(text: str) -> str:
    return " ".join(re.split(_CLOSER, text, maxsplit=1)[0].split())


def _is_quoted(before: str, after: str) -> bool:
    before, after = (re.sub(r"\"{3}|'{3}", "", side).replace("``", "`") for side in (before, after))
    if before.endswith("'") and after.startswith("'"):
        return True
    if re.search(r"(?:#|//|/\*) ?$", before[-3:]) and "`" not in before:
        return False
    return any(before.count(quote) % 2 and quote in after for quote in '`"')


def _is_mention(before: str, word: str, after: str) -> bool:
    if _is_quoted(before, after):
        return True
    if word.isupper() and re.match(r":(?:\s|$)", after):
        return False
    if word in ("todo", "Todo") and (re.search(_BEFORE_A_NOUN, before[-8:]) or re.match(_AFTER_A_NOUN, after)):
        return True
    if word == "XXX" and re.match(r"-\d", after):
        return True
    in_a_name = re.search(r"(?:\w[./\\-]|[\\$%=])$", before[-2:]) or re.match(r"\.[a-z]{1,4}\b|[-./]X{2}", after)
    token = before.rpartition(" ")[2]
    return bool(in_a_name or "://" in token or re.search(r"[:@](?:param|arg|type|ivar|var) $", before[-8:]))
