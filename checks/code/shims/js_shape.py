"""The shape and the names of a JavaScript or TypeScript module. Both raise UnreadableSource after a syntax error."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tree_sitter import Node

from activemd.checks.code.js_tree import UNKNOWN_SYNTAX, descendants, parts_of, text_of
from activemd.checks.code.shims.js_module import DEFAULT, Export, JsModule, arguments, callee, is_directive
from activemd.checks.code.shims.js_wrappers import only_warns, wrapped_by
from activemd.checks.code.shims.shape import EVERYTHING, Forward, ModuleNames, ModuleShape, Reexport
from activemd.checks.code.sources import UnreadableSource


def read_shape(module: JsModule) -> ModuleShape:
    reexports = list(_reexports(module))
    wrappers = [each for each in reexports if each.kind != "name"]
    passes_props = bool(wrappers) and all(each.kind == "component" for each in wrappers)
    own_code = _has_own_code(module, {each.name for each in reexports}, passes_props) or _collects_modules(module)
    origins = [*(each.origin for each in reexports), *(module.imports.values() if own_code else ())]
    forwards = tuple(each._replace(name=each.name or EVERYTHING) for each in origins)
    return ModuleShape(forwards, own_code, tuple(each.name for each in wrappers), passes_props=passes_props)


def read_names(module: JsModule) -> ModuleNames:
    reexports = tuple(_reexports(module))
    defined = (each.name for each in module.exports if isinstance(module.meaning(each.value), Node))
    return ModuleNames(frozenset(defined), reexports, frozenset(_types_used(module)))


def _reexports(module: JsModule) -> Iterator[Reexport]:
    if module.root.has_error:
        raise UnreadableSource(UNKNOWN_SYNTAX)
    for export in module.exports:
        value = module.meaning(export.value)
        if isinstance(value, Forward):
            yield Reexport(export.name, value._replace(line=export.line))
        elif wrapped := wrapped_by(module, value):
            yield Reexport(export.name, wrapped.origin._replace(line=export.line), wrapped.kind)


def _has_own_code(module: JsModule, forwarded: set[str], passes_props: bool) -> bool:
    """Whether it defines, exports or runs anything but wrappers. A component may keep the types of its props."""
    definitions = module.definitions
    props = {name for name, node in definitions.items() if passes_props and re.search("type|interface", node.type)}
    return (
        not all(name in props or wrapped_by(module, node) for name, node in definitions.items())
        or not all(each.name in forwarded | props or _is_placeholder(each) for each in module.exports)
        or not all(map(_is_ignored, module.others))
    )


def _types_used(module: JsModule) -> Iterator[str]:
    """The types that are mentioned anywhere but in an alias of an import."""
    for statement in parts_of(module.root):
        node = statement.child_by_field_name("declaration") or statement
        if not (node.type == "type_alias_declaration" and text_of(parts_of(node)[0]) in module.imports):
            yield from (text_of(part) for part in descendants(node) if part.type == "type_identifier")


def _is_placeholder(export: Export) -> bool:
    """Whether it is `export default null`, `export default {}` or the like."""
    if export.name != DEFAULT or isinstance(export.value, Forward):
        return False
    return export.value.type in ("null", "undefined", "object", "array") and not parts_of(export.value)


def _collects_modules(module: JsModule) -> bool:
    """Whether it makes a new object of whole modules, as `module.exports = { users, orders }` does."""
    named = (each.value for each in module.exports if each.name != EVERYTHING and isinstance(each.value, Node))
    origins = (module.origin(node) for node in named if node.parent and node.parent.type in ("object", "pair"))
    return sum(not origin.name for origin in origins if origin) > 1


def _is_ignored(statement: Node) -> bool:
    """Whether it is a directive, a warning, the mark of compiled ESM, or what describes a component."""
    if statement.type in ("empty_statement", "hash_bang_line") or is_directive(statement) or only_warns(statement):
        return True
    for node in parts_of(statement) if statement.type == "expression_statement" else ():
        if callee(node) == "Object.defineProperty":
            return "__esModule" in "".join(map(text_of, arguments(node)[1:2]))
        return text_of(node.child_by_field_name("left")).endswith((".displayName", ".propTypes"))
    return False
