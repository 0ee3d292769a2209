"""Branch patterns, as in `Branches`, `Protected branches` and a track's `Branch`."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase


def matches(patterns: Sequence[str], branch: str) -> bool:
    """Whether a branch matches a list of patterns.

    `*` crosses `/`, and a trailing `/` covers all below it. A list with only `!` exceptions matches every other branch.
    """
    wanted = [pattern for pattern in patterns if not pattern.startswith("!")]
    if not patterns or any(_match(pattern[1:], branch) for pattern in patterns if pattern.startswith("!")):
        return False
    return not wanted or any(_match(pattern, branch) for pattern in wanted)


def _match(pattern: str, branch: str) -> bool:
    return fnmatchcase(branch, pattern + "*" if pattern.endswith("/") else pattern)
