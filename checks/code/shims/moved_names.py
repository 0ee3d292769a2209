"""Finds the names that a change moves out of a module which keeps other code, and which goes on exporting them."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import takewhile
from typing import NamedTuple

from activemd.checks.code.paths import folder_of, is_test
from activemd.checks.code.shims import exemptions, self_declared
from activemd.checks.code.shims.forwarders import may_gain_wrappers
from activemd.checks.code.shims.module import SourceModule, cheap_tests, is_python_or_js
from activemd.checks.code.shims.resolver import ImportResolver
from activemd.checks.code.shims.shape import EVERYTHING, Forward, Reexport
from activemd.checks.code.shims.targets import ForwardTarget, import_names
from activemd.policy.change import Change, FileChange

_NEAR = 4
_CALLS = r"(?:return|=>)\s+(?:await )?(?:\w+\.)*(\w+)\([\w\s,.*=]*\)"
_RENDERS = r"(?:return|=>)\s+(?:\(\s*)?<([A-Z]\w*)\s+(?:\{|\w+=\{)"


class MovedNames(NamedTuple):
    """The names that `path` still exports at `line`, though the module with the import name `home` defines them.

    `is_used` means that a Python module has to go on importing one of them.
    """

    path: str
    line: int
    names: tuple[str, ...]
    home: str
    is_used: bool = False


class MovedNameFinder:
    """Judges the files of one change."""

    def __init__(self, change: Change, resolver: ImportResolver) -> None:
        self._change, self._resolver = change, resolver
        self._module = cache(lambda path: SourceModule(change.after, path))
        self._before = cache(lambda path: SourceModule(change.before, path))
        self._importers: dict[str, list[str]] = {}

    def judge(self, file: FileChange) -> list[MovedNames]:
        """The names that the file gives away and still exports, by their new module."""
        if not file.old or not self._gives_cause(file) or exemptions.is_never_a_shim(file.path):
            return []
        module = self._module(file.path)
        if module.only_forwards(with_wrappers=may_gain_wrappers(file)):
            return []
        by_home: dict[str, list[Reexport]] = {}
        for each in self._left_behind(module):
            if home := self._home_if_shim(module, each):
                by_home.setdefault(home, []).append(each)
        return [
            MovedNames(
                file.path,
                min(each.origin.line for each in found),
                tuple(dict.fromkeys(each.name for each in found)),
                import_names(self._resolver, [ForwardTarget(found[0].origin, home)], module.text)[0],
                module.is_python and any(each.name in module.names.needed for each in found),
            )
            for home, found in by_home.items()
        ]

    def _home_if_shim(self, module: SourceModule, export: Reexport) -> str | None:
        """The file that the name moved to, unless the module has a reason of its own to offer it."""
        near, own = _remarks_near(module, export), _remarks_on(module, export)
        admits = self_declared.says_it_serves_old_importers(own)
        states_it = admits or self_declared.says_names_have_moved(near)
        says_so = states_it or self_declared.hints_at_an_old_path(near)
        is_offered = (admits or self._is_newly_declared(module, export.name)) if module.is_python else says_so
        if export.name in module.names.needed and not is_offered:
            return None
        if not says_so and (self_declared.says_importing_registers(near) or self_declared.mentions_registration(own)):
            return None
        home = self._home(module.path, export, says_so)
        if not home or self._is_public_face(module.path, home, says_so):
            return None
        if not states_it and exemptions.exposes_private_module(module.path, home):
            return None
        return home if admits or not self._is_unused_import(module, export) else None

    def _is_newly_declared(self, module: SourceModule, name: str) -> bool:
        """Whether the change marks the name as exported. An older entry of `__all__` is the module's interface."""
        return name in module.names.declared and name not in self._before(module.path).names.declared

    def _is_unused_import(self, module: SourceModule, export: Reexport) -> bool:
        """Whether a Python script merely has the name in an import's list, and no file takes it from there."""
        path = module.path
        if not (
            module.is_python and export.kind == "name" and exemptions.is_script(self._change.after, path, module.text)
        ):
            return False
        if len(re.findall(rf"\b{export.name}\b", re.sub("#.*", "", module.text))) != 1:
            return False
        from activemd.checks.code.shims.importers import find_importers, takes_names

        if path not in self._importers:
            self._importers |= find_importers(self._resolver, [path])
        return not any(takes_names(self._resolver, user, path, [export.name]) for user in self._importers[path])

    def _gives_cause(self, file: FileChange) -> bool:
        """Whether the diff takes a definition away, and has that name or a `*` in something like an import."""
        tests, removed, added = cheap_tests(file.path), file.diff.removed_text, file.diff.added_text
        if not (removed and added):
            return False
        if (lost := tests.names_defined_in(removed)) and (lost | {EVERYTHING}) & tests.names_forwarded_in(added):
            return True
        return self._may_wrap(file)

    def _may_wrap(self, file: FileChange) -> bool:
        """Whether an added line passes on to what another file gained: a component, or a namesake of a function."""
        added = file.diff.added_text
        if not ("import" in added or "require" in added):
            return False
        called = set(re.findall(_CALLS, added))
        called |= {name for name, alias in re.findall(r"\b(\w+) as (\w+)", added) if alias in called}
        elements = set(re.findall(_RENDERS, added))
        moved = {name for name in called | elements if self._gainers(name, file.path)}
        return bool(
            moved and moved & (elements | cheap_tests(file.path).names_defined_in(self._module(file.path).text))
        )

    @cached_property
    def _gained(self) -> dict[str, list[str]]:
        """The files whose added lines seem to define each name."""
        files: dict[str, list[str]] = {}
        for file in self._change.work:
            if file.new and file.new.is_file and is_python_or_js(file.path) and not is_test(file.path):
                for name in cheap_tests(file.path).names_defined_in(file.diff.added_text):
                    files.setdefault(name, []).append(file.path)
        return files

    def _gainers(self, name: str, path: str) -> list[str]:
        """The other files of the same language that gained a definition of the name."""
        files = self._gained.get(name, ())
        return [each for each in files if each != path and each.endswith(".py") == path.endswith(".py")]

    def _left_behind(self, module: SourceModule) -> Iterator[Reexport]:
        """The re-exports of names that the old version defined."""
        old, new = self._before(module.path).names, module.names
        # An old wrapper or empty subclass may just give way to what it wrapped.
        had = old.defined - {
            each.name for each in old.reexports if each.name in new.defined or not self._gainers(each.name, module.path)
        }
        gone = had - new.defined - {each.name for each in new.reexports} - {"default"}
        for each in new.reexports:
            if each.name == EVERYTHING:
                public = sorted(name for name in gone if not (module.is_python and name.startswith("_")))
                yield from (Reexport(name, each.origin._replace(name=name)) for name in public)
            elif each.name in had and (each.kind != "name" or each.name not in new.defined):
                yield each

    def _home(self, path: str, export: Reexport, says_so: bool) -> str | None:
        """The file that now defines what `path` exports, if the definition went there."""
        name = export.origin.name or export.name
        home = self._defining_file(path, export.origin, name)
        is_renamed = name not in (export.name, "default")
        if says_so or (export.kind == "name" and not is_renamed):
            return home
        # A constant may take another's value, and a function may come to call a helper.
        return home if home in self._gainers(name, path) and not (export.kind == "wrapper" and is_renamed) else None

    def _defining_file(self, path: str, origin: Forward, name: str) -> str:
        """The file that an import of `path` names, or else one behind it that gained the definition. Empty if none."""
        named = self._resolver.find_anywhere(path, origin.module) if origin.module else None
        if named and (not origin.name or self._module(named).defines(name)):
            return named
        homes = (each for each in self._gainers(name, path) if _may_lead_to(origin.module, named, each))
        public = (each for each in homes if not exemptions.exposes_private_module(path, each))
        return next((each for each in public if name != "default" and self._module(each).defines(name)), "")

    def _is_public_face(self, path: str, home: str, says_so: bool) -> bool:
        """Whether `path` remains the right place to import from."""
        tree = self._change.after
        if exemptions.is_package_file(path) and exemptions.is_below(home, folder_of(path)):
            return True
        return not says_so and (
            exemptions.is_below(home, path.rpartition(".")[0])
            or exemptions.is_loaded_by_name(tree, path)
            or exemptions.is_facade(tree, path)
            or exemptions.is_sample(path)
            or self._module(path).is_generated
        )


