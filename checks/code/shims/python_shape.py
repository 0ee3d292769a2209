"""The shape of a Python module, from its syntax tree."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Literal

from activemd.checks.code.python_tree import TOO_DEEP, parse
from activemd.checks.code.shims.python_text import join_dotted
from activemd.checks.code.shims.shape import EVERYTHING, Forward, ModuleShape
from activemd.checks.code.sources import UnreadableSource

# What a shim imports for its own use.
_HELPER_MODULES = {
    "__future__",
    "typing",
    "typing_extensions",
    "warnings",
    "sys",
    "importlib",
    "importlib.util",
    "logging",
}
_COPIES_NAMESPACE = r"^globals\(\)\.update\(|globals\(\)\[\w+\] = getattr\("
_Function = ast.FunctionDef | ast.AsyncFunctionDef
_Assignment = ast.Assign | ast.AnnAssign | ast.AugAssign


def read_shape(text: str) -> ModuleShape:
    """Read a module's shape. Raises UnreadableSource if it cannot be parsed."""
    try:
        return ShapeReader(parse(text)).shape()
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
    """The text of a plain dotted name such as `a.b.c`. Empty for any other node."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


def statements_of_try(node: ast.Try) -> list[ast.stmt]:
    """The statements of all its branches."""
    handlers = [statement for handler in node.handlers for statement in handler.body]
    return node.body + handlers + node.orelse + node.finalbody


class ShapeReader:
    """Walks a module's statements. Each `_is_...` method also notes what its statement forwards."""

    def __init__(self, module: ast.Module) -> None:
        self._module = module
        self._bound: dict[str, Forward] = {}
        self._forwards: list[Forward] = []
        self._wrappers: list[str] = []
        self._helper_names: set[str] = set()
        self._choice: Literal["try", "if"] | None = None
        hooks = list(filter(_is_lazy_hook, module.body))
        self._lazy = bool(hooks)
        self._read_by_hook = _names_read(hooks, module) if hooks else set()

    def shape(self) -> ModuleShape:
        own_code = not self._all_forward(self._module.body)
        forwards = tuple(
            forward
            for forward in self._forwards
            if forward.module not in _HELPER_MODULES
            and forward.name not in self._helper_names
            and not re.search(r"^deprecated$|Deprecat\w*Warning$", forward.name)
        )
        return ModuleShape(forwards, own_code, tuple(self._wrappers), self._lazy, self._choice)

    def forwards_of(self, node: ast.stmt) -> list[Forward] | None:
        """What the module's next statement forwards, or None if it is code of its own."""
        known = len(self._forwards)
        return self._forwards[known:] if self._is_forwarding(node) else None

    def _all_forward(self, body: list[ast.stmt]) -> bool:
        # A list, so that the statements after one that has code are noted too.
        verdicts = [self._is_forwarding(statement) for statement in body]
        return all(verdicts)

    def _is_forwarding(self, node: ast.stmt) -> bool:
        match node:
            case ast.Import() | ast.ImportFrom():
                self._note_import(node)
                return True
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
                return self._is_alias(node)
            case ast.If():
                return self._is_forwarding_if(node)
            case ast.Try():
                return self._is_forwarding_try(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                return self._is_hook(node) or self._is_wrapper(node)
            case ast.ClassDef():
                return self._is_empty_subclass(node)
        return self._is_ignored(node) or self._copies_namespace(node)

    def _note_import(self, node: ast.stmt) -> None:
        for name, forward in imported_names(node):
            self._bound[name] = forward
            self._forwards.append(forward)

    def _is_forwarding_if(self, node: ast.If) -> bool:
        test = {dotted_name(part).rpartition(".")[2] for part in ast.walk(node.test)}
        if node.orelse and "TYPE_CHECKING" not in test:
            self._choice = "if"
        return self._all_forward(node.body + node.orelse) and "__name__" not in test

    def _is_forwarding_try(self, node: ast.Try) -> bool:
        self._choice = self._choice or "try"
        return self._all_forward(statements_of_try(node))

    def _is_empty_subclass(self, node: ast.ClassDef) -> bool:
        is_empty = len(node.bases) == 1 and all(self._is_ignored(each) or self._only_warns(each) for each in node.body)
        return is_empty and self._note_wrapper(node.name, node.bases[0])

    def _is_ignored(self, node: ast.stmt) -> bool:
        """Whether it is a docstring, `pass`, `del`, a warning, or an edit of `__all__`."""
        if not isinstance(node, ast.Expr):
            return isinstance(node, ast.Pass | ast.Delete)
        if not isinstance(node.value, ast.Call):
            return isinstance(node.value, ast.Constant)
        function = node.value.func
        called = dotted_name(function) or (function.attr if isinstance(function, ast.Attribute) else "")
        if re.search(r"(?i)warn|deprecat", ast.dump(node) if called == "print" else called):
            self._note_helpers(node)
            return True
        return called.startswith("__all__.")

    def _only_warns(self, node: ast.stmt) -> bool:
        """Whether it is a method that warns, and then calls the one that it overrides."""
        if not isinstance(node, _Function) or len(node.body) < 2:
            return False
        *first, last = node.body
        warns = _is_about_deprecation(node) and all(map(self._is_ignored, first))
        return warns and ast.unparse(last).removeprefix("return ").startswith(f"super().{node.name}(")

    def _note_helpers(self, node: ast.AST) -> None:
        """Note the imported names that the node uses as not forwarded."""
        names = (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
        self._helper_names.update(
            self._bound[name].name for name in names if name in self._bound and self._bound[name].name
        )

    def _is_alias(self, node: _Assignment) -> bool:
        """Whether the assignment only gives an imported thing another name, or is housekeeping."""
        target = dotted_name(node.targets[0] if isinstance(node, ast.Assign) else node.target)
        value = node.value
        if value is None or target in self._read_by_hook:
            self._note_lazy_targets(node)
            return True
        if _is_housekeeping(target, value):
            return True
        if (module := _module_imported_by(value)) is not None:
            self._bound[target] = Forward(module, "", node.lineno)
            return True
        return bool(target) and self._note_forward(_without_deprecation(value), node.lineno)

    def _note_forward(self, value: ast.expr, line: int) -> bool:
        """Note an imported name, or an attribute of one, as forwarded. False for any other value."""
        name = dotted_name(value)
        owner, _, attribute = name.rpartition(".")
        if origin := self._bound.get(owner):
            self._forwards.append(Forward(join_dotted(origin.module, origin.name), attribute, line))
            return True
        if origin := self._bound.get(name):
            self._forwards.append(origin._replace(line=line))
        return bool(origin) or bool(name and EVERYTHING in self._bound and not owner)

    def _copies_namespace(self, node: ast.stmt) -> bool:
        """Whether it is `globals().update(vars(new))`, or a loop that does the same."""
        if not (isinstance(node, ast.Expr | ast.For) and re.search(_COPIES_NAMESPACE, ast.unparse(node))):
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
                self._note_helpers(part.func)
            elif isinstance(part, ast.Constant) and re.fullmatch(r"\.*\w[\w.]*", str(part.value)):
                self._forwards.append(Forward(str(part.value), "", part.lineno))

    def _is_wrapper(self, node: _Function) -> bool:
        """Whether the function only passes its arguments on, as in `def old(a, b): return new(a, b)`."""
        body = [statement for statement in node.body if not self._is_ignored(statement)]
        for statement in body[:-1]:
            if not isinstance(statement, ast.Import | ast.ImportFrom):
                return False
            self._note_import(statement)
        call = _call_in(body[-1]) if body else None
        if call is None or not all(map(_is_about_deprecation, node.decorator_list)):
            return False
        return _passes_all_parameters(node, call) and self._note_wrapper(node.name, call.func)

    def _note_wrapper(self, name: str, wrapped: ast.expr) -> bool:
        self._wrappers.append(name)
        return self._note_forward(wrapped, wrapped.lineno)


def _is_about_deprecation(node: ast.AST) -> bool:
    return "deprecat" in ast.dump(node).lower()


def _is_housekeeping(target: str, value: ast.expr) -> bool:
    """Whether an assignment sets a name such as `__all__`, a logger, or the text of a warning."""
    if re.search(r"(?:^|\.)__\w+__$", target):
        return True
    if isinstance(value, ast.Call):
        return dotted_name(value.func).endswith("getLogger")
    return isinstance(value, ast.Constant | ast.JoinedStr) and target.lower().strip("_") in ("msg", "message")


def _module_imported_by(value: ast.expr) -> str | None:
    """The `a.b` of `import_module("a.b")`."""
    if isinstance(value, ast.Call) and value.args and dotted_name(value.func).endswith("import_module"):
        return str(value.args[0].value) if isinstance(value.args[0], ast.Constant) else None
    return None


def _without_deprecation(value: ast.expr) -> ast.expr:
    """The `new` of `deprecated(new)`. Any other value stays as it is."""
    return value.args[0] if isinstance(value, ast.Call) and value.args and _is_about_deprecation(value.func) else value


def _call_in(statement: ast.stmt) -> ast.Call | None:
    """The call that the statement makes, returns or awaits."""
    result = statement.value if isinstance(statement, ast.Return | ast.Expr) else None
    call = result.value if isinstance(result, ast.Await) else result
    return call if isinstance(call, ast.Call) else None


def _passes_all_parameters(function: _Function, call: ast.Call) -> bool:
    passed = (each.value if isinstance(each, ast.Starred | ast.keyword) else each for each in call.args + call.keywords)
    return set(map(dotted_name, passed)) == {each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)}


def _names_read(hooks: list[ast.stmt], module: ast.Module) -> set[str]:
    """What the hooks use, directly or through the tables and helpers that are assigned above them."""
    names = {dotted_name(part) for hook in hooks for part in ast.walk(hook)} - {""}
    for node in reversed(module.body):
        if isinstance(node, ast.Assign) and dotted_name(node.targets[0]) in names:
            names |= set(map(dotted_name, ast.walk(node.value))) - {""}
    return names


def _is_lazy_hook(node: ast.stmt) -> bool:
    """Whether it is a module `__getattr__` that fetches names from elsewhere."""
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
