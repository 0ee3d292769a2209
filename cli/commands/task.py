"""Give a piece of work rules of its own, in .tasks/NAME/. They narrow the standing contract until the work lands.

activemd task start NAME --allow PATH...    write the task and commit it; on a trunk, on the new branch task/NAME
activemd task start NAME --from PLAN        the same, with the files that a plan says to change
activemd task allow PATH... --reason TEXT   widen a task, as a person, from any worktree
activemd task prune                         remove the tasks that have landed
"""

from __future__ import annotations

import argparse
import os

from activemd.cli import output
from activemd.cli.arguments import add_contract, open_repository
from activemd.cli.commands.actions import add_action
from activemd.engine import own_commit
from activemd.engine.overrides import give
from activemd.engine.own_commit import CommitOptions
from activemd.engine.repository import Repository
from activemd.engine.tasks import allow, prune, start
from activemd.policy.agent import agent_variable
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.ok import Ok
from activemd.policy.task_files import task_contract
from activemd.policy.wording import shell_word, short_list


def arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    new = add_action(actions, "start", "write a task and commit it; on a trunk, on the new branch task/NAME")
    new.add_argument("name", metavar="NAME", help="for its folder and its branch")
    text = "the files, folders and globs that it may change"
    new.add_argument("--allow", action="extend", nargs="+", default=[], metavar="PATH", help=text)
    new.add_argument("--from", dest="plan", metavar="PLAN", help="take the files that this plan says to change")
    new.add_argument("--phase", metavar="ID", help="with --from: only those of this step of the plan")
    new.add_argument("--goal", default="", metavar="TEXT", help="what the work is for")
    new.add_argument("--worktree", action="store_true", help="on the branch task/NAME, in a folder beside this one")
    new.add_argument("--dry-run", action="store_true", help="run every check, say what would be done, and do nothing")
    new.add_argument("--reason", metavar="TEXT", help="the reason in your OK, if the start needs one")
    widen = add_action(actions, "allow", "add paths to a task and commit that with your OK, as a person")
    widen.add_argument("paths", nargs="+", metavar="PATH", help="a file, folder or glob that the task may change too")
    widen.add_argument("--task", metavar="NAME", help="default: the one that is open here, or the only open one")
    widen.add_argument("--reason", required=True, metavar="TEXT", help="the reason in your OK")
    for each in (new, widen):
        each.add_argument("-m", "--message", metavar="TEXT", help="the message of the commit")
        each.add_argument("--key", metavar="FILE", help="the SSH key for `Override: signed`, if it is not found")
    for each in (new, widen, add_action(actions, "prune", "stage the removal of the tasks that have landed")):
        add_contract(each)


def run(args: argparse.Namespace) -> int:
    if args.action == "allow":
        give.require_person(os.environ, "activemd task allow")
    with open_repository(args) as repository:
        if args.action == "prune":
            output.say(*prune.prune(repository))
        elif args.action == "allow":
            output.say(*allow.allow(repository, args.task, args.paths, _options(args)))
        else:
            _start(repository, args)
    return 0


def _options(args: argparse.Namespace) -> CommitOptions:
    return CommitOptions(args.reason, args.message, args.key)


def _start(repository: Repository, args: argparse.Namespace) -> None:
    agent = agent_variable(os.environ)
    if args.phase is not None and args.plan is None:
        raise CannotJudge(Problem("--phase names a step of a plan, and no plan is given", "add --from PLAN"))
    wanted = (args.name, args.allow, args.goal, args.worktree)
    request = start.StartRequest(*wanted, _options(args), agent, args.plan, args.phase)
    with start.rehearsal(repository) as rehearsed:
        planned = start.plan_start(rehearsed, request)
        reason = args.reason or f"it is time to start the task {planned.name}"
        if args.dry_run:
            ok = give.validated(Ok(planned.commit.rules, reason)) if planned.commit.rules else None
            output.say(*_would_do(planned, ok), *_remarks(planned))
            return
        message, ok = own_commit.approved(rehearsed, planned.commit, reason, args.key)
    start.carry_out(repository.git, planned, message)
    where = f" on the new branch {planned.new_branch}" if planned.new_branch else ""
    output.say(f"Started the task {planned.name}{where}. Its rules are in {task_contract(planned.name)}.")
    output.say(*own_commit.ok_remark(ok), *_remarks(planned))
    if planned.folder:
        output.say("Work on it in its worktree:", f"  cd {shell_word(str(planned.folder))}")


def _would_do(planned: start.PlannedStart, ok: Ok | None) -> list[str]:
    lines = [f"Would make the branch {planned.new_branch}"] if planned.new_branch else []
    lines += [f"Would check it out in {planned.folder}"] if planned.folder else []
    for path, data in planned.files.items():
        lines += [f"Would write {path}:", *_indented(data.decode())]
    lines += [f"Would commit the plan {path} too" for path in planned.plan_files]
    lines += ["Would commit with the message:", *_indented(planned.commit.message)]
    return lines + ([f"Would add your OK for {short_list(ok.rules)}"] if ok else [])


def _remarks(planned: start.PlannedStart) -> list[str]:
    """Why the start takes an OK, what is not committed, and what stays closed."""
    needs = [f"  {each.message}" + (f" ({each.source})" if each.source else "") for each in planned.commit.findings]
    return [*needs, *(f"note: git ignores {path}, so it is not committed" for path in planned.ignored), *planned.notes]


def _indented(text: str) -> list[str]:
    return [f"  {line}".rstrip() for line in text.rstrip("\n").split("\n")]
