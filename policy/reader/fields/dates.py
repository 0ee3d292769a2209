"""Dates and times as people write them."""

from __future__ import annotations

import re
from datetime import datetime, timedelta, timezone

from activemd.policy.checkpoint import Timestamp
from activemd.policy.reader.text.plain import plain, words_of
from activemd.policy.words.checkpoint import AFTER_TIME, BEFORE_MONTH, BEFORE_TIME, DAY_ENDINGS, MONTH_OF, ZONES

_NAME, _DAY, _YEAR = r"(?P<name>[^\W\d_]{3,9})\.?", rf"(?P<day>\d\d?)(?:{DAY_ENDINGS}|\.)?", r"(?P<year>\d{4})"
_FORMS = (
    rf"(?<!\d){_YEAR}[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)(?!\d)日?",
    r"(?<![\d.])(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4}|\d\d)(?![\d])",
    r"(?<!\d)(?P<first>\d\d?)[/-](?P<second>\d\d?)[/-](?P<year>\d{4}|\d\d)(?!\d)",
    rf"(?<!\d){_DAY}[ -](?:(?:{BEFORE_MONTH}) )?{_NAME},?[ -]{_YEAR}",
    rf"\b{_NAME} {_DAY},? {_YEAR}",
    rf"\b{_NAME} {_DAY}(?= \d\d:\d\d:\d\d (?:[A-Z]{{3,4}} )?{_YEAR})",
    rf"(?<!\d){_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)(?!\d)",
)
# Its groups are the hour, the minute, the second, and the first letter of AM or PM.
_TIME = (
    rf"[\s,T_(@·—–~-]{{1,4}}(?:(?:{BEFORE_TIME}) )?(\d\d?)(?::|(?<=T\d\d)-?|\.(?=\d\d (?:{AFTER_TIME})))(\d\d)"
    r"(?:[:-]?(\d\d)(?![:\d])(?:[.,]\d+)?)?"
    rf"(?: ?([AaPp])\.?[Mm]\b\.?)?(?: (?:{AFTER_TIME}))?(?: \d{{4}}(?= [+-]))?"
)
# Its groups are the name, the sign, the hours and the minutes. It has a name, a sign or both.
_ZONE = (
    rf" ?\(?(?:({'|'.join(ZONES)})(?![a-z]))?"
    r"(?: ?([+−-])(\d\d?)(?::?(\d\d))?(?![\d-]))?(?(1)|(?(2)|(?!)))"
)
_NOT_IN_CALENDAR = "is no day or time of the calendar"


def read_stamp(text: str, *, utc: bool = False) -> Timestamp | None:
    """The first date in the text, or None. Raises ValueError, with the cause, for one that cannot be trusted."""
    text = re.sub("[‐‑]", "-", plain(text[:500]))
    found = _first_date(text)
    if not found:
        return None
    day = _year_month_day(found)
    time = re.compile(_TIME).match(text, found.end())
    offset = _zone(text[time.end() :])[0] if time else None
    try:
        zone = timezone(offset) if offset is not None else timezone.utc if utc else None
        return Timestamp(datetime(*day, *(_clock(time) if time else (0, 0, 0)), tzinfo=zone), not time)
    except ValueError:
        raise ValueError(_NOT_IN_CALENDAR) from None


def date_span(text: str) -> tuple[int, int] | None:
    """Where the first date in the text stands, with its time and zone."""
    text = re.sub("[‐‑]", "-", text)
    if not (found := _first_date(text)):
        return None
    time = re.compile(_TIME).match(text, found.end())
    return found.start(), time.end() + _zone(text[time.end() :])[1] if time else found.end()


def _first_date(text: str) -> re.Match[str] | None:
    dates = (found for form in _FORMS for found in re.finditer(form, text) if _month(found) is not None)
    # Most dates are of the first form, and trying that alone spares compiling the others.
    return re.match(_FORMS[0], text) or min(dates, key=lambda each: each.start(), default=None)


def _year_month_day(found: re.Match[str]) -> tuple[int, int, int]:
    if "first" in found.groupdict():
        month, day = _month_and_day(found[0], int(found["first"]), int(found["second"]))
    else:
        month, day = _month(found) or 0, int(found["day"])
    year = int(found["year"]) + 2000 * (len(found["year"]) == 2)
    if not 1970 <= year < 9000:
        raise ValueError(_NOT_IN_CALENDAR)
    return year, month, day


def _month(found: re.Match[str]) -> int | None:
    """The month's number. It is 0 where the order of day and month is open, and None for an unknown name."""
    fields = found.groupdict()
    return MONTH_OF.get("".join(words_of(found["name"]))) if "name" in fields else int(fields.get("month", 0))


def _month_and_day(written: str, first: int, second: int) -> tuple[int, int]:
    if first != second and max(first, second) <= 12:
        raise ValueError(f"is ambiguous: {written} can be day first or month first")
    return (first, second) if first <= 12 else (second, first)


def _clock(time: re.Match[str]) -> tuple[int, int, int]:
    hour, minute, second = (int(part or 0) for part in time.groups()[:3])
    if time[4] and hour <= 12:
        hour = hour % 12 + 12 * (time[4] in "Pp")
    return hour, minute, second


def _zone(text: str) -> tuple[timedelta | None, int]:
    """The offset from UTC that the text starts with, as a number or a zone's name, and the length of that."""
    found = re.match(_ZONE, text.lower())
    if not found:
        return None, 0
    hours, minutes = (f"{found[2]}{part}".replace("−", "-") for part in (found[3], found[4] or 0))
    offset = timedelta(hours=int(hours), minutes=int(minutes)) if found[2] else timedelta(hours=ZONES[found[1]])
    return offset, found.end()
