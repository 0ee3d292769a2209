"""Every public name of release c4f615a imports from its old module, with its old parameters and members.

`released_names.txt` has one line for each name and each member of a class. A parameter with a default ends in `=`.
"""

import inspect
import sys
from importlib import import_module
from itertools import groupby
from pathlib import Path
from unittest import mock

import pytest

LINES = (Path(__file__).parent / "released_names.txt").read_text("utf-8").splitlines()
BY_MODULE = {module: list(lines) for module, lines in groupby(LINES, lambda line: line.partition(":")[0])}


def takes(function, parameters):
    """Whether every call that the old parameters allowed, by position or by name, still binds the same way."""
    now = inspect.signature(function)
    positional, keywords = parameters, []
    if stars := [at for at, name in enumerate(parameters) if name.startswith("*")]:
        positional, keywords = parameters[: stars[0]], parameters[stars[0] :]
    names = [name.rstrip("=") for name in positional]
    required = [name for name in (*positional, *keywords) if name.isidentifier()]
    try:
        now.bind(**dict.fromkeys(required))
        now.bind(**{name.rstrip("="): None for name in (*positional, *keywords) if not name.startswith("*")})
    except TypeError:
        return False
    variadic = {f"{'*' * (1 + (p.kind == p.VAR_KEYWORD))}{p.name}" for p in now.parameters.values()}
    wanted = {name for name in keywords if name.startswith("*") and name != "*"}
    return list(now.parameters)[: len(names)] == names and wanted <= variadic


def has_member(owner, name):
    """An attribute of the class, or one that its instances are given."""
    if hasattr(owner, name) or any(name in inspect.get_annotations(base) for base in owner.__mro__):
        return True
    starts = (inspect.unwrap(vars(base).get("__init__")) for base in owner.__mro__)
    return any(name in start.__code__.co_names for start in starts if inspect.isfunction(start))


def is_kept(line):
    place, opening, parameters = line.partition("(")
    module, _, path = place.partition(":")
    found = import_module(f"activemd.{module}")
    name, _, member = path.partition(".")
    if name and (not hasattr(found, name) or inspect.ismodule(getattr(found, name))):
        return False
    found = getattr(found, name) if name else found
    if member and not (hasattr(found, member) if opening else has_member(found, member)):
        return False
    return not opening or takes(getattr(found, member) if member else found, parameters[:-1].split())


@pytest.mark.parametrize("module", BY_MODULE)
def test_names_keep_their_place_and_parameters(module):
    assert [line for line in BY_MODULE[module] if not is_kept(line)] == []


@pytest.mark.parametrize(
    ("old", "kept"),
    [("a b=", True), ("a", True), ("b a", False), ("a= b=", False), ("a b= c=", False), ("a b= *rest", False)],
)
def test_a_changed_signature_is_noticed(old, kept):
    assert takes(lambda a, b=1: None, old.split()) is kept


def test_an_old_module_can_be_the_first_import(blank):
    done = blank.run(
        sys.executable, "-c", "from activemd.engine.library import *; print(is_written(Stated().contract), Library)"
    )
    assert (done.code, done.out.split()[:1]) == (0, ["False"]), done.err


def test_a_name_that_never_was_is_an_import_error():
    with pytest.raises(ImportError):
        from activemd.engine.library import Shelf  # noqa: F401


def test_patching_an_old_constant_reaches_the_code():
    from activemd.repo import snapshots

    usual = snapshots.LARGE_BYTES
    with mock.patch("activemd.repo.contents.LARGE_BYTES", 7):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("activemd.repo.contents.LARGE_BYTES", 8)
            assert snapshots.LARGE_BYTES == 8
        assert snapshots.LARGE_BYTES == 7
    assert usual == snapshots.LARGE_BYTES
