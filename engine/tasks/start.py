"""Starts a task: checks everything first, then makes its branch, its two files and their commit."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from activemd.engine import own_commit, uncommitted
from activemd.engine.authority.trunks import Trunks, trunks_here
from activemd.engine.in_force import in_force_at
from activemd.engine.loader import is_written
from activemd.engine.own_commit import CommitOptions, PlannedCommit
from activemd.engine.repository import Repository
from activemd.engine.tasks import from_plan, names, patterns
from activemd.engine.tasks.from_plan import ImportedPlan
from activemd.policy.contract import Contract
from activemd.policy.edit.new_task import new_checkpoint, new_task
from activemd.policy.edit.text import is_german
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.finding import Finding
from activemd.policy.reader.markdown.document import read_document
from activemd.policy.records import replace
from activemd.policy.task_files import TASK_FOLDER, plan_line, task_branch, task_checkpoint, task_contract, task_folder
from activemd.policy.tasks import combined
from activemd.policy.tree import Entry, Tree
from activemd.policy.wording import shell_word, short_list
from activemd.repo import changes, files, history, partial_commit, porcelain, refs, scratch_index, worktree
from activemd.repo.git import Git
from activemd.repo.history import Commit
from activemd.repo.trees import StoredTree

_COPY_STAYS = "note: {} is committed in the worktree. Delete the copy here before you merge the task"


class StartRequest(NamedTuple):
    """What the user asked for. `agent` is the variable that marks an agent's shell, if this is one."""

    name: str
    allowed: Sequence[str]
    goal: str = ""
    own_worktree: bool = False
    options: CommitOptions = CommitOptions()
    agent: str | None = None
    plan: str | None = None
    step: str | None = None


class PlannedStart(NamedTuple):
    """All that a start will do. `new_branch` and `folder` are the branch and the worktree to make, if any."""

    name: str
    new_branch: str | None
    folder: Path | None
    files: Mapping[str, bytes]
    ignored: frozenset[str]
    """Those of the files that are written and not committed."""
    commit: PlannedCommit
    notes: Sequence[str]
    plan_files: Mapping[str, bytes]
    """The files of a new plan, which are committed too."""


@contextmanager
def rehearsal(repository: Repository) -> Iterator[Repository]:
    """The same repository, in which nothing that git stores is kept."""
    with scratch_index.temporary_objects(repository.git), Git(repository.git.root) as git:
        other = Repository(git)
        other.loader = repository.loader
        yield other


def standing_at(repository: Repository, head: Commit | None) -> tuple[Commit, Contract]:
    """The last commit and its standing contract. Raises CannotJudge if there is none, or if it cannot be read."""
    stated = in_force_at(repository, head.id, head.tree).stated if head else None
    if stated and stated.problems:
        raise CannotJudge(*stated.problems)
    if not (head and stated and stated.contract and is_written(stated.contract)):
        message = "a task narrows the standing contract, and the last commit has none"
        raise CannotJudge(Problem(message, "run `activemd init --tasks`, and commit what it writes"))
    return head, stated.contract


