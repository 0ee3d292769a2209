"""Fits several texts and lists on one line of a terminal."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from activemd.policy.wording import printable

COLUMNS = 120
_BETWEEN = " | "
_MOST_ITEMS = 30


class ItemList(NamedTuple):
    """Items between two texts. Those that do not fit are counted."""

    before: str
    items: Sequence[str]
    after: str = ""


Part = str | ItemList


def item_list(label: str, items: Sequence[str]) -> Part:
    """A labelled list, or nothing if it is empty."""
    return ItemList(label, items) if items else ""


def line(indent: str, parts: Sequence[Part], columns: int = COLUMNS) -> str:
    """The parts that are not empty, escaped. The shorter ones stay whole, and the others share the room left."""
    texts = [_fitted(part, columns) for part in parts if part]
    shown, room = [part for part in parts if part], columns - len(indent) - len(_BETWEEN) * (len(texts) - 1)
    for done, number in enumerate(sorted(range(len(texts)), key=lambda each: width(texts[each]))):
        texts[number] = _fitted(shown[number], room // (len(texts) - done))
        room -= width(texts[number])
    return indent + _BETWEEN.join(texts)


def width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)


def _fitted(part: Part, columns: int) -> str:
    if isinstance(part, str):
        return _clipped(" ".join(part.split()), columns)
    before, after, items = printable(part.before), part.after, list(map(printable, part.items[:_MOST_ITEMS]))
    for number in range(len(items), 0, -1):
        left = len(part.items) - number
        after = f" and {left:,} more{part.after}" if left else part.after
        if width(text := before + ", ".join(items[:number]) + after) <= columns:
            return text
    return _clipped((before + "".join(items[:1])).rstrip(), columns - len(after)) + after


def _clipped(text: str, columns: int) -> str:
    text = printable(text[: columns + 1])
    if width(text) <= columns:
        return text
    while text and width(text) > columns - 3:
        text = text[:-1]
    return text + "..."
