"""Status logs and decision logs, as rows that compare equal whatever their layout."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from activemd.policy.contract import Log, LogRow
from activemd.policy.errors import Source
from activemd.policy.reader.markdown.blocks import Block, is_section
from activemd.policy.reader.sections.records import Scan
from activemd.policy.reader.text.lookup import look_up
from activemd.policy.reader.text.plain import one_line, says_nothing
from activemd.policy.words.labels import COLUMNS

_LABELLED = r"([^\W\d]{1,20}(?: [^\W\d]{1,20})?)[*_]{0,2}:[*_]{0,2}"


def logs_of(scan: Scan) -> tuple[Log, ...]:
    """All logs of a contract, in the document's order."""
    path = scan.document.path
    logs = [read_log(path, "status", block) for block in log_sections(scan, "status_log")]
    logs += [read_log(path, "decision", block) for block in log_sections(scan, "decision_log")]
    return tuple(sorted(logs, key=lambda log: log.source.line))


def log_sections(scan: Scan, role: str) -> list[Block]:
    """The sections of that role which can hold rows: headings, and labels with no value of their own."""
    blocks = (block for block, _ in scan.sections[role])
    return [block for block in blocks if block.kind == "heading" or (block.kind in ("line", "item") and not block.text)]


def read_log(path: str, kind: Literal["status", "decision"], section: Block) -> Log:
    """Read one log. Table rows, list items and dated sub-headings are its rows, and its own prose is not."""
    columns: tuple[str, ...] = ()
    rows: list[LogRow] = []
    for block in log_blocks(section):
        if block.kind == "table":
            columns = columns or block.cells
            rows += _table_rows(block)
        elif not says_nothing(text := one_line(block.raw)):
            rows.append(LogRow((text,), block.line, _debt_in(text)))
    return Log(kind, Source(path, section.line), columns, tuple(rows))


def log_blocks(section: Block, *, in_entry: bool = False) -> Iterator[Block]:
    """The tables of a log, and each of its other blocks that is a row or stands inside one."""
    for block in section.children:
        if not in_entry and is_section(block):
            continue
        if in_entry or block.kind in ("table", "item", "heading") or _is_dated_line(block):
            yield block
        if block.kind != "table":
            yield from log_blocks(block, in_entry=in_entry or block.kind != "line")


def _is_dated_line(block: Block) -> bool:
    return block.kind == "line" and bool(re.match(r"\W{0,3}\d{1,4}[-./]\d\d?[-./]\d", block.raw))


def _table_rows(table: Block) -> Iterator[LogRow]:
    roles = [look_up(header, COLUMNS) for header in table.cells]
    column = roles.index("debt") if "debt" in roles else -1
    # A long log repeats the same few words.
    is_empty = cache(is_no_debt)
    for row in table.children:
        cells = tuple(map(one_line, row.cells))
        debt = cells[column] if 0 <= column < len(cells) else ""
        if any(cell.strip("—–-….") for cell in cells):
            yield LogRow(cells, row.line, "" if is_empty(debt) else debt)


def is_no_debt(text: str) -> bool:
    """Whether the text is like `none`, `0` or `no open debt`."""
    words = text.split()
    is_denied = says_nothing("".join(words[:1])) and look_up(" ".join(words[1:]), COLUMNS) == "debt"
    return is_denied or says_nothing(text) or text == "0"


def _debt_in(text: str) -> str:
    """What follows a label such as `Open debt:` in a row that is no table's."""
    for found in re.finditer(_LABELLED, text) if ":" in text else ():
        if "debt" in (look_up(found[1], COLUMNS), look_up(found[1].split()[-1], COLUMNS)):
            debt = text[found.end() :].strip()
            return "" if is_no_debt(debt) else debt
    return ""
