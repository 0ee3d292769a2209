"""Judging an edit before it is made, by its path."""

from __future__ import annotations

import re
from contextlib import suppress

from activemd.agents.hooks import known_scope, wiring_edits
from activemd.agents.hooks.edited_paths import EditedPaths, by_root
from activemd.agents.hooks.messages import ASK_USER, bypass_denied, cannot_judge, finding_lines, warning
from activemd.agents.hooks.payload import PROTECTED_GIT_FILES, EditedFile, HookCall
from activemd.agents.hooks.repositories import HookRepository, HookRun
from activemd.engine.overrides import grants
from activemd.policy import discovery
from activemd.policy.errors import CannotJudge
from activemd.policy.finding import Finding
from activemd.policy.wording import printable
from activemd.repo import worktree


def reason_to_deny(run: HookRun, files: list[EditedFile]) -> str | None:
    """Why the edit is denied, or None. Either outcome is recorded for the stop rule."""
    judged = [(found, paths) for root, paths in by_root(files).items() if (found := run.repository_at(root))]
    reasons = {repository: reason for repository, paths in judged if (reason := _reason(run, repository, paths))}
    if reasons:
        for repository in reasons:
            repository.record_denial()
        return "\n".join(reasons.values())
    for repository, paths in judged:
        _record_edits(repository, paths)
    return None


def _record_edits(repository: HookRepository, paths: EditedPaths) -> None:
    with suppress(CannotJudge):
        repository.ensure_baseline()
        if work := [path for path in paths if path not in repository.workspace.bookkeeping]:
            repository.conversation.record_edits(work)
        known_scope.store(repository.workspace, repository.scope_key)


def _reason(run: HookRun, repository: HookRepository, paths: EditedPaths) -> str | None:
    """Why one repository denies the edit. Warnings, and what cannot be judged, become notes."""
    if protected := next((path for path in paths if re.search(PROTECTED_GIT_FILES, path)), None):
        return bypass_denied(f"changing {protected}")
    try:
        found = _findings(repository, paths, run.call)
    except CannotJudge as error:
        run.notes.append((repository, cannot_judge(error)))
        return None
    if errors := [finding for finding in found if finding.severity == "error"]:
        from activemd.engine.overrides import misfits, refusals

        refusals.record_edit(repository, errors)
        notes = (f"note: {printable(note)}" for note in misfits.of_findings(repository.git, errors, None))
        return "\n".join([_denial_message(repository, errors), *notes])
    run.notes += [(repository, warning(each)) for each in found[:10]]
    return None


def _denial_message(repository: HookRepository, errors: list[Finding]) -> str:
    lines = ["activemd denied this edit.", *finding_lines(errors, fixes=False)]
    if repository.workspace.has_other_rules_on_disk:
        lines.append("The edits to the contract's rules do not hold until a person has approved their commit.")
    return "\n".join([*lines, f"Do not make this change by other means. If the task needs it, {ASK_USER}."])


def _findings(repository: HookRepository, paths: EditedPaths, call: HookCall) -> list[Finding]:
    """The findings that the edit would earn at commit, except those that a grant waives."""
    workspace = repository.workspace
    files = [file for path in paths if not path.startswith(".git/") for file in _files_at(repository, path)]
    found = workspace.may_change(files).findings
    found = _without_exempt(repository, found, paths) if found else []
    found += [finding for path in files for finding in wiring_edits.removed_hooks(repository, path, call)]
    return grants.without_granted(repository.git, found) if found else []


def _files_at(repository: HookRepository, path: str) -> list[str]:
    """The path itself, or for a folder the files that are committed in it."""
    tree = repository.workspace.tree
    entry = tree.entry(path)
    return sorted(discovery.files_below(tree, path)) if entry and entry.is_folder else [path]


def _without_exempt(repository: HookRepository, found: list[Finding], paths: EditedPaths) -> list[Finding]:
    """Drop the findings for which no commit would be refused.

    An untracked file may always be deleted. Only `frozen` holds for an ignored file, a file with an open conflict and
    a first checkpoint.
    """
    named = {finding.path for finding in found if finding.path}
    ignored = worktree.ignored(repository.git, named)
    free = {path for path in named - ignored if paths.get(path) and _is_untracked(repository, path)}
    only_frozen = ignored | worktree.conflicted(repository.git) | _first_checkpoints(repository, named)
    return [each for each in found if each.path not in free and (each.rule == "frozen" or each.path not in only_frozen)]


def _is_untracked(repository: HookRepository, path: str) -> bool:
    return bool(repository.workspace.disk.entry(path)) and not repository.workspace.tree.entry(path)


def _first_checkpoints(repository: HookRepository, paths: set[str]) -> set[str]:
    """The paths with a checkpoint's name, if the repository has no checkpoint yet and its contract names none."""
    has_none = repository.workspace.in_force.settings.checkpoint is None and not repository.checkpoint
    return set(filter(discovery.is_checkpoint, paths)) if has_none else set()
