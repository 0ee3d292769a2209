"""`activemd report` as JSON. Its shape is public, so fields are only ever added."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime, timezone

from activemd.cli.formats import as_json
from activemd.engine.overrides.requests import Request
from activemd.engine.overview.model import BranchState


def document(states: Sequence[BranchState], since: float | None) -> dict[str, object]:
    start = None if since is None else _time(since)
    return {"version": as_json.VERSION, "since": start, "branches": list(map(_branch, states))}


def _branch(state: BranchState) -> dict[str, object]:
    verdict = as_json.document(state.report)
    return {
        "branch": state.branch,
        "task": state.task,
        "verdict": state.report.verdict,
        "requests": [_request(wait.request, wait.command) for wait in state.waiting if wait.request],
        "waiting": [{"kind": wait.kind, "text": wait.text, "command": wait.command} for wait in state.waiting],
        "allow_command": state.allow_command,
        "worktree": state.worktree,
        "head": state.head,
        "trunk": state.is_trunk,
        "landed": state.has_landed,
        "stacked_on": state.stacked_on,
        "goal": state.goal or None,
        "phase": state.phase,
        "phase_name": state.phase_name or None,
        "commits": state.commits,
        "files_changed": sorted(file.path for file in state.files),
        "files_outside": sorted(file.path for file in state.files if file.state in ("outside", "frozen")),
        "allowed": state.allowed,
        "uncommitted": state.uncommitted,
        "uncommitted_outside": state.uncommitted_outside,
        "waivers": [waiver._asdict() for waiver in state.waivers],
        "gates": [
            {"name": gate.name, "command": gate.command or None, "required": gate.required, "state": now}
            for gate, now in state.gates
        ],
        "debt": state.debt or None,
        "next_action": state.next_action or None,
        "findings": verdict["findings"],
        "errors": verdict["errors"],
        "notes": state.notes,
    }


def _request(request: Request, command: str | None) -> dict[str, object]:
    named = {name: getattr(request, name) for name in ("id", "rule", "paths", "message", "source")}
    return named | {"when": _time(request.when), "command": command}


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, timezone.utc).isoformat(timespec="seconds")
