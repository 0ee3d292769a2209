"""Reads branches: the current one, the default one, their tips and the commits that were made on each."""

import os
from functools import cached_property
from typing import NamedTuple

from activemd.repo.git import Git, as_text

HEAD_REF_QUERY = ("symbolic-ref", "--quiet", "HEAD")
_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")


class DefaultBranch(NamedTuple):
    """The default branch. `tips` are its commits on the remotes that have it, or else the local branch's."""

    name: str
    label: str
    tips: tuple[str, ...]


def current_branch(git: Git) -> str | None:
    """The checked-out branch, or None on a detached HEAD. During a rebase it is the branch that is being rebased."""
    return branch_at_head(git, git.ask(*HEAD_REF_QUERY))


def branch_at_head(git: Git, ref: str | None) -> str | None:
    """The current branch, given git's answer to `HEAD_REF_QUERY`."""
    for folder in () if ref else ("rebase-merge", "rebase-apply"):
        if (name := git.git_dir / folder / "head-name").exists():
            ref = as_text(name.read_bytes()).strip()
    return branch_of(ref)


def branch_of(ref: str | None) -> str | None:
    """The branch name in a full ref name, or None for another kind of ref."""
    return ref.removeprefix("refs/heads/") if ref and ref.startswith("refs/heads/") else None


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


def default_branch(git: Git, name: str | None = None) -> DefaultBranch | None:
    """Find the default branch. `name` is its name, if the CI provider has said it."""
    known = remotes(git)
    known_tips = tips(git, "refs/heads", "refs/remotes")
    for candidate in [name] if name else _default_names(git, known):
        refs = [ref for remote in known[:2] if (ref := f"refs/remotes/{remote}/{candidate}") in known_tips]
        if refs := refs or [ref for ref in [f"refs/heads/{candidate}"] if ref in known_tips]:
            return DefaultBranch(candidate, refs[0].split("/", 2)[2], tuple(known_tips[ref] for ref in refs))
    return None


def _default_names(git: Git, known_remotes: list[str]) -> list[str]:
    """The names that the default branch may have, the most likely first."""
    declared = [_remote_head(git, remote) for remote in known_remotes[:1]]
    if not git.has_work_tree or os.environ.get("GIT_QUARANTINE_PATH"):
        declared.append(current_branch(git))
    guesses = [*declared, *_USUAL_DEFAULTS[:2], git.ask("config", "init.defaultBranch"), *_USUAL_DEFAULTS[2:]]
    return list(filter(None, guesses))


def _remote_head(git: Git, remote: str) -> str | None:
    target = git.ask("symbolic-ref", "--quiet", f"refs/remotes/{remote}/HEAD")
    return target and target.removeprefix(f"refs/remotes/{remote}/")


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
        return tips(self._git, "refs/heads", "refs/remotes")

    @cached_property
    def _default(self) -> DefaultBranch | None:
        return default_branch(self._git)


def _is_named(ref: str, branch: str) -> bool:
    return ref == f"refs/heads/{branch}" or (ref.startswith("refs/remotes/") and ref.split("/", 3)[3:] == [branch])
