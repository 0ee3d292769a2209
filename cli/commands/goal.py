"""Work towards a goal in goals/ID/GOAL.md, whose end is proven by commands.

activemd goal new TEXT    write the goal, with criteria from this repository's test and lint commands
activemd goal status      its criteria, budget and next step
activemd goal verify      run the committed commands, and tick or untick; exit 0 only if every criterion holds
activemd goal pause       pause it, as a person in your own terminal
activemd goal resume      go on with a goal that is PAUSED or BLOCKED
activemd goal report      write SESSION_TIME_REPORT.md
"""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator, Mapping
from datetime import datetime, timezone

from activemd.agents import gates
from activemd.agents.goals import pause, time_log
from activemd.agents.goals.new import create_goal
from activemd.agents.goals.status import GoalState, details, goal_state, headline, next_step
from activemd.agents.goals.verify import (
    altered_commands,
    commands_to_run,
    criterion_statuses,
    log_time,
    unmet_criteria,
    update_ticks,
)
from activemd.cli import output
from activemd.cli.arguments import add_contract, add_format, open_repository
from activemd.cli.commands.actions import add_action
from activemd.cli.live_output import watcher
from activemd.engine.evidence import CommandStatus
from activemd.engine.overrides.give import require_person
from activemd.engine.repository import Repository
from activemd.engine.workspace import Workspace
from activemd.policy.discovery import GOAL_CONFIG
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.goal.loading import load_goal
from activemd.policy.goal.model import GOAL_FILE, Goal
from activemd.policy.wording import clip, short_list
from activemd.repo.worktree import DiskTree

_START_FIX = 'start one with `activemd goal new "what should be true"`'


def arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    new = add_action(actions, "new", "write a new goal and make it the active one")
    new.add_argument("text", nargs="+", metavar="TEXT", help="what should be true in the end; it is never run")
    new.add_argument("--id", help="the name of its folder; default: from TEXT")
    new.add_argument("--check", action="append", default=[], metavar="COMMAND", help="one more criterion's command")
    add_contract(new)
    helps = {
        "status": "show the goal's criteria, budget and next step",
        "verify": "run the goal's committed commands, and tick or untick its criteria",
        "report": "write SESSION_TIME_REPORT.md beside the goal",
        "pause": "pause the goal, as a person",
        "resume": "go on with a goal that is PAUSED or BLOCKED",
    }
    for name, text in helps.items():
        action = add_action(actions, name, text)
        action.add_argument("id", nargs="?", metavar="ID", help="the goal, if it is not the active one")
        add_contract(action)
        if name == "status":
            add_format(action, ("text", "json"))


def run(args: argparse.Namespace) -> int:
    if args.action == "pause":
        require_person(os.environ, "activemd goal pause")
    with open_repository(args) as repository:
        if args.action == "new":
            return _new(repository, args)
        try:
            workspace = Workspace(repository)
        except CannotJudge as error:
            # A goal may be the only contract, so having neither is not an error of its own.
            if repository.loader.named or error.problems != repository.loader.missing_error().problems:
                raise
            return _no_goal(None, args)
        return _run_on_goal(workspace, goal_state(workspace, _folder_named(args.id)), args)


def _folder_named(argument: str | None) -> str | None:
    """The goal's folder, for its id, its folder or its GOAL.md."""
    name = argument and argument.removesuffix(GOAL_FILE).strip("/").rpartition("/")[2]
    return name and f"goals/{name}"


def _run_on_goal(workspace: Workspace, state: GoalState, args: argparse.Namespace) -> int:
    if state.written.problems:
        raise CannotJudge(*state.written.problems)
    if (goal := state.written.goal) is None:
        return _no_goal(state.written.folder, args)
    if args.action in ("pause", "resume"):
        output.say((pause.pause if args.action == "pause" else pause.resume)(workspace, state, goal))
        return 0
    if args.action == "report":
        root = workspace.git.root
        output.say(f"Wrote {os.path.relpath(root / time_log.write_report(root, state, goal))}")
        return 0
    return _verify(workspace, state, goal) if args.action == "verify" else _status(workspace, state, goal, args.format)


def _new(repository: Repository, args: argparse.Namespace) -> int:
    earlier = load_goal(DiskTree(repository.git.root)).goal
    goal = create_goal(repository, " ".join(args.text), args.id, args.check)
    output.say(f"Wrote {goal.path}, and made it the active goal in {GOAL_CONFIG}")
    if earlier and earlier.status == "FAILED":
        output.say(f"note: it takes the place of {earlier.id}, which FAILED, so its commit needs a person's OK")
    if goal.criteria[0].commands:
        output.say(*(f"  {criterion.id}: {criterion.text}" for criterion in goal.criteria))
        output.say(
            "Add what else must hold, plan the phases, and commit. From ACTIVE on, its terms need an OK to change."
        )
    else:
        output.say("No test or lint command was found. Give C1 a command under Evidence Required, then commit.")
    return 0


