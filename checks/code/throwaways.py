"""Which files are throwaway scripts, by their folder or by their name."""

from __future__ import annotations

import re

from activemd.checks.code.paths import SCRIPT_SUFFIXES, folder_of, name_of, stem_of, suffix_of
from activemd.checks.code.sources import read_source
from activemd.policy.tree import Tree
from activemd.policy.words import content as vocabulary

_ONLY_RUN = {"ipynb", "sh", "bash", "zsh", "fish", "ps1", "bat", "cmd", "sql"}
_SUFFIXES = {*_ONLY_RUN, *SCRIPT_SUFFIXES, "py", "rb", "pl", "php", "lua", "r", "go"}
_PACKAGE_FILES = ("__init__.py", "package.json", "index.js", "index.ts")
# These match lines at the top level of a file.
_EXPORTS = r"(?m)^(?:export (?!\{\})|module\.exports\b|exports\.\w|__all__\b)"
_DEFINES = r"(?m)^(?:async )?(?:def|class|function|func) "
_PRINTS = r"(?m)^(?:print\(|console\.\w+\(|puts |echo )"
_RUNS = rf"{_PRINTS}|^(?:#!|if __name__\b|func main\(|(?:await|for|while|with|try|assert)\b|[\w.]+\(|\(async\b)"


def is_throwaway(tree: Tree, path: str) -> bool:
    """Whether it is a script in a temporary folder, or one whose name says that it is not meant to stay."""
    suffix = suffix_of(path)
    if "." in name_of(path) and suffix not in _SUFFIXES:
        return False
    if folder := re.search(vocabulary.TEMPORARY_FOLDERS, path):
        if folder[0].count("/") > 1 and _is_package(tree, folder[0][:-1]):
            return False
    elif not _has_throwaway_name(path):
        return False
    if not suffix:
        return read_source(tree, path).startswith("#!")
    return bool(folder) or suffix in _ONLY_RUN or _is_script(tree, path)


def in_temporary_folder(path: str) -> bool:
    return bool(re.search(vocabulary.TEMPORARY_FOLDERS, path))


def _has_throwaway_name(path: str) -> bool:
    stem = stem_of(path)
    if stem.endswith((".test", ".spec", ".stories", ".config", ".d")):
        return False
    at_root = "/" not in path and suffix_of(path) not in _ONLY_RUN
    return bool(
        re.search(vocabulary.THROWAWAY_NAME, stem)
        or (at_root and re.match(vocabulary.THROWAWAY_NAME_AT_THE_ROOT, stem))
    )


def _is_script(tree: Tree, path: str) -> bool:
    """Whether the file is there to be run, unlike a product's module that happens to have such a name."""
    text = read_source(tree, path)
    if re.search(_EXPORTS, text):
        return False
    if re.search(vocabulary.SOURCE_FOLDERS, path) or "__init__.py" in tree.names(folder_of(path)):
        return bool(re.search(_PRINTS, text)) and not re.search(_DEFINES, text)
    return bool(re.search(_RUNS, text)) or ("/" not in path and not re.search(_DEFINES, text))


def _is_package(tree: Tree, folder: str) -> bool:
    return any(name in tree.names(folder) for name in _PACKAGE_FILES)
