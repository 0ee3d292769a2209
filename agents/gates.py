"""Runs the contract's gates, or any other committed command, and says whether they are green.

A gate that has no command is green once a person has confirmed it for the content.
"""

from __future__ import annotations

import hashlib
import re
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from activemd.agents import runner
from activemd.checks.gate import evidence_key, how_to_confirm
from activemd.engine.evidence import CommandStatus, EvidenceStore
from activemd.engine.workspace import Workspace
from activemd.policy.contract import Contract, Gate
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.wording import clip, duration, shell_word, short_list
from activemd.repo import changes, scratch_index, state


class _Confirmation(NamedTuple):
    """What is stored in the place of a run. `summary` names the person."""

    summary: str
    passed: bool = True


def evidence_records(workspace: Workspace) -> EvidenceStore:
    """The stored runs. Their `status(command)` is green, red, stale or never run, for the working tree."""
    return EvidenceStore(workspace.git, workspace.in_force, workspace.bookkeeping)


def run_with_evidence(
    workspace: Workspace, name: str, command: str, timeout: float | None, watcher: runner.Watcher, key: str = ""
) -> tuple[runner.CommandResult, CommandStatus]:
    """Run a shell command at the root and keep the evidence. It can pass and be stale, if files changed meanwhile.

    `name` names the log. Without a `timeout`, the contract's holds. The evidence is kept under `key`, else under
    the command. The caller vouches that the command is committed.
    """
    require_writable(workspace)
    seconds = timeout or workspace.in_force.settings.gate_timeout.total_seconds()
    evidence, log = evidence_records(workspace), log_path(workspace, name)
    result = evidence.record(key or command, lambda: runner.run(command, workspace.git.root, log, seconds, watcher))
    return result, evidence.status(key or command)


def require_writable(workspace: Workspace) -> None:
    """Raise CannotJudge if evidence cannot be stored. It has no other place, since an agent could write to that."""
    if scratch_index.is_read_only(workspace.git):
        fix = (
            "run it again outside the sandbox, by itself, with no pipe or redirection; if you may not, stop and ask "
            'the user to run it, or to allow it as activemd\'s docs/gates.md says under "In a sandbox"'
        )
        raise CannotJudge(Problem("the git folder is read-only here, so no evidence can be kept", fix))


def log_path(workspace: Workspace, name: str) -> Path:
    """The log for a name, under the git folder. A hash keeps apart names that differ only in punctuation."""
    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:60]
    mark = "" if plain == name.lower() else "-" + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
    return state.state_folder(workspace.git.git_dir) / "logs" / f"{plain or 'gate'}{mark}.log"


def label(contract: Contract, gate: Gate) -> str:
    """A gate's name. If the task and the standing contract both use it, the task's says whose it is."""
    task, standing_names = contract.task, (each.name.casefold() for each in contract.standing.gates)
    is_shared = task and gate in task.rules.gates and gate.name.casefold() in standing_names
    return f"{gate.name} (task)" if is_shared else gate.name


def gates_to_run(workspace: Workspace, name: str | None) -> list[Gate]:
    """The required gates in order, up to the last with that name. Those with the name may be optional."""
    gates = _committed_gates(workspace)
    if name is None:
        return [gate for gate in gates if gate.required] or gates
    last = _index_of(name, gates)
    return [gate for gate in gates[: last + 1] if gate.required or gate.name.casefold() == name.casefold()]


def run_gate(
    workspace: Workspace, gate: Gate, timeout: float | None, watcher: runner.Watcher
) -> tuple[runner.CommandResult, CommandStatus]:
    """Run one gate and keep the evidence. Without a `timeout`, the gate's own holds."""
    name, key = label(workspace.in_force, gate), evidence_key(workspace.in_force, gate)
    return run_with_evidence(workspace, name, gate.command, timeout or gate.timeout, watcher, key)


def confirm(workspace: Workspace, names: Sequence[str]) -> list[Gate]:
    """Store that the person has checked these gates on the working tree. The caller vouches that it is a person."""
    from activemd.engine.overrides.give import person_name

    gates = _committed_gates(workspace)
    confirmed = list(dict.fromkeys(gate for name in names for gate in _without_command(name, gates)))
    require_writable(workspace)
    result = _Confirmation(f"confirmed by {person_name(workspace.git) or 'a person'}")
    evidence = evidence_records(workspace)
    for gate in confirmed:
        evidence.record(evidence_key(workspace.in_force, gate), lambda: result)
    return confirmed


