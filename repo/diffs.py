"""Git's `--raw -z -p` output as file changes.

Paths come from the raw records and hunks are found by their blob ids, so no path is ever read from a patch.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from activemd.policy.change import FileChange, Line
from activemd.policy.text import decode
from activemd.policy.tree import SUBMODULE, Entry
from activemd.repo.git import Git, as_text

MAX_TEXT_BYTES = 16 << 20
SETTINGS = ("-c", f"core.bigFileThreshold={MAX_TEXT_BYTES}")
# Each option overrules a setting or an attribute that would hide or bend a change.
RAW = ("-r", "--raw", "-z", "--no-abbrev", "--ignore-submodules=none")
_UNCONFIGURED = ("--no-ext-diff", "--no-textconv", "--no-color", "--indent-heuristic", "--submodule=short")
PATCH = (*RAW, "-p", "-U0", "-M", "-l1000", "--full-index", *_UNCONFIGURED)

_RECORD = re.compile(rb":(\d+) (\d+) (\w+) (\w+) (?:R\d*\0([^\0]*)|(\w+))\0([^\0]*)\0")
_INDEX_LINE = re.compile(rb"\nindex (\w+)\.\.(\w+)")
_ADDED = re.compile(r"\n\+(.*)")
_REMOVED = re.compile(r"\n-(.*)")
_HEAD_BYTES = 8000

UNKNOWN = Entry("100644", "")
"""A file whose content is not written yet."""


class RawRecord(NamedTuple):
    """One line of `--raw` output."""

    path: str
    old: Entry | None
    new: Entry | None
    moved_from: str | None
    unmerged: bool


def read_records(output: bytes) -> tuple[list[RawRecord], int]:
    """The raw records at the start of the output, and where they end."""
    records, end = [], 0
    while found := _RECORD.match(output, end):
        old_mode, new_mode, old_id, new_id, source, status, path = found.groups()
        old, new = _entry(old_mode, old_id), _entry(new_mode, new_id)
        records.append(RawRecord(as_text(path), old, new, as_text(source) if source else None, status == b"U"))
        end = found.end()
    return records, end


def records_between(git: Git, before: str, after: str) -> list[RawRecord]:
    """The paths that differ between two trees or commits, without their lines. A rename is two records."""
    return read_records(git.run("diff-tree", *RAW, "--no-renames", "--end-of-options", before, after, "--"))[0]


def changes_between(git: Git, before: str, after: str) -> tuple[FileChange, ...]:
    """The files that differ between two trees, with their lines and renames."""
    return () if before == after else read_changes(git, git.run(*SETTINGS, "diff-tree", *PATCH, before, after, "--"))


def changed_paths(git: Git, before: str, after: str) -> set[str]:
    return {record.path for record in records_between(git, before, after)}


def without_lines(git: Git, records: Iterable[RawRecord]) -> tuple[FileChange, ...]:
    """The records as file changes, whose lines are compared only if they are asked for."""
    return tuple(FileChange(path, old, new, BlobDiff(git, old, new)) for path, old, new, *_ in records)


def read_changes(git: Git, output: bytes) -> tuple[FileChange, ...]:
    """Read the output of a diff with the `PATCH` options. A rename becomes two changes."""
    records, end = read_records(output)
    hunks = _hunks(output[end + 1 :])
    files = []
    for path, old, new, moved_from, _ in records:
        diff = BlobDiff(git, old, new, hunks.get((old.id if old else "", new.id if new else "")))
        if moved_from:
            files.append(FileChange(moved_from, old, None, BlobDiff(git, None, None), moved_to=path))
        files.append(FileChange(path, None if moved_from else old, new, diff, moved_from))
    return tuple(files)


def _entry(mode: bytes, object_id: bytes) -> Entry | None:
    return None if mode == b"000000" else Entry(mode.decode(), object_id.decode())


def _hunks(patch: bytes) -> dict[tuple[str, str], bytes]:
    """The hunks of each file in a patch, by its old and new blob id."""
    hunks = {}
    # Every line of content starts with a sign, so only git's own headers can match.
    for section in patch.split(b"\ndiff --git "):
        start = section.find(b"\n@@ -")
        if start >= 0 and (ids := _INDEX_LINE.search(section, 0, start)):
            old, new = (found.decode() if found.strip(b"0") else "" for found in ids.groups())
            hunks[old, new] = section[start + 1 :]
    return hunks


class BlobDiff:
    """The lines that differ between two blobs.

    Git gives no hunks for what it takes to be binary, which includes UTF-16 and any file with the `-diff`
    attribute. Those blobs are read and compared here.
    """

    def __init__(self, git: Git, old: Entry | None, new: Entry | None, hunks: bytes | None = None) -> None:
        self._git = git
        self._blobs = [entry.id if entry and entry.mode != SUBMODULE else None for entry in (old, new)]
        self._given = hunks

    @cached_property
    def added_text(self) -> str:
        return "\n".join(_ADDED.findall(self._hunks))

    @cached_property
    def removed_text(self) -> str:
        return "\n".join(_REMOVED.findall(self._hunks))

    @cached_property
    def added(self) -> tuple[Line, ...]:
        if not self._hunks:
            return ()
        from unidiff.patch import PatchSet

        lines = ["--- a", "+++ b", *self._hunks.removesuffix("\n").split("\n")]
        patch = PatchSet(f"{line}\n" for line in lines)
        added = (line for file in patch for hunk in file for line in hunk if line.is_added)
        return tuple(Line(line.target_line_no or 0, line.value.removesuffix("\n")) for line in added)

    @property
    def size(self) -> int:
        return self._hunks.count("\n+") + self._hunks.count("\n-")

    @property
    def too_large(self) -> bool:
        return self._given is None and self._is_large_text

    @cached_property
    def _is_large_text(self) -> bool:
        # The cut may split a pair of UTF-16 surrogates.
        heads = (self._git.read(blob, _HEAD_BYTES) for blob in self._past_limit)
        return any(decode(head) or decode(head[:-2]) for head in heads)

    @property
    def _present(self) -> list[str]:
        return [] if self._blobs[0] == self._blobs[1] else [blob for blob in self._blobs if blob]

    @cached_property
    def _past_limit(self) -> list[str]:
        return [blob for blob in self._present if self._git.size(blob) > MAX_TEXT_BYTES]

    @cached_property
    def _hunks(self) -> str:
        if self._given is None:
            return _compare(*map(self._lines, self._blobs)) if self._present and not self.too_large else ""
        decoded = decode(self._given.replace(b"\0", b" "))
        text = decoded.text if decoded else ""
        return text.replace("\r\n", "\n").removesuffix("\r").replace("\n+\ufeff", "\n+").replace("\n-\ufeff", "\n-")

    def _lines(self, blob: str | None) -> list[str]:
        decoded = decode(self._git.read(blob)) if blob and blob not in self._past_limit else None
        return decoded.text.replace("\r\n", "\n").removesuffix("\n").split("\n") if decoded and decoded.text else []


class WholeFile:
    """The diff of a file whose lines all count as added. It caches no text, so a scan needs little memory."""

    def __init__(self, git: Git, entry: Entry) -> None:
        self._git, self._entry = git, entry
        self._length: int | None = None

    removed_text = ""

    @property
    def added_text(self) -> str:
        data = self._git.read(self._entry.id, MAX_TEXT_BYTES + 1) if self._entry.mode != SUBMODULE else b""
        self._length = len(data)
        decoded = decode(data) if len(data) <= MAX_TEXT_BYTES else None
        return decoded.text.replace("\r\n", "\n").removesuffix("\n") if decoded else ""

    @property
    def added(self) -> tuple[Line, ...]:
        text = self.added_text
        return tuple(Line(number, line) for number, line in enumerate(text.split("\n"), 1)) if text else ()

    @property
    def size(self) -> int:
        return len(self.added)

    @property
    def too_large(self) -> bool:
        if self._length is None:
            self._length = 0 if self._entry.mode == SUBMODULE else self._git.size(self._entry.id)
        return self._length > MAX_TEXT_BYTES and BlobDiff(self._git, None, self._entry).too_large


def _compare(old: list[str], new: list[str]) -> str:
    """Compare two files in linear time, and return hunks without context.

    A new line counts as added if the old file has no unmatched copy of it.
    """
    if not old:
        return f"@@ -0,0 +1,{len(new)} @@\n+" + "\n+".join(new) if new else ""
    spare = Counter(old)
    hunks = []
    for number, line in enumerate(new, 1):
        spare[line] -= 1
        if spare[line] < 0:
            hunks.append(f"@@ -0,0 +{number} @@\n+{line}")
    return "\n".join([*hunks, *(f"@@ -1 +0,0 @@\n-{line}" for line in spare.elements())])
