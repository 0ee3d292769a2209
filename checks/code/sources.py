"""Reads a file for a content rule, and collects the files that the rule had to skip."""

from __future__ import annotations

from collections.abc import Iterator

from activemd.policy.finding import Notice
from activemd.policy.text import decode
from activemd.policy.tree import Tree
from activemd.policy.wording import short_list

MAX_BYTES = 1_000_000
MAX_LINE = 2_000
TOO_LARGE = "too large to compare"
MINIFIED = f"minified, or a line past the limit of {MAX_LINE:,} characters"


class UnreadableSource(Exception):
    """A rule cannot read a file. The message says why."""


class SkippedFiles:
    """The files that one rule could not read, so that many of them make one notice for each cause."""

    def __init__(self, rule: str) -> None:
        self._rule = rule
        self._paths: dict[str, dict[str, None]] = {}

    def add(self, path: str, cause: object) -> None:
        self._paths.setdefault(str(cause), {})[path] = None

    def notices(self) -> Iterator[Notice]:
        for cause, paths in self._paths.items():
            yield Notice(f"{self._rule} could not read {short_list(paths)}: {cause}.")


def read_source(tree: Tree, path: str) -> str:
    """A file's text, with lines numbered as in its diff. A binary file has none."""
    if tree.size(path) > MAX_BYTES:
        raise UnreadableSource(f"past the limit of {MAX_BYTES:,} bytes")
    decoded = decode(tree.read(path) or b"")
    return decoded.text.replace("\r\n", "\n").replace("\r", " ") if decoded else ""
