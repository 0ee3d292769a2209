"""Says whether paths may change, and which line of the contract decides that."""

from __future__ import annotations

import os
from collections.abc import Iterable

from activemd.checks.scope import allowed_by
from activemd.engine.report import Report
from activemd.engine.workspace import Workspace
from activemd.policy import active_phase
from activemd.policy.contract import Contract
from activemd.policy.discovery import files_below
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.finding import Finding
from activemd.repo import worktree


def explain_paths(workspace: Workspace, given: Iterable[str], phase: str | None) -> Report:
    """Judge paths as the user typed them. A path that may change gets a notice that says why."""
    asked = {path: _files_meant(workspace, path, typed) for typed in given for path in [_from_root(workspace, typed)]}
    report = workspace.may_change(dict.fromkeys(file for files in asked.values() for file in files), phase=phase)
    if not workspace.applies:
        return report
    contract = active_phase.select(workspace.in_force, workspace.branch, phase)
    report.findings = [_with_advice(finding) for finding in report.findings]
    refused = {finding.path for finding in report.findings}
    allowed = {path: files[0] for path, files in asked.items() if refused.isdisjoint(files)}
    report.note(
        f"{path or '.'} may change: {_why_allowed(workspace, contract, file)}" for path, file in allowed.items()
    )
    if workspace.has_other_rules_on_disk:
        report.note(["the working copy of the contract has other rules, which hold only once they are committed"])
    return report


def _from_root(workspace: Workspace, typed: str) -> str:
    path = worktree.relative(workspace.git, typed)
    if path is None:
        raise CannotJudge(Problem(f"{typed} is outside the repository", f"name a path below {workspace.git.root}"))
    return path


def _files_meant(workspace: Workspace, path: str, typed: str) -> list[str]:
    """The files that a path stands for. A folder stands for its committed files, or for a new one if it has none."""
    entry = workspace.tree.entry(path)
    if entry.is_folder if entry else (typed.endswith("/") or os.path.isdir(typed)):
        return sorted(files_below(workspace.tree, path)) or [f"{path}/*".lstrip("/")]
    return [path]


def _with_advice(finding: Finding) -> Finding:
    return finding._replace(fix="leave it as it is, or ask the contract's owner to allow it")


def _why_allowed(workspace: Workspace, contract: Contract, path: str) -> str:
    if path in workspace.proposal([path]).context.bookkeeping:
        return "it is bookkeeping, which is always in scope"
    if entry := allowed_by(contract, path):
        return f"`{entry.pattern}` allows it ({entry.source})"
    if contract.scope.done:
        return "the work is done"
    source = contract.settings.sources.get("off" if "scope" in contract.settings.off else "exempt")
    return "scope does not hold for it" + (f" ({source})" if source else "")
