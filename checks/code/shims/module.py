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

_LONGEST_WRAPPER = 5_000


def is_python_or_js(path: str) -> bool:
    return path.endswith(".py") or suffix_of(path) in SCRIPT_SUFFIXES


class _Syntax(Protocol):
    """What `python_text` and `js_text` both offer."""

    def header(self, text: str) -> str: ...

    def may_only_forward(self, text: str, *, with_wrappers: bool) -> bool: ...

    def defines(self, text: str, name: str) -> bool: ...

    def imported_modules(self, text: str) -> set[str]: ...


class SourceModule:
    def __init__(self, tree: Tree, path: str) -> None:
        self.path = path
        self.text = read_source(tree, path)
        self.is_python = path.endswith(".py")
        self._syntax: _Syntax = python_text if self.is_python else js_text

    @cached_property
    def _header(self) -> str:
        return self._syntax.header(self.text)

    @cached_property
    def confesses(self) -> bool:
        """It says that it is there for compatibility."""
        return calls_itself_a_shim(self._header)

    @cached_property
    def is_retired(self) -> bool:
        """Its header or a warning says that it is an old path."""
        return self.confesses or hints_at_an_old_path(first_sentences(self._header)) or warns_of_deprecation(self.text)

    @property
    def is_generated(self) -> bool:
        return bool(re.search(r"(?i)@generated|auto-?generated|\b(?:file|code) (?:is |was )?generated", self._header))

    @property
    def passes_calls_on(self) -> bool:
        """Unlike a thin layer, it hands on all arguments unseen, hides an import to reuse its name, or deprecates."""
        if len(self.text) > _LONGEST_WRAPPER:
            return False
        hidden = re.findall(r"\b(\w+) as \w", self.text)
        return bool(re.search(r"\(\*\w+, ?\*\*\w+\)|@deprecated", self.text)) or any(map(self.defines, hidden))

    @property
    def mentions_compatibility(self) -> bool:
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
        """`with_wrappers` lets functions and classes that only pass on count as forwarding."""
        if not self._syntax.may_only_forward(self.text, with_wrappers=with_wrappers):
            return False
        return self.shape.only_forwards and (with_wrappers or not self.shape.wrappers)

    def defines(self, name: str) -> bool:
        return self._syntax.defines(self.text, name)

    def imports_name(self, name: str) -> bool:
        """It takes that name from another module, as an attribute or under an alias."""
        return bool(re.search(rf"\.{re.escape(name)}\b|\b{re.escape(name)}(?: as |: )\w", self.text))

    def imported_modules(self) -> set[str]:
        return self._syntax.imported_modules(self.text)
