"""Where in the repository a path lies that a plan gives only in part."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from urllib.parse import unquote

from activemd.policy.words import plans as vocabulary
from activemd.policy.words.entries import BARE_FILES, USUAL_FOLDERS

_SUFFIXES = frozenset(vocabulary.SUFFIXES.split("|"))
_LINK = (
    r"(`(?=\[))?\[(?P<text>(?:[^\[\]\n]|\[[^\[\]\n]{0,80}\]){0,300})\]"
    r"\([<`]?(?P<target>(?:[^()\s<>`]|\([^()\s]{0,80}\)){1,500})[>`]?\)(?(1)`)"
)


class Locations:
    """The repository's files and folders, and the new ones that the plan spells out. A folder ends with a slash."""

    def __init__(self, files: Iterable[str]) -> None:
        self._known: set[str] = set()
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._planned: dict[str, dict[str, None]] = defaultdict(dict)
        for path in files:
            while path and path not in self._known:
                self._known.add(path)
                self._by_name[_name_of(path)].append(path)
                path = _folder_of(path)
        self._ending_with = cache(self._find_ending_with)
        self._suffixes = _SUFFIXES | {name.rpartition(".")[2] for name in self._by_name if "." in name[1:]}

    def exists(self, path: str) -> bool:
        return path in self._known

    def is_path(self, text: str) -> bool:
        """Whether the text can be a path of this repository, and is no URL, route, package or attribute."""
        text = _plain(text)
        if re.match(vocabulary.NOT_IN_REPOSITORY, text) or not re.search(r"[^\W\d]|\*", text):
            return False
        return bool(self._ending_with(text) or self._ending_with(text + "/")) or self._may_be_new(text)

    def with_links_as_paths(self, text: str, plan: str) -> str:
        """The text with each link to a file replaced by its path, and any other link by its text."""
        return re.sub(_LINK, lambda link: self._linked(link["text"], link["target"], _folder_of(plan)), text)

    def remember(self, path: str) -> None:
        """Note a path that the plan spells out, so that its shorter names are found."""
        self._planned[_name_of(path)][path] = None

    def places_of(self, text: str, near: Sequence[str] = ()) -> list[str]:
        """The paths that the text may mean, given the whole paths `near` it. Only one is an answer."""
        text = self._from_root(_plain(text))
        if wild := re.search(r"[*{]", text):
            folder = _folder_of(text[: wild.end()])
            return [each + text[len(folder) :] for each in self.places_of(folder, near)]
        if not text:
            return []
        return self._certain(text, near) or self._planned_like(text) or self._existing(text) or self._new(text, near)

    def _may_be_new(self, text: str) -> bool:
        folder, name = _folder_of(text), _name_of(text)
        # `a.py/b.py` is two files.
        if " " in re.sub(r"{[^{}]*}", "", text) or any(map(_has_known_suffix, folder.split("/"))):
            return False
        if text.endswith(("/", "*")):
            return ("/" in text or text == "**") and not text.startswith("/")
        if name.startswith("."):
            is_ending = name[1:] in self._suffixes and not re.search(vocabulary.DOTFILES, name)
            return not is_ending and bool(folder or re.search(vocabulary.DOTFILES, name))
        suffix = name.rpartition(".")[2].strip("{}").split(",")[0] if "." in name else ""
        top = text.partition("/")[0]
        in_known_folder = suffix.islower() and bool(folder) and (top in USUAL_FOLDERS or self.exists(top + "/"))
        is_bare_file = name.casefold() in BARE_FILES and not name.islower()
        return suffix in self._suffixes or in_known_folder or is_bare_file

    def _linked(self, text: str, target: str, folder: str) -> str:
        """What stands for a link. Its target may start at the plan's folder, at the root or on somebody's disk."""
        shown, target = text.strip("`*"), _plain(unquote(target).partition("#")[0].removeprefix("file://"))
        if not target or "://" in target:
            return text
        beside = posixpath.normpath(posixpath.join(folder, target))
        new = shown if "/" in shown and " " not in shown else beside if target.startswith("../") else target
        return f"`{next(filter(self.exists, (beside, target.lstrip('./'), shown)), new)}`"

    def _from_root(self, text: str) -> str:
        """An absolute path, or one that starts with `../`, as a path of this repository, or nothing."""
        if not re.match(r"/|[A-Za-z]:/|\.\./", text):
            return text
        endings, otherwise = [text[found.end() :] for found in re.finditer("/", text)], ""
        if text.startswith(".."):
            # `../shop/a.py` may be a file of another repository.
            endings = [re.sub(r"^(?:\.\./)+", "", text)]
        elif not re.match(vocabulary.ON_A_MACHINE, text) and _folder_of(endings[0]):
            endings, otherwise = list(filter(_folder_of, endings)), endings[0] * _has_known_suffix(_name_of(text))
        return next((each for each in endings if self.exists(each) or self.exists(_folder_of(each))), otherwise)

    def _certain(self, text: str, near: Sequence[str]) -> list[str]:
        """The existing path that is spelt out, or that lies in or beside a near one, or at its usual place."""
        spelt_out = [text, text + "/"] if "/" in text.rstrip("/") else []
        inside = [each + text for each in near if each.endswith("/")]
        at_root = [text] if re.fullmatch(vocabulary.ROOT_NAMES, text) else []
        beside = [_folder_of(each) + text for each in near]
        return list(filter(self.exists, (*spelt_out, *inside, *at_root, *beside)))[:1]

    def _planned_like(self, text: str) -> list[str]:
        return [path for path in self._planned.get(_name_of(text), ()) if f"/{path}".endswith(f"/{text}")]

    def _existing(self, text: str) -> list[str]:
        at_root = [each for each in (text, text + "/") if self.exists(each)]
        return at_root or self._ending_with(text) or self._ending_with(text + "/")

    def _new(self, text: str, near: Sequence[str]) -> list[str]:
        """The places of a path that does not exist yet."""
        folder = _folder_of(text)
        if not folder:
            inside = [each + text for each in near if each.endswith("/")]
            return inside[:1] or ([text] if text.endswith("/") or re.fullmatch(vocabulary.ROOT_NAMES, text) else [])
        while folder.count("/") > 2 and not self._ending_with(folder):
            folder = _folder_of(folder)
        if self.exists(text.partition("/")[0] + "/") or not (found := self._ending_with(folder)):
            return [text]
        # Each package of a workspace has a `src/`, and the one that is meant may not exist yet.
        is_vague = folder[:-1] in USUAL_FOLDERS and any(each.count("/") > 2 for each in found)
        return [] if is_vague else [each + text[len(folder) :] for each in found]

    def _find_ending_with(self, text: str) -> list[str]:
        """The known paths that end so. One in a tool's hidden folder counts only if that folder is named."""
        text = text.lstrip("/")
        found = (path for path in self._by_name.get(_name_of(text), ()) if f"/{path}".endswith(f"/{text}"))
        return [path for path in found if not re.search(vocabulary.TOOL_FOLDERS, path[: -len(text)])]


def _plain(text: str) -> str:
    return re.sub(r"^(?:\./)+", "", text.replace("\\", "/"))


def _has_known_suffix(name: str) -> bool:
    return "." in name[1:] and name.rpartition(".")[2] in _SUFFIXES


def _name_of(path: str) -> str:
    return path[len(_folder_of(path)) :]


def _folder_of(path: str) -> str:
    """The folder of a file or a folder, with its slash. The root is empty."""
    return path[: path.rstrip("/").rfind("/") + 1]
