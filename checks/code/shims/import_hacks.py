"""Finds the statements that change Python's import system to keep a wrong path working."""

import ast
import re
import sys
from collections.abc import Iterator
from typing import Literal, NamedTuple

from activemd.checks.code.paths import is_among_tests
from activemd.checks.code.python_tree import parse
from activemd.checks.code.shims.exemptions import is_among_scripts, is_script
from activemd.checks.code.shims.python_shape import dotted_name, imported_names
from activemd.checks.code.shims.python_text import join_dotted
from activemd.checks.code.shims.resolver import ImportResolver
from activemd.checks.code.shims.shape import EVERYTHING, Forward
from activemd.policy.words import shims as vocabulary

_CATCHES_IMPORT = {"ImportError", "ModuleNotFoundError", "Exception"}
_LOOKS_UP = ("import_module", "__import__", "getattr", "modules.get")
# What can edit `sys.path` or `sys.modules`.
_Statement = ast.Call | ast.Assign | ast.AugAssign


class ImportHack(NamedTuple):
    """An edit of `sys.path`, an alias in `sys.modules`, or an import that falls back to another path.

    `text` is the same wherever the statement moves. `targets` are the import names involved.
    """

    path: str
    kind: Literal["path", "alias", "fallback"]
    line: int
    text: str
    targets: tuple[str, ...] = ()


def find_import_hacks(path: str, text: str, resolver: ImportResolver) -> list[ImportHack]:
    """The import hacks of one Python file, by line."""
    return sorted(_HackFinder(path, text, resolver).find(), key=lambda hack: hack.line)


