"""Reads the claims of `expect`, `should`, `assert` and a test's context, as in `t.is(a, b)`."""

import re
from typing import NamedTuple

from tree_sitter import Node

from activemd.checks.code.js_tree import parts_of, text_of
from activemd.checks.code.suites.claims import claim, either
from activemd.checks.code.suites.model import Claim, compact
from activemd.policy.words import tests as vocabulary

_WRAPPERS = ("parenthesized_expression", "await_expression", "non_null_expression", "as_expression")
_SIGNS = {"===": "==", "!==": "!=", "instanceof": "type"} | {each: each for each in ("==", "!=", "<", "<=", ">", ">=")}
_MATCHERS = {name: meaning for meaning, names in vocabulary.JS_MATCHERS.items() for name in names.split()}


class Link(NamedTuple):
    """One name in a chain such as `expect(a).not.toBe(1)`. `args` is None unless it is called."""

    name: str
    args: list[Node] | None = None


def unwrapped(node: Node) -> Node:
    while node.type in _WRAPPERS and parts_of(node):
        node = parts_of(node)[0]
    return node


def code_of(node: Node) -> str:
    return compact(text_of(unwrapped(node)))


def chain_of(node: Node | None) -> list[Link]:
    """The links of a chain, first to last. A second call in a row is a link with no name."""
    links: list[Link] = []
    args = None
    while node is not None:
        node = unwrapped(node)
        if node.type == "call_expression":
            links += [] if args is None else [Link("", args)]
            args, node = parts_of(node.child_by_field_name("arguments")), node.child_by_field_name("function")
        elif node.type == "member_expression":
            links.append(Link(text_of(node.child_by_field_name("property")), args))
            args, node = None, node.child_by_field_name("object")
        else:
            links.append(Link(text_of(node), args))
            break
    return links[::-1]


def of_chain(chain: list[Link], context: str) -> list[Claim]:
    """What a chain claims, if it is an assertion. `context` is the name of the test's parameter."""
    names = [link.name for link in chain]
    if names[0] == "expect" and names[1:2] in (["soft"], ["poll"], ["element"]):
        return _of_expect(chain[1], chain[2:])
    if names[0] == "should" and chain[0].args:
        return _of_expect(chain[0], chain[1:])
    if names[0] == "expect" or names[:2] in ([context, "expect"], ["chai", "expect"]):
        start = names.index("expect")
        return _of_expect(chain[start], chain[start + 1 :])
    if "should" in names[1:] and chain[start := names.index("should", 1)].args is None:
        return _of_matchers(_joined(chain[:start]), None, chain[start + 1 :])
    return _of_call(chain, context)


def _of_call(chain: list[Link], context: str) -> list[Claim]:
    """What a chain with no matcher claims by its last call, as `assert.equal(a, b)` and `t.is(a, b)` do."""
    last = chain[-1]
    if last.args is None:
        return []
    if last.name == "expect" and not any("function" in each.type for each in last.args):
        return _of_response(chain)
    if _is_library_function([link.name for link in chain], context):
        return _of_function(last.name, last.args) or [Claim(_joined(chain), "unknown")]
    return [Claim(_joined(chain), "unknown")] if re.match(vocabulary.ASSERTING_HELPER, last.name) else []


def _is_library_function(names: list[str], context: str) -> bool:
    """Whether the names are those of an assertion of `assert`, of one that is imported from it, or of the context."""
    is_imported = len(names) == 1 and re.fullmatch(vocabulary.IMPORTED_ASSERTION, names[0])
    is_of_context = len(names) == 2 and names[0] in (context, "t") and _matcher(names[1])
    return bool(("assert" in names[:2] and names[-1] != "fail") or is_imported or is_of_context)


def _of_response(chain: list[Link]) -> list[Claim]:
    """The claims of supertest's `.expect(200).expect("Allow", "GET").expect(body, done)`."""
    request, claims = _joined([link for link in chain if link.name != "expect"]), []
    for args in (link.args or [] for link in chain if link.name == "expect"):
        values = [code for code in map(code_of, args) if code != "done"]
        header = values.pop(0) if values[1:] and args[0].type == "string" else ""
        claims += [
            claim(f"{request}.{header or ('status' if each.isdigit() else 'body')}", "==", each) for each in values
        ]
    return claims


def _joined(chain: list[Link]) -> str:
    return ".".join(name + ("" if args is None else f"({','.join(map(code_of, args))})") for name, args in chain)


