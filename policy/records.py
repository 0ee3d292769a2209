"""`dataclass`, `field` and `replace` for the modules that every hook loads.

Importing `dataclasses` and letting it compile our classes' methods takes longer than starting Python. These classes
share their methods instead. They are still dataclasses to that module, which is imported only when it asks for their
fields. They take the options `frozen`, `eq`, `repr` and `kw_only`, and `field` takes `default`, `default_factory`,
`compare` and `repr`. They inherit no fields.
"""

from __future__ import annotations

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

__all__ = ["Layout", "dataclass", "field", "layout_of", "replace"]


class _Field(dict[str, Any]):
    """The arguments of one call of `field`."""


class Layout:
    """The fields of one class: all their `names`, and those that are `compared` to tell whether two are equal."""

    def __init__(self, kind: type, options: dict[str, bool]) -> None:
        self._kind, self._options, self.names = kind, options, tuple(kind.__annotations__)
        stated = ((name, vars(kind)[name]) for name in self.names if name in vars(kind))
        self._fields = {name: each if isinstance(each, _Field) else _Field(default=each) for name, each in stated}
        self.compared = tuple(name for name in self.names if self._fields.get(name, _Field()).get("compare", True))
        self.positional, self.name_set = () if options.get("kw_only") else self.names, frozenset(self.names)
        self.defaults = {name: each["default"] for name, each in self._fields.items() if "default" in each}
        self.factories = {name: each["default_factory"] for name, each in self._fields.items() if "default" not in each}

    @cached_property
    def real(self) -> type:
        """A real dataclass with the same fields."""
        import dataclasses

        body: dict[str, Any] = {name: dataclasses.field(**each) for name, each in self._fields.items()}
        kind = type(self._kind.__name__, (), body | {"__annotations__": self._kind.__annotations__})
        return dataclasses.dataclass(**self._options)(kind)


def layout_of(record: Any) -> Layout:
    """The layout of such a class or of its instance."""
    layout: Layout = record._layout
    return layout


class _OfRealDataclass:
    """A class attribute that only `dataclasses` and `inspect` ask for."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> Any:
        import inspect

        real = layout_of(owner).real
        return inspect.signature(real) if self._name == "__signature__" else getattr(real, self._name)


def _init(self: Any, /, *values: Any, **named: Any) -> None:
    layout, state = self._layout, vars(self)
    state.update(layout.defaults, **dict(zip(layout.positional, values, strict=False)), **named)
    for name in layout.factories.keys() - state.keys():
        state[name] = layout.factories[name]()
    if state.keys() != layout.name_set or len(values) > len(layout.positional):
        layout.real(*values, **named)  # It raises the usual TypeError.


def _replace(record: Any, /, **changes: Any) -> Any:
    if not hasattr(record, "_layout"):
        import dataclasses

        return dataclasses.replace(record, **changes)
    if not changes.keys() <= record._layout.name_set:
        raise TypeError(f"{type(record).__name__} has no field {min(changes.keys() - record._layout.name_set)!r}")
    new, state = object.__new__(type(record)), vars(record) | changes
    # What a `cached_property` has stored is no field, and may not hold for the copy.
    vars(new).update(state if len(state) == len(record._layout.names) else {n: state[n] for n in record._layout.names})
    return new


def _compared(self: Any) -> list[Any]:
    return list(map(vars(self).get, self._layout.compared))


def _equals(self: Any, other: Any) -> Any:
    return _compared(self) == _compared(other) if type(other) is type(self) else NotImplemented


def _refuse_change(self: Any, name: str, *_: Any) -> None:
    from dataclasses import FrozenInstanceError

    raise FrozenInstanceError(f"cannot change field {name!r}")


def _make_record(kind: Any, **options: bool) -> Any:
    layout = Layout(kind, options)
    members = {"_layout": layout, "__init__": _init, "__replace__": _replace, "__match_args__": layout.positional}
    members |= {
        name: _OfRealDataclass(name) for name in ("__dataclass_fields__", "__dataclass_params__", "__signature__")
    }
    if options.get("eq", True):
        members |= {"__eq__": _equals, "__hash__": lambda self: hash(tuple(_compared(self)))}
    if options.get("repr", True):
        members["__repr__"] = lambda self: vars(layout.real)["__repr__"](self)
    if options.get("frozen"):
        members |= {"__setattr__": _refuse_change, "__delattr__": _refuse_change}
    for name, member in (members | layout.defaults).items():
        setattr(kind, name, member)
    for name in layout.factories:
        delattr(kind, name)
    return kind


if TYPE_CHECKING:
    from dataclasses import dataclass, field, replace
else:
    dataclass, field, replace = lambda **options: partial(_make_record, **options), _Field, _replace
