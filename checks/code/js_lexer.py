"""A Pygments lexer for JavaScript and TypeScript that also reads JSX.

The stock lexers take the apostrophe in `<p>Don't</p>` for a string that runs over many lines, and `</p>` for a
regular expression, so they lose the comments that follow.
"""

from __future__ import annotations

import re
from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, include
from pygments.token import Comment, Name, Punctuation, String, Whitespace

_BEFORE_REGEX = r"[(,=:\[!&|?;]|=>|\breturn\b"
# After any other word, an apostrophe is part of JSX text.
_BEFORE_STRING = "case|default|else|from|import|in|of|return|throw|typeof|yield"
_REGEX = r"/(?![*/>])(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\[\n]){1,500}/"


class JsLexer(RegexLexer):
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
