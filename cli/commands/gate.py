"""Run the contract's gates, or show how they stand. The commands come from the committed contract and task.

activemd gate run          the required gates in order, up to the first that is not green
activemd gate run NAME     the same, up to NAME, which may be an optional gate
activemd gate status       green, red, stale or never run; exit 0 only if all required gates are green
"""

from __future__ import annotations

import argparse
import os
import sys
from datetime import datetime

from activemd.agents import checkpoint, gates
from activemd.cli import output
from activemd.cli.arguments import add_contract, add_format, open_repository
from activemd.cli.live_output import watcher
from activemd.engine.evidence import CommandStatus
from activemd.engine.repository import Repository
from activemd.engine.workspace import Workspace
from activemd.policy.contract import Contract, Gate
from activemd.policy.errors import CannotJudge
from activemd.policy.task_files import TASK_FOLDER
from activemd.policy.tasks import combined
from activemd.policy.wording import short_list


def arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    running = actions.add_parser("run", help="run the gates in order")
    running.add_argument("name", nargs="?", metavar="NAME", help="the last gate to run")
    running.add_argument("--timeout", type=_seconds, metavar="SECONDS", help="for each gate; default: the contract's")
    add_contract(running)
    status = actions.add_parser("status", help="show the evidence")
    add_contract(status)
    add_format(status, ("text", "json"))


def run(args: argparse.Namespace) -> int:
    with open_repository(args) as repository:
        workspace = _workspace(repository)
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
    if not _run_until_not_green(workspace, chosen, timeout):
        return 1
    if name is None and (
        left := [gate.name for gate in workspace.in_force.gates if gate not in chosen and gate.command]
    ):
        output.say(f"note: an optional gate runs only when you name it: {short_list(left)}")
    return 0


def _run_until_not_green(workspace: Workspace, chosen: list[Gate], timeout: float | None) -> bool:
    """Whether all were green. The checkpoint gets the results even if the run is interrupted."""
    results: dict[str, str] = {}
    try:
        for gate in chosen:
            name = gates.label(workspace.in_force, gate)
            if not gate.command:
                output.say(f"{name}: has no command, so a person must judge it")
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
        checkpoint.update_if_present(workspace, {"last_gate": f"{results} ({datetime.now():%Y-%m-%d %H:%M})"})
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
        if paths := gates.tested_but_not_staged(workspace, evidence, [gate for gate, status in known if status.green]):
            output.say(f"note: tested, but not staged as tested: {short_list(paths)}")
    return 0 if green else 1


def _as_json(gate: Gate, status: CommandStatus) -> dict[str, object]:
    known = {"name": gate.name, "command": gate.command, "required": gate.required}
    return known | {"state": status.colour, "changed": status.changed, "source": str(gate.source)}
