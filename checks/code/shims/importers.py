"""The files that still import a module."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from activemd.checks.code.paths import folder_of, name_of, stem_of
from activemd.checks.code.shims import js_cause
from activemd.checks.code.shims.exemptions import is_package_file
from activemd.checks.code.shims.module import SourceModule, is_python_or_js
from activemd.checks.code.shims.python_text import join_dotted
from activemd.checks.code.shims.resolver import ImportResolver
from activemd.checks.code.shims.shape import EVERYTHING
from activemd.checks.code.sources import UnreadableSource

MAX_MODULES = 50
MAX_READ = 2_000


def find_importers(resolver: ImportResolver, paths: Sequence[str]) -> dict[str, list[str]]:
    """The files that import each of these modules, from one search of the repository.

    They only improve the fix in a finding, so past the limits above fewer are listed.
    """
    found: dict[str, list[str]] = {path: [] for path in paths[:MAX_MODULES]}
    names = set(map(_last_import_name, found)) - {""}
    if not names:
        return found
    languages = {path.endswith(".py") for path in found}
    files = filter(is_python_or_js, resolver.tree.mentioning(sorted(names)))
    for path in [path for path in files if path.endswith(".py") in languages][:MAX_READ]:
        with suppress(UnreadableSource):
            for target in _imported_files(resolver, path, names):
                if target in found:
                    found[target].append(path)
    return found


def takes_names(resolver: ImportResolver, importer: str, path: str, names: Sequence[str]) -> bool:
    """Whether an importer of the module at `path` takes one of these names from it. If in doubt, it does."""
    try:
        module = SourceModule(resolver.tree, importer)
        imports = module.imports()
    except UnreadableSource:
        return True
    taken = {each.name for each in imports if resolver.find(importer, each.module) == path}
    if module.is_python and any(
        resolver.find(importer, join_dotted(each.module, each.name)) == path for each in imports
    ):
        taken.add("")
    words = set(re.findall(r"[\w$]+", module.text))
    return EVERYTHING in taken or any(name in taken or ("" in taken and name in words) for name in names)


def _last_import_name(path: str) -> str:
    return name_of(folder_of(path)) if is_package_file(path) else stem_of(path)


def _imported_files(resolver: ImportResolver, path: str, names: set[str]) -> set[str | None]:
    """The files behind those of a file's imports that hold one of the names."""
    importer = SourceModule(resolver.tree, path)
    modules = importer.imported_modules() if importer.is_python or js_cause.may_import(importer.text, names) else ()
    return {resolver.find(path, module) for module in modules if any(name in module for name in names)}
