"""Turns listings into the path lists of a contract, and settles where an allowed and a frozen one overlap."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from activemd.policy.errors import Source
from activemd.policy.paths import PathEntry, PathList
from activemd.policy.reader.entries.listing import Doubt, Listing, allowed_lists
from activemd.policy.reader.text.labels import FROZEN


class AllowedIndex:
    """Allowed entries, sorted so that those inside a frozen entry are quickly found. Those of `wider` count too."""

    def __init__(self, listings: Iterable[Listing], wider: AllowedIndex | None = None) -> None:
        self._entries = sorted(entry for each in allowed_lists(listings) for entry in each.entries)
        self._wider = wider
        self._patterns = [entry.pattern for entry in self._entries]

    def inside(self, paths: PathList) -> list[PathEntry]:
        """The allowed entries that the list covers completely."""
        found = set(self._wider.inside(paths) if self._wider else ())
        for head, piece in {_literal_parts(entry.pattern) for entry in paths.entries}:
            first, end = (bisect_left(self._patterns, bound) for bound in (head, head + "\U0010ffff"))
            found.update(entry for entry in self._entries[first:end] if piece in entry.pattern)
        return sorted((entry for entry in found if covers(paths, entry)), key=lambda entry: (entry.source, entry))


def _literal_parts(pattern: str) -> tuple[str, str]:
    """What every path that the pattern covers starts with, and the longest piece that it holds."""
    pieces = [piece.strip("/") for piece in re.split(r"[*?]|\{.*\}", pattern)]
    return pieces[0], max(pieces, key=len)


def allowed_and_frozen(
    listings: Sequence[Listing], allowed: AllowedIndex
) -> tuple[tuple[PathList, ...], tuple[PathList, ...]]:
    """The allowed lists, and the frozen ones. One with `unless_allowed` leaves out the entries of `allowed`."""
    allowing = allowed_lists(listings)
    freezing = [each for each in listings if each.freezes and (each.entries or each.exceptions)]
    frozen = path_lists([*freezing, *_lone_exceptions(allowing)], allowed)
    return path_lists(allowing, allowed), frozen


def _lone_exceptions(allowing: list[Listing]) -> Iterator[Listing]:
    """A frozen list for exceptions with no entry under their label. They can only be meant for the wider lists."""
    labels = {each.label for each in allowing if each.entries}
    for listing in allowing:
        if listing.exceptions and listing.label not in labels:
            frozen = Listing(FROZEN, listing.source, listing.place, Doubt.NONE)
            frozen.entries = listing.exceptions
            yield frozen


def path_lists(listings: Sequence[Listing], allowed: AllowedIndex) -> tuple[PathList, ...]:
    """One list for each label. A frozen list with `unless_allowed` leaves out the allowed entries inside it."""
    by_label: dict[tuple[Source, bool], list[Listing]] = {}
    for listing in listings:
        by_label.setdefault((listing.label, listing.meaning.unless_allowed), []).append(listing)
    found: list[PathList] = []
    seen: set[frozenset[str]] = set()
    for (_, unless_allowed), same in by_label.items():
        paths = _merged(same)
        if unless_allowed:
            if (patterns := frozenset(paths.patterns())) in seen:
                continue
            seen.add(patterns)
            paths = _without_allowed(paths, allowed)
        if paths.entries or any(listing.says_none for listing in same):
            found += _split_off_named(paths)
    return tuple(found)


def _merged(listings: list[Listing]) -> PathList:
    entries = {entry.pattern: entry for listing in listings for entry in listing.entries}
    return PathList(entries.values(), [each for listing in listings for each in listing.exceptions], listings[0].source)


def _without_allowed(frozen: PathList, allowed: AllowedIndex) -> PathList:
    exceptions = [*frozen.exceptions, *allowed.inside(PathList(frozen.entries, (), frozen.source))]
    excepted = {each.pattern for each in exceptions}
    return PathList([entry for entry in frozen.entries if entry.pattern not in excepted], exceptions, frozen.source)


def _split_off_named(paths: PathList) -> list[PathList]:
    """The list, and a second one for entries inside its exceptions: `src/db/api.py` after `src/` except `src/db/`."""
    excepted = PathList(paths.exceptions, (), paths.source)
    named = dict.fromkeys(entry for entry in paths.entries if _is_named_inside(entry, excepted))
    if not named:
        return [paths]
    apart = PathList(named, (), paths.source)
    return [
        PathList([entry for entry in paths.entries if entry not in named], paths.exceptions, paths.source),
        PathList(named, [each for each in paths.exceptions if covers(apart, each)], paths.source),
    ]


def _is_named_inside(entry: PathEntry, excepted: PathList) -> bool:
    """Whether the entry has no wildcard, and lies inside a wider exception."""
    wider = excepted.match(entry.pattern)
    return bool(wider and wider.pattern != entry.pattern) and not re.search(r"[*?{]", entry.pattern.removesuffix("/**"))


def covers(paths: PathList, entry: PathEntry) -> bool:
    """Whether the list holds all that the entry does."""
    if paths.match(_sample(entry.pattern)) is None:
        return False
    folder = re.split(r"[*?{]", entry.pattern)[0]
    return not any(each.pattern.startswith((folder, "*")) for each in paths.exceptions)


@lru_cache(maxsize=4096)
def _sample(pattern: str) -> str:
    """A path that the pattern covers, with names that no other pattern spells."""
    anywhere = pattern.startswith("*") and "/" not in pattern
    glob = f"**/{pattern}" if anywhere else (pattern + "**" * pattern.endswith("/")).lstrip("/")
    return re.sub(r"[*?]", "\1", glob.replace("**", "*/*"))