def plan_start(repository: Repository, request: StartRequest) -> PlannedStart:
    """Run every check, and work out the start. It changes no ref and no file, and raises CannotJudge for bad input."""
    git, name = repository.git, names.safe_name(request.name)
    allowed = typed = patterns.from_root(git, request.allowed)
    if request.plan is None and all(each.startswith("!") for each in typed):
        fix = "name its files and folders with --allow PATH..., or its plan with --from PLAN"
        raise CannotJudge(Problem("the task would allow no file", fix))
    head, standing = standing_at(repository, history.head(git))
    trunks, here, tree = _trunks(repository), refs.current_branch(git), StoredTree(git, head.tree)
    new_branch = task_branch(name) if request.own_worktree or trunks.includes(here) else None
    branch, folder = new_branch or here, git.root.with_name(f"{git.root.name}-{name}") if request.own_worktree else None
    plan = None if request.plan is None else from_plan.import_plan(git, tree, request.plan, request.step)
    _require_room(git, tree, folder, [each.path for each in plan.own] if plan else [])
    names.require_free(git, head, trunks, name, branch, bool(new_branch))
    if folder and os.path.lexists(folder):
        raise CannotJudge(Problem(f"the worktree's folder {folder} exists already", "choose another name"))

    notes, plan_files = [], plan.new_files if plan else {}
    if plan:
        allowed, left_out = from_plan.allowed_files(git, plan, typed, _closing(repository, head, branch))
        notes = [*left_out, *plan.notes, *(_COPY_STAYS.format(path) for path in plan_files if folder)]
    written = _task_files(name, request, allowed, plan, standing, tree, branch)
    ignored = _ignored(git, name, written)
    change = partial_commit.planned_change(git, head, branch, _stored(git, {**written, **plan_files}, ignored))
    summaries = (f"start the task {name}", f"start {name}", name, "start a task", "start")
    commit = own_commit.plan(repository, head, change, summaries, request.options.message, request.agent)
    notes += _closed_parts(repository, commit, allowed)
    if request.agent and commit.findings:
        raise CannotJudge(*_for_an_agent(git, commit, name, typed, request))
    return PlannedStart(name, new_branch, folder, written, ignored, commit, notes, plan_files)


def carry_out(git: Git, start: PlannedStart, message: str) -> None:
    """Make the branch, the worktree, the files and the commit. If any of it fails, all is taken back."""
    with ExitStack() as steps:
        here, branch = refs.current_branch(git), start.new_branch
        if branch:
            steps.enter_context(porcelain.new_branch(git, branch, start.commit.head.id))
        if branch and start.folder:
            steps.enter_context(porcelain.new_worktree(git, start.folder, branch, keep=True))
            git = steps.enter_context(Git(start.folder))
            for path, data in start.plan_files.items():
                files.create(git.root, path, data)
        elif branch and here:
            steps.enter_context(porcelain.switched(git, here, branch))
        steps.enter_context(_written(git.root, start.name, start.files))
        _stored(git, {**start.files, **start.plan_files}, start.ignored)
        steps.enter_context(own_commit.committed(git, start.commit, message))


def _trunks(repository: Repository) -> Trunks:
    trunks = trunks_here(repository)
    if not trunks.all:
        remote = shell_word(next(iter(refs.remotes(repository.git)), ""))
        fix = (
            f"git remote set-branches {remote} '*' && git fetch {remote} && git remote set-head {remote} --auto"
            if remote != shell_word("")
            else "name the default branch with `git config init.defaultBranch NAME`, or rename it to main"
        )
        raise CannotJudge(Problem("no default branch is known here, so the task could never land", fix))
    return trunks


def _require_room(git: Git, tree: Tree, folder: Path | None, plan_paths: Sequence[str]) -> None:
    """Raise CannotJudge if the checkout that is to get the task is in no state for it. A new worktree always is."""
    for each in (tree,) if folder else (tree, worktree.DiskTree(git.root)):
        if (entry := each.entry(TASK_FOLDER)) and not entry.is_folder:
            message = "tasks are kept in a folder of this name, and this is a file or a link"
            raise CannotJudge(Problem(message, "remove it or rename it", Source(TASK_FOLDER)))
    if folder:
        return
    partial_commit.require_no_operation(git)
    changed = worktree.status(git, "--untracked-files=no", "--ignore-submodules=dirty")
    if dirty := [path for _, path in changed if path not in plan_paths]:
        fix = "commit them, put them aside with `git stash`, or add --worktree to start in a folder of its own"
        raise CannotJudge(Problem(f"there are uncommitted changes in {short_list(dirty)}", fix))


def _closing(repository: Repository, head: Commit, branch: str | None) -> Callable[[str], str]:
    """A function that says why the standing contract closes all of a pattern, or nothing."""
    git = repository.git
    prepared = uncommitted.prepare(repository, head, replace(changes.proposal(git, head, ()), branch=branch), None)
    reach = patterns.Reach(git, head, combined(prepared.contract, None), prepared.change)
    return lambda pattern: f"{found.topic}, at {found.source}" if (found := reach.closing(pattern)) else ""


