"""Finds the places where one tree mixes two layouts. There are four forms:

twin: a module beside a package of the same name, as `pool.py` and `pool/__init__.py`.
roots: one package both at the project's root and under `src/`.
role: a file beside the folder for its kind, as `tax_service.py` and `services/`.
uniform: modules beside sub-folders, in a folder that the contract lists under `Uniform folders`.
"""

import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from activemd.checks.code.paths import (
    SCRIPT_SUFFIXES,
    folder_of,
    is_among_tests,
    is_project_root,
    is_test,
    join,
    name_of,
    stem_of,
    suffix_of,
)
from activemd.policy.tree import FOLDER, Tree
from activemd.policy.words import content as vocabulary

_OTHER_CODE = "py rs lua rb go java kt scala swift cs php ex dart c cc cpp vue svelte sh sql"
_LANGUAGE = dict.fromkeys(SCRIPT_SUFFIXES, "js") | {suffix: suffix for suffix in _OTHER_CODE.split()}
# The file that makes a folder importable under its own name.
_PACKAGE_STEM = {"py": "__init__", "js": "index", "rs": "mod", "lua": "init"}
_SUPPORT_FILES = {*_PACKAGE_STEM.values(), "__main__", "conftest", "doc", "package-info"}
# File-based routers give `posts.tsx` and `posts/index.tsx` different jobs.
_ROUTED = r"(?:^|/)(?:pages|routes)/.*\.[jt]sx$"
_LEAST_SHARE = 1 / 4


class LayoutMix(NamedTuple):
    """One mix. `strays` are the files or folders that are probably misplaced, and `others` those they clash with.

    These are its two sides. `place` names the mix, whichever file led to it.
    """

    form: Literal["twin", "roots", "role", "uniform"]
    place: str
    strays: tuple[str, ...]
    others: tuple[str, ...]


_Search = Callable[[str], Iterator[LayoutMix]]


