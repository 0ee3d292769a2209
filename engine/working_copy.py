"""Edits the contract and the checkpoint in the working tree."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping
from datetime import datetime

from activemd.engine.loader import ContractAtTree
from activemd.engine.repository import Repository
from activemd.policy import editing
from activemd.policy.contract import Contract
from activemd.policy.discovery import is_contract
from activemd.policy.errors import CannotJudge
from activemd.policy.wording import printable, short_list
from activemd.repo import refs, worktree
from activemd.repo.files import write_atomically
from activemd.repo.git import Git

EMPTY_FIELD = "—"


def contract_file(repository: Repository) -> tuple[str, ContractAtTree]:
    """The path of the file on disk that holds the rules, even if it is unreadable, and what it states."""
    disk = worktree.DiskTree(repository.git.root)
    stated = repository.loader.read(disk)
    if stated.contract and not stated.contract.implied:
        return stated.contract.path, stated
    if not stated.problems:
        raise repository.loader.missing_error()
    places = {problem.source.path for problem in stated.problems if problem.source}
    if len(places) != 1 or (not repository.loader.named and sum(map(is_contract, stated.documents)) > 1):
        raise CannotJudge(*stated.problems)
    return places.pop(), stated


def edit(git: Git, path: str, change: Callable[[bytes], bytes]) -> bool:
    """Rewrite a file atomically with `change`, and return whether it is different now."""
    file = git.root / path
    before = file.read_bytes()
    after = change(before)
    if after != before:
        write_atomically(file, after)
    return after != before


def new_checkpoint_path(contract: Contract) -> str:
    """Where to create a checkpoint: beside the contract."""
    return posixpath.join(
        posixpath.dirname(contract.files[0]) if is_contract(contract.files[0]) else "", "SESSION_CHECKPOINT.md"
    )


def refreshed_checkpoint(git: Git, path: str, data: bytes, values: Mapping[str, str]) -> bytes:
    """A checkpoint's content with the fields that git knows filled in, and then the given values."""
    dirty = [printable(each) for each in worktree.dirty_paths(git) if each != path]
    known = {
        "branch": refs.current_branch(git) or EMPTY_FIELD,
        "updated": datetime.now().astimezone().isoformat(timespec="minutes"),
        "uncommitted": short_list(dirty) or EMPTY_FIELD,
    }
    return editing.set_checkpoint_fields(path, data, known | dict(values))
