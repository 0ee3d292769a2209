"""Formats the parts of messages: lists, counts, durations and users' text."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from datetime import timedelta

# Control characters, Unicode's line and direction controls, and bytes that were not valid UTF-8.
_UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
RUNNER_COMMAND = r"(?i)##(?=(?:vso|teamcity)?\[)"
"""GitHub's runner obeys `##[`, Azure Pipelines `##vso[` and TeamCity `##teamcity[`, anywhere in a line."""


def for_ci_log(text: str) -> str:
    """The printable text, in which no CI runner finds a command."""
    return re.sub(RUNNER_COMMAND, r"#\\#", printable(text))


def printable(text: str) -> str:
    """Escape a user's text, so that it is one line and has nothing that a terminal would obey."""
    return text if text.isprintable() else re.sub(_UNPRINTABLE, lambda found: _escape(ord(found[0])), text)


def _escape(code: int) -> str:
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"


def count(number: int, noun: str) -> str:
    """A number with its noun, such as `3 files`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def short_list(items: Iterable[str], most: int = 8) -> str:
    """Join items with commas, and only count those past the first `most`."""
    listed = list(items)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def clip(text: str, most: int = 100) -> str:
    """Shorten text to at most `most` characters."""
    return text if len(text) <= most else text[: most - 3] + "..."


def duration(time: timedelta) -> str:
    """A length of time in whole minutes, hours or days."""
    minutes = int(time.total_seconds() // 60)
    if minutes < 120:
        return count(minutes, "minute")
    return count(minutes // 60, "hour") if minutes < 48 * 60 else count(minutes // (24 * 60), "day")


def closest(name: str, known: Iterable[str], likeness: float = 0.75) -> str | None:
    """The known name to suggest for a misspelt one. `likeness` is the least, from 0 to 1, that counts."""
    import difflib

    return next(iter(difflib.get_close_matches(name, known, 1, likeness)), None)


def shell_word(text: str) -> str:
    """Quote one argument of a command that we suggest, so that it is safe to paste into a shell."""
    if printable(text) == text:
        return shlex.quote(text)
    raw = text.encode("utf-8", "surrogateescape")
    return "$'" + "".join(chr(b) if 32 <= b < 127 and b not in b"'\\" else f"\\x{b:02x}" for b in raw) + "'"


def pathspec_word(path: str) -> str:
    """Quote a repository path as an argument that neither the shell nor git will expand."""
    return shell_word(f":(top,literal){path}" if re.search(r"^:|[*?\[\\]", path) else path)
