"""Looking at what has changed in the working tree since the last look. If nothing has, that is one `git status`."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from activemd.agents.hooks.payload import HookCall, UnreadableCall, native_path
from activemd.agents.hooks.writes.authorship import PERSON, Authorship
from activemd.policy.discovery import GOAL_CONFIG
from activemd.policy.errors import CannotJudge
from activemd.repo import fingerprint, locate, state

STATE_NAME = "writes"
MAX_UNCOMMITTED = 5000
PAST_LIMIT = "too many files"
"""The fingerprint of a working tree with more uncommitted files than that. Each look would have to read them all."""
_BETWEEN_WORDS = r"""[\s'";&|<>()=]+"""
_COMMAND_START = 1000
"""How much of a command is searched for paths into other checkouts, as in `cd ../other && make`."""
_SIGNS_OF_CONTRACT = ("ACTIVE.md", GOAL_CONFIG, ".git")
"""`.git` is a file in a linked worktree, which an agent may make and enter in the middle of a turn."""


def roots_of(call: HookCall) -> list[str]:
    """The checkouts to look at: those that the host has open or the call names. Empty if no look is due."""
    if not (call.kind in ("start", "prompt", "stop") or (call.kind in ("before", "after") and call.may_write)):
        return []
    words = [word for word in re.split(_BETWEEN_WORDS, call.command[:_COMMAND_START]) if "/" in word]
    folders = [os.path.join(call.shell_folder, native_path(word)) for word in dict.fromkeys(["", *words])]
    folders += map(os.path.dirname, _named_files(call))
    around = (locate.root_above(os.path.realpath(folder)) for folder in folders if locate.is_path(folder))
    return list(dict.fromkeys([*locate.roots_at(call.roots), *filter(None, around)]))


def has_record(root: str) -> bool:
    """Whether there has been a look at this checkout. The first is taken only once a contract is known to apply."""
    return os.path.exists(state.file_of(locate.git_folder(root), STATE_NAME))


def take_where_known(call: HookCall) -> bool:
    """Look at the checkouts that have a record, and return whether the call needs more: a verdict, or a first look.

    A first look is asked for only where a contract is likely, so that other repositories pay nothing.
    """
    needs_more = False
    for root in roots_of(call):
        if has_record(root):
            needs_more |= take(root, call) and call.kind == "after"
        else:
            needs_more |= any(os.path.isfile(os.path.join(root, name)) for name in _SIGNS_OF_CONTRACT)
    return needs_more


def take(root: str, call: HookCall) -> bool:
    """Look, and return whether the conversation has something to be told. If git or the state fails, it has not."""
    conversation, paths = call.conversation, _paths_in(root, call)
    has_ended_its_work = call.kind == "stop" and call.completed and not call.is_planning
    with suppress(CannotJudge), editing(root) as record:
        if call.kind == "prompt":
            record.begin_turn(conversation)
        elif call.kind == "start":
            record.end_calls(conversation)
        elif call.kind == "after" and paths is not None:
            record.start_call(conversation, _key(call), paths)
        _compare(root, record, conversation if has_ended_its_work else PERSON)
        if call.kind == "stop" and not call.has_background_work:
            record.end_calls(conversation)
        elif call.kind == "before" and paths is not None:
            record.start_call(conversation, _key(call), paths)
        elif call.kind == "after" and not call.runs_in_background:
            record.end_call(conversation, _key(call), ran=True)
        return conversation in record.unjudged or record.fingerprint == PAST_LIMIT
    return False


def cancel(root: str, call: HookCall) -> None:
    """Take note that a call was denied, and so writes nothing."""
    with suppress(CannotJudge), editing(root) as record:
        record.end_call(call.conversation, _key(call), ran=False)


def changed_by_others(root: str, conversation: str, since: float) -> set[str]:
    """The paths that only the person or other conversations have changed since a time."""
    return _parse(state.load(locate.git_folder(root), STATE_NAME)).changed_by_others(conversation, since)


@contextmanager
def editing(root: str) -> Iterator[Authorship]:
    """The checkout's record, locked, to be changed."""
    with state.editing(locate.git_folder(root), STATE_NAME) as stored:
        yield (record := _parse(stored))
        stored.update(record.as_stored())


def _parse(stored: dict[str, Any]) -> Authorship:
    """The stored record, or a new one if it is damaged."""
    try:
        return Authorship(stored, time.time())
    except (AttributeError, TypeError, ValueError):
        return Authorship({}, time.time())


def _compare(root: str, record: Authorship, stopping: str) -> None:
    """Give each change since the last look its author."""
    for path, old in record.watched.items():
        if (new := fingerprint.of_file(os.path.join(root, path))) != old:
            record.add_change(record.author_of(path, stopping), path, record.tree)
            record.watched[path] = new
    mark, uncommitted = fingerprint.take(root) or (record.fingerprint, 0)
    if uncommitted > MAX_UNCOMMITTED:
        record.tree, record.fingerprint = "", PAST_LIMIT
    elif mark != record.fingerprint:
        from activemd.agents.hooks.writes import comparison

        comparison.add_changes(root, record, stopping)
        record.fingerprint = mark


def _paths_in(root: str, call: HookCall) -> list[str] | None:
    """The only paths below the root that the call writes. Empty if it may write any, and None if it writes none."""
    files = _named_files(call) if call.tool_kind else []
    below = (file for file in files if os.path.join(file, "").startswith(os.path.join(root, "")))
    inside = [os.path.relpath(file, root).replace(os.sep, "/") for file in below]
    return inside or (None if files else [])


def _named_files(call: HookCall) -> list[str]:
    """The files that the tool says it changes, both as named and behind a link."""
    with suppress(UnreadableCall):
        named = [os.path.split(file.path) for file in call.edited_files if locate.is_path(file.path)]
        files = [os.path.join(os.path.realpath(folder), name) for folder, name in named]
        return list(dict.fromkeys([*files, *map(os.path.realpath, files)]))
    return []


def _key(call: HookCall) -> str:
    """What is the same before and after a call. Not every host gives its calls an id."""
    return fingerprint.checksum(call.command or _named_files(call) or call.tool)
