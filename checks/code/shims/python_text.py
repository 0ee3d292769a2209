"""Python source as text: the cheap tests that come before parsing."""

from __future__ import annotations

import re

_LONG_STRING = r'"""[\s\S]*?(?:"""|\Z)|' + r"'''[\s\S]*?(?:'''|\Z)"
_SHORT_STRING = r"\"[^\"\n]*\"|'[^'\n]*'"
# An import, a line of its list, or an alias.
_MAY_FORWARD = (
    r"(?m)^ *from \S+ import .*|^ [\w ,)]+$"
    r"|^\w+(?::[^=\n]*| *)= *(?:\w*deprecat\w*\(.*|(?!\d|True|False|None)[\w.]+ *$)"
)
_NOT_PROSE = r"(?m)^#(?:!|.*coding[:=]| ?(?:mypy|pylint|ruff|flake8|noqa)).*|^from __future__ .*|^[rRuU](?=[\"']{3})"
_DEFINITION = r"^(?:def (?!__getattr__|__dir__)|class |async def |@)"
# A pattern that starts with a line break is found several times faster than one that starts with `^`.
_DEFINED_NAME = r"\n(?:(?:async )?def |class |type |(?=\w+ *[:=]))(?!__\w+__|(?:try|else|finally|except)\b)(\w+)"
_LOGIC = r"^[ \t]+(?:self\.|while |with |yield\b|@)"


def header(text: str) -> str:
    """The comments and the docstring before the first statement."""
    found = re.match(rf"(?:\s+|#.*|from __future__ .*|[rRuU]?(?:{_LONG_STRING}))*", text[:6000])
    return re.sub(_NOT_PROSE, "", found[0]) if found else ""


def prose(text: str) -> str:
    """The comments, docstrings and messages."""
    return "\n".join(
        each for each in re.findall(rf"{_LONG_STRING}|#.*|{_SHORT_STRING}", text) if re.search(r"[\s#]", each)
    )


def names_defined_in(lines: str) -> set[str]:
    """A cheap test: the names that these lines seem to define at the top level."""
    return set(re.findall(_DEFINED_NAME, f"\n{lines}"))


def names_forwarded_in(lines: str) -> set[str]:
    """A cheap test: the words of these lines that may be imported, or stand for an imported name."""
    # The lines of a diff may open a docstring and not close it, so only comments are left out.
    code = re.sub("#.*", "", lines)
    found = re.findall(_MAY_FORWARD, code)
    return set(re.findall(r"\w+|\*", " ".join(found))) | (
        set(re.findall(r"\w+", code)) if "__getattr__" in code else set()
    )


def may_be_empty(text: str) -> bool:
    """A cheap test: False if the module surely defines something."""
    return not names_defined_in(re.sub(_LONG_STRING, "", text))


def may_only_forward(text: str, *, with_wrappers: bool) -> bool:
    """A cheap test: False if the module surely has code of its own."""
    if "import" not in text:
        return False
    sign = _LOGIC if with_wrappers else _DEFINITION
    return not any(found[1] for found in re.finditer(rf"(?m){_LONG_STRING}|#.*|({sign})", text))


def defines(text: str, name: str) -> bool:
    return bool(re.search(rf"(?m)^(?:(?:async )?def|class) {re.escape(name)}\b|^{re.escape(name)} *[:=]", text))


def imported_modules(text: str) -> set[str]:
    """Every dotted name that an import statement may mean, found without parsing."""
    modules = set()
    for found in re.finditer(r"(?m)^[ \t]*(?:from +([\w.]+) +)?import +(\([^()]*\)|.*)", text):
        names = re.findall(r"[\w.]+", found[2])
        modules |= {found[1], *(join_dotted(found[1], name) for name in names)} if found[1] else set(names)
    return modules


def join_dotted(module: str, name: str) -> str:
    """The full name for `from module import name`."""
    return f"{module}{'' if module.endswith('.') else '.'}{name}" if name else module
