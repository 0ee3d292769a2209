"""Running the contract's gates, or any other committed command, and saying how they stand."""

from __future__ import annotations

import hashlib
import re
import time
from datetime import timedelta
from pathlib import Path

from activemd.agents import runner
from activemd.checks.gate import evidence_key
from activemd.engine.current import Current
from activemd.engine.evidence import Records, Status
from activemd.policy.contract import Gate
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.wording import clip, some, span
from activemd.repo import rehearsal, state


def evidence_records(current: Current) -> Records:
    """Ask it `.status(command)`: green, red, stale or never run, for the working tree."""
    return Records(current.git, current.in_force, current.bookkeeping)


def run_and_record(
    current: Current, name: str, command: str, timeout: float | None, watcher: runner.Watcher, key: str = ""
) -> tuple[runner.CommandResult, Status]:
    """Run a shell command at the root and keep the evidence. It can pass and be stale, if files changed meanwhile.

    `name` names the log. Without a `timeout`, the contract's holds. The evidence is kept under `key`, else under
    the command. The caller vouches that the command is committed.
    """
    if rehearsal.is_read_only(current.git):
        fix = "in a sandbox, ask the user to let this command run outside it"
        raise CannotJudge(Problem("the git folder is read-only here, so no evidence can be kept", fix))
    seconds = timeout or current.in_force.settings.gate_timeout.total_seconds()
    evidence, log = evidence_records(current), log_file(current, name)
    outcome = evidence.record(key or command, lambda: runner.run(command, current.git.root, log, seconds, watcher))
    return outcome, evidence.status(key or command)


def log_file(current: Current, name: str) -> Path:
    plain = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")[:60]
    mark = "" if plain == name.lower() else "-" + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
    return state.state_folder(current.git.git_dir) / "logs" / f"{plain or 'gate'}{mark}.log"


def gates_to_run(current: Current, name: str | None) -> list[Gate]:
    """The required gates in order, up to the named one, which may be optional."""
    contract = current.in_force
    if not all(map(current.tree.entry, filter(None, (*contract.files, current.library.named)))):
        message = "gate commands run only from a committed contract"
        raise CannotJudge(Problem(message, "read its commands, then commit it", Source(contract.path)))
    gates = list(contract.gates)
    if not any(gate.command for gate in gates):
        raise no_gates_error(current)
    if name is None:
        return [gate for gate in gates if gate.required] or gates
    at = next((at for at, gate in enumerate(gates) if gate.name.casefold() == name.casefold()), None)
    if at is None:
        fix = f"name one of: {some(gate.name for gate in gates)}"
        raise CannotJudge(Problem(f'the committed contract has no gate "{name}"', fix, gates[0].source))
    return [*(gate for gate in gates[:at] if gate.required), gates[at]]


def no_gates_error(current: Current) -> CannotJudge:
    fix = "add a `## Gate order` section with a line such as ``1. unit: `pytest -q` ``, and commit it"
    return CannotJudge(Problem("the committed contract has no gate with a command", fix, Source(current.in_force.path)))


def statuses(current: Current, evidence: Records | None = None) -> list[tuple[Gate, Status]]:
    """Of the gates that have a command."""
    evidence, contract = evidence or evidence_records(current), current.in_force
    return [(gate, evidence.status(evidence_key(contract, gate))) for gate in contract.gates if gate.command]


def summary(current: Current) -> list[str]:
    """One line for each gate."""
    return status_lines(current, statuses(current))


def status_lines(current: Current, known: list[tuple[Gate, Status]]) -> list[str]:
    found = dict(known)
    return [
        f"{gate.name}{'' if gate.required else ' (optional)'}: "
        + (f"{describe(found[gate])} - `{clip(gate.command, 200)}`" if gate in found else "for a person to judge")
        for gate in current.in_force.gates
    ]


def describe(status: Status) -> str:
    if status.run is None:
        return status.colour
    if status.colour != "stale":
        age = timedelta(seconds=max(0, time.time() - status.run.when))
        when = "just now" if age < timedelta(minutes=1) else f"{span(age)} ago"
        return f"{status.colour} ({when})" if status.green else f"red ({status.run.summary}, {when})"
    if status.run.edited:
        return f"stale ({some(status.run.edited, 3)} changed while it ran)"
    return f"stale ({some(status.changed, 3)} changed since)" if status.changed else "stale"
