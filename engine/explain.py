"""Whether paths may change, and the line that says so."""

from __future__ import annotations

import os
from collections.abc import Iterable

from activemd.checks.scope import allowed_by
from activemd.engine.current import Current
from activemd.engine.report import Report
from activemd.policy import focus
from activemd.policy.contract import Contract
from activemd.policy.discovery import files_below
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.finding import Finding
from activemd.policy.rule_lines import same_rules
from activemd.repo import worktree


def explain(current: Current, given: Iterable[str], phase: str | None) -> Report:
    """A folder stands for the files that are committed in it, or for a new file if there are none."""
    asked = {path: _files(current, path, typed) for typed in given for path in [_from_root(current, typed)]}
    report = current.may_change(dict.fromkeys(file for files in asked.values() for file in files), phase=phase)
    if not current.applies:
        return report
    contract = focus.focus(current.in_force, current.branch, phase)
    report.findings = [_with_advice(finding) for finding in report.findings]
    refused = {finding.path for finding in report.findings}
    allowed = {path: files[0] for path, files in asked.items() if refused.isdisjoint(files)}
    report.note(f"{path or '.'} may change: {_why(current, contract, file)}" for path, file in allowed.items())
    if not same_rules(current.working_copy.contract, current.in_force):
        report.note(["the working copy of the contract has other rules, which hold only once they are committed"])
    return report


def _from_root(current: Current, typed: str) -> str:
    path = worktree.relative(current.git, typed)
    if path is None:
        raise CannotJudge(Problem(f"{typed} is outside the repository", f"name a path below {current.git.root}"))
    return path


def _files(current: Current, path: str, typed: str) -> list[str]:
    entry = current.tree.entry(path)
    if entry.is_folder if entry else (typed.endswith("/") or os.path.isdir(typed)):
        return sorted(files_below(current.tree, path)) or [f"{path}/*".lstrip("/")]
    return [path]


def _with_advice(finding: Finding) -> Finding:
    return finding._replace(fix="leave it as it is, or ask the contract's owner to allow it")


def _why(current: Current, contract: Contract, path: str) -> str:
    if path in current.proposal([path]).context.bookkeeping:
        return "it is bookkeeping, which is always in scope"
    if entry := allowed_by(contract, path):
        return f"`{entry.pattern}` allows it ({entry.source})"
    if contract.scope.done:
        return "the work is done"
    source = contract.settings.sources.get("off" if "scope" in contract.settings.off else "exempt")
    return "scope does not hold for it" + (f" ({source})" if source else "")
