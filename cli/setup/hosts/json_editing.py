"""Adding to a JSON settings file in place. The user's comments, order and layout stay as they are."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.host_settings import JSON_STRING, without_comments


def parse(path: str, text: str) -> dict[str, Any]:
    """The object in a settings file, which may be empty or have comments. Raises CannotJudge if it is broken."""
    code = _without_comments(text)
    try:
        parsed = json.loads(code if code.strip() else "{}")
    except json.JSONDecodeError as error:
        problem = Problem(f"this is not valid JSON: {error.msg}", "repair it and try again", Source(path, error.lineno))
        raise CannotJudge(problem) from None
    except (RecursionError, ValueError):
        parsed = None
    settings: dict[str, Any] = require_type(path, parsed, dict, "the file")
    return settings


def require_type(path: str, value: Any, kind: type, name: str) -> Any:
    """Return a value of the file at `path` if it is this `kind` (dict or list). If not, raise CannotJudge."""
    if not isinstance(value, kind):
        message = f"{name} must be a JSON {'object' if kind is dict else 'list'}"
        raise CannotJudge(Problem(message, "repair it and try again", Source(path)))
    return value


def add(text: str, keys: Sequence[str], value: object, name: str | None = None) -> str:
    """Add to the end of the list at `keys`, or under `name` to the object there. `parse` must accept the text."""
    eol = "\r\n" if "\r\n" in text else "\n"
    if not _without_comments(text).strip():
        text = (text.rstrip() + eol).lstrip() + "{}" + eol
    code = _without_comments(text)
    start, end = _container_span(code, keys)
    indent_step = next(iter(re.findall(r'\n([ \t]+)"', code)), "  ")
    line = code[code.rfind("\n", 0, start) + 1 : start]
    indent = line[: len(line) - len(line.lstrip())]
    item = (f"{json.dumps(name)}: " if name else "") + json.dumps(value, indent=indent_step)
    block = (f"\n{item}").replace("\n", eol + indent + indent_step)
    last = len(code[:end].rstrip())
    # A comment after the last item stays on that item's line.
    tail = len(text[:end].rstrip())
    closing = text[tail:] if "\n" in text[tail:end] else eol + indent + text[end:]
    return text[:last] + ("," if last > start + 1 else "") + text[last:tail] + block + closing


def _without_comments(text: str) -> str:
    return without_comments(text, allow_unclosed=True)


def _container_span(code: str, keys: Sequence[str]) -> tuple[int, int]:
    """Where the list or object at `keys` opens and closes. Of two equal keys the last counts, as for the hosts."""
    opened: list[tuple[int, str | None]] = []
    name, found = None, (0, 0)
    for token in re.finditer(rf"({JSON_STRING})(\s*:)?|[\[\]{{}},]", code):
        if token[0] in "[{":
            opened.append((token.start(), name))
        elif token[0] in "]}":
            if len(opened) == len(keys) + 1 and [key for _, key in opened[1:]] == list(keys):
                found = (opened[-1][0], token.start())
            opened.pop()
        name = json.loads(token[1]) if token[2] else None
    return found
