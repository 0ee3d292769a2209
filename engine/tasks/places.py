"""Finds where a task is open: in this checkout, in another worktree, or on a local branch that has no checkout."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from activemd.engine.authority.trunks import trunks_here
from activemd.engine.repository import Repository
from activemd.engine.task_advice import START_TASK
from activemd.engine.tasks.checkout import open_task_name
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.task_files import TASK_FOLDER, task_branch, task_contract
from activemd.policy.wording import short_list
from activemd.repo import checkouts, refs
from activemd.repo.git import Git
from activemd.repo.trees import tree_of_commit


class LineOfWork(NamedTuple):
    """A local branch or a detached checkout. `folder` is None for a branch that is checked out nowhere."""

    branch: str | None
    folder: Path | None
    tip: str

    def __str__(self) -> str:
        return self.branch or f"the detached HEAD in {self.folder}"


def find_open(repository: Repository, name: str | None) -> tuple[str, LineOfWork, list[LineOfWork]]:
    """The name of the task that is meant, the place to work on it, and the other places that have it open.

    Without a name it is the one that is open here, or else the only one.
    """
    git, lines = repository.git, _lines_of_work(repository.git)
    here = next((line for line in lines if line.folder == git.root), None)
    name = name or (open_task_name(repository, here.tip, here.branch) if here else None)
    found = list(_open_tasks(repository, lines, name))
    names = sorted({each for each, _ in found})
    if not names:
        raise CannotJudge(_not_open(repository, lines, name))
    if len(names) > 1:
        raise CannotJudge(Problem(f"{len(names)} tasks are open: {_listed(found)}", "name one with --task NAME"))
    places = [line for _, line in found]
    chosen = _preferred(names[0], places, here)
    return names[0], chosen, [line for line in places if line != chosen]


def _preferred(name: str, places: list[LineOfWork], here: LineOfWork | None) -> LineOfWork:
    """Of the places where a task is open: this one, else its own branch, else the only one."""
    preferred = [line for line in places if line == here] or [x for x in places if x.branch == task_branch(name)]
    if len(preferred or places) > 1:
        message = f"the task {name} is open on {short_list(map(str, places))}"
        raise CannotJudge(Problem(message, "run the command in a checkout of the one that you mean"))
    return (preferred or places)[0]


def _lines_of_work(git: Git) -> list[LineOfWork]:
    tips = {ref.removeprefix("refs/heads/"): tip for ref, tip in refs.tips(git, "refs/heads").items()}
    lines = []
    for checkout in checkouts.existing(git):
        folder, branch = Path(checkout.root), checkout.branch
        if branch is None:
            with Git(folder) as other:
                # During a rebase, HEAD is detached and the branch still belongs to that checkout.
                branch = refs.current_branch(other)
        tip = tips.get(branch) if branch else checkout.head
        lines += [LineOfWork(branch, folder, tip)] if tip else []
    checked_out = {line.branch for line in lines}
    return [*lines, *(LineOfWork(branch, None, tip) for branch, tip in tips.items() if branch not in checked_out)]


def _open_tasks(
    repository: Repository, lines: Sequence[LineOfWork], name: str | None
) -> Iterator[tuple[str, LineOfWork]]:
    git, default = repository.git, trunks_here(repository).default
    landed = tree_of_commit(git, default.tips[0]).names(TASK_FOLDER).keys() if default else set()
    for line in lines:
        candidates = tree_of_commit(git, line.tip).names(TASK_FOLDER).keys() - landed
        found = (
            open_task_name(repository, line.tip, line.branch) if (name in candidates if name else candidates) else None
        )
        if found and name in (None, found):
            yield found, line


def _not_open(repository: Repository, lines: Sequence[LineOfWork], name: str | None) -> Problem:
    trunks, start = trunks_here(repository), f"start one with `{START_TASK}`"
    if name is None:
        return Problem("no task is open in any worktree or on any local branch", start)
    tips = (*trunks.tips, *trunks.local_tips())
    if any(tree_of_commit(repository.git, tip).entry(task_contract(name)) for tip in tips):
        return Problem(f"the task {name} has landed, so it binds nobody", f"for more work in a task, {start}")
    others = _listed(list(_open_tasks(repository, lines, None)))
    fix = f"name one of: {others}" if others else "if it is on a remote's branch, switch to that branch first"
    return Problem(f"no task {name} is open in any worktree or on any local branch", fix)


def _listed(found: Sequence[tuple[str, LineOfWork]]) -> str:
    return short_list((f"{name} (on {line})" for name, line in found), 20)
