"""Which changed modules have become stand-ins for others."""

from __future__ import annotations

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
    """`targets` are the import names that it forwards to, if they are known."""

    path: str
    kind: Literal["cut down", "new", "declared"]
    targets: tuple[str, ...] = ()
    line: int = 1


class Forwarders:
    def __init__(self, change: Change, resolver: ImportResolver) -> None:
        self._change, self._resolver, self._origins = change, resolver, Origins(change)

    def judge(self, file: FileChange) -> Forwarder | None:
        if file.old:
            return self._edited(file)
        if _may_forward(file.path):
            return None
        module = SourceModule(self._change.after, file.path)
        found = self._new(module)
        return None if not found or self._only_moved(file, module, found) else found

    def _edited(self, file: FileChange) -> Forwarder | None:
        removed = file.diff.removed_text
        imports, lost_code = bool(re.search(_IMPORTS, file.diff.added_text)), bool(re.search(_DEFINES, removed))
        if not (imports or lost_code) or _may_forward(file.path):
            return None
        module = SourceModule(self._change.after, file.path)
        forwards = module.only_forwards(with_wrappers=imports and bool(removed))
        if not (forwards or (imports and lost_code and module.confesses)):
            return None
        old = SourceModule(self._change.before, file.path)
        if not forwards:
            return None if old.confesses else self._new(module)
        if old.shape.own_code:
            return self._cut_down(module, old, removed)
        return None if old.shape.only_forwards or old.confesses else self._new(module)

    def _new(self, module: SourceModule) -> Forwarder | None:
        forwards = module.only_forwards(with_wrappers=module.is_retired or module.passes_calls_on)
        if not forwards and not module.confesses:
            return None
        targets = targets_of(self._resolver, module)
        if exports_submodules(self._resolver, module) or (forwards and picks_a_back_end(module, targets)):
            return None
        if not forwards:
            return Forwarder(module.path, "declared")
        return self._found(module, "new", targets) if self._is_stand_in(module, targets) else None

    def _is_stand_in(self, module: SourceModule, targets: list[ForwardTarget]) -> bool:
        """For a new module that only forwards."""
        if module.confesses or (module.is_retired and (targets or module.shape.lazy)):
            return True
        modules = len({target.file or target.forward.module for target in targets})
        if modules == 1 and module.mentions_compatibility:
            return True
        path, tree = module.path, self._change.after
        if not targets or exemptions.is_barrel(path, module.text, modules):
            return False
        if not all(is_public(tree, path, target) for target in targets):
            return False
        if module.is_generated or exemptions.is_loaded_by_name(tree, path) or exemptions.is_facade(tree, path):
            return False
        return not exemptions.is_package_file(path) or self._is_emptied_package(module, targets)

    def _is_emptied_package(self, module: SourceModule, targets: list[ForwardTarget]) -> bool:
        """`shop/api/__init__.py` that picks a few names from `shop.core` is a public face."""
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
        says_so = module.is_retired or module.mentions_compatibility
        gave_away = self._gave_its_code_away(module, old, targets) and self._wraps_old_code(module, removed, targets)
        if picks_a_back_end(module, targets) or not (says_so or gave_away):
            return None
        return self._found(module, "cut down", targets) if targets or module.shape.lazy else None

    def _gave_its_code_away(self, module: SourceModule, old: SourceModule, targets: list[ForwardTarget]) -> bool:
        """Imports that are merely left over when the last definition goes do not forward it."""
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
        """Its wrappers stand for code that moved, and have not merely come to call a library or a helper."""
        files = {target.file for target in targets if target.file}
        if all(files and module.imports_name(wrapper) for wrapper in module.shape.wrappers):
            return True
        gained = "\n".join(self._change.by_path[file].diff.added_text for file in files & self._change.by_path.keys())
        return not _statements(removed).isdisjoint(_statements(gained))

    def _found(self, module: SourceModule, kind: Literal["cut down", "new"], targets: list[ForwardTarget]) -> Forwarder:
        line = min((target.forward.line for target in targets), default=1)
        return Forwarder(module.path, kind, import_names(self._resolver, targets), line)

    def _only_moved(self, file: FileChange, module: SourceModule, found: Forwarder) -> bool:
        for origin in filter(is_python_or_js, self._origins.of(file)):
            old = SourceModule(self._change.before, origin)
            if old.confesses or old.only_forwards(with_wrappers=True) or (found.kind == "declared" and file.moved_from):
                return True
        if found.kind == "new" and self._deleted[likeness := _likeness(module)]:
            self._deleted[likeness] -= 1
            return True
        return False

    @cached_property
    def _deleted(self) -> Counter[frozenset[str]]:
        """What the deleted forwarders forwarded, for renames that git did not see."""
        found: Counter[frozenset[str]] = Counter()
        for file in self._change.work:
            if file.old and not file.new and not file.moved_to and is_python_or_js(file.path):
                with suppress(UnreadableSource):
                    old = SourceModule(self._change.before, file.path)
                    if old.only_forwards(with_wrappers=False):
                        found[_likeness(old)] += 1
        return found


def _statements(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n") if re.search(r"\w\W+\w", line) and not re.search(_IMPORTS, line)}


def _likeness(module: SourceModule) -> frozenset[str]:
    """The last part of each module that it forwards to, which a move leaves alone."""
    names = (each.module for each in module.shape.forwards)
    return frozenset(name.rpartition(".")[2] if module.is_python else stem_of(name) for name in names)


def _may_forward(path: str) -> bool:
    return is_test(path) or exemptions.is_entry_point(path) or exemptions.is_type_declaration(path)
