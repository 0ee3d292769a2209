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

    @property
    def only_forwards(self) -> bool:
        return not self.own_code and bool(self.forwards or self.lazy)
