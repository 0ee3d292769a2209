"""Tells the functions, classes and components of JavaScript and TypeScript that only pass on what they are given."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from activemd.checks.code.js_tree import descendants, parts_of, text_of
from activemd.checks.code.shims.js_module import JsModule, arguments, callee, unwrapped
from activemd.checks.code.shims.shape import Forward

_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")
_WARNS = r"(?:\w+\.)?(?:warn\w*|emitWarning|deprecate\w*)"


class Wrapped(NamedTuple):
    """The import that a wrapper passes on to."""

    origin: Forward
    kind: Literal["wrapper", "component"] = "wrapper"


def wrapped_by(module: JsModule, definition: Node) -> Wrapped | None:
    """What the definition only passes on to, or None if it does more."""
    node = unwrapped(definition)
    while callee(node).rpartition(".")[2] in ("forwardRef", "memo") and len(arguments(node)) == 1:
        node = arguments(node)[0]
    node = module.definitions.get(text_of(node), node) if node.type == "identifier" else node
    if node.type in ("class_declaration", "class"):
        return _wrapped_by_class(module, node)
    result = _result(node) if node.type in _FUNCTIONS else None
    return result and _passed_to(module, result, list(_parameters(node)))


def only_warns(statement: Node) -> bool:
    """Whether a statement prints a warning, perhaps under a condition, and does nothing else."""
    pending = [statement]
    while pending:
        node = pending.pop()
        if node.type in ("if_statement", "statement_block", "expression_statement"):
            pending += parts_of(node)[node.type == "if_statement" :]
        elif not re.fullmatch(_WARNS, callee(node)):
            return False
    return True


def _wrapped_by_class(module: JsModule, node: Node) -> Wrapped | None:
    """The base of a class that adds nothing, or the component to which its `render` passes `this.props`."""
    members = parts_of(node.child_by_field_name("body"))
    if [text_of(member.child_by_field_name("name")) for member in members] == ["render"]:
        result = _result(members[0])
        return result and _passed_to(module, result, ["this.props"])
    clauses = [clause for part in parts_of(node) if part.type == "class_heritage" for clause in parts_of(part)]
    origin = module.origin(clauses[0].child_by_field_name("value")) if clauses and not members else None
    return origin and Wrapped(origin)


def _result(function: Node) -> Node | None:
    """The one expression that a function returns or runs, apart from warnings."""
    body = function.child_by_field_name("body")
    if not body or body.type != "statement_block":
        return body and unwrapped(body)
    statements = [statement for statement in parts_of(body) if not only_warns(statement)]
    if len(statements) != 1 or statements[0].type not in ("return_statement", "expression_statement"):
        return None
    return next(map(unwrapped, parts_of(statements[0])), None)


def _parameters(function: Node) -> Iterator[str]:
    """The names that the parameters bind. A default value is among them, since nothing passes it on."""
    single = function.child_by_field_name("parameter")
    for parameter in [single] if single else parts_of(function.child_by_field_name("parameters")):
        for node in descendants(parameter.child_by_field_name("pattern") or parameter):
            if node.type in ("identifier", "shorthand_property_identifier_pattern", "object_assignment_pattern"):
                yield text_of(node)


def _passed_to(module: JsModule, result: Node, taken: list[str]) -> Wrapped | None:
    """What a call or an element hands the parameters to, if it hands on all of them and nothing else."""
    if callee(result).rpartition(".")[2] == "createElement" and arguments(result):
        component, *props = arguments(result)
        return _component(module, component, props, taken)
    if result.type in ("jsx_element", "jsx_self_closing_element"):
        tag = result.child_by_field_name("open_tag") or result
        children = [child for child in parts_of(result)[1:-1] if text_of(child).strip()] if tag != result else []
        props = [*tag.children_by_field_name("attribute"), *children]
        return _component(module, tag.child_by_field_name("name"), props, taken)
    origin = module.origin(result.child_by_field_name("function")) if result.type == "call_expression" else None
    return Wrapped(origin) if origin and list(map(_value, arguments(result))) == taken else None


def _component(module: JsModule, name: Node | None, props: list[Node], taken: list[str]) -> Wrapped | None:
    # `props.title` passes on a part of `props`.
    passed = {value if value in taken else value.rpartition(".")[0] for value in map(_value, props)}
    origin = module.origin(name)
    return Wrapped(origin, "component") if origin and taken and passed == set(taken) else None


def _value(node: Node) -> str:
    """The `a` of `a`, `...a`, `{...a}` and `title={a}`. Empty for anything but a name or its property."""
    around = ("jsx_attribute", "jsx_expression", "spread_element")
    while node.type in around and parts_of(node):
        node = unwrapped(parts_of(node)[-1])
    return text_of(node) if node.type in ("identifier", "member_expression") else ""
