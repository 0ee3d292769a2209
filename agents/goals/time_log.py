"""Keeping `time-log.json`, and the report on it."""

from __future__ import annotations

import json
from collections import Counter
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from activemd.agents.goals.status import GoalState
from activemd.policy.edit.escape import cell_text, one_line
from activemd.policy.goal.model import TIME_LOG, TIME_REPORT, Goal
from activemd.policy.goal.time_log import is_open_session, read_time, read_time_log_json
from activemd.repo.files import write_atomically
from activemd.repo.worktree import DiskTree

_LONGEST_PAUSE = timedelta(hours=1)
_OURS = "activemd"


def record(root: Path, folder: str, activity: str, detail: str, started: datetime) -> None:
    """Log something that ends now. The time since our last entry counts as work too, unless it was a long pause.

    We leave no session open, since nothing may come to close it. One that the skill has open counts the time itself.
    """
    log, now = _read(root, folder), datetime.now(timezone.utc)
    sessions = log["sessions"]
    session = next(filter(is_open_session, sessions), None)
    if session is None:
        last = read_time(sessions[-1].get("ended_at")) if sessions and sessions[-1].get("end_reason") == _OURS else None
        if last is None or not timedelta() <= started - last <= _LONGEST_PAUSE:
            sessions.append({"session_id": f"s-{now.timestamp() * 1000:.0f}", "started_at": _iso(last := started)})
        session, added = sessions[-1], _ms(now.replace(microsecond=0) - last.replace(microsecond=0))
        session.update(ended_at=_iso(now), duration_ms=(session.get("duration_ms") or 0) + added, end_reason=_OURS)
        log["total_wall_ms"] += added
    times = {"started_at": _iso(started), "ended_at": _iso(now), "duration_ms": _ms(now - started)}
    log["activities"].append({"activity": activity, "detail": detail, **times, "session_id": session.get("session_id")})
    log.update(started_at=log.get("started_at") or _iso(started), updated_at=_iso(now), by_activity_ms=_totals(log))
    write_atomically(root / folder / TIME_LOG, (json.dumps(log, indent=2) + "\n").encode())


def write_report(root: Path, state: GoalState, goal: Goal) -> str:
    """Returns its path."""
    folder = goal.path.rpartition("/")[0]
    log, hours, spent = _read(root, folder), state.terms.max_hours, state.spent
    facts = [
        ("Status", goal.status),
        *([("Blocker", goal.blocker)] if goal.blocker else []),
        ("Criteria ticked", f"{sum(each.ticked for each in goal.criteria)} of {len(goal.criteria)}"),
        ("Iterations", f"{state.iteration} of {state.terms.max_iterations.amount:.0f}"),
        ("Time", _clock(_ms(state.elapsed)) + (f" of {hours.amount:g} h" if hours else "")),
        ("Budget", f"spent: {spent.text}" if spent else "not spent"),
    ]
    activities = [(name, _clock(ms)) for name, ms in Counter(_totals(log)).most_common() if ms]
    sessions = [
        (str(each.get("started_at")), "still open" if is_open_session(each) else _clock(each.get("duration_ms") or 0))
        for each in log["sessions"]
    ]
    text = f"# Time report: {one_line(goal.id)}\n\nWritten on {_iso(datetime.now(timezone.utc))}, from `{TIME_LOG}`.\n"
    text += _table("Outcome", ("Measure", "Value"), facts) + _table("Activities", ("Activity", "Time"), activities)
    text += _table("Sessions", ("Start", "Time"), sessions)
    write_atomically(root / folder / TIME_REPORT, text.encode("utf-8", "replace"))
    return f"{folder}/{TIME_REPORT}"


def _read(root: Path, folder: str) -> dict[str, Any]:
    path = f"{folder}/{TIME_LOG}"
    data = DiskTree(root).read(path)
    empty = {"goal_id": folder.rpartition("/")[2], "started_at": None, "updated_at": None}
    return read_time_log_json(path, json.dumps(empty).encode() if data is None else data)


def _totals(log: dict[str, Any]) -> dict[str, int]:
    known = log.get("by_activity_ms")
    totals = dict.fromkeys(known if isinstance(known, dict) else (), 0)
    for entry in log["activities"]:
        name = str(entry.get("activity") or "other")
        totals[name] = totals.get(name, 0) + (entry.get("duration_ms") or 0)
    return totals


def _table(heading: str, header: tuple[str, str], rows: list[tuple[str, str]]) -> str:
    lines = [f"| {cell_text(a)} | {cell_text(b)} |" for a, b in (header, *rows)]
    return "\n".join(["", f"## {heading}", "", lines[0], "|---|---|", *lines[1:], ""]) if rows else ""


def _iso(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _ms(time: timedelta) -> int:
    return max(0, round(time.total_seconds() * 1000))


def _clock(milliseconds: float) -> str:
    minutes, seconds = divmod(round(milliseconds / 1000), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
