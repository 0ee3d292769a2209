"""Lists of path patterns, and which paths they cover."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from activemd.policy import regexes
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.wording import clip

MAX_PATTERN_LENGTH = 1_000
MAX_EXPANSIONS = 256
MAX_WILDCARDS = 16
# Up to here backtracking is harmless. Past either, the match runs under a time limit.
_UNTIMED_STARS, _UNTIMED_LENGTH = 3, 200

# A last segment that no path has. It is added to a glob and to the path, so that only the whole path can match:
# gitignore would let `src/*.py` also cover all that is in a folder of that name.
_END = "/\0"
_HOST_PATH = r"/(?:etc|usr)/\w|/(?:home|Users|mnt)/[\w.-]+/."


class PathEntry(NamedTuple):
    """One pattern and its line. `pattern` is normalised, as it is shown to users."""

    pattern: str
    source: Source


class PathList:
    """Patterns and their exceptions. Immutable, and equal to a list with the same entries on the same lines."""

    __slots__ = ("_indexes", "_value")

    def __init__(self, entries: Iterable[PathEntry], exceptions: Iterable[PathEntry], source: Source) -> None:
        """Make a list of entries that come from `path_entry`."""
        self._value = (tuple(entries), tuple(exceptions), source)
        self._indexes: tuple[_Index, _Index] | None = None

    @classmethod
    def of(cls, patterns: Iterable[str], source: Source) -> PathList:
        """A list of patterns on one line, where a leading `!` makes an exception. Raises CannotJudge for bad ones."""
        entries: list[PathEntry] = []
        exceptions: list[PathEntry] = []
        problems: list[Problem] = []
        for pattern in patterns:
            try:
                entry = path_entry(pattern.removeprefix("!"), source)
                (exceptions if pattern.startswith("!") else entries).append(entry)
            except CannotJudge as error:
                problems += error.problems
        if problems:
            raise CannotJudge(*problems)
        return cls(entries, exceptions, source)

    @property
    def entries(self) -> tuple[PathEntry, ...]:
        return self._value[0]

    @property
    def exceptions(self) -> tuple[PathEntry, ...]:
        return self._value[1]

    @property
    def source(self) -> Source:
        """The line of the list's label."""
        return self._value[2]

    def match(self, path: str) -> PathEntry | None:
        """The entry that covers the path, unless an exception takes it out."""
        entry, exception = self._look_up(path)
        return None if exception else entry

    def excepted(self, path: str) -> PathEntry | None:
        """The exception that takes the path out of an entry."""
        return self._look_up(path)[1]

    def names(self, path: str) -> bool:
        """Whether an entry is exactly this path, with no wildcard."""
        return self.match(path) is not None and _composed(path) in self._indexed()[0].exact

    def patterns(self) -> tuple[str, ...]:
        """All of the list as text, with a `!` before each exception."""
        return (*(entry.pattern for entry in self.entries), *(f"!{entry.pattern}" for entry in self.exceptions))

    def _look_up(self, path: str) -> tuple[PathEntry | None, PathEntry | None]:
        entries, exceptions = self._indexed()
        path = _composed(path)
        entry = entries.find(path)
        return entry, exceptions.find(path) if entry and self.exceptions else None

    def _indexed(self) -> tuple[_Index, _Index]:
        if self._indexes is None:
            self._indexes = (_Index(self.entries), _Index(self.exceptions))
        return self._indexes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PathList) and self._value == other._value

    def __hash__(self) -> int:
        return hash(self._value)

    def __repr__(self) -> str:
        return f"PathList.of({list(self.patterns())!r}, {self.source!r})"


def path_entry(text: str, source: Source) -> PathEntry:
    """One pattern in its normal form. Raises CannotJudge if it cannot be used."""
    try:
        pattern = _normalised(text)
        alternatives(pattern)
    except ValueError as error:
        cause, fix = error.args
        raise CannotJudge(Problem(f"the pattern `{clip(text)}` {cause}", fix, source)) from None
    return PathEntry(pattern, source)


