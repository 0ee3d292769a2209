"""Modules that forward for a lasting reason: entry points, settings, barrels and public faces."""

from __future__ import annotations

import re

from activemd.checks.code.paths import folder_of, folders_above, is_file, join, name_of, stem_of
from activemd.checks.code.sources import read_source
from activemd.policy.tree import Tree

_PYTHON_ENTRY = (
    r"(?:^|/)(?:__main__|conftest|setup|manage|noxfile|(?:\w+_)?[aw]sgi|(?:site|user)customize)\.py$"
    r"|(?:^|/)docs?/(?:.*/)?conf\.py$"
)
_LAUNCHERS = ("main", "app", "application", "server", "run", "handler", "lambda_function", "index")
_SETTINGS = r"(?:^|/)(?:settings/[^/]+|settings_\w+|\w+_settings|conf(?:ig)?/(?:dev|prod|local|stag|test|ci)\w*)\.py$"
# A framework or a tool loads these by their path in the project, which has to exist wherever the code lives.
_SCRIPT_ENTRY = (
    r"^(?:src/)?(?:main|middleware|proxy|instrumentation)\.\w+$|^App\.\w+$|(?:^|/)(?:mod|deps)\.ts$",
    r"(?:^|/)app/(?:.*/)?(?:page|layout|route|loading|error|default|robots|sitemap|\w+-image)\.\w+$",
    r"(?:^|/)(?:bin|__mocks__)/|(?:^|/)[.+][^/]*$|\.(?:config|conf|setup|ios|android|native|web|browser|node)\.\w+$",
)
_ROUTE = r"(?:^|/)pages/|(?:^|/)(?:routes|app)/.*\.[jt]sx$"
_PART_OF_A_ROUTE = r"(?:^|/)(?:pages|routes|app)/(?:.*/)?(?:_?(?:components|hooks|lib|utils)/|[A-Z][^/]*$)"
_FACADES = ("api", "public", "public-api", "public_api", "exports", "settings", "__version__")
_GATHERERS = (
    r"_*(?:all|base|common|deps|internals?|lib|main|models?|prelude|registry|schemas?|types|typing|tasks|admin)"
)
_MOST_SUCCESSORS = 3
_REGISTERS = r"(?i)\bregist(?:er|ry|ration)|alembic|side[- ]effect|discover"
_PRIVATE = r"_(?!_)|internals?$"


def is_entry_point(path: str) -> bool:
    """Python files whose job is to set up and start something else."""
    return bool(re.search(_PYTHON_ENTRY, path))


def is_type_declaration(path: str) -> bool:
    return bool(re.search(r"\.d\.[cm]?ts$", path))


def is_package_file(path: str) -> bool:
    return name_of(path) == "__init__.py" or (stem_of(path) == "index" and not path.endswith(".py"))


def is_below(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def is_loaded_by_name(tree: Tree, path: str) -> bool:
    if path.endswith(".py"):
        launches = stem_of(path) in _LAUNCHERS and "__init__.py" not in tree.names(folder_of(path))
        return launches or bool(re.search(_SETTINGS, path)) or _is_console_script(tree, path)
    inner, manifest = _manifest(tree, path, "package.json")
    if re.search(_ROUTE, inner) and not re.search(_PART_OF_A_ROUTE, inner):
        return True
    return any(re.search(pattern, inner) for pattern in _SCRIPT_ENTRY) or _is_named_in(manifest, inner)


def exposes_private_module(path: str, target: str) -> bool:
    """The target is private where the module is not, or is the same module in another format."""
    if join(folder_of(path), stem_of(path)) == join(folder_of(target), stem_of(target)):
        return True
    own = set(path.split("/"))
    return any(re.match(_PRIVATE, part) for part in target.split("/") if part not in own)


def is_facade(tree: Tree, path: str) -> bool:
    """Named as one, or a path by which users reach into a published package, as in `lodash/fp/all`."""
    if stem_of(path) in _FACADES or name_of(folder_of(path)) == "public":
        return True
    inner, manifest = ("", "") if path.endswith(".py") else _manifest(tree, path, "package.json")
    published = re.search(r'"(?:repository|files)"', manifest) and not re.search(
        r'"exports"|"private": *true', manifest
    )
    return bool(published) and not inner.startswith(("src/", "lib/"))


def is_barrel(path: str, text: str, modules: int) -> bool:
    """A barrel or a registry: it collects many modules, is named as a collection, or says that it registers them."""
    named = stem_of(path) == name_of(folder_of(path)) or re.fullmatch(_GATHERERS, stem_of(path))
    return modules > _MOST_SUCCESSORS or (modules > 1 and bool(named or re.search(_REGISTERS, text)))


def _is_named_in(manifest: str, path: str) -> bool:
    name = re.escape(path.removeprefix("src/").rpartition(".")[0])
    return bool(re.search(rf'"(?:\./)?(?:src/|(?:dist|lib|build)/(?:\w+/)?)?{name}\.[cm]?[jt]sx?"', manifest))


def _is_console_script(tree: Tree, path: str) -> bool:
    for name in ("pyproject.toml", "setup.cfg", "setup.py"):
        inner, manifest = _manifest(tree, path, name)
        module = inner.removeprefix("src/").removesuffix(".py").replace("/", ".")
        if manifest and re.search(rf"=\s*[\"']?{re.escape(module)}:\w", manifest):
            return True
    return False


def _manifest(tree: Tree, path: str, name: str) -> tuple[str, str]:
    """The path as seen from the nearest file of that name above it, and that file's text."""
    for folder in folders_above(path):
        if is_file(tree, join(folder, name)):
            return path[len(folder) :].lstrip("/"), read_source(tree, join(folder, name))
    return path, ""
