"""Makes up paths that a pattern covers, to find out whether it reaches into other patterns or beyond them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, product

from activemd.policy.paths import alternatives
from activemd.policy.tree import Tree

Glob = tuple[str, ...]
"""A glob's segments, from the root. `**` is any number of folders."""

# A character of private use, so that only a wildcard matches what stands for one.
_FILLER = "\ue000"
_MOST_OVERLAPS = 8


def globs_of(pattern: str, tree: Tree) -> list[Glob]:
    """The files that a pattern covers. A name with a dot, or that of a file in the tree, is taken for no folder."""
    return [glob for text in alternatives(pattern) if text for glob in _globs(text, tree)]


def _globs(text: str, tree: Tree) -> Iterator[Glob]:
    glob = tuple(filter(None, text.split("/")))
    entry = tree.entry("/".join(glob))
    if text.endswith("/") or (entry and entry.is_folder):
        yield (*glob, "**", "*")
    elif glob[-1] == "**":
        yield (*glob, "*")
    elif "*" in glob[-1] or "?" in glob[-1]:
        yield glob if "/" in text else ("**", *glob)
    else:
        yield glob
        yield from () if entry or "." in glob[-1] else [(*glob, "**", "*")]


def overlaps(these: Iterable[Glob], those: Iterable[Glob]) -> list[Glob]:
    """Globs for paths that both sides cover. There is at least one if there is any such path."""
    return [each for one, other in product(these, those) for each in _common(one, other, "**", _common_names)]


def samples(globs: Iterable[Glob]) -> list[str]:
    """Paths that these globs cover: a deep one and a shallow one for each."""
    texts = ("/".join(glob).replace("**/", folders) for glob in globs for folders in ("*/*/", ""))
    return list(dict.fromkeys(text.replace("*", _FILLER * 3).replace("?", _FILLER) for text in texts))


def _common_names(one: str, other: str) -> list[str]:
    return ["".join(each) for each in _common(one, other, "*", _common_character)]


def _common_character(one: str, other: str) -> list[str]:
    return [other] if one in ("?", other) else [one] if other == "?" else []


def _common(one: Sequence[str], other: Sequence[str], star: str, join: Callable[[str, str], list[str]]) -> list[Glob]:
    """Some sequences that match both, where `star` matches any run of items and `join` tells what two items share."""
    # By the two positions, the answers for what is left from there.
    rests: dict[tuple[int, int], list[Glob]] = {(len(one), len(other)): [()]}

    def ways(i: int, j: int) -> Iterator[Glob]:
        a, b = one[i] if i < len(one) else "", other[j] if j < len(other) else ""
        after_a, after_b = rests.get((i + 1, j), []), rests.get((i, j + 1), [])
        if a == b == star:
            yield from (rest if rest[:1] == (star,) else (star, *rest) for rest in (*after_a, *after_b))
        elif star in (a, b):
            item, ended, goes_on = (b, after_a, after_b) if a == star else (a, after_b, after_a)
            yield from (*ended, *((item, *rest) for rest in goes_on))
        elif both := rests.get((i + 1, j + 1)):
            yield from ((item, *rest) for item in join(a, b) for rest in both)

    for place in islice(product(range(len(one), -1, -1), range(len(other), -1, -1)), 1, None):
        rests[place] = list(dict.fromkeys(ways(*place)))[:_MOST_OVERLAPS]
    return rests[0, 0]
