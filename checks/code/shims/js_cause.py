"""Cheap tests of JavaScript and TypeScript text. They only decide whether a file gives cause to parse it."""

from __future__ import annotations

import re

_COMMENT_OR_STRING = r"//.*|/\*[\s\S]*?(?:\*/|\Z)|'[^'\n]*'|\"[^\"\n]*\""
_KEYWORD = r"(?:function\*?|class|const(?: enum)?|let|var|interface|enum|type|namespace)"
_OWN_CODE = (
    r"\b(?:interface|enum|new|namespace|declare|for|while|switch|try)\b|\bthis\b(?!\.props)|</?[a-z]\w*(?:\s/?)?>.{0,200}</"
    r"|^(?:export )?(?:const|let|var) \w+ = (?:[\d\[{`]|''|(?!require|(?:\w+\.)?(?:deprecate|forwardRef|memo))[\w.]+\()"
)
_PROPS_TYPE = r"(?m)^(?:export )?(?:interface|type) \w+[^{;\n]*\{(?:[^{}]|\{[^{}]*\})*\}"
_DEFINITION = r"=>|\b(?:function|class)\b"
_ARGUMENTS = r"\((?:[A-Za-z_$.,\s]|\B\d)*\)(?! *[-+*.?|&])"
_PASSES_ON = (
    rf"(?:return|=>)\s*(?:\(\s*)?(?:(?:await )?[\w$.]+(?:<[^<>()]*>)?{_ARGUMENTS}|<[A-Z]|[\w.]*createElement\()"
    r"|\bextends [\w$.]+ \{\s*\}"
)
# An import or export, a line of its list, or an alias.
_MAY_FORWARD = (
    r"(?m)^(?:import\b|export (?:type )?[{*]|(?:const|let|var) \{|(?:module\.)?exports = ).*|^.*\brequire\(.*"
    r"|^[ \t][\w$ \t,:.]+$|^\S[^=\n]*= *(?!\d|true|false|null)[\w$.]+;? *$|^export default [\w$.]+;? *$"
)


def may_only_forward(text: str, *, with_wrappers: bool) -> bool:
    """False if the module surely has code of its own."""
    if "export" not in text or not ("from" in text or "require" in text):
        return False
    code = _code(text)
    code = re.sub(_PROPS_TYPE, "", code) if with_wrappers else code
    wrappers = len(re.findall(_PASSES_ON, code)) if with_wrappers else 0
    return len(re.findall(_DEFINITION, code)) <= wrappers and not re.search(_OWN_CODE, code, re.MULTILINE)


def may_be_empty(text: str) -> bool:
    """False if the module surely defines something."""
    return not re.search(rf"\b{_KEYWORD} [\w$]|=>|\w: |\bfunction\b", _code(text))


def names_defined_in(lines: str) -> set[str]:
    """The names that these lines seem to define at the top level."""
    start = rf"(?:export |default |declare |abstract |async )*{_KEYWORD} +|(?:module\.)?exports\."
    names = set(re.findall(rf"(?m)^(?:{start})([\w$]+)(?![\w$]| = require\()", lines))
    return names | {"default"} if re.search(r"(?m)^(?:export default|module\.exports =)", lines) else names


def names_forwarded_in(lines: str) -> set[str]:
    """The words of these lines that may be imported, or stand for an imported name. A `*` stands for any."""
    # The lines of a diff may open a comment and not close it, so it ends with its line.
    code = re.sub(r"//.*|/\*[^*\n]*(?:\*+/)?", "", lines)
    forwarding = "\n".join(re.findall(_MAY_FORWARD, code)).replace("* as", "")
    words = re.findall(r"[\w$]+|\*", re.sub(r"\.\.\.require|Object\.assign", "*", forwarding))
    return set(words) - names_defined_in(re.sub(_MAY_FORWARD, "", code))


def may_pass_props(lines: str) -> bool:
    """Whether these lines may hand a component's props on to another."""
    return bool(re.search(r"<[A-Z]|\{\.\.\.|createElement\(", lines))


def may_import(text: str, names: set[str]) -> bool:
    """Whether one of the names stands in something like the path of an import."""
    paths = "\n".join(re.findall(r"(?:from|import|require)[\s(]{0,40}['\"]([^'\"\n]+)", text))
    return any(name in paths for name in names)


def _code(text: str) -> str:
    return re.sub(_COMMENT_OR_STRING, lambda found: "" if found[0][0] == "/" else "''", text)
