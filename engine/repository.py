"""A repository as the engine uses it."""

from __future__ import annotations

import os

from activemd.engine.loader import ContractLoader
from activemd.repo import worktree
from activemd.repo.disk_cache import DiskCache
from activemd.repo.git import Git


class Repository:
    """Holds the access to git and the loader of contracts. `named` is the path given with `--contract`.

    `cached` lets it trust the compiled files that earlier runs have left, which no audit and no server may.
    """

    def __init__(self, git: Git, named: str | None = None, needs_marker: bool = True, cached: bool = False) -> None:
        from_root = worktree.relative(git, named) if named and git.has_work_tree else named
        outside = None
        if named and (not from_root or os.path.isabs(from_root)):
            from pathlib import Path

            outside = Path(named).resolve()
        self.git = git
        self.loader = ContractLoader(from_root or named, outside, needs_marker, DiskCache(git) if cached else None)
