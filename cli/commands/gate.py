"""Run the contract's gates, or show how they stand. The commands come from the committed contract and task.

activemd gate run            the required gates in order, up to the first that is not green
activemd gate run NAME       the same, up to NAME, which may be an optional gate
activemd gate status         green, red, stale or never run; exit 0 only if all required gates are green
activemd gate confirm NAME   sign off a gate that has no command, for this content, as a person in your own terminal
"""

from __future__ import annotations

import argparse
import os
import sys
from datetime import datetime

from activemd.agents import checkpoint, gates
from activemd.checks.gate import confirm_command
from activemd.cli import output
from activemd.cli.arguments import add_contract, add_format, open_repository
from activemd.cli.commands.actions import add_action
from activemd.cli.live_output import watcher
from activemd.engine.audit.providers import is_on, provider_of
from activemd.engine.evidence import CommandStatus, EvidenceStore
from activemd.engine.overrides.give import require_person
from activemd.engine.overview.model import gate_state
from activemd.engine.repository import Repository
from activemd.engine.workspace import Workspace
from activemd.policy.agent import agent_variable
from activemd.policy.contract import Contract, Gate
from activemd.policy.errors import CannotJudge
from activemd.policy.task_files import TASK_FOLDER
from activemd.policy.tasks import combined
from activemd.policy.wording import short_list


def arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    running = add_action(actions, "run", "run the gates in order, and note the results in the checkpoint")
    running.add_argument("name", nargs="?", metavar="NAME", help="the last gate to run")
    running.add_argument("--timeout", type=_seconds, metavar="SECONDS", help="for each gate; default: the contract's")
    add_contract(running)
    status = add_action(actions, "status", "show each gate as green, red, stale or never run")
    add_contract(status)
    add_format(status, ("text", "json"))
    confirming = add_action(actions, "confirm", "sign off a gate that has no command, as a person")
    confirming.add_argument("names", nargs="+", metavar="NAME", help="a gate that you have checked")
    add_contract(confirming)


def run(args: argparse.Namespace) -> int:
    if args.action == "confirm":
        require_person(os.environ, "activemd gate confirm")
    with open_repository(args) as repository:
        workspace = _workspace(repository)
        if args.action == "confirm":
            return _confirm(workspace, args.names)
        return _run(workspace, args.name, args.timeout) if args.action == "run" else _status(workspace, args.format)


def _workspace(repository: Repository) -> Workspace:
    """The checkout. In a CI job for a request, the gates of the request's task are among its own."""
    workspace = Workspace(repository)
    if workspace.branch is None and workspace.tree.entry(TASK_FOLDER):
        from activemd.engine.tasks.trial_merge import task_of_request

        if task := task_of_request(workspace, os.environ):
            workspace.in_force = combined(workspace.in_force, task)
    return workspace


def _seconds(text: str) -> float:
    if not 0 < (seconds := float(text)) < float("inf"):
        raise ValueError(text)
    return seconds


def _run(workspace: Workspace, name: str | None, timeout: float | None) -> int:
    chosen = gates.gates_to_run(workspace, name)
    _note_pending_edits(workspace)
    if any(gate.command for gate in chosen):
        gates.require_writable(workspace)
    if not _run_until_not_green(workspace, chosen, timeout):
        return 1
    if name is None and (
        left := [gate.name for gate in workspace.in_force.gates if gate not in chosen and gate.command]
    ):
        output.say(f"note: an optional gate runs only when you name it: {short_list(left)}")
    unconfirmed = [gate for gate in chosen if not (gate.command or gates.gate_status(workspace, gate).green)]
    return _ask_for_confirmation(unconfirmed) if unconfirmed else 0


def _ask_for_confirmation(unconfirmed: list[Gate]) -> int:
    """Say which gates wait for a person, and return the exit code. They do not fail a CI job, which has no person."""
    names, command = short_list(gate.name for gate in unconfirmed), confirm_command(unconfirmed)
    if agent_variable(os.environ):
        fix = f"when your work is finished, stop and ask the user to check it and run `{command}`"
    elif is_on("CI", os.environ) or provider_of(os.environ):
        output.say(f"unverified: a person's confirmation stays on their machine: {names}")
        return 0
    else:
        fix = f"check it, then run `{command}`"
    output.say(f"Not green until a person confirms: {names}", f"  fix: {fix}")
    return 1


