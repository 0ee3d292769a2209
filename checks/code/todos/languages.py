"""Which language a file is in, as a Pygments alias or one of the names below."""

from __future__ import annotations

import re
from functools import cache

from activemd.checks.code.paths import MARKDOWN_SUFFIXES, SCRIPT_SUFFIXES, name_of, suffix_of

PYTHON = "python"
SCRIPT = "javascript"
MARKDOWN = "markdown"
RST = "rst"
UNKNOWN = ""

# Data and quoted text: whatever looks like a comment there is content.
_NO_COMMENTS = {"csv", "tsv", "jsonl", "ndjson", "ipynb", "map", "patch", "diff", "snap", "log", "golden", "po", "pot"}
# Where several lexers claim a suffix, or the one that does loses comments.
_BY_SUFFIX = {
    **dict.fromkeys(("py", "pyi", "pyw"), PYTHON),
    **dict.fromkeys((*SCRIPT_SUFFIXES, "jsonc", "json5", "css", "scss", "less"), SCRIPT),
    **dict.fromkeys(MARKDOWN_SUFFIXES, MARKDOWN),
    **dict.fromkeys(("html", "htm"), "html+django"),
    **dict.fromkeys(("vue", "svelte"), "html"),
    **dict.fromkeys(("xml", "svg", "xsl", "xslt", "csproj", "plist", "xaml"), "xml"),
    **dict.fromkeys(("h", "hh"), "cpp"),
    **dict.fromkeys(("txt", "ini", "cfg", "conf", "properties", "sass", "jsp", "s", "v"), UNKNOWN),
    **dict.fromkeys(("cl", "cls", "inc", "liquid", "odin", "pp", "pro", "tmpl", "tpl"), UNKNOWN),
    "mm": "objective-c++",
    "sc": "scala",
    "bas": "vb.net",
    "rst": RST,
    "sql": "sql",
    "pl": "perl",
    "r": "splus",
    "php": "html+php",
    "tfvars": "terraform",
}
_BY_INTERPRETER = {"python": PYTHON, "node": SCRIPT, "ruby": "ruby", "perl": "perl", "sh": "bash"}


def can_hold_comments(path: str) -> bool:
    return suffix_of(path) not in _NO_COMMENTS


def language_of(path: str, text: str) -> str:
    """The file's language, by its name, and by its text where the name is ambiguous or has no suffix."""
    name, suffix = name_of(path), suffix_of(path)
    if name != "CMakeLists.txt" and suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix == "m":
        return "objective-c" if re.search(r"(?m)^(?:#import|#include|@[a-z]|\s*/[/*])", text) else "matlab"
    lexers = _lexers_by_pattern().get(name) or _lexers_by_pattern().get(f"*.{suffix}", [])
    if len(lexers) > 1:
        from pygments.lexers import find_lexer_class_by_name

        scores = {alias: find_lexer_class_by_name(alias).analyse_text(text[:4000]) for alias in lexers}
        return max(scores, key=scores.__getitem__) if any(scores.values()) else UNKNOWN
    if lexers:
        return lexers[0]
    interpreter = re.match(r"#!.{0,80}?(python|node|ruby|perl|sh)[\d.]*\b", text)
    return _BY_INTERPRETER[interpreter[1]] if interpreter else UNKNOWN


@cache
def _lexers_by_pattern() -> dict[str, list[str]]:
    # `get_lexer_for_filename` compiles every pattern and loads plug-ins, which takes over 100 ms.
    from pygments.lexers import get_all_lexers

    lexers: dict[str, list[str]] = {}
    for _, aliases, patterns, _ in get_all_lexers(plugins=False):
        for pattern in patterns if aliases else ():
            lexers.setdefault(pattern, []).append(aliases[0])
    return lexers
