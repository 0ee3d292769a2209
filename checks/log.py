"""log: the status log and decision logs only grow.

A new row passes, and so does moving old rows to an archive file in the same commit. Rewording a row fails.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from activemd.policy.change import Change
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
    for log, removed in _removed_rows(before, after):
        if lost := _not_in("\n".join(_archives(change).values()), removed):
            yield log, lost


def log_archives(change: Change) -> set[str]:
    """The archive files that this change moves log rows to. They need not be in scope."""
    before, after = change.context.stated, change.context.proposed
    if before is None or after is None or before is after or not (archives := _archives(change)):
        return set()
    removed = [row for _, rows in _removed_rows(before, after) for row in rows]
    documents = (path for path in archives if path.lower().endswith((".md", ".txt")))
    grown = (path for path in documents if not change.by_path[path].diff.removed_text)
    return {path for path in grown if _not_in(archives[path], removed) != removed}


def _removed_rows(before: Contract, after: Contract) -> Iterator[tuple[Log, list[LogRow]]]:
    kept = Counter(_key(row) for log in after.logs for row in log.rows)
    for log in before.logs:
        missing = []
        for row in log.rows:
            kept[_key(row)] -= 1
            if kept[_key(row)] < 0 and _words(" ".join(row.cells)):
                missing.append(row)
        if missing:
            yield log, missing


def _key(row: LogRow) -> tuple[str, ...]:
    """A new column, empty in the old rows, rewrites nothing."""
    return tuple(cell for cell in row.cells if cell.strip("-–— "))


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text))


def _archives(change: Change) -> dict[str, str]:
    """The text that each archive file gains."""
    return {
        f.path: (change.after.read(f.path) or b"").decode(errors="replace") if f.moved_from else f.diff.added_text
        for f in change.files
        if f.new and is_archived(f.path)
    }


def _not_in(archive: str, rows: list[LogRow]) -> list[LogRow]:
    lines, whole = set(map(_words, archive.split("\n"))), f" {_words(archive)} "
    texts = ((row, _words(" ".join(row.cells))) for row in rows)
    return [row for row, text in texts if text not in lines and f" {text} " not in whole]
