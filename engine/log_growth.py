"""Sees, without parsing the log's earlier rows, that a commit has kept them and left the rules as they were.

Otherwise an audit would read a log that grows with every commit again each time, which takes quadratic time.
Whatever is not certain gets None, and the contract is read in full. It compares the two files and not git's diff,
which may be decoded differently and may miss moved lines.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from activemd.policy.contract import Contract, Log
from activemd.policy.errors import CannotJudge
from activemd.policy.records import replace
from activemd.policy.rule_lines import rule_lines, same_rules
from activemd.policy.task_files import task_named_by
from activemd.policy.text import decode

if TYPE_CHECKING:
    from activemd.policy.reader.sections.records import Scan

_HIDING = ("<!--", "-->", "<summary>", "</details>")
"""The tags and the ends of a comment, which could hide or show other lines."""
_RULER = r"\|[|: \t]*-[-|: \t]*"
_READ_NO_TABLE = ("status_log", "decision_log", "goal", "next_step", "notes")
"""The sections that take nothing from a table below one of their sub-headings, except as a log's rows."""


def last_log_rows(contract: Contract) -> range | None:
    """The lines of the last log's rows. None unless it is a table with no rule below it, whose line would move."""
    log = _last_log(contract)
    if log is None or not log.columns or not log.rows:
        return None
    rows = range(log.rows[0].line, log.rows[-1].line + 1)
    sources = [*rule_lines(contract).values(), *contract.settings.sources.values()]
    for track in contract.tracks:
        sources += [track.source, *(phase.source for phase in track.phases)]
    last_rule = max((source.line for source in sources if source), default=0)
    return rows if len(rows) == len(log.rows) and last_rule < rows.start else None


def is_only_a_log(path: str, data: bytes, rows: range) -> bool:
    """Whether these rows belong to a log under a heading, and to no list or section that could take one for a rule."""
    from activemd.policy.reader.markdown.document import read_document
    from activemd.policy.reader.sections.scan import scan_document

    return _is_only_a_log(scan_document(read_document(path, data)), rows)


def _is_only_a_log(scan: Scan, rows: range) -> bool:
    return all(
        role in _READ_NO_TABLE and block.kind == "heading" and not state.listing and not state.place.phases
        for role, found in scan.sections.items()
        for block, state in found
        if block.line < rows.start <= block.last_line
    )


def grown_rows(rows: range, before: bytes, after: bytes) -> range | None:
    """The lines of the rows after a change, or None if it does anything but add plain rows above or below them."""
    from activemd.policy.reader.text.references import can_tell_apart

    old, new = _lines(before), _lines(after)
    grown, added = _rows_around(rows, old, new, len(after))
    above, below = _outside(rows, old)
    is_only_grown = grown and added and _outside(grown, new) == (above, below)
    return grown if is_only_grown and not can_tell_apart("\n".join(added), "\n".join(above + below)) else None


def with_new_prose(contract: Contract, rows: range, before: bytes, after: bytes) -> tuple[Contract, range] | None:
    """The contract after a change that keeps its rules and all log rows, and the lines of the last log's rows.

    It reads the file with only one row in that log. The result has that log's rows as `contract` has them.
    """
    old, new = _lines(before), _lines(after)
    grown, _ = _rows_around(rows, old, new, len(after))
    read = _read_with_one_row(contract.path, new, grown) if grown else None
    if not (grown and read and same_rules(read := replace(read, pointers=contract.pointers), contract)):
        return None
    known, last = _last_log(contract), _last_log(read)
    if not (known and last) or _other_rows(contract, known) - _other_rows(read, last):
        return None
    return replace(read, logs=tuple(log._replace(rows=known.rows) if log is last else log for log in read.logs)), grown


