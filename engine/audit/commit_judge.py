"""Judges one commit of a range, with what its parents pass on."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from activemd.engine import bookkeeping
from activemd.engine.audit.checkpoints import CheckpointHistory, CheckpointState
from activemd.engine.audit.range_target import merged_into
from activemd.engine.audit.range_tasks import landing_of
from activemd.engine.audit.ranges import SINCE_ADOPTION, CommitRange
from activemd.engine.audit.squashes import CommitOrigins
from activemd.engine.authority.older_rules import OlderRules, older_rules
from activemd.engine.authority.target import Target
from activemd.engine.context import build_context
from activemd.engine.in_force import BeforeAndAfter, InForce
from activemd.engine.judge import Judgement, JudgeOptions, Undo, judge_change
from activemd.engine.loader import checkpoint_path, is_written
from activemd.engine.overrides.later_oks import LaterOks
from activemd.engine.overrides.trailers import AcceptedOk, RefusedOk, read_oks
from activemd.engine.repository import Repository
from activemd.engine.tasks.open_task import LastTask, Tasks
from activemd.engine.tasks.task_change import TaskChange, around
from activemd.policy.change import Change
from activemd.policy.contract import Contract, Settings
from activemd.policy.finding import Finding
from activemd.policy.records import replace
from activemd.policy.rules import RULES
from activemd.policy.task_files import task_folder
from activemd.repo import refs
from activemd.repo.history import Ancestry, Commit

# Judges a commit that has no contract, so that only the target's rules can find anything.
_NO_RULES = Contract("", settings=Settings(off=frozenset(RULES), checkpoint="off"), implied=True)


class StateAfterCommit(NamedTuple):
    """What a commit passes on to its children."""

    in_force: InForce
    origin: Contract | None
    """The trunk's contract that the one in force was made from, by approved changes or by none."""
    checkpoint: CheckpointState
    fork: str | None = None
    """The newest commit that it shares with the target."""
    bases: tuple[str, ...] = ()
    """Its nearest ancestors that are not in the range."""
    task: LastTask | None = None


class JudgedCommit(NamedTuple):
    """One commit with its judgement. `contract` is None if there was none to judge it by."""

    change: Change
    contract: Contract | None
    origin: Contract | None
    judgement: Judgement
    oks: Sequence[AcceptedOk] = ()
    """The OKs that count for this commit, from its own message or a later one."""
    own_oks: Sequence[AcceptedOk] = ()
    """The OKs in its own message that count, for it or for an earlier commit."""
    restored: frozenset[str] = frozenset()
    """The paths that were free because it undoes earlier work in them."""
    skipped: bool = False
    """Whether it is not judged, as it adds the first contract or is a hosting provider's squash."""
    tasks: TaskChange | None = None


