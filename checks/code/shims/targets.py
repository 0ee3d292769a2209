"""Where the names that a module forwards come from."""

from __future__ import annotations

import re
from typing import NamedTuple

from activemd.checks.code.paths import folder_of, name_of
from activemd.checks.code.shims.exemptions import exposes_private_module, is_below, is_package_file
from activemd.checks.code.shims.module import SourceModule
from activemd.checks.code.shims.python_text import join_dotted
from activemd.checks.code.shims.resolver import ImportResolver
from activemd.checks.code.shims.shape import EVERYTHING, Forward
from activemd.checks.code.sources import read_source
from activemd.policy.tree import Tree


class ForwardTarget(NamedTuple):
    """`file` is None outside the repository."""

    forward: Forward
    file: str | None


def targets_of(resolver: ImportResolver, module: SourceModule, *, with_modules: bool = False) -> list[ForwardTarget]:
    """A module that is imported whole forwards no name: that is how a registry loads its entries."""
    targets = []
    for forward in module.shape.forwards:
        file = resolver.find_anywhere(module.path, forward.module)
        inner = None
        if module.is_python and forward.name not in ("", EVERYTHING):
            inner = resolver.find_anywhere(module.path, join_dotted(forward.module, forward.name))
        whole = inner or not forward.name
        if not whole or ((inner or file) and (with_modules or module.shape.lazy or module.confesses)):
            targets.append(ForwardTarget(forward, inner or file))
    return targets


def exports_submodules(resolver: ImportResolver, module: SourceModule) -> bool:
    # A part may be compiled or generated, and so be missing from the repository.
    return is_package_file(module.path) and any(
        is_below(file, folder_of(module.path)) if file else _is_relative_child(forward.module)
        for forward, file in targets_of(resolver, module, with_modules=True)
    )


def picks_a_back_end(module: SourceModule, targets: list[ForwardTarget]) -> bool:
    """Among third-party packages in any way, or among its own modules by a test, such as one of the platform."""
    if any(target.file for target in targets):
        return module.shape.choice == "if" and not module.is_retired
    return module.shape.choice is not None


def is_public(tree: Tree, path: str, target: ForwardTarget) -> bool:
    """Those who import the module at `path` could as well import the target, which is in the repository."""
    file = target.file
    if not file or exposes_private_module(path, file) or is_below(file, path.rpartition(".")[0]):
        return False
    if name_of(file) == "__init__.py" and is_below(path, folder_of(file)):
        # A name that its own package does not spell out may be a compiled or optional part.
        name = target.forward.name
        return name == EVERYTHING or bool(re.search(rf"\b{re.escape(name)}\b", read_source(tree, file)))
    return True


def import_names(resolver: ImportResolver, targets: list[ForwardTarget]) -> tuple[str, ...]:
    """What to import in the module's place: the repository's own modules, if there are any."""
    own = [_longer(resolver.import_name(file), forward.module) for forward, file in targets if file]
    return tuple(dict.fromkeys(own or [target.forward.module for target in targets]))


def _longer(worked_out: str, written: str) -> str:
    """Only the import as written shows a namespace package above the name that the files suggest."""
    return written if written.endswith(f".{worked_out}") and not written.startswith(".") else worked_out


def _is_relative_child(module: str) -> bool:
    return module.startswith(".") and not module.startswith("..")
