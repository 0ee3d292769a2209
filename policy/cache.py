"""Caches that are bounded by the size of their values, so that a long audit stays small."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

from activemd.policy.tree import Entry, Tree

Key = TypeVar("Key")
Value = TypeVar("Value")


class WeightedCache(Generic[Key, Value]):
    """Drops the least recently used values when their weights add up to more than `capacity`."""

    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._items: OrderedDict[Key, tuple[Value, int]] = OrderedDict()

    def get(self, key: Key) -> Value | None:
        if key not in self._items:
            return None
        self._items.move_to_end(key)
        return self._items[key][0]

    def put(self, key: Key, value: Value, weight: int) -> None:
        """Add a key that `get` did not find. The newest value stays, however heavy it is."""
        self._items[key] = (value, weight)
        self._room -= weight
        while self._room < 0 and len(self._items) > 1:
            self._room += self._items.popitem(last=False)[1][1]


class ParsedFiles(Generic[Value]):
    """Parses each version of a file once, going by its path and object id. `capacity` is in bytes of source."""

    def __init__(self, parse: Callable[[str, bytes], Value], capacity: int = 4 << 20) -> None:
        self._parse = parse
        self._known: WeightedCache[tuple[str, str], tuple[Value]] = WeightedCache(capacity)

    def has(self, path: str, entry: Entry) -> bool:
        return self._known.get((path, entry.id)) is not None

    def get(self, tree: Tree, path: str, entry: Entry) -> Value:
        """The parsed file. A file on disk has no object id, and is parsed each time."""
        if known := self._known.get((path, entry.id)):
            return known[0]
        data = tree.read(path) or b""
        value = self._parse(path, data)
        if entry.id:
            self._known.put((path, entry.id), (value,), len(data) + 1)
        return value
