"""Checks what has changed since a step began, and writes the message for its commit."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Mapping

from activemd.agents import checkpoint
from activemd.engine import uncommitted
from activemd.engine.report import Report
from activemd.engine.workspace import Workspace
from activemd.policy import title
from activemd.policy.agent import agent_variable
from activemd.policy.change import Change
from activemd.policy.discovery import HANDOFF_FOLDER
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.handoff.model import Handoff
from activemd.policy.message import Message, read_message
from activemd.policy.records import replace
from activemd.policy.rules import RULES
from activemd.policy.wording import clip
from activemd.repo import changes, snapshots, state
from activemd.repo.trees import StoredTree

OPEN = "open"
"""The name of the commit of a new handoff that no step wrote."""
_PRODUCTS = "handoff-products"


def commit_message(workspace: Workspace, handoff: Handoff, step: str, given: str | None) -> str:
    """The message for a step such as `design to design-review`, built on the user's if one is `given`."""
    heading = given or title.example(workspace.contract, f"handoff {clip(handoff.id, 30)}: {step}")
    if heading is None or (workspace.in_force.settings.required_trailers and not given):
        problem = "the contract wants a title or trailer that only you can supply"
        sources = workspace.in_force.settings.sources
        source = sources.get("title" if heading is None else "required_trailers")
        raise CannotJudge(Problem(problem, "add --message with the commit message for the steps", source))
    first, _, rest = heading.partition("\n")
    # The user's lines get a paragraph of their own, or git would not see their trailers.
    return "\n\n".join(filter(None, [first, f"Handoff {handoff.path}: {step}.", rest.strip("\n")])) + "\n"


def is_step_message(message: Message) -> bool:
    """Whether `commit_message` wrote it, for anything but a person's new handoff."""
    return any(re.fullmatch(rf"Handoff {HANDOFF_FOLDER}/.+: (?!{OPEN}\.)[^:]+\.", line) for line in message.body)


def keep_products(workspace: Workspace, made: Mapping[str, str]) -> None:
    """Remember the untracked files that a verification left behind, each with its blob id."""
    with state.editing(workspace.git.git_dir, _PRODUCTS) as stored:
        stored["files"] = {path: blob for path, blob in _stored_products(stored) if workspace.disk.entry(path)}
        stored["files"].update(made)


def products(workspace: Workspace) -> set[str]:
    """The untracked files that are as a verification left them. They are nobody's work, and are not committed."""
    if not (stored := _stored_products(state.load(workspace.git.git_dir, _PRODUCTS))):
        return set()
    now = snapshots.take(workspace.git)
    entry = StoredTree(workspace.git, now.tree).entry
    return {path for path, blob in stored if path in now.untracked and (found := entry(path)) and found.id == blob}


def _stored_products(stored: Mapping[str, object]) -> list[tuple[str, str]]:
    return list(files.items()) if isinstance(files := stored.get("files"), dict) else []


def changed_since_head(workspace: Workspace) -> Change:
    """All that differs from `workspace.head`, committed or not, apart from the `products`."""
    change, left_out = changes.uncommitted(workspace.git, workspace.head, untracked=True), products(workspace)
    return replace(change, files=tuple(file for file in change.files if file.path not in left_out))


def check_step(workspace: Workspace, message: str | None = None, rules: Collection[str] = tuple(RULES)) -> Report:
    """Judge all that differs from `workspace.head` as one change, so that no commit or OK of the agent's own counts."""
    try:
        change = replace(changed_since_head(workspace), message=read_message(message) if message else None)
        return uncommitted.verdict(workspace.repository, workspace.head, change, rules, agent_variable(os.environ))
    except CannotJudge as error:
        return Report(errors=list(error.problems))


def check_before_commit(workspace: Workspace, handoff: Handoff, message: str) -> Report:
    """Like `check_step`. If only the checkpoint is in the way, bring it up to date and check again."""
    report = check_step(workspace, message)
    if {finding.rule for finding in report.broken} != {"checkpoint"}:
        return report
    next_action = f"Take the next step of the handoff {handoff.path}; `activemd handoff status` names it"
    values = checkpoint.branch_and_time(handoff.branch) | {"next_action": next_action}
    return check_step(workspace, message) if checkpoint.update_if_present(workspace, values) else report
