"""Stores the working tree's content as a git tree, and compares two such trees."""

from typing import NamedTuple

from activemd.policy.errors import CannotJudge
from activemd.policy.tree import Entry
from activemd.repo import diffs, scratch_index
from activemd.repo.git import Git, as_text

LARGE_BYTES = 16 << 20


class Snapshot(NamedTuple):
    """The working tree at one moment. `tree` holds every file that git does not ignore."""

    tree: str
    untracked: frozenset[str]


def write_tree(git: Git, *, untracked: bool = False) -> str:
    """Store the tracked files, as they are on disk, and return the tree's id. The real index is not touched."""
    settings = (*scratch_index.NO_SPLIT_INDEX, "-c", "core.safecrlf=false")
    with scratch_index.copied_index(git):
        git.run(*settings, "add", "--all" if untracked else "--update", "--ignore-errors", worst=1)
        return git.run(*settings, "write-tree").decode().strip()


def take(git: Git) -> Snapshot:
    """Take a snapshot of the working tree, untracked files included."""
    others = as_text(git.run("ls-files", "-z", "--others", "--exclude-standard")).split("\0")
    untracked = frozenset(path.rstrip("/") for path in others if path)
    large = {path: label for path in untracked if (label := _label_if_large(git, path))}
    if not large:
        return Snapshot(write_tree(git, untracked=True), untracked)
    with scratch_index.copied_index(git):
        for path, label in large.items():
            blob = git.run("hash-object", "-w", "--stdin", stdin=label.encode()).decode().strip()
            scratch_index.stage(git, ".", ("update-index", "--add", "--cacheinfo", f"100644,{blob},{path}"))
        scratch_index.stage(git, ".", ("update-index", "--assume-unchanged"), list(large))
        return Snapshot(write_tree(git, untracked=True), untracked)


def _label_if_large(git: Git, path: str) -> str | None:
    """The size and time of a large file. They stand in for its content, so that it is neither read nor copied."""
    try:
        found = (git.root / path).lstat()
    except OSError:
        return None
    return f"{found.st_size} {found.st_mtime_ns}" if found.st_size > LARGE_BYTES else None


def differences(git: Git, before: str, after: str) -> dict[str, Entry | None] | None:
    """Each path that differs, with what stands there afterwards. None if git has since pruned one of the trees."""
    if before == after:
        return {}
    try:
        return {record.path: record.new for record in diffs.records_between(git, before, after)}
    except CannotJudge:
        return None
