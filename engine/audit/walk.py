"""Judges the commits of a range one by one, each by the contract in force before it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from activemd.engine import bookkeeping
from activemd.engine.audit.checkpoints import CheckpointHistory, CheckpointState
from activemd.engine.audit.earlier_commits import EarlierCommits
from activemd.engine.audit.ranges import CommitRange
from activemd.engine.audit.squashes import CommitOrigins
from activemd.engine.audit.violations import OpenViolations
from activemd.engine.context import build_context
from activemd.engine.in_force import BeforeAndAfter, InForce, before_and_after, in_force_after, in_force_at
from activemd.engine.judge import NO_UNDO, Judgement, JudgeOptions, Undo, is_rule_change, judge_change
from activemd.engine.loader import checkpoint_path, is_written
from activemd.engine.overrides.later_oks import LaterOks
from activemd.engine.overrides.trailers import AcceptedOk, RefusedOk, read_oks
from activemd.engine.repository import Repository
from activemd.policy.change import Change
from activemd.policy.context import empty_context
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge
from activemd.policy.finding import Finding
from activemd.policy.rules import RULES
from activemd.repo import changes
from activemd.repo.history import Ancestry, Commit

# For a revert of a revert: each level replays one more range of earlier commits.
_MAX_LEVELS = 12


class StateAfterCommit(NamedTuple):
    """What a commit passes on to its children. `origin` is the contract in force where its branch left the base."""

    in_force: InForce
    origin: Contract | None
    checkpoint: CheckpointState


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
    """The paths that it puts back as they were before a violation."""
    skipped: bool = False
    """Whether it is a hosting provider's squash, which is not judged."""


