"""Adds a row to a contract's status log."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from datetime import date

from activemd.policy.contract import Log
from activemd.policy.edit.escape import cell_text, paragraph_text
from activemd.policy.edit.log_order import is_newest_first
from activemd.policy.edit.text import (
    TextEdit,
    apply_edits,
    cannot_edit,
    insert_after_line,
    insert_at_end,
    is_german,
    line_prefix,
)
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.fields.logs import log_blocks, log_sections, read_log
from activemd.policy.reader.markdown.blocks import Block, Document
from activemd.policy.reader.markdown.document import read_document
from activemd.policy.reader.sections.scan import scan_document
from activemd.policy.reader.text.lookup import look_up, lookup_key
from activemd.policy.reader.text.plain import plain
from activemd.policy.words import editing as editing_words
from activemd.policy.words import labels

_STANDARD_COLUMNS = ("date", "built", "tests", "debt")
_EMPTY = "—"


def add_log_row(path: str, data: bytes, values: Mapping[str, str]) -> bytes:
    """Add a row in the log's own form, or start a log. Keys are date, built, tests, debt or the log's own columns."""
    document = read_document(path, data)
    section, log = _status_log(document)
    edit = _add_to_log(document, section, log, values) if section and log else _add_log(document, values)
    edited = apply_edits(document, [edit])
    if not _has_one_more_row(log, _status_log(read_document(path, edited))[1]):
        raise cannot_edit(path, "the row")
    return edited


def _has_one_more_row(before: Log | None, after: Log | None) -> bool:
    """Whether the log grew by one row, and kept the old ones in their order."""
    old = before.rows if before else ()
    if not after or len(after.rows) != len(old) + 1:
        return False
    remaining = (row.cells for row in after.rows)
    return all(row.cells in remaining for row in old)


def _add_log(document: Document, values: Mapping[str, str]) -> TextEdit:
    title = editing_words.NEW_LOG[is_german(document)][0]
    return insert_at_end(document, f"## {title}\n{_new_table(document, values)}")


def _add_to_log(document: Document, section: Block, log: Log, values: Mapping[str, str]) -> TextEdit:
    blocks, on_top = list(log_blocks(section)), is_newest_first(log)
    if tables := [block for block in blocks if block.kind == "table"]:
        return _add_table_row(document, tables[0 if on_top else -1], values, on_top)
    if log.rows:
        return _add_list_row(document, blocks, _as_sentence(document, values), on_top)
    return insert_after_line(document, _end_of_own_text(section), f"\n{_new_table(document, values)}")


def _end_of_own_text(section: Block) -> int:
    """A section's last line before any sub-heading."""
    own = [block for block in section.children if block.kind != "heading"]
    return own[-1].last_line if own else section.end


def _standard_headers(document: Document) -> Sequence[str]:
    return editing_words.NEW_LOG[is_german(document)][1:]


def _new_table(document: Document, values: Mapping[str, str]) -> str:
    headers = _standard_headers(document)
    return "\n".join(map(_table_line, (headers, ["---"] * len(headers), _cells(document.path, headers, values))))


def _status_log(document: Document) -> tuple[Block | None, Log | None]:
    section = next(iter(log_sections(scan_document(document), "status_log")), None)
    return section, read_log(document.path, "status", section) if section else None


def _cells(path: str, headers: Sequence[str], values: Mapping[str, str]) -> list[str]:
    """The row's cells under these headers. A standard value with no column joins the one that says what was built."""
    cells: list[list[str]] = [[] for _ in headers]
    for name, value in values.items():
        column, role = _column_for(name, headers), look_up(name, labels.COLUMNS)
        if column is not None:
            cells[column].append(value)
        elif role not in _STANDARD_COLUMNS:
            fix = f"name one of: {', '.join(map(plain, headers))}"
            raise CannotJudge(Problem(f'the status log has no column "{name}"', fix, Source(path)))
        elif value.strip():
            cells[_built_column(headers)].append(value if role in ("date", "built") else f"{name}: {value}")
    return [cell_text("; ".join(cell)) for cell in cells]


def _column_for(name: str, headers: Sequence[str]) -> int | None:
    """The column with that name, else the standard column that means the same."""
    names, roles = list(map(lookup_key, headers)), [look_up(header, labels.COLUMNS) for header in headers]
    if lookup_key(name) in names:
        return names.index(lookup_key(name))
    role = look_up(name, labels.COLUMNS)
    return roles.index(role) if role in _STANDARD_COLUMNS and role in roles else None


def _built_column(headers: Sequence[str]) -> int:
    """The column that says what was built, else the last one with no known meaning, else the last."""
    roles = [look_up(header, labels.COLUMNS) for header in headers]
    if "built" in roles:
        return roles.index("built")
    unknown = (at for at, role in enumerate(roles) if role not in _STANDARD_COLUMNS)
    free = (at for at in unknown if lookup_key(headers[at]) not in editing_words.ROW_NUMBER_COLUMNS)
    return max(free, default=len(headers) - 1)


def _table_line(cells: Sequence[str]) -> str:
    return f"|{'|'.join(cells)}|" if set(cells) == {"---"} else f"| {' | '.join(cells)} |"


def _add_table_row(document: Document, table: Block, values: Mapping[str, str], on_top: bool) -> TextEdit:
    cells = _cells(document.path, table.cells, values)
    newest = table.children[0 if on_top else -1].cells if table.children else ()
    for index, (new, old) in enumerate(zip(cells, newest, strict=False)):
        is_row_number = index == 0 and new == _EMPTY and re.fullmatch(r"\d{1,9}", old)
        cells[index] = str(int(old) + 1) if is_row_number else _dated_like(old, new)
    line = table.end if on_top else table.last_line
    return insert_after_line(document, line, line_prefix(document, table) + _table_line(cells))


def _dated_like(old: str, new: str) -> str:
    """The new cell, with its date written as `31.12.2026` if the old one is."""
    if re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", old) and re.fullmatch(r"\d{4}-\d\d-\d\d", new):
        try:
            return f"{date.fromisoformat(new):%d.%m.%Y}"
        except ValueError:
            return new
    return new


def _as_sentence(document: Document, values: Mapping[str, str]) -> str:
    """The row for a log that is no table, as in `2026-03-02: folded case; Tests: 3/4`."""
    headers = _standard_headers(document)
    day, built, *rest = (cell.replace("\\|", "|") for cell in _cells(document.path, headers, values))
    details = [f"{header}: {cell}" for header, cell in zip(headers[2:], rest, strict=True) if cell != _EMPTY]
    return "; ".join([": ".join(cell for cell in (day, built) if cell != _EMPTY) or _EMPTY, *details])


def _add_list_row(document: Document, blocks: Sequence[Block], text: str, on_top: bool) -> TextEdit:
    model = blocks[0]
    if model.kind == "heading":
        line, gap = f"{'#' * model.level} {text}", "\n"
    else:
        line, gap = line_prefix(document, model) + paragraph_text(text), "\n" * (model.kind != "item")
    if on_top:
        start = document.offsets[model.line - 1]
        return TextEdit(start, start, f"{line}\n{gap}")
    return insert_after_line(document, max(block.last_line for block in blocks), gap + line)
