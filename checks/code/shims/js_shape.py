"""The shape of a JavaScript or TypeScript module, ESM or CommonJS, from its tokens.

The tokens are joined by single spaces, with each string replaced by its number in quotes. A module that only
forwards is then a run of the few statements below.
"""

from __future__ import annotations

import re

from pygments.token import Comment, String, Whitespace

from activemd.checks.code.js_lexer import JsLexer
from activemd.checks.code.lexing import numbered_tokens
from activemd.checks.code.shims.shape import EVERYTHING, Forward, ModuleShape

_HELPER_MODULES = ("util", "node:util")
_NAME = r"[^\W\d][\w$]* |\$[\w$]* "
_ID = rf"(?:{_NAME})"
_TEXT = r'"\d+" '
_LIST = r"\{ [^{}()=]*\} "
_REQUIRE = rf"require \( {_TEXT}\) "
_VALUE = rf"(?:{_REQUIRE}|{_ID})(?:\. {_ID})*"
_MEMBERS = rf"\{{ (?:(?:\.\.\. |{_ID}: )?{_VALUE}(?:, |(?=\}})))*\}} "
_EXPORTS = r"(?:module \. )?exports "
_TYPE = r"(?:: [^=;{}()]{1,200})?"
_ARGUMENTS = r"\( (?:[^()]|\([^()]*\))*\) "
_WARNING = rf"(?:console \. warn|process \. emitWarning|deprecate) {_ARGUMENTS}(?:; )?"
_CALL = rf"(?:await )?(?P<value>{_VALUE})\( (?P<passed>[^()]*)\) "
_SIGNATURE = rf"(?:< [^()]{{1,200}}> )?\( (?P<taken>[^()]*)\) {_TYPE}"
_NAMED = rf"(?:export const |{_EXPORTS}\. )(?P<wrapper>{_ID})= (?:async )?"
_BODY = rf"\{{ (?:{_WARNING})*return {_CALL}(?:; )?\}} "
_BINDINGS = (
    rf"import (?:type )?(?:{_ID}(?:, )?)?(?:\* as {_ID}|{_LIST})?from {_TEXT}",
    rf"(?:const|let|var|import) (?:{_ID}|{_LIST})= (?P<value>{_VALUE})",
)
_EXPORTING = (
    rf"export (?:default )?(?:async )?function (?P<wrapper>{_ID}){_SIGNATURE}{_BODY}",
    rf"{_NAMED}(?:function {_ID}?)?{_SIGNATURE}(?:=> )?{_BODY}",
    rf"{_NAMED}{_SIGNATURE}=> {_CALL}",
    rf"export (?:default )?class (?P<wrapper>{_ID})extends (?P<value>{_VALUE})\{{ \}} ",
    rf"(?:export const {_ID}|{_EXPORTS}(?:\. {_ID})?)= (?:{_ID}\. )?deprecate \( (?P<value>{_VALUE}), [^()]*\) ",
    rf"export (?:type )?(?:\* (?:as {_ID})?|{_LIST})from {_TEXT}",
    rf"export (?:type )?{_LIST}",
    rf"export (?:default |= |(?:const|let|var|type|import) (?:{_ID}|{_LIST}){_TYPE}= )(?P<value>{_VALUE})",
    rf"(?:{_EXPORTS}(?:\. {_ID})?= )+(?P<value>{_MEMBERS}|{_VALUE})",
    rf"Object \. assign \( {_EXPORTS}, (?P<value>{_VALUE})\) ",
)
# A property of an imported object, such as `Link.concat`, is a value that the module works out.
_PROPERTY_EXPORT = rf"(?:{_EXPORTS}= {_ID}|export .*?(?:=|default) ({_NAME}))\. "
_IGNORED = (
    rf"; |{_TEXT}",
    rf"{_WARNING}|if {_ARGUMENTS}(?:\{{ (?:{_WARNING})+\}} |{_WARNING})",
    rf"Object \. defineProperty \( exports , {_TEXT}, \{{ value : true \}} \) ",
)


