"""Says whom the grant of a request is for: a branch, wherever it is checked out now or later."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from activemd.repo import history, refs, state
from activemd.repo.git import Git

SHARED_STATE_NAME = "branch_approvals"


class Holder(NamedTuple):
    """A branch, or with None a detached HEAD, as it was when a person granted its request from `given_in`.

    `worktree` is where it was checked out. The grant follows the work there to a new branch that starts from `head`.
    """

    branch: str | None
    worktree: str | None
    head: str | None
    existing_branches: Sequence[str]
    given_in: str

    @classmethod
    def read_all(cls, records: Any) -> "list[Holder]":
        listed = records if isinstance(records, list) else ()
        return [cls(*each) for each in listed if isinstance(each, list) and len(each) == len(cls._fields)]

    @property
    def place(self) -> str | None:
        return self.branch or self.worktree

    def is_here(self, git: Git) -> bool:
        """Whether the grant holds for what is checked out in this worktree."""
        branch = refs.current_branch(git)
        if branch and branch == self.branch:
            return True
        is_new = self.worktree == str(git.root) and branch not in self.existing_branches
        return is_new and (self.head is None or history.contains(git, "HEAD", self.head))


def holders_of_pushes(git: Git) -> list[Holder]:
    """Those who have been granted a push on request, and have not tried it yet."""
    return Holder.read_all(state.load(git.common_dir, SHARED_STATE_NAME).get("pushes"))


def store_push(git: Git, holder: Holder) -> None:
    with state.editing(git.common_dir, SHARED_STATE_NAME) as stored:
        stored["pushes"] = [*Holder.read_all(stored.get("pushes")), holder]


def take_push(git: Git) -> bool:
    """Remove the pushes that were granted to what is checked out here, and return whether there was one."""
    if not (own := [holder for holder in holders_of_pushes(git) if holder.is_here(git)]):
        return False
    with state.editing(git.common_dir, SHARED_STATE_NAME) as stored:
        present = Holder.read_all(stored.get("pushes"))
        stored["pushes"] = [holder for holder in present if holder not in own]
        return any(holder in own for holder in present)
