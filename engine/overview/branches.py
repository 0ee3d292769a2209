"""Lists the worktrees and the unlanded branches, and audits each of them once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

from activemd.engine.audit import ci, ranges
from activemd.engine.audit.ranges import CommitRange
from activemd.engine.audit.verdict import audit_range
from activemd.engine.authority.trunks import Trunks, trunks_here
from activemd.engine.overrides.requests import Request, pending
from activemd.engine.overview import waiting
from activemd.engine.overview.facts import BranchFacts
from activemd.engine.overview.landed import has_landed_as_a_copy
from activemd.engine.overview.model import BranchState, WaitKind
from activemd.engine.overview.own_work import OwnWork
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.engine.workspace import Workspace
from activemd.policy.agent import agent_variable
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.wording import shell_word
from activemd.repo import checkouts, history, refs, scratch_index, worktree
from activemd.repo.checkouts import Checkout
from activemd.repo.git import Git


class _Options(NamedTuple):
    since: float | None = None
    for_agent: bool = False
    requests: Sequence[Request] = ()
    path_word: Callable[[str], str] = shell_word


def gather(here: Repository, env: Mapping[str, str], since: float | None = None) -> list[BranchState]:
    """How each branch stands, those that need a person first. In a CI job, that is the job's range alone.

    Raises CannotJudge if no branch has a contract.
    """
    listed = checkouts.registered(here.git)
    folder = here.git.root if here.git.has_work_tree else here.git.git_dir
    options = _Options(since, bool(agent_variable(env)), path_word=partial(worktree.path_word, here.git))
    with scratch_index.temporary_objects(here.git), ExitStack() as stack:
        if ci.is_known_provider(env):
            repository = stack.enter_context(_opened(here, folder))
            states = [_of_job(repository, env, options._replace(requests=pending(repository)))]
        else:
            stack.enter_context(checkouts.found_by_folder())
            # A branch with no worktree is always judged from the same one, wherever the report is asked for.
            is_shared = listed and listed[0].exists and listed[0].git_dir.is_dir()
            repository = stack.enter_context(_opened(here, Path(listed[0].root) if is_shared else folder))
            states = list(_of_all(repository, listed, options._replace(requests=pending(repository))))
    _drop_lower_waivers(states)
    missing = here.loader.missing_error()
    if states and all(state.report.errors == list(missing.problems) for state in states):
        raise missing
    return sorted((each for each in states if each.waiting or since is None or each.last_active >= since), key=_urgency)


def of_audit(repository: Repository, commit_range: CommitRange, report: Report) -> BranchState:
    """How a range stands that has been audited already."""
    return _of_range(repository, commit_range, report, _Options())


def _of_job(repository: Repository, env: Mapping[str, str], options: _Options) -> BranchState:
    commit_range = ci.default_range(repository, env)
    return _of_range(repository, commit_range, _audit(repository, commit_range), options)


def _of_range(repository: Repository, commit_range: CommitRange, report: Report, options: _Options) -> BranchState:
    git, trunks = repository.git, Trunks(repository, commit_range.default)
    own = Report(report.findings, report.waived, [], report.errors, report.contract, audited=report.audited)
    state = BranchState(commit_range.deciding_branch, commit_range.tip, report=own)
    state.is_trunk = trunks.includes(state.branch) and not commit_range.is_on_a_work_branch
    head = history.head(git) if git.has_work_tree else None
    # A job tests the provider's trial merge of the tip.
    is_tested = head is not None and commit_range.tip in (head.id, *head.parents)
    requests = [each for each in options.requests if each.branch == state.branch]
    _describe(repository, state, OwnWork(repository, commit_range), is_tested, options._replace(requests=requests))
    return state


def _of_all(shared: Repository, listed: Sequence[Checkout], options: _Options) -> Iterator[BranchState]:
    tips = {ref.removeprefix("refs/heads/"): tip for ref, tip in refs.tips(shared.git, "refs/heads/").items()}
    trunks, left, seen = trunks_here(shared), list(options.requests), set[str | None]()

    def judged(repository: Repository, state: BranchState, root: str | None = None) -> BranchState:
        own = [r for r in left if (r.branch == state.branch if r.branch else r.worktree == root)]
        left[:] = [request for request in left if request not in own]
        seen.add(state.branch)
        _judge(repository, trunks, state, options._replace(requests=own), is_wanted=bool(root or own))
        return state

    for checkout in listed:
        with ExitStack() as stack:
            state, repository = BranchState(checkout.branch, checkout.head), shared
            try:
                repository = stack.enter_context(_opened_checkout(shared, checkout))
                # During a rebase, HEAD is detached and only half of the branch.
                state.branch, state.worktree = refs.current_branch(repository.git), checkout.root
                state.head = tips.get(state.branch or "", state.head)
            except CannotJudge as error:
                state.notes.append(str(error))
            yield judged(repository, state, checkout.root)
    for branch, tip in tips.items():
        if branch not in seen:
            state = judged(shared, BranchState(branch, tip))
            if state.waiting or not (state.is_trunk or state.has_landed):
                yield state


def _judge(repository: Repository, trunks: Trunks, state: BranchState, options: _Options, is_wanted: bool) -> None:
    """Audit and describe one branch. Unless it `is_wanted`, a trunk or a landed branch is only marked as that."""
    state.is_trunk = trunks.includes(state.branch)
    try:
        if state.is_trunk and not is_wanted:
            return
        if state.head is None:
            state.report.contract = Workspace(repository).in_force if state.worktree else None
            state.notes.append("it has no commit yet")
            state.waiting += waiting.of_requests(options.requests, options.for_agent)
            return
        work = _unlanded_work(repository, trunks, state, state.head)
        if state.has_landed and not is_wanted:
            return
        judged = work.range
        if state.is_trunk and trunks.default and not trunks.default.is_remote:
            # With no remote all of a trunk is unpushed, and its whole history would be too slow and too old.
            judged = ranges.last_commit(state.head, trunks.default)._replace(checkout=state.branch)
            state.notes.append("with no remote, only its last commit was judged")
        state.report = _audit(repository, judged)
        _describe(repository, state, work, state.worktree is not None, options)
    except (CannotJudge, OSError) as error:
        state.report.errors += _problems(error)
        state.waiting = list(waiting.of_verdict(state, state.head and _audit_command(repository, state, None)))
        state.waiting += waiting.of_requests(options.requests, options.for_agent)


def _unlanded_work(repository: Repository, trunks: Trunks, state: BranchState, tip: str) -> OwnWork:
    """The range that `activemd audit` would take on the branch, or an empty one if a trunk has all its work."""
    git = repository.git
    tips = trunks.tips if state.is_trunk else tuple(dict.fromkeys((*trunks.tips, *trunks.local_tips())))
    if not any(history.contains(git, each, tip) for each in tips):
        work = OwnWork(
            repository, ranges.not_on_default(repository, tip, trunks.default)._replace(checkout=state.branch)
        )
        if state.is_trunk or not has_landed_as_a_copy(git, work, tips):
            return work
    state.has_landed = not state.is_trunk
    return OwnWork(repository, CommitRange(tip, (tip,), "all have landed", trunks.default, checkout=state.branch))


def _audit(repository: Repository, commit_range: CommitRange) -> Report:
    try:
        return audit_range(repository, commit_range)
    except CannotJudge as error:
        return Report(errors=list(error.problems))


def _describe(repository: Repository, state: BranchState, work: OwnWork, has_evidence: bool, options: _Options) -> None:
    facts = BranchFacts(repository, state, work, options.since)
    facts.fill_in(has_evidence)
    command = None if state.report.verdict == "kept" else _audit_command(repository, state, work)
    state.waiting = [
        *waiting.of_verdict(state, command),
        *waiting.of_files(state, facts),
        *waiting.of_requests(options.requests, options.for_agent),
        *waiting.of_done_task(state),
        *waiting.of_gates(state, options.for_agent),
    ]
    state.allow_command = (
        None if options.for_agent else waiting.allow_command(facts.contract, options.requests, options.path_word)
    )


def _audit_command(repository: Repository, state: BranchState, work: OwnWork | None) -> str:
    """The command that shows a branch's findings from any worktree."""
    git, tip = repository.git, state.head or "HEAD"
    named = state.branch if state.branch and history.resolve(git, state.branch) == tip else tip[:12]
    if work and work.all_commits and work.range.label != ranges.LAST_COMMIT and work.range.excluded:
        trunks = Trunks(repository, work.range.default)
        base = work.range.target or trunks.nearest(tip, state.branch) or work.range.excluded[0]
        named = f"{next((each.label for each in trunks.all if each.tips[0] == base), base[:12])}..{named}"
    contract = repository.loader.outside or repository.loader.named
    return f"activemd audit {shell_word(named)}" + (f" --contract {shell_word(str(contract))}" if contract else "")


