"""Lists a repository's worktrees through plain git, so that a hook can do it too."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from activemd.repo import locate, refs
from activemd.repo.git import Git, as_text

_OF_ONE_CHECKOUT = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class Checkout(NamedTuple):
    """A worktree. `branch` is None on a detached HEAD, and so during a rebase. `head` is None before any commit."""

    root: str
    branch: str | None
    head: str | None = None

    @property
    def git_dir(self) -> Path:
        return Path(locate.git_folder(self.root))

    @property
    def exists(self) -> bool:
        return os.path.exists(os.path.join(self.root, ".git"))


def registered(git: Git) -> list[Checkout]:
    """The worktrees that git knows, the main one first. Their folders may be gone."""
    records = as_text(git.run("worktree", "list", "--porcelain", "-z")).split("\0\0")
    listed = [dict(field.partition(" ")[::2] for field in record.split("\0")) for record in records if record]
    if git.has_work_tree and git.git_dir == git.common_dir:
        # For a submodule, or with `--separate-git-dir`, git lists the git folder in place of the main worktree.
        listed[0]["worktree"] = str(git.root)
    return [_checkout(each) for each in listed if "bare" not in each]


def existing(git: Git) -> list[Checkout]:
    """The worktrees whose folders are still there."""
    return [each for each in registered(git) if each.exists]


@contextmanager
def found_by_folder() -> Iterator[None]:
    """Hide the variables with which a hook or a git alias ties every git command to one worktree."""
    hidden = {name: os.environ.pop(name) for name in _OF_ONE_CHECKOUT if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(hidden)


def _checkout(fields: dict[str, str]) -> Checkout:
    head = fields["HEAD"] if fields.get("HEAD", "").strip("0") else None
    return Checkout(os.path.realpath(fields["worktree"]), refs.branch_of(fields.get("branch")), head)