class MixFinder:
    """Finds the mixes of one tree.

    A folder is searched for a form only if a name in it gives cause, since each commit of an audit has a new tree.
    It is then searched once, however many of its files ask.
    """

    def __init__(self, tree: Tree, uniform_folders: tuple[str, ...]) -> None:
        self._tree = tree
        self._uniform = [folder.removeprefix("./").strip("/").rstrip(".") for folder in uniform_folders]
        self._modules: dict[str, list[str]] = {}
        self._subfolders_by_name: dict[str, dict[str, str]] = {}
        self._by_side: dict[str, list[LayoutMix]] = {}
        self._found: dict[tuple[str, str], dict[str, list[LayoutMix]]] = {}

    def around(self, path: str) -> Iterator[LayoutMix]:
        """The mixes that the file, or a folder above it, is a side of."""
        side = path
        while side:
            if side not in self._by_side:
                folder = folder_of(side)
                found = (self._search(form, folder).get(side, ()) for form in self._possible_forms(side))
                self._by_side[side] = [mix for mixes in found for mix in mixes]
            yield from self._by_side[side]
            side = folder_of(side)

    def _possible_forms(self, side: str) -> Iterator[_Search]:
        """The searches that this file's or folder's name gives cause for."""
        folder, name = folder_of(side), name_of(side)
        names = self._tree.names(folder)
        if name in names and names[name].is_folder:
            yield from (self._twins, self._roots)
            if name.lower().endswith("s") or re.fullmatch(vocabulary.SINGULAR_ROLE_FOLDERS, name.lower()):
                yield self._roles
        elif is_module(name):
            yield from self._possible_forms_of_module(folder, name)
        if any(_matches(folder, pattern) for pattern in self._uniform):
            yield self._not_uniform

    def _possible_forms_of_module(self, folder: str, name: str) -> Iterator[_Search]:
        if stem_of(name) in self._tree.names(folder):
            yield self._twins
        if (role := _role(name)) and self._role_folders(folder, role[0]):
            yield self._roles

    def _search(self, form: _Search, folder: str) -> dict[str, list[LayoutMix]]:
        # A bound method in the key would make a cycle, which keeps the tree in memory until the collector runs.
        key = form.__name__, folder
        if key not in self._found:
            by_side = self._found[key] = {}
            for mix in form(folder):
                for side in (*mix.strays, *mix.others):
                    by_side.setdefault(side, []).append(mix)
        return self._found[key]

    def _subfolders(self, folder: str) -> list[str]:
        return [name for name, entry in self._tree.names(folder).items() if entry.mode == FOLDER]

    def _modules_in(self, folder: str) -> list[str]:
        if folder not in self._modules:
            names = self._tree.names(folder).items()
            self._modules[folder] = [join(folder, name) for name, entry in names if entry.is_file and is_module(name)]
        return self._modules[folder]

    def _twins(self, folder: str) -> Iterator[LayoutMix]:
        subfolders = set(self._subfolders(folder))
        for name, entry in self._tree.names(folder).items():
            if entry.is_file and stem_of(name) in subfolders and is_module(name):
                module, package = join(folder, name), join(folder, stem_of(name))
                if self._has_same_import_name(module, package):
                    yield LayoutMix("twin", package, (module,), (package,))

    def _has_same_import_name(self, module: str, package: str) -> bool:
        language = _language(module)
        stems = {stem_of(inner) for inner in self._modules_in(package) if _language(inner) == language}
        if _PACKAGE_STEM.get(language) in stems:
            is_loose = language == "js" and re.search(vocabulary.LOOSE_FILE_FOLDERS, module)
            return not is_loose and not re.search(_ROUTED, module)
        # Python imports a folder with no `__init__.py` too, unless a module hides it.
        return (
            language == "py"
            and bool(stems)
            and not is_among_tests(module)
            and not re.search(vocabulary.LOOSE_FILE_FOLDERS, module)
        )

    def _roots(self, folder: str) -> Iterator[LayoutMix]:
        root = folder_of(folder) if name_of(folder) == "src" else folder
        nested = self._tree.names(join(root, "src"))
        if not nested or not is_project_root(self._tree, root):
            return
        for name in sorted(nested.keys() & self._tree.names(root).keys()):
            flat, under_src = join(root, name), join(root, f"src/{name}")
            dialects = set() if re.fullmatch(vocabulary.TOOLING_FOLDERS, name) else self._dialects(flat)
            shared = dialects and dialects & self._dialects(under_src)
            # Hosts of JavaScript functions want them in `api/` at the root.
            if "py" in shared or (shared and name != "api"):
                yield LayoutMix("roots", flat, (flat,), (under_src,))

    def _dialects(self, folder: str) -> set[str]:
        """Which of `py`, `js` and `ts` a folder holds. JavaScript may be built from TypeScript, so they differ."""
        own = {suffix_of(module).rstrip("x") for module in self._modules_in(folder)} & {"py", "js", "ts"}
        below = (join(folder, name) for name in self._subfolders(folder))
        deeper = (module for inner in below for module in self._modules_in(inner))
        return own or ({"py"} if any(module.endswith(".py") for module in deeper) else set())

    def _roles(self, folder: str) -> Iterator[LayoutMix]:
        by_role: dict[tuple[str, str], list[str]] = {}
        for module in self._modules_in(folder):
            if role := _role(module):
                by_role.setdefault(role, []).append(module)
        for role, strays in by_role.items():
            for role_folder in self._role_folders(folder, role[0]):
                members = tuple(path for path in strays if not self._is_base_of(role_folder, path))
                if members and self._holds_role(role_folder, role):
                    from activemd.checks.code.dispatchers import is_dispatcher

                    if members := tuple(path for path in members if not is_dispatcher(self._tree, path, role_folder)):
                        yield LayoutMix("role", role_folder, members, (role_folder,))

    def _role_folders(self, folder: str, word: str) -> list[str]:
        """The sub-folders that are named for that kind of file."""
        if folder not in self._subfolders_by_name:
            subfolders = sorted(self._subfolders(folder))
            self._subfolders_by_name[folder] = {name.lower(): join(folder, name) for name in subfolders}
        singular = word if re.fullmatch(vocabulary.SINGULAR_ROLE_FOLDERS, word) else ""
        names = (f"{word}s", f"{word}es", f"{word[:-1]}ies", singular)
        return list(filter(None, map(self._subfolders_by_name[folder].get, names)))

    def _main_modules(self, folder: str) -> list[str]:
        """The folder's modules, less tests and files such as `__init__.py`."""
        return [path for path in self._modules_in(folder) if stem_of(path) not in _SUPPORT_FILES and not is_test(path)]

    def _is_base_of(self, folder: str, path: str) -> bool:
        """Whether the folder's files extend this one, as `tracks/ColorKeyframeTrack.js` does `KeyframeTrack.js`."""
        name = name_of(path)
        return sum(each.endswith(name) and each != name for each in self._tree.names(folder)) > 1

    def _holds_role(self, folder: str, role: tuple[str, str]) -> bool:
        """Whether enough of the folder's files have that role. If few do, its name is only their subject."""
        roles = list(map(_role, self._main_modules(folder)))
        return roles.count(role) >= max(1 if is_usual_role_folder(folder) else 2, len(roles) * _LEAST_SHARE)

    def _not_uniform(self, folder: str) -> Iterator[LayoutMix]:
        modules = self._main_modules(folder)
        folders = [join(folder, name) for name in sorted(self._subfolders(folder)) if not name.startswith((".", "__"))]
        if modules and folders:
            fewer, more = sorted((tuple(modules), tuple(folders)), key=len)
            yield LayoutMix("uniform", folder, fewer, more)


def is_module(path: str) -> bool:
    """Whether the path is a source file, and neither hidden nor a type declaration."""
    return suffix_of(path) in _LANGUAGE and not name_of(path).startswith(".") and not stem_of(path).endswith(".d")


def is_usual_role_folder(folder: str) -> bool:
    """Whether its name means one kind of file in any project, as `services` does and `parsers` does not."""
    return bool(re.fullmatch(vocabulary.USUAL_ROLE_FOLDERS, name_of(folder)))


def _language(path: str) -> str:
    return _LANGUAGE[suffix_of(path)]


def _role(path: str) -> tuple[str, str] | None:
    """The kind of file and its language: `service` for `tax_service.py`, `tax.service.ts` or `TaxService.java`."""
    words = re.sub(r"(?<=[a-z\d])(?=[A-Z])|[._-]", " ", stem_of(path)).lower().split()
    if (
        len(words) < 2
        or re.fullmatch(vocabulary.NOT_A_ROLE_MEMBER, words[0])
        or re.fullmatch(vocabulary.NOT_A_ROLE, words[-1])
    ):
        return None
    return words[-1], _language(path)


def _matches(folder: str, pattern: str) -> bool:
    parts, wanted = folder.split("/"), pattern.removesuffix("/**").replace("[", "[[]").split("/")
    return len(parts) == len(wanted) and all(map(fnmatchcase, parts, wanted))
