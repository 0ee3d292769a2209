"""The shape of a Python module, from its syntax tree."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Literal

from activemd.checks.code.shims.python_text import TOO_DEEP, join_dotted, parse
from activemd.checks.code.shims.shape import EVERYTHING, Forward, ModuleShape
from activemd.checks.code.sources import UnreadableSource

# What a shim imports for its own use.
_PLUMBING = {"__future__", "typing", "typing_extensions", "warnings", "sys", "importlib", "importlib.util", "logging"}
_COPIES = r"^globals\(\)\.update\(|globals\(\)\[\w+\] = getattr\("
_Function = ast.FunctionDef | ast.AsyncFunctionDef


def read_shape(text: str) -> ModuleShape:
    try:
        return _Reader(parse(text)).shape()
    except RecursionError:
        raise UnreadableSource(TOO_DEEP) from None


def imported_names(node: ast.AST) -> Iterator[tuple[str, Forward]]:
    """The names that an import statement binds, each with where it comes from."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            yield alias.asname or alias.name, Forward(alias.name, "", node.lineno)
    elif isinstance(node, ast.ImportFrom):
        module = "." * node.level + (node.module or "")
        for alias in node.names:
            yield alias.asname or alias.name, Forward(module, alias.name, node.lineno)


def dotted_name(node: ast.AST) -> str:
    """`a.b.c` for a plain dotted name, else nothing."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


class _Reader:
    def __init__(self, module: ast.Module) -> None:
        self._module = module
        self._bound: dict[str, Forward] = {}
        self._forwards: list[Forward] = []
        self._wrappers: list[str] = []
        self._plumbing: set[str] = set()
        self._choice: Literal["try", "if"] | None = None
        hooks = list(filter(_is_lazy_hook, module.body))
        self._lazy = bool(hooks)
        self._read_by_hook = _names_read(hooks, module) if hooks else set()

    def shape(self) -> ModuleShape:
        own_code = not self._all_forward(self._module.body)
        forwards = tuple(
            forward
            for forward in self._forwards
            if forward.module not in _PLUMBING
            and forward.name not in self._plumbing
            and not re.search(r"^deprecated$|Deprecat\w*Warning$", forward.name)
        )
        return ModuleShape(forwards, own_code, tuple(self._wrappers), self._lazy, self._choice)

    def _all_forward(self, body: list[ast.stmt]) -> bool:
        verdicts = [self._is_forwarding(statement) for statement in body]
        return all(verdicts)

    def _is_forwarding(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for name, forward in imported_names(node):
                self._bound[name] = forward
                self._forwards.append(forward)
            return True
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            return self._is_alias(node)
        if isinstance(node, ast.If):
            test = {dotted_name(part).rpartition(".")[2] for part in ast.walk(node.test)}
            if node.orelse and "TYPE_CHECKING" not in test:
                self._choice = "if"
            return self._all_forward(node.body + node.orelse) and "__name__" not in test
        if isinstance(node, ast.Try):
            self._choice = self._choice or "try"
            handlers = [statement for handler in node.handlers for statement in handler.body]
            return self._all_forward(node.body + handlers + node.orelse + node.finalbody)
        if isinstance(node, _Function):
            return self._is_hook(node) or self._is_wrapper(node)
        if isinstance(node, ast.ClassDef):
            empty = len(node.bases) == 1 and all(self._is_filler(each) or self._only_warns(each) for each in node.body)
            return empty and self._wrap(node.name, node.bases[0])
        return self._is_filler(node) or self._copies_namespace(node)

    def _is_filler(self, node: ast.stmt) -> bool:
        """A docstring, `pass`, `del`, or a warning."""
        if not isinstance(node, ast.Expr):
            return isinstance(node, ast.Pass | ast.Delete)
        if not isinstance(node.value, ast.Call):
            return isinstance(node.value, ast.Constant)
        function = node.value.func
        called = dotted_name(function) or (function.attr if isinstance(function, ast.Attribute) else "")
        if re.search(r"(?i)warn|deprecat", ast.dump(node) if called == "print" else called):
            self._note_plumbing(node)
            return True
        return called.startswith("__all__.")

    def _only_warns(self, node: ast.stmt) -> bool:
        """A method that warns, and then calls the one that it overrides."""
        if not isinstance(node, _Function) or len(node.body) < 2:
            return False
        *first, last = node.body
        warns = "deprecat" in ast.dump(node).lower() and all(map(self._is_filler, first))
        return warns and ast.unparse(last).removeprefix("return ").startswith(f"super().{node.name}(")

    def _note_plumbing(self, node: ast.AST) -> None:
        names = (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
        self._plumbing.update(
            self._bound[name].name for name in names if name in self._bound and self._bound[name].name
        )

    def _is_alias(self, node: ast.Assign | ast.AnnAssign | ast.AugAssign) -> bool:
        target = dotted_name(node.targets[0] if isinstance(node, ast.Assign) else node.target)
        if node.value is None or target in self._read_by_hook:
            self._note_lazy_targets(node)
            return True
        if re.search(r"(?:^|\.)__\w+__$", target):
            return True
        if isinstance(node.value, ast.Call) and dotted_name(node.value.func).endswith("getLogger"):
            return True
        if isinstance(node.value, ast.Constant | ast.JoinedStr) and target.lower().strip("_") in ("msg", "message"):
            return True
        value = node.value
        if isinstance(value, ast.Call) and value.args:
            first = value.args[0]
            if dotted_name(value.func).endswith("import_module") and isinstance(first, ast.Constant):
                self._bound[target] = Forward(str(first.value), "", node.lineno)
                return True
            value = first if "deprecat" in ast.dump(value.func).lower() else value
        return bool(target) and self._take(value, node.lineno)

    def _take(self, value: ast.expr, line: int) -> bool:
        """Note an imported name, or an attribute of one, as forwarded."""
        name = dotted_name(value)
        owner, _, attribute = name.rpartition(".")
        if origin := self._bound.get(owner):
            self._forwards.append(Forward(join_dotted(origin.module, origin.name), attribute, line))
            return True
        return name in self._bound or bool(name and EVERYTHING in self._bound and not owner)

    def _copies_namespace(self, node: ast.stmt) -> bool:
        """`globals().update(vars(new))`, or a loop that does the same."""
        if not (isinstance(node, ast.Expr | ast.For) and re.search(_COPIES, ast.unparse(node))):
            return False
        origins = [self._bound[name] for name in map(dotted_name, ast.walk(node)) if name in self._bound]
        self._forwards += [Forward(join_dotted(each.module, each.name), EVERYTHING, node.lineno) for each in origins]
        return bool(origins)

    def _is_hook(self, node: _Function) -> bool:
        if node.name == "__getattr__":
            self._note_lazy_targets(node)
        return node.name == "__dir__" or _is_lazy_hook(node)

    def _note_lazy_targets(self, node: ast.stmt) -> None:
        for part in ast.walk(node):
            self._forwards += [forward for _, forward in imported_names(part)]
            if isinstance(part, ast.Call):
                self._note_plumbing(part.func)
            elif isinstance(part, ast.Constant) and re.fullmatch(r"\.*\w[\w.]*", str(part.value)):
                self._forwards.append(Forward(str(part.value), "", part.lineno))

    def _is_wrapper(self, node: _Function) -> bool:
        """`def old(a, b): return new(a, b)`."""
        body = [statement for statement in node.body if not self._is_filler(statement)]
        for statement in body[:-1]:
            if not isinstance(statement, ast.Import | ast.ImportFrom):
                return False
            self._is_forwarding(statement)
        result = body[-1].value if body and isinstance(body[-1], ast.Return | ast.Expr) else None
        call = result.value if isinstance(result, ast.Await) else result
        if not isinstance(call, ast.Call) or any(
            "deprecat" not in ast.dump(each).lower() for each in node.decorator_list
        ):
            return False
        passed = [
            each.value if isinstance(each, ast.Starred | ast.keyword) else each for each in call.args + call.keywords
        ]
        parameters = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        return set(map(dotted_name, passed)) == parameters and self._wrap(node.name, call.func)

    def _wrap(self, name: str, wrapped: ast.expr) -> bool:
        self._wrappers.append(name)
        return self._take(wrapped, wrapped.lineno)


def _names_read(hooks: list[ast.stmt], module: ast.Module) -> set[str]:
    """What the hooks use, directly or through the tables and helpers that are assigned above them."""
    names = {dotted_name(part) for hook in hooks for part in ast.walk(hook)} - {""}
    for node in reversed(module.body):
        if isinstance(node, ast.Assign) and dotted_name(node.targets[0]) in names:
            names |= set(map(dotted_name, ast.walk(node.value))) - {""}
    return names


def _is_lazy_hook(node: ast.stmt) -> bool:
    """A module `__getattr__` that fetches names from elsewhere."""
    if isinstance(node, ast.Assign):
        return dotted_name(node.targets[0]) == "__getattr__"
    if not (isinstance(node, ast.FunctionDef) and node.name == "__getattr__"):
        return False
    return any(isinstance(part, ast.Return) for part in ast.walk(node)) and any(
        isinstance(part, ast.Import | ast.ImportFrom)
        or (
            isinstance(part, ast.Call)
            and any(word in dotted_name(part.func) for word in ("getattr", "import", "deprecat"))
        )
        for part in ast.walk(node)
    )
