"""JavaScript and TypeScript source as text: the cheap tests that come before lexing."""

from __future__ import annotations

import re

_COMMENT = r"//.*|/\*[\s\S]*?(?:\*/|\Z)"
_STRING = r"'[^'\n]*'|\"[^\"\n]*\""
_OWN_CODE = r"\b(?:interface|enum|new|namespace|declare|this|for|while|switch|try)\b"
_DEFINITION = r"=>|\b(?:function|class)\b"
_PASSES_ON = r"(?:return|=>)\s+(?:await )?[\w$.]+\([\w$.,\s]*\)|\bextends [\w$.]+ \{\s*\}"


def header(text: str) -> str:
    """The comments before the first statement, less one that documents a definition right below it."""
    found = re.match(rf"(?:\s+|#!.*|['\"]use \w+['\"];?|({_COMMENT}))*", text[:6000])
    if not found or not found[1]:
        return ""
    attached = re.match(r"\n?(?:export )?(?:default |async )*(?:function|class|interface|enum)\b", text[found.end(1) :])
    if re.search(r"(?i)\bshim|this (?:file|module)", found[1]):
        attached = None
    return re.sub(r"#!.*|['\"]use \w+['\"];?", "", text[: found.start(1) if attached else found.end()])


def may_only_forward(text: str, *, with_wrappers: bool) -> bool:
    """A cheap test: False if the module surely has code of its own."""
    if "export" not in text or not ("from" in text or "require" in text):
        return False
    code = re.sub(f"{_COMMENT}|{_STRING}", "", text)
    wrappers = len(re.findall(_PASSES_ON, code)) if with_wrappers else 0
    return len(re.findall(_DEFINITION, code)) <= wrappers and not re.search(_OWN_CODE, code)


def defines(text: str, name: str) -> bool:
    keyword = r"function\*?|class|const|let|var|interface|enum|type"
    return name == "default" or bool(re.search(rf"\b(?:{keyword}) {re.escape(name)}\b", text))


def imported_modules(text: str) -> set[str]:
    return set(re.findall(r"\b(?:from|import|require)[ (]{0,3}['\"]([^'\"\n]+)['\"]", text))
