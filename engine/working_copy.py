"""Edits the contract's file in the working tree."""

from __future__ import annotations

from collections.abc import Callable

from activemd.engine.loader import ContractAtTree
from activemd.engine.repository import Repository
from activemd.policy.discovery import is_contract
from activemd.policy.errors import CannotJudge
from activemd.repo import worktree
from activemd.repo.files import write_atomically
from activemd.repo.git import Git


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
