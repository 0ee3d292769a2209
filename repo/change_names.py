"""Names a commit's change by its content, so that the name is the same after a rebase.

A name has two parts. Its *outline* stands for the changed paths and their modes, and is cheap to work out. The rest
stands for the changed lines, each run with one line on either side. That ties a change to its place, and still
survives every clean rebase, since an edit of such a line is a conflict. OKs in users' histories depend on this format.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from activemd.policy.discovery import is_checkpoint
from activemd.repo import changes, diffs
from activemd.repo.git import Git, as_bytes
from activemd.repo.history import Commit

OUTLINE_LENGTH = 8
_LINES_LENGTH = 16
# The options after the usual ones keep attributes out of it, since a server has none.
_PATCH = (*diffs.PATCH, "-U1", "--text", "--diff-algorithm=myers")
_RAW = (*diffs.RAW, "-M", "-l1000")


def names(git: Git, commits: Sequence[Commit]) -> dict[str, str]:
    """The name of each commit, by id. A merge has none, and an empty commit is named by its title."""
    return _for_each(git, commits, _PATCH, _name)


def outlines(git: Git, commits: Sequence[Commit]) -> dict[str, str]:
    """How the name of each commit starts, by id."""
    return _for_each(git, commits, _RAW, lambda _commit, output: _outline(diffs.read_records(output)[0]))


def _for_each(
    git: Git, commits: Sequence[Commit], options: Sequence[str], read: Callable[[Commit, bytes], str]
) -> dict[str, str]:
    plain = [commit for commit in commits if len(commit.parents) < 2]
    outputs = changes.each_diff(git, plain, options)
    return {commit.id: read(commit, output) for commit, output in zip(plain, outputs, strict=True)}


def _name(commit: Commit, output: bytes) -> str:
    records, end = diffs.read_records(output)
    sections = iter((b"\n" + output[end + 1 : -1]).split(b"\ndiff --git ")[1:])
    counted, parts = set(_counted(records)), []
    for record in records:
        # Git shows a file that becomes a link, or the like, as one that is deleted and one that is added.
        is_retyped = record.old and record.new and record.old.mode[:2] != record.new.mode[:2]
        own = [next(sections, b"") for _ in range(2 if is_retyped else 1)]
        if record in counted:
            parts += [_paths_and_modes(record), *map(_lines, own)]
    return _outline(records) + _digest(parts or [as_bytes(commit.message.title)])[:_LINES_LENGTH]


def _outline(records: Sequence[diffs.RawRecord]) -> str:
    return _digest(map(_paths_and_modes, _counted(records)))[:OUTLINE_LENGTH]


def _counted(records: Sequence[diffs.RawRecord]) -> Sequence[diffs.RawRecord]:
    """The records without an edit to the checkpoint, which conflicts in most rebases, unless there is nothing else."""
    return [r for r in records if not (r.old and r.new and not r.moved_from and is_checkpoint(r.path))] or records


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
