"""Compares the versions of a file, and of the rules, for `steps`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from activemd.engine.authority.steps import Step
from activemd.policy.rule_merge import Rules, merged
from activemd.policy.tree import Entry
from activemd.repo import diffs, merges
from activemd.repo.git import Git


class FileVersions:
    """The versions of files. None is the lack of a file."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._weights: dict[str, int] = {}

    def weight(self, version: Entry | None) -> int:
        """The sum of the lines' hashes."""
        if version is None:
            return 0
        if version.id not in self._weights:
            text = self._text(version)
            self._weights[version.id] = hash(version.id) if text is None else sum(map(hash, text.splitlines(True)))
        return self._weights[version.id]

    def changed_lines(self, old: Entry, new: Entry) -> tuple[set[bytes], set[bytes]]:
        """The lines that an edit leaves fewer of, and those that it leaves more of."""
        before, after = (Counter((self._text(each) or b"").splitlines(True)) for each in (old, new))
        return set(before - after), set(after - before)

    def reverses(self, steps: Sequence[Step[Entry | None]], old: Entry | None, new: Entry | None) -> bool:
        result = self.reverted(steps, old)
        return new is not None and result == (new.mode, self._text(new))

    def reverted(self, steps: Sequence[Step[Entry | None]], entry: Entry | None) -> tuple[str, bytes] | None:
        """The mode and content that `git revert` would leave of a file. None if it would meet a conflict."""
        mode, text = entry.mode if entry else "", self._text(entry)
        for step in steps:
            base, theirs = self._text(step.new), self._text(step.old)
            if text is None or base is None or theirs is None or not (step.old and step.new):
                return None
            mode = mode if step.old.mode == step.new.mode else step.old.mode
            text = merges.merged_text(self._git, base, text, theirs)
        return None if text is None else (mode, text)

    def _text(self, entry: Entry | None) -> bytes | None:
        is_text = entry and entry.is_file and self._git.size(entry.id) <= diffs.MAX_TEXT_BYTES
        return self._git.read(entry.id) if entry and is_text else None


class RuleVersions:
    """The versions of the rules."""

    def weight(self, version: Rules) -> int:
        return sum(map(hash, version))

    def reverses(self, steps: Sequence[Step[Rules]], old: Rules, new: Rules) -> bool:
        return self.reverted(steps, old) == new

    def reverted(self, steps: Sequence[Step[Rules]], rules: Rules) -> Rules:
        """The rules without these steps' changes. A value that has been changed again since stays."""
        for step in steps:
            rules = merged(step.new, rules, step.old, rules)
        return rules
