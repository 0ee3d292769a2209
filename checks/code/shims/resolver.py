"""Which file of the repository an import means."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import cache, cached_property

from activemd.checks.code.paths import (
    folder_of,
    folders_above,
    is_file,
    is_fixture_or_artifact,
    is_project_root,
    join,
    name_of,
    stem_of,
)
from activemd.policy.tree import Tree


class ImportResolver:
    """Finds the file behind an import by looking beside and above the importing file. It never runs anything."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._roots = cache(self._find_roots)
        self._aliases: dict[str, list[tuple[str, str]]] = {}

    def find(self, importer: str, module: str) -> str | None:
        """The file, or None for a module that is not in the repository."""
        paths = self._python(importer, module) if importer.endswith(".py") else self._script(importer, module)
        return next((path for path in paths if path != importer and is_file(self.tree, path)), None)

    def find_anywhere(self, importer: str, module: str) -> str | None:
        """Like `find`, but also in the repository's other Python projects. That lists the whole tree once."""
        found, top = self.find(importer, module), module.partition(".")[0]
        if found or not importer.endswith(".py") or not top or top in sys.stdlib_module_names:
            return found
        paths = (path for root in self._projects.get(top, ()) for path in _python_files(root, module))
        return next((path for path in paths if path != importer and is_file(self.tree, path)), None)

    def is_own(self, importer: str, module: str) -> bool:
        """Whether a Python module is, or would be, inside one of the repository's packages."""
        top = module.partition(".")[0]
        if not top or self.find(importer, module):
            return True
        return any(is_file(self.tree, join(root, f"{top}/__init__.py")) for root in self._roots(folder_of(importer)))

    def import_name(self, path: str) -> str:
        """How other files import this one: a dotted name in Python, a path in JavaScript."""
        if not path.endswith(".py"):
            return join(folder_of(path), stem_of(path)).removesuffix("/index")
        root = next(each for each in folders_above(path) if name_of(each) == "src" or self._is_import_root(path, each))
        return path[len(root) :].lstrip("/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    def _is_import_root(self, path: str, folder: str) -> bool:
        if not folder or (is_project_root(self.tree, folder) and not self._is_package(folder)):
            return True
        below = join(folder, path[len(folder) :].lstrip("/").partition("/")[0])
        return self._is_package(below) and not self._is_package(folder) and "src" not in folder.split("/")

    def _is_package(self, folder: str) -> bool:
        return "__init__.py" in self.tree.names(folder)

    def _python(self, importer: str, module: str) -> Iterator[str]:
        name = module.lstrip(".")
        if level := len(module) - len(name):
            for folder in list(folders_above(importer))[level - 1 : level]:
                yield from _python_files(folder, name)
        elif name.partition(".")[0] not in sys.stdlib_module_names:
            for root in self._roots(folder_of(importer)):
                yield from _python_files(root, name)

    def _find_roots(self, folder: str) -> list[str]:
        """The folders that may be on `sys.path` when a file of this folder runs."""
        roots = [each for each in (folder, *folders_above(folder)) if not self._is_package(each) or each in ("", "src")]
        return [
            *roots,
            *(join(root, name) for root in roots for name in ("src", "lib") if name in self.tree.names(root)),
        ]

    @cached_property
    def _projects(self) -> dict[str, list[str]]:
        """The folders that hold each top-level Python package, by its name."""
        roots: dict[str, list[str]] = {}
        for path in self.tree.paths():
            if path.endswith("/__init__.py") and not is_fixture_or_artifact(path):
                root = folder_of(folder_of(path))
                if name_of(root) == "src" or is_project_root(self.tree, root):
                    roots.setdefault(name_of(folder_of(path)), []).append(root)
        return roots

    def _script(self, importer: str, module: str) -> Iterator[str]:
        from activemd.checks.code.shims.js_paths import aliases_in, candidates

        folder = folder_of(importer)
        if folder not in self._aliases:
            self._aliases[folder] = [alias for each in folders_above(importer) for alias in aliases_in(self.tree, each)]
        return candidates(importer, module, self._aliases[folder])


def _python_files(root: str, name: str) -> Iterator[str]:
    base = join(root, name.replace(".", "/"))
    yield join(base, "__init__.py")
    if name:
        yield f"{base}.py"
