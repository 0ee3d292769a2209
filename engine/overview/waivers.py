"""Groups waived findings by the OK that waived them."""

from collections.abc import Iterable
from typing import NamedTuple

from activemd.engine.report import Waived


class Waiver(NamedTuple):
    """One person's decision, however many findings and commits it covers. `verified` means that `author` signed it."""

    author: str
    reason: str
    verified: bool
    rules: tuple[str, ...]
    paths: tuple[str, ...]
    commits: tuple[str, ...]


def grouped(waived: Iterable[Waived]) -> list[Waiver]:
    """One waiver for each person and reason, the oldest first."""
    groups: dict[tuple[str, str], list[Waived]] = {}
    for each in waived:
        groups.setdefault((each.author, each.reason), []).append(each)
    return [
        Waiver(
            author,
            reason,
            all(each.verified for each in group),
            _distinct(each.finding.rule for each in group),
            _distinct(each.finding.path for each in group),
            _distinct(each.finding.commit for each in group),
        )
        for (author, reason), group in groups.items()
    ]


def _distinct(values: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))
