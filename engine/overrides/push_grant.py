"""`Agent may push: no`: one `activemd ok push` lets one push through the editor hook and through pre-push.

The first of the two to see the push takes the grant. The editor hook leaves a *pass* for pre-push, which may not be
installed. pre-push notes which push it has seen, since pre-commit may run several of our hooks for one.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from activemd.engine.in_force import in_force_at
from activemd.engine.overrides import grants, refusals
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.policy.finding import Finding
from activemd.repo import caller, history, state
from activemd.repo.git import Git

_PASS_SECONDS = 3600
_NO_PUSH = "the contract does not let an agent push"
_FIX = "stop and ask the user, who can allow one push with `activemd ok push` in their own terminal"


def take_in_editor(git: Git, push: str | None, *, may_repeat: bool = False) -> bool:
    """Spend the grant, and return whether there was one. `push` identifies the push, and is None for a merge.

    With `may_repeat`, the same push is allowed again as long as pre-push has not seen it.
    """
    if not (grants.has_push(git) and grants.spend_push(git)):
        return may_repeat and push is not None and _pass(state.load(git.git_dir, grants.STATE_NAME)) == push
    if push:
        with state.editing(git.git_dir, grants.STATE_NAME) as stored:
            stored["push_pass"] = {"push": push, "until": time.time() + _PASS_SECONDS}
    return True


def judge_agents_push(repository: Repository, audit: Callable[[], Report], *, sends: bool, push: str = "") -> Report:
    """Run the audit of a push from an agent's shell, and refuse the push if it needs a grant and has none.

    `sends` is whether it changes a ref. `push` identifies it among hooks where git's own process cannot be seen.
    """
    report = _judge_push(repository, audit, sends, push)
    if report.broken:
        refusals.record_audit(repository, report)
    return report


def _judge_push(repository: Repository, audit: Callable[[], Report], sends: bool, push: str) -> Report:
    git = repository.git
    head = history.head(git)
    contract = in_force_at(repository, head.id, head.tree).contract if head else None
    if head is None or contract is None or contract.settings.agent_may_push:
        return audit()
    call = caller.calling_git("push")
    if call and call.has("-n", "--dry-run"):
        return audit()
    push = call.process if call else push and f"{push} {head.id}"
    if not _is_granted(state.load(git.git_dir, grants.STATE_NAME), push):
        grants.claim_push(git)
    try:
        report = audit()
    except BaseException:
        _settle(git, push, goes_out=False)
        raise
    if not _settle(git, push, goes_out=sends and report.verdict == "kept") and sends:
        source = contract.settings.sources.get("agent_may_push")
        report.findings.append(Finding("branch", _NO_PUSH, _FIX, source=source))
        refusals.record_push(repository, _NO_PUSH, source)
    return report


def _settle(git: Git, push: str, *, goes_out: bool) -> bool:
    """Return whether the push is granted. Spend the grant if the push goes out, and else give it back."""
    # A refusal writes nothing, so it also works where the git folder is read-only.
    if not _is_granted(state.load(git.git_dir, grants.STATE_NAME), push):
        return False
    with state.editing(git.git_dir, grants.STATE_NAME) as stored:
        granted, refused_by_another_hook = _is_granted(stored, push), _has_seen(stored, push) and stored.get("push")
        if granted and not refused_by_another_hook:
            stored.update(push=not goes_out, push_pass=None, push_seen=push)
        return granted


def _is_granted(stored: dict[str, Any], push: str) -> bool:
    return bool(stored.get("push") or _pass(stored) or _has_seen(stored, push))


def _has_seen(stored: dict[str, Any], push: str) -> bool:
    return bool(push) and stored.get("push_seen") == push


def _pass(stored: dict[str, Any]) -> object:
    """The push that the editor hook has let through lately, if pre-push has not seen it yet."""
    found = stored.get("push_pass")
    is_valid = isinstance(found, dict) and isinstance(until := found.get("until"), float) and time.time() < until
    return found.get("push") if found and is_valid else None
