"""log: the status log and decision logs only grow.

A new row passes, and so does moving old rows to an archive file in the same commit. Rewording a row fails.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from activemd.policy.change import Change, FileChange
from activemd.policy.contract import Contract, Log, LogRow
from activemd.policy.discovery import is_archived
from activemd.policy.errors import Source
from activemd.policy.finding import Finding
from activemd.policy.wording import clip, count

_SHOWN = 3


def check(contract: Contract, change: Change) -> Iterator[Finding]:
    before, after = change.context.stated, change.context.proposed
    if before is None or after is None or after.implied or before.path not in change.by_path:
        return
    if before.path in change.conflicts:
        # The automatic result holds both sides' rows, and either side may have archived some.
        return
    for log, rows in lost_rows(before, after, change):
        yield Finding(
            "log",
            f"the change removes or rewrites {count(len(rows), 'row')} of the {log.kind} log",
            "put the rows back and add a new one, or move them to an archive file in this commit",
            before.path,
            source=Source(before.path, rows[0].line),
            details=tuple(f"- {clip(' | '.join(row.cells))}" for row in rows[:_SHOWN]),
        )


def lost_rows(before: Contract, after: Contract, change: Change) -> Iterator[tuple[Log, list[LogRow]]]:
    """Each log with the rows that the change removes or rewrites, and does not move to an archive file."""
    for log, removed in _removed_rows(before, after):
        if lost := _not_in("\n".join(_archive_additions(change).values()), removed):
            yield log, lost


def log_archives(change: Change) -> set[str]:
    """The archive files that this change moves log rows to. They need not be in scope."""
    before, after = change.context.stated, change.context.proposed
    if before is None or after is None or before is after or not (additions := _archive_additions(change)):
        return set()
    removed = [row for _, rows in _removed_rows(before, after) for row in rows]
    grown = (path for path in additions if _is_growing_document(change.by_path[path]))
    return {path for path in grown if _not_in(additions[path], removed) != removed}


def _is_growing_document(file: FileChange) -> bool:
    return file.path.lower().endswith((".md", ".txt")) and not file.diff.removed_text


def _removed_rows(before: Contract, after: Contract) -> Iterator[tuple[Log, list[LogRow]]]:
    kept = Counter(_filled_cells(row) for log in after.logs for row in log.rows)
    for log in before.logs:
        missing = []
        for row in log.rows:
            kept[_filled_cells(row)] -= 1
            if kept[_filled_cells(row)] < 0 and _words(" ".join(row.cells)):
                missing.append(row)
        if missing:
            yield log, missing


def _filled_cells(row: LogRow) -> tuple[str, ...]:
    """What a row is compared by. A new column, empty in the old rows, rewrites nothing."""
    return tuple(cell for cell in row.cells if cell.strip("-–— "))


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text))


def _archive_additions(change: Change) -> dict[str, str]:
    """The text that each archive file gains."""
    return {
        f.path: (change.after.read(f.path) or b"").decode(errors="replace") if f.moved_from else f.diff.added_text
        for f in change.files
        if f.new and is_archived(f.path)
    }


def _not_in(archive: str, rows: list[LogRow]) -> list[LogRow]:
    """The rows whose words the archive does not hold."""
    lines, whole = set(map(_words, archive.split("\n"))), f" {_words(archive)} "
    texts = ((row, _words(" ".join(row.cells))) for row in rows)
    return [row for row, text in texts if text not in lines and f" {text} " not in whole]
