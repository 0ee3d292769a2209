"""One version of a Python or JavaScript module, read only as far as a question needs."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Protocol

from activemd.checks.code.paths import SCRIPT_SUFFIXES, suffix_of
from activemd.checks.code.shims import js_text, python_text
from activemd.checks.code.shims.self_declared import (
    calls_itself_a_shim,
    first_sentences,
    hints_at_an_old_path,
    warns_of_deprecation,
)
from activemd.checks.code.shims.shape import ModuleShape
from activemd.checks.code.sources import MAX_LINE, MINIFIED, UnreadableSource, read_source
from activemd.policy.tree import Tree
from activemd.policy.words import shims as vocabulary

_LONGEST_WRAPPER = 5_000


def is_python_or_js(path: str) -> bool:
    return path.endswith(".py") or suffix_of(path) in SCRIPT_SUFFIXES


class _TextReader(Protocol):
    """What `python_text` and `js_text` both offer."""

    def header(self, text: str) -> str: ...

    def may_only_forward(self, text: str, *, with_wrappers: bool) -> bool: ...

    def defines(self, text: str, name: str) -> bool: ...

    def imported_modules(self, text: str) -> set[str]: ...


class SourceModule:
    """A file of one tree. Raises UnreadableSource if it is too large, or cannot be parsed when that is needed."""

    def __init__(self, tree: Tree, path: str) -> None:
        self.path = path
        self.text = read_source(tree, path)
        self.is_python = path.endswith(".py")
        self._reader: _TextReader = python_text if self.is_python else js_text

    @cached_property
    def _header(self) -> str:
        return self._reader.header(self.text)

    @cached_property
    def says_it_is_a_shim(self) -> bool:
        """Whether its header says that it is there for compatibility."""
        return calls_itself_a_shim(self._header)

    @cached_property
    def says_it_is_deprecated(self) -> bool:
        """Whether its header or a warning says that it is an old path."""
        if self.says_it_is_a_shim:
            return True
        return hints_at_an_old_path(first_sentences(self._header)) or warns_of_deprecation(self.text)

    @property
    def is_generated(self) -> bool:
        return bool(re.search(vocabulary.GENERATED, self._header))

    @property
    def passes_calls_on(self) -> bool:
        """Whether its functions hand on all arguments unseen, reuse an imported name, or are deprecated.

        That tells the wrappers of a shim from those of a thin layer.
        """
        if len(self.text) > _LONGEST_WRAPPER:
            return False
        hidden = re.findall(r"\b(\w+) as \w", self.text)
        return bool(re.search(r"\(\*\w+, ?\*\*\w+\)|@deprecated", self.text)) or any(map(self.defines, hidden))

    @property
    def mentions_compatibility(self) -> bool:
        """Whether any of its comments speaks of an old path."""
        return hints_at_an_old_path("\n".join(re.findall(r"(?:#|//|/\*|^ *\*).*", self.text, re.MULTILINE)))

    @cached_property
    def shape(self) -> ModuleShape:
        if self.is_python:
            from activemd.checks.code.shims import python_shape

            return python_shape.read_shape(self.text)
        if '}from"' in self.text or any(len(line) > MAX_LINE for line in self.text.split("\n")):
            raise UnreadableSource(MINIFIED)
        from activemd.checks.code.shims import js_shape

        return js_shape.read_shape(self.text)

    def only_forwards(self, *, with_wrappers: bool) -> bool:
        """Whether it has no code of its own. `with_wrappers` allows functions and classes that only pass on."""
        if not self._reader.may_only_forward(self.text, with_wrappers=with_wrappers):
            return False
        return self.shape.only_forwards and (with_wrappers or not self.shape.wrappers)

    def defines(self, name: str) -> bool:
        return self._reader.defines(self.text, name)

    def imports_name(self, name: str) -> bool:
        """Whether it takes that name from another module, as an attribute or under an alias."""
        return bool(re.search(rf"\.{re.escape(name)}\b|\b{re.escape(name)}(?: as |: )\w", self.text))

    def imported_modules(self) -> set[str]:
        return self._reader.imported_modules(self.text)