def _remarks_near(module: SourceModule, export: Reexport) -> str:
    """The comments and warnings around a re-export."""
    line = export.origin.line
    near = "\n".join(module.text.split("\n", line + _NEAR)[max(line - 1 - _NEAR, 0) : line + _NEAR])
    return "\n".join(re.findall(r"(?m)(?:#|//|/\*|^ *\*|[\"']{3}|warn\w*\().*", near))


def _remarks_on(module: SourceModule, export: Reexport) -> str:
    """The comments on just this re-export: those right above it, on its first line, and on any line with the name."""
    lines, start = module.text.split("\n"), export.origin.line - 1
    above = list(takewhile(lambda line: re.match(r"\s*(?:#|//|/?\*)", line), reversed(lines[:start])))
    named = (line for line in lines if export.name in line and export.name in re.findall(r"[\w$]+", line))
    beside = (found[0] for line in (lines[start], *named) if (found := re.search(r"(?:#|//|/\*).*", line)))
    return "\n\n".join(["\n".join(reversed(above)), *beside])


def _may_lead_to(module: str, named: str | None, file: str) -> bool:
    """Whether an import may reach the file: through the barrel that it names, or as a package of the workspace."""
    if named:
        return exemptions.is_package_file(named) and exemptions.is_below(file, folder_of(named))
    return not module or re.split(r"[./-]", module)[-1] in re.split(r"[./-]", file)
