"""Lets an edit through without loading the engine, if the scope that an earlier call has worked out allows it.

That scope is stored under the current branch, the tips of all branches, and the remotes. An edit that any other rule
might speak about gets the full verdict, and so does one that the scope does not allow.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from activemd.agents.hooks import edited_paths
from activemd.agents.hooks.conversation import ConversationStore
from activemd.agents.hooks.payload import HookCall
from activemd.agents.hooks.writes import look
from activemd.policy import discovery
from activemd.policy.errors import CannotJudge, Source
from activemd.repo.git import Git, as_bytes

if TYPE_CHECKING:
    from activemd.engine.workspace import Workspace
    from activemd.policy.paths import PathList

_BRANCHES = ("for-each-ref", "--format=%(HEAD)%(refname) %(objectname) %(symref)", "refs/heads", "refs/remotes")
_NO_LINE = Source("")
_REMOTES = ("config", "--get-regexp", r"^(remote\.|init\.defaultbranch$)")


def lets_through(call: HookCall) -> bool:
    """Whether the call's edit is known to be allowed. If so, it is recorded for the stop rule."""
    by_root = edited_paths.by_root(call.edited_files)
    if len(by_root) != 1 or not all(map(look.has_record, look.roots_of(call))):
        return False
    ((root, paths),) = by_root.items()
    if not _are_ordinary(root, paths):
        return False
    with suppress(CannotJudge), Git(root) as git:
        folders = git.ask_later("ls-tree", "-d", "HEAD", "--", *(f"./{path}" for path in paths))
        git.start_early(_BRANCHES, _REMOTES)
        is_allowed, conversation = _is_allowed(git, paths), ConversationStore(git, call.conversation)
        if folders() == "" and is_allowed and conversation.read().tree:
            conversation.record_edits(list(paths))
            return True
    return False


def key_now(git: Git) -> bytes:
    """The state of the repository that its scope depends on."""
    questions = git.ask_later(*_BRANCHES), git.ask_later(*_REMOTES)
    return as_bytes("\n".join(["scope", *(answer() or "" for answer in questions)]))


def store(workspace: Workspace, key: bytes) -> None:
    """Keep the scope of a checkout, if nothing else decides which paths may change.

    `key` was taken before the workspace was read. If it is another by now, a commit or a fetch came in between.
    """
    cache, is_on_a_branch = workspace.repository.loader.disk_cache, b"\n*refs/heads/" in key
    if cache and is_on_a_branch and workspace.only_scope_decides and key == key_now(workspace.git):
        contract = workspace.contract
        scopes = [] if contract.scope_rests else [contract.scope]
        scopes += [standing] if (standing := contract.standing_scope) and not standing.done else []
        allowed, frozen = [_patterns(scope.allowed) for scope in scopes], _patterns(contract.scope.frozen)
        cache.put(key, {"allowed": allowed, "frozen": frozen, "bookkeeping": sorted(workspace.bookkeeping)})


def _patterns(lists: Iterable[PathList]) -> list[list[list[str]]]:
    return [[[entry.pattern for entry in side] for side in (paths.entries, paths.exceptions)] for paths in lists]


def _are_ordinary(root: str, paths: Collection[str]) -> bool:
    """Whether only `scope` and `frozen` can speak about these paths, and none is the folder of another."""
    if any(re.search(r"(?i)(?:^|/)\.git/", path) or edited_paths.may_hold_hooks(path) for path in paths):
        return False
    if any(map(discovery.is_document, paths)) or os.path.lexists(os.path.join(root, discovery.GOAL_CONFIG)):
        return False
    return not any(path[: slash.start()] in paths for path in paths for slash in re.finditer("/", path))


def _is_allowed(git: Git, paths: Collection[str]) -> bool:
    """Whether every stored scope allows the paths, as a task's and the standing one must, and none is frozen."""
    # Git answers while these load.
    from activemd.policy.paths import PathEntry, PathList
    from activemd.repo.disk_cache import DiskCache

    def covered(lists: list[list[list[str]]]) -> set[str]:
        found: set[str] = set()
        for sides in lists:
            entries, exceptions = ([PathEntry(pattern, _NO_LINE) for pattern in side] for side in sides)
            found.update(filter(PathList(entries, exceptions, _NO_LINE).match, paths))
        return found

    stored = DiskCache(git).get(key_now(git))
    if not stored or covered(stored["frozen"]) or any(path in stored["bookkeeping"] for path in paths):
        return False
    return all(covered(lists) == set(paths) for lists in stored["allowed"])