def _no_goal(folder: str | None, args: argparse.Namespace) -> int:
    if folder:
        raise CannotJudge(_no_such_goal(folder))
    if args.action != "status":
        raise CannotJudge(Problem("no goal is active", _START_FIX))
    if args.format == "json":
        output.say_json({"version": 1, "goal": None})
    else:
        output.say(f"No goal is active: {_START_FIX}.")
    return 0


def _no_such_goal(folder: str) -> Problem:
    return Problem("there is no such goal", "restore it, or name another", Source(f"{folder}/{GOAL_FILE}"))


def _status(workspace: Workspace, state: GoalState, goal: Goal, output_format: str | None) -> int:
    if goal.begun and (problems := state.written.unverifiable()):
        raise CannotJudge(*problems)
    known = criterion_statuses(workspace, state)
    if output_format == "json":
        output.say_json({"version": 1, "goal": _as_json(workspace, state, goal, known)})
    else:
        output.say(headline(state, goal), *_criterion_lines(state, goal, known))
        output.say(*details(workspace, state, goal))
        output.say(*(f"note: {problem}; {problem.fix}" for problem in state.written.unverifiable()))
    return 0


def _criterion_lines(state: GoalState, goal: Goal, known: Mapping[str, CommandStatus]) -> Iterator[str]:
    for each in goal.criteria:
        lacking = "its command is not committed" if state.written.commands(each) else "no command"
        evidence = gates.describe(known[each.id]) if each.id in known else lacking
        yield f"  [{'x' if each.ticked else ' '}] {each.id}: {clip(each.text, 80)} - {evidence}"


def _as_json(
    workspace: Workspace, state: GoalState, goal: Goal, known: Mapping[str, CommandStatus]
) -> dict[str, object]:
    step, hours = next_step(workspace, goal), state.terms.max_hours
    return {name: getattr(goal, name) for name in ("id", "path", "title", "status", "blocker")} | {
        "iteration": state.iteration,
        "max_iterations": int(state.terms.max_iterations.amount),
        "hours": round(state.elapsed.total_seconds() / 3600, 3),
        "max_hours": hours and hours.amount,
        "over_budget": state.spent is not None,
        "next_step": step and step.text,
        "criteria": [
            {
                "id": c.id,
                "text": c.text,
                "ticked": c.ticked,
                "state": known.get(c.id, CommandStatus("never run")).colour,
            }
            for c in goal.criteria
        ],
    }


def _verify(workspace: Workspace, state: GoalState, goal: Goal) -> int:
    started = datetime.now(timezone.utc)
    _run_commands(workspace, state, goal)
    # The goal may have been edited, or committed, while its commands ran.
    workspace = Workspace(workspace.repository)
    state = goal_state(workspace, goal.folder)
    if state.written.goal is None or state.written.problems:
        raise CannotJudge(*state.written.problems or [_no_such_goal(goal.folder)])
    goal = state.written.goal
    known = criterion_statuses(workspace, state)
    unmet = unmet_criteria(state, known)
    update_ticks(workspace, state, goal, known)
    log_time(workspace, state, goal, unmet, started)
    state = goal_state(workspace, goal.folder)
    goal = state.written.goal or goal
    output.say(headline(state, goal), *_criterion_lines(state, goal, known))
    output.say(*(details(workspace, state, goal) if unmet else []), _conclusion(goal, unmet))
    return 1 if unmet else 0


def _run_commands(workspace: Workspace, state: GoalState, goal: Goal) -> None:
    commands = commands_to_run(state, goal)
    gates.require_writable(workspace)
    unproven = altered_commands(workspace, state)
    for number, (command, criteria, timeout) in enumerate(commands, 1):
        names = short_list(criteria)
        if problem := unproven.get(command):
            output.say(f"{names}: not run: {problem.message}", f"  fix: {problem.fix}")
            continue
        output.say(f"{names}: $ {command}")
        result, _ = gates.run_with_evidence(workspace, f"goal_{number}", command, timeout, watcher(names))
        if not result.passed:
            output.say(f"{names}: {result.summary}; log: {result.log}")


def _conclusion(goal: Goal, unmet: list[str]) -> str:
    if unmet:
        return f"Not met: {short_list(unmet)}."
    if phases := [phase.id for phase in goal.open_phases]:
        return f"Every criterion holds. COMPLETE also needs these phases marked complete: {short_list(phases)}."
    advice = "" if goal.has_ended else " Set `status: COMPLETE`, and commit it with the work."
    return f"Every criterion holds.{advice}"
