"""The modules that may forward without being shims: entry points, settings, barrels and public interfaces."""

from __future__ import annotations

import re

from activemd.checks.code.paths import folder_of, folders_above, is_file, is_test, join, name_of, stem_of
from activemd.checks.code.sources import read_source
from activemd.policy.tree import Tree
from activemd.policy.words import shims as vocabulary

_MOST_SHIM_TARGETS = 3


def is_entry_point(path: str) -> bool:
    """Whether it is a Python file whose job is to set up and start something else."""
    return bool(re.search(vocabulary.PYTHON_ENTRY_POINTS, path))


def is_type_declaration(path: str) -> bool:
    return bool(re.search(r"\.d\.[cm]?ts$", path))


def is_never_a_shim(path: str) -> bool:
    return is_test(path) or is_entry_point(path) or is_type_declaration(path)


def is_in_a_skill(tree: Tree, path: str) -> bool:
    """Whether it is part of an agent's skill. A `SKILL.md` at the root or in a package describes the project's code."""
    folders = (tree.names(folder) for folder in folders_above(path) if folder and name_of(folder) != "src")
    return any("SKILL.md" in names and "__init__.py" not in names for names in folders)


def is_script(tree: Tree, path: str, text: str) -> bool:
    """Whether a Python file is made to be run, so that no installed package finds its imports for it."""
    if text.startswith("#!"):
        return True
    has_guard = bool(re.search(r"(?m)^if __name__ ?==", text))
    if _is_in_a_package(tree, path):
        return has_guard and bool(re.search(vocabulary.MAY_HOLD_SCRIPTS, path))
    return has_guard or stem_of(path) in vocabulary.LAUNCHER_NAMES


def is_among_scripts(tree: Tree, path: str) -> bool:
    """Whether it stands in a folder of scripts that is no package, so that no installation can find it."""
    in_folder = re.search(vocabulary.FOLDER_OF_SCRIPTS, path)
    return bool(in_folder) and not _is_in_a_package(tree, path)


def is_package_file(path: str) -> bool:
    """Whether the file is what importing its folder loads."""
    return name_of(path) == "__init__.py" or (stem_of(path) == "index" and not path.endswith(".py"))


def is_below(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def is_loaded_by_name(tree: Tree, path: str) -> bool:
    """Whether a framework, a tool or a manifest loads the file by its path, which therefore has to exist."""
    if path.endswith(".py"):
        launches = stem_of(path) in vocabulary.LAUNCHER_NAMES and not _is_in_a_package(tree, path)
        return launches or bool(re.search(vocabulary.SETTINGS_MODULES, path)) or _is_declared_entry_point(tree, path)
    inner, manifest = _manifest(tree, path, "package.json")
    if re.search(vocabulary.ROUTES, inner) and not re.search(vocabulary.ROUTE_PARTS, inner):
        return True
    return any(re.search(pattern, inner) for pattern in vocabulary.JS_ENTRY_POINTS) or _is_named_in(manifest, inner)


def exposes_private_module(path: str, target: str) -> bool:
    """Whether the target is private where the module is not, or is the same module in another format."""
    if join(folder_of(path), stem_of(path)) == join(folder_of(target), stem_of(target)):
        return True
    own = set(path.split("/"))
    return any(re.match(vocabulary.PRIVATE_NAME, part) for part in target.split("/") if part not in own)


def is_facade(tree: Tree, path: str) -> bool:
    """Whether it is named as a public interface, or is a path into a published package, as in `lodash/fp/all`."""
    if stem_of(path) in vocabulary.FACADE_NAMES or name_of(folder_of(path)) == "public":
        return True
    inner, manifest = ("", "") if path.endswith(".py") else _manifest(tree, path, "package.json")
    published = re.search(r'"(?:repository|files)"', manifest) and not re.search(
        r'"exports"|"private": *true', manifest
    )
    return bool(published) and not inner.startswith(("src/", "lib/"))


def is_sample(path: str) -> bool:
    return bool(re.search(vocabulary.SAMPLES, path))


def is_barrel(path: str, text: str, modules: int) -> bool:
    """Whether it collects many modules, or several while named as a collection or saying that it registers them."""
    named = stem_of(path) == name_of(folder_of(path)) or re.fullmatch(vocabulary.BARREL_NAMES, stem_of(path))
    return modules > _MOST_SHIM_TARGETS or (modules > 1 and bool(named or re.search(vocabulary.REGISTRY_WORDS, text)))


def _is_in_a_package(tree: Tree, path: str) -> bool:
    return "__init__.py" in tree.names(folder_of(path))


def _is_named_in(manifest: str, path: str) -> bool:
    name = re.escape(path.removeprefix("src/").rpartition(".")[0])
    return bool(re.search(rf'"(?:\./)?(?:src/|(?:dist|lib|build)/(?:\w+/)?)?{name}\.[cm]?[jt]sx?"', manifest))


def _is_declared_entry_point(tree: Tree, path: str) -> bool:
    for name in ("pyproject.toml", "setup.cfg", "setup.py"):
        inner, manifest = _manifest(tree, path, name)
        module = inner.removeprefix("src/").removesuffix(".py").replace("/", ".")
        # A plug-in's entry point may name a module alone.
        plug_ins = "".join(re.findall(r"(?:entry[-_]points|poetry\.plugins)(?:.*\n(?!\[))*.*", manifest))
        value = rf"=\s*[\"']?{re.escape(module)}"
        if manifest and (re.search(rf"{value}:\w", manifest) or re.search(rf"{value}(?![\w.])", plug_ins)):
            return True
    return False


def _manifest(tree: Tree, path: str, name: str) -> tuple[str, str]:
    """The path as seen from the nearest file of that name above it, and that file's text."""
    for folder in folders_above(path):
        if is_file(tree, join(folder, name)):
            return path[len(folder) :].lstrip("/"), read_source(tree, join(folder, name))
    return path, ""
