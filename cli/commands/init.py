"""Set this repository up: a contract and a checkpoint that fit it, a pre-commit entry, and the git hooks.

It adds what is missing, updates activemd's hooks in the editors' settings, and overwrites nothing of yours.
In a new clone of a repository that is set up, it installs the git hooks.
"""

from __future__ import annotations

import argparse

from activemd.agents.checkpoint import EMPTY_FIELD, fields_from_git, new_checkpoint_path
from activemd.cli import output
from activemd.cli.arguments import open_repository
from activemd.cli.setup import new_documents, runner, task_use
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
from activemd.policy.pre_commit import load_config
from activemd.policy.reader.contract import read_contract
from activemd.policy.text import decode
from activemd.policy.wording import shell_word
from activemd.repo import sparse
from activemd.repo.files import create, inside_repository, update
from activemd.repo.git import Git
from activemd.repo.worktree import DiskTree


def arguments(parser: argparse.ArgumentParser) -> None:
    text = f"also hold this editor or agent to the contract; may be repeated: {', '.join(HOSTS)}"
    parser.add_argument("--host", action="append", default=[], choices=HOSTS, metavar="NAME", help=text)
    parser.add_argument("--ci", choices=("github", "gitlab"), help="also write the job that audits in this CI")
    parser.add_argument("--tasks", action="store_true", help="for parallel branches, each with a task of its own")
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
        config_path = runner.config_path(git)
        contract, files = _plan_documents(repository, stated, args, config_path)
        tasks = contract.settings.tasks if args.tasks or uses_tasks(contract, disk) else None
        files += runner.planned_config(git, config_path, args.repo, args.rev)
        files += _plan_ci_job(git, args, contract, config_path) if args.ci else []
        files += install.planned_files(git.root, args.host, tasks)
        files += goal_command.planned_files(git.root, args.host)
        unfree = task_use.replaced_instructions(disk, files)
        _write(git, files, args.dry_run)
        installed = runner.install_git_hooks(git, config_path, args.dry_run)
    if files and not args.dry_run:
        # A host may ask again for trust in hooks that have changed.
        updated = [name for name, host in HOSTS.items() if any(file.path == host.settings_path for file in files)]
        output.say("", *install.advice([*args.host, *updated]), *_next_steps(git, contract, files), *unfree)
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
        is_standing = args.tasks or uses_tasks(Contract("ACTIVE.md"), disk)
        files.append(new_documents.planned_contract(git, args.lang, config_path, is_standing))
        written = read_contract(files[0].path, files[0].data)
        assert isinstance(written, Contract)
        contract = written
    path = checkpoint_path(contract, stated.documents) or new_checkpoint_path(contract)
    if task_use.wants_checkpoint(contract, disk, args.tasks) and disk.entry(path) is None:
        template = new_documents.checkpoint(args.lang, contract.path)
        fresh = set_checkpoint_fields(path, template, fields_from_git(git, path) | {"uncommitted": EMPTY_FIELD})
        files.append(PlannedFile(path, fresh, "where the work stands"))
    return contract, files


def _plan_ci_job(git: Git, args: argparse.Namespace, contract: Contract, config_path: str) -> list[PlannedFile]:
    from activemd.cli.setup import ci_commands, ci_job

    decoded = decode(DiskTree(git.root).read(config_path) or b"")
    config = load_config(config_path, decoded.text if decoded else "")
    commands = ci_commands.job_commands(config, args.repo, args.rev)
    return list(ci_job.planned_job(git, args.ci, contract.settings, commands))


def _write(git: Git, files: list[PlannedFile], dry_run: bool) -> None:
    for file in files:
        inside_repository(git.root, file.path)
    for file in files:
        if dry_run:
            output.say(f"Would write {file.path}: {file.what}")
        elif update(git.root, file.path, file.update) if file.update else create(git.root, file.path, file.data):
            output.say(f"Wrote {file.path}: {file.what}")
        for note in file.notes:
            output.say(f"  {note}")


def _next_steps(git: Git, contract: Contract, files: list[PlannedFile]) -> list[str]:
    focused = active_phase.select_on_track(contract, contract.tracks[0])
    message = title.example(focused, "hold agents to the contract") or title.expected(focused)
    add = "git add --sparse" if sparse.may_be_sparse(git.root) else "git add"
    verb = "Check" if "tasks" in contract.settings.sources else "Narrow"
    review = [
        f"{verb} the allowed files in {contract.path} now: once it is committed, a change of its rules takes an OK.",
        "`activemd audit --what-if` shows what it would have refused in your history. Then:",
    ]
    return [
        *(review if any(file.path == contract.path for file in files) else ["Next:"]),
        f"  {add} -- {' '.join(shell_word(file.path) for file in files)}",
        f"  git commit -m {shell_word(message)}",
    ]
