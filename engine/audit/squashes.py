"""Recognises the commits that a hosting provider made by squashing a pull request."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from activemd.engine.audit.ranges import CommitRange
from activemd.policy.change import Change, Identity
from activemd.policy.message import Message
from activemd.repo import history
from activemd.repo.git import Git
from activemd.repo.history import Commit


class SquashMark(NamedTuple):
    """What a provider writes into a squash: patterns for its whole title and for one whole line of its body."""

    title: str = ".*"
    line: str | None = None
    by_github: bool = False
    """The committer must be GitHub, or a GitHub Enterprise Server."""

    def is_in(self, message: Message) -> bool:
        if not re.fullmatch(self.title, message.title):
            return False
        return self.line is None or any(re.fullmatch(self.line, each) for each in message.body)


MARKS = {
    "GitHub": SquashMark(r".*\(#\d+\)", by_github=True),
    "GitHub's security advisory": SquashMark(r"Merge (commit from fork|pull request from GHSA-[\w-]+)", by_github=True),
    "GitLab": SquashMark(line=r"See merge request \S*!\d+"),
    "Gitea and Forgejo": SquashMark(r".*\([#!]\d+\)", line=r"Reviewed-on: \S*/pulls/\d+"),
    "Azure Repos": SquashMark(r"Merged PR \d+: .*"),
    "Bitbucket": SquashMark(r"Merged in \S+ \(pull request #\d+\)"),
}
_HOST_IN_ADDRESS = re.compile(r"(?:[\w+]+://)?(?:[^/@]*@)?([\w.-]+)(?:[:/]|$)")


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
        marks = (mark for mark in MARKS.values() if mark.is_in(change.message))
        is_marked = any(not mark.by_github or self._is_github(change.committer) for mark in marks)
        if not (is_marked or change.commit in self._under_gitlab_merges):
            return False
        return self._range.landing or (self._range.default is not None and change.commit not in self._unlanded)

    def _is_github(self, committer: Identity) -> bool:
        """A server can be given another address, and a bare repository knows no host. The name holds for both."""
        user, _, host = committer.email.lower().partition("@")
        is_noreply = user == "noreply" and (host == "github.com" or host in self._hosts)
        return is_noreply or committer.name == "GitHub Enterprise"

    @cached_property
    def _hosts(self) -> set[str]:
        """The hosts of the CI job's server and of the remotes."""
        remotes = (self._git.ask("config", "--get-regexp", r"^remote\..*\.url$") or "").splitlines()
        addresses = [os.environ.get("GITHUB_SERVER_URL", ""), *(line.partition(" ")[2] for line in remotes)]
        return {found[1].lower() for found in map(_HOST_IN_ADDRESS.match, addresses) if found}

    @cached_property
    def _under_gitlab_merges(self) -> set[str]:
        """GitLab's squashes. It leaves them unmarked, as the only commit that a marked merge brings in."""
        merges = (c for c in self._by_id.values() if len(c.parents) == 2 and MARKS["GitLab"].is_in(c.message))
        brought = filter(None, (self._by_id.get(merge.parents[1]) for merge in merges))
        return {c.id for c in brought if all(p in self._first_parents or p not in self._by_id for p in c.parents)}

    @cached_property
    def _unlanded(self) -> set[str]:
        """The commits of the range that no trunk has."""
        landed = [tip for trunk in self._range.all_trunks for tip in trunk.tips]
        return {commit.id for commit in history.between(self._git, self._range.tip, [*self._range.excluded, *landed])}
