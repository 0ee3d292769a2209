"""What a change does to the code that is not a test, as far as that can make an assertion obsolete."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from activemd.checks.code.paths import MARKDOWN_SUFFIXES, suffix_of
from activemd.policy.change import Change, Diff, FileChange

_MOST_LINES = 50


class ProductEdit:
    """The changed lines of all files but tests and prose. They are read only for a removed assertion."""

    def __init__(self, change: Change, tests: Sequence[FileChange]) -> None:
        self._change, self._tests = change, {file.path for file in tests}

    @property
    def exists(self) -> bool:
        return bool(self._diffs)

    def concerns(self, words: set[str]) -> bool:
        """Whether a file has gained or lost one of the words. A large rewrite may concern anything."""
        removed = sum(len(diff.removed_text.splitlines()) for diff in self._diffs)
        return removed > _MOST_LINES or not words.isdisjoint(self._words)

    @cached_property
    def _diffs(self) -> list[Diff]:
        others = (file for file in self._change.work if file.path not in self._tests)
        return [file.diff for file in others if suffix_of(file.path) not in (*MARKDOWN_SUFFIXES, "rst")]

    @cached_property
    def _words(self) -> set[str]:
        counts = ((_counted(diff.removed_text), _counted(diff.added_text)) for diff in self._diffs)
        return {word for removed, added in counts for word in (removed - added) + (added - removed)}


def _counted(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text))
