"""Sees without parsing that a commit only added rows to the log, which leaves the contract's rules as they were.

Otherwise an audit would read a log that grows with every commit again each time, which takes quadratic time.
Whatever is not certain gets None, and the contract is read in full. It compares the two files and not git's diff,
which may be decoded differently and may miss moved lines.
"""

from __future__ import annotations

import re

from activemd.policy.contract import Contract
from activemd.policy.rule_lines import rule_lines
from activemd.policy.text import decode

# No tag or end of a comment, which could hide or show other lines.
_PLAIN_LINE = r"\|(?!.*(?:<!--|-->|<summary>|</details>)).*"
_RULER = r"\|[|: \t]*-[-|: \t]*"
_READ_NO_TABLE = ("status_log", "decision_log", "goal", "next_step", "notes")
"""The sections that take nothing from a table below one of their sub-headings, except as a log's rows."""


def last_log_rows(contract: Contract) -> range | None:
    """The lines of the last log's rows. None unless it is a table with no rule below it, whose line would move."""
    log = max(contract.logs, key=lambda each: each.source.line, default=None)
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

    sections = scan_document(read_document(path, data)).sections
    return all(
        role in _READ_NO_TABLE and block.kind == "heading" and not state.listing and not state.place.phases
        for role, found in sections.items()
        for block, state in found
        if block.line < rows.start <= block.last_line
    )


def grown_rows(rows: range, before: bytes, after: bytes) -> range | None:
    """The lines of the rows after a change, or None if it does anything but add plain rows above or below them."""
    from activemd.policy.reader.markdown.document import MAX_BYTES, MAX_LINE_LENGTH, MAX_LINES

    old, new = _lines(before), _lines(after)
    first, end, count = rows.start - 1, rows.stop - 1, len(new) - len(old)
    if count <= 0 or len(after) > MAX_BYTES or len(new) > MAX_LINES or not _is_plain_table(old, first, end):
        return None
    at = next((at for at in (end, first) if new[:at] == old[:at] and new[at + count :] == old[at:]), None)
    if at is None or not all(len(row) <= MAX_LINE_LENGTH and _is_plain_row(row) for row in new[at : at + count]):
        return None
    return range(rows.start, rows.stop + count)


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
    return bool(re.fullmatch(_PLAIN_LINE, line) and re.search(r"[^\W_]", line))
