"""Where the names that a module forwards come from."""

import re
from typing import NamedTuple

from activemd.checks.code.paths import folder_of, name_of
from activemd.checks.code.shims.exemptions import exposes_private_module, is_below, is_package_file
from activemd.checks.code.shims.module import SourceModule
from activemd.checks.code.shims.python_text import join_dotted
from activemd.checks.code.shims.resolver import ImportResolver
from activemd.checks.code.shims.self_declared import mentions_registration
from activemd.checks.code.shims.shape import EVERYTHING, Forward
from activemd.checks.code.sources import read_source
from activemd.policy.tree import Tree
from activemd.policy.words import shims as vocabulary


class ForwardTarget(NamedTuple):
    """A forwarded name and the file that it comes from, which is None outside the repository."""

    forward: Forward
    file: str | None


def targets_of(resolver: ImportResolver, module: SourceModule, *, with_modules: bool = False) -> list[ForwardTarget]:
    """The names that the module forwards, each with its file.

    A module that is imported whole is left out, since that is how a registry loads its entries. It counts
    `with_modules`, and if the importing module is lazy, or calls itself a shim or an old path.
    """
    targets = []
    for forward in module.shape.forwards:
        file = resolver.find_anywhere(module.path, forward.module)
        submodule = _submodule(resolver, module, forward)
        if forward.name and not submodule:
            targets.append(ForwardTarget(forward, file))
        elif (whole := submodule or file) and (with_modules or _forwards_whole_modules(module)):
            targets.append(ForwardTarget(forward, whole))
    return targets


def _forwards_whole_modules(module: SourceModule) -> bool:
    return module.shape.lazy or module.says_it_is_a_shim or module.says_it_is_an_old_path


def _submodule(resolver: ImportResolver, module: SourceModule, forward: Forward) -> str | None:
    """The file of `b`, if `from a import b` imports a module."""
    if not module.is_python or forward.name in ("", EVERYTHING):
        return None
    return resolver.find_anywhere(module.path, join_dotted(forward.module, forward.name))


def exports_submodules(resolver: ImportResolver, module: SourceModule) -> bool:
    """Whether it is a package's `__init__.py` or `index` that forwards from the package's own files."""
    # A part may be compiled or generated, and so be missing from the repository.
    return is_package_file(module.path) and any(
        is_below(file, folder_of(module.path)) if file else _is_relative_child(forward.module)
        for forward, file in targets_of(resolver, module, with_modules=True)
    )


def exists_to_register(tree: Tree, module: SourceModule, targets: list[ForwardTarget]) -> bool:
    """Whether a new module's place or words say so. Vague words count if importing a target does run something."""
    if module.says_it_registers or re.search(vocabulary.PLUGIN_MODULES, module.path):
        return True
    sources = (read_source(tree, file) for _, file in targets if file)
    return mentions_registration(module.about_itself) and bool(
        re.search(vocabulary.REGISTERS_A_PLUG_IN, module.about_itself)
        or any(re.search(vocabulary.RUNS_ON_IMPORT, source) for source in sources)
    )


def picks_a_back_end(module: SourceModule, targets: list[ForwardTarget]) -> bool:
    """Whether it chooses among third-party packages, or among its own modules by a test such as the platform."""
    if any(target.file for target in targets):
        return module.shape.choice == "if" and not module.says_it_is_deprecated
    return module.shape.choice is not None


def is_public(tree: Tree, path: str, target: ForwardTarget) -> bool:
    """Whether the target is in the repository, and those who import `path` could as well import it directly."""
    file = target.file
    if not file or exposes_private_module(path, file) or is_below(file, path.rpartition(".")[0]):
        return False
    if name_of(file) == "__init__.py" and is_below(path, folder_of(file)):
        # A name that its own package does not spell out may be a compiled or optional part.
        name = target.forward.name
        return name == EVERYTHING or bool(re.search(rf"\b{re.escape(name)}\b", read_source(tree, file)))
    return True


def import_names(resolver: ImportResolver, targets: list[ForwardTarget], text: str = "") -> tuple[str, ...]:
    """What to import in place of the module with that text: the repository's own modules, if there are any."""
    own = [_with_namespace(resolver.import_name(file), file, text) for _, file in targets if file]
    return tuple(dict.fromkeys(own or [target.forward.module for target in targets]))


def _with_namespace(name: str, file: str, text: str) -> str:
    """A file's import name, with the folders above it that the text spells as a namespace package."""
    above = file.removesuffix("/__init__.py").split("/")[: -name.count(".") - 1] if file.endswith(".py") else []
    for namespace in (".".join(above[start:]) for start in range(len(above))):
        package = re.escape(f"{namespace}.{name.partition('.')[0]}")
        if re.search(rf"(?<![\w.]){package}\b", text):
            return f"{namespace}.{name}"
    return name


def _is_relative_child(module: str) -> bool:
    return module.startswith(".") and not module.startswith("..")
