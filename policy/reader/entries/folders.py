"""Paths that an entry writes relative to a folder."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from activemd.policy.words.entries import BARE_FILES

# How many folders an exception or a bare name is tried in.
MOST_FOLDERS = 20


def is_folder(pattern: str) -> bool:
    """Whether the pattern names a folder, going by its last segment."""
    last = pattern.replace("\\", "/").rpartition("/")[2]
    return "." not in last and last.casefold() not in BARE_FILES


def is_one_folder(patterns: Sequence[str]) -> bool:
    return len(patterns) == 1 and is_folder(patterns[0])


def holds_many(pattern: str) -> bool:
    """Whether the pattern can cover more than one file."""
    return is_folder(pattern) or "*" in pattern


def join_folder(folder: str, pattern: str, *, deep: bool = False) -> str:
    """The pattern below the folder, unless it already starts there. If `deep`, a bare name may be at any depth."""
    base = re.sub(r"[/\\*]*$", "", folder[:2000].removeprefix("./"))
    inner = pattern.removeprefix("./")
    if base in ("", ".") or inner.replace("\\", "/").startswith(base.replace("\\", "/") + "/"):
        return pattern
    at_any_depth = deep and "/" not in pattern.rstrip("/")
    return f"{base}/**/{inner}" if at_any_depth else f"{base}/{inner}"


def lies_in(patterns: Iterable[str], path: str) -> bool:
    """Whether the path starts with the folder of one of the patterns."""
    return any(join_folder(folder, path) == path for folder in _folders(patterns))


def exception_paths(patterns: Iterable[str], path: str) -> list[str]:
    """What an exception to these patterns means. It may be written from the root, or from their folders."""
    folders = list(_folders(patterns))
    if not folders or lies_in(folders, path):
        return [path]
    return [join_folder(folder, path, deep=True) for folder in folders[:MOST_FOLDERS]]


def bare_names_below(patterns: Iterable[str], paths: Iterable[str]) -> list[str]:
    """Where the bare names among `paths` lie, if they were written in a remark on those folders."""
    folders = list(_folders(patterns))
    return [each for path in paths if "/" not in path.rstrip("/") for each in exception_paths(folders, path)]


def _folders(patterns: Iterable[str]) -> Iterable[str]:
    """The folder of each pattern that has one: `src/` for `src/*.py`, and the root for `*.py`."""
    for pattern in filter(holds_many, patterns):
        yield pattern[: pattern.rfind("/", 0, pattern.find("*")) + 1] if "*" in pattern else pattern
