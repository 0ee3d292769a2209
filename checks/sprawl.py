"""sprawl: no second plan beside the contract, no report on a phase of work, and no throwaway script.

Passes: `docs/query-plan.md`, `docs/archive/plan-v1.md`, `specs/001-cart/plan.md`.
Fails: `docs/plan-v2.md`, `PHASE_2_REPORT.md`, `tmp/try_login.py`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from activemd.checks.code.moves import Origins
from activemd.checks.code.paths import is_fixture_or_artifact, is_third_party
from activemd.checks.code.plans import is_stray_document
from activemd.checks.code.sources import SkippedFiles, UnreadableSource, read_source
from activemd.checks.code.throwaways import in_temporary_folder, is_throwaway
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.discovery import is_archived
from activemd.policy.finding import Finding, Notice
from activemd.policy.task_files import plan_line
from activemd.policy.tree import Tree
from activemd.policy.wording import pathspec_word

_HANDOFF_OR_GOAL = r"(?:^|/)(?:docs/handoffs|goals/[^/]+)/"


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    skipped, origins = SkippedFiles("sprawl"), Origins(change)
    for file in change.work:
        if file.old or not (file.new and file.new.is_file):
            continue
        try:
            kind = _kind(change.after, file.path)
            if not kind or _is_allowed_by_name(contract, file.path) or _starts_task(change, kind, file.path):
                continue
            if not any(_kind(change.before, origin) == kind for origin in origins.of(file)):
                yield _finding(contract, kind, file.path)
        except UnreadableSource as cause:
            skipped.add(file.path, cause)
    yield from skipped.notices()


def _kind(tree: Tree, path: str) -> str | None:
    """`plan` or `script` for a file that this rule is about."""
    kind = "plan" if is_stray_document(tree, path) else "script" if is_throwaway(tree, path) else None
    if not kind or is_fixture_or_artifact(path) or is_third_party(path):
        return None
    return None if is_archived(path) or re.search(_HANDOFF_OR_GOAL, path) else kind


def _is_allowed_by_name(contract: Contract, path: str) -> bool:
    """Whether the standing contract names the file. A task only narrows, so naming it there excuses nothing."""
    return any(paths.names(path) for paths in (contract.standing_scope or contract.scope).allowed)


def _starts_task(change: Change, kind: str, path: str) -> bool:
    """Whether it is the one plan of the task that the change starts, as `task start --from` commits it."""
    task = change.context.tasks.started
    lines = read_source(change.after, task.rules.path).split("\n") if task and kind == "plan" else []
    return any(line.startswith(plan_line(path)) for line in lines[:3])


def _finding(contract: Contract, kind: str, path: str) -> Finding:
    unstage = f"git rm --cached -- {pathspec_word(path)}"
    if kind == "script":
        if in_temporary_folder(path):
            fix = f"keep it out of the repository ({unstage}), or move it to where lasting scripts live"
            return Finding("sprawl", "this is a throwaway script in a temporary folder", fix, path)
        fix = f"keep it out of the repository ({unstage}), or name it after its lasting job"
        return Finding("sprawl", "this script's name marks it as a throwaway", fix, path)
    home = (
        contract.task.rules.path if contract.task else contract.path if contract.files else "the one operating document"
    )
    fix = f"put what still matters into {home}, then delete this file or move it to an archive folder"
    return Finding("sprawl", "this is a separate file of plans or working notes", fix, path)
