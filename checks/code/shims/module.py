"""One version of a Python or JavaScript module, read only as far as a question needs."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from activemd.checks.code.paths import SCRIPT_SUFFIXES, suffix_of
from activemd.checks.code.shims import js_cause, python_text, self_declared
from activemd.checks.code.shims.shape import Forward, ModuleNames, ModuleShape
from activemd.checks.code.sources import MAX_LINE, MINIFIED, UnreadableSource, read_source
from activemd.policy.tree import Tree
from activemd.policy.words import shims as vocabulary

if TYPE_CHECKING:
    from activemd.checks.code.shims.js_module import JsModule

_LONGEST_FORWARDER = 5_000


def is_python_or_js(path: str) -> bool:
    return path.endswith(".py") or suffix_of(path) in SCRIPT_SUFFIXES


class CheapTests(Protocol):
    """What `python_text` and `js_cause` both tell from text, to decide whether a file is parsed."""

    def may_only_forward(self, text: str, *, with_wrappers: bool) -> bool: ...

    def may_be_empty(self, text: str) -> bool: ...

    def names_defined_in(self, lines: str) -> set[str]: ...

    def names_forwarded_in(self, lines: str) -> set[str]: ...


def cheap_tests(path: str) -> CheapTests:
    return python_text if path.endswith(".py") else js_cause


class SourceModule:
    """A file of one tree. Raises UnreadableSource if it is too large, or cannot be parsed when that is needed."""

    def __init__(self, tree: Tree, path: str) -> None:
        self.path = path
        self.text = read_source(tree, path)
        self.is_python = path.endswith(".py")
        self._is_binary = not self.text and tree.size(path) > len(BOM_UTF8)

    @cached_property
    def _script(self) -> JsModule:
        from activemd.checks.code.shims.js_module import JsModule

        return JsModule(self.path, self.text)

    @cached_property
    def _header(self) -> str:
        return python_text.header(self.text) if self.is_python else self._script.header()

    @cached_property
    def _prose(self) -> str:
        return python_text.prose(self.text) if self.is_python else self._script.prose()

    @cached_property
    def says_it_is_a_shim(self) -> bool:
        """Whether its header says that it is there for compatibility."""
        return self_declared.has_clue(self.text) and self_declared.calls_itself_a_shim(self._header)

    @cached_property
    def says_it_is_deprecated(self) -> bool:
        """Whether its header or a warning hints that it is an old path."""
        hints = self_declared.hints_at_an_old_path(self_declared.first_sentences(self._header))
        return hints or self.says_it_is_a_shim or self_declared.warns_of_deprecation(self.text)

    @cached_property
    def says_it_is_an_old_path(self) -> bool:
        """Whether it leaves no doubt: it warns, calls itself outdated, or says that its names have moved."""
        return (
            self_declared.says_names_have_moved(self._prose)
            or self_declared.warns_of_deprecation(self.text)
            or self_declared.calls_itself_outdated(self._header)
        )

    @property
    def about_itself(self) -> str:
        """All its comments, or with much code its header."""
        return self._prose if len(self.text) <= _LONGEST_FORWARDER else self._header

    @property
    def says_it_registers(self) -> bool:
        """Whether it says that importing it registers something. A comment on an import's line is about that import."""
        beside_imports = "\n".join(re.findall(r"(?m)^(?:from|import|export)\b.*? (?:#|//)(.*)", self.text))
        is_said = self_declared.says_importing_registers(self.about_itself)
        return is_said or self_declared.mentions_registration(beside_imports)

    @property
    def says_it_is_kept(self) -> bool:
        """Whether it says that it stays for those who import it."""
        return self.says_it_is_an_old_path or self.says_it_is_a_shim or self_declared.says_it_is_kept(self._prose)

    @property
    def is_generated(self) -> bool:
        return bool(re.search(vocabulary.GENERATED, self._header))

    @property
    def passes_calls_on(self) -> bool:
        """Whether its functions hand on all arguments unseen, reuse an imported name, or are deprecated.

        That tells the wrappers of a shim from those of a thin layer.
        """
        if len(self.text) > _LONGEST_FORWARDER:
            return False
        hidden = re.findall(r"\b(\w+) as \w", self.text)
        return bool(re.search(r"\(\*\w+, ?\*\*\w+\)|@deprecated", self.text)) or any(map(self.defines, hidden))

    @property
    def mentions_compatibility(self) -> bool:
        """Whether any of its comments speaks of an old path."""
        comments = re.findall(r"(?m)(?:#|//|/\*|^ *\*).*", self._prose)
        return self_declared.hints_at_an_old_path("\n".join(comments))

    @cached_property
    def shape(self) -> ModuleShape:
        if self.is_python:
            from activemd.checks.code.shims import python_shape

            return python_shape.read_shape(self.text)
        if '}from"' in self.text or any(len(line) > MAX_LINE for line in self.text.split("\n")):
            raise UnreadableSource(MINIFIED)
        from activemd.checks.code.shims import js_shape

        return js_shape.read_shape(self._script)

    @cached_property
    def names(self) -> ModuleNames:
        if self.is_python:
            from activemd.checks.code.shims import python_names

            return python_names.read_names(self.text)
        from activemd.checks.code.shims import js_shape

        return js_shape.read_names(self._script)

    @property
    def is_empty(self) -> bool:
        """Whether it has nothing but comments, warnings and empty exports."""
        return not self._is_binary and cheap_tests(self.path).may_be_empty(self.text) and self.shape.is_empty

    def may_only_forward(self, *, with_wrappers: bool) -> bool:
        """False if it surely has code of its own. This parses nothing."""
        return cheap_tests(self.path).may_only_forward(self.text, with_wrappers=with_wrappers)

    def only_forwards(self, *, with_wrappers: bool) -> bool:
        """Whether it has no code of its own. `with_wrappers` allows functions and classes that only pass on."""
        if not self.may_only_forward(with_wrappers=with_wrappers):
            return False
        return self.shape.only_forwards and (with_wrappers or not self.shape.wrappers)

    def defines(self, name: str) -> bool:
        return python_text.defines(self.text, name) if self.is_python else self._script.defines(name)

    def imports_name(self, name: str) -> bool:
        """Whether it takes that name from another module, as an attribute or under an alias."""
        return bool(re.search(rf"\.{re.escape(name)}\b|\b{re.escape(name)}(?: as |: )\w", self.text))

    def imports(self) -> list[Forward]:
        """All that it imports, inside functions too."""
        if self.is_python:
            from activemd.checks.code.shims import python_names

            return python_names.all_imports(self.text)
        return list(self._script.all_imports())

    def imported_modules(self) -> set[str]:
        return python_text.imported_modules(self.text) if self.is_python else {each.module for each in self.imports()}
