"""`activemd report` for a terminal. It takes the fullest layout in which five branches fit a screen."""

import os
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from activemd.cli.formats.columns import COLUMNS, ItemList, Part, item_list, line, width
from activemd.engine.overview.model import BranchState, Wait
from activemd.engine.overview.waivers import Waiver
from activemd.policy.wording import count

_SHORT_SCREEN, _TALL_SCREEN = 24, 40
_BLOCKS_ON_A_SCREEN = 6
"""Five branches and their trunk."""
_NARROWEST = 45
_ALLOW = "To allow a path for a whole task: activemd task allow PATH --task NAME --reason '<reason>'"


class _Layout(NamedTuple):
    """How many of a branch's waits and waivers get a line. `is_packed` puts several facts on each line."""

    waits: int
    waivers: int
    is_packed: bool = True
    has_own_allow: bool = True


_ROOMY = _Layout(20, 10, is_packed=False)
_PACKED = (
    *(_Layout(20, waivers) for waivers in (10, 5, 3, 2, 1)),
    *(_Layout(waits, 1, has_own_allow=False) for waits in range(20, 0, -1)),
)


def lines(states: Sequence[BranchState], since: float | None) -> list[str]:
    tallest = _TALL_SCREEN * max(len(states), _BLOCKS_ON_A_SCREEN) // _BLOCKS_ON_A_SCREEN
    for layout, most in ((_ROOMY, _SHORT_SCREEN), *((each, tallest) for each in _PACKED)):
        found = [headline(states, since), *(each for state in states for each in _block(state, layout))]
        found += [_ALLOW] if not layout.has_own_allow and any(state.allow_command for state in states) else []
        if len(found) <= most:
            break
    return found


def headline(states: Sequence[BranchState], since: float | None) -> str:
    needing = sum(bool(state.waiting) for state in states)
    period = "" if since is None else f" since {datetime.fromtimestamp(since):%Y-%m-%d %H:%M}"
    listed = f"{len(states):,} branch{'' if len(states) == 1 else 'es'}{period}"
    return f"{listed}, {needing:,} waiting for a person" if needing else f"{listed}, nothing waits for a person"


def _block(state: BranchState, layout: _Layout) -> Iterator[str]:
    yield from [] if layout.is_packed else [""]
    if state.is_over:
        yield line("", [f"{state.name}: landed, or has no commits of its own", _place(state), *state.notes])
        return
    is_brief = layout.is_packed and state.is_trunk and not (state.commits or state.uncommitted or state.waiting)
    notes = "; ".join(state.notes)
    yield line("", [*_heading(state), notes if is_brief else ""])
    yield from _waits_and_waivers(state, layout)
    *first, last = _facts(state)
    for group in [last] if is_brief else [*first, [*last, notes and f"note: {notes}"]]:
        facts = list(filter(None, group))
        yield from (line("  ", each) for each in ([facts] if layout.is_packed else [[f] for f in facts]) if each)


def _waits_and_waivers(state: BranchState, layout: _Layout) -> Iterator[str]:
    yield from map(_wait, state.waiting[: layout.waits])
    if state.allow_command and layout.has_own_allow:
        yield f"    or for the whole task: {state.allow_command}"
    yield from map(_waiver, state.waivers[: layout.waivers])
    hidden = {"waiting": len(state.waiting) - layout.waits, "waived": len(state.waivers) - layout.waivers}
    if more := [f"{number:,} more {what}" for what, number in hidden.items() if number > 0]:
        yield f"  and {', '.join(more)}; --format json lists all"


def _heading(state: BranchState) -> list[Part]:
    stacked = f" (stacked on {state.stacked_on})" if state.stacked_on else ""
    task = ", ".join(filter(None, (state.task and f"task {state.task}{stacked}", state.phase_label)))
    commits = count(state.commits, "unpushed commit" if state.is_trunk else "commit")
    work = [commits] if state.commits or not state.is_trunk else []
    work += [f"{len(state.uncommitted):,} uncommitted"] if state.uncommitted else []
    return [ItemList("", [state.name], f": {state.report.verdict}"), task, ", ".join(work), _place(state)]


def _place(state: BranchState) -> str:
    if state.worktree is None:
        return ""
    return "here" if (path := os.path.relpath(state.worktree)) == "." else f"in {min(path, state.worktree, key=len)}"


def _facts(state: BranchState) -> list[list[Part]]:
    """The facts, in the groups that may share a line. A crowded screen has only the last of an idle trunk."""
    marked = [file.path + ("" if file.state == "allowed" else f" ({file.state})") for file in state.files]
    gates = [f"{gate.name} {now}" for gate, now in sorted(state.gates, key=lambda each: each.state == "green")]
    is_shown = any(wait.kind == "checkpoint" for wait in state.waiting)
    about: list[Part] = [state.goal and f"goal: {state.goal}", item_list("gates: ", gates)]
    changed, allowed = (
        item_list(f"{count(len(marked), 'file')} changed: ", marked),
        item_list("allowed: ", state.allowed),
    )
    outside = item_list("uncommitted, not allowed: ", state.uncommitted_outside)
    return [
        *([[outside, changed], [*about, allowed]] if outside else [about, [changed, allowed]]),
        ["" if is_shown else state.next_action and f"next: {state.next_action}", state.debt and f"debt: {state.debt}"],
    ]


def _wait(wait: Wait) -> str:
    """A wait on one line. Its command stays whole, even if the line gets too long."""
    command = f" -> {wait.command}" if wait.command else ""
    paths = wait.request.paths if wait.request and wait.request.is_for_its_paths else ()
    if wait.request and wait.request.rule == "contract":
        # Nobody should grant a change to the rules without having seen it whole.
        return f"  ! {wait.text}{command}"
    what = ItemList(f"{wait.text.partition(': ')[0]}: ", paths) if paths else wait.text
    return line("  ! ", [what], max(COLUMNS - width(command), _NARROWEST)) + command


def _waiver(waiver: Waiver) -> str:
    by = f"by {waiver.author}{', signed' if waiver.verified else ''}: {waiver.reason}"
    return line("  ", [ItemList(f"waived: {', '.join(waiver.rules)} ", waiver.paths), by])
