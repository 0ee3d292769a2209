"""The names that a Python module defines, those that it takes from others, and those that it uses."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from activemd.checks.code.python_tree import TOO_DEEP, parse
from activemd.checks.code.shims.python_shape import ShapeReader, dotted_name, imported_names, statements_of_try
from activemd.checks.code.shims.shape import Forward, ModuleNames, Reexport
from activemd.checks.code.sources import UnreadableSource

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def read_names(text: str) -> ModuleNames:
    """Raises UnreadableSource if the module cannot be parsed."""
    try:
        return _names(parse(text))
    except RecursionError:
        raise UnreadableSource(TOO_DEEP) from None


def all_imports(text: str) -> list[Forward]:
    """What the module imports, inside functions too."""
    return [forward for node in ast.walk(parse(text)) for _, forward in imported_names(node)]


def _names(module: ast.Module) -> ModuleNames:
    reader = ShapeReader(module)
    defined: set[str] = set()
    declared: set[str] = set()
    reexports: list[Reexport] = []
    for node in _top_level(module.body):
        forwards, names = reader.forwards_of(node), _names_bound(node)
        reexports += [Reexport(name, forward) for name, forward in imported_names(node) if forward.name]
        declared.update(_names_declared(node))
        if forwards is None:
            defined.update(names)
        elif "__getattr__" in names or _is_table(node):
            # A lazy hook and its tables spell a name as a string, without its module.
            lazy = (each if each.name else Forward("", each.module, each.line) for each in forwards)
            reexports += [Reexport(each.name, each) for each in lazy]
        elif isinstance(node, _Definition):
            defined.update(names)
            reexports += [Reexport(node.name, each._replace(line=node.lineno), "wrapper") for each in forwards[-1:]]
        else:
            reexports += [Reexport(name, each) for name in names for each in forwards[-1:]]
    return ModuleNames(frozenset(defined), tuple(reexports), frozenset(_names_needed(module)), frozenset(declared))


def _names_needed(module: ast.Module) -> Iterator[str]:
    """The names that each statement uses beside its own. What a lazy hook uses does not count."""
    for node in module.body:
        if "__getattr__" not in (own := _names_bound(node)):
            yield from _names_used(node).difference(own)


def _names_declared(node: ast.stmt) -> list[str]:
    """The names that the statement marks as exported."""
    if isinstance(node, ast.ImportFrom):
        return [each.name for each in node.names if each.name == each.asname]
    constants = ast.walk(node) if "__all__" in _names_bound(node) else ()
    return [part.value for part in constants if isinstance(part, ast.Constant) and isinstance(part.value, str)]


def _is_table(node: ast.stmt) -> bool:
    collections = ast.Dict | ast.Set | ast.List | ast.Tuple
    return isinstance(node, ast.Assign | ast.AnnAssign) and any(
        isinstance(part, collections) for part in ast.walk(node)
    )


def _top_level(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements that run on import, with each `if` and `try` replaced by its branches."""
    for node in body:
        if isinstance(node, ast.If):
            is_for_types = dotted_name(node.test).endswith("TYPE_CHECKING")
            yield from _top_level(node.orelse if is_for_types else node.body + node.orelse)
        elif isinstance(node, ast.Try):
            yield from _top_level(statements_of_try(node))
        else:
            yield node


def _names_bound(node: ast.stmt) -> list[str]:
    """The names that a definition or an assignment binds."""
    if isinstance(node, _Definition):
        return [node.name]
    if isinstance(node, ast.Assign):
        targets = node.targets
    else:
        # `name` is that of a `type` statement.
        targets = [getattr(node, field) for field in ("target", "name") if hasattr(node, field)]
    return [part.id for each in targets for part in ast.walk(each) if isinstance(part, ast.Name) and _is_stored(part)]


def _is_stored(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store)


def _names_used(node: ast.AST) -> set[str]:
    """The names that the code reads, also in the quotes of an annotation."""
    names = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Name) and not _is_stored(part):
            names.add(part.id)
        elif annotation := getattr(part, "annotation", None) or getattr(part, "returns", None):
            names.update(re.findall(r"\w+", ast.unparse(annotation)))
    return names
