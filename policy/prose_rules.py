"""Finds the settings that would enforce a rule which a contract states only in prose."""

import re

from activemd.policy.words.prose import NUMBERS, SETTING_FOR_PROSE

_MOST_WORDS = 80


def settings_for(words: list[str]) -> list[str]:
    """The lines such as `Max files: 8` that say what these folded words do, as "at most 8 files per commit"."""
    text, lines = " ".join(words[:_MOST_WORDS]), []
    for line, (needed, pattern) in SETTING_FOR_PROSE.items():
        if not needed.isdisjoint(words) and (found := re.search(pattern, text)):
            value = found.groupdict().get("value", "").replace(" ", "")
            lines.append(line.format(NUMBERS.get(value, value)))
    return lines
