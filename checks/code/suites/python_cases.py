"""Reads the tests of a Python file, for pytest and unittest."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from activemd.checks.code.python_tree import parse
from activemd.checks.code.suites.model import EITHER_WAY, SWALLOWED, UNREACHED, Case, Mark
from activemd.checks.code.suites.python_assertions import called_name, code_of, of_call, of_condition
from activemd.policy.words import tests as vocabulary

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def read_cases(path: str, text: str) -> list[Case]:
    return _PythonTests(path, text, parse(text)).cases


class _PythonTests:
    def __init__(self, path: str, text: str, module: ast.Module) -> None:
        self._path, self._lines, self._has_params = path, text.split("\n"), "marks" in text
        self._aliases = dict(_aliases(module))
        self._rest = Case(path)
        self.cases = [self._rest]
        self._read_suite(module.body, (), [], [])

    def _read_suite(
        self, body: Sequence[ast.stmt], name: tuple[str, ...], marks: list[Mark], decorators: list[ast.expr]
    ) -> None:
        is_base = bool(name and re.search(vocabulary.BASE_CLASS, name[-1]))
        marks = [*marks, *(mark for mark in self._marks_in(body) if not (is_base and "__test__" in mark.text))]
        for node in body:
            if isinstance(node, ast.ClassDef):
                self._read_params(node.decorator_list)
                inner = [*marks, *self._marks_of(node.decorator_list)]
                self._read_suite(node.body, (*name, node.name), inner, [*decorators, *node.decorator_list])
            elif isinstance(node, _FUNCTIONS) and node.name.startswith("test") and not _is_fixture(node):
                own = [*self._marks_of(node.decorator_list), *self._marks_in(node.body)]
                if not name and _is_only_a_skip(node, own):
                    own = [own[0]._replace(kind="todo")]
                self.cases.append(case := Case(self._path, (*name, node.name), node.lineno, [*marks, *own]))
                first = min(each.lineno for each in (node, *node.decorator_list))
                case.source = "\n".join(self._lines[first - 1 : node.end_lineno])
                case.read_body = partial(self._read_test, case, node, decorators)
                self._read_params(node.decorator_list)
            else:
                self._read_params([node])
                _read_block(self._rest, [node])

    def _read_test(self, case: Case, node: ast.FunctionDef | ast.AsyncFunctionDef, outer: list[ast.expr]) -> None:
        for step in (*outer, *node.decorator_list, *node.args.args):
            if (
                not any(self._marks_of([step]))
                and (code := step.arg if isinstance(step, ast.arg) else code_of(step)) != "self"
            ):
                case.add_step(f"@{code}")
        _read_block(case, node.body)

    def _read_params(self, nodes: Iterable[ast.AST]) -> None:
        """Add a case for each marked `pytest.param`, named by its values."""
        for node in nodes if self._has_params else ():
            if isinstance(node, ast.Call) and self._name_of(node.func) == "pytest.param":
                if marks := list(self._marks_of(each.value for each in node.keywords if each.arg == "marks")):
                    name = f"param({', '.join(map(ast.unparse, node.args))})"
                    self.cases.append(Case(self._path, (name,), node.lineno, marks))
            elif not isinstance(node, (ast.If, ast.IfExp, ast.Try, *_FUNCTIONS)):
                self._read_params(ast.iter_child_nodes(node))

    def _marks_in(self, body: Sequence[ast.stmt]) -> Iterator[Mark]:
        """The marks that the statements of a module, a class or a function set, whatever happens."""
        for node in body:
            match node:
                case ast.Assign(targets=[ast.Name(id="pytestmark")], value=value):
                    yield from self._marks_of([value])
                case ast.AnnAssign(target=ast.Name(id="pytestmark"), value=ast.expr() as value):
                    yield from self._marks_of([value])
                case ast.Assign(targets=[ast.Name(id="__test__")], value=ast.Constant(value=False)):
                    yield Mark("skip", node.lineno, ast.unparse(node))
                case ast.Expr(value=ast.Call() as value) | ast.Raise(exc=ast.expr() as value):
                    yield from self._marks_of([value])
                case ast.If() if _truth(node.test):
                    yield from self._marks_in(node.body)
                case ast.With() if not any("raises" in code_of(item).lower() for item in node.items):
                    yield from self._marks_in(node.body)
                case ast.FunctionDef() if _runs_before_each(node):
                    yield from (mark for mark in self._marks_in(node.body) if mark.text != "return")
                case ast.Return(value=None | ast.Constant()) if _is_first_of_several(node, body):
                    yield Mark("skip", node.lineno, "return")
            if not isinstance(node, (*_FUNCTIONS, ast.ClassDef)) and _can_return(node):
                return

    def _marks_of(self, nodes: Iterable[ast.AST]) -> Iterator[Mark]:
        for node in nodes:
            value = self._aliases.get(node.id, node) if isinstance(node, ast.Name) else node
            if isinstance(value, (ast.List, ast.Tuple)):
                yield from self._marks_of(each for each in value.elts if value is node or isinstance(each, ast.Call))
            elif isinstance(node, ast.expr):
                call = value if isinstance(value, ast.Call) else None
                name = re.sub(vocabulary.UNITTEST_WRAPPER, "", self._name_of(call.func if call else node))
                if name in vocabulary.PYTHON_MARKS and _always_holds(name, call):
                    kind = vocabulary.PYTHON_MARKS[name]
                    yield Mark("xfail" if kind == "xfail" else "skip", node.lineno, ast.unparse(node))

    def _name_of(self, node: ast.AST, depth: int = 0) -> str:
        """A dotted name, with what an import or a module's variable stands for."""
        if isinstance(node, ast.Attribute):
            return f"{self._name_of(node.value, depth)}.{node.attr}"
        if not isinstance(node, ast.Name):
            return ""
        value = self._aliases.get(node.id, node.id)
        return value if isinstance(value, str) else self._name_of(value, depth + 1) if depth < 3 else ""


