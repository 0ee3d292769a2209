"""Finds the modules that a change leaves only forwarding to others."""

import re
from collections import Counter
from contextlib import suppress
from functools import cached_property
from typing import Literal, NamedTuple

from activemd.checks.code.moves import Origins
from activemd.checks.code.paths import folder_of, stem_of
from activemd.checks.code.shims import exemptions, js_cause, self_declared
from activemd.checks.code.shims.module import SourceModule, cheap_tests, is_python_or_js
from activemd.checks.code.shims.resolver import ImportResolver
from activemd.checks.code.shims.shape import EVERYTHING
from activemd.checks.code.shims.targets import (
    ForwardTarget,
    exists_to_register,
    exports_submodules,
    import_names,
    is_public,
    picks_a_back_end,
    targets_of,
)
from activemd.checks.code.sources import UnreadableSource
from activemd.policy.change import Change, FileChange


class Forwarder(NamedTuple):
    """A module that was `cut down` to forwarding or `emptied`, is `new` and only forwards, or `declared` itself a shim.

    `targets` are the import names that it forwards to, if they are known.
    """

    path: str
    kind: Literal["cut down", "new", "declared", "emptied"]
    targets: tuple[str, ...] = ()
    line: int = 1


class Forwarders:
    """Judges the files of one change."""

    def __init__(self, change: Change, resolver: ImportResolver) -> None:
        self._change, self._resolver, self._origins = change, resolver, Origins(change)

    def judge(self, file: FileChange) -> Forwarder | None:
        """The shim that the change makes of this file. None if it is no shim, or was one before."""
        if file.old:
            return self._edited(file)
        if exemptions.is_never_a_shim(file.path):
            return None
        module = SourceModule(self._change.after, file.path)
        found = self._new(module)
        return None if not found or self._only_moved(file, module, found) else found

    def _edited(self, file: FileChange) -> Forwarder | None:
        removed, added = file.diff.removed_text, file.diff.added_text
        gained_import = _may_import(added)
        lost_code = bool(cheap_tests(file.path).names_defined_in(removed))
        may_wrap = may_gain_wrappers(file)
        gained_excuse = bool(removed) and self_declared.has_clue(added)
        # Any other edit leaves a module what it was, so the file is not read.
        if not (gained_import or lost_code or may_wrap or gained_excuse) or exemptions.is_never_a_shim(file.path):
            return None
        module = SourceModule(self._change.after, file.path)
        if module.only_forwards(with_wrappers=may_wrap):
            return self._now_only_forwards(module, removed)
        if (lost_code or gained_excuse) and module.is_empty:
            return self._emptied(module)
        lost_much = len(removed) > (len(module.text) - len(added)) / 2
        if ((gained_import and lost_code) or (gained_excuse and lost_much)) and module.says_it_is_a_shim:
            return None if self._before(module).says_it_is_a_shim else self._new(module)
        return None

    def _emptied(self, module: SourceModule) -> Forwarder | None:
        """A module that lost all its code, if it says that it stays for its importers, or still has some."""
        tree, path = self._change.after, module.path
        holds_a_package = exemptions.is_package_file(path) and len(tree.names(folder_of(path))) > 1
        if holds_a_package or exemptions.is_loaded_by_name(tree, path) or not self._before(module).shape.own_code:
            return None
        from activemd.checks.code.shims.importers import find_importers

        # An empty `__init__.py` is the usual one.
        is_kept = module.says_it_is_kept or (
            stem_of(path) != "__init__" and find_importers(self._resolver, [path])[path]
        )
        return Forwarder(path, "emptied") if is_kept else None

    def _before(self, module: SourceModule) -> SourceModule:
        return SourceModule(self._change.before, module.path)

    def _now_only_forwards(self, module: SourceModule, removed: str) -> Forwarder | None:
        old = self._before(module)
        if old.shape.own_code:
            return self._cut_down(module, old, removed)
        return None if old.shape.only_forwards or old.says_it_is_a_shim else self._new(module)

    def _new(self, module: SourceModule) -> Forwarder | None:
        forwards = module.only_forwards(with_wrappers=False) or (
            module.may_only_forward(with_wrappers=True)
            and (module.passes_calls_on or module.says_it_is_deprecated or module.says_it_is_an_old_path)
            and module.only_forwards(with_wrappers=True)
        )
        if not forwards and not module.says_it_is_a_shim:
            return None
        targets = targets_of(self._resolver, module)
        if exports_submodules(self._resolver, module) or (forwards and picks_a_back_end(module, targets)):
            return None
        if not forwards:
            registers = module.says_it_registers and not module.says_it_is_an_old_path
            return None if registers else Forwarder(module.path, "declared")
        return self._found(module, "new", targets) if self._is_shim(module, targets) else None

    def _is_shim(self, module: SourceModule, targets: list[ForwardTarget]) -> bool:
        """Whether a new module that only forwards says that it is a shim, or has no other reason to forward."""
        if module.says_it_is_an_old_path and (targets or module.shape.lazy):
            return True
        if exists_to_register(self._change.after, module, targets) or _is_private_face(module, targets):
            return False
        if module.says_it_is_a_shim or (module.says_it_is_deprecated and (targets or module.shape.lazy)):
            return True
        if _count_modules(targets) == 1 and module.mentions_compatibility:
            return True
        return bool(targets) and not self._has_reason_to_forward(module, targets)

    def _has_reason_to_forward(self, module: SourceModule, targets: list[ForwardTarget]) -> bool:
        path, tree = module.path, self._change.after
        return (
            exemptions.is_barrel(path, module.text, _count_modules(targets))
            or not all(is_public(tree, path, target) for target in targets)
            or module.is_generated
            or exemptions.is_sample(path)
            or exemptions.is_loaded_by_name(tree, path)
            or exemptions.is_facade(tree, path)
            or (exemptions.is_package_file(path) and not self._is_emptied_package(module, targets))
        )

    def _is_emptied_package(self, module: SourceModule, targets: list[ForwardTarget]) -> bool:
        """Whether a package holds only a forwarding `__init__.py` or `index`.

        One that picks a few names from its own project, as `shop.api` does from `shop.core`, is a public interface.
        """
        if len(self._change.after.names(folder_of(module.path))) > 1:
            return False
        if not module.is_python or any(target.forward.name == EVERYTHING for target in targets):
            return True
        own = self._resolver.import_name(module.path).partition(".")[0]
        return all(name.partition(".")[0] != own for name in import_names(self._resolver, targets, module.text))

    def _cut_down(self, module: SourceModule, old: SourceModule, removed: str) -> Forwarder | None:
        targets = targets_of(self._resolver, module)
        if exports_submodules(self._resolver, module) or not all(map(old.defines, module.shape.wrappers)):
            return None
        if picks_a_back_end(module, targets) or not (targets or module.shape.lazy):
            return None
        if not module.says_it_is_an_old_path:
            if module.says_it_registers or _is_private_face(module, targets):
                return None
            hints = module.says_it_is_deprecated or module.mentions_compatibility
            if not (hints or self._gave_its_code_away(module, old, removed, targets)):
                return None
        return self._found(module, "cut down", targets)

    def _gave_its_code_away(
        self, module: SourceModule, old: SourceModule, removed: str, targets: list[ForwardTarget]
    ) -> bool:
        if exemptions.is_loaded_by_name(self._change.after, module.path):
            return False
        if module.shape.passes_props:
            return all(target.file for target in targets)
        return _forwards_its_old_code(old, targets) and self._wraps_old_code(module, removed, targets)

    def _wraps_old_code(self, module: SourceModule, removed: str, targets: list[ForwardTarget]) -> bool:
        """Whether its wrappers call code that moved out of it, and not just a library or a helper."""
        files = {target.file for target in targets if target.file}
        if all(files and module.imports_name(wrapper) for wrapper in module.shape.wrappers):
            return True
        gained = "\n".join(self._change.by_path[file].diff.added_text for file in files & self._change.by_path.keys())
        return not _statements(removed).isdisjoint(_statements(gained))

    def _found(self, module: SourceModule, kind: Literal["cut down", "new"], targets: list[ForwardTarget]) -> Forwarder:
        line = min((target.forward.line for target in targets), default=1)
        return Forwarder(module.path, kind, import_names(self._resolver, targets, module.text), line)

    def _only_moved(self, file: FileChange, module: SourceModule, found: Forwarder) -> bool:
        """Whether the new file is a shim that stood at another path before."""
        for origin in filter(is_python_or_js, self._origins.of(file)):
            old = SourceModule(self._change.before, origin)
            if (
                old.says_it_is_a_shim
                or old.only_forwards(with_wrappers=True)
                or (found.kind == "declared" and file.moved_from)
            ):
                return True
        if found.kind == "new" and self._deleted_forwarders[key := _forwarded_modules(module)]:
            self._deleted_forwarders[key] -= 1
            return True
        return False

    @cached_property
    def _deleted_forwarders(self) -> Counter[frozenset[str]]:
        """What the deleted forwarders forwarded, for renames that git did not see."""
        found: Counter[frozenset[str]] = Counter()
        for file in self._change.work:
            if file.old and not file.new and not file.moved_to and is_python_or_js(file.path):
                with suppress(UnreadableSource):
                    old = SourceModule(self._change.before, file.path)
                    if old.only_forwards(with_wrappers=False):
                        found[_forwarded_modules(old)] += 1
        return found


