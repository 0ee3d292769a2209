"""Recognises contracts, checkpoints, handoffs and the goal's configuration by their paths."""

from __future__ import annotations

import re
from collections.abc import Iterator

from activemd.policy.tree import Tree
from activemd.policy.words.labels import ARCHIVED_PATH

GOAL_CONFIG = ".cursor/goal.config.yml"
HANDOFF_FOLDER = "docs/handoffs"
_CONTRACT_NAMES = ("active.md", "working.md")
_CHECKPOINT_NAMES = ("session_checkpoint.md", "session-checkpoint.md")
NAMES = (*_CONTRACT_NAMES, *_CHECKPOINT_NAMES)
_ARCHIVE = rf"(?i)(?:^|[/_. -])(?:{ARCHIVED_PATH})(?:$|[/_. -])"


def is_archived(path: str) -> bool:
    """Whether the path lies in an archive folder, or its own name says that it is archived."""
    return bool(re.search(_ARCHIVE, path))


def is_contract(path: str) -> bool:
    return _is_named(path, _CONTRACT_NAMES)


def is_checkpoint(path: str) -> bool:
    return _is_named(path, _CHECKPOINT_NAMES)


def is_handoff(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return folder == HANDOFF_FOLDER and name.lower().endswith(".md") and not name.startswith("_")


def is_document(path: str) -> bool:
    """Whether the path is a contract, a checkpoint, a handoff or the goal's configuration."""
    if path[-3:].lower() != ".md":
        return path == GOAL_CONFIG
    return is_contract(path) or is_checkpoint(path) or is_handoff(path)


def documents(tree: Tree) -> frozenset[str]:
    """The documents in a tree. It looks only at the root and under `docs/`, so a large repository costs no more."""
    root = tree.names("")
    paths = [name for name, entry in root.items() if not entry.is_folder]
    for name, entry in root.items():
        if entry.is_folder and name.lower() == "docs":
            paths += files_below(tree, name, skipping="node_modules")
    if ".cursor" in root and tree.entry(GOAL_CONFIG):
        paths.append(GOAL_CONFIG)
    return frozenset(filter(is_document, paths))


def files_below(tree: Tree, folder: str, skipping: str | None = None) -> Iterator[str]:
    """Every file in a folder and its subfolders, except in those named `skipping`."""
    pending = [folder]
    while pending:
        current = pending.pop()
        for name, entry in tree.names(current).items():
            path = f"{current}/{name}" if current else name
            if not entry.is_folder:
                yield path
            elif name != skipping:
                pending.append(path)


def _is_named(path: str, names: tuple[str, ...]) -> bool:
    folder, _, name = path.lower().rpartition("/")
    if name not in names:
        return False
    parts = folder.split("/")
    return not folder or (parts[0] == "docs" and "node_modules" not in parts and not is_archived(folder))
