"""The parts of a path in the repository, and what they say about the file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from activemd.policy.tree import Tree
from activemd.policy.words import content as vocabulary

SCRIPT_SUFFIXES = ("ts", "tsx", "js", "jsx", "mts", "cts", "mjs", "cjs")
MARKDOWN_SUFFIXES = ("md", "markdown", "mdx", "mdc", "rmd", "qmd")


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def stem_of(path: str) -> str:
    name = name_of(path)
    return name.rpartition(".")[0] or name


def suffix_of(path: str) -> str:
    stem, _, suffix = name_of(path).rpartition(".")
    return suffix.lower() if stem else ""


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def folders_above(path: str) -> Iterator[str]:
    """The folders from the path's own up to the root."""
    while path:
        path = folder_of(path)
        yield path


def is_file(tree: Tree, path: str) -> bool:
    entry = tree.entry(path)
    return entry is not None and entry.is_file


def is_project_root(tree: Tree, folder: str) -> bool:
    return not folder or any(name in tree.names(folder) for name in ("pyproject.toml", "setup.py", "package.json"))


def is_fixture_or_artifact(path: str) -> bool:
    """Whether it is test input, build output or an installed package, whose form the project did not choose."""
    return not vocabulary.FIXTURE_AND_ARTIFACT_FOLDERS.isdisjoint(path.split("/")[:-1])


def is_third_party(path: str) -> bool:
    """Whether it may hold somebody else's code: a part of an installed skill, a vendored package or a bundle."""
    is_skill = "/skill" in path and re.search(vocabulary.INSTALLED_SKILLS, path)
    is_artifact = not vocabulary.ARTIFACT_FOLDERS.isdisjoint(path.split("/")[:-1])
    return bool(is_skill or is_artifact or re.search(vocabulary.VENDORED_FOLDERS, path))


def is_test(path: str) -> bool:
    return bool(re.search(vocabulary.TEST_NAME, name_of(path)))


def is_among_tests(path: str) -> bool:
    """Whether it is a test, or any file in a folder of tests."""
    return is_test(path) or not vocabulary.TEST_FOLDERS.isdisjoint(path.split("/")[:-1])
