"""Joins the git commands that fix findings, where they differ only in their paths."""

from __future__ import annotations

import re
from collections.abc import Iterable

# One argument, as `wording.shell_word` quotes it.
_WORD = r"""(?:\$?'[^']*'|"'"|[^\s'"&|#])+"""
_PATHS = rf"(?<= -- )({_WORD}(?: {_WORD})*)"


def joined(fixes: Iterable[str]) -> list[str]:
    """The fixes in their order, each once, with one command for all that differ only in the paths after `--`."""
    paths_by_rest: dict[tuple[str, ...], list[dict[str, None]]] = {}
    for fix in fixes:
        parts = re.split(_PATHS, fix) if fix.startswith("git ") and "printf" not in fix else [fix]
        lists = paths_by_rest.setdefault(tuple(parts[::2]), [{} for _ in parts[1::2]])
        for paths, words in zip(lists, parts[1::2], strict=True):
            paths.update(dict.fromkeys(re.findall(_WORD, words)))
    return [
        "".join(text + " ".join(paths) for text, paths in zip(rest, [*lists, {}], strict=True))
        for rest, lists in paths_by_rest.items()
    ]
