"""Removes the tasks that have landed from the working tree and the index."""

from collections.abc import Sequence
from contextlib import suppress

from activemd.engine import own_commit
from activemd.engine.authority.trunks import trunks_here
from activemd.engine.repository import Repository
from activemd.engine.tasks.checkout import open_task_name, tasks_at
from activemd.engine.tasks.start import standing_at
from activemd.policy import branches
from activemd.policy.contract import Contract
from activemd.policy.records import replace
from activemd.policy.task_files import TASK_FOLDER, task_checkpoint, task_contract, task_folder
from activemd.policy.wording import count, shell_word, short_list
from activemd.repo import changes, history, partial_commit, refs, worktree
from activemd.repo.git import Git
from activemd.repo.history import Commit
from activemd.repo.trees import StoredTree, tree_of_commit
from activemd.repo.worktree import DiskTree

_DELETED = ("D ", " D")
_IN_A_TASK = (
    "note: prune on a trunk instead. Here a merge may take the open task for a renamed one, and mix their files. "
    "To take this back, run `git restore --staged --worktree` on the removed files."
)


def prune(repository: Repository) -> list[str]:
    """Remove the two files of each landed task, unless they have uncommitted edits. Returns what to tell the user."""
    git = repository.git
    head, standing = standing_at(repository, history.head(git))
    partial_commit.require_no_operation(git)
    tree, branch, disk = StoredTree(git, head.tree), refs.current_branch(git), DiskTree(git.root)
    files = {
        name: list(filter(tree.entry, (task_contract(name), task_checkpoint(name))))
        for name in _landed(repository, head, standing, branch)
    }
    status = worktree.status(git, "--untracked-files=all") if files else []
    edited = {path for code, path in status if code not in _DELETED}
    skipped = [name for name in files if edited.intersection(files[name]) or _is_behind_link(git, name)]
    names = sorted(files.keys() - skipped)
    remarks = [f"Skipped for their uncommitted edits: {short_list(skipped)}"] if skipped else []
    if not names:
        return remarks or ["No task here has landed, so there is nothing to prune."]
    paths = [path for name in names for path in files[name]]
    _remove(git, names, paths)
    if kept := [task_folder(name) + each for name in names for each in disk.names(task_folder(name))]:
        remarks.append(f"Kept the other files in their folders: {short_list(kept)}")
    if open_task_name(repository, head.id, branch):
        remarks.append(_IN_A_TASK)
    commands = _commit_commands(repository, head, branch, paths, status)
    return [f"Removed {count(len(names), 'landed task')}: {short_list(names)}", *remarks, "To commit that:", *commands]


def _remove(git: Git, names: Sequence[str], paths: Sequence[str]) -> None:
    """Remove files from the index and the disk, and then the folders of these tasks if they are empty."""
    partial_commit.set_staged(git, dict.fromkeys(paths))
    for path in paths:
        (git.root / path).unlink(missing_ok=True)
    for folder in (*map(task_folder, names), TASK_FOLDER):
        with suppress(OSError):
            (git.root / folder).rmdir()


def _landed(repository: Repository, head: Commit, standing: Contract, branch: str | None) -> list[str]:
    """The tasks in the last commit that a trunk has, or has had."""
    git, tree = repository.git, StoredTree(repository.git, head.tree)
    names = [name for name in tree.names(TASK_FOLDER) if tree.entry(task_contract(name))]
    names = [name for name in names if task_contract(name) not in standing.files]
    if not (names and trunks_here(repository).all):
        return []
    landing = tasks_at(repository, head.id, branch).landing
    starts, fork = landing.starts(head.id, first_parents=False), landing.target.fork(head.id)
    # A trunk may have pruned a task that it had where this branch left it.
    inherited = tree_of_commit(git, fork).names(TASK_FOLDER) if fork else {}
    return [name for name in names if name in inherited or landing.has_landed(name, starts.get(name), standing)]


def _is_behind_link(git: Git, name: str) -> bool:
    return (git.root / TASK_FOLDER).is_symlink() or (git.root / task_folder(name)).is_symlink()


def _commit_commands(
    repository: Repository, head: Commit, branch: str | None, paths: Sequence[str], status: Sequence[tuple[str, str]]
) -> list[str]:
    """The commands that commit the removal and nothing else."""
    removed = set(paths)
    others = [(code, path) for code, path in status if code != "??" and path not in removed]
    change = replace(changes.proposal(repository.git, head, ()), branch=branch)
    planned = own_commit.plan(repository, head, change, ("prune the landed tasks", "prune"), None)
    only = ""
    if any(code[0] != " " for code, _ in others):
        is_mixed = any(path.startswith(f"{TASK_FOLDER}/") for _, path in others)
        only = " -- " + " ".join(shell_word(f":(top,literal){each}") for each in (paths if is_mixed else [TASK_FOLDER]))
    parts = " ".join(f"-m {shell_word(part)}" for part in planned.message.split("\n\n"))
    is_protected = branch and branches.matches(planned.contract.settings.protected_branches, branch)
    misfits = [f"The message is yours to complete: {each.fix}" for each in planned.findings if each.rule == "title"]
    return [*(["  git switch -c prune-tasks"] if is_protected else []), f"  git commit {parts}{only}", *misfits]
