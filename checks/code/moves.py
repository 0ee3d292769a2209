"""Telling what a change adds from what it only moved. Git's rename detection is a hint, and can miss."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import TypeVar

from activemd.checks.code.paths import name_of
from activemd.policy.change import Change, FileChange

T = TypeVar("T")


def unmatched(added: list[T], removed: Iterable[T], *likenesses: Callable[[T], Hashable]) -> list[T]:
    """The added offences that no removed one accounts for. Each accounts for one, by the first likeness that fits."""
    if not added:
        return []
    spare = list(removed)
    for likeness in likenesses:
        alike: dict[Hashable, list[T]] = {}
        for offence in spare:
            alike.setdefault(likeness(offence), []).append(offence)
        left = []
        for offence in added:
            if partners := alike.get(likeness(offence)):
                partners.pop()
            else:
                left.append(offence)
        added, spare = left, [offence for group in alike.values() for offence in group]
    return added


class Origins:
    """Where the new files of a change may have stood before it."""

    _MOST = 20

    def __init__(self, change: Change) -> None:
        self._files = change.files

    def of(self, file: FileChange) -> list[str]:
        """Git's guess, then deleted files of the same name or content."""
        found = [file.moved_from] if file.moved_from else []
        for clue in (*_tails(file.path), file.new and file.new.id):
            found += self._deleted.get(clue, [])[: self._MOST]
        return found

    @cached_property
    def _deleted(self) -> dict[str | None, list[str]]:
        deleted: dict[str | None, list[str]] = {}
        for file in self._files:
            if file.old and not file.new:
                for clue in (*_tails(file.path), file.old.id):
                    deleted.setdefault(clue, []).append(file.path)
        return deleted


def _tails(path: str) -> tuple[str, str]:
    """The name with its folder's, which tells one `__init__.py` from hundreds, and the name alone."""
    return "/".join(["", *path.split("/")[-2:]]), name_of(path)