def _run_until_not_green(workspace: Workspace, chosen: list[Gate], timeout: float | None) -> bool:
    """Whether all commands were green. The checkpoint gets the results even if the run is interrupted."""
    results: dict[str, str] = {}
    try:
        for gate in chosen:
            name = gates.label(workspace.in_force, gate)
            if not gate.command:
                results[name] = "green" if gates.gate_status(workspace, gate).green else "not confirmed"
                output.say(f"{name}: {results[name]}; it has no command, so a person must judge it")
                continue
            results[name] = "interrupted"
            results[name] = _run_one(workspace, gate, name, timeout)
            if results[name] != "green":
                return False
    finally:
        if results:
            _note_in_checkpoint(workspace, ", ".join(f"{name}: {colour}" for name, colour in results.items()))
    return True


def _run_one(workspace: Workspace, gate: Gate, name: str, timeout: float | None) -> str:
    output.say(f"{name}: $ {gate.command}")
    result, status = gates.run_gate(workspace, gate, timeout, watcher(name))
    if status.green:
        output.say(f"{name}: green after {result.seconds:.1f} s")
    elif result.passed:
        fix = "run it again; if the gate itself writes these files every time, have git ignore them"
        output.say(f"{name}: {gates.describe(status)}", f"  fix: {fix}")
    else:
        output.say(f"{name}: red, {result.summary} ({gate.source})", f"  log: {result.log}")
    return status.colour


def _note_in_checkpoint(workspace: Workspace, results: str) -> None:
    """Set `last_gate`, and not `updated`: a gate run does not make the next action current."""
    try:
        if checkpoint.update_if_present(workspace, {"last_gate": f"{results} ({datetime.now():%Y-%m-%d %H:%M})"}):
            output.say(f"Updated last_gate in {workspace.checkpoint_path}.")
    except CannotJudge as error:
        output.say(f"note: last_gate was not updated: {error}", stream=sys.stderr)


def _note_pending_edits(workspace: Workspace) -> None:
    edited = workspace.working_copy.contract
    for new, old in zip(_files(edited), _files(workspace.in_force), strict=False) if edited else ():
        if [gate.command for gate in new.gates] != [gate.command for gate in old.gates]:
            output.say(f"note: the edited gates in {new.path} do not count until they are approved and committed")


def _files(contract: Contract) -> list[Contract]:
    """The standing contract and the task, each alone."""
    return [contract.standing, *([contract.task.rules] if contract.task else [])]


def _status(workspace: Workspace, output_format: str | None) -> int:
    if not workspace.in_force.gates:
        raise gates.no_gates_error(workspace)
    evidence = gates.evidence_records(workspace)
    known = gates.gate_statuses(workspace, evidence)
    green = all(status.green for gate, status in known if gate.required)
    if output_format == "json":
        output.say_json({"version": 1, "green": green, "gates": [_as_json(*each) for each in known]})
    else:
        output.say(*gates.status_lines(workspace, known))
        _note_pending_edits(workspace)
        _note_unstaged(workspace, evidence, [gate for gate, status in known if status.green])
    return 0 if green else 1


def _confirm(workspace: Workspace, names: list[str]) -> int:
    confirmed = gates.confirm(workspace, names)
    labels = short_list(gates.label(workspace.in_force, gate) for gate in confirmed)
    output.say(f"Confirmed {labels} for the files as they are now. An edit makes that stale.")
    _note_unstaged(workspace, gates.evidence_records(workspace), confirmed)
    return 0


def _note_unstaged(workspace: Workspace, evidence: EvidenceStore, green: list[Gate]) -> None:
    if paths := gates.tested_but_not_staged(workspace, evidence, green):
        output.say(f"note: tested, but not staged as tested: {short_list(paths)}")


def _as_json(gate: Gate, status: CommandStatus) -> dict[str, object]:
    known = {"name": gate.name, "command": gate.command or None, "required": gate.required}
    return known | {"state": gate_state(gate, status), "changed": status.changed, "source": str(gate.source)}
