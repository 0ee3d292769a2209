"""size: a commit stays within `Max files` and `Max lines`.

With `Max files: 2`, two files and the checkpoint pass, and three files fail. A rename is one file, and only its
edited lines count. A text file that is too large to compare exceeds `Max lines`, and a binary one has no lines.
"""

from __future__ import annotations

from collections.abc import Iterator

from activemd.policy.change import Change, FileChange
from activemd.policy.contract import Contract, Settings
from activemd.policy.finding import Finding, Notice
from activemd.policy.wording import count, short_list

_FIX = "split the change into smaller commits"


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    settings = contract.settings
    exempt = settings.exempt.get("size")
    files = [
        file
        for file in change.work
        if not (file.moved_to or file.path in change.conflicts or (exempt and exempt.match(file.path)))
    ]
    yield from _too_many_files(settings, files)
    yield from _too_many_lines(settings, files)


def _too_many_files(settings: Settings, files: list[FileChange]) -> Iterator[Finding]:
    if settings.max_files is not None and len(files) > settings.max_files:
        message = f"the change has {count(len(files), 'file')}; the limit is {settings.max_files:,}"
        yield Finding("size", message, _FIX, source=settings.sources.get("max_files"))


def _too_many_lines(settings: Settings, files: list[FileChange]) -> Iterator[Finding]:
    if settings.max_lines is None:
        return
    lines = sum(file.diff.size for file in files)
    if lines > settings.max_lines:
        message = f"the change adds and removes {count(lines, 'line')}; the limit is {settings.max_lines:,}"
        yield Finding("size", message, _FIX, source=settings.sources.get("max_lines"))
    elif uncounted := [file.path for file in files if file.diff.too_large]:
        message = f"too large to count: {short_list(uncounted)}; the limit is {count(settings.max_lines, 'line')}"
        fix = "leave the file out of this change, or have it listed under `Exempt from size`"
        yield Finding("size", message, fix, source=settings.sources.get("max_lines"))