def _composed(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _normalised(text: str) -> str:
    if len(text) > MAX_PATTERN_LENGTH:
        raise ValueError(f"is past the limit of {MAX_PATTERN_LENGTH:,} characters", "split it into several entries")
    text = re.sub(r"\*{3,}", "**", _composed(text).strip(" ").replace("\\", "/"))
    if not text:
        raise ValueError("is empty", "write a path, or remove the entry")
    pattern = re.sub(r"(?<![^/])(?:\*\*/)+(?=\*\*(?:/|\Z))", "", posixpath.normpath(text.lstrip("/")))
    if is_outside(text):
        raise ValueError("lies outside the repository", "write the path relative to the repository's root")
    if pattern == ".":
        return "**"
    if pattern == "**" and text.endswith("/"):
        raise ValueError("names no file", "write `**` for every file, or go on as in `**/tests/`")
    if text.endswith("/"):
        return pattern + "/"
    # Without its slash, a wildcard would match at any depth.
    return f"/{pattern}" if "/" in text and "/" not in pattern and _is_wild(pattern) else pattern


def is_outside(text: str) -> bool:
    """Whether the path leaves the repository. A leading slash means its root, except as in `/etc/hosts`."""
    inner = posixpath.normpath(text.lstrip("/"))
    return bool(re.match(r"\.\.(?:/|\Z)|~/|[A-Za-z]:/", inner) or (text[:1] == "/" and re.match(_HOST_PATH, text)))


def _is_wild(text: str) -> bool:
    return "*" in text or "?" in text


def alternatives(pattern: str) -> list[str]:
    """The pattern with its braces expanded, and with `**` only as a whole segment."""
    if pattern.count("{") != pattern.count("}"):
        raise ValueError("has a brace without its partner", "write alternatives as {a,b}")
    if len(re.findall(r"\*+", pattern)) > MAX_WILDCARDS:
        raise ValueError(f"is past the limit of {MAX_WILDCARDS} wildcards", "name the folder, or use fewer stars")
    finished: list[str] = []
    waiting = [pattern]
    while waiting:
        text = waiting.pop()
        if choices := _brace_choices(text) or _globstar_choices(text):
            waiting += reversed(choices)
        else:
            finished.append(text)
        if len(finished) + len(waiting) > MAX_EXPANSIONS:
            raise ValueError(f"expands past the limit of {MAX_EXPANSIONS} patterns", "split it, or use a wildcard")
    return finished


def _brace_choices(text: str) -> list[str]:
    """Expand the outermost group that has a comma. Braces without one, as in `{{name}}`, are literal."""
    groups: list[list[int]] = []
    outermost: list[int] = []
    for mark in re.finditer("[{,}]", text):
        if mark[0] == "{":
            groups.append([])
        if groups:
            groups[-1].append(mark.start())
            if mark[0] == "}" and len(cuts := groups.pop()) > 2:
                outermost = cuts
    before, after = (text[: outermost[0]], text[outermost[-1] + 1 :]) if outermost else ("", "")
    return [before + text[a + 1 : b].strip(" ") + after for a, b in pairwise(outermost)]


def _globstar_choices(text: str) -> list[str]:
    """Expand the first `**` that is only a part of a segment, as in `src/**.py`."""
    found = re.search(r"(?<=[^/*])\*{2,}|\*{2,}(?=[^/*])|\*{3,}", text)
    if not found:
        return []
    before, after = text[: found.start()], text[found.end() :]
    return [f"{before}*{after}", f"{before}*/**/*{after}"]


class _Wildcard:
    """One glob of an entry. pathspec compiles it when the first path passes the cheap tests."""

    def __init__(self, glob: str, entry: PathEntry, *, only_folders: bool) -> None:
        self.entry, self._only_folders = entry, only_folders
        pieces = re.split(r"[*?]+", glob)
        # Every match starts with the head and holds the longest piece.
        self._head, self._longest = pieces[0], max((piece.strip("/") for piece in pieces), key=len)
        self._has_few_stars = glob.count("*") - glob.count("**") <= _UNTIMED_STARS
        self._is_below = glob.endswith("/**")
        self._glob = glob if self._is_below else glob + _END

    def covers(self, path: str) -> bool:
        if not path.startswith(self._head) or self._longest not in path:
            return False
        if self._only_folders and "." in path.rpartition("/")[2]:
            # `src/*/` holds a submodule or a link in a folder's place, but not `src/a.py`.
            return False
        # pathspec's `a/**` also matches `a/`. With its last character cut off, a path must go on after that slash.
        subject = path[:-1] if self._is_below else path + _END
        compiled = _compiled(self._glob)
        if self._has_few_stars and len(path) <= _UNTIMED_LENGTH:
            return compiled.search(subject) is not None
        return regexes.matches(compiled.pattern, subject, self.entry.source)


class _Index:
    """Finds the entry that covers a path. Literal paths and folders are looked up, and only wildcards are tried."""

    def __init__(self, entries: Iterable[PathEntry]) -> None:
        self.exact: set[str] = set()
        self._literals: dict[str, PathEntry] = {}
        self._wildcards: list[_Wildcard] = []
        for entry in entries:
            for text in filter(None, alternatives(entry.pattern)):
                self._add(text, entry)

    def _add(self, text: str, entry: PathEntry) -> None:
        folder = "" if text in ("*", "**", "**/*") else re.sub(r"/\*\*(?:/\*?)?\Z", "", text).strip("/")
        if not _is_wild(folder):
            self._literals.setdefault(folder, entry)
            self.exact.add(text)
            return
        for glob in _globs(text):
            self._wildcards.append(_Wildcard(glob, entry, only_folders=text.endswith("*/") and glob[-2:] != "**"))

    def find(self, path: str) -> PathEntry | None:
        folder = path
        while folder and folder not in self._literals:
            folder = folder.rpartition("/")[0]
        return self._literals.get(folder) or next((w.entry for w in self._wildcards if w.covers(path)), None)


def _globs(text: str) -> Iterator[str]:
    """Anchored globs that together match what the text covers."""
    glob = "/".join(filter(None, text.split("/"))) if "/" in text else f"**/{text}"
    if set(glob.split("/")) == {"**"}:
        return
    yield glob
    if text.endswith("/") or not _is_wild(glob.rpartition("/")[2]):
        yield f"{glob}/**"


@cache
def _compiled(glob: str) -> re.Pattern[str]:
    """pathspec's regular expression for a glob that starts at the root. Here, brackets are plain characters."""
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    expression, _ = GitIgnoreSpecPattern.pattern_to_regex("/" + glob.replace("[", r"\[").replace("]", r"\]"))
    # A path may hold a line break.
    return re.compile(f"(?s){expression}")
