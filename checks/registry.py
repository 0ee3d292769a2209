"""Finds the check of each rule that `policy.rules` lists, and tells which rules a change gives cause to load."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module

from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.discovery import GOAL_CONFIG, is_handoff
from activemd.policy.finding import Finding, Notice
from activemd.policy.wiring import is_wiring

Check = Callable[[Contract, Change], Iterable[Finding | Notice]]


def _may_edit_rules(change: Change) -> bool:
    context = change.context
    return context.proposed is not context.stated or context.merged_rules is not None or bool(context.tasks.edits)


def _adds_a_file(_: Contract, change: Change) -> bool:
    return any(file.new and not file.old for file in change.work)


_CAUSES: dict[str, Callable[[Contract, Change], object]] = {
    "contract": lambda _, change: _may_edit_rules(change) or any(map(is_wiring, change.by_path)),
    "layout": _adds_a_file,
    "sprawl": _adds_a_file,
    "words": lambda contract, _: contract.settings.banned_words,
    "branch": lambda contract, _: contract.settings.protected_branches or any(t.branches for t in contract.tracks),
    "log": lambda _, change: _may_edit_rules(change),
    "override": lambda _, change: change.context.refused_oks,
    "gate": lambda contract, _: contract.settings.gates_before_commit,
    "handoff": lambda _, change: any(map(is_handoff, (*change.context.documents, *change.by_path))),
    "goal": lambda _, change: GOAL_CONFIG in change.context.documents or GOAL_CONFIG in change.by_path,
}
"""What a rule needs before it can have anything to say. A rule that is not listed always runs."""


def has_cause(rule: str, contract: Contract, change: Change) -> bool:
    return rule not in _CAUSES or bool(_CAUSES[rule](contract, change))


@cache
def check_of(rule: str) -> Check:
    """The `check` function of a rule. Its module is imported on first use."""
    check: Check = import_module(f"activemd.checks.{rule}").check
    return check
