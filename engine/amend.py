"""Lifts the refusals of an amend that the commit which it leaves would not get."""

from __future__ import annotations

import os
from collections.abc import Callable

from activemd.engine.judge import subject_of
from activemd.engine.report import Report
from activemd.policy.change import Change
from activemd.policy.errors import CannotJudge
from activemd.policy.records import replace
from activemd.policy.wiring import is_setup
from activemd.repo import caller, changes, history
from activemd.repo.git import Git
from activemd.repo.history import Commit

GUARDS = ("contract", "handoff", "goal")
"""The rules that keep an agent from rewriting its own terms. An amend could do that unseen by any audit."""


def is_running(head: Commit, change: Change) -> bool:
    """Whether this process is a hook of `git commit --amend`. Git does not say so.

    Where its command line cannot be seen, the sign is that it has given the hook HEAD's author and date.
    """
    if "GIT_INDEX_FILE" not in os.environ:
        return False
    call = caller.calling_git("commit")
    return call.has("--amend") if call else "GIT_AUTHOR_DATE" in os.environ and change.author == head.author


def drop_findings_not_in_result(
    git: Git, head: Commit, change: Change, report: Report, judge: Callable[[Commit | None, Change], Report]
) -> None:
    """Drop the errors of what is staged that the whole amended commit lacks. `judge` takes a parent and a change."""
    if _breaks_guard(report) or head.id in history.shallow_commits(git):
        return
    whole = replace(changes.amended(git, head, change.message), branch=change.branch)
    try:
        result = judge(history.find(git, head.parents[0]) if head.parents else None, whole)
    except CannotJudge:
        return
    if not _breaks_guard(result):
        # The commit that adds the contract may add any workflow or instructions, and no audit judges it.
        liftable = (finding for finding in report.broken if not is_setup(finding.path or ""))
        lifted = set(map(subject_of, liftable)) - set(map(subject_of, result.broken))
        report.findings = [finding for finding in report.findings if subject_of(finding) not in lifted]


def _breaks_guard(report: Report) -> bool:
    return any(finding.rule in GUARDS for finding in report.broken)
