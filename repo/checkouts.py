"""Lists a repository's worktrees through plain git, so that a hook can do it too."""

import os
from pathlib import Path
from typing import NamedTuple

from activemd.repo import locate, refs
from activemd.repo.git import Git, as_text


class Checkout(NamedTuple):
    """A worktree. `branch` is None on a detached HEAD, and so during a rebase."""

    root: str
    branch: str | None

    @property
    def git_dir(self) -> Path:
        return Path(locate.git_folder(self.root))


def existing(git: Git) -> list[Checkout]:
    """The worktrees whose folders are still there."""
    records = as_text(git.run("worktree", "list", "--porcelain", "-z")).split("\0\0")
    listed = [dict(field.partition(" ")[::2] for field in record.split("\0")) for record in records if record]
    found = [Checkout(os.path.realpath(each["worktree"]), refs.branch_of(each.get("branch"))) for each in listed]
    if git.has_work_tree and git.git_dir == git.common_dir:
        # For a submodule, or with `--separate-git-dir`, git lists the git folder in place of the main worktree.
        found[0] = found[0]._replace(root=str(git.root))
    return [each for each in found if os.path.exists(os.path.join(each.root, ".git"))]
