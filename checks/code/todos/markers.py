"""Finds the markers of unfinished work in a line of text."""

from __future__ import annotations

import re
from functools import lru_cache

from activemd.checks.code.paths import folder_of, name_of, stem_of
from activemd.policy.words import content as vocabulary

# Only these run on into a longer word. Chinese or Japanese text may touch a marker.
_LETTER = "[0-9A-Za-zÀ-ž]"
_ANY_CASE = "|".join(vocabulary.MARKERS)
_WORD = rf"(?<!{_LETTER})(?<!{_LETTER}_)(?:(?:{_ANY_CASE.upper()})(?!{_LETTER}|_)|(?i:{_ANY_CASE})(?=[:(]))"
# A doc comment's `@todo`, `\todo` or `<todo>`, but no address, package or variable: `@todo/core`, `@todo = 1`.
_TAG = rf"(?<![\w.:\\])(?:[@\\](?i:{_ANY_CASE})(?![\w\\@]|[-./]\w| *=)|<(?:todo|fixme)>)"
_MARKER = f"{_TAG}|{_WORD}"
# As the first word of a comment, these variants are markers too.
_OPENING = rf"(?:^|#|//|/\*)[ \t]*({vocabulary.OPENING_MARKERS})(?![\w.-])"
_END_OF_COMMENT = r"\*[/)]|-->|[#-]\}|  #|\"\"\"|'''|[\"']\s*$"
_LEAST_SIMILARITY = 0.8


def may_hold_marker(text: str) -> bool:
    """A cheap test of whether the text is worth lexing."""
    lowered = text.lower()
    return any(word in lowered for word in vocabulary.MARKERS) and bool(
        re.search(f"{_MARKER}|{vocabulary.OPENING_MARKERS}", text)
    )


def marker_in(line: str, previous: str = "") -> str | None:
    """The first marker with the words that follow it, spaced evenly: the same text wherever the marker moves.

    `previous` is the comment on the line above, where a sentence about a marker may have begun.
    """
    from activemd.checks.code.todos.mentions import is_mention

    spans = [found.span() for found in re.finditer(_MARKER, line)]
    for start, end in spans + [found.span(1) for found in re.finditer(_OPENING, line)]:
        if not is_mention(line[:start], line[start:end], line[end:], previous):
            return _normalised(line[start:])
    return None


def is_reworded(old: str, new: str) -> bool:
    """Whether it is the same marker after a small edit, such as a renamed function or a corrected word."""
    from difflib import SequenceMatcher

    was, now = (re.sub(r"^\W?\w+\W*", "", marker)[:150] for marker in (old, new))
    return old[:3].lower() == new[:3].lower() and SequenceMatcher(None, was, now).ratio() >= _LEAST_SIMILARITY


def documents_a_name(marker: str, source: str) -> bool:
    """Whether it is a docstring's line such as `todo: the item`, about a parameter or field of that name."""
    name = re.match(f"({vocabulary.MARKERS_AS_NAMES}):", marker)
    return bool(name and _has_parameter(source, name[1]))


def names_its_subject(marker: str, path: str, lines: list[str], number: int) -> bool:
    """Whether it opens a doc comment with the name of its module, class or function, as `todo: a task list`."""
    name = re.match(f"(?i)({vocabulary.MARKERS_AS_NAMES}): ", marker)
    if not name or name[1].isupper():
        return False
    above = "\n".join([*lines[: number - 1], lines[number - 1].partition(marker[:5])[0]])
    opener = re.search(r"(?:[rRuU]?(?:\"{3}|'{3})|/\*\*)[\s*]*\Z", above)
    if not opener:
        return False
    code = re.sub(r"(?m)^#.*", "", above[: opener.start()]).strip()
    module = name_of(folder_of(path)) if stem_of(path) in ("__init__", "__main__", "index") else stem_of(path)
    if not code and module.lower() == name[1].lower():
        return True
    below = "\n".join(lines[number - 1 : number + 20]).partition("*/")[2].lstrip()
    # A `/**` comment stands above its definition, and a docstring below it.
    definition = below.partition("\n")[0] if "/" in opener[0] else code.rpartition("\n")[2]
    return bool(re.search(rf"\b(?:def|class|function|const|interface|type) {name[1]}\b", definition))


@lru_cache(maxsize=2)
def _has_parameter(source: str, name: str) -> bool:
    return bool(re.search(rf"def \w+\((?:[^()]{{0,500}}[\s,])?{name}\s*[:,=)]|self\.{name}\b", source))


def _normalised(text: str) -> str:
    return " ".join(re.split(_END_OF_COMMENT, text, maxsplit=1)[0].split())