def _matcher(name: str) -> tuple[str, bool] | None:
    """A matcher's meaning, and whether its name negates it, as `notEqual` does."""
    plain = re.sub(r"^(?:not|isNot|doesNot)(?=[A-Z])", "", name)
    meaning = _MATCHERS.get(plain[:1].lower() + plain[1:])
    return (meaning, plain != name) if meaning else None


def _of_expect(start: Link, rest: list[Link]) -> list[Claim]:
    if not start.args:
        return []
    if not rest or (rest[-1].name.startswith("toB") and rest[-1].args is None):
        return [Claim(code_of(start.args[0]), "nothing")]
    return _of_matchers(code_of(start.args[0]), start.args[0], rest)


def _of_matchers(subject: str, node: Node | None, links: list[Link]) -> list[Claim]:
    names = [link.name for link in links]
    if names[-1:] == ["catch"] and not re.search(vocabulary.PASSES_FAILURE_ON, _joined(links[-1:])):
        return [Claim(subject, "nothing")]
    found = _matcher(names[-1]) if links and all(link.args is None for link in links[:-1]) else None
    if not found:
        return [Claim(subject, "unknown", _joined(links))]
    meaning, negated = found
    subject = f"len({subject})" if {"length", "lengthOf"} & set(names[:-1]) else subject
    return _of_meaning(subject, node, meaning, links[-1].args or [], negated != ("not" in names))


def _of_function(name: str, args: list[Node]) -> list[Claim]:
    if name == "pass":
        return [Claim("", "nothing")]
    found = _matcher(name)
    if not (found and args):
        return []
    meaning, negated = found
    is_message = meaning == "throws" and args[1:] and args[1].type == "string"
    return _of_meaning(code_of(args[0]), args[0], meaning, [] if is_message else args[1:2], negated)


def _of_meaning(subject: str, node: Node | None, meaning: str, args: list[Node], negated: bool) -> list[Claim]:
    """The claims of a matcher. Its meaning is a sign, and perhaps the value that it expects."""
    given = ",".join(map(code_of, args))
    if meaning == "throws":
        return [_of_throwing(subject, given, negated)]
    if meaning == "close":
        return [claim(subject, "==", f"approx({given}{'' if args[1:] else ',2'})", negated=negated)]
    if meaning == "length":
        return [claim(f"len({subject})", "==", given, negated=negated)]
    sign, _, expected = meaning.partition(":")
    expected = expected.format(given)
    if node and (sign == "truthy" or (sign == "==" and expected in ("true", "false") and _is_condition(node))):
        return _of_condition(node, negated != (expected == "false"))
    if expected == "call" and given == "0":
        sign, expected = "==", "false"
    return [claim(subject, sign, expected, negated=negated)]


def _of_throwing(subject: str, error: str, negated: bool) -> Claim:
    """The claim that a function throws this error, or any. That it throws none says only that its body runs."""
    if negated and not error:
        return Claim(re.sub(r"^(?:async)?\(\)=>\{?|\}$", "", subject), "present")
    if error in ("", "Error"):
        return claim(subject, "truthy", negated=negated)
    return claim(subject, "holds", error, negated=negated)


def _is_condition(node: Node) -> bool:
    node = unwrapped(node)
    is_test = re.search(r"\.(?:includes|startsWith|endsWith|isArray)$", text_of(node.child_by_field_name("function")))
    return node.type in ("binary_expression", "unary_expression", "true", "false") or bool(is_test)


def _of_condition(node: Node, negated: bool) -> list[Claim]:
    node = unwrapped(node)
    sign, parts = text_of(node.child_by_field_name("operator")), parts_of(node)
    if sign == "!":
        return _of_condition(parts[0], not negated)
    if sign in ("&&", "||"):
        claims = [each for part in parts for each in _of_condition(part, negated)]
        return claims if (sign == "&&") != negated else [either(claims)]
    if sign in _SIGNS:
        return _of_meaning(code_of(parts[0]), None, _SIGNS[sign] + ":{}", parts[1:], negated)
    *start, last = chain_of(node)
    if start and last.args and last.name in ("includes", "startsWith", "endsWith"):
        return [claim(_joined(start), "holds", code_of(last.args[0]), negated=negated)]
    if last.args and last.name == "isArray":
        return [claim(code_of(last.args[0]), "type", "Array", negated=negated)]
    return [claim(code_of(node), "truthy", negated=negated)]
