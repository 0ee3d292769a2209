"""Reads a goal's `time-log.json`."""

from __future__ import annotations

import json
from datetime import datetime, timedelta, timezone
from typing import Any

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.goal.config import RESTORE, decode_text
from activemd.policy.goal.model import TimeLog
from activemd.policy.reader.dates import read_stamp

_MOST_MS = 10**14


def read_time_log(path: str, data: bytes) -> TimeLog:
    log = read_time_log_json(path, data)
    closed = max(log["total_wall_ms"], sum(session.get("duration_ms") or 0 for session in log["sessions"]))
    running = (read_time(session["started_at"]) for session in log["sessions"] if is_open_session(session))
    return TimeLog(timedelta(milliseconds=min(closed, _MOST_MS)), next(running, None))


def read_time_log_json(path: str, data: bytes) -> dict[str, Any]:
    """The whole log. `total_wall_ms`, `sessions` and `activities` are there, and of the right types."""
    text = decode_text(path, data).text

    def corrupt(cause: str, line: int) -> CannotJudge:
        return CannotJudge(Problem(f"the time log is corrupt: {cause}", RESTORE, Source(path, line)))

    def line_of(key: str) -> int:
        return text.count("\n", 0, max(text.find(f'"{key}"'), 0)) + 1

    try:
        log = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise corrupt(getattr(error, "msg", "it cannot be read as JSON"), getattr(error, "lineno", 1)) from None
    if not isinstance(log, dict):
        raise corrupt("it is no JSON object", 1)
    if not _is_duration(log.setdefault("total_wall_ms", 0)):
        raise corrupt("total_wall_ms is no number of milliseconds", line_of("total_wall_ms"))
    for key in ("sessions", "activities"):
        entries = log.setdefault(key, [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise corrupt(f"{key} is no list of objects", line_of(key))
        if not all(_is_duration(entry.get("duration_ms") or 0) for entry in entries):
            raise corrupt(f"one of the {key} has no valid duration_ms", line_of(key))
    if any(is_open_session(each) and not read_time(each.get("started_at")) for each in log["sessions"]):
        raise corrupt("an open session has no valid started_at", line_of("sessions"))
    return log


def is_open_session(session: dict[str, Any]) -> bool:
    """One that has a duration has ended, even if it does not say when."""
    return session.get("ended_at") is None and not session.get("duration_ms")


def read_time(text: object) -> datetime | None:
    try:
        stamp = read_stamp(text) if isinstance(text, str) else None
    except ValueError:
        return None
    return stamp.earliest(timezone.utc) if stamp else None


def _is_duration(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < _MOST_MS
