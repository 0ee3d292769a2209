"""Prove that a commit here would really be judged. Each fault comes with one fix, and makes it exit 1."""

from __future__ import annotations

import argparse
import shutil
from collections.abc import Iterator

from activemd.cli import output
from activemd.cli.arguments import add_contract, add_format, open_repository
from activemd.cli.setup import ci_job, git_hooks
from activemd.cli.setup.hosts import doctor
from activemd.cli.setup.results import Diagnosis
from activemd.engine.repository import Repository
from activemd.engine.task_advice import START_TASK, lacks_task, uses_tasks
from activemd.engine.workspace import Workspace
from activemd.policy.checkpoint import Checkpoint
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge
from activemd.policy.wording import count, short_list
from activemd.repo import hooks
from activemd.repo.git import Git

_OLDEST_GIT = (2, 38)


def arguments(parser: argparse.ArgumentParser) -> None:
    add_contract(parser)
    add_format(parser, ("text", "json"))


def run(args: argparse.Namespace) -> int:
    with open_repository(args) as repository:
        git = repository.git
        found = [*_check_git(git), *_check_documents(repository), *git_hooks.diagnose(git), *doctor.diagnose(git.root)]
        found += ci_job.diagnose(git)
    faults = sum(each.state == "fault" for each in found)
    (_show_json if args.format == "json" else _show_text)(found, faults)
    return bool(faults)


def _show_json(found: list[Diagnosis], faults: int) -> None:
    checks = [{"state": each.state, "message": each.text, "fix": each.fix} for each in found]
    output.say_json({"version": 1, "verdict": "broken" if faults else "kept", "checks": checks})


def _show_text(found: list[Diagnosis], faults: int) -> None:
    for each in found:
        output.say(f"{each.state:<7}{each.text}", *([f"       fix: {each.fix}"] if each.fix else []))
    conclusion = next((each.conclusion for each in found if each.conclusion), "A commit here would be judged.")
    output.say("", f"{count(faults, 'fault')} to fix." if faults else conclusion)


def _check_git(git: Git) -> Iterator[Diagnosis]:
    version = hooks.git_version(git)
    if version < _OLDEST_GIT:
        text = f"git version {'.'.join(map(str, version))} cannot work out what a merge adds"
        yield Diagnosis(text, "install git 2.38 or newer")


def _check_documents(repository: Repository) -> Iterator[Diagnosis]:
    try:
        workspace = Workspace(repository)
        contract, checkpoint = workspace.contract, workspace.checkpoint
    except CannotJudge as error:
        yield from (Diagnosis(str(problem), problem.fix) for problem in error.problems)
        return
    yield from _check_contract(workspace)
    yield from _check_task(workspace)
    yield from _check_checkpoint(contract, checkpoint, uses_tasks(contract, workspace.tree))


def _check_contract(workspace: Workspace) -> Iterator[Diagnosis]:
    contract = workspace.contract
    if contract.implied:
        yield Diagnosis(f"there is only {contract.path}, so no scope is enforced", "activemd init", advice=True)
    else:
        scope = contract.standing_scope or contract.scope
        stage = "the work is done" if scope.track.done else scope.label
        yield Diagnosis(f"{contract.path} is readable: {stage}")
    yield from (Diagnosis(notice, "commit it", advice=True) for notice in workspace.notices)
    yield from (
        Diagnosis(f"in the working copy, {problem}", problem.fix) for problem in workspace.working_copy.problems
    )
    if not workspace.applies:
        fix = f"switch to a branch that fits {short_list(contract.settings.branches)}"
        text = f"the contract does not apply on the branch {workspace.branch}"
        yield Diagnosis(text, fix, advice=True, conclusion="A commit on this branch would not be judged.")
    if contract.settings.override == "signed" and not shutil.which("ssh-keygen"):
        yield Diagnosis("`Override: signed` needs ssh-keygen, which is not on PATH", "install the OpenSSH client")


def _check_task(workspace: Workspace) -> Iterator[Diagnosis]:
    contract = workspace.contract
    if contract.task:
        yield Diagnosis(f"{contract.task.rules.path} is readable: {contract.scope_label}")
    elif contract.needs_task:
        yield Diagnosis(lacks_task(contract), START_TASK, advice=True)
    for path in workspace.uncommitted_tasks:
        yield Diagnosis(f"{path} is not committed, so it does not hold", "commit it", advice=True)


def _check_checkpoint(contract: Contract, checkpoint: Checkpoint | None, with_tasks: bool) -> Iterator[Diagnosis]:
    if checkpoint:
        faults = [Diagnosis(str(problem), problem.fix) for problem in checkpoint.problems]
        yield from faults or [Diagnosis(f"{checkpoint.path} is readable")]
    elif (named := contract.settings.checkpoint) != "off" and (contract.task or named or not with_tasks):
        fix = "activemd checkpoint --set next_action='...'" if contract.task else "activemd init"
        yield Diagnosis("there is no checkpoint", fix, advice=named is None)
