"""Decides whether the rules that a commit states take effect for its children."""

from typing import NamedTuple

from activemd.engine.audit.accounts import Accounts
from activemd.engine.audit.commit_judge import JudgedCommit, StateAfterCommit
from activemd.engine.authority.change_history import ChangeHistory
from activemd.engine.authority.target import Target
from activemd.engine.in_force import BeforeAndAfter, RuleChange
from activemd.policy.contract import Contract
from activemd.policy.rule_merge import rules_of


class Ruling(NamedTuple):
    """The contract in force, and the trunk's contract that it was made from."""

    contract: Contract | None
    origin: Contract | None


class RulesInForce:
    """Follows the rules through a range, and enters each change to them in the history and the accounts.

    A commit's own change takes effect if it was allowed. What a merge or an undoing leaves takes effect only if all
    that is new in it was allowed somewhere in the range.
    """

    def __init__(self, target: Target, history: ChangeHistory, accounts: Accounts) -> None:
        self._target, self._history, self._accounts = target, history, accounts
        self._steps_replaced = 0
        """How many steps there were at the last approved change. That change has replaced the rules they left."""

    def after(self, judged: JudgedCommit, contracts: BeforeAndAfter, start: StateAfterCommit) -> Ruling:
        stated, unchanged = contracts.after, Ruling(start.in_force.contract, start.origin)
        if contracts.rule_change is None and contracts.merged_rules is None:
            has_only_new_prose = start.in_force.is_as_stated and not stated.problems
            return unchanged._replace(contract=stated.contract) if has_only_new_prose else unchanged
        is_refused = judged.judgement.rules_refused or bool(stated.problems)
        is_approved = not is_refused and _is_own_change(judged, contracts, start)
        self._record(judged, contracts, start, is_approved)
        if is_approved:
            return self._approved(contracts, start)
        return unchanged if is_refused else self._if_accounted_for(judged, stated.contract, start) or unchanged

    def _record(
        self, judged: JudgedCommit, contracts: BeforeAndAfter, start: StateAfterCommit, is_approved: bool
    ) -> None:
        left = rules_of(contracts.after.contract)
        landed = (rules_of(self._target.contract_at(each)) for each in self._target.versions(start.fork))
        rules = contracts.rule_change or RuleChange(left, left)
        self._history.record_rules(judged.change.commit or "", rules, judged.judgement, landed, is_approved)

    def _approved(self, contracts: BeforeAndAfter, start: StateAfterCommit) -> Ruling:
        stated, merged = contracts.after.contract, contracts.merged_rules
        self._accounts.add_rules(rules_of(start.in_force.contract) if merged is None else merged, rules_of(stated))
        self._steps_replaced = len(self._history.rules.all)
        return Ruling(stated, start.origin if merged is None else self._target.contract_at(start.fork))

    def _if_accounted_for(
        self, judged: JudgedCommit, stated: Contract | None, start: StateAfterCommit
    ) -> Ruling | None:
        target, rules = self._target, rules_of(stated)
        refused = self._history.rules.open_in([judged.change.commit or ""])
        if any(step.number >= self._steps_replaced for step in refused):
            return None
        if target.tip is None or rules == target.rules:
            return Ruling(stated, target.contract)
        origin = target.contract_at(start.fork)
        return Ruling(stated, origin) if self._accounts.covers(rules_of(origin), rules) else None


def _is_own_change(judged: JudgedCommit, contracts: BeforeAndAfter, start: StateAfterCommit) -> bool:
    """Whether the commit makes new rules itself, and neither merges, undoes nor returns to those in force."""
    if contracts.rule_change is None or judged.judgement.undo.approved:
        return False
    return contracts.merged_rules is not None or contracts.rule_change.new != rules_of(start.in_force.contract)
