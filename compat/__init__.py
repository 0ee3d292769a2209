"""Keeps the public names of release c4f615a working from their old modules. No other code imports from here.

`moves` and `moved_names` say where each name went, `renames` which parameters and members have new names, and `members`
supplies those that are gone. The finder below makes the old modules importable, and `lookup` follows the tables. Where
that is not enough, `moved_names` points at an old-style version in one of the other modules here.

Every start runs this file, so it imports next to nothing.
"""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec, PathFinder

from activemd.compat.moves import MODULES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
    from typing import Any


class _OldModuleFinder:
    """Answers for the modules that have moved or lost a name."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        package, _, old = name.partition(".")
        if package != "activemd" or old not in MODULES:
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

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        if self._loader:
            return None
        from activemd.compat.lookup import MovedModule

        return MovedModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if self._loader:
            self._loader.exec_module(module)
        vars(module)["__getattr__"] = lambda name: _look_up(self._old, module, name)
        vars(module)["__dir__"] = lambda: sorted({*vars(module), *module.__all__})


def _look_up(old: str, module: ModuleType, name: str) -> Any:
    # Python itself asks for private names, and for a submodule before it imports that.
    if (name.startswith("_") and name != "__all__") or _is_submodule(module, name):
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
    from activemd.compat.lookup import look_up

    return look_up(old, module, name)


def _is_submodule(module: ModuleType, name: str) -> bool:
    folders = vars(module).get("__path__")
    return bool(folders and PathFinder.find_spec(f"{module.__name__}.{name}", folders))


# First, and not last: a module that still exists must be found here too, to answer for the names that have left it.
sys.meta_path.insert(0, _OldModuleFinder())
