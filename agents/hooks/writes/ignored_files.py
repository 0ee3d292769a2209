"""Frozen files that git ignores, such as `.env`. No commit shows a change to one, so the look watches them."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable

from activemd.agents.hooks.repositories import HookRepository
from activemd.agents.hooks.writes import look
from activemd.checks.frozen import frozen_by
from activemd.engine.overrides.grants import without_granted
from activemd.policy.finding import Finding
from activemd.repo import fingerprint, worktree

_MOST_FILES = 200


def watch(repository: HookRepository) -> None:
    """Choose the files to watch. Those in a frozen folder are left out, since builds and test runs write there."""
    contract, root = repository.workspace.contract, repository.git.root
    paths = [
        path
        for path in (worktree.ignored_files(repository.git) if contract.scope.frozen else ())
        if frozen_by(contract, path) and not frozen_by(contract, posixpath.join(posixpath.dirname(path), "any file"))
    ]
    with look.editing(str(root)) as record:
        record.watched = {path: fingerprint.of_file(str(root / path)) for path in paths[:_MOST_FILES]}


def findings(repository: HookRepository, paths: Iterable[str]) -> list[Finding]:
    """The findings for changes to watched files."""
    fix = "git keeps no copy of this file: undo your change by hand, and tell the user"
    found = repository.workspace.may_change(paths, ["frozen"]).findings
    return [finding._replace(fix=fix) for finding in without_granted(repository.git, found)]