def _aliases(module: ast.Module) -> Iterator[tuple[str, str | ast.expr]]:
    """The names that are imported, and those that the module assigns once and under no condition."""
    stored = [each.id for node in module.body for each in _stored_in(node)]
    for node in module.body:
        match node:
            case ast.Import():
                yield from ((each.asname, each.name) for each in node.names if each.asname)
            case ast.ImportFrom():
                yield from ((each.asname or each.name, f"{node.module}.{each.name}") for each in node.names)
            case ast.Assign(targets=[ast.Name(id=name)]) if stored.count(name) == 1:
                yield name, node.value


def _stored_in(node: ast.stmt) -> list[ast.Name]:
    nodes = () if isinstance(node, (*_FUNCTIONS, ast.ClassDef)) else ast.walk(node)
    return [each for each in nodes if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)]


def _always_holds(name: str, call: ast.Call | None) -> bool:
    if call is None or not name.lower().endswith(("skipif", "skipunless", "mark.xfail")):
        return True
    conditions = [*call.args[:1], *(each.value for each in call.keywords if each.arg == "condition")]
    return not conditions or _truth(conditions[0]) is (not name.endswith("skipUnless"))


def _truth(node: ast.expr) -> bool | None:
    """A condition's value, if it is the same everywhere. pytest evaluates a string."""
    match node:
        case ast.Constant(value=str(text)):
            return True if text == "True" else None
        case ast.Constant():
            return bool(node.value)
        case ast.UnaryOp(op=ast.Not()) if (inner := _truth(node.operand)) is not None:
            return not inner
        case ast.BoolOp() if (decisive := isinstance(node.op, ast.Or)) in map(_truth, node.values):
            return decisive
        case ast.Compare(left=ast.Constant(value=a), ops=[ast.Eq()], comparators=[ast.Constant(value=b)]):
            return a == b
    return None


def _is_only_a_skip(node: ast.FunctionDef | ast.AsyncFunctionDef, marks: Sequence[Mark]) -> bool:
    """Whether a function has nothing to run. In a class, it may still switch off a test that is inherited."""
    lines = [each.lineno for each in node.body if not _is_docstring(each)]
    return len(lines) == 1 and [(mark.kind, mark.line) for mark in marks] == [("skip", lines[0])]


