"""Tells what a change adds from what it only moved. Git's rename detection is a hint, and can miss."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import TypeVar

from activemd.checks.code.paths import name_of
from activemd.policy.change import Change, FileChange

T = TypeVar("T")


def unmatched(added: list[T], removed: Iterable[T], *likenesses: Callable[[T], Hashable]) -> list[T]:
    """The added items that cannot be paired with a removed one.

    Each of `likenesses` gives a key, and items with equal keys pair up. They are tried in order, the strictest first.
    """
    if not added:
        return []
    unused = list(removed)
    for key in likenesses:
        alike: dict[Hashable, list[T]] = {}
        for item in unused:
            alike.setdefault(key(item), []).append(item)
        left = []
        for item in added:
            if partners := alike.get(key(item)):
                partners.pop()
            else:
                left.append(item)
        added, unused = left, [item for group in alike.values() for item in group]
    return added


class Origins:
    """Where the new files of a change may have stood before it."""

    _MOST = 20

    def __init__(self, change: Change) -> None:
        self._files = change.files

    def of(self, file: FileChange) -> list[str]:
        """The paths that a new file may have had: git's guess, then deleted files of the same name or content."""
        found = [file.moved_from] if file.moved_from else []
        for clue in (*_name_keys(file.path), file.new and file.new.id):
            found += self._deleted.get(clue, [])[: self._MOST]
        return found

    @cached_property
    def _deleted(self) -> dict[str | None, list[str]]:
        deleted: dict[str | None, list[str]] = {}
        for file in self._files:
            if file.old and not file.new:
                for clue in (*_name_keys(file.path), file.old.id):
                    deleted.setdefault(clue, []).append(file.path)
        return deleted


def _name_keys(path: str) -> tuple[str, str]:
    """The name with its folder's, which tells one `__init__.py` from hundreds, and the name alone."""
    return "/".join(["", *path.split("/")[-2:]]), name_of(path)
