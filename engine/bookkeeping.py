"""Works out which paths are bookkeeping, and so always in scope: the contract, the checkpoint, a handoff, a goal."""

from __future__ import annotations

from collections.abc import Iterator

from activemd.engine.in_force import BeforeAndAfter
from activemd.engine.loader import checkpoint_path
from activemd.policy import wiring
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.discovery import GOAL_CONFIG, HANDOFF_FOLDER, is_checkpoint, is_contract, is_handoff
from activemd.policy.tree import Tree
from activemd.repo import worktree
from activemd.repo.git import Git


def of_change(git: Git, change: Change, contracts: BeforeAndAfter, contract: Contract) -> frozenset[str]:
    """All bookkeeping paths of a change that `contract` judges.

    Only approved contracts name any. So a file that the change's own pointer or link leads to is not among them.
    """
    before, after = contracts.before, contracts.after
    approved = (contract, *(parent.contract for parent in contracts.parents if parent.contract))
    paths = {path for each in approved for path in each.files}
    paths.update(path for path in after.inputs if is_contract(path) or (after.problems and is_checkpoint(path)))
    if checkpoint := checkpoint_path(contract, after.documents):
        paths.add(checkpoint)
    if contract.settings.checkpoint is None:
        paths.update(filter(is_checkpoint, before.documents | after.documents))
    if contracts.adopting:
        paths.update(file.path for file in change.files if file.new and wiring.is_setup(file.path))
    workflows = of_workflows(git, change, before.documents)
    return frozenset(paths | {path for path in workflows if not _is_frozen_goal_file(contract, path)})


def _is_frozen_goal_file(contract: Contract, path: str) -> bool:
    """Whether `active_goal`, which takes no OK, points into a frozen folder other than the usual one."""
    is_usual = path == GOAL_CONFIG or path.startswith(("goals/", f"{HANDOFF_FOLDER}/"))
    return not is_usual and any(paths.match(path) for paths in contract.frozen)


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
