"""Recognises the commits that a hosting provider made by squashing a pull request."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from activemd.engine.audit.ranges import CommitRange
from activemd.policy.change import Change
from activemd.policy.message import Message
from activemd.repo import history
from activemd.repo.git import Git
from activemd.repo.history import Commit

_GITHUB_NUMBER = re.compile(r"\(#\d+\)$")
_GITLAB_REFERENCE = re.compile(r"See merge request \S*!\d+")


class CommitOrigins:
    """Tells how each commit got into a range: made on its branch, merged in, or squashed by the provider."""

    def __init__(self, git: Git, commit_range: CommitRange, commits: Sequence[Commit]) -> None:
        self._git, self._range = git, commit_range
        self._by_id = {commit.id: commit for commit in commits}
        self._first_parents: set[str] = set()
        commit_id: str | None = commit_range.tip
        while commit_id in self._by_id:
            self._first_parents.add(commit_id)
            commit_id = next(iter(self._by_id[commit_id].parents), None)

    def is_own(self, commit_id: str) -> bool:
        """Whether a commit is on the range's own line, and was not merged in from another branch."""
        return commit_id in self._first_parents

    def is_squash(self, change: Change) -> bool:
        """Whether the provider squashed a pull request into this commit.

        Anybody can copy the provider's marks, so they count only on a trunk.
        """
        if change.is_merge or change.message is None:
            return False
        by_github = change.committer.email == "noreply@github.com" and _GITHUB_NUMBER.search(change.message.title)
        if not (by_github or _is_from_gitlab(change.message) or change.commit in self._under_gitlab_merges):
            return False
        return self._range.landing or (self._range.default is not None and change.commit not in self._unlanded)

    @cached_property
    def _under_gitlab_merges(self) -> set[str]:
        """GitLab's squashes. It leaves them unmarked, as the only commit that a marked merge brings in."""
        merges = (c for c in self._by_id.values() if len(c.parents) == 2 and _is_from_gitlab(c.message))
        brought = filter(None, (self._by_id.get(merge.parents[1]) for merge in merges))
        return {c.id for c in brought if all(p in self._first_parents or p not in self._by_id for p in c.parents)}

    @cached_property
    def _unlanded(self) -> set[str]:
        """The commits of the range that no trunk has."""
        landed = [tip for trunk in self._range.all_trunks for tip in trunk.tips]
        return {commit.id for commit in history.between(self._git, self._range.tip, [*self._range.excluded, *landed])}


def _is_from_gitlab(message: Message) -> bool:
    return any(map(_GITLAB_REFERENCE.fullmatch, message.body))
