"""Reads branches: the current one, the default one, their tips and the commits that were made on each."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from activemd.repo.git import Git, as_text

HEAD_REF_QUERY = ("symbolic-ref", "--quiet", "HEAD")
_BRANCH_REFS = ("refs/heads", "refs/remotes")
_LIST_QUERY = ("for-each-ref", "--format=%(refname) %(objectname) %(symref)", *_BRANCH_REFS)
BRANCH_QUERIES = (HEAD_REF_QUERY, _LIST_QUERY, ("remote",))
"""The commands that the current branch and a `BranchList` take."""
_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")


class DefaultBranch(NamedTuple):
    """The default branch, or another trunk. `tips` are its commits on the remotes, or else the local branch's."""

    name: str
    label: str
    tips: tuple[str, ...]

    @property
    def is_remote(self) -> bool:
        return self.label != self.name


def current_branch(git: Git) -> str | None:
    """The checked-out branch, or None on a detached HEAD. During a rebase it is the branch that is being rebased."""
    return branch_at_head(git, git.ask(*HEAD_REF_QUERY))


def branch_at_head(git: Git, ref: str | None) -> str | None:
    """The current branch, given git's answer to `HEAD_REF_QUERY`."""
    for folder in () if ref else ("rebase-merge", "rebase-apply"):
        if name := git.own_file(f"{folder}/head-name"):
            ref = name.strip()
    return branch_of(ref)


def branch_of(ref: str | None) -> str | None:
    """The branch name in a full ref name, or None for another kind of ref."""
    return ref.removeprefix("refs/heads/") if ref and ref.startswith("refs/heads/") else None


def branch_named(git: Git, name: str) -> str | None:
    """The branch that a name such as `main` or `origin/main` stands for, or None if it names no branch."""
    ref = git.ask("rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name) or ""
    return ref.split("/", 3)[3] if ref.startswith("refs/remotes/") and ref.count("/") > 2 else branch_of(ref)


def is_server(git: Git) -> bool:
    """Whether this is a bare repository, or one that is receiving a push."""
    return not git.has_work_tree or bool(os.environ.get("GIT_QUARANTINE_PATH"))


def remotes(git: Git) -> list[str]:
    """The names of the remotes, with `origin` and `upstream` first."""
    names = (git.ask("remote") or "").split()
    return sorted(names, key=lambda name: (name != "origin", name != "upstream"))


def tips(git: Git, *patterns: str) -> dict[str, str]:
    """Object ids by full ref name."""
    lines = as_text(git.run("for-each-ref", "--format=%(refname) %(objectname)", *patterns)).splitlines()
    return {ref: object_id for ref, _, object_id in (line.rpartition(" ") for line in lines)}


def tips_named(git: Git, branch: str) -> list[str]:
    """The tips of a branch, here and on every remote."""
    wanted = {f"refs/heads/{branch}", *(f"refs/remotes/{remote}/{branch}" for remote in remotes(git))}
    return [object_id for ref, object_id in tips(git, *wanted).items() if ref in wanted]


def fetches_all_branches(git: Git, names: Sequence[str] | None = None) -> bool:
    """Whether this is no clone of a single branch. `names` are its `remotes`, if they are known already."""
    first = (remotes(git) if names is None else names)[:1]
    return all("*" in (git.ask("config", "--get-all", f"remote.{name}.fetch") or "*") for name in first)


def default_branch(git: Git, name: str | None = None) -> DefaultBranch | None:
    """Find the default branch. `name` is its name, if the CI provider has said it."""
    return BranchList(git).default(name)


class BranchList:
    """The local and remote branches, read once."""

    def __init__(self, git: Git) -> None:
        self._git = git
        listed = git.ask_later(*_LIST_QUERY)
        # A server's branches are its own. Anybody who can push can make refs that look like a remote's.
        known = [] if is_server(git) else remotes(git)
        self.remotes = [name for name in known if name in (known[0], "upstream")]
        rows = [line.split(" ") for line in (listed() or "").split("\n") if line]
        self._tips = {ref: object_id for ref, object_id, link in rows if not link}
        self._links = {ref: link for ref, _, link in rows if link}

    def default(self, name: str | None = None) -> DefaultBranch | None:
        """The default branch, as the remotes have it or else as the local branch does."""
        names = [name] if name else self._default_names()
        return next(filter(None, (self._find(each, True) or self._find(each, False) for each in names)), None)

    def would_replace(self, default: DefaultBranch, name: str) -> bool:
        """Whether a new branch of this name would be taken for the default branch."""
        return name in takewhile(lambda each: each != default.name, self._default_names())

    def beside(self, default: DefaultBranch, is_wanted: Callable[[str], bool]) -> list[DefaultBranch]:
        """The other branches with a wanted name. They are the remotes' if the default branch is, and else local."""
        places = self._places(default.is_remote)
        names = {ref.removeprefix(place) for ref in self._tips for place in places if ref.startswith(place)}
        found = (self._find(name, default.is_remote) for name in sorted(names - {default.name}) if is_wanted(name))
        return list(filter(None, found))

    def local(self, name: str) -> tuple[str, ...]:
        """The tip of the local branch with this name, if there is one."""
        found = self._find(name, False)
        return found.tips if found else ()

    def _find(self, name: str, on_remotes: bool) -> DefaultBranch | None:
        found = [place + name for place in self._places(on_remotes) if place + name in self._tips]
        return (
            DefaultBranch(name, found[0].split("/", 2)[2], tuple(map(self._tips.__getitem__, found))) if found else None
        )

    def _places(self, on_remotes: bool) -> list[str]:
        return [f"refs/remotes/{remote}/" for remote in self.remotes] if on_remotes else ["refs/heads/"]

    def _default_names(self) -> Iterator[str]:
        """The names that the default branch may have, the most likely first."""
        git = self._git
        for place in self._places(True)[:1]:
            yield self._links.get(f"{place}HEAD", "").removeprefix(place)
        if is_server(git):
            yield current_branch(git) or ""
        yield from _USUAL_DEFAULTS[:2]
        # That a clone of one branch has no `main` says nothing about the remote.
        if fetches_all_branches(git, self.remotes):
            yield git.ask("config", "init.defaultBranch") or ""
            yield from _USUAL_DEFAULTS[2:]


class BranchCommits:
    """Tells which branch a commit was made on, going by the branches that exist."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._own: dict[str, frozenset[str] | None] = {}

    def made_on(self, commit_id: str, branch: str) -> bool | None:
        """Whether the commit is one of the branch's own. None if there is no such branch here."""
        if branch not in self._own:
            self._own[branch] = self._own_commits(branch)
        own = self._own[branch]
        return None if own is None else commit_id in own

    def _own_commits(self, branch: str) -> frozenset[str] | None:
        """The branch's line of first parents, back to where it joins the default branch's."""
        own = [tip for ref, tip in self._tips.items() if _is_named(ref, branch)]
        if not own:
            return None
        default = self._default.name if self._default and self._default.name != branch else None
        shared = [f"^{tip}" for ref, tip in self._tips.items() if default and _is_named(ref, default)]
        listed = self._git.run("rev-list", "--first-parent", "--exclude-first-parent-only", *own, *shared, "--")
        return frozenset(listed.decode().split())

    @cached_property
    def _tips(self) -> dict[str, str]:
        return tips(self._git, *_BRANCH_REFS)

    @cached_property
    def _default(self) -> DefaultBranch | None:
        return default_branch(self._git)


def _is_named(ref: str, branch: str) -> bool:
    return ref == f"refs/heads/{branch}" or (ref.startswith("refs/remotes/") and ref.split("/", 3)[3:] == [branch])
