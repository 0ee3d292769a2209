"""What a change does to the files that are not tests, as far as that can make an assertion obsolete."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from activemd.checks.code.paths import MARKDOWN_SUFFIXES, name_of, suffix_of
from activemd.checks.code.sources import UnreadableSource, read_source
from activemd.checks.code.suites.model import words_in
from activemd.policy.change import Change, FileChange
from activemd.policy.words import tests as vocabulary

_MOST_LINES = 10
_COMMON = {word.lower() for word in vocabulary.COMMON_WORDS}


class ProductEdit:
    """The changed lines of all files but tests. They are read only for a lost assertion.

    Its words are spelt as `names_in` spells them.
    """

    def __init__(self, change: Change, tests: Sequence[FileChange]) -> None:
        self._change, self._tests = change, {file.path for file in tests}

    @property
    def exists(self) -> bool:
        return bool(self._code)

    def rewrites(self, words: set[str]) -> bool:
        """Whether so many lines change, in files that concern one of the words, that any behaviour may have."""
        return sum(size for size, changed in self._changes if not words.isdisjoint(changed)) > _MOST_LINES

    @cached_property
    def may_raise_less(self) -> bool:
        """Whether a file loses a `raise`, gains a handler, or has a `raise` and changes a condition."""
        return any(map(self._may_raise_less, self._code))

    @cached_property
    def lost_words(self) -> set[str]:
        """The words that the code has less often now."""
        return set(self._removed - self._added)

    @cached_property
    def gone_words(self) -> set[str]:
        """The words that removed lines of code have, and no added one."""
        return self._removed.keys() - self._added.keys()

    @cached_property
    def gained_words(self) -> set[str]:
        return set(self._added - self._removed)

    @cached_property
    def lost_prose(self) -> set[str]:
        """The words that a document loses. A test may read one, such as a prompt or a template."""
        diffs = (file.diff for file in self._files if _is_prose(file))
        return {word for each in diffs for word in _words([each.removed_text]) - _words([each.added_text])}

    def _may_raise_less(self, file: FileChange) -> bool:
        def growth(pattern: str) -> int:
            return len(re.findall(pattern, added)) - len(re.findall(pattern, removed))

        added, removed = _without_comments(file.diff.added_text), _without_comments(file.diff.removed_text)
        if growth(vocabulary.RAISING_STATEMENT) < 0 or growth(vocabulary.HANDLER) > 0:
            return True
        if not (file.new and re.search(vocabulary.CONDITION, f"{added}\n{removed}")):
            return False
        try:
            return bool(re.search(vocabulary.RAISING_STATEMENT, read_source(self._change.after, file.path)))
        except UnreadableSource:
            return True

    @cached_property
    def _changes(self) -> list[tuple[int, Counter[str]]]:
        """Each file's number of changed lines, and their words. Its name counts too, if it has been rewritten."""
        changes = []
        for file in self._code:
            texts = [file.diff.added_text, file.diff.removed_text]
            changes.append((file.diff.size, _words([*texts, module_name(file.path)] if all(texts) else texts)))
        return changes

    @cached_property
    def _added(self) -> Counter[str]:
        return _words(file.diff.added_text for file in self._code)

    @cached_property
    def _removed(self) -> Counter[str]:
        return _words(file.diff.removed_text for file in self._code)

    @cached_property
    def _code(self) -> list[FileChange]:
        return [file for file in self._files if not _is_prose(file)]

    @cached_property
    def _files(self) -> list[FileChange]:
        return [file for file in self._change.work if file.path not in self._tests]


def module_name(path: str) -> str:
    """The name of the module that a file is, or that it tests."""
    return re.sub(r"^test_|_test$", "", name_of(path).partition(".")[0]).replace("-", "_")


def names_in(code: str) -> set[str]:
    """The words of some code, spelt so that `mockSendMail` is `send_mail`."""
    return {re.sub(vocabulary.MOCK_AFFIX, "", word.lower().replace("_", "")) for word in words_in(code)}


def _is_prose(file: FileChange) -> bool:
    return suffix_of(file.path) in (*MARKDOWN_SUFFIXES, "rst")


def _words(texts: Iterable[str]) -> Counter[str]:
    """How many lines have each word, of those outside comments that can tell one piece of code from another."""
    words = (word for text in texts for line in _without_comments(text).splitlines() for word in names_in(line))
    return Counter(word for word in words if word[1:] and not word.isdigit() and word not in _COMMON)


def _without_comments(text: str) -> str:
    return re.sub(r"(?m)(?:^|\s)(?:#|//) .*", "", text)
