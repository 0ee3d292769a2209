"""`activemd report` as Markdown. A branch's block is also a part of the job summary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from activemd.cli.formats.branches_text import headline
from activemd.cli.formats.markdown import MOST_BYTES, code, items, text, waiver_list, within
from activemd.engine.overview.model import BranchState, ChangedPath, Wait
from activemd.policy.wording import count, printable, short_list

_MOST_PATTERNS = 50


def document(states: Sequence[BranchState], since: float | None) -> Iterator[str]:
    share = MOST_BYTES // min(len(states) or 1, 50) - 100
    blocks = (line for state in states for line in within(block(state), share))
    return within((f"### activemd: {headline(states, since)}", "", *blocks), MOST_BYTES)


def block(state: BranchState) -> Iterator[str]:
    yield from (f"#### {code(state.name)}: {'landed' if state.is_over else state.report.verdict}", "")
    if state.is_over:
        return
    lasting = [f"to allow it for the whole task: {_command(state.allow_command)}"] if state.allow_command else []
    yield from items("Waits for a person", [*map(_wait, state.waiting), *lasting])
    facts = [f"- **{label}:** {value}" for label, value in _facts(state).items() if value]
    yield from (*(["**Work**", ""] if state.waiting else []), *facts, "")
    yield from waiver_list(state.waivers)
    yield from items(f"Files changed: {len(state.files):,}", list(map(_file, state.files)))


def _facts(state: BranchState) -> dict[str, str]:
    stacked = f", stacked on {code(state.stacked_on)}" if state.stacked_on else ""
    outside = short_list(map(code, state.uncommitted_outside))
    gates = (f"{text(gate.name)}{'' if gate.required else ' (optional)'}: {now}" for gate, now in state.gates)
    return {
        "Task": code(state.task) + stacked if state.task else "",
        "Goal": text(state.goal),
        "Phase": text(state.phase_label.removeprefix("phase ")),
        "Commits": f"{state.commits:,}",
        "Allowed files": short_list(map(code, state.allowed), _MOST_PATTERNS),
        "Uncommitted": count(len(state.uncommitted), "file") + (outside and f", not allowed: {outside}")
        if state.uncommitted
        else "",
        "Gates": short_list(gates, _MOST_PATTERNS) or "none",
        "Open debt": text(state.debt) or "none",
        "Next action": text(state.next_action),
        "Note": "; ".join(map(text, state.notes)),
    }


def _wait(wait: Wait) -> str:
    label = "next action: " if wait.kind == "checkpoint" else ""
    return label + text(wait.text) + (f": {_command(wait.command)}" if wait.command else "")


def _command(command: str) -> str:
    is_plain = set(command.replace("'<reason>'", "")).isdisjoint("`<>@|[")
    return f"`{printable(command)}`" if is_plain else text(command)


def _file(file: ChangedPath) -> str:
    states = {"outside": "**outside the allowed files**", "frozen": "**frozen**"}
    allowed = f" by {code(file.pattern)}" if file.pattern and file.state == "allowed" else ""
    return f"{code(file.path)}: {states.get(file.state, file.state)}{allowed}"