def _task_files(
    name: str,
    request: StartRequest,
    allowed: Sequence[str],
    plan: ImportedPlan | None,
    standing: Contract,
    tree: Tree,
    branch: str | None,
) -> dict[str, bytes]:
    german = is_german(read_document(standing.path, tree.read(standing.path) or b""))
    goal = request.goal or (plan.goal if plan else "")
    origin = plan_line(plan.path) + (f" ({request.step})" if request.step else "") if plan else ""
    written = {task_contract(name): new_task(name, goal, allowed, german, origin)}
    if standing.settings.checkpoint != "off":
        now = datetime.now().astimezone().isoformat(timespec="minutes")
        written[task_checkpoint(name)] = new_checkpoint(name, {"branch": branch or "", "updated": now}, german)
    return written


def _ignored(git: Git, name: str, written: Mapping[str, bytes]) -> frozenset[str]:
    ignored, path = worktree.ignored(git, written), task_contract(name)
    if path in ignored:
        rule = (git.ask("check-ignore", "--verbose", "--", path) or "").partition("\t")[0]
        message = f"git ignores {path} ({rule}), and a task holds only once it is committed"
        raise CannotJudge(Problem(message, f"remove that line, or add `!{TASK_FOLDER}/` and `!{TASK_FOLDER}/**`"))
    return frozenset(ignored)


def _stored(git: Git, written: Mapping[str, bytes], ignored: frozenset[str]) -> dict[str, Entry]:
    return {path: partial_commit.store(git, data, path=path) for path, data in written.items() if path not in ignored}


def _closed_parts(repository: Repository, commit: PlannedCommit, allowed: Sequence[str]) -> list[str]:
    change = commit.change
    contract = combined(commit.contract, change.context.tasks.started)
    return patterns.Reach(repository.git, commit.head, contract, change).closed_parts(allowed)


def _for_an_agent(
    git: Git, commit: PlannedCommit, name: str, typed: Sequence[str], request: StartRequest
) -> list[Problem]:
    """Why an agent cannot make this commit. It can mend the message, and for all else it needs a person."""
    words = ["activemd", "task", "start", name, *([f"--goal={request.goal}"] if request.goal else [])]
    words += [f"--from={worktree.relative(git, request.plan) or os.path.abspath(request.plan)}"] if request.plan else []
    words += [f"--phase={request.step}"] * bool(request.step) + ["--worktree"] * request.own_worktree
    words += ["--allow", *(f"./{x}" if x[0] == "-" else x for x in typed)] * bool(typed)
    ask = f"stop, and ask the user to run this at the top of the checkout: {' '.join(map(shell_word, words))}"
    decisions = [each for each in commit.findings if each.rule not in ("title", "override")]
    return [Problem(_with_path(each), ask, each.source) for each in decisions] or [
        Problem(each.message, f"give the commit's message with -m, and {each.fix}", each.source)
        for each in commit.findings
    ]


def _with_path(finding: Finding) -> str:
    """The finding's message, with the path of the plan if it is about that."""
    path = finding.path or ""
    return finding.message if path in finding.message or path.startswith(TASK_FOLDER) else f"{path}: {finding.message}"


@contextmanager
def _written(root: Path, name: str, written: Mapping[str, bytes]) -> Iterator[None]:
    """Write a task's files. If the block fails, they are removed with the folders that were made for them."""
    folder = root / task_folder(name)
    made = [each for each in (folder, folder.parent) if not each.exists()]
    if folder not in made:
        raise CannotJudge(Problem(f"the name {name} is taken: {task_folder(name)} exists", "choose another name"))
    try:
        for path, data in written.items():
            files.create(root, path, data)
        yield
    except BaseException:
        for remove in (*((root / path).unlink for path in written), *(each.rmdir for each in made)):
            with suppress(OSError):
                remove()
        raise
