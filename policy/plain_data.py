"""Turns a compiled contract or checkpoint into values that JSON can hold, and back.

Anything but a string, a number or None becomes a list: the name of its type, and then its parts. Only the types that
are listed here are ever built, so no stored text can run code.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import Any

from activemd.policy import contract as model
from activemd.policy.checkpoint import Checkpoint, Timestamp
from activemd.policy.errors import Problem, Source
from activemd.policy.paths import PathEntry, PathList
from activemd.policy.records import layout_of

_CLASSES = (
    *(model.Contract, model.Pointer, model.Settings, model.BannedWords, model.Scope, model.Track, model.Phase),
    *(model.Gate, model.Log, model.LogRow, model.SourceText, PathList, PathEntry, Source, Problem),
    *(Checkpoint, Timestamp, timedelta),
)
_BUILDERS: dict[str, Callable[..., object]] = {
    **{kind.__name__: kind for kind in _CLASSES},
    "tuple": lambda *items: items,
    "frozenset": lambda *items: frozenset(items),
    "dict": lambda *pairs: dict(pairs),
    "datetime": datetime.fromisoformat,
}


def to_data(value: object) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    return [type(value).__name__, *map(to_data, _parts(value))]


def from_data(data: Any) -> Any:
    """The value that `to_data` was given. Raises LookupError, TypeError or ValueError for other data."""
    return _BUILDERS[data[0]](*map(from_data, data[1:])) if isinstance(data, list) else data


def _parts(value: object) -> Iterable[object]:
    match value:
        case tuple() | frozenset():
            return value
        case dict():
            return value.items()
        case PathList():
            return value.entries, value.exceptions, value.source
        case timedelta():
            return value.days, value.seconds, value.microseconds
        case datetime():
            return [value.isoformat()]
    return (getattr(value, name) for name in layout_of(value).names)
