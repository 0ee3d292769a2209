"""Finds an old name in its new place, and gives it back the old names of its parameters and members.

It is imported only when a program uses an old name, so no class is changed for any other program.
"""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Mapping
from functools import cache, wraps
from importlib import import_module
from operator import attrgetter
from types import ModuleType
from typing import Any

from activemd.compat.moves import MODULES, NAMES
from activemd.compat.renames import MEMBERS, PARAMETERS

_PACKAGE = "activemd."


def look_up(old: str, module: ModuleType, name: str) -> Any:
    """What `name` was in the release's module `old`. `module` is what stands at that path now."""
    moved, successor = NAMES.get(old, {}), MODULES.get(old, old)
    if name == "__all__":
        names = {**vars(module), **vars(import_module(_PACKAGE + successor)), **moved}
        return [each for each in names if not each.startswith("_")]
    place, _, new_name = moved.get(name, successor).partition(":")
    if (new_name or name) not in vars(import_module(_PACKAGE + place)):
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
    # A function can return instances of classes that the program never imports, so all loaded classes are restored.
    for each in filter(_is_loaded_class, {**MEMBERS, **PARAMETERS}):
        _restored(each.partition(":")[0], each.partition(":")[2].partition(".")[0])
    return _restored(place, new_name or name)


def _is_loaded_class(place: str) -> bool:
    module, _, name = place.partition(":")
    loaded = sys.modules.get(_PACKAGE + module)
    return loaded is not None and inspect.isclass(vars(loaded).get(name.partition(".")[0]))


@cache
def _restored(module: str, name: str) -> Any:
    """A function that takes its old keywords, or a class that has been given its old names, or any other value."""
    place, value = f"{module}:{name}", vars(sys.modules[_PACKAGE + module])[name]
    if inspect.isclass(value):
        _restore_class(value, place)
    return _with_keywords(value, PARAMETERS[place]) if inspect.isfunction(value) and place in PARAMETERS else value


def _restore_class(cls: type, place: str) -> None:
    """Add the old names to the class itself, so that `isinstance` and the instances that our code makes work too."""
    keywords = {key.rpartition(".")[2]: names for key, names in PARAMETERS.items() if key.startswith(f"{place}.")}
    if place in PARAMETERS:
        keywords |= dict.fromkeys(
            ("__new__", "_replace") if issubclass(cls, tuple) else ("__init__",), PARAMETERS[place]
        )
    for method, names in keywords.items():
        setattr(cls, method, _with_keywords(getattr(cls, method), names))
    for old, new in MEMBERS.get(place, {}).items():
        member = getattr(cls, new, None)
        setattr(cls, old, member if inspect.isfunction(member) else property(attrgetter(new)))


def _with_keywords(function: Callable[..., Any], renamed: Mapping[str, str]) -> Callable[..., Any]:
    """The function under the signature that it had. `renamed` maps old parameter names to new ones."""

    @wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        return function(*args, **{renamed.get(key, key): value for key, value in keywords.items()})

    signature, old_names = inspect.signature(function), {new: old for old, new in renamed.items()}
    parameters = [each.replace(name=old_names.get(each.name, each.name)) for each in signature.parameters.values()]
    vars(call)["__signature__"] = signature.replace(parameters=parameters)
    return call
