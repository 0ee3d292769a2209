"""Says whether paths may change, and which line of the contract or the task decides that."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from activemd.checks.scope import allowed_by, allowed_manifest, closed_by_standing
from activemd.engine.report import Report
from activemd.engine.task_advice import how_to_start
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
    asked_as = {file: path if files == [path] else f"{path or '.'}/" for path, files in asked.items() for file in files}
    report.findings = [
        each._replace(fix=f"leave it as it is, or {_way_to_allow(workspace, contract, each, asked_as)}")
        for each in report.findings
    ]
    refused = {finding.path for finding in report.findings}
    allowed = {path: files[0] for path, files in asked.items() if refused.isdisjoint(files)}
    report.note(
        f"{path or '.'} may change: {_why_allowed(workspace, contract, file)}" for path, file in allowed.items()
    )
    report.note(_pending_edits(workspace))
    return report


def _pending_edits(workspace: Workspace) -> list[str]:
    task = workspace.in_force.task
    edited = task.rules.path if task and workspace.task_is_edited else "the contract"
    notice = f"the working copy of {edited} has other rules, which hold only once they are committed"
    return [notice] if workspace.has_other_rules_on_disk else []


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


def _way_to_allow(workspace: Workspace, contract: Contract, finding: Finding, asked_as: Mapping[str, str]) -> str:
    """Who can open a refused path, and how. `asked_as` gives the file or folder that the user asked about."""
    path = finding.path or ""
    if finding.rule != "scope" or not contract.is_narrowed or closed_by_standing(contract, path):
        is_tasks = contract.task and finding.source and finding.source.path == contract.task.rules.path
        return "ask a person to change that line of the task" if is_tasks else "ask the contract's owner to allow it"
    if contract.task is None:
        return how_to_start(workspace.agent)
    if contract.scope.done:
        return "reopen the task by committing that line as it was before"
    word = worktree.path_word(workspace.git, asked_as.get(path, path))
    return f"{'ask the user to ' if workspace.agent else ''}widen the task: activemd task allow {word} --reason '...'"


def _why_allowed(workspace: Workspace, contract: Contract, path: str) -> str:
    change, settings = workspace.proposal([path]), contract.settings
    if path in change.context.bookkeeping:
        return "it is bookkeeping, which is always in scope"
    if entry := allowed_by(contract, path):
        if settings.every_task_may_change and entry in settings.every_task_may_change.entries:
            return f"every task may change `{entry.pattern}` ({entry.source})"
        return f"`{entry.pattern}` allows it ({entry.source}){_standing_too(contract, path)}"
    if contract.scope.done and contract.scope_rests:
        return "the work is done"
    if manifest := allowed_manifest(contract, change, path):
        return f"it is the lockfile of {manifest}, which may change ({settings.sources.get('lockfiles')})"
    source = settings.sources.get("off" if contract.scope_rests else "exempt")
    return "scope does not hold for it" + (f" ({source})" if source else "")


def _standing_too(contract: Contract, path: str) -> str:
    """Names the standing contract's entry for a path that a task allows."""
    scope = contract.standing_scope
    entry = next(filter(None, (paths.match(path) for paths in scope.allowed)), None) if scope else None
    return f", and so does `{entry.pattern}` ({entry.source})" if entry else ""
