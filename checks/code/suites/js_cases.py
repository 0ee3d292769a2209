"""Reads the tests of a JavaScript or TypeScript file: Jest, Vitest, Mocha, node:test, Playwright and AVA."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, cast

from tree_sitter import Node

from activemd.checks.code.js_tree import UNKNOWN_SYNTAX, line_of, parse, parts_of, text_of
from activemd.checks.code.sources import UnreadableSource
from activemd.checks.code.suites.js_assertions import Link, chain_of, code_of, of_chain
from activemd.checks.code.suites.model import EITHER_WAY, SWALLOWED, UNREACHED, Case, Mark, MarkKind
from activemd.policy.words import tests as vocabulary

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_BRANCHES = ("if_statement", "ternary_expression", "switch_statement", "binary_expression", "catch_clause")
_SIMPLE = ("expression_statement", "lexical_declaration", "variable_declaration", "return_statement", "throw_statement")
_KINDS = {name: cast(MarkKind, kind) for kind, names in vocabulary.JS_MARKS.items() for name in names.split()}
_ALWAYS = ("true", "1", "!0")


class _Place(NamedTuple):
    """Where a node stands: in which test, under which suites and marks, and whether under a condition."""

    case: Case
    name: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    context: str = ""
    is_conditional: bool = False
    fault: str = ""


def read_cases(path: str, text: str) -> list[Case]:
    root = parse(path, text)
    if root.has_error:
        raise UnreadableSource(UNKNOWN_SYNTAX)
    return _ScriptTests(path, root).cases


class _ScriptTests:
    def __init__(self, path: str, root: Node) -> None:
        self._path = path
        self._aliases = dict(_aliases(root))
        self.cases = [Case(path)]
        self._read(root, _Place(self.cases[0], marks=tuple(self._marks_in(root, ""))))

    def _read(self, node: Node, place: _Place) -> None:
        if node.type in ("call_expression", "member_expression") and self._read_chain(node, place):
            return
        if node.type in _SIMPLE and (step := _step_of(node, place.context)):
            place.case.add_step(step)
        if node.type == "if_statement":
            lines = range(line_of(node), line_of(node) + text_of(node).count("\n") + 1)
            condition, _, *otherwise = parts_of(node)
            place.case.branches.append((lines, EITHER_WAY if otherwise else code_of(condition)))
        if node.type in _BRANCHES:
            place = place._replace(is_conditional=True)
        for child in parts_of(node):
            fault = "" if child.type == "function_declaration" else _fault_in(node, child) or place.fault
            self._read(child, place if fault == place.fault else place._replace(fault=fault))
            if child.type == "return_statement":
                place = place._replace(fault=UNREACHED)
            elif _may_leave(child):
                place = place._replace(is_conditional=True)

    def _read_chain(self, node: Node, place: _Place) -> bool:
        """Read a chain, and say whether it is a test, a suite or an assertion."""
        chain = self._chain(node)
        if _declares(chain, place.context):
            self._read_declaration(node, chain, place)
            return True
        claims = of_chain(chain, place.context) if chain[-1].args is not None or _is_statement(node) else []
        if claims:
            place.case.add_claims(claims, line_of(node), text_of(node), place.fault)
        return bool(claims)

    def _read_declaration(self, node: Node, chain: list[Link], place: _Place) -> None:
        title, *rest = chain[-1].args or []
        name = (*place.name, text_of(title)[1:-1] if title.type.endswith("string") else text_of(title))
        function = next(filter(None, map(_function_in, reversed(rest))), None)
        body = function and function.child_by_field_name("body")
        context = _first_parameter(function)
        own = [*_marks_in_name(chain, line_of(node)), *_marks_in_options([title, *rest])]
        own += self._marks_in(body, context) if body else ()
        if not rest:
            own.append(Mark("todo", line_of(node), text_of(node)))
        marks = place.marks if place.is_conditional else (*place.marks, *own)
        if any(re.fullmatch(vocabulary.JS_SUITE, link.name) for link in chain):
            self._read_body(chain, body, _Place(self.cases[0], name, marks, context, place.is_conditional))
        else:
            self.cases.append(case := Case(self._path, name, line_of(node), list(marks), text_of(node)))
            inside = _Place(case, name, marks, context, place.is_conditional)
            case.read_body = partial(self._read_body, chain, body, inside)

    def _read_body(self, chain: list[Link], body: Node | None, place: _Place) -> None:
        for table in (each for link in chain[:-1] if link.name in ("each", "for") for each in link.args or ()):
            place.case.add_step(text_of(table))
        if body:
            self._read(body, place)
        else:
            place.case.add_step("body_elsewhere()")

    def _marks_in(self, body: Node, context: str) -> Iterator[Mark]:
        """The marks that the statements of a file, a suite or a test set, whatever happens."""
        statements = parts_of(body) if body.type in ("statement_block", "program") else []
        for node in statements:
            if node.type == "return_statement" and not parts_of(node) and node == statements[0] != statements[-1]:
                yield Mark("skip", line_of(node), "return")
            elif _may_skip(node) and (kind := _kind_of_call(self._chain(parts_of(node)[0]), context)):
                yield Mark(kind, line_of(node), text_of(node))
            elif re.match(rf"(?:test\.)?(?:{vocabulary.JS_SET_UP})\(", text_of(node)):
                for hook in filter(None, map(_function_in, chain_of(parts_of(node)[0])[-1].args or ())):
                    inner = self._marks_in(hook.child_by_field_name("body") or hook, _first_parameter(hook))
                    yield from (mark for mark in inner if mark.text != "return")
            if _may_leave(node):
                return

    def _chain(self, node: Node) -> list[Link]:
        first, *rest = chain_of(node)
        return [first._replace(name=self._aliases.get(first.name, first.name)), *rest]


def _aliases(root: Node) -> Iterator[tuple[str, str]]:
    """The other names under which `it`, `test` and `describe` are imported."""
    imports = " ".join(text_of(node) for node in root.named_children if node.type == "import_statement")
    return ((alias, name) for name, alias in re.findall(r"\b(it|test|describe) as (\w+)", imports))


def _declares(chain: list[Link], context: str) -> bool:
    """Whether a chain declares a test or a suite. Playwright's `test.skip(condition, reason)` does not."""
    names, args = [link.name for link in chain], chain[-1].args
    names = names[1:] if names[0] in (context, "t") and names[1:2] == ["test"] else names
    if not (args and re.fullmatch(f"{vocabulary.JS_TEST}|{vocabulary.JS_SUITE}", names[0])):
        return False
    if not all(not name or name in _KINDS or name in vocabulary.JS_MODIFIERS for name in names[1:]):
        return False
    is_sure = args[0].type in ("string", "template_string") or (names[0] in ("it", "describe") and len(args) > 1)
    return is_sure or any(map(_function_in, args[1:]))


