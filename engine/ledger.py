"""Violations that are still open in a range, and the later commits that undo them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from activemd.engine.standing import Standing
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding
from activemd.policy.rule_lines import rule_lines
from activemd.policy.rules import RULES
from activemd.policy.tree import Entry
from activemd.policy.wiring import is_wiring, our_entries
from activemd.repo.history import Commit


class Ancestry:
    """Who descends from whom, among commits that are listed parents first."""

    def __init__(self, commits: Sequence[Commit]) -> None:
        self._order = {commit.id: number for number, commit in enumerate(commits)}
        self._parents = {commit.id: commit.parents for commit in commits}
        self._linear = all(len(commit.parents) < 2 for commit in commits)

    def contains(self, tips: Iterable[str], commit_id: str) -> bool:
        floor = self._order[commit_id]
        pending = [tip for tip in tips if self._order.get(tip, -1) >= floor]
        if self._linear:
            return bool(pending)
        seen = set(pending)
        while pending and commit_id not in seen:
            parents = {p for p in self._parents[pending.pop()] if self._order.get(p, -1) >= floor} - seen
            seen |= parents
            pending += parents
        return commit_id in seen


@dataclass
class _Offence:
    commit: str
    findings: list[Finding]


@dataclass
class _PathOffence(_Offence):
    was: Entry | None
    wiring: frozenset[str] = frozenset()


@dataclass
class _RuleOffence(_Offence):
    in_force: set[str]
    added: set[str] | None
    """The rules that it brought in, or None if it left no readable contract."""


_T = TypeVar("_T", bound=_Offence)


class Ledger:
    def __init__(self, ancestry: Ancestry) -> None:
        self._ancestry = ancestry
        self._paths: dict[str, dict[Entry | None, list[_PathOffence]]] = {}
        self._wiring: dict[str, list[_PathOffence]] = {}
        self._rules: list[_RuleOffence] = []
        self.undone: set[Finding] = set()

    def record(
        self, change: Change, contract: Contract, broken: Sequence[Finding], rule_change: Finding | None
    ) -> None:
        """`rule_change` is the one of the findings, if any, that refuses a change to the rules."""
        commit, proposed = change.commit or "", change.context.proposed
        by_path: dict[str, list[Finding]] = {}
        for finding in broken:
            # Taking back a commit that was too large is no new offence, though its size is never undone.
            for path in change.by_path if finding.rule == "size" else [finding.path]:
                if path and path in change.by_path:
                    mendable = RULES[finding.rule].judges == "path" and finding is not rule_change
                    by_path.setdefault(path, []).extend([finding] if mendable else [])
        for path, findings in by_path.items():
            offence = _PathOffence(commit, findings, change.by_path[path].old)
            self._paths.setdefault(path, {}).setdefault(offence.was, []).append(offence)
            if is_wiring(path) and (unwired := [finding for finding in findings if finding.rule == "contract"]):
                entries = our_entries(change.before, path)
                self._wiring.setdefault(path, []).append(_PathOffence(commit, unwired, offence.was, entries))
        if rule_change:
            in_force = set(rule_lines(contract))
            added = set(rule_lines(proposed)) - in_force if proposed and not proposed.implied else None
            self._rules.append(_RuleOffence(commit, [rule_change], in_force, added))

    def restored(self, change: Change, parents: Sequence[str] | None = None) -> set[str]:
        """The paths that the change puts back as they were before a violation."""
        reaches = self._reaching(parents or change.parents)
        if not self._paths:
            return set()
        return {f.path for f in change.files if any(map(reaches, self._paths.get(f.path, {}).get(f.new, ())))}

    def settle(self, change: Change, restored: Iterable[str], standing: Standing) -> None:
        """Close what this commit has undone."""
        reaches = self._reaching(change.parents)
        for path in restored:
            self._settle_path(change, path, reaches)
        for path in self._wiring.keys() & change.by_path.keys():
            self._settle_wiring(path, our_entries(change.after, path), reaches)
        stated = standing.stated.contract
        if self._rules and stated and (change.is_merge or stated is not change.context.stated):
            rules, approved = set(rule_lines(stated)), standing.is_clean

            def is_gone(offence: _RuleOffence) -> bool:
                added = offence.added
                replaced = approved and (added is None or (bool(added) and rules.isdisjoint(added)))
                return (replaced or rules == offence.in_force) and reaches(offence)

            self._rules = self._close(self._rules, is_gone)

    def _settle_path(self, change: Change, path: str, reaches: Callable[[_Offence], bool]) -> None:
        """Going back to before one violation also undoes those that were made on top of it."""
        offences = self._paths.get(path, {})
        firsts = [offence.commit for offence in offences.get(change.by_path[path].new, ()) if reaches(offence)]

        def is_gone(offence: _Offence) -> bool:
            return reaches(offence) and any(self._ancestry.contains([offence.commit], first) for first in firsts)

        self._paths[path] = {was: left for was, group in offences.items() if (left := self._close(group, is_gone))}

    def _settle_wiring(self, path: str, entries: frozenset[str], reaches: Callable[[_Offence], bool]) -> None:
        self._wiring[path] = self._close(self._wiring[path], lambda o: reaches(o) and o.wiring <= entries)

    def _close(self, offences: list[_T], is_gone: Callable[[_T], bool]) -> list[_T]:
        left = []
        for offence in offences:
            if is_gone(offence):
                self.undone.update(offence.findings)
            else:
                left.append(offence)
        return left

    def _reaching(self, tips: Sequence[str]) -> Callable[[_Offence], bool]:
        return lambda offence: self._ancestry.contains(tips, offence.commit)
