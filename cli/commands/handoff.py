"""Pass one unit of work between a designer, a reviewer and an implementer, through a file in docs/handoffs/.

activemd handoff new NAME      write the file; with --worktree, on a new branch in a folder of its own
activemd handoff status        whose turn it is, and what they may change
activemd handoff next          start that owner's CLI, check what it did, and commit it
activemd handoff next --loop   go on until done, blocked-human, a refused step or the round limit

It never merges or pushes.
"""

from __future__ import annotations

import argparse
import os

from activemd.agents.handoffs import roles
from activemd.agents.handoffs.new import create_handoff
from activemd.agents.handoffs.run import (
    STEP_VARIABLE,
    HandoffStopped,
    StepOptions,
    run_steps,
)
from activemd.agents.handoffs.status import active_handoff, branchless, last_done, open_workspace, status_lines
from activemd.agents.handoffs.verification import Verification
from activemd.agents.handoffs.worktrees import checkout_with_handoff
from activemd.cli import output
from activemd.cli.arguments import add_contract, add_format, open_repository
from activemd.cli.commands.actions import add_action
from activemd.cli.live_output import watcher
from activemd.engine.repository import Repository
from activemd.engine.workspace import Workspace
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.handoff.loading import handoff_at
from activemd.policy.handoff.model import Handoff
from activemd.policy.wording import shell_word


def arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    new = add_action(actions, "new", "write a new handoff in docs/handoffs/")
    new.add_argument("name", metavar="NAME", help="its ID, which also names its file")
    new.add_argument("--goal", metavar="TEXT", help="what should be true when it is done")
    new.add_argument("--worktree", action="store_true", help="on the branch handoff/NAME, in a folder beside this one")
    status = add_action(actions, "status", "show whose turn it is, and what they may change")
    add_format(status, ("text", "json"))
    step = add_action(actions, "next", "start the next owner's CLI, check what it did, and commit it")
    step.add_argument("--loop", action="store_true", help="go on until the handoff stops")
    step.add_argument("--dry-run", action="store_true", help="show the next command and prompt, and run nothing")
    step.add_argument("--rounds", type=positive, metavar="N", help="the most steps of a loop; default: the contract's")
    step.add_argument("--timeout", type=positive, metavar="SECONDS", help="for each step; default: the gates'")
    step.add_argument("--message", metavar="TEXT", help="the commit message, if the contract wants a ticket or trailer")
    for each in (status, step):
        each.add_argument("name", nargs="?", metavar="NAME", help="the handoff's ID, if several worktrees have one")
    for each in (new, status, step):
        add_contract(each)


def positive(text: str) -> int:
    """Parse an argument. argparse puts this function's name into its error message."""
    if (number := int(text)) < 1:
        raise ValueError(text)
    return number


def run(args: argparse.Namespace) -> int:
    with open_repository(args) as here:
        if args.action == "new":
            return _new(open_workspace(here), args)
        with checkout_with_handoff(here, args.name) as repository:
            if repository is not here and getattr(args, "format", None) != "json":
                output.say(f"In the worktree {repository.git.root}")
            if args.action == "status":
                return _status(open_workspace(repository), args.format)
            return _next(repository, args)


def _new(workspace: Workspace, args: argparse.Namespace) -> int:
    file = create_handoff(workspace, args.name, args.goal, own_worktree=args.worktree)
    then = "Run" if args.goal else "Write its Goal, then run"
    output.say(f"Wrote {os.path.relpath(file)}", f"{then} `activemd handoff next --loop`.")
    return 0


def _status(workspace: Workspace, output_format: str | None) -> int:
    handoff, notices = active_handoff(workspace), [f"{each}; {each.fix}" for each in branchless(workspace)]
    if output_format == "json":
        output.say_json({"version": 1, "handoff": handoff and _as_json(workspace, handoff), "notices": notices})
        return 0
    output.say(*status_lines(workspace, handoff) if handoff else [_none_active(workspace)])
    if handoff and (committed := handoff_at(workspace.tree, handoff.path)) and committed.command:
        output.say(*(f"  {line}" for line in Verification(workspace, committed).lines()))
    output.say(*(f"note: {notice}" for notice in notices))
    return 0


def _as_json(workspace: Workspace, handoff: Handoff) -> dict[str, object]:
    fields = {name: getattr(handoff, name) for name in ("id", "path", "status", "owner", "next_owner", "branch")}
    files = handoff.patterns()
    return fields | {
        "worktree": str(workspace.git.root),
        "files": files,
        "blocking": [b.text for b in handoff.blocking],
    }


def _none_active(workspace: Workspace) -> str:
    if done := last_done(workspace):
        return f"Handoff {done.id}: done ({done.source()}). Nothing was merged or pushed: that is up to you."
    return (
        f"No handoff is active on {workspace.branch or 'a detached HEAD'}. Start one with `activemd handoff new NAME`."
    )


def _next(repository: Repository, args: argparse.Namespace) -> int:
    if os.environ.get(STEP_VARIABLE):
        raise CannotJudge(Problem("a step of a handoff cannot start another", "finish your own step, and stop"))
    workspace = open_workspace(repository)
    handoff = active_handoff(workspace)
    if handoff is None and not last_done(workspace):
        message = f"no handoff is active on {workspace.branch or 'a detached HEAD'}"
        raise CannotJudge(Problem(message, "start one with `activemd handoff new NAME`"), *branchless(workspace))
    try:
        if handoff and args.dry_run:
            return _dry_run(workspace, handoff)
        if handoff:
            _run_steps(workspace, handoff, args)
    except HandoffStopped as stopped:
        if stopped.report:
            output.show(stopped.report, "text", quiet=True)
        output.say(*stopped.said, f"stopped: {stopped.cause}", f"  fix: {stopped.fix}")
        return 1
    return _status(Workspace(repository), None)


def _dry_run(workspace: Workspace, handoff: Handoff) -> int:
    _status(workspace, None)
    if role := handoff.stage.role:
        verification = Verification(workspace, handoff) if handoff.status == "impl-review" else None
        prompt = roles.prompt_for(workspace, handoff, verification)
        command = " ".join(map(shell_word, roles.command_for(workspace, role)))
        output.say("", f"Would run: {command}", "", "PROMPT is:", *prompt.split("\n"))
    return 0


def _run_steps(workspace: Workspace, handoff: Handoff, args: argparse.Namespace) -> None:
    rounds = (args.rounds or workspace.in_force.settings.handoff_rounds) if args.loop else None
    for line in run_steps(workspace, handoff, StepOptions(args.timeout, args.message), rounds, watcher):
        output.say(line)
