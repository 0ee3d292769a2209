"""Finds the modules that a change leaves only forwarding to others."""

import re
from collections import Counter
from contextlib import suppress
from functools import cached_property
from typing import Literal, NamedTuple

from activemd.checks.code.moves import Origins
from activemd.checks.code.paths import folder_of, is_test, stem_of
from activemd.checks.code.shims import exemptions
from activemd.checks.code.shims.module import SourceModule, is_python_or_js
from activemd.checks.code.shims.resolver import ImportResolver
from activemd.checks.code.shims.shape import EVERYTHING
from activemd.checks.code.shims.targets import (
    ForwardTarget,
    exports_submodules,
    import_names,
    is_public,
    picks_a_back_end,
    targets_of,
)
from activemd.checks.code.sources import UnreadableSource
from activemd.policy.change import Change, FileChange

# An edit that does neither of these leaves a module what it was, so the file is not read.
_IMPORTS = r"import|export|require"
_DEFINES = r"(?m)^(?:def|class|async|function|export|module\.exports)\b"


class Forwarder(NamedTuple):
    """A module that was `cut down` to forwarding, is `new` and only forwards, or has `declared` itself a shim.

    `targets` are the import names that it forwards to, if they are known.
    """

    path: str
    kind: Literal["cut down", "new", "declared"]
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
        if _is_exempt(file.path):
            return None
        module = SourceModule(self._change.after, file.path)
        found = self._new(module)
        return None if not found or self._only_moved(file, module, found) else found

    def _edited(self, file: FileChange) -> Forwarder | None:
        removed = file.diff.removed_text
        gained_import = bool(re.search(_IMPORTS, file.diff.added_text))
        lost_code = bool(re.search(_DEFINES, removed))
        if not (gained_import or lost_code) or _is_exempt(file.path):
            return None
        module = SourceModule(self._change.after, file.path)
        if module.only_forwards(with_wrappers=gained_import and bool(removed)):
            return self._now_only_forwards(module, removed)
        if gained_import and lost_code and module.says_it_is_a_shim:
            return None if self._before(module).says_it_is_a_shim else self._new(module)
        return None

    def _before(self, module: SourceModule) -> SourceModule:
        return SourceModule(self._change.before, module.path)

    def _now_only_forwards(self, module: SourceModule, removed: str) -> Forwarder | None:
        old = self._before(module)
        if old.shape.own_code:
            return self._cut_down(module, old, removed)
        return None if old.shape.only_forwards or old.says_it_is_a_shim else self._new(module)

    def _new(self, module: SourceModule) -> Forwarder | None:
        forwards = module.only_forwards(with_wrappers=module.says_it_is_deprecated or module.passes_calls_on)
        if not forwards and not module.says_it_is_a_shim:
            return None
        targets = targets_of(self._resolver, module)
        if exports_submodules(self._resolver, module) or (forwards and picks_a_back_end(module, targets)):
            return None
        if not forwards:
            return Forwarder(module.path, "declared")
        return self._found(module, "new", targets) if self._is_shim(module, targets) else None

    def _is_shim(self, module: SourceModule, targets: list[ForwardTarget]) -> bool:
        """Whether a new module that only forwards says that it is a shim, or has no other reason to forward."""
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
        return all(name.partition(".")[0] != own for name in import_names(self._resolver, targets))

    def _cut_down(self, module: SourceModule, old: SourceModule, removed: str) -> Forwarder | None:
        targets = targets_of(self._resolver, module)
        if exports_submodules(self._resolver, module) or not all(map(old.defines, module.shape.wrappers)):
            return None
        says_so = module.says_it_is_deprecated or module.mentions_compatibility
        gave_away = self._forwards_its_old_code(module, old, targets) and self._wraps_old_code(module, removed, targets)
        if picks_a_back_end(module, targets) or not (says_so or gave_away):
            return None
        return self._found(module, "cut down", targets) if targets or module.shape.lazy else None

    def _forwards_its_old_code(self, module: SourceModule, old: SourceModule, targets: list[ForwardTarget]) -> bool:
        """Whether new imports take the place of its code. Leftover imports do not count."""
        if all(target.file and exemptions.exposes_private_module(module.path, target.file) for target in targets):
            return False
        if exemptions.is_loaded_by_name(self._change.after, module.path):
            return False
        before = {(forward.module, forward.name) for forward in old.shape.forwards}
        return any(
            (forward.module, forward.name) not in before
            and (file or forward.name == EVERYTHING or old.defines(forward.name))
            for forward, file in targets
        )

    def _wraps_old_code(self, module: SourceModule, removed: str, targets: list[ForwardTarget]) -> bool:
        """Whether its wrappers call code that moved out of it, and not just a library or a helper."""
        files = {target.file for target in targets if target.file}
        if all(files and module.imports_name(wrapper) for wrapper in module.shape.wrappers):
            return True
        gained = "\n".join(self._change.by_path[file].diff.added_text for file in files & self._change.by_path.keys())
        return not _statements(removed).isdisjoint(_statements(gained))

    def _found(self, module: SourceModule, kind: Literal["cut down", "new"], targets: list[ForwardTarget]) -> Forwarder:
        line = min((target.forward.line for target in targets), default=1)
        return Forwarder(module.path, kind, import_names(self._resolver, targets), line)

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


def _statements(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n") if re.search(r"\w\W+\w", line) and not re.search(_IMPORTS, line)}


def _forwarded_modules(module: SourceModule) -> frozenset[str]:
    """The last part of each module that it forwards to, which a move leaves alone."""
    names = (each.module for each in module.shape.forwards)
    return frozenset(name.rpartition(".")[2] if module.is_python else stem_of(name) for name in names)


def _is_exempt(path: str) -> bool:
    return is_test(path) or exemptions.is_entry_point(path) or exemptions.is_type_declaration(path)


def _count_modules(targets: list[ForwardTarget]) -> int:
    return len({target.file or target.forward.module for target in targets})
