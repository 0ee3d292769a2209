"""Finds out whether a refused change undoes a violation in the commits before it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from activemd.engine.audit.ranges import CommitRange
from activemd.engine.audit.violations import OpenViolations
from activemd.engine.judge import NO_UNDO, Undo
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.discovery import is_contract
from activemd.policy.tree import Entry
from activemd.repo import changes, diffs, history
from activemd.repo.git import Git
from activemd.repo.history import Commit
from activemd.repo.refs import DefaultBranch

Replay = Callable[[CommitRange, Sequence[Commit]], tuple[OpenViolations, Contract | None]]


class EarlierCommits:
    """The commits up to `tip` that the default branch lacks, or else that one commit.

    `replay` judges them, but only if a change edits the rules again, or restores content that one of them replaced.
    """

    def __init__(self, git: Git, tip: str, default: DefaultBranch | None, branch: str | None, replay: Replay) -> None:
        self._git, self._replay = git, replay
        landed = default.tips if default else (tip,)
        self._range = CommitRange(tip, landed, "", default, checkout=branch)

    def undone_by(self, change: Change) -> Undo:
        """What the change undoes of these commits' violations."""
        contracts = change.context.stated.files if change.context.stated else ()
        for file in change.files:
            is_rules = file.path in self._edited and (file.path in contracts or is_contract(file.path))
            if is_rules or (file.path, file.new) in self._replaced:
                violations, approved = self._replayed
                return Undo(frozenset(violations.restored(change, [self._range.tip])), approved)
        return NO_UNDO

    @cached_property
    def _commits(self) -> list[Commit]:
        commits = history.between(self._git, self._range.tip, self._range.excluded)
        commits = commits or history.commits(self._git, "-1", self._range.tip)
        shallow = history.shallow_commits(self._git)
        return [commit for commit in commits if commit.id not in shallow]

    @cached_property
    def _replaced(self) -> set[tuple[str, Entry | None]]:
        """Each path that the commits changed, with what was there before."""
        outputs = changes.each_diff(self._git, self._commits, (*diffs.RAW, "--diff-merges=first-parent"))
        return {(record.path, record.old) for output in outputs for record in diffs.read_records(output)[0]}

    @cached_property
    def _edited(self) -> set[str]:
        return {path for path, _ in self._replaced}

    @cached_property
    def _replayed(self) -> tuple[OpenViolations, Contract | None]:
        return self._replay(self._range, self._commits)
