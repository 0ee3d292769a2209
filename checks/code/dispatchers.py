"""Whether a file beside a folder is a dispatcher, factory or registry over that folder, by what it imports."""

from __future__ import annotations

import re
from collections.abc import Iterator

from activemd.checks.code.paths import SCRIPT_SUFFIXES, name_of, stem_of, suffix_of
from activemd.checks.code.sources import UnreadableSource, read_source
from activemd.policy.tree import Tree
from activemd.policy.words import content as vocabulary

_ALL = "*"


def is_dispatcher(tree: Tree, path: str, folder: str) -> bool:
    """Whether it imports the whole folder, or several of its members.

    Any file may use one of them. That is enough only if the file's name says that it chooses, or is that member's own.
    """
    if suffix_of(path) not in ("py", *SCRIPT_SUFFIXES):
        return False
    try:
        text = read_source(tree, path)
    except UnreadableSource:
        return False
    imports = _python_imports if suffix_of(path) == "py" else _script_imports
    members = set(imports(text, re.escape(name_of(folder))))
    if len(members) > 1 or members & {_ALL, stem_of(path)}:
        return True
    return bool(members and re.match(vocabulary.DISPATCHER_NAME, name_of(path)))


def _python_imports(text: str, folder: str) -> Iterator[str]:
    """The modules and names that the text imports from a package of that name."""
    text = re.sub(r"#.*", "", text)
    package = rf"(?:[\w.]*\.)?{folder}"
    yield from re.findall(rf"(?m)(?:^[ \t]*(?:from|import) +|[\"']){package}\.(\w+)", text)
    for source, names in re.findall(r"(?m)^[ \t]*(?:from +([\w.]+) +)?import +(\([^()]*\)|.*)", text):
        imported = _first_words(names)
        if re.fullmatch(package, source):
            yield from imported
        elif any(re.fullmatch(package, name) for name in imported):
            yield from re.findall(rf"\b{folder}\.([a-zA-Z]\w*)", text) or [_ALL]
    if re.search(r"\b(?:import_module|iter_modules|walk_packages)\(", text) and re.search(rf"\b{folder}[.\"']", text):
        yield _ALL


def _script_imports(text: str, folder: str) -> Iterator[str]:
    """The files and names that the text imports from a folder of that name."""
    text = re.sub(r"(?m)^[ \t]*(?://|/?\*).*", "", text)
    loader = r"(?:\bfrom|\bimport|\brequire|\.glob|\.context)[\s(]*"
    for found in re.finditer(rf"{loader}[\"'`][^\"'`\s]*/{folder}(?:/([^\"'`\n]*))?[\"'`]", text):
        member = stem_of(found[1] or "")
        if member in ("", "index"):
            names = re.search(r"\{([^{}]*)\}[\s=]*$", text[max(found.start() - 2000, 0) : found.start()])
            yield from _first_words(names[1].replace("type ", "")) if names else [_ALL]
        else:
            yield _ALL if re.search(r"[*$]", member) else member


def _first_words(names: str) -> list[str]:
    """The names in a list such as `(a, b as c)`."""
    return re.findall(r"(?:^|,)[\s(]*([\w.*]+)", names)
