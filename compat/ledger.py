"""The release's `Ledger`. It takes no repository, so it knows a violation as undone only by an exact restoring."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from activemd.engine.in_force import InForce
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding
from activemd.policy.rule_lines import changed_rules, rule_lines
from activemd.policy.rules import RULES
from activemd.policy.tree import Entry
from activemd.policy.wiring import is_wiring, our_entries
from activemd.repo.history import Ancestry


@dataclass
class _Violation:
    commit: str
    findings: list[Finding]


@dataclass
class _PathViolation(_Violation):
    was: Entry | None
    """What was at the path before."""
    wiring: frozenset[str] = frozenset()
    """Our hook entries that the file had before."""


@dataclass
class _RuleViolation(_Violation):
    in_force: set[str]
    added: set[str] | None
    """The rules that it brought in, or None if it left no readable contract."""

    def is_undone_by(self, rules: set[str], approved: bool) -> bool:
        """Whether later rules are the old ones again, or are approved and have none of those that it brought in."""
        replaced = approved and (self.added is None or (bool(self.added) and rules.isdisjoint(self.added)))
        return replaced or rules == self.in_force


_T = TypeVar("_T", bound=_Violation)


class Ledger:
    """The violations so far that no commit has undone. `undone` has the findings of the others."""

    def __init__(self, ancestry: Ancestry) -> None:
        self._ancestry = ancestry
        self._paths: dict[str, dict[Entry | None, list[_PathViolation]]] = {}
        self._wiring: dict[str, list[_PathViolation]] = {}
        self._rules: list[_RuleViolation] = []
        self.undone: set[Finding] = set()

    def record(
        self, change: Change, contract: Contract, broken: Sequence[Finding], rule_change: Finding | None
    ) -> None:
        """Add a commit's violations. `rule_change` is the one of the findings that refuses a change to the rules."""
        commit, proposed = change.commit or "", change.context.proposed
        for path, findings in _undoable_by_path(change, broken, rule_change).items():
            violation = _PathViolation(commit, findings, change.by_path[path].old)
            self._paths.setdefault(path, {}).setdefault(violation.was, []).append(violation)
            if is_wiring(path) and (unwired := [finding for finding in findings if finding.rule == "contract"]):
                entries = our_entries(change.before, path)
                self._wiring.setdefault(path, []).append(_PathViolation(commit, unwired, violation.was, entries))
        if rule_change:
            added = set(changed_rules(contract, proposed).added) if proposed and not proposed.implied else None
            self._rules.append(_RuleViolation(commit, [rule_change], set(rule_lines(contract)), added))

    def restored(self, change: Change, parents: Sequence[str] | None = None) -> set[str]:
        """The paths that the change puts back as they were before a violation."""
        is_ancestor = self._ancestor_of(parents or change.parents)
        if not self._paths:
            return set()
        return {f.path for f in change.files if any(map(is_ancestor, self._paths.get(f.path, {}).get(f.new, ())))}

    def settle(self, change: Change, restored: Iterable[str], standing: InForce) -> None:
        """Close the violations that this commit has undone, and add their findings to `undone`."""
        is_ancestor = self._ancestor_of(change.parents)
        for path in restored:
            self._close_path(change, path, is_ancestor)
        for path in self._wiring.keys() & change.by_path.keys():
            self._close_wiring(path, our_entries(change.after, path), is_ancestor)
        stated = standing.stated.contract
        if self._rules and stated and (change.is_merge or stated is not change.context.stated):
            rules, approved = set(rule_lines(stated)), standing.is_as_stated
            self._rules = self._close(
                self._rules, lambda each: each.is_undone_by(rules, approved) and is_ancestor(each)
            )

    def _close_path(self, change: Change, path: str, is_ancestor: Callable[[_Violation], bool]) -> None:
        """Close the violation that a restored path undoes, and those that were made on top of it."""
        violations = self._paths.get(path, {})
        firsts = [
            violation.commit for violation in violations.get(change.by_path[path].new, ()) if is_ancestor(violation)
        ]

        def is_gone(violation: _Violation) -> bool:
            return is_ancestor(violation) and any(
                self._ancestry.contains([violation.commit], first) for first in firsts
            )

        self._paths[path] = {was: left for was, group in violations.items() if (left := self._close(group, is_gone))}

    def _close_wiring(self, path: str, entries: frozenset[str], is_ancestor: Callable[[_Violation], bool]) -> None:
        self._wiring[path] = self._close(self._wiring[path], lambda o: is_ancestor(o) and o.wiring <= entries)

    def _close(self, violations: list[_T], is_gone: Callable[[_T], bool]) -> list[_T]:
        left = []
        for violation in violations:
            if is_gone(violation):
                self.undone.update(violation.findings)
            else:
                left.append(violation)
        return left

    def _ancestor_of(self, tips: Sequence[str]) -> Callable[[_Violation], bool]:
        return lambda violation: self._ancestry.contains(tips, violation.commit)


def _undoable_by_path(
    change: Change, broken: Sequence[Finding], rule_change: Finding | None
) -> dict[str, list[Finding]]:
    """Each path that may be put back for free, with the findings that putting it back clears."""
    by_path: dict[str, list[Finding]] = {}
    for finding in broken:
        is_cleared = RULES[finding.rule].judges == "path" and finding is not rule_change
        # Taking back a commit that was too large is no new violation, though its size is never undone.
        for path in change.by_path if finding.rule == "size" else [finding.path]:
            if path and path in change.by_path:
                by_path.setdefault(path, []).extend([finding] if is_cleared else [])
    return by_path
