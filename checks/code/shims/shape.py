"""What a module is made of, in terms that Python and JavaScript share."""

from typing import Literal, NamedTuple

EVERYTHING = "*"


class Forward(NamedTuple):
    """One name taken from a module. `module` is as written, and `name` is empty for the module itself."""

    module: str
    name: str
    line: int


class ModuleShape(NamedTuple):
    """What a module forwards, and whether it has code of its own.

    `wrappers` name the functions and classes that only pass on. `lazy` means a forwarding `__getattr__`.
    """

    forwards: tuple[Forward, ...] = ()
    own_code: bool = False
    wrappers: tuple[str, ...] = ()
    lazy: bool = False
    choice: Literal["try", "if"] | None = None
    """How it picks between imports."""
    passes_props: bool = False
    """Whether its wrappers are all components."""

    @property
    def only_forwards(self) -> bool:
        return not self.own_code and bool(self.forwards or self.lazy)

    @property
    def is_empty(self) -> bool:
        return not (self.own_code or self.forwards or self.lazy)


class Reexport(NamedTuple):
    """A name that others can import from a module, though it comes from `origin`. EVERYTHING stands for a `*`."""

    name: str
    origin: Forward
    kind: Literal["name", "wrapper", "component"] = "name"


class ModuleNames(NamedTuple):
    """What others can import from a module. A wrapper is both `defined` and among the `reexports`.

    `needed` are the names that it would have to offer anyway: in Python all that it uses, and in TypeScript the
    types that its own code mentions. `declared` are those that Python marks as exported, by `__all__` or `a as a`.
    """

    defined: frozenset[str]
    reexports: tuple[Reexport, ...]
    needed: frozenset[str]
    declared: frozenset[str] = frozenset()
