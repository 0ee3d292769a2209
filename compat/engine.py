"""The release's versions of the engine's names that have changed their shape, most of them around the context."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import fields, make_dataclass, replace
from typing import Any, NamedTuple

from activemd.agents.checkpoint import fields_from_git
from activemd.cli.arguments import open_repository
from activemd.compat.members import OldStyleClass
from activemd.engine import bookkeeping, uncommitted
from activemd.engine.context import build_context, checkpoint_without_history
from activemd.engine.in_force import BeforeAndAfter
from activemd.engine.judge import Judgement, JudgeOptions, Undo, apply_rules, judge_change
from activemd.engine.loader import checkpoint_path
from activemd.engine.repository import Repository
from activemd.engine.status import pending_rules
from activemd.engine.workspace import Workspace
from activemd.policy import context as new
from activemd.policy.change import Change, FileChange
from activemd.policy.contract import Contract
from activemd.policy.edit.checkpoint import set_checkpoint_fields
from activemd.policy.finding import Finding
from activemd.policy.message import Message
from activemd.repo import changes
from activemd.repo.git import Git
from activemd.repo.history import Commit

_CONTEXT_FIELDS = (
    *("bookkeeping", "stated", "proposed", "undone", "accepted", "merge_base", "adopting", "checkpoint_path"),
    *("checkpoint", "checkpoint_written", "wrote_checkpoint", "documents", "evidence", "refused_oks"),
    *("previous_title", "made_on", "parent_trees"),
)
_LATER_FIELDS = tuple(each.name for each in fields(new.Context) if each.name not in _CONTEXT_FIELDS)


Context = make_dataclass(
    "Context",
    [(name, Any, getattr(new.NO_CONTEXT, name)) for name in (*_CONTEXT_FIELDS, *_LATER_FIELDS)],
    bases=(OldStyleClass("_Base", (), {"_today": new.Context}),),
    frozen=True,
    eq=False,
)
"""A context whose fields all have defaults."""


class Prepared(NamedTuple):
    change: Change
    contract: Contract
    notices: list[str]


def prepare(library: Repository, head: Commit | None, change: Change) -> Prepared:
    return Prepared(*uncommitted.prepare(library, head, change)[:3])


def context_of(library: Repository, change: Change, sides: BeforeAndAfter, contract: Contract) -> new.Context:
    return build_context(
        library,
        change,
        sides,
        bookkeeping=bookkeeping.of_change(library.git, change, sides, contract),
        checkpoint=checkpoint_without_history(checkpoint_path(contract, sides.after.documents), change.after),
        evidence=None,
        refused_oks=(),
        previous_title=None,
        tasks=new.NO_TASKS,
        by_agent=False,
    )


def judge(contract: Contract, change: Change, terms: JudgeOptions) -> Judgement:
    return judge_change(contract, _with_some_context(change), terms)


def judge_undoing(contract: Contract, change: Change, terms: JudgeOptions, undo: Undo) -> Judgement:
    return judge_change(contract, _with_some_context(change), terms, undo)


def run_rules(contract: Contract, change: Change, rules: Iterable[str]) -> tuple[list[Finding], list[str]]:
    return apply_rules(contract, _with_some_context(change), rules)


def opened(args: argparse.Namespace, *, quick: bool = False) -> AbstractContextManager[Repository]:
    return open_repository(args)


def refreshed(git: Git, path: str, data: bytes, values: Mapping[str, str]) -> bytes:
    return set_checkpoint_fields(path, data, fields_from_git(git, path) | dict(values))


def as_stored(git: Git, text: str) -> Message:
    return changes.cleaned_message_later(git, text)()


def grown(rows: range, file: FileChange) -> range | None:
    if not (file.old and file.new and file.new.is_file and file.old.is_file) or file.diff.removed_text:
        return None
    added = file.diff.added
    after = range(rows.start, rows.stop + len(added))
    are_rows = all(number in after and re.fullmatch(r"\|(?:(?!<!--|~~)[^\r\n])*", text) for number, text in added)
    return after if added and len(added) == file.diff.size and are_rows else None


def _with_some_context(change: Change) -> Change:
    return replace(change, context=Context()) if change.context is new.NO_CONTEXT else change


def pending_edits(current: Workspace) -> list[str]:
    return [text for text, _ in pending_rules(current)]
