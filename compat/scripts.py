"""The lexer and the functions with which release c4f615a read JavaScript and TypeScript from a text alone."""

from __future__ import annotations

import re
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, include
from pygments.token import Comment, Name, Punctuation, String, Whitespace

from activemd.checks.code.shims import js_shape
from activemd.checks.code.shims.js_module import JsModule
from activemd.checks.code.shims.shape import ModuleShape

_BEFORE_REGEX = r"[(,=:\[!&|?;]|=>|\breturn\b"
# After any other word, an apostrophe is part of JSX text.
_BEFORE_STRING = "case|default|else|from|import|in|of|return|throw|typeof|yield"
_REGEX = r"/(?![*/>])(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\[\n]){1,500}/"


class ScriptLexer(RegexLexer):
    """Tells comments, strings and regular expressions from the rest of the code."""

    flags = re.MULTILINE
    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (r"\s+", Whitespace),
            (r"\A#!.*", Comment.Hashbang),
            (r"https?://[^\s<>\"'`)]*", Name),
            (r"//.*", Comment.Single),
            (r"/\*[\s\S]*?(?:\*/|\Z)", Comment.Multiline),
            (rf"({_BEFORE_REGEX})(\s*)({_REGEX})", bygroups(Punctuation, Whitespace, String.Regex)),  # type: ignore[no-untyped-call]
            (rf"(?:{_BEFORE_STRING})(?=')|[\w$]+'?", Name),
            (r'"(?:\\[\s\S]|[^"\\\n])*"', String.Double),
            (r"'(?:\\[\s\S]|[^'\\\n])*'", String.Single),
            (r"`", String.Backtick, "template"),
            (r"=>|\.\.\.|\\?.", Punctuation),
        ],
        "template": [
            (r"`", String.Backtick, "#pop"),
            (r"\$\{", String.Interpol, "braces"),
            (r"[^`\\$]+|\\[\s\S]|\$", String.Backtick),
        ],
        "braces": [(r"\{", Punctuation, "#push"), (r"\}", Punctuation, "#pop"), include("root")],
    }


def header(text: str) -> str:
    return _module(text).header()


def defines(text: str, name: str) -> bool:
    return _module(text).defines(name)


def imported_modules(text: str) -> set[str]:
    return {each.module for each in _module(text).all_imports()}


def shape(text: str) -> ModuleShape:
    module = _module(text)
    return ModuleShape(own_code=True) if module.root.has_error else js_shape.read_shape(module)


def _module(text: str) -> JsModule:
    """The text as TSX, or as TypeScript without JSX if that fails."""
    module = JsModule("module.tsx", text)
    return JsModule("module.ts", text) if module.root.has_error else module