def read_shape(text: str) -> ModuleShape:
    """Read the statements in order, up to the first that is code of its own."""
    code, strings = _flatten(text)
    forwards: list[Forward] = []
    wrappers: list[str] = []
    bound: set[str] = set()
    namespaces = set(re.findall(rf"\* as ({_NAME})", code))
    required = set(re.findall(rf"({_NAME})= {_REQUIRE}(?!\.)", code))
    exports, position = False, 0
    statements = [(form, re.compile(form)) for form in (*_BINDINGS, *_EXPORTING, *_IGNORED)]
    while position < len(code):
        form, found = _statement_at(code, position, statements)
        if not found or not _only_passes_on(found, bound) or _computes_a_value(found, namespaces, required):
            return ModuleShape(tuple(forwards), own_code=True)
        position = found.end()
        if form not in _IGNORED:
            bound.update(found[0].split())
            forwards += _forwards(found[0], strings)
            wrappers += found.groupdict().get("wrapper", "").split()
            exports |= form in _EXPORTING
    return ModuleShape(tuple(forwards), own_code=not exports, wrappers=tuple(wrappers))


def _statement_at(
    code: str, position: int, statements: list[tuple[str, re.Pattern[str]]]
) -> tuple[str, re.Match[str] | None]:
    """The first form of statement that matches here, and its match."""
    matches = ((form, pattern.match(code, position)) for form, pattern in statements)
    return next((match for match in matches if match[1]), ("", None))


def _computes_a_value(statement: re.Match[str], namespaces: set[str], required: set[str]) -> bool:
    return _exports_a_property(statement[0], namespaces) or _builds_an_object(statement, required)


def _only_passes_on(statement: re.Match[str], bound: set[str]) -> bool:
    """Whether the statement's value comes from imports, and a function passes on just what it takes."""
    parts = statement.groupdict()
    taken = re.findall(rf"(?:^|, )(?:\.\.\. )?({_NAME})", parts.get("taken", ""))
    passed = re.sub(r"\.\.\. |, ", "", parts.get("passed", ""))
    return _variables_in(parts.get("value", "")) <= bound and "".join(taken) == passed


def _exports_a_property(statement: str, namespaces: set[str]) -> bool:
    found = re.match(_PROPERTY_EXPORT, statement)
    return found is not None and found[1] not in namespaces


def _builds_an_object(statement: re.Match[str], required: set[str]) -> bool:
    """Whether it makes a new object of whole modules, as `module.exports = { users, orders }` does."""
    members = re.findall(rf"[{{,:] ({_NAME})(?=[,}}])", statement.groupdict().get("value", ""))
    return len(required.intersection(members)) > 1


def _flatten(text: str) -> tuple[str, list[tuple[str, int]]]:
    """The code as spaced tokens with numbered strings, and each string's value and line."""
    parts: list[str] = []
    strings: list[tuple[str, int]] = []
    for line, kind, value in numbered_tokens(JsLexer(stripnl=False), text):
        if kind in String.Single or kind in String.Double:
            parts.append(f'"{len(strings)}" ')
            strings.append((value[1:-1], line))
        elif kind in String or kind is Whitespace or kind in Comment:
            parts.append("` " if kind in String else "")
        else:
            parts.append("? " if value == '"' else f"{value} ")
    return "".join(parts), strings


def _variables_in(value: str) -> set[str]:
    """The variables that a value is made of."""
    words = ["", *value.split(), ""]
    triples = zip(words, words[1:], words[2:], strict=False)
    return {
        word
        for before, word, after in triples
        if re.match(_NAME, f"{word} ") and before != "." and after not in (":", "(")
    }


def _forwards(statement: str, strings: list[tuple[str, int]]) -> list[Forward]:
    listed = re.match(r"(?:\w+ ){1,2}\{ ([^{}]*)\}", statement)
    names = [item.removeprefix("type ").split()[0] for item in listed[1].split(", ") if item.strip()] if listed else []
    sources = [strings[int(number)] for number in re.findall(r'(?:from|require \() "(\d+)"', statement)]
    return [
        Forward(module, name, line)
        for module, line in sources
        if module not in _HELPER_MODULES
        for name in names or [EVERYTHING]
    ]