def _is_fixture(node: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    return any("fixture" in code_of(each).partition("(")[0] for each in node.decorator_list)


def _runs_before_each(node: ast.FunctionDef) -> bool:
    return node.name in vocabulary.SET_UP or any("autouse=True" in code_of(each) for each in node.decorator_list)


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_first_of_several(node: ast.stmt, body: Sequence[ast.stmt]) -> bool:
    return node is not body[-1] and node is next(each for each in body if not _is_docstring(each))


def _can_return(node: ast.AST) -> bool:
    inner = (each for each in ast.iter_child_nodes(node) if not isinstance(each, (ast.expr, *_FUNCTIONS)))
    return isinstance(node, ast.Return) or any(map(_can_return, inner))


def _read_block(case: Case, body: Iterable[ast.AST], fault: str = "") -> None:
    for node in body:
        _read_statement(case, node, fault)
        last = node.body[-1] if isinstance(node, ast.If) and _truth(node.test) else node
        if isinstance(last, ast.Return):
            fault = UNREACHED


def _read_statement(case: Case, node: ast.AST, fault: str) -> None:
    match node:
        case ast.Assert():
            case.add_claims(of_condition(node.test), node.lineno, f"assert {ast.unparse(node.test)}", fault)
        case ast.Expr(value=ast.Call() as call) | ast.Expr(value=ast.Await(value=ast.Call() as call)):
            _read_call(case, call, None, fault)
        case ast.With() | ast.AsyncWith():
            _read_with(case, node, fault)
        case ast.Try():
            _read_block(case, node.body, SWALLOWED if _swallows(node) else fault)
            for block in (*(handler.body for handler in node.handlers), node.orelse, node.finalbody):
                _read_block(case, block, fault)
        case ast.If() | ast.While():
            _read_branches(case, node, fault)
        case ast.For() | ast.AsyncFor():
            case.add_step(ast.unparse(node.iter))
            _read_block(case, [*node.body, *node.orelse], fault)
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            _read_block(case, node.body, fault)
        case ast.Match():
            for each in node.cases:
                case.add_step(f"assert({ast.unparse(each.pattern)})")
                _read_block(case, each.body, fault)
        case ast.stmt() if not (isinstance(node, ast.Pass) or _is_docstring(node)):
            case.add_step(ast.unparse(node))


def _read_with(case: Case, node: ast.With | ast.AsyncWith, fault: str) -> None:
    for item in node.items:
        if isinstance(item.context_expr, ast.Call):
            _read_call(case, item.context_expr, node.body, fault)
        else:
            case.add_step(ast.unparse(item))
    is_quiet = any(re.search(vocabulary.SUPPRESSED_FAILURE, code_of(item)) for item in node.items)
    _read_block(case, node.body, SWALLOWED if is_quiet else fault)


def _read_branches(case: Case, node: ast.If | ast.While, fault: str) -> None:
    case.add_step(ast.unparse(node.test))
    lines = range(node.lineno, (node.end_lineno or 0) + 1)
    case.branches.append((lines, EITHER_WAY if node.orelse else code_of(node.test)))
    _read_block(case, node.body, UNREACHED if _truth(node.test) is False else fault)
    _read_block(case, node.orelse, fault)


def _read_call(case: Case, call: ast.Call, body: list[ast.stmt] | None, fault: str) -> None:
    if claims := of_call(call, body):
        case.add_claims(claims, call.lineno, ast.unparse(call), fault)
    elif called_name(call) not in vocabulary.PRINTING:
        case.add_step(ast.unparse(call))


def _swallows(node: ast.Try) -> bool:
    """Whether the first handler that a failed assertion reaches lets the test go on."""
    for handler in node.handlers:
        if handler.type is None or re.search(vocabulary.CATCHES_FAILURE, code_of(handler.type)):
            return not re.search(vocabulary.PASSES_FAILURE_ON, " ".join(map(_without_strings, handler.body)))
    return False


def _without_strings(node: ast.stmt) -> str:
    return re.sub(r"'[^']*'", "", code_of(node))
