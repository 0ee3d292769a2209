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
from activemd.policy.text import decode
from activemd.policy.wording import clip, count

_FIX = "put the rows back and add a new one, or move them to an archive file in this commit"
_FIX_AFTERWARDS = "add the rows again as they were before {}, and keep all rows that are there now"
_SHOWN = 3
_SPARE_HEADINGS = 3
_LONGEST_HEADING = 200
_SHORT_ITEM = r"\s*(?:[-*+]|\d{1,9}[.)]) +([\w/–— ]{1,20})"
_RULER = r"[-=|:\s]*"


def check(contract: Contract, change: Change) -> Iterator[Finding]:
    for each in change.per_contract:
        yield from _findings(each)


def _findings(change: Change) -> Iterator[Finding]:
    before, after = change.context.stated, change.context.proposed
    if before is None or after is None or after.implied or before.path not in change.by_path:
        return
    for log, rows in lost_rows(before, after, change):
        yield Finding(
            "log",
            f"the change removes or rewrites {count(len(rows), 'row')} of the {log.kind} log",
            _FIX_AFTERWARDS.format(change.commit[:12]) if change.commit else _FIX,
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
    """The archive files that gain the log rows which this change moves, and nothing else. They need not be in scope."""
    before, after = change.context.stated, change.context.proposed
    if before is None or after is None or not (archives := takes_log_rows(change)):
        return set()
    rows = [row for _, rows in _removed_rows(before, after) for row in rows]
    words, additions = _words_of_rows(rows, change.before.read(before.path) or b""), _archive_additions(change)
    grown = (path for path in archives if _is_growing_document(change.by_path[path]))
    new_text = {path: additions[path].removeprefix(change.by_path[path].diff.removed_text) for path in grown}
    return {path for path, text in new_text.items() if _holds_only(text, words, _SPARE_HEADINGS + len(rows))}


def takes_log_rows(change: Change) -> frozenset[str]:
    """The archive files that this change moves log rows to, whatever else it does to them."""
    before, after = change.context.stated, change.context.proposed
    if before is None or after is None or before is after or not (additions := _archive_additions(change)):
        return frozenset()
    removed = [row for _, rows in _removed_rows(before, after) for row in rows]
    return frozenset(path for path, text in additions.items() if _not_in(text, removed) != removed)


def _is_growing_document(file: FileChange) -> bool:
    keeps_mode = file.new and file.new.is_file and (not file.old or file.old.mode == file.new.mode)
    # A last line that had no line end shows as removed and added again.
    keeps_text = not file.diff.removed_text or file.diff.added_text.startswith(f"{file.diff.removed_text}\n")
    return bool(keeps_mode and keeps_text) and file.path.lower().endswith((".md", ".txt"))


def _words_of_rows(rows: list[LogRow], contract: bytes) -> Counter[str]:
    """The words of these rows, with those that only their source lines have, such as a list's numbers."""
    decoded = decode(contract)
    lines = dict(enumerate(re.split(r"\r\n|\r|\n", decoded.text if decoded else ""), 1))
    words = Counter[str]()
    for row in rows:
        words.update(Counter(_words(" ".join(row.cells)).split()) | Counter(_words(lines.get(row.line, "")).split()))
    return words


def _holds_only(text: str, words: Counter[str], most_headings: int) -> bool:
    """Whether the text uses no more than these words, apart from a few headings and table headers."""
    from activemd.policy.reader.text.plain import says_nothing

    lines, unused = text.splitlines(), words.copy()
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        used = Counter(_words(line).split())
        is_heading = line.startswith("#") or (used and below.strip() and re.fullmatch(_RULER, below))
        if is_heading and len(line) <= _LONGEST_HEADING and most_headings:
            most_headings -= 1
        elif used and all(unused[word] >= times for word, times in used.items()):
            unused.subtract(used)
        elif not (re.fullmatch(_RULER, line) or ((item := re.fullmatch(_SHORT_ITEM, line)) and says_nothing(item[1]))):
            return False
    return True


def _removed_rows(before: Contract, after: Contract) -> Iterator[tuple[Log, list[LogRow]]]:
    # Versions of a contract may share a log that is known to have only grown.
    shared = {id(log.rows) for log in before.logs} & {id(log.rows) for log in after.logs}
    kept = Counter(_filled_cells(row) for log in after.logs if id(log.rows) not in shared for row in log.rows)
    for log in (log for log in before.logs if id(log.rows) not in shared):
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
