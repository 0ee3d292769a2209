"""Turns the files that a tool names into the paths that it changes in each checkout."""

from __future__ import annotations

import os
from collections.abc import Iterable

from activemd.agents.hooks.payload import EditedFile
from activemd.policy.hosts import HOSTS
from activemd.policy.wiring import is_wiring
from activemd.repo import locate

EditedPaths = dict[str, bool]
"""The edited paths below a repository's root, each with whether it is deleted."""
OTHER_SETTINGS = {path for host in HOSTS.values() for path in host.other_settings_paths}


def may_hold_hooks(path: str) -> bool:
    """Whether an edit of this file can remove our hooks or switch them off."""
    return is_wiring(path) or path in OTHER_SETTINGS


def by_root(files: Iterable[EditedFile]) -> dict[str, EditedPaths]:
    found: dict[str, EditedPaths] = {}
    for file in files:
        for path in _real_paths(file):
            if root := locate.root_above(os.path.dirname(path)):
                inside = os.path.relpath(path, root).replace(os.sep, "/")
                paths = found.setdefault(root, {})
                paths[inside] = file.deleted and paths.get(inside, True)
    return found


def _real_paths(file: EditedFile) -> list[str]:
    """The paths that the edit really changes, through links. Deleting a link leaves the file behind it alone.

    There can be two: `..` after a link has two meanings, and hosts differ in which they take.
    """
    readings = filter(locate.is_path, (file.path, os.path.normpath(file.path)))
    if not file.deleted:
        return list(dict.fromkeys(map(os.path.realpath, readings)))
    folders_and_names = map(os.path.split, readings)
    return list(dict.fromkeys(os.path.normpath(f"{os.path.realpath(f)}/{name}") for f, name in folders_and_names))
