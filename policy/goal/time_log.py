"""Reads a goal's `time-log.json`."""

from __future__ import annotations

import json
from datetime import datetime, timedelta, timezone
from typing import Any

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.goal.config import RESTORE, decode_text
from activemd.policy.goal.model import TimeLog
from activemd.policy.reader.fields.dates import read_stamp

_MOST_MS = 10**14


def read_time_log(path: str, data: bytes) -> TimeLog:
    """Read how much time has been worked. Raises CannotJudge if the log is corrupt."""
    log = read_time_log_json(path, data)
    closed = max(log["total_wall_ms"], sum(session.get("duration_ms") or 0 for session in log["sessions"]))
    running = (read_time(session["started_at"]) for session in log["sessions"] if is_open_session(session))
    return TimeLog(timedelta(milliseconds=min(closed, _MOST_MS)), next(running, None))


def read_time_log_json(path: str, data: bytes) -> dict[str, Any]:
    """The whole log as JSON, with `total_wall_ms`, `sessions` and `activities` present and of the right types."""
    text = decode_text(path, data).text
    try:
        log = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _corrupt(path, getattr(error, "msg", "it cannot be read as JSON"), getattr(error, "lineno", 1)) from None
    if not isinstance(log, dict):
        raise _corrupt(path, "it is no JSON object", 1)
    for key, empty in (("total_wall_ms", 0), ("sessions", []), ("activities", [])):
        log.setdefault(key, empty)
    if fault := _first_fault(log):
        key, cause = fault
        raise _corrupt(path, cause, text.count("\n", 0, max(text.find(f'"{key}"'), 0)) + 1)
    return log


def _corrupt(path: str, cause: str, line: int) -> CannotJudge:
    return CannotJudge(Problem(f"the time log is corrupt: {cause}", RESTORE, Source(path, line)))


def _first_fault(log: dict[str, Any]) -> tuple[str, str] | None:
    """The first key with a bad value, and what is wrong with it."""
    if not _is_duration(log["total_wall_ms"]):
        return "total_wall_ms", "total_wall_ms is no number of milliseconds"
    for key in ("sessions", "activities"):
        if not _is_list_of_objects(log[key]):
            return key, f"{key} is no list of objects"
        if not all(_is_duration(entry.get("duration_ms") or 0) for entry in log[key]):
            return key, f"one of the {key} has no valid duration_ms"
    if not all(read_time(session.get("started_at")) for session in filter(is_open_session, log["sessions"])):
        return "sessions", "an open session has no valid started_at"
    return None


def _is_list_of_objects(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(entry, dict) for entry in value)


def is_open_session(session: dict[str, Any]) -> bool:
    """Whether a session still runs. One that has a duration has ended, even if it does not say when."""
    return session.get("ended_at") is None and not session.get("duration_ms")


def read_time(text: object) -> datetime | None:
    """The time that a JSON value holds, if any. One with no zone is in UTC."""
    try:
        stamp = read_stamp(text) if isinstance(text, str) else None
    except ValueError:
        return None
    return stamp.earliest(timezone.utc) if stamp else None


def _is_duration(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < _MOST_MS
