"""Makes a value safe for the place where it is written: a line, a table cell, a YAML key or a file name."""

from __future__ import annotations

import json
import re
import unicodedata

from activemd.policy.errors import CannotJudge, Problem

_LONGEST_SLUG = 48


def one_line(value: str) -> str:
    """A value on one line, escaped so that it cannot open a comment or strike out what follows."""
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ufeff\u200b\u2060\ufffe\uffff]", " ", value).split())
    return text.replace("<!--", "<\\!--").replace("-->", "--\\>").replace("~~", "~\\~")


def cell_text(value: str) -> str:
    """A value for a table cell, with its bars escaped."""
    return re.sub(r"(\\*)\|", lambda found: found[1] * 2 + "\\|", one_line(value)) or "—"


def line_text(value: str) -> str:
    """A value after a label, escaped so that a `Label:` after a dot or a bar does not start a field of its own."""
    return re.sub(r"(?<!\S)([·•|])(?=\s+[*_]{0,2}\w[\w ]{0,30}[*_]{0,2}:)", r"\\\1", one_line(value)) or "—"


def paragraph_text(value: str) -> str:
    """A value on a line of its own, escaped so that it does not turn into a heading, list, fence or table."""
    text = line_text(value)
    return (
        "\\" + text
        if re.match(r"[#>|]|```|[-+*=_•–](?:\s|$|[-*=_\s]*$)|\[[ xX]\]", text)
        else re.sub(r"^(\d+)([.)](?:\s|$))", r"\1\\\2", text)
    )


def yaml_text(value: str) -> str:
    """A value for a YAML key, quoted where it has to be."""
    text = one_line(value)
    simple = re.fullmatch(r"\w[\w ./+()-]*(?::\w[\w.+-]*)*", text) and text != "null"
    return text if simple else json.dumps(text, ensure_ascii=False)


def slug(text: str) -> str:
    """The words of `text` joined by hyphens, short enough to name a file, a folder or a branch."""
    name = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text[:1000]).lower()))
    if not name:
        raise CannotJudge(Problem("this name has no letter or digit", "say in a few words what the work is"))
    return name if len(name) <= _LONGEST_SLUG else name[: _LONGEST_SLUG + 1].rpartition("-")[0] or name[:_LONGEST_SLUG]
