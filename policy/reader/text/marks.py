"""Whether a text marks something as current, finished or open, or as not in force."""

from __future__ import annotations

import re

from activemd.policy.reader.text.lookup import look_up
from activemd.policy.reader.text.plain import LONGEST_LABEL, is_struck, parts, unnumbered, words_without_numbers
from activemd.policy.words.grammar import ABOUT, FILLERS
from activemd.policy.words.labels import SECTIONS
from activemd.policy.words.lists import AREAS, PERMITS
from activemd.policy.words.phases import ARCHIVED, BEFORE_DATE, MARKS, NEXT, NOT_IN_FORCE, PHASES, SYMBOLS

_BEFORE_DATE = rf"\b(?:{BEFORE_DATE})\s+#?\d"
_SAYS_NO_MORE = NOT_IN_FORCE | PHASES | FILLERS


def word_mark(text: str) -> str:
    """`current`, `finished` or `open` if the text says just that, perhaps with a date."""
    said = words_without_numbers(re.split(_BEFORE_DATE, text)[0])
    return look_up(" ".join(said), MARKS)


def has_symbol(text: str, name: str) -> bool:
    """Whether the text holds one of the `SYMBOLS` of that name."""
    return not set(SYMBOLS[name]).isdisjoint(text)


def mark_in(text: str) -> str:
    """The mark on a heading, a line or a status value. Words count before symbols."""
    line = text[:LONGEST_LABEL].partition("\n")[0]
    if is_struck(line):
        return "finished"
    pieces = parts(re.sub(r"(?<=\d)\s|[^\x00-\u036f]", "|", line))
    if marks := list(filter(None, map(word_mark, pieces))):
        return marks[-1]
    if re.search(r"\[[xX]\]", line) or has_symbol(line, "finished"):
        return "finished"
    return "current" if has_symbol(line, "current") else ""


def says_not_in_force(label: str) -> bool:
    """Whether a heading or label says that what follows is old, an example or for later."""
    return is_struck(label) or any(map(_part_says_not_in_force, parts(unnumbered(label[:LONGEST_LABEL]))))


def _part_says_not_in_force(part: str) -> bool:
    said = words_without_numbers(part)
    if not said:
        return False
    is_next_phase = len(said) == 2 and said[0] in NEXT and said[1] in PHASES and not look_up(part, SECTIONS)
    return is_next_phase or said[0] in ARCHIVED or _names_an_old_section(said)


def _names_an_old_section(said: list[str]) -> bool:
    """Whether the words are like `Old scope`, `Former allowed modules` or `Example of a contract`."""
    if NOT_IN_FORCE.isdisjoint(said):
        return False
    rest = [word for word in said if word not in _SAYS_NO_MORE]
    if all(word in PERMITS | AREAS or look_up(word, SECTIONS) for word in rest):
        return True
    return said[0] in NOT_IN_FORCE and bool(PERMITS.intersection(rest) or ABOUT.intersection(said[1:2]))
