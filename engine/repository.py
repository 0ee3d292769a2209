"""A repository as the engine uses it."""

from __future__ import annotations

from pathlib import Path

from activemd.engine.loader import ContractLoader
from activemd.repo import worktree
from activemd.repo.git import Git


class Repository:
    """Holds the access to git and the loader of contracts. `named` is the path given with `--contract`."""

    def __init__(self, git: Git, named: str | None = None, needs_marker: bool = True) -> None:
        from_root = worktree.relative(git, named) if named and git.has_work_tree else named
        outside = Path(named).resolve() if named and (not from_root or Path(from_root).is_absolute()) else None
        self.git = git
        self.loader = ContractLoader(from_root or named, outside, needs_marker)
