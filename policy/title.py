"""Title schemas: Conventional Commits, a template, or a `/regex/`."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from activemd.policy import regexes
from activemd.policy.contract import Contract
from activemd.policy.wording import closest
from activemd.policy.words.commits import PLACEHOLDER_SYNONYMS

CONVENTIONAL = "<type>(<scope>): <summary>"
_FIELD = re.compile(r"<([^<>]+)>")
_TICKET = r"(?:[A-Z][A-Z0-9_]*-\d+|[A-Z]*#?\d+)"
_TEXT = r"\S.*"
_BOUND_FIELDS = ("type", "scope", "ticket", "phase", "track")


def why_unusable(schema: str) -> str | None:
    """Say why a schema cannot be used, or None if it can."""
    if schema == "off":
        return None
    if _is_regex(schema):
        return regexes.why_unusable(schema[1:-1])
    names = [_name(field) for field in _FIELD.findall(schema)]
    if not names:
        return f"it has no placeholder, as in `{CONVENTIONAL}`, and is no /regex/"
    # Any other placeholder stands for free text, so a misspelt one would loosen the schema unnoticed.
    for name in set(names) - {*_BOUND_FIELDS, "summary"}:
        if near := closest(name, _BOUND_FIELDS):
            return f"<{name}> is not a placeholder; did you mean <{near}>?"
    return None


def fits(title: str, contract: Contract) -> bool:
    """Whether a title follows the contract's schema."""
    schema, source = contract.settings.title, contract.settings.sources.get("title")
    if schema is None:
        return bool(re.match(rf"{_pattern('<type>', _fields_of(contract))}(?:\([^()]+\))?!?: \S", title))
    if _is_regex(schema):
        return regexes.matches(schema[1:-1], title, source)
    pattern = _pattern(schema, _fields_of(contract))
    if pattern.count(".*") > 1 or pattern.count("+") > 6 or len(title) > 500:
        return regexes.matches(pattern, title, source, whole=True)
    return bool(re.fullmatch(pattern, title))


def expected(contract: Contract) -> str:
    """The schema as a person should read it, with the current phase and track filled in."""
    schema = contract.settings.title or CONVENTIONAL
    if _is_regex(schema):
        return schema
    return _FIELD.sub(lambda field: _fields_of(contract).current(_name(field[1])) or field[0], schema)


def example(contract: Contract, summary: str, ticket: str | None = None) -> str | None:
    """A title for a commit that we make ourselves, or None if the schema leaves something to guess."""
    types = contract.settings.types
    known = {"type": "chore" if "chore" in types else types[0], "scope": "activemd", "ticket": ticket}
    filled = _FIELD.sub(lambda field: known.get(_name(field[1])) or _choice(field[1]) or summary, expected(contract))
    if contract.settings.title == "off":
        return summary
    return next((title for title in (filled, f"chore: {summary}", summary) if fits(title, contract)), None)


def _choice(field: str) -> str | None:
    """One of the alternatives in a placeholder such as `<feat|fix>`."""
    choices = [choice.strip() for choice in field.split("|")]
    return None if len(choices) < 2 else "chore" if "chore" in choices else choices[0]


def _is_regex(schema: str) -> bool:
    return len(schema) > 2 and schema[0] == schema[-1] == "/"


def _name(field: str) -> str:
    name = field.strip().lower()
    return PLACEHOLDER_SYNONYMS.get(name, name)


class _TitleFields(NamedTuple):
    """What a contract says of a title's fields."""

    types: tuple[str, ...]
    phase: str | None
    track: str

    def current(self, name: str) -> str | None:
        return {"phase": self.phase, "track": self.track}.get(name)


def _fields_of(contract: Contract) -> _TitleFields:
    # The standing contract's phase comes first, since that contract alone judges a task that lands.
    phase = (contract.standing_scope and contract.standing_scope.phase) or contract.scope.phase
    return _TitleFields(contract.settings.types, phase.id if phase else None, contract.scope.track.name)


@lru_cache(maxsize=64)
def _pattern(template: str, known: _TitleFields) -> str:
    pieces = _FIELD.split(template)
    pattern = "".join(_field(piece, known) if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))
    if pieces[0] == "" and _name(pieces[1]) == "type":
        # Conventional Commits marks a breaking change with `!` before the colon.
        return pattern.replace(r":\ ", r"!?:\ ", 1)
    return pattern


def _field(field: str, known: _TitleFields) -> str:
    name = _name(field)
    if current := known.current(name):
        return f"(?i:{re.escape(current)})"
    if name == "type" or "|" in name:
        choices = known.types if name == "type" else field.split("|")
        return f"(?:{'|'.join(re.escape(choice.strip()) for choice in choices)})"
    return {"scope": r"[^()]+", "ticket": _TICKET, "phase": r"\S+", "track": r"\S+"}.get(name, _TEXT)
