"""Finds an old name in its new place, and gives it back the old names of its parameters and members.

It is imported only when a program uses an old name, so no class is changed for any other program.
"""

from __future__ import annotations

import inspect
import re
import sys
from collections.abc import Callable, Mapping
from functools import cache, wraps
from importlib import import_module
from operator import attrgetter
from types import ModuleType
from typing import Any

from activemd.compat.members import LOST_MEMBERS
from activemd.compat.moved_names import NAMES
from activemd.compat.moves import MODULES
from activemd.compat.renames import MEMBERS, PARAMETERS

_PACKAGE = "activemd."
_REPLACED: dict[tuple[str, str], list[Any]] = {}
_OWNERS = {re.sub(r"(:\w+)\..*", r"\1", place) for place in (*MEMBERS, *PARAMETERS, *LOST_MEMBERS)}


class MovedModule(ModuleType):
    """A module whose file is gone. Setting one of its names, as a test's patch does, sets it where it is now.

    Deleting the name takes the last setting back, since that is how patches end.
    """

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__"):
            return super().__setattr__(name, value)
        home, new_name = _new_home(self.__name__.removeprefix(_PACKAGE), name)
        _REPLACED.setdefault((self.__name__, name), []).append(getattr(home, new_name, None))
        return setattr(home, new_name, value)

    def __delattr__(self, name: str) -> None:
        if not (earlier := _REPLACED.get((self.__name__, name))):
            raise AttributeError(name)
        setattr(*_new_home(self.__name__.removeprefix(_PACKAGE), name), earlier.pop())


def look_up(old: str, module: ModuleType, name: str) -> Any:
    """What `name` was in the release's module `old`. `module` is what stands at that path now."""
    if name == "__all__":
        names = {**vars(module), **vars(import_module(_PACKAGE + MODULES[old])), **NAMES.get(old, {})}
        return [each for each in names if not each.startswith("_")]
    home, new_name = _new_home(old, name)
    if new_name not in vars(home):
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
    # A function can return instances of classes that the program never imports, so all loaded classes are restored.
    for owner in _OWNERS:
        if inspect.isclass(_loaded(owner)):
            _restore_class(owner)
    value, place = vars(home)[new_name], f"{home.__name__.removeprefix(_PACKAGE)}:{new_name}"
    return _with_keywords(value, PARAMETERS[place]) if inspect.isfunction(value) and place in PARAMETERS else value


def _new_home(old: str, name: str) -> tuple[ModuleType, str]:
    place, _, new_name = NAMES.get(old, {}).get(name, MODULES[old]).partition(":")
    return import_module(_PACKAGE + place), new_name or name


def _loaded(place: str) -> Any:
    """The value at `module:name`, if its module has been imported."""
    module, _, name = place.partition(":")
    return getattr(sys.modules.get(_PACKAGE + module), "__dict__", {}).get(name)


@cache
def _restore_class(place: str) -> None:
    """Add the old names to the class itself, so that `isinstance` and the instances that our code makes work too."""
    cls = _loaded(place)
    keywords = {key.rpartition(".")[2]: names for key, names in PARAMETERS.items() if key.startswith(f"{place}.")}
    if place in PARAMETERS:
        keywords |= dict.fromkeys(
            ("__new__", "_replace") if issubclass(cls, tuple) else ("__init__",), PARAMETERS[place]
        )
    for method, names in keywords.items():
        setattr(cls, method, _with_keywords(getattr(cls, method), names))
    for old, new in MEMBERS.get(place, {}).items():
        member = getattr(cls, new, None)
        setattr(cls, old, member if inspect.isfunction(member) else _alias(new))
    for name, member in vars(LOST_MEMBERS.get(place, object)).items():
        if not name.startswith("_"):
            setattr(cls, name, member)


def _alias(new: str) -> property:
    return property(attrgetter(new), lambda self, value: setattr(self, new, value))


def _with_keywords(function: Callable[..., Any], renamed: Mapping[str, str]) -> Callable[..., Any]:
    """The function under the signature that it had. `renamed` maps old parameter names to new ones."""

    @wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        return function(*args, **{renamed.get(key, key): value for key, value in keywords.items()})

    signature, old_names = inspect.signature(function), {new: old for old, new in renamed.items()}
    parameters = [each.replace(name=old_names.get(each.name, each.name)) for each in signature.parameters.values()]
    vars(call)["__signature__"] = signature.replace(parameters=parameters)
    return call
