"""Finds the check of each rule that `policy.rules` lists."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module

from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding, Notice

Check = Callable[[Contract, Change], Iterable[Finding | Notice]]


@cache
def check_of(rule: str) -> Check:
    """The `check` function of a rule. Its module is imported on first use."""
    check: Check = import_module(f"activemd.checks.{rule}").check
    return check
