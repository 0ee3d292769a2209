"""Statements that bend Python's import system to keep a wrong path working."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator
from typing import Literal, NamedTuple

from activemd.checks.code.paths import is_among_tests
from activemd.checks.code.shims.python_shape import dotted_name, imported_names
from activemd.checks.code.shims.python_text import join_dotted, parse
from activemd.checks.code.shims.resolver import ImportResolver
from activemd.checks.code.shims.shape import EVERYTHING, Forward

_CATCHES_IMPORT = {"ImportError", "ModuleNotFoundError", "Exception"}
_LOOKS_UP = ("import_module", "__import__", "getattr", "modules.get")
# A compiled or generated module that may be missing, or a copy of a third-party package.
_OPTIONAL = (
    r"(?:^|\.)(?:_\w*|c_\w+|\w*(?:speedups?|_c|_?ext|_cy|cython|native|vendor\w*|extern\w*|third_party))(?:\.|$)"
)


class ImportHack(NamedTuple):
    """`text` is the same wherever the statement moves. `targets` are the import names involved."""

    path: str
    kind: Literal["path", "alias", "fallback"]
    line: int
    text: str
    targets: tuple[str, ...] = ()


def find_import_hacks(path: str, text: str, resolver: ImportResolver) -> list[ImportHack]:
    return sorted(_Finder(path, text, resolver).find(), key=lambda trick: trick.line)


class _Finder:
    def __init__(self, path: str, text: str, resolver: ImportResolver) -> None:
        self._path, self._resolver = path, resolver
        self._lines = text.split("\n")
        self._module = parse(text)
        nodes = list(ast.walk(self._module))
        self._bound = {
            name: join_dotted(each.module, each.name) for node in nodes for name, each in imported_names(node)
        }
        assignments = [node for node in nodes if isinstance(node, ast.Assign | ast.AnnAssign)]
        self._built: set[str] = set()
        self._located = {"__file__"}
        for node in sorted(assignments, key=lambda node: node.lineno):
            names = set(map(dotted_name, _targets(node))) - {""}
            if node.value and self._is_built(node.value):
                self._built |= names
            if node.value and self._is_located(node.value):
                self._located |= names

    def find(self) -> Iterator[ImportHack]:
        stack: list[tuple[ast.AST, bool]] = [(self._module, False)]
        among_tests = is_among_tests(self._path)
        while stack:
            node, in_function = stack.pop()
            in_function |= isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
            stack += [(child, in_function) for child in ast.iter_child_nodes(node)]
            if isinstance(node, ast.Try):
                yield from self._fallback(node)
            # A test may bend imports for a while, to test just that.
            elif isinstance(node, ast.Call | ast.Assign | ast.AugAssign) and not (in_function and among_tests):
                yield from self._edits(node, in_function)

    def _edits(self, node: ast.Call | ast.Assign | ast.AugAssign, in_function: bool) -> Iterator[ImportHack]:
        """Inside a function only a fixed path or name counts: loaders of plug-ins pass theirs in."""
        added = self._path_entry(node)
        if added and (not in_function or self._is_fixed(added) or self._is_located(added)):
            yield ImportHack(self._path, "path", node.lineno, self._text(node))
        for key, value in self._module_entries(node):
            fixed = isinstance(key, ast.Constant) or "__name__" in map(dotted_name, ast.walk(key))
            target = self._full_name(value) if dotted_name(value).partition(".")[0] in self._bound else ""
            fetched = (
                self._resolver.is_own(self._path, target) if target else isinstance(value, ast.Call | ast.Subscript)
            )
            if ((fixed and fetched) or not in_function) and not self._is_built(value):
                yield ImportHack(self._path, "alias", node.lineno, self._text(node), (target,) if target else ())

    def _text(self, node: ast.expr | ast.stmt) -> str:
        return " ".join(" ".join(self._lines[node.lineno - 1 : node.end_lineno]).split())

    def _path_entry(self, node: ast.Call | ast.Assign | ast.AugAssign) -> ast.expr | None:
        if isinstance(node, ast.Call):
            adders = ("sys.path.insert", "sys.path.append", "sys.path.extend", "site.addsitedir")
            return node.args[-1] if node.args and self._full_name(node.func) in adders else None
        edited = (each.value if isinstance(each, ast.Subscript) else each for each in _targets(node))
        grows = isinstance(node.value, ast.List | ast.BinOp) or isinstance(node, ast.AugAssign)
        return node.value if grows and "sys.path" in map(self._full_name, edited) else None

    def _module_entries(self, node: ast.Call | ast.Assign | ast.AugAssign) -> Iterator[tuple[ast.expr, ast.expr]]:
        if not isinstance(node, ast.Call):
            for target in _targets(node):
                if isinstance(target, ast.Subscript) and self._full_name(target.value) == "sys.modules":
                    yield target.slice, node.value
        elif self._full_name(node.func) == "sys.modules.setdefault" and len(node.args) == 2:
            yield node.args[0], node.args[1]
        elif self._full_name(node.func) == "sys.modules.update":
            for table in node.args:
                if isinstance(table, ast.Dict):
                    yield from ((key, value) for key, value in zip(table.keys, table.values, strict=True) if key)

    def _full_name(self, node: ast.AST) -> str:
        first, _, rest = dotted_name(node).partition(".")
        return join_dotted(self._bound.get(first, first), rest).removeprefix("os.")

    def _is_built(self, value: ast.expr) -> bool:
        """A new object, such as a mock or a module made from a spec, and not a module that exists."""
        if isinstance(value, ast.Call):
            return not dotted_name(value.func).endswith(_LOOKS_UP)
        return isinstance(value, ast.Constant) or (
            dotted_name(value) in self._built and dotted_name(value) not in self._bound
        )

    def _is_fixed(self, value: ast.expr) -> bool:
        """A path that is spelled out, other than the current folder."""
        parts = list(ast.walk(value))
        names = {part.id for part in parts if isinstance(part, ast.Name) and not part.id.isupper()}
        spelled = any(isinstance(part, ast.Constant) and part.value not in ("", ".") for part in parts)
        return spelled and names - {"str"} <= self._bound.keys()

    def _is_located(self, value: ast.expr) -> bool:
        """A path that is worked out from this file's own place."""
        return any(isinstance(part, ast.Name) and part.id in self._located for part in ast.walk(value))

    def _fallback(self, node: ast.Try) -> Iterator[ImportHack]:
        tried = dict(pair for statement in node.body for pair in imported_names(statement))
        for handler in node.handlers:
            if handler.type and _CATCHES_IMPORT.isdisjoint(map(dotted_name, ast.walk(handler.type))):
                continue
            body = [inner for each in handler.body for inner in (each.body if isinstance(each, ast.Try) else [each])]
            for name, second in (pair for statement in body for pair in imported_names(statement)):
                if name in tried and self._both_own(tried[name], second):
                    targets = (_module_name(tried[name]), _module_name(second))
                    yield ImportHack(self._path, "fallback", node.lineno, " ".join(targets), targets)
                    return

    def _both_own(self, first: Forward, second: Forward) -> bool:
        names = [join_dotted(each.module, each.name.replace(EVERYTHING, "")) for each in (first, second)]
        modules = [_module_name(first), _module_name(second)]
        if modules[0] == modules[1] and not any(self._resolver.find(self._path, name) for name in names):
            return False
        if names[0].lstrip(".") == names[1].lstrip("."):
            return names[0] != names[1]
        if any(re.search(_OPTIONAL, module) and not self._resolver.find(self._path, module) for module in modules):
            return False
        if any(re.search(r"vendor|extern|third_party", module) for module in modules):
            return False
        own = [module for module in modules if self._resolver.is_own(self._path, module)]
        return bool(own) and all(module in own or self._is_near(module, own[0]) for module in modules)

    def _is_near(self, module: str, own: str) -> bool:
        """In the same namespace package, or the name that the own module has when this file runs as a script."""
        if module.partition(".")[0] == own.partition(".")[0]:
            return True
        beside = module not in sys.stdlib_module_names and self._resolver.find(self._path, f".{module}")
        return bool(beside) and beside == self._resolver.find(self._path, own)


def _targets(node: ast.Assign | ast.AnnAssign | ast.AugAssign) -> list[ast.expr]:
    return node.targets if isinstance(node, ast.Assign) else [node.target]


def _module_name(forward: Forward) -> str:
    return join_dotted(forward.module, forward.name) if forward.module.endswith(".") else forward.module
