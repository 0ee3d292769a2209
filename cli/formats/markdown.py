"""Writes users' text, waivers and long lists as Markdown for GitHub."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from activemd.engine.overview.waivers import Waiver
from activemd.policy.wording import clip, printable, short_list

MOST_BYTES = 1_000_000
"""GitHub drops a step's summary that is larger than 1 MiB."""
MOST_ITEMS = 200
# An underscore inside a word is no markup. The last two would start a link.
_MARKUP = r"[\\`*\[\]<>|&~#!$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=[wW]{3})\."
_CUT = "The rest is too long for a job summary."


def text(written: str) -> str:
    """A user's text on one line, with nothing in it that is markup."""
    line = printable(clip(re.sub(r"\s*\n\s*", " ", written), 500))
    return re.sub(_MARKUP, lambda sign: f"&#{ord(sign[0])};", line)


def code(written: str) -> str:
    """A path or a name as code, or as escaped text if it has any unusual character."""
    return f"`{written}`" if re.fullmatch(r"[\w./*?{},!+=:()-][\w ./*?{},!+=:()'-]{0,499}", written) else text(written)


def items(heading: str, listed: Sequence[str]) -> Iterator[str]:
    """A list of Markdown lines under a bold heading, clipped with a count. Nothing if it is empty."""
    if listed:
        yield from (f"**{heading}**", "", *(f"- {each}" for each in listed[:MOST_ITEMS]))
        yield from [f"- and {len(listed) - MOST_ITEMS:,} more"] * (len(listed) > MOST_ITEMS)
        yield ""


def waiver_list(waivers: Iterable[Waiver]) -> Iterator[str]:
    listed = [
        f"{', '.join(each.rules)}{' for ' * bool(each.paths)}{short_list(map(code, each.paths), 5)}, "
        f"by {text(each.author)} ({'signed' if each.verified else 'unverified'}): {text(each.reason)}"
        for each in waivers
    ]
    return items("Waivers", listed)


def within(lines: Iterable[str], most_bytes: int) -> Iterator[str]:
    """As many of the lines as fit, and a line that says so if some do not."""
    room = most_bytes - len(_CUT) - 3
    for line in lines:
        room -= len(line.encode()) + 1
        if room < 0:
            yield from ("", _CUT, "")
            return
        yield line
