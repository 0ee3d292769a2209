"""Finds the earlier commit that an `@commit` OK names: by its id or, after a rebase, by its content."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from activemd.policy.errors import Problem
from activemd.policy.ok import LostCommit, Ok
from activemd.repo import change_names, history
from activemd.repo.git import Git
from activemd.repo.history import Ancestry, Commit

_MOST_OLDER_COMMITS = 1000
_FIX = "take the id from `git log`, and run `activemd ok RULE @ID` for the line"


class NamedCommits:
    """Looks among `commits`, which are listed parents first, and then in the history below them.

    `tips` are where that history starts if there are no `commits`. Without `git`, it finds only ids among `commits`.
    """

    def __init__(
        self, git: Git | None, commits: Sequence[Commit], ancestry: Ancestry, tips: Sequence[str] = ()
    ) -> None:
        self._git, self._commits, self._ancestry, self._tips = git, commits, ancestry, tips
        self._content_search: _ContentSearch | None = None
        self._found: dict[tuple[Ok, tuple[str, ...]], str | Problem] = {}
        self._written_ids: dict[str, str] = {}
        """For each commit that an OK has named, the start of the id that the OK gave."""

    def find(self, ok: Ok, parents: tuple[str, ...]) -> str | Problem:
        """The id of the commit that an OK names, in a commit with these parents, or why there is none."""
        if (ok, parents) not in self._found:
            self._found[ok, parents] = found = self._find(ok.commit or "", ok.change, parents)
            if isinstance(found, str):
                self._written_ids.setdefault(found, (ok.commit or "")[:7])
        return self._found[ok, parents]

    def _find(self, written: str, name: str | None, parents: tuple[str, ...]) -> str | Problem:
        for commit_id in self._by_short_id.get(written[:7], ()):
            if commit_id.startswith(written) and self._ancestry.contains(parents, commit_id):
                return commit_id
        lost = LostCommit(f"names @{written}, which git cannot find here, so it approves nothing", _FIX)
        if self._git is None:
            return lost
        named = history.find(self._git, written)
        # A branch may have a name that looks like an id.
        named = named if named and named.id.startswith(written) else None
        if named and any(history.contains(self._git, parent, named.id) for parent in parents):
            return named.id
        if named and not name:
            name = change_names.names(self._git, [named]).get(named.id)
        if name and (same := self._search(self._git).earlier(name, parents)):
            return self._latest_not_taken(same, written[:7])
        return Problem(f"names @{written}, which is no earlier commit here", _FIX) if named else lost

    def _latest_not_taken(self, same: Sequence[str], written: str) -> str:
        """Choose among commits with the same content, so that OKs for different ones approve different ones."""
        own = (each for each in same if self._written_ids.get(each) == written)
        free = (each for each in same if each not in self._written_ids)
        return next(own, None) or next(free, same[0])

    @cached_property
    def _by_short_id(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for commit in self._commits:
            index.setdefault(commit.id[:7], []).append(commit.id)
        return index

    def _search(self, git: Git) -> _ContentSearch:
        if self._content_search is None:
            below = {parent for commit in self._commits for parent in commit.parents} - {c.id for c in self._commits}
            self._content_search = _ContentSearch(git, self._commits, [*self._tips, *sorted(below)])
        return self._content_search


class _ContentSearch:
    """An index of commits by the names of their changes. It reads the lines only of those whose outline is wanted."""

    def __init__(self, git: Git, commits: Sequence[Commit], below: Sequence[str]) -> None:
        self._git = git
        older = history.commits(git, "--topo-order", f"-{_MOST_OLDER_COMMITS}", revisions=below) if below else []
        known = {commit.id: commit for commit in (*reversed(older), *commits)}
        self._ancestry = Ancestry(list(known.values()))
        self._unread: dict[str, list[Commit]] = {}
        self._by_name: dict[str, list[str]] = {}
        for commit_id, outlines in change_names.outlines(git, list(known.values())).items():
            for outline in outlines:
                self._unread.setdefault(outline, []).append(known[commit_id])

    def earlier(self, name: str, parents: Sequence[str]) -> list[str]:
        """The commits of this name among the parents and their ancestors, the latest first."""
        outline = name[: change_names.OUTLINE_LENGTH]
        if unread := self._unread.pop(outline, None):
            for commit_id, names in change_names.valid_names(self._git, unread).items():
                for each in (each for each in names if each.startswith(outline)):
                    self._by_name.setdefault(each, []).append(commit_id)
        return [each for each in reversed(self._by_name.get(name, ())) if self._ancestry.contains(parents, each)]