def _read_with_one_row(path: str, lines: list[str], rows: range) -> Contract | None:
    """The contract without all but the first of these rows, if they are plain and only its last log's."""
    from activemd.policy.reader.contract import contract_of
    from activemd.policy.reader.markdown.document import read_document
    from activemd.policy.reader.sections.scan import scan_document
    from activemd.policy.reader.task import as_task

    first, left_out = range(rows.start, rows.start + 1), "\n".join(["", *lines[rows.start : rows.stop - 1]])
    if left_out.count("\n|") != len(rows) - 1 or any(sign in left_out for sign in _HIDING):
        return None
    text = "\n".join([*lines[: rows.start], *lines[rows.stop - 1 :]])
    try:
        document = read_document(path, text.encode("utf-8-sig"))
        # The ids of phases are told apart by the whole text.
        scan = scan_document(document._replace(decoded=document.decoded._replace(text=text + left_out)))
        read = as_task(contract_of(scan)) if task_named_by(path) else contract_of(scan)
    except CannotJudge:
        return None
    return read if isinstance(read, Contract) and last_log_rows(read) == first and _is_only_a_log(scan, first) else None


def _last_log(contract: Contract) -> Log | None:
    return max(contract.logs, key=lambda each: each.source.line, default=None)


def _other_rows(contract: Contract, last: Log) -> Counter[tuple[str, ...]]:
    return Counter(row.cells for log in contract.logs if log is not last for row in log.rows)


def _rows_around(rows: range, old: list[str], new: list[str], size: int) -> tuple[range | None, list[str]]:
    """The lines of a table's rows in the new file of `size` bytes, and the rows that it has gained.

    There are no lines unless it has only gained plain rows, above or below those that it had.
    """
    from activemd.policy.reader.markdown.document import MAX_BYTES, MAX_LINE_LENGTH, MAX_LINES

    first, end = rows.start - 1, rows.stop - 1
    if size > MAX_BYTES or len(new) > MAX_LINES or not _is_plain_table(old, first, end):
        return None, []
    text, header = "\n".join(["", *new, ""]), "\n".join(["", *old[first - 2 : first], ""])
    at = text.find("\n".join(["", *old[first:end], ""]))
    header_at = text.rfind(header, 0, at + 1)
    if header_at < 0:
        return None, []
    start, kept = text.count("\n", 0, header_at) + 2, text.count("\n", 0, at)
    # A table may end with lines that are no rows, such as an empty one to fill in.
    stop = _end_of_table(new, kept + len(rows)) - (_end_of_table(old, end) - end)
    if stop < kept + len(rows) or new[stop : _end_of_table(new, stop)] != old[end : _end_of_table(old, end)]:
        return None, []
    added = [*new[start:kept], *new[kept + len(rows) : stop]]
    is_plain = all(len(row) <= MAX_LINE_LENGTH and _is_plain_row(row) for row in added)
    return range(start + 1, stop + 1) if is_plain else None, added


def _end_of_table(lines: list[str], start: int) -> int:
    return next((at for at in range(start, len(lines)) if not lines[at].startswith("|")), len(lines))


def _outside(rows: range, lines: list[str]) -> tuple[list[str], list[str]]:
    return lines[: rows.start - 1], lines[rows.stop - 1 :]


def _lines(data: bytes) -> list[str]:
    """A file's lines, as the reader splits them. A binary file has none."""
    decoded = decode(data)
    text = decoded.text if decoded else ""
    return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).split("\n")


def _is_plain_table(lines: list[str], first: int, end: int) -> bool:
    """Whether these rows follow a header and its ruler. Other rows are parsed as text, which has lower limits."""
    if first < 2 or end > len(lines):
        return False
    header, ruler = lines[first - 2 : first]
    has_ruler = re.fullmatch(_RULER, ruler) and ruler.count("|") == header.count("|")
    return bool(has_ruler) and all(map(_is_plain_row, (header, lines[first], lines[end - 1])))


def _is_plain_row(line: str) -> bool:
    return line.startswith("|") and not any(sign in line for sign in _HIDING) and bool(re.search(r"[^\W_]", line))
