"""The files that still import a module."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from activemd.checks.code.paths import folder_of, name_of, stem_of
from activemd.checks.code.shims.exemptions import is_package_file
from activemd.checks.code.shims.module import SourceModule, is_python_or_js
from activemd.checks.code.shims.resolver import ImportResolver
from activemd.checks.code.sources import UnreadableSource

MAX_MODULES = 50
MAX_READ = 2_000


def find_importers(resolver: ImportResolver, paths: Sequence[str]) -> dict[str, list[str]]:
    """By module, from one search of the repository. It only improves a fix, so past its limits it lists fewer."""
    found: dict[str, list[str]] = {path: [] for path in paths[:MAX_MODULES]}
    words = {name_of(folder_of(path)) if is_package_file(path) else stem_of(path) for path in found} - {""}
    if not words:
        return found
    for path in list(filter(is_python_or_js, resolver.tree.mentioning(sorted(words))))[:MAX_READ]:
        with suppress(UnreadableSource):
            modules = (
                each for each in SourceModule(resolver.tree, path).imported_modules() if any(w in each for w in words)
            )
            for target in {resolver.find(path, module) for module in modules}:
                if target in found:
                    found[target].append(path)
    return found
