"""Reads the claims of `assert`, and of the assertions of pytest, unittest and mock."""

import ast
import re

from activemd.checks.code.suites.claims import claim, either
from activemd.checks.code.suites.model import Claim, compact
from activemd.policy.words import tests as vocabulary

_SIGNS: dict[type[ast.cmpop], str] = {
    ast.Eq: "==",
    ast.Is: "==",
    ast.NotEq: "!=",
    ast.IsNot: "!=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Lt: "<",
    ast.LtE: "<=",
}
_COLLECTIONS = (ast.Tuple, ast.List, ast.Set)


def code_of(node: ast.AST) -> str:
    return compact(ast.unparse(node))


def called_name(call: ast.Call) -> str:
    """The last part of the name that is called."""
    return call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")


def of_condition(node: ast.expr, negated: bool = False) -> list[Claim]:
    """What `assert node` claims."""
    match node:
        case ast.UnaryOp(op=ast.Not()):
            return of_condition(node.operand, not negated)
        case ast.BoolOp():
            parts = [each for value in node.values for each in of_condition(value, negated)]
            return parts if isinstance(node.op, ast.And) != negated else [either(parts)]
        case ast.Compare():
            sides = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
            return [_of_comparison(left, sign, right, negated) for left, sign, right in sides]
        case ast.Tuple(elts=[first, *_]) if not negated:
            return [Claim(of_condition(first)[0].subject, "nothing")]
        case ast.Call(func=ast.Name(id="bool"), args=[value]):
            return of_condition(value, negated)
        case ast.Call(func=ast.Name(id="hasattr"), args=[value, ast.Constant(value=str(name))]) if not negated:
            return [claim(f"{code_of(value)}.{name}", "present")]
        case ast.Call(func=ast.Name(id="callable"), args=[value]) if not negated:
            return [claim(code_of(value), "present")]
        case ast.Call(func=ast.Name(id="isinstance"), args=[value, kind]):
            return [claim(code_of(value), "type", code_of(kind), negated=negated)]
        case ast.Call(func=ast.Attribute(value=value, attr="startswith" | "endswith"), args=[part]):
            return [claim(code_of(value), "holds", code_of(part), negated=negated)]
        case ast.Attribute(attr="called"):
            return [claim(code_of(node.value), "truthy", negated=negated)]
    return [claim(code_of(node), "truthy", negated=negated)]


def of_call(call: ast.Call, body: list[ast.stmt] | None = None) -> list[Claim]:
    """What a call claims, if it is an assertion. `body` is the block of its `with`."""
    name, args = called_name(call), call.args
    if re.fullmatch(vocabulary.PYTHON_RAISES, name):
        return [_of_raising(call, body)]
    if name in vocabulary.MOCK_ASSERTIONS and isinstance(call.func, ast.Attribute):
        given = ",".join(map(code_of, [*args, *call.keywords]))
        sign, expected = vocabulary.MOCK_ASSERTIONS[name]
        return [claim(code_of(call.func.value), sign, expected.format(given))]
    if name in ("assertTrue", "assertFalse", "assert_") and args:
        return of_condition(args[0], name == "assertFalse")
    if name in ("assertIn", "assertNotIn") and args[1:]:
        return [_of_comparison(args[0], ast.In(), args[1], name == "assertNotIn")]
    if name in ("assertIsNone", "assertIsNotNone") and args:
        return [claim(code_of(args[0]), "==", "None", negated=name == "assertIsNotNone")]
    if name == "assertAlmostEqual" and args[1:]:
        return [claim(code_of(args[0]), "==", f"approx({','.join(map(code_of, [*args[1:], *call.keywords]))})")]
    if name in vocabulary.UNITTEST_SIGNS and args[1:]:
        return [claim(code_of(args[0]), vocabulary.UNITTEST_SIGNS[name], code_of(args[1]))]
    is_assertion = re.match(vocabulary.ASSERTING_HELPER, name) or code_of(call.func).startswith("expect(")
    return [Claim(code_of(call), "unknown")] if is_assertion else []


def _of_comparison(left: ast.expr, sign: ast.cmpop, right: ast.expr, negated: bool) -> Claim:
    if type(sign) in _SIGNS:
        return claim(code_of(left), _SIGNS[type(sign)], code_of(right), negated=negated)
    negated ^= isinstance(sign, ast.NotIn)
    if isinstance(right, _COLLECTIONS):
        relation = "one of" if right.elts[1:] else "unknown"
        return claim(code_of(left), relation, code_of(right), negated=negated)
    return claim(code_of(right), "holds", code_of(left), negated=negated)


def _of_raising(call: ast.Call, body: list[ast.stmt] | None) -> Claim:
    """The claim of `raises` and the like. A type with a message is a whole value, and either alone a part."""
    rest = call.args[1:]
    patterns = [each.value for each in call.keywords if each.arg == "match"]
    if "Regex" in called_name(call):
        patterns, rest = rest[:1], rest[1:]
    subject = f"raises({','.join(map(code_of, body or rest))})"
    kind = code_of(call.args[0]) if call.args else "Exception"
    parts = [] if re.search(vocabulary.ANY_EXCEPTION, kind) else [kind]
    messages = [code for code in map(code_of, patterns) if code not in ("''", "'.*'", "'.'", "'.+'", "None")]
    if parts and not messages and isinstance(call.args[0], ast.Tuple):
        return Claim(subject, "one of", kind)
    parts += messages
    return Claim(subject, "equals" if parts[1:] else "holds" if parts else "present", ",".join(parts))
