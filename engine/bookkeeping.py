"""Works out which paths are bookkeeping, and so always in scope: the contract, checkpoint, tasks, handoff and goal."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from activemd.engine.in_force import BeforeAndAfter
from activemd.engine.loader import checkpoint_path
from activemd.policy import active_phase, wiring
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.discovery import GOAL_CONFIG, HANDOFF_FOLDER, files_below, is_checkpoint, is_contract, is_handoff
from activemd.policy.paths import PathList
from activemd.policy.task_files import TASK_FOLDER, is_task_file, task_checkpoint, task_contract
from activemd.policy.tree import Tree
from activemd.repo import worktree
from activemd.repo.git import Git

_MEMORY = "memory"


def of_change(
    git: Git, change: Change, contracts: BeforeAndAfter, contract: Contract, target: Contract | None = None
) -> frozenset[str]:
    """All bookkeeping paths of a change that `contract` judges. A merge may also edit the files of the `target`'s.

    Only approved contracts name any. So a file that the change's own pointer or link leads to is not among them.
    """
    named = {*contract.files, *(target.files if target and change.is_merge else ())}
    named.update(filter(None, [contract.settings.checkpoint and checkpoint_path(contract.standing, frozenset())]))
    named.update(of_tasks(change, contract))
    if contracts.adopting:
        named.update(file.path for file in change.files if file.new and wiring.is_setup(file.path))
    named.update(of_memory(git, change, contract))
    before = contracts.before.documents
    found = _documents(contracts, contract) | of_workflows(git, change, before)
    return frozenset(named | {path for path in found if path in before or not _is_put_in_frozen_folder(contract, path)})


def of_tasks(change: Change, contract: Contract) -> set[str]:
    """The open task's two files, and those of any other that the change touches, unless `.tasks` is frozen."""
    own = (task_contract(contract.task.name), task_checkpoint(contract.task.name)) if contract.task else ()
    others = list(filter(is_task_file, change.by_path))
    frozen = _frozen_lists(contract) if others else []
    entries = ((path, paths.match(path)) for path in others for paths in frozen)
    return {*own, *set(others) - {path for path, entry in entries if entry and entry.pattern.startswith(TASK_FOLDER)}}


def of_memory(git: Git, change: Change, contract: Contract) -> set[str]:
    """The Markdown files in which the goal-mode skill keeps its notes, while a goal is open. No frozen one is."""
    named = [path for path in change.by_path if path.startswith(f"{_MEMORY}/")]
    after = worktree.DiskTree(git.root) if change.is_proposal else change.after
    if not (with_goal := [tree for tree in (change.before, after) if tree.entry(GOAL_CONFIG)]):
        return set()
    trees = [change.before, change.after, *([] if change.commit else [worktree.DiskTree(git.root)])]
    if not (paths := {*named, *(path for tree in trees for path in files_below(tree, _MEMORY))}):
        return set()
    from activemd.policy.goal.loading import load_goal

    if not any(goal and not goal.has_ended for goal in (load_goal(tree).goal for tree in with_goal)):
        return set()
    frozen = _frozen_lists(contract)
    return {path for path in paths if path.lower().endswith(".md") and not any(each.match(path) for each in frozen)}


def _documents(contracts: BeforeAndAfter, contract: Contract) -> set[str]:
    """The files that are the contract or the checkpoint by their names."""
    before, after = contracts.before, contracts.after
    paths = set(filter(is_contract, after.inputs))
    if contract.settings.checkpoint is None:
        paths.update(filter(is_checkpoint, before.documents | after.documents))
    return paths


def _is_put_in_frozen_folder(contract: Contract, path: str) -> bool:
    """Whether a document or a goal's file, whose place takes no OK, is in a frozen folder other than a usual one."""
    is_beside_contract = posixpath.dirname(path) == posixpath.dirname(contract.path)
    if is_beside_contract or path == GOAL_CONFIG or path.startswith(("goals/", f"{HANDOFF_FOLDER}/")):
        return False
    return any(paths.match(path) for paths in _frozen_lists(contract))


def _frozen_lists(contract: Contract) -> list[PathList]:
    return [paths for track in contract.tracks for paths in active_phase.select_on_track(contract, track).scope.frozen]


def of_workflows(git: Git, change: Change, documents: frozenset[str]) -> set[str]:
    """The files of the active handoff and goal, and of one that the change creates. None of them can hold code.

    A planned edit's files are in no tree yet, so they are looked for on disk.
    """
    after = worktree.DiskTree(git.root) if change.is_proposal else change.after
    found = set[str]()
    if any(map(is_handoff, (*documents, *change.by_path))) or (change.is_proposal and after.entry(HANDOFF_FOLDER)):
        found.update(_handoffs(change, after))
    if GOAL_CONFIG in documents or GOAL_CONFIG in change.by_path or (change.is_proposal and after.entry(GOAL_CONFIG)):
        found.update(_goals(change, after))
    return found


def _handoffs(change: Change, after: Tree) -> Iterator[str]:
    from activemd.policy.handoff.loading import open_handoffs

    # History does not keep the branch that a commit was made on, so there any open handoff may be the active one.
    branch = None if change.commit else change.branch
    yield from (handoff.path for handoff in open_handoffs(change.before, branch))
    on_disk = (f"{HANDOFF_FOLDER}/{name}" for name in after.names(HANDOFF_FOLDER)) if change.is_proposal else ()
    uncommitted = (path for path in on_disk if not change.before.entry(path))
    candidates = filter(is_handoff, (*change.by_path, *uncommitted))
    yield from (path for path in candidates if _opens_handoff(change, after, path))


def _opens_handoff(change: Change, after: Tree, path: str) -> bool:
    """Whether the change creates or reopens this handoff, or plans to create it."""
    from activemd.policy.handoff.loading import handoff_at

    old, new = handoff_at(change.before, path), handoff_at(after, path)
    if new and (old is None or (old.status == "done" and new.status != "done")):
        return True
    return change.is_proposal and not (after.entry(path) or change.before.entry(path))


def _goals(change: Change, after: Tree) -> Iterator[str]:
    from activemd.policy.goal import model
    from activemd.policy.goal.loading import load_goal

    yield GOAL_CONFIG
    on_disk = (f"goals/{name}/{model.GOAL_FILE}" for name in after.names("goals")) if change.is_proposal else ()
    created = (model.goal_folder(path) for path in (*change.by_path, *on_disk) if not change.before.entry(path))
    for folder in filter(None, {load_goal(change.before).folder, load_goal(after).folder, *created}):
        yield from (f"{folder}/{name}" for name in (model.GOAL_FILE, model.TIME_LOG, model.TIME_REPORT))
        phases = (
            f"{folder}/phases/{name}" for tree in (change.before, after) for name in tree.names(f"{folder}/phases")
        )
        yield from (path for path in (*phases, *change.by_path) if model.is_phase_file(folder, path))
