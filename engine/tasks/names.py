"""Checks that a new task's name is safe for a folder and a branch on every system, and is not taken."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping

from activemd.engine.authority.trunks import Trunks
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.task_files import TASK_FOLDER, task_branch, task_contract, task_folder
from activemd.policy.tree import Tree
from activemd.policy.wording import clip
from activemd.repo import history, refs
from activemd.repo.git import Git
from activemd.repo.history import Commit
from activemd.repo.trees import StoredTree, tree_of_commit
from activemd.repo.worktree import DiskTree

MOST_BYTES = 100
_RESERVED = r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?:\.|$)"
_OTHER_NAME = "choose another name"


def safe_name(typed: str) -> str:
    """The name in its composed form. Raises CannotJudge if some system could not have a folder or branch of it."""
    name = unicodedata.normalize("NFC", typed)
    faults = {
        "is empty": not name,
        "has a character other than letters, digits, `-`, `_` and `.`": any(
            unicodedata.category(each)[0] not in "LMN" and each not in "-_." for each in name
        ),
        "starts with a dot or a dash": name.startswith((".", "-")),
        "has two dots in a row, or ends with a dot or `.lock`": ".." in name or name.lower().endswith((".", ".lock")),
        "is reserved on Windows": re.match(_RESERVED, name),
        f"is past the limit of {MOST_BYTES} bytes": len(name.encode(errors="replace")) > MOST_BYTES,
    }
    if fault := next((text for text, is_so in faults.items() if is_so), None):
        message = f'the name "{clip(typed, 40)}" is no safe name for a folder and a branch: it {fault}'
        raise CannotJudge(Problem(message, "choose a name such as fix-login"))
    return name


def require_free(git: Git, head: Commit, trunks: Trunks, name: str, branch: str | None, is_new_branch: bool) -> None:
    """Raise CannotJudge if the name is taken, whatever its case. `branch` is the one that the task is to start on."""
    tips = refs.tips(git, "refs/heads", "refs/remotes")
    places: dict[str, Tree] = {"here": DiskTree(git.root), "in the last commit": StoredTree(git, head.tree)}
    places |= {f"on {_short(ref)}": tree_of_commit(git, tip) for ref, tip in tips.items() if not ref.endswith("/HEAD")}
    seen = set[str]()
    for place, tree in places.items():
        folder = tree.entry(TASK_FOLDER)
        if folder and folder.id not in seen:
            seen.add(folder.id)
            if taken := next((each for each in tree.names(TASK_FOLDER) if _folded(each) == _folded(name)), None):
                raise CannotJudge(
                    Problem(f"the name {name} is taken: {task_folder(taken)} exists {place}", _OTHER_NAME)
                )
    since, path = [*trunks.tips, f"^{head.id}"], f":(top,literal){task_contract(name)}"
    if history.commits(git, "-1", "--full-history", *since, paths=[path]):
        message = f"the name {name} is taken: a task of that name has landed since this branch left its trunk"
        raise CannotJudge(Problem(message, _OTHER_NAME))
    _require_free_branch(tips, name, None if is_new_branch else branch, is_new_branch)


def _require_free_branch(tips: Mapping[str, str], name: str, own: str | None, is_new_branch: bool) -> None:
    wanted = _folded(task_branch(name))
    for ref in tips:
        is_local = ref.startswith("refs/heads/")
        branch = _short(ref) if is_local else _short(ref).partition("/")[2]
        other = _folded(branch)
        if other == wanted and branch != own:
            fix = f"{_OTHER_NAME}, or switch to that branch and start the task there"
            raise CannotJudge(Problem(f"the name {name} is taken: the branch {_short(ref)} exists", fix))
        if is_new_branch and is_local and (wanted.startswith(f"{other}/") or other.startswith(f"{wanted}/")):
            message = f"git cannot have the branch {task_branch(name)} beside the branch {branch}"
            fix = "rename that one with `git branch -m`, or switch to a branch of your own and start the task there"
            raise CannotJudge(Problem(message, fix))


def _short(ref: str) -> str:
    return ref.split("/", 2)[2]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
