"""The comments and docstrings of a file, line by line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from activemd.checks.code.paths import suffix_of
from activemd.checks.code.sources import MAX_LINE, UnreadableSource
from activemd.checks.code.todos import languages
from activemd.checks.code.todos.markers import may_hold_marker

# The line on which a comment starts, and its text.
Comment = tuple[int, str]

_BLOCK_COMMENT = (
    r"(?<!\S)/\*[\s\S]*?(?:\*/|\Z)|<!--[\s\S]*?(?:-->|\Z)|\{#[\s\S]*?(?:#\}|\Z)|(?:\{\{[!/]|<%#|<%--|@\* ).*"
)
_LINE_COMMENT = r"^[ \t]*(?:[;%!]|REM\b|::).*|(?<!\S)(?:#|//|--(?![a-z-])|;(?=[; ])).*"
_QUOTED = r"\"[^\"\n]*\"|(?<!\w)'[^'\n]*'"
_IN_MARKDOWN = r"(<!--[\s\S]*?(?:-->|\Z)|\{/\*[\s\S]*?(?:\*/|\Z)|^\[//\]: # .*)|`[^`\n]+`"
# These have the comments of JavaScript, and not its grammar.
_STYLES_AND_DATA = ("css", "scss", "less", "jsonc", "json5")
_IN_STYLES_AND_DATA = r"""(/\*[\s\S]*?(?:\*/|\Z)|//.*)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|url\([^)"'\n]*|://"""
# Comments and docstrings that Pygments takes for code or for ordinary strings.
_MISSED_BY_PYGMENTS = {
    "docker": r"^[ \t]*(#.*)",
    "sql": r"^[ \t]*(# .*)",
    "html": r"(?:^|;)[ \t]*(// .*)",
    "elixir": r'^[ \t]*@(?:module|type)?doc +(?:~[sS])?("""[\s\S]*?(?:"""|\Z)|".*)',
    "julia": r'^("""[\s\S]*?(?:"""|\Z))|"""[\s\S]*?(?:"""|\Z)',
}


def comment_lines(path: str, text: str, last: int) -> dict[int, str]:
    """The comment text on each line, by line number. Reading stops after line `last`."""
    if suffix_of(path) in _STYLES_AND_DATA:
        return _by_line(_matches(_IN_STYLES_AND_DATA, text), last)
    language = languages.language_of(path, text)
    if language == languages.SCRIPT:
        return _script(path, text, last)
    text = _shortened(text)
    if language == languages.PYTHON and (exact := _python(text, last)) is not None:
        return exact
    if language == languages.MARKDOWN:
        return _by_line(_markdown(text), last)
    if language == languages.RST:
        return _by_line(_matches(r"(?i)^[ \t]*(\.\. (?:(?:todo|fixme)::|(?![\w:-]+::|[_|\[])).*)", text), last)
    if language == languages.UNKNOWN:
        return _by_line(_matches(f"({_BLOCK_COMMENT}|{_LINE_COMMENT})|{_QUOTED}", text), last)
    missed = _matches(_MISSED_BY_PYGMENTS[language], text) if language in _MISSED_BY_PYGMENTS else ()
    return _by_line(missed, last) | _by_line(_lexed(language, text, last), last)


def _shortened(text: str) -> str:
    """Each long line cut down to its ends, which still open and close its string. Lexers can take quadratic time."""
    half = MAX_LINE // 2
    return "\n".join(line if len(line) <= MAX_LINE else line[:half] + line[-half:] for line in text.split("\n"))


def _by_line(comments: Iterable[Comment], last: int) -> dict[int, str]:
    lines: dict[int, str] = {}
    for start, comment in takewhile(lambda comment: comment[0] <= last, comments):
        for number, part in enumerate(comment.split("\n"), start):
            lines[number] = lines.get(number, "") + part
    return lines


def _matches(pattern: str, text: str) -> Iterator[Comment]:
    """What the pattern's first group takes. Its other branches step over text that only looks like a comment."""
    line, position = 1, 0
    for found in re.finditer(pattern, text, re.MULTILINE):
        if found[1]:
            line += text.count("\n", position, found.start(1))
            position = found.start(1)
            yield line, found[1]


def _markdown(text: str) -> Iterator[Comment]:
    if not any(_matches(_IN_MARKDOWN, text)):
        return
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    for token in MarkdownIt("commonmark").disable("inline").parse(text):
        if token.type in ("fence", "code_block") and token.map:
            start, end = token.map
            lines[start:end] = [""] * (end - start)
    yield from _matches(_IN_MARKDOWN, "\n".join(lines))


def _script(path: str, text: str, last: int) -> dict[int, str]:
    """The comments in the syntax tree of JavaScript or TypeScript.

    After a syntax error the parser may take a string for a comment, or the reverse. So from there on a lexer has to
    see markers on the same lines, or the file is unreadable.
    """
    from activemd.checks.code import js_tree

    root = js_tree.parse(path, text)
    nodes = takewhile(lambda node: js_tree.line_of(node) <= last, js_tree.descendants(root))
    lines = _by_line(((js_tree.line_of(node), js_tree.text_of(node)) for node in nodes if "comment" in node.type), last)
    if root.has_error:
        first = js_tree.line_of(next((node for node in root.children if node.has_error and not root.is_error), root))
        lexed = _by_line(_lexed("typescript", _shortened(text), last), last)
        parsed_at, lexed_at = ({n for n in each if n >= first and may_hold_marker(each[n])} for each in (lines, lexed))
        if parsed_at != lexed_at:
            raise UnreadableSource(js_tree.UNKNOWN_SYNTAX)
    return lines


def _lexed(language: str, text: str, last: int) -> Iterator[Comment]:
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, String

    from activemd.checks.code.lexing import numbered_tokens

    lexer = get_lexer_by_name(language, stripnl=False)
    code = {Comment.Preproc, Comment.PreprocFile, Comment.Hashbang}
    for line, kind, value in numbered_tokens(lexer, text, last):
        if (kind in Comment and kind not in code) or kind in String.Doc:
            yield line, value


def _python(text: str, last: int) -> dict[int, str] | None:
    """The comments and docstrings by Python's own tokenizer, or None if the file is malformed.

    Pygments takes any triple-quoted string that starts a line for a docstring.
    """
    import tokenize
    import warnings

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _by_line(sorted(_python_comments(text, last)), last)
    except (tokenize.TokenError, SyntaxError, ValueError, SystemError):
        return None


def _python_comments(text: str, last: int) -> Iterator[Comment]:
    import io
    import tokenize

    strings: list[Comment] | None = []  # None once the statement is more than bare strings
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT:
            yield token.start[0], token.string
        elif token.type == tokenize.NEWLINE:
            yield from strings or ()
            strings = []
            if token.start[0] >= last:
                return
        elif token.type == tokenize.STRING and strings is not None:
            strings.append((token.start[0], token.string.lstrip("rRuU").strip("\"'")))
        elif token.string == ":" and re.match(r"\s*(?:async def|def|class) ", token.line):
            strings = []
        elif token.type not in (tokenize.NL, tokenize.INDENT, tokenize.DEDENT):
            strings = None
