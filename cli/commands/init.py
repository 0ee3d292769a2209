"""Set this repository up: a contract and a checkpoint that fit it, our entry for pre-commit, and the git hooks.

It adds what is missing and overwrites nothing of yours, so a second run changes nothing.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from activemd.agents.checkpoint import EMPTY_FIELD, fields_from_git, new_checkpoint_path
from activemd.cli import output
from activemd.cli.arguments import open_repository
from activemd.cli.setup import git_hooks, new_documents, pre_commit_config, task_use
from activemd.cli.setup.hosts import goal_command, install
from activemd.cli.setup.results import PlannedFile
from activemd.engine.loader import ContractAtTree, checkpoint_path, is_written
from activemd.engine.repository import Repository
from activemd.engine.task_advice import uses_tasks
from activemd.policy import active_phase, title
from activemd.policy.contract import Contract
from activemd.policy.edit.checkpoint import set_checkpoint_fields
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.hosts import HOSTS
from activemd.policy.pre_commit import HOOK_TYPES, PRE_COMMIT_CONFIGS
from activemd.policy.reader.contract import read_contract
from activemd.policy.wording import shell_word, short_list
from activemd.repo import hooks, porcelain, stages
from activemd.repo.files import create, inside_repository, update
from activemd.repo.git import Git
from activemd.repo.worktree import DiskTree


def arguments(parser: argparse.ArgumentParser) -> None:
    text = f"also hold this editor or agent to the contract; may be repeated: {', '.join(HOSTS)}"
    parser.add_argument("--host", action="append", default=[], choices=HOSTS, metavar="NAME", help=text)
    parser.add_argument("--tasks", action="store_true", help="a standing contract, for work that is done in tasks")
    parser.add_argument("--lang", choices=new_documents.LANGUAGES, default="en", help="the language of a new contract")
    parser.add_argument("--repo", metavar="URL", help="where pre-commit fetches activemd; needs --rev")
    parser.add_argument("--rev", metavar="REV", help="the tag or commit of activemd to use")
    parser.add_argument("--dry-run", action="store_true", help="say what would be done, and do nothing")


def run(args: argparse.Namespace) -> int:
    if bool(args.repo) != bool(args.rev):
        raise CannotJudge(Problem("--repo and --rev go together", "give both, or neither"))
    with open_repository(args) as repository:
        git, disk = repository.git, DiskTree(repository.git.root)
        stated = repository.loader.read(disk)
        if stated.problems:
            raise CannotJudge(*stated.problems)
        config_path = next(filter(disk.entry, PRE_COMMIT_CONFIGS), PRE_COMMIT_CONFIGS[0])
        contract, files = _plan_documents(repository, stated, args, config_path)
        tasks = contract.settings.tasks if args.tasks or uses_tasks(contract, disk) else None
        files += _plan_config(git, config_path, pre_commit_config.our_entry(args.repo, args.rev))
        files += install.planned_files(git.root, args.host, tasks)
        files += goal_command.planned_files(git.root, args.host)
        unfree = task_use.replaced_instructions(disk, files)
        _write(git, files, args.dry_run)
        installed = _install_git_hooks(git, config_path, args.dry_run)
    if files and not args.dry_run:
        output.say("", *install.advice(args.host), *_next_steps(contract, files), *unfree)
    elif not (files or installed):
        output.say("Everything is set up already. `activemd doctor` proves it.")
    if tasks and (args.tasks or (files and not args.dry_run)):
        output.say(*task_use.next_steps(contract, is_kept=args.tasks and stated.has_contract))
    return 0


def _plan_documents(
    repository: Repository, stated: ContractAtTree, args: argparse.Namespace, config_path: str
) -> tuple[Contract, list[PlannedFile]]:
    """The contract that the repository will have, and the contract and checkpoint files that are missing."""
    git, contract, files, disk = repository.git, stated.contract, [], DiskTree(repository.git.root)
    if contract is None or not is_written(contract):
        data = new_documents.contract(
            git, args.lang, config_path, args.tasks or uses_tasks(Contract("ACTIVE.md"), disk)
        )
        files.append(PlannedFile("ACTIVE.md", data, "a contract that allows what the repository has today"))
        written = read_contract("ACTIVE.md", data)
        assert isinstance(written, Contract)
        contract = written
    path = checkpoint_path(contract, stated.documents) or new_checkpoint_path(contract)
    if task_use.wants_checkpoint(contract, disk, args.tasks) and disk.entry(path) is None:
        template = new_documents.checkpoint(args.lang, contract.path)
        fresh = set_checkpoint_fields(path, template, fields_from_git(git, path) | {"uncommitted": EMPTY_FIELD})
        files.append(PlannedFile(path, fresh, "where the work stands"))
    return contract, files


def _plan_config(git: Git, path: str, ours: dict[str, object]) -> Iterator[PlannedFile]:
    file = git.root / path
    before = file.read_bytes() if file.exists() else None
    after = pre_commit_config.with_entry(path, before, ours)
    if after != before:
        uses = ", which runs the `activemd` on PATH" if b"activemd hook" in after else ""
        yield PlannedFile(path, after, f"our entry{uses}", lambda data: pre_commit_config.with_entry(path, data, ours))


def _write(git: Git, files: list[PlannedFile], dry_run: bool) -> None:
    for file in files:
        inside_repository(git.root, file.path)
    for file in files:
        if dry_run:
            output.say(f"Would write {file.path}: {file.what}")
        elif update(git.root, file.path, file.update) if file.update else create(git.root, file.path, file.data):
            output.say(f"Wrote {file.path}: {file.what}")


def _install_git_hooks(git: Git, config_path: str, dry_run: bool) -> bool:
    """Install the git hooks that are missing, and return whether there were any."""
    missing = [kind for kind in HOOK_TYPES if not git_hooks.is_installed(git, kind, config_path)]
    if not missing:
        return False
    command = hooks.framework()
    if dry_run:
        output.say(f"Would install the git hooks {short_list(missing)}")
    elif redirection := porcelain.hooks_path(git):
        message = f"the git hooks were not installed, because core.hooksPath is set to {redirection[1] or 'nothing'}"
        raise CannotJudge(Problem(message, "run `activemd doctor`, which says what to add or to unset"))
    elif command is None:
        message = "the git hooks were not installed, because pre-commit is not on PATH"
        raise CannotJudge(Problem(message, "install pre-commit, then run `activemd init` again"))
    elif (ran := hooks.install(git, command, missing, config_path)).code:
        message = f"pre-commit could not install the git hooks: {' '.join(ran.output.split())}"
        raise CannotJudge(Problem(message, f"correct that, then run `{stages.INSTALL}`"))
    else:
        output.say(f"Installed the git hooks {short_list(missing)}")
    return True


def _next_steps(contract: Contract, files: list[PlannedFile]) -> list[str]:
    focused = active_phase.select_on_track(contract, contract.tracks[0])
    message = title.example(focused, "hold agents to the contract") or title.expected(focused)
    is_new = any(file.path == contract.path for file in files)
    verb, subject = ("Check", "a change") if "tasks" in contract.settings.sources else ("Narrow", "that")
    return [
        f"{verb} the allowed files in {contract.path} now: once it is committed, {subject} takes an OK. Then:"
        if is_new
        else "Next:",
        f"  git add -- {' '.join(shell_word(file.path) for file in files)}",
        f"  git commit -m {shell_word(message)}",
    ]
