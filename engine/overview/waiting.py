"""Says what on a branch waits for a person."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from activemd.checks.gate import confirm_command
from activemd.checks.scope import closed_by_standing
from activemd.engine.overrides.requests import Request, grant_command
from activemd.engine.overview.facts import BranchFacts
from activemd.engine.overview.model import BranchState, Wait
from activemd.policy.contract import Contract
from activemd.policy.handoff.loading import open_handoffs
from activemd.policy.wording import shell_word, short_list

_MOST_PATHS = 3


def of_verdict(state: BranchState, audit_command: str | None) -> Iterator[Wait]:
    report = state.report
    if report.errors:
        yield Wait("error", f"cannot be judged: {report.errors[0]}", audit_command)
    elif report.broken:
        first, more = report.broken[0], len(report.broken) - 1
        source, rest = f" ({first.source})" if first.source else "", f", and {more:,} more" if more else ""
        yield Wait("broken", f"{first.rule}: {first.message}{source}{rest}", audit_command)


def of_files(state: BranchState, facts: BranchFacts) -> Iterator[Wait]:
    """What the agent has written down for a person. Once the branch has landed, only uncommitted files count."""

    def counts(path: str) -> bool:
        return not state.has_landed or path in state.uncommitted or not facts.is_committed(path)

    for handoff in open_handoffs(facts.tree, state.branch) if state.branch else ():
        if handoff.status == "blocked-human" and counts(handoff.path):
            why = f": {handoff.blocking[0].text}" if handoff.blocking else ""
            yield Wait("handoff", f"handoff {handoff.id} is blocked-human{why} ({handoff.source()})")
    if facts.checkpoint and facts.checkpoint.waiting and counts(facts.checkpoint.path):
        yield Wait("checkpoint", state.next_action)


def of_requests(requests: Sequence[Request], for_agent: bool) -> Iterator[Wait]:
    for request in requests:
        paths = short_list(request.paths, _MOST_PATHS)
        what = paths if request.is_for_its_paths else ": ".join(filter(None, (paths, request.message)))
        text = f"request {request.id}, {request.rule}: {what}"
        yield Wait("request", text, None if for_agent else grant_command(request), request)


def of_done_task(state: BranchState) -> Iterator[Wait]:
    if not state.has_done_task or state.has_landed or state.report.verdict != "kept":
        return
    lacking = [gate.name for gate, now in state.gates if gate.required and now != "green"]
    first = [f"task {state.stacked_on} has landed"] if state.stacked_on else []
    first += [f"these gates are green: {short_list(lacking)}"] if lacking else []
    yield Wait("done", f"task {state.task} is done and can land" + (f" once {' and '.join(first)}" if first else ""))


def of_gates(state: BranchState, for_agent: bool) -> Iterator[Wait]:
    """The gates that nobody has confirmed, once the task is done or the required commands have all passed."""
    is_done = state.has_done_task
    have_passed = {now for gate, now in state.gates if gate.required and gate.command} == {"green"}
    by_hand = [gate for gate, now in state.gates if not gate.command and now != "green" and (gate.required or is_done)]
    if by_hand and (is_done or have_passed) and not state.has_landed:
        # A confirmation counts only in the worktree where it is given.
        command = state.worktree and f"cd {shell_word(state.worktree)} && {confirm_command(by_hand)}"
        names = ", ".join(gate.name for gate in by_hand)
        yield Wait("gate", f"only a person can judge: {names}", None if for_agent else command)


def allow_command(contract: Contract | None, requests: Sequence[Request], word: Callable[[str], str]) -> str | None:
    """The command that would spare further requests for the same paths, if widening the task can.

    `word` gives a path as it is typed in the current folder.
    """
    if contract is None or contract.task is None:
        return None
    asked = (
        path for each in requests if each.rule == "scope" and each.kind in ("edit", "commit") for path in each.paths
    )
    paths = [path for path in dict.fromkeys(asked) if not closed_by_standing(contract, path)]
    if not paths:
        return None
    words = list(map(word, paths))
    listed = " ".join(words) if len(words) <= _MOST_PATHS else "PATH..."
    return f"activemd task allow {listed} --task {shell_word(contract.task.name)} --reason '<reason>'"
