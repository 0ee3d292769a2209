"""Reads the time that `--since` names. Git takes any text for a time, so the text is checked here first."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from datetime import date

from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.reader.text.values import read_duration
from activemd.policy.wording import clip
from activemd.repo.git import Git

_UNIT = "(second|minute|hour|day|week|month|year)s?"
_NUMBER = "last|one|two|three|four|five|six|seven|eight|nine|ten"
_MONTHS = "january february march april may june july august september october november december"
_DAYS = "mondays tuesdays wednesdays thursdays fridays saturdays sundays"
_OTHER = "ago|at|and|now|yesterday|noon|midnight|tea|[ap]m|st|nd|rd|th|t|z|utc|gmt|[ecmp][sd]t|[cwe]es?t|[bijn]z?st"
# Git's forms, and not those of the contract's reader, which refuses 03/04/2026 as ambiguous.
_YEAR_FIRST = r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)"
_YEAR_LAST = r"\b(\d\d?)[-/.](\d\d?)[-/.]\d{2,4}\b"
_UNIX_TIME = r"@?\d{9,10}"


def read_since(git: Git, text: str) -> float:
    """The Unix time for one of our durations or one of git's dates. A day with no time counts from its start."""
    said = text.strip().lower()
    with suppress(ValueError):
        return time.time() - read_duration(said).total_seconds()
    if re.fullmatch(_UNIX_TIME, said):
        return int(said.removeprefix("@"))
    said = date.today().isoformat() if said == "today" else said
    if _is_a_time(said):
        is_a_day = not re.search(rf"[:]|\b(noon|midnight|tea|now|yesterday|{_NUMBER})\b|{_UNIT}\b|[ap]m\b", said)
        now = int(time.time())
        found = int(git.run("rev-parse", f"--since={said}{' 00:00:00' * is_a_day}").partition(b"=")[2])
        # Git answers with the present if it has understood nothing.
        if not now <= found <= time.time() or is_a_day or re.search("now|second|:", said):
            return found
    fix = 'write it like 12h, 2d, yesterday, "2 days ago", "last friday" or 2026-03-02'
    raise CannotJudge(Problem(f'--since "{clip(text, 60)}" is not a time', fix))


def _is_a_time(said: str) -> bool:
    """Whether git knows every word, and the numbers are a date, a time of day or an amount."""
    words = re.findall(r"[^\W\d]+", said)
    months, days = ([word for word in words if _is_short_for(word, names)] for names in (_MONTHS, _DAYS))
    if not all(word in (*months, *days) or re.fullmatch(f"{_UNIT}|{_NUMBER}|{_OTHER}", word) for word in words):
        return False
    if any(int(hour) > 24 or int(minute) > 59 for hour, minute in re.findall(r"(?<![\d:])(\d\d?):(\d\d)", said)):
        return False
    if found := re.search(_YEAR_FIRST, said):
        return _is_in_calendar(*map(int, found.groups()))
    if found := re.search(_YEAR_LAST, said):
        month, day = sorted(map(int, found.groups()))
        return 1 <= month <= 12 and day <= 31
    has_amount = re.search(rf"(\d|{_NUMBER})\W*({_UNIT}|{'|'.join(days) or _UNIT})", said)
    has_day = months and re.search(r"\d", said)
    return bool(has_amount or has_day or re.search(r"\d:\d\d|\d ?[ap]m|\b(now|yesterday|noon|midnight|tea)\b", said))


def _is_in_calendar(year: int, month: int, day: int) -> bool:
    try:
        return date(year, month, day).year in range(1970, 2100)
    except ValueError:
        return False


def _is_short_for(word: str, names: str) -> bool:
    return len(word) > 2 and any(name.startswith(word) for name in names.split())
