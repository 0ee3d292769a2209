"""Keeps the public names of release c4f615a importable from their old modules. No other code imports from here.

`moves` says where each name went, and the finder below follows it. Where a name's parameters or members changed,
`moves` points at an old-style version in one of the other modules of this package.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from activemd.compat.moves import MODULES, NAMES

_PACKAGE = "activemd."


class _OldModuleFinder:
    """Answers for the modules that have moved or lost a name."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        old = name.removeprefix(_PACKAGE)
        if not (name.startswith(_PACKAGE) and (old in MODULES or old in NAMES)):
            return None
        spec = PathFinder.find_spec(name, path)
        # A folder that an upgrade left behind with only its `__pycache__` is no module.
        spec = spec if spec and spec.loader else ModuleSpec(name, None)
        spec.loader = _OldModuleLoader(old, spec.loader)  # type: ignore[assignment]
        return spec


class _OldModuleLoader:
    """Runs the module's file, if there still is one, and then lets the module look up the names that have left it."""

    def __init__(self, old: str, loader: Any) -> None:
        self._old, self._loader = old, loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if self._loader:
            self._loader.exec_module(module)
        vars(module)["__getattr__"] = lambda name: _look_up(self._old, module, name)


def _look_up(old: str, module: ModuleType, name: str) -> Any:
    moved = NAMES.get(old, {})
    if name in moved:
        place, _, new_name = moved[name].partition(":")
        return getattr(import_module(_PACKAGE + place), new_name or name)
    is_public = name == "__all__" or not name.startswith("_")
    if is_public and not _is_submodule(module, name):
        successor = import_module(_PACKAGE + MODULES[old]) if old in MODULES else module
        if name == "__all__":
            return [each for each in {**vars(module), **vars(successor), **moved} if not each.startswith("_")]
        if name in vars(successor):
            return getattr(successor, name)
    raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")


def _is_submodule(module: ModuleType, name: str) -> bool:
    """Whether `from package import name` is about to import a module, where the old module is now a package."""
    folders = vars(module).get("__path__")
    return bool(folders and PathFinder.find_spec(f"{module.__name__}.{name}", folders))


# First, and not last: a module that still exists must be found here too, to answer for the names that have left it.
sys.meta_path.insert(0, _OldModuleFinder())
