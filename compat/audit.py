"""The release's way to ask what earlier commits have broken, on top of today's walk."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from activemd.compat.ledger import Ledger
from activemd.engine.audit.commit_judge import JudgedCommit
from activemd.engine.audit.ranges import CommitRange
from activemd.engine.audit.walk import Walk
from activemd.engine.judge import NO_UNDO, Undo, is_rule_change
from activemd.engine.repository import Repository
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge
from activemd.repo import history
from activemd.repo.git import Git
from activemd.repo.history import Ancestry, Commit
from activemd.repo.refs import DefaultBranch

Replay = Callable[[CommitRange, Sequence[Commit]], tuple[Ledger, Contract | None]]


class Earlier:
    """The commits up to `tip` that the default branch lacks, or else that one commit."""

    def __init__(self, git: Git, tip: str, default: DefaultBranch | None, place: str | None, replay: Replay) -> None:
        self._git, self._replay = git, replay
        self._range = CommitRange(tip, default.tips if default else (tip,), "", default, checkout=place)

    def undone_by(self, change: Change) -> Undo:
        violations, approved = self._replayed
        paths = frozenset(violations.restored(change, [self._range.tip]))
        return Undo(paths, approved) if paths or change.context.proposed is not change.context.stated else NO_UNDO

    @cached_property
    def _replayed(self) -> tuple[Ledger, Contract | None]:
        tip, excluded, *_ = self._range
        return self._replay(
            self._range, history.between(self._git, tip, excluded) or history.commits(self._git, "-1", tip)
        )


def replay(
    library: Repository, level: int, span: CommitRange, commits: Sequence[Commit]
) -> tuple[Ledger, Contract | None]:
    walk = Walk(library, span, commits)
    try:
        for _ in steps_of(walk):
            pass
    except CannotJudge:
        return Ledger(Ancestry(commits)), None
    return ledger_of(walk), walk.state.in_force.contract


def ledger_of(walk: Walk) -> Ledger:
    ledger: Ledger = vars(walk).setdefault("_ledger", Ledger(walk.judge.ancestry))
    return ledger


def steps_of(walk: Walk) -> Iterator[JudgedCommit]:
    """The walk's commits, each entered in its ledger."""
    ledger = ledger_of(walk)
    for judged in walk.judged_commits():
        broken = judged.judgement.report.broken
        ledger.settle(judged.change, ledger.restored(judged.change), walk.state.in_force)
        if broken and judged.contract:
            ledger.record(judged.change, judged.contract, broken, next(filter(is_rule_change, broken), None))
        yield judged