def _without_command(name: str, gates: list[Gate]) -> list[Gate]:
    """The gates of that name that have no command. Raises CannotJudge if there is none."""
    last = gates[_index_of(name, gates)]
    if found := [gate for gate in gates if gate.name.casefold() == name.casefold() and not gate.command]:
        return found
    message = f'the gate "{last.name}" has a command, so only a run can make it green'
    raise CannotJudge(Problem(message, f"activemd gate run {shell_word(last.name)}", last.source))


def tested_but_not_staged(workspace: Workspace, evidence: EvidenceStore, green: list[Gate]) -> Sequence[str]:
    """The files that green gates tested in another state than the staged one, if a commit will need those gates."""
    settings = workspace.in_force.settings
    if not green or not (settings.gates_before_commit or settings.phase_advance == "gates"):
        return ()
    try:
        staged = changes.staged(workspace.git, workspace.head)
    except CannotJudge:  # a conflict: nothing can be committed yet
        return ()
    return evidence.status_for(staged, evidence_key(workspace.in_force, green[0])).changed


def _committed_gates(workspace: Workspace) -> list[Gate]:
    contract = workspace.in_force
    if not workspace.contract_is_committed:
        message = "gate commands run only from a committed contract"
        raise CannotJudge(Problem(message, "read its commands, then commit it", Source(contract.path)))
    if not contract.gates:
        raise no_gates_error(workspace)
    return list(contract.gates)


def _index_of(name: str, gates: list[Gate]) -> int:
    names = [gate.name.casefold() for gate in gates]
    if name.casefold() not in names:
        fix = f"name one of: {short_list(dict.fromkeys(gate.name for gate in gates))}"
        raise CannotJudge(Problem(f'the committed contract has no gate "{name}"', fix, gates[0].source))
    return len(names) - 1 - names[::-1].index(name.casefold())


def no_gates_error(workspace: Workspace) -> CannotJudge:
    fix = "add a `## Gate order` section with a line such as ``1. unit: `pytest -q` ``, and commit it"
    contract, message = workspace.in_force, "the committed contract has no gate"
    if contract.task:
        return CannotJudge(Problem(f"{message}, nor has the task", fix, Source(contract.task.rules.path)))
    return CannotJudge(Problem(message, fix, Source(contract.path)))


def gate_status(workspace: Workspace, gate: Gate) -> CommandStatus:
    return evidence_records(workspace).status(evidence_key(workspace.in_force, gate))


def gate_statuses(workspace: Workspace, evidence: EvidenceStore | None = None) -> list[tuple[Gate, CommandStatus]]:
    """The status of each gate."""
    evidence, contract = evidence or evidence_records(workspace), workspace.in_force
    return [(gate, evidence.status(evidence_key(contract, gate))) for gate in contract.gates]


def summary_lines(workspace: Workspace) -> list[str]:
    """One line for each gate."""
    return status_lines(workspace, gate_statuses(workspace))


def status_lines(workspace: Workspace, known: list[tuple[Gate, CommandStatus]]) -> list[str]:
    """One line for each gate, from statuses that are already `known`."""
    found = dict(known)
    return [
        f"{label(workspace.in_force, gate)}{'' if gate.required else ' (optional)'}: "
        + describe_gate(gate, found.get(gate, CommandStatus("never run")))
        for gate in workspace.in_force.gates
    ]


def describe_gate(gate: Gate, status: CommandStatus) -> str:
    """A gate's status in words, with its command, or with who has confirmed it or how a person can."""
    if gate.command:
        return f"{describe(status)} - `{clip(gate.command, 200)}`"
    if status.green and status.run:
        return f"{describe(status)} - {status.run.summary}"
    return f"{describe(status) if status.run else 'not confirmed'} - {how_to_confirm([gate])}"


def describe(status: CommandStatus) -> str:
    """A status in words, with its age or with the files that made it stale."""
    if status.run is None:
        return status.colour
    if status.colour != "stale":
        age = timedelta(seconds=max(0, time.time() - status.run.when))
        when = "just now" if age < timedelta(minutes=1) else f"{duration(age)} ago"
        return f"{status.colour} ({when})" if status.green else f"red ({status.run.summary}, {when})"
    if status.run.edited:
        return f"stale ({short_list(status.run.edited, 3)} changed while it ran)"
    return f"stale ({short_list(status.changed, 3)} changed since)" if status.changed else "stale"