def _forwards_its_old_code(old: SourceModule, targets: list[ForwardTarget]) -> bool:
    """Whether new imports take the place of the old version's code. Leftover imports do not count."""
    before = {(forward.module, forward.name) for forward in old.shape.forwards}
    return any(
        (forward.module, forward.name) not in before
        and (file or forward.name == EVERYTHING or old.defines(forward.name))
        for forward, file in targets
    )


def _statements(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n") if re.search(r"\w\W+\w", line) and not _may_import(line)}


def _forwarded_modules(module: SourceModule) -> frozenset[str]:
    """The last part of each module that it forwards to, which a move leaves alone."""
    names = (each.module for each in module.shape.forwards)
    return frozenset(name.rpartition(".")[2] if module.is_python else stem_of(name) for name in names)


def may_gain_wrappers(file: FileChange) -> bool:
    """Whether an edit may have made wrappers of definitions. One that it did not touch is the module's own code."""
    added = file.diff.added_text
    calls_an_import = _may_import(added) and re.search(r"\w(?<!require)[(<]|extends ", added)
    passes_props = not file.path.endswith(".py") and js_cause.may_pass_props(added)
    return bool(file.diff.removed_text and (calls_an_import or passes_props))


def _may_import(text: str) -> bool:
    return "import" in text or "export" in text or "require" in text


def _is_private_face(module: SourceModule, targets: list[ForwardTarget]) -> bool:
    private = (each.file and exemptions.exposes_private_module(module.path, each.file) for each in targets)
    return bool(targets) and all(private)


def _count_modules(targets: list[ForwardTarget]) -> int:
    return len({target.file or target.forward.module for target in targets})
