"""Which end of a log is its newest."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime

from activemd.policy.contract import Log, LogRow
from activemd.policy.reader.fields.dates import read_stamp


def newest_row(log: Log) -> LogRow | None:
    return log.rows[0 if is_newest_first(log) else -1] if log.rows else None


def is_newest_first(log: Log) -> bool:
    """Whether the log's dates show that it grows at its top. Without dates, it grows at its end."""
    first, last = _first_date(log.rows[:20]), _first_date(log.rows[:-21:-1])
    return bool(first and last and first > last)


def _first_date(rows: Iterable[LogRow]) -> datetime | None:
    for row in rows:
        try:
            if stamp := read_stamp(" | ".join(row.cells)):
                return stamp.time.replace(tzinfo=None)
        except ValueError:
            continue
    return None