class CommitJudge:
    """Judges the commits of one range. `untracked` is the contract for commits that hold none."""

    def __init__(
        self,
        repository: Repository,
        commit_range: CommitRange,
        commits: Sequence[Commit],
        target: Target,
        rules: Collection[str],
        untracked: Contract | None,
    ) -> None:
        self._repository, self._git, self._range, self._target = repository, repository.git, commit_range, target
        self._untracked, self._is_on_a_work_branch = untracked, commit_range.is_on_a_work_branch
        self.ancestry = Ancestry(commits)
        self.checkpoints = CheckpointHistory(self._git, commit_range)
        self.options = JudgeOptions(rules, (), commit_range.deciding_branch, always_applies=target.is_covered)
        self._later_oks = LaterOks(commits, self.ancestry, target.tips, git=self._git)
        self._origins = CommitOrigins(self._git, commit_range, commits)
        self._merged_into = merged_into(commit_range, commits) if commit_range.label == SINCE_ADOPTION else None
        self.tasks = Tasks(repository, landing_of(repository, commit_range, target))
        self._target_at = lru_cache(maxsize=4)(partial(Target, repository))

    def judge(
        self, change: Change, contracts: BeforeAndAfter, start: StateAfterCommit, find_undo: Callable[[Change], Undo]
    ) -> JudgedCommit:
        contract = contracts.in_force if is_written(contracts.in_force) else self._untracked or contracts.in_force
        judging, is_own = contract or _NO_RULES, self._origins.is_own(change.commit or "")
        change = replace(change, branch=self._range.branch if is_own else None)
        tasks = around(self.tasks, change, contracts, judging, start.task, lambda: start.fork)
        if self._is_skipped(change, contracts):
            change = self._with_context(change, contracts, tasks, start.checkpoint, ())
            return JudgedCommit(
                change, contract, start.origin, Judgement(task=tasks.with_start.task), skipped=True, tasks=tasks
            )
        own, refused = self._read_oks(change, contract.settings) if contract else ([], [])
        change = self._with_context(change, contracts, tasks, start.checkpoint, refused)
        oks = self._with_later_oks(change, judging.settings, own)
        options = self.options._replace(oks=oks, made_on_branch=is_own and self._is_on_a_work_branch)
        older = self._older_rules(change, contracts, start)
        on_target = older.add_findings if older else None
        judgement = judge_change(
            tasks.contract, change, options, find_undo=partial(find_undo, change), on_target=on_target
        )
        if contract:
            _refuse_unreadable(change, contracts, options, judgement)
        for name, file in tasks.files.items():
            _refuse_unreadable(change, file, options, judgement, name)
        return JudgedCommit(change, contract, start.origin, judgement, oks, own, judgement.undo.paths, tasks=tasks)

    def oks_under(self, change: Change, settings: Settings) -> list[AcceptedOk]:
        """The OKs for a commit that count under these settings."""
        return self._with_later_oks(change, settings, self._read_oks(change, settings)[0])

    def _is_skipped(self, change: Change, contracts: BeforeAndAfter) -> bool:
        if contracts.adopting and self._target.contract is None:
            return True
        # Anybody can write a squash's marks, and put the commit into the history of some trunk.
        return self._origins.is_squash(change) and not (self._target.is_signed and refs.is_server(self._git))

    def _older_rules(self, change: Change, contracts: BeforeAndAfter, start: StateAfterCommit) -> OlderRules | None:
        branch, oks = self.options.branch, partial(self.oks_under, change)
        if self._merged_into is None:
            return older_rules(self._git, self._target, branch, contracts, lambda: start.origin, oks)
        then = self._target_at(self._merged_into.get(change.commit or ""))
        return older_rules(
            self._git, then, branch, contracts, lambda: then.contract_at(then.fork(*change.parents)), oks
        )

    def _read_oks(self, change: Change, settings: Settings) -> tuple[list[AcceptedOk], list[RefusedOk]]:
        return read_oks(self._git, change, settings, None, self._target.tips, named=self._later_oks.named)

    def _with_later_oks(self, change: Change, settings: Settings, own: Sequence[AcceptedOk]) -> list[AcceptedOk]:
        return [*(each for each in own if not each.ok.commit), *self._later_oks.oks_for(change, settings)]

    def _with_context(
        self,
        change: Change,
        contracts: BeforeAndAfter,
        tasks: TaskChange,
        checkpoint: CheckpointState,
        refused: Sequence[RefusedOk],
    ) -> Change:
        if contracts.after.problems:
            # An unreadable contract is a finding of its own. For the other rules it counts as unchanged.
            after = contracts.after._replace(contract=contracts.before.contract)
            contracts = contracts._replace(after=after, merged_rules=None)
        contract = tasks.contract
        path = checkpoint_path(tasks.with_start, contracts.after.documents)
        context = build_context(
            self._repository,
            change,
            contracts,
            bookkeeping=bookkeeping.of_change(self._git, change, contracts, contract, self._target.contract),
            checkpoint=self.checkpoints.facts(change, contract, path, checkpoint),
            evidence=None,
            refused_oks=[each.problem for each in refused],
            previous_title=None,
            tasks=tasks.facts,
            by_agent=False,
        )
        return replace(change, context=context)


def _refuse_unreadable(
    change: Change, contracts: BeforeAndAfter, options: JudgeOptions, judgement: Judgement, task: str = ""
) -> None:
    """Add the finding for a commit that leaves the contract, the checkpoint or a task unreadable, if it was not."""
    was_readable = change.is_merge or not contracts.before.problems
    if not (contracts.after.problems and was_readable) or any(parent.stated.problems for parent in contracts.parents):
        return
    problem = contracts.after.problems[0]
    path, line = problem.source or (None, 0)
    message = f"the change makes the {f'task {task}' if task else 'contract'} unreadable: {problem.message}"
    key = task and task_folder(task)
    finding = Finding("contract", message, problem.fix, path, line or None, commit=change.commit, key=key)
    judgement.refuse([finding])
    if "contract" in options.rules:
        judgement.report.findings.insert(0, finding)
