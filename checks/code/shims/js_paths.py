"""Where a JavaScript or TypeScript import may lead, by its own form and by the project's path aliases."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from activemd.checks.code.paths import SCRIPT_SUFFIXES, folders_above, is_file, join, suffix_of
from activemd.checks.code.sources import read_source
from activemd.policy.tree import Tree

# The start of an import, and the path that takes its place.
Alias = tuple[str, str]

_CONFIGS = ("tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json")


def aliases_in(tree: Tree, folder: str) -> list[Alias]:
    """The aliases that a folder's config sets by `paths` and `baseUrl`. With its comments, it may not be JSON."""
    aliases = []
    for name in (name for name in _CONFIGS if is_file(tree, join(folder, name))):
        text = read_source(tree, join(folder, name))
        base = re.search(r'(?m)^[^/\n]*"baseUrl"\s*:\s*"([^"]*)"', text)
        root = join(folder, base[1]) if base else folder
        aliases += [(start, join(root, to)) for start, to in re.findall(r'"([^"*]+)\*"\s*:\s*\[\s*"([^"*]*)\*"', text)]
        aliases += [("", root)] if base else []
    return aliases


def candidates(importer: str, module: str, aliases: list[Alias]) -> Iterator[str]:
    """The files to look for, the likeliest first."""
    folders = list(folders_above(importer))
    if module.startswith("."):
        bases = [join(folders[0], module)]
    else:
        bases = [join(to, module.removeprefix(start)) for start, to in aliases if module.startswith(start)]
    # Bundlers and frameworks set these up in files that would have to be run.
    if module.startswith(("@/", "~/", "#", "src/")):
        rest = module.lstrip("@~#/")
        bases += [join(folder, inner) for folder in folders for inner in (rest, f"src/{rest}")]
    for base in map(posixpath.normpath, bases):
        if base.partition("/")[0] != "..":
            yield from _files("" if base == "." else base)


def _files(base: str) -> Iterator[str]:
    if suffix_of(base) in (*SCRIPT_SUFFIXES, "vue", "svelte"):
        yield base
        # TypeScript imports `a.ts` as `./a.js`.
        base = base.rpartition(".")[0]
    for stem in filter(None, (base, join(base, "index"))):
        yield from (f"{stem}.{suffix}" for suffix in SCRIPT_SUFFIXES)
