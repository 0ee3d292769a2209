"""Goes through the commits of a range, and passes the contract in force from each to its children."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial

from activemd.engine.audit.accounts import Accounts
from activemd.engine.audit.checkpoints import CheckpointState
from activemd.engine.audit.commit_judge import CommitJudge, JudgedCommit, StateAfterCommit
from activemd.engine.audit.earlier_commits import EarlierCommits
from activemd.engine.audit.range_target import target_of
from activemd.engine.audit.ranges import CommitRange
from activemd.engine.audit.rules_in_force import RulesInForce
from activemd.engine.authority.change_history import ChangeHistory, as_landed
from activemd.engine.authority.target import Target
from activemd.engine.in_force import InForce, RuleChange, before_and_after, in_force_at
from activemd.engine.judge import Undo
from activemd.engine.loader import is_written
from activemd.engine.repository import Repository
from activemd.engine.tasks.task_change import passed_on
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge
from activemd.policy.rule_merge import rules_of
from activemd.policy.rules import RULES
from activemd.repo import changes, history
from activemd.repo.history import Commit

_NO_STATE = StateAfterCommit(InForce(), None, CheckpointState())


class Walk:
    """One pass over the commits of a range, parents first.

    `untracked` is the contract for commits that hold none. With `has_landed`, the commits are the last ones of a trunk,
    and are judged only to find its violations. `history`, `accounts` and `state` are as the commits so far leave them.
    """

    def __init__(
        self,
        repository: Repository,
        commit_range: CommitRange,
        commits: Sequence[Commit],
        rules: Collection[str] = tuple(RULES),
        untracked: Contract | None = None,
        has_landed: bool = False,
        target: Target | None = None,
        judge_type: type[CommitJudge] = CommitJudge,
    ) -> None:
        self._repository, self._git, self._commits = repository, repository.git, commits
        self.target = target or target_of(repository, commit_range, commits)
        self.judge = judge_type(repository, commit_range, commits, self.target, rules, untracked)
        self.history = ChangeHistory(self._git, self.judge.ancestry)
        self._made_on_trunk = {commit.id for commit in commits} if has_landed else commit_range.made_on_trunk
        self.accounts, self.state = Accounts(), _NO_STATE
        self._states: dict[str, StateAfterCommit] = {}
        self._children_left = Counter(parent for commit in commits for parent in commit.parents)
        self.earlier = cache(partial(earlier_commits, repository, commit_range, self.target))
        self._rules = RulesInForce(self.target, self.history, self.accounts)

    def judged_commits(self) -> Iterator[JudgedCommit]:
        """Judge each commit in turn."""
        for change in changes.committed(self._git, self._commits):
            parents = [self._take_state(parent) for parent in change.own_parents]
            start = self._joined(parents)
            contracts = before_and_after(self._repository, change, [parent.in_force for parent in parents])
            if len(parents) > 1:
                stated = (rules_of(parent.in_force.stated.contract) for parent in parents)
                self.history.note_merge(change, stated)
            judged = self.judge.judge(change, contracts, start, partial(self._find_undo, contracts.rule_change, start))
            landed = partial(map, self.target.tree_at, self.target.versions(start.fork))
            self.history.record_paths(judged.change, judged.judgement, landed)
            self.history.record_tasks(judged.change, judged.judgement)
            self.accounts.add_commit(judged)
            contract, origin = self._rules.after(judged, contracts, start)
            checkpoint = self.judge.checkpoints.after(start.checkpoint, judged.change)
            is_clean = partial(self.history.is_clean, change.commit or "")
            task = judged.tasks and passed_on(self.judge.tasks, change, judged.tasks, judged.judgement, is_clean)
            self.state = start._replace(
                in_force=InForce(contracts.after, contract), origin=origin, checkpoint=checkpoint, task=task
            )
            self._states[change.commit or ""] = self.state
            yield judged

    def _take_state(self, commit_id: str) -> StateAfterCommit:
        """The state after a parent. It is dropped once its last child has asked, to keep memory small."""
        if commit_id not in self._states:
            self._states[commit_id] = self._state_of_base(commit_id)
        self._children_left[commit_id] -= 1
        return self._states[commit_id] if self._children_left[commit_id] else self._states.pop(commit_id)

    def _state_of_base(self, commit_id: str) -> StateAfterCommit:
        """The state after a commit that is not in the range, and so is trusted."""
        in_force, fork = in_force_at(self._repository, commit_id), self.target.fork(commit_id)
        origin = self.target.contract_at(fork)
        if fork != commit_id:
            self.accounts.trusted.append((fork, commit_id))
            self.accounts.add_rules(rules_of(origin), rules_of(in_force.contract))
        origin = origin if is_written(in_force.contract) else None
        task = self.judge.tasks.at(commit_id, in_force.contract)
        return StateAfterCommit(in_force, origin, CheckpointState(commit_id), fork, (commit_id,), task)

    def _joined(self, parents: Sequence[StateAfterCommit]) -> StateAfterCommit:
        """The state that a commit starts from. A merge has the rules of the first parent that has any."""
        if len(parents) < 2:
            return parents[0] if parents else _NO_STATE
        ruling = next((parent for parent in parents if is_written(parent.in_force.contract)), parents[0])
        forks = sorted({parent.fork for parent in parents if parent.fork})
        fork = forks[0] if len(forks) == 1 else self.target.fork(*forks)
        bases = tuple(dict.fromkeys(base for parent in parents for base in parent.bases))
        return ruling._replace(checkpoint=parents[0].checkpoint, fork=fork, bases=bases, task=parents[0].task)

    def _find_undo(self, rules: RuleChange | None, start: StateAfterCommit, change: Change) -> Undo:
        """What a refused commit undoes, in the range or before it, and what it leaves as the target has it."""
        earlier = self.earlier(start.bases).undone_by(change, rules)
        self.accounts.add_paths(earlier.paths)
        if rules and earlier.approved:
            self.accounts.add_rules(*rules)
        on_trunk = change.commit in self._made_on_trunk
        in_range = self.history.undone_by(change, rules, [change.commit or ""], on_trunk)
        landed = () if on_trunk else self.target.versions(start.fork)
        return in_range.joined(earlier).joined(as_landed(self._git, change, rules, landed, self.target))


def earlier_commits(
    repository: Repository,
    commit_range: CommitRange,
    target: Target,
    tips: tuple[str, ...],
    paths: Collection[str] = (),
) -> EarlierCommits:
    """The commits up to `tips`, which come before a range or before an uncommitted change."""
    return EarlierCommits(repository, target, tips, partial(_replay, repository, commit_range, target), paths)


def _replay(
    repository: Repository, commit_range: CommitRange, target: Target, commits: Sequence[Commit], has_landed: bool
) -> ChangeHistory:
    """Judge earlier commits only to learn their steps."""
    earlier = commit_range._replace(tip=commits[-1].id, excluded=(), label="", branch=None, landing=has_landed)
    is_on_target = has_landed or any(commit.id == target.tip for commit in commits)
    ahead = Target(repository, None) if is_on_target else target
    walk = Walk(repository, earlier, commits, has_landed=has_landed, target=ahead)
    try:
        for _ in walk.judged_commits():
            pass
    except CannotJudge:
        # Nobody asked for a verdict on these commits, so this is no error. It only means that nothing counts as undone.
        return ChangeHistory(repository.git, history.Ancestry(commits))
    return walk.history
