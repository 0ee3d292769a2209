"""Records what an agent was refused, as requests. A failure to record changes nothing else.

A commit that passes also comes here, so this module imports the store only once there is something to store.
"""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from activemd.engine.authority.trunks import trunks_here
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.policy.change import Change
from activemd.policy.errors import CannotJudge, Source
from activemd.policy.finding import Finding
from activemd.policy.ok import MOST_FILES, Content, Ok, bound_files
from activemd.policy.rules import RULES
from activemd.policy.wording import clip, printable
from activemd.repo import history, refs, state
from activemd.repo.git import Git

if TYPE_CHECKING:
    from activemd.engine.overrides.request_store import Request

ON_A_REMOTE = "refs/remotes/"
_LONGEST_MESSAGE = 300
_MOST_COMMITS = 20


def record_edit(repository: Repository, findings: Sequence[Finding]) -> None:
    """Record the findings for which an edit was denied."""
    with suppress(CannotJudge, OSError):
        asked = _requests(repository, refs.current_branch(repository.git), findings)
        _store(repository.git, [each._replace(was_denied=True) for each in asked if each.paths])


def record_commit(
    repository: Repository, change: Change, report: Report, rules: Collection[str], *, is_planned: bool = False
) -> None:
    """Record the verdict of `rules` on an agent's commit: what it refuses, and what it no longer does.

    `is_planned` says that the command which was refused would itself have made a part of the change.
    """
    git = repository.git
    with suppress(CannotJudge, OSError):
        if not (report.broken or os.path.exists(state.file_of(git.common_folder, "requests"))):
            return
        from activemd.engine.overrides import request_store

        asked = list(_of_commit(repository, change, report, is_planned))
        judged = [rule for rule in rules if change.message or RULES[rule].judges != "message"]
        place = (change.branch, None if change.branch else str(git.root))

        def is_over(request: Request) -> bool:
            return request.place == place and request.rule in judged and _is_judged_anew(request, change)

        if asked or any(map(is_over, request_store.load(git))):
            request_store.update(git, asked, is_over)


def record_push(
    repository: Repository, message: str, source: Source | None, revision: str = "HEAD", into: str = ON_A_REMOTE
) -> None:
    """Record a denied push or merge, which would have brought `revision` to the refs that `into` matches."""
    from activemd.engine.overrides.request_store import PUSH

    git = repository.git
    with suppress(CannotJudge, OSError):
        commit = history.resolve(git, revision)
        commit = None if commit is None or refs.tips(git, "--contains", commit, into) else commit
        asked = _requests(repository, refs.current_branch(git), [Finding(PUSH, message, "", source=source)])
        _store(git, [each._replace(kind="push", commit=commit, into=into) for each in asked])


def record_audit(repository: Repository, report: Report) -> None:
    """Record the findings in the commits that an agent tried to push. Each commit needs an OK of its own."""
    from activemd.engine.overrides import grants

    git, asked = repository.git, []
    with suppress(CannotJudge, OSError):
        findings = grants.not_granted(report.broken, grants.lines_for_commits(git, report.broken))
        for commit in list(dict.fromkeys(each.commit for each in findings if each.commit))[:_MOST_COMMITS]:
            own = _requests(repository, _branch_with(git, commit), [each for each in findings if each.commit == commit])
            asked += [each._replace(kind="earlier commit", commit=commit) for each in own]
        _store(git, asked)


def _of_commit(repository: Repository, change: Change, report: Report, is_planned: bool) -> Iterator[Request]:
    if not report.broken:
        return
    from activemd.engine.overrides import grants

    for request in _requests(repository, change.branch, grants.not_granted(report.broken, report.granted)):
        content = Content.of(bound_files(Ok((request.rule,), ""), change.files))
        yield request._replace(kind="commit", content=content, is_planned=is_planned)


def _is_judged_anew(request: Request, change: Change) -> bool:
    """Whether the verdict on this change takes the place of an earlier refusal. Leaving a path out mends nothing."""
    if request.kind != "commit" or request.was_denied:
        return False
    if request.is_about_paths:
        return all(path in change.by_path for path in request.paths)
    return bool(change.files) or RULES[request.rule].judges == "message"


def _requests(repository: Repository, branch: str | None, findings: Iterable[Finding]) -> list[Request]:
    """One request for each rule. The store gives them their ids."""
    from activemd.engine.overrides.request_store import Request

    by_rule: dict[str, list[Finding]] = {}
    for finding in findings:
        by_rule.setdefault(finding.rule, []).append(finding)
    if not by_rule:
        return []
    git, requests = repository.git, []
    head = (branch and history.resolve(git, f"refs/heads/{branch}")) or history.resolve(git, "HEAD")
    trunk_tips = trunks_here(repository).tips
    for rule, own in by_rule.items():
        paths = tuple(sorted({finding.path for finding in own if finding.path})[:MOST_FILES])
        message, source = clip(printable(own[0].message), _LONGEST_MESSAGE), own[0].source
        request = Request(0, rule, paths, branch, str(git.root), message, str(source) if source else None, time.time())
        requests.append(request._replace(head=head, trunk_tips=trunk_tips, contract=repository.loader.named))
    return requests


def _branch_with(git: Git, commit: str) -> str | None:
    """The current branch, unless the commit is only on another one, as in `git push origin other`."""
    others = [] if history.contains(git, "HEAD", commit) else list(refs.tips(git, "--contains", commit, "refs/heads/"))
    return refs.branch_of(others[0]) if others else refs.current_branch(git)


def _store(git: Git, asked: Sequence[Request]) -> None:
    from activemd.engine.overrides import request_store

    if asked:
        request_store.update(git, asked)
