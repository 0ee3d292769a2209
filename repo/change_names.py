"""Names a commit's change by its content, so that the name is the same after a rebase.

A name has two parts. Its *outline* stands for the changed paths and their modes, and is cheap to work out. The rest
stands for the changed lines, each run with one line on either side. That ties a change to its place, and still
survives every clean rebase, since an edit of such a line is a conflict. OKs in users' histories depend on this format.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from activemd.policy.discovery import is_checkpoint
from activemd.policy.ok import is_any_checkpoint
from activemd.repo import changes, diffs
from activemd.repo.git import Git, as_bytes
from activemd.repo.history import Commit

OUTLINE_LENGTH = 8
_LINES_LENGTH = 16
# The options after the usual ones keep attributes out of it, since a server has none.
_PATCH = (*diffs.PATCH, "-U1", "--text", "--diff-algorithm=myers")
_RAW = (*diffs.RAW, "-M", "-l1000")
# Older versions counted the edit of a task's checkpoint.
_LEFT_OUT = (is_any_checkpoint, is_checkpoint)


def names(git: Git, commits: Sequence[Commit]) -> dict[str, str]:
    """The name of each commit, by id. A merge has none, and an empty commit is named by its title."""
    return {commit.id: _name(commit, output, is_any_checkpoint) for commit, output in _diffs(git, commits, _PATCH)}


def valid_names(git: Git, commits: Sequence[Commit]) -> dict[str, set[str]]:
    """The names that stand for each commit, by id: today's, and the one that older versions gave it."""
    found = _diffs(git, commits, _PATCH)
    return {commit.id: {_name(commit, output, each) for each in _LEFT_OUT} for commit, output in found}


def outlines(git: Git, commits: Sequence[Commit]) -> dict[str, set[str]]:
    """How the valid names of each commit start, by id."""
    found = ((commit, diffs.read_records(output)[0]) for commit, output in _diffs(git, commits, _RAW))
    return {commit.id: set(map(_outline, {_counted(records, each) for each in _LEFT_OUT})) for commit, records in found}


def _diffs(git: Git, commits: Sequence[Commit], options: Sequence[str]) -> Iterable[tuple[Commit, bytes]]:
    plain = [commit for commit in commits if len(commit.parents) < 2]
    return zip(plain, changes.each_diff(git, plain, options), strict=True)


def _name(commit: Commit, output: bytes, is_left_out: Callable[[str], bool]) -> str:
    records, end = diffs.read_records(output)
    sections = iter((b"\n" + output[end + 1 : -1]).split(b"\ndiff --git ")[1:])
    counted, parts = dict.fromkeys(_counted(records, is_left_out)), []
    for record in records:
        # Git shows a file that becomes a link, or the like, as one that is deleted and one that is added.
        is_retyped = record.old and record.new and record.old.mode[:2] != record.new.mode[:2]
        own = [next(sections, b"") for _ in range(2 if is_retyped else 1)]
        if record in counted:
            parts += [_paths_and_modes(record), *map(_lines, own)]
    return _outline(counted) + _digest(parts or [as_bytes(commit.message.title)])[:_LINES_LENGTH]


def _outline(counted: Iterable[diffs.RawRecord]) -> str:
    return _digest(map(_paths_and_modes, counted))[:OUTLINE_LENGTH]


def _counted(records: Sequence[diffs.RawRecord], is_left_out: Callable[[str], bool]) -> tuple[diffs.RawRecord, ...]:
    """The records without an edit to a checkpoint, which conflicts in most rebases, unless there is nothing else."""
    return tuple([r for r in records if not (r.old and r.new and not r.moved_from and is_left_out(r.path))] or records)


def _paths_and_modes(record: diffs.RawRecord) -> bytes:
    modes = (entry.mode if entry else "" for entry in (record.old, record.new))
    return as_bytes("\0".join([record.moved_from or "", record.path, *modes]))


def _lines(section: bytes) -> bytes:
    """The hunks of one file, without the lines that say where they are."""
    lines = section.partition(b"\n@@ -")[2].split(b"\n")[1:]
    # `diff.suppressBlankEmpty` drops the space before an empty line.
    return b"\n".join(line or b" " for line in lines if not line.startswith(b"@@"))


def _digest(parts: Iterable[bytes]) -> str:
    import hashlib

    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()