def _marks_in_name(chain: list[Link], line: int) -> Iterator[Mark]:
    """The marks of a declaration such as `it.skip(...)` or `it.skipIf(true)(...)`."""
    text = ".".join(filter(None, (link.name for link in chain)))
    for name, args in chain:
        condition = code_of(args[0]) if args else ""
        if name in _KINDS:
            yield Mark(_KINDS[name], line, text)
        elif (name == "skipIf" and condition in _ALWAYS) or (name == "runIf" and condition in ("false", "0")):
            yield Mark("skip", line, f"{text}({condition})")


def _marks_in_options(args: list[Node]) -> Iterator[Mark]:
    """The marks among a declaration's arguments, as in `test("a", { skip: true }, ...)`."""
    for option in (each for arg in args if arg.type == "object" for each in parts_of(arg)):
        key, value = text_of(option.child_by_field_name("key")).strip("'\""), option.child_by_field_name("value")
        if key in _KINDS and value and (text_of(value) in _ALWAYS or (value.type == "string" and parts_of(value))):
            yield Mark("skip" if key == "todo" else _KINDS[key], line_of(option), text_of(option))


def _may_leave(statement: Node) -> bool:
    """Whether what follows a statement runs only under a condition."""
    is_block = statement.type in ("if_statement", "try_statement", "switch_statement")
    return is_block and bool(re.search(r"\b(?:return|continue)\b", text_of(statement)))


def _may_skip(statement: Node) -> bool:
    return bool(re.match(r"(?:return |await )?[\w.]*(?:skip|fixme|todo|fail)\(", text_of(statement)))


def _kind_of_call(chain: list[Link], context: str) -> MarkKind | None:
    """The mark that a call such as `this.skip()` sets. In Playwright's `test.skip(a, b)`, `a` is a condition."""
    *start, (name, args) = chain
    owner = ".".join(link.name for link in start)
    is_ours = owner in ("this", "test", "t", context) if owner else context.startswith("{") and name in context
    if not is_ours or args is None or name not in ("skip", "fixme", "todo", "fail" if owner == "test" else ""):
        return None
    is_reason = len(args) == 1 and args[0].type in ("string", "template_string")
    return ("xfail" if name == "fail" else "skip") if not args or is_reason or code_of(args[0]) in _ALWAYS else None


def _function_in(node: Node) -> Node | None:
    """The function that an argument is, or that it wraps, as `fakeAsync(() => {})` does."""
    if node.type == "call_expression":
        return next((each for each in parts_of(node.child_by_field_name("arguments")) if each.type in _FUNCTIONS), None)
    return node if node.type in _FUNCTIONS else None


def _first_parameter(function: Node | None) -> str:
    found = function and (function.child_by_field_name("parameter") or function.child_by_field_name("parameters"))
    return re.sub(r"^(\w+).*", r"\1", " ".join(text_of(found).strip("()").split()))


def _is_statement(node: Node) -> bool:
    return node.parent is not None and node.parent.type in (
        "expression_statement",
        "arrow_function",
        "return_statement",
    )


def _step_of(node: Node, context: str) -> str:
    """A statement's code up to its first block, or nothing if it asserts, prints or declares a test."""
    if node.type in ("expression_statement", "return_statement") and parts_of(node):
        chain = chain_of(parts_of(node)[0])
        is_counting = chain[-1].name in ("plan", "assertions", "hasAssertions")
        if chain[0].name == "console" or is_counting or _declares(chain, context) or of_chain(chain, context):
            return ""
    return re.split(r"=>|\bfunction\b", text_of(node), maxsplit=1)[0]


def _fault_in(node: Node, child: Node) -> str:
    """Why an assertion in this child cannot fail, if its parent is the cause."""
    if node.type == "try_statement" and child.type == "statement_block":
        handler = node.child_by_field_name("handler")
        code = re.sub(r"(?s)'[^']*'|\"[^\"]*\"|//[^\n]*|/\*.*?\*/", "", text_of(handler))
        return SWALLOWED if handler and not re.search(vocabulary.PASSES_FAILURE_ON, code) else ""
    is_dead = node.type == "if_statement" and text_of(node.child_by_field_name("condition")) in ("(false)", "(0)")
    return UNREACHED if is_dead and child.type != "else_clause" else ""