def _drop_lower_waivers(states: Sequence[BranchState]) -> None:
    """Leave a waiver to the task that a branch is stacked on, if that task's own block lists it."""
    by_task = {state.task: state.waivers for state in states if state.task}
    for state in states:
        lower = by_task.get(state.stacked_on or "", ())
        state.waivers = [waiver for waiver in state.waivers if waiver not in lower]


def _problems(error: CannotJudge | OSError) -> Sequence[Problem]:
    return error.problems if isinstance(error, CannotJudge) else [Problem(str(error), "check that you may read it")]


def _urgency(state: BranchState) -> tuple[int, bool, bool, str]:
    kinds = get_args(WaitKind)
    first = min((kinds.index(wait.kind) for wait in state.waiting), default=len(kinds))
    return first, state.is_over, state.is_trunk, state.name


@contextmanager
def _opened_checkout(shared: Repository, checkout: Checkout) -> Iterator[Repository]:
    """Open a worktree. Raises CannotJudge if its folder no longer holds it."""
    gone = CannotJudge(Problem(f"its worktree {checkout.root} is gone", "run `git worktree prune`"))
    if not checkout.exists:
        raise gone
    with _opened(shared, Path(checkout.root)) as repository:
        if not repository.git.common_dir.samefile(shared.git.common_dir):
            raise gone
        yield repository


@contextmanager
def _opened(like: Repository, folder: Path) -> Iterator[Repository]:
    """Open the repository in a folder, with the same `--contract`."""
    named = like.loader.named
    with Git(folder) as git:
        if named and git.has_work_tree:
            named = str(like.loader.outside or git.root / named)
        yield Repository(git, named)
