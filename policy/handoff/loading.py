"""Load handoffs from a tree, and find those that hold for a change."""

from __future__ import annotations

from activemd.policy.cache import WeightedCache
from activemd.policy.change import Change
from activemd.policy.discovery import HANDOFF_FOLDER, is_handoff
from activemd.policy.handoff.model import Handoff
from activemd.policy.text import decode
from activemd.policy.tree import Tree

# An audit asks for every commit. Keys hold object ids, so no entry can go out of date.
_FILES: WeightedCache[tuple[str, str], tuple[Handoff | None]] = WeightedCache(4 << 20)
_FOLDERS: WeightedCache[tuple[str, str | None], tuple[Handoff, ...]] = WeightedCache(1_000)


def handoff_at(tree: Tree, path: str) -> Handoff | None:
    """None if there is no such file, or if it is only a note."""
    entry = tree.entry(path)
    if entry is None or not entry.is_file:
        return None
    if entry.id and (known := _FILES.get((path, entry.id))):
        return known[0]
    from activemd.policy.handoff.reader import read_handoff

    data = tree.read(path) or b""
    handoff = read_handoff(path, data)
    if entry.id:
        _FILES.put((path, entry.id), (handoff,), len(data) + 1)
    return handoff


def open_handoffs(tree: Tree, branch: str | None = None) -> tuple[Handoff, ...]:
    """Those that are not done: of one branch, or of any."""
    folder = tree.entry(HANDOFF_FOLDER)
    if folder is None:
        return ()
    if folder.id and (known := _FOLDERS.get((folder.id, branch))) is not None:
        return known
    paths = filter(is_handoff, (f"{HANDOFF_FOLDER}/{name}" for name in sorted(tree.names(HANDOFF_FOLDER))))
    read = (handoff_at(tree, path) for path in paths if branch is None or _may_name(tree, path, branch))
    found = tuple(each for each in read if each and each.status != "done" and branch in (None, each.branch))
    if folder.id:
        _FOLDERS.put((folder.id, branch), found, 1)
    return found


def active_handoffs(change: Change, tree: Tree) -> tuple[Handoff, ...]:
    """The open handoffs in `tree` that name the branch which the change is made on."""
    if change.branch:
        return open_handoffs(tree, change.branch)
    placed = ((each, change.context.made_on(each.branch)) for each in open_handoffs(tree) if each.branch)
    return tuple(each for each, made_on in placed if made_on or (made_on is None and each.path in change.by_path))


def _may_name(tree: Tree, path: str, branch: str) -> bool:
    """Spares reading the Markdown of every other branch's handoff."""
    entry = tree.entry(path)
    if entry and entry.id and _FILES.get((path, entry.id)):
        return True
    decoded = decode(tree.read(path) or b"")
    return decoded is not None and branch in decoded.text.replace("\\", "")
