"""Judging the commits of a range, each by the contract in force before it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from activemd.engine.afterwards import Afterwards
from activemd.engine.case import Sides, context_of, sides_of
from activemd.engine.earlier import Earlier
from activemd.engine.hosting import Hosting
from activemd.engine.judge import Outcome, Terms, Undo, judge_undoing
from activemd.engine.ledger import Ancestry, Ledger
from activemd.engine.library import Library, is_written
from activemd.engine.oks import Ok, read_oks
from activemd.engine.span import Span
from activemd.engine.standing import Standing, trusted
from activemd.engine.trail import CheckpointTrail, Mark
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.finding import Finding
from activemd.policy.rule_lines import same_rules
from activemd.policy.rules import RULES
from activemd.policy.wiring import is_wiring
from activemd.repo import changes
from activemd.repo.history import Commit

# Each level looks one range further back, to learn whether the change that is undone was itself an undoing.
_MOST_LEVELS = 12


class State(NamedTuple):
    """What a commit hands to its children. `origin` is the contract from which its line of work set out."""

    standing: Standing
    origin: Contract | None
    mark: Mark


class Step(NamedTuple):
    """One judged commit. `contract` is None if there was none to judge it by."""

    change: Change
    contract: Contract | None
    origin: Contract | None
    outcome: Outcome
    oks: Sequence[Ok] = ()
    """Those that count for it, from its own message or a later one."""
    own_oks: Sequence[Ok] = ()
    restored: frozenset[str] = frozenset()
    skipped: bool = False


class Walk:
    def __init__(
        self,
        library: Library,
        span: Span,
        commits: Sequence[Commit],
        rules: Collection[str] = tuple(RULES),
        untracked: Contract | None = None,
        level: int = 0,
    ) -> None:
        """`untracked` is the contract for commits that hold none."""
        self._library, self._git, self._span, self._commits = library, library.git, span, commits
        self._rules, self._untracked, self._level = rules, untracked, level
        ancestry = Ancestry(commits)
        self.ledger = Ledger(ancestry)
        self.standing = Standing()
        self._afterwards = Afterwards(commits, ancestry)
        self._hosting = Hosting(self._git, span, commits)
        self._trail = CheckpointTrail(self._git, span)
        self._states: dict[str, State] = {}
        self._children = Counter(parent for commit in commits for parent in commit.parents)
        self._earlier = cache(self._earlier_commits)

    def steps(self) -> Iterator[Step]:
        for commit, change in zip(self._commits, changes.committed(self._git, self._commits), strict=True):
            parents = [self._take_state(parent) for parent in commit.parents]
            first = parents[0] if parents else State(Standing(), None, Mark())
            sides = sides_of(self._library, change, [parent.standing for parent in parents])
            step = self._judge(replace(change, branch=self._hosting.branch_of(commit)), sides, first)
            self.standing = _next_standing(sides, step.outcome.rules_refused)
            self.ledger.settle(step.change, step.restored, self.standing)
            self._record(step)
            self._states[commit.id] = State(self.standing, first.origin, self._trail.after(first.mark, step.change))
            yield step

    def _take_state(self, commit_id: str) -> State:
        if commit_id not in self._states:
            standing = trusted(self._library, commit_id)
            self._states[commit_id] = State(standing, standing.contract, Mark(commit_id))
        self._children[commit_id] -= 1
        return self._states[commit_id] if self._children[commit_id] else self._states.pop(commit_id)

    def _judge(self, change: Change, sides: Sides, first: State) -> Step:
        contract = sides.in_force if is_written(sides.in_force) else self._untracked or sides.in_force
        if contract is None:
            return Step(change, None, first.origin, Outcome())
        change, unreadable = self._in_context(change, sides, contract, first)
        restored = frozenset(self.ledger.restored(change))
        if self._hosting.is_squash(change):
            return Step(change, contract, first.origin, Outcome(), restored=restored, skipped=True)
        own, refusals = read_oks(self._git, change, contract.settings)
        change = replace(change, context=replace(change.context, refused_oks=tuple(r.problem for r in refusals)))
        counted = [*(ok for ok in own if not ok.approval.commit), *self._afterwards.oks_for(change, contract.settings)]
        terms = Terms(self._rules, counted, self._span.branch or self._span.checkout)
        outcome = judge_undoing(contract, change, terms, Undo(restored))
        if outcome.report.broken and first.mark.base and self._level < _MOST_LEVELS:
            undo = self._earlier(first.mark.base).undone_by(change)
            if undo.paths or undo.approved:
                outcome = judge_undoing(contract, change, terms, undo._replace(paths=undo.paths | restored))
        if unreadable and "contract" in self._rules:
            outcome.report.findings.insert(0, _unreadable(change, unreadable))
        return Step(change, contract, first.origin, outcome, counted, own, restored)

    def _in_context(
        self, change: Change, sides: Sides, contract: Contract, first: State
    ) -> tuple[Change, Problem | None]:
        """Also returns what this commit broke, if it left the contract or the checkpoint unreadable."""
        is_new = sides.after.problems and (not sides.before.problems or change.is_merge)
        broke = sides.after.problems[0] if is_new and not any(p.stated.problems for p in sides.parents) else None
        if sides.after.problems:
            sides = sides._replace(after=sides.after._replace(contract=sides.before.contract))
        context = context_of(self._library, change, sides, contract)
        context = self._trail.completed(context, change, contract, first.mark)
        return replace(change, context=context), broke

    def _record(self, step: Step) -> None:
        broken = step.outcome.report.broken
        # Before the range, the commit that brought the contract is older work like any other.
        if broken and step.contract and not (self._level and step.change.context.adopting):
            rule_change = next((f for f in broken if f.rule == "contract" and not is_wiring(f.path or "")), None)
            self.ledger.record(step.change, step.contract, broken, rule_change)

    def _earlier_commits(self, base: str) -> Earlier:
        place = self._span.branch or self._span.checkout
        return Earlier(self._git, base, self._span.default, place, partial(replay, self._library, self._level + 1))


def replay(library: Library, level: int, span: Span, commits: Sequence[Commit]) -> tuple[Ledger, Contract | None]:
    """The open violations of some commits, and the last approved contract."""
    walk = Walk(library, span, commits, level=level)
    try:
        for _ in walk.steps():
            pass
    except CannotJudge:
        # These commits are not the ones on trial. What cannot be read among them frees nothing.
        return Ledger(Ancestry(commits)), None
    return walk.ledger, walk.standing.contract


def _next_standing(sides: Sides, refused: bool) -> Standing:
    """New rules take effect only if they are readable and approved."""
    stated = sides.after.contract
    if sides.after.problems or refused:
        return Standing(sides.after, sides.in_force)
    takes_effect = (
        sides.adopting
        or all(parent.is_clean for parent in sides.parents)
        or any(same_rules(stated, parent.contract) for parent in sides.parents)
        or not any(same_rules(stated, old.contract) for old in (sides.before, *(p.stated for p in sides.parents)))
    )
    return Standing(sides.after, stated if takes_effect else sides.in_force)


def _unreadable(change: Change, problem: Problem) -> Finding:
    path, line = problem.source or (None, 0)
    message = f"the change makes the contract unreadable: {problem.message}"
    return Finding("contract", message, problem.fix, path, line or None, commit=change.commit)
