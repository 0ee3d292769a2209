"""Tells whether a branch's work has reached a trunk by a squash or a rebase, which leave its commits behind."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from activemd.engine.overview.own_work import OwnWork
from activemd.policy.task_files import task_checkpoint, task_contract
from activemd.repo import history, merges
from activemd.repo.git import Git


def has_landed_as_a_copy(git: Git, work: OwnWork, trunk_tips: Sequence[str]) -> bool:
    """Whether merging it would change nothing: today, or when its task landed, since the trunk may have moved on."""
    tip = work.range.tip
    if any(merges.adds_nothing(git, trunk, tip) for trunk in trunk_tips):
        return True
    if work.task is None:
        return False
    contract, checkpoint = task_contract(work.task.name), task_checkpoint(work.task.name)
    landings = (each for trunk in trunk_tips for each in _landing_commits(git, trunk, work, contract))
    return any(merges.adds_nothing(git, commit, tip, (contract, checkpoint)) for commit in landings)


def _landing_commits(git: Git, trunk: str, work: OwnWork, task_file: str) -> Iterator[str]:
    """The trunk's commit that added the task, then as many later ones as a rebase could have made, then its tip."""
    for commit, _, path in history.additions(git, trunk, [work.range.tip], task_contract("*"), first_parents=False):
        if path == task_file:
            later = history.commits(git, "--ancestry-path", "--topo-order", "--reverse", trunk, f"^{commit}")
            yield from dict.fromkeys([commit, *(each.id for each in later[: len(work.all_commits)]), trunk])