class _HackFinder:
    def __init__(self, path: str, text: str, resolver: ImportResolver) -> None:
        self._path, self._resolver = path, resolver
        self._lines = text.split("\n")
        self._is_script = is_script(resolver.tree, path, text)
        self._module = parse(text)
        nodes = list(ast.walk(self._module))
        self._bound = {
            name: join_dotted(each.module, each.name) for node in nodes for name, each in imported_names(node)
        }
        assignments = [node for node in nodes if isinstance(node, ast.Assign | ast.AnnAssign)]
        self._new_objects: set[str] = set()
        self._from_own_path = {"__file__"}
        self._saved_entries: set[tuple[str, str]] = set()
        for node in sorted(assignments, key=lambda node: node.lineno):
            if node.value:
                self._note_assignment(set(map(dotted_name, _targets(node))) - {""}, node.value)

    def _note_assignment(self, names: set[str], value: ast.expr) -> None:
        """Note what the names now stand for: a part of `sys`, a new object, the file's own path or a saved module."""
        if (real := self._full_name(value)) in ("sys", "sys.path", "sys.modules"):
            self._bound |= {name: real for name in names if "." not in name}
        if self._is_new_object(value):
            self._new_objects |= names
        if self._uses_own_path(value):
            self._from_own_path |= names
        if key := self._key_read_by(value):
            self._saved_entries |= {(name, ast.dump(key)) for name in names}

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
            elif isinstance(node, _Statement) and not (in_function and among_tests):
                yield from self._edits(node, in_function)

    def _edits(self, node: _Statement, in_function: bool) -> Iterator[ImportHack]:
        """The statement's edits of `sys.path` and `sys.modules`.

        Inside a function only a fixed path or name counts: loaders of plug-ins pass theirs in.
        """
        added = self._path_entry(node)
        is_fixed = added and (not in_function or self._is_literal_path(added) or self._uses_own_path(added))
        if added and is_fixed and not self._finds_its_project(added):
            yield ImportHack(self._path, "path", node.lineno, self._text(node))
        for key, value in self._module_entries(node):
            if (dotted_name(value), ast.dump(key)) in self._saved_entries:
                continue
            target = self._imported_name(value)
            if (self._is_fixed_alias(key, value) or not in_function) and not self._is_new_object(value):
                yield ImportHack(self._path, "alias", node.lineno, self._text(node), (target,) if target else ())

    def _finds_its_project(self, added: ast.expr) -> bool:
        """Whether it sets up its own run: a script, or a test or a script's helper that starts from its folder."""
        is_not_installed = is_among_tests(self._path) or is_among_scripts(self._resolver.tree, self._path)
        return self._is_script or (is_not_installed and self._uses_own_path(added))

    def _key_read_by(self, value: ast.expr) -> ast.expr | None:
        """The name that the value looks up in `sys.modules`. Putting it back under that name makes no alias."""
        if isinstance(value, ast.Call) and self._full_name(value.func) in ("sys.modules.get", "sys.modules.pop"):
            return next(iter(value.args), None)
        if isinstance(value, ast.Subscript) and self._full_name(value.value) == "sys.modules":
            return value.slice
        return None

    def _imported_name(self, value: ast.expr) -> str:
        return self._full_name(value) if dotted_name(value).partition(".")[0] in self._bound else ""

    def _is_fixed_alias(self, key: ast.expr, value: ast.expr) -> bool:
        """Whether a fixed name is given to one of the repository's modules, or to one that is looked up."""
        is_fixed = isinstance(key, ast.Constant) or "__name__" in map(dotted_name, ast.walk(key))
        target = self._imported_name(value)
        is_module = self._resolver.is_own(self._path, target) if target else isinstance(value, ast.Call | ast.Subscript)
        return is_fixed and is_module

    def _text(self, node: ast.expr | ast.stmt) -> str:
        return " ".join(" ".join(self._lines[node.lineno - 1 : node.end_lineno]).split())

    def _path_entry(self, node: _Statement) -> ast.expr | None:
        """What the statement adds to `sys.path`, if anything."""
        if isinstance(node, ast.Call):
            adders = ("sys.path.insert", "sys.path.append", "sys.path.extend", "site.addsitedir")
            return node.args[-1] if node.args and self._full_name(node.func) in adders else None
        edited = (each.value if isinstance(each, ast.Subscript) else each for each in _targets(node))
        grows = isinstance(node.value, ast.List | ast.BinOp) or isinstance(node, ast.AugAssign)
        return node.value if grows and "sys.path" in map(self._full_name, edited) else None

    def _module_entries(self, node: _Statement) -> Iterator[tuple[ast.expr, ast.expr]]:
        """The keys and values that the statement puts into `sys.modules`."""
        if isinstance(node, ast.Call):
            yield from _entries_passed(self._full_name(node.func), node.args)
            return
        for target in _targets(node):
            if isinstance(target, ast.Subscript) and self._full_name(target.value) == "sys.modules":
                yield target.slice, node.value

    def _full_name(self, node: ast.AST) -> str:
        first, _, rest = dotted_name(node).partition(".")
        return join_dotted(self._bound.get(first, first), rest).removeprefix("os.")

    def _is_new_object(self, value: ast.expr) -> bool:
        """Whether the value is a new object or a part of one, such as a mock or a module made from a spec."""
        if isinstance(value, ast.Call):
            return not dotted_name(value.func).endswith(_LOOKS_UP)
        names = {dotted_name(value), dotted_name(value).partition(".")[0]}
        return isinstance(value, ast.Constant) or bool((names & self._new_objects) - self._bound.keys())

    def _is_literal_path(self, value: ast.expr) -> bool:
        """Whether the value is a path that is spelled out, other than the current folder."""
        parts = list(ast.walk(value))
        names = {part.id for part in parts if isinstance(part, ast.Name) and not part.id.isupper()}
        spelled = any(isinstance(part, ast.Constant) and part.value not in ("", ".") for part in parts)
        return spelled and names - {"str"} <= self._bound.keys()

    def _uses_own_path(self, value: ast.expr) -> bool:
        """Whether the value is worked out from `__file__`."""
        return any(isinstance(part, ast.Name) and part.id in self._from_own_path for part in ast.walk(value))

    def _fallback(self, node: ast.Try) -> Iterator[ImportHack]:
        tried = dict(_imports_in(node.body))
        for handler in filter(_catches_import_error, node.handlers):
            for name, second in _imports_in(_with_nested_try(handler.body)):
                if name in tried and self._are_own_paths(tried[name], second):
                    targets = (_module_name(tried[name]), _module_name(second))
                    yield ImportHack(self._path, "fallback", node.lineno, " ".join(targets), targets)
                    return

    def _are_own_paths(self, first: Forward, second: Forward) -> bool:
        """Whether two imports of one name are two paths within the repository."""
        names = [join_dotted(each.module, each.name.replace(EVERYTHING, "")) for each in (first, second)]
        modules = [_module_name(first), _module_name(second)]
        if modules[0] == modules[1] and not any(self._resolver.find(self._path, name) for name in names):
            return False
        if names[0].lstrip(".") == names[1].lstrip("."):
            return names[0] != names[1]
        if re.search(vocabulary.STAND_IN_MODULE, modules[1]) and not re.search(vocabulary.STAND_IN_MODULE, modules[0]):
            return False
        return not self._has_optional_module(modules) and self._are_all_own(modules)

    def _has_optional_module(self, modules: list[str]) -> bool:
        """Whether one is compiled or generated and so missing from the repository, or is a third party's."""
        optional = (module for module in modules if re.search(vocabulary.OPTIONAL_MODULE, module))
        is_missing = any(not self._resolver.find(self._path, module) for module in optional)
        return is_missing or any(re.search(vocabulary.VENDORED_MODULE, module) for module in modules)

    def _are_all_own(self, modules: list[str]) -> bool:
        own = [module for module in modules if self._resolver.is_own(self._path, module)]
        return bool(own) and all(module in own or self._is_same_project(module, own[0]) for module in modules)

    def _is_same_project(self, module: str, own: str) -> bool:
        """Whether `module` is in the namespace package of `own`, or is its name when run as a script."""
        if module.partition(".")[0] == own.partition(".")[0]:
            return True
        beside = module not in sys.stdlib_module_names and self._resolver.find(self._path, f".{module}")
        return bool(beside) and beside == self._resolver.find(self._path, own)


def _targets(node: ast.Assign | ast.AnnAssign | ast.AugAssign) -> list[ast.expr]:
    return node.targets if isinstance(node, ast.Assign) else [node.target]


def _module_name(forward: Forward) -> str:
    return join_dotted(forward.module, forward.name) if forward.module.endswith(".") else forward.module


def _entries_passed(function: str, arguments: list[ast.expr]) -> Iterator[tuple[ast.expr, ast.expr]]:
    """The keys and values in a call of `sys.modules.setdefault` or `sys.modules.update`."""
    if function == "sys.modules.setdefault" and len(arguments) == 2:
        yield arguments[0], arguments[1]
    elif function == "sys.modules.update":
        for table in arguments:
            if isinstance(table, ast.Dict):
                yield from ((key, value) for key, value in zip(table.keys, table.values, strict=True) if key)


def _imports_in(body: list[ast.stmt]) -> Iterator[tuple[str, Forward]]:
    return (pair for statement in body for pair in imported_names(statement))


def _catches_import_error(handler: ast.ExceptHandler) -> bool:
    return not handler.type or not _CATCHES_IMPORT.isdisjoint(map(dotted_name, ast.walk(handler.type)))


def _with_nested_try(body: list[ast.stmt]) -> list[ast.stmt]:
    """The statements, with the body of each further `try` in its place."""
    return [inner for each in body for inner in (each.body if isinstance(each, ast.Try) else [each])]