class Walk:
    """One pass over the commits of a range, parents first.

    `untracked` is the contract for commits that hold none. `level` is 0, except when earlier commits are replayed.
    `in_force` and `violations` are as they stand after the last commit so far.
    """

    def __init__(
        self,
        repository: Repository,
        commit_range: CommitRange,
        commits: Sequence[Commit],
        rules: Collection[str] = tuple(RULES),
        untracked: Contract | None = None,
        level: int = 0,
    ) -> None:
        self._repository, self._git, self._range, self._commits = repository, repository.git, commit_range, commits
        self._rules, self._untracked, self._level = rules, untracked, level
        ancestry = Ancestry(commits)
        self.violations = OpenViolations(ancestry)
        self.in_force = InForce()
        self._later_oks = LaterOks(commits, ancestry, lambda: commit_range.excluded, git=self._git)
        self._origins = CommitOrigins(self._git, commit_range, commits)
        self._checkpoints = CheckpointHistory(self._git, commit_range)
        self._states: dict[str, StateAfterCommit] = {}
        self._children_left = Counter(parent for commit in commits for parent in commit.parents)
        self._earlier = cache(self._earlier_commits)

    def judged_commits(self) -> Iterator[JudgedCommit]:
        """Judge each commit in turn."""
        for commit, change in zip(self._commits, changes.committed(self._git, self._commits), strict=True):
            parents = [self._take_state(parent) for parent in commit.parents]
            first = parents[0] if parents else StateAfterCommit(InForce(), None, CheckpointState())
            contracts = before_and_after(self._repository, change, [parent.in_force for parent in parents])
            judged = self._judge(replace(change, branch=self._origins.branch_of(commit)), contracts, first)
            self.in_force = in_force_after(contracts, judged.judgement.rules_refused)
            self.violations.close_undone(judged.change, judged.restored, self.in_force)
            self._record_violations(judged)
            checkpoint = self._checkpoints.after(first.checkpoint, judged.change)
            self._states[commit.id] = StateAfterCommit(self.in_force, first.origin, checkpoint)
            yield judged

    def _take_state(self, commit_id: str) -> StateAfterCommit:
        """The state after a parent. It is dropped once its last child has asked, to keep memory small."""
        if commit_id not in self._states:
            in_force = in_force_at(self._repository, commit_id)
            self._states[commit_id] = StateAfterCommit(in_force, in_force.contract, CheckpointState(commit_id))
        self._children_left[commit_id] -= 1
        return self._states[commit_id] if self._children_left[commit_id] else self._states.pop(commit_id)

    def _judge(self, change: Change, contracts: BeforeAndAfter, first: StateAfterCommit) -> JudgedCommit:
        contract = contracts.in_force if is_written(contracts.in_force) else self._untracked or contracts.in_force
        if contract is None:
            return JudgedCommit(replace(change, context=empty_context()), None, first.origin, Judgement())
        is_squash = self._origins.is_squash(change)
        landed, named = self._later_oks.landed, self._later_oks.named
        own, refused = (
            ([], []) if is_squash else read_oks(self._git, change, contract.settings, None, landed, named=named)
        )
        change = self._with_context(change, contracts, contract, first.checkpoint, refused)
        restored = frozenset(self.violations.restored(change))
        if is_squash:
            return JudgedCommit(change, contract, first.origin, Judgement(), restored=restored, skipped=True)
        oks = [*(each for each in own if not each.ok.commit), *self._later_oks.oks_for(change, contract.settings)]
        options = JudgeOptions(self._rules, oks, self._range.deciding_branch)
        base = first.checkpoint.base
        judgement = judge_change(contract, change, options, Undo(restored), lambda _: self._find_undo(change, base))
        if "contract" in self._rules:
            judgement.report.findings[:0] = _made_unreadable(change, contracts)
        return JudgedCommit(change, contract, first.origin, judgement, oks, own, restored)

    def _with_context(
        self,
        change: Change,
        contracts: BeforeAndAfter,
        contract: Contract,
        checkpoint: CheckpointState,
        refused: Sequence[RefusedOk],
    ) -> Change:
        if contracts.after.problems:
            # An unreadable contract is a finding of its own. For the other rules it counts as unchanged.
            contracts = contracts._replace(after=contracts.after._replace(contract=contracts.before.contract))
        path = checkpoint_path(contract, contracts.after.documents)
        context = build_context(
            self._repository,
            change,
            contracts,
            bookkeeping=bookkeeping.of_change(self._git, change, contracts, contract),
            checkpoint=self._checkpoints.facts(change, contract, path, checkpoint),
            evidence=None,
            refused_oks=[each.problem for each in refused],
            previous_title=None,
        )
        return replace(change, context=context)

    def _record_violations(self, judged: JudgedCommit) -> None:
        broken = judged.judgement.report.broken
        # Before the range, the commit that added the contract is older work like any other.
        if broken and judged.contract and not (self._level and judged.change.context.adopting):
            self.violations.record(judged.change, judged.contract, broken, next(filter(is_rule_change, broken), None))

    def _find_undo(self, change: Change, base: str | None) -> Undo:
        """What a commit undoes of the violations before the range."""
        return self._earlier(base).undone_by(change) if base and self._level < _MAX_LEVELS else NO_UNDO

    def _earlier_commits(self, base: str) -> EarlierCommits:
        replay_deeper = partial(replay, self._repository, self._level + 1)
        return EarlierCommits(self._git, base, self._range.default, self._range.deciding_branch, replay_deeper)


def replay(
    repository: Repository, level: int, commit_range: CommitRange, commits: Sequence[Commit]
) -> tuple[OpenViolations, Contract | None]:
    """Judge earlier commits only to learn their open violations, and the last approved contract."""
    walk = Walk(repository, commit_range, commits, level=level)
    try:
        for _ in walk.judged_commits():
            pass
    except CannotJudge:
        # Nobody asked for a verdict on these commits, so this is no error. It only means that nothing counts as undone.
        return OpenViolations(Ancestry(commits)), None
    return walk.violations, walk.in_force.contract


def _made_unreadable(change: Change, contracts: BeforeAndAfter) -> list[Finding]:
    """The finding for a commit that leaves the contract or the checkpoint unreadable, if they were readable before."""
    was_readable = change.is_merge or not contracts.before.problems
    if not (contracts.after.problems and was_readable) or any(parent.stated.problems for parent in contracts.parents):
        return []
    problem = contracts.after.problems[0]
    path, line = problem.source or (None, 0)
    message = f"the change makes the contract unreadable: {problem.message}"
    return [Finding("contract", message, problem.fix, path, line or None, commit=change.commit)]
