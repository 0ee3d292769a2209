"""Adding a row to the status log."""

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
from activemd.policy.reader import words
from activemd.policy.reader.blocks import Block, Document
from activemd.policy.reader.contract import log_sections
from activemd.policy.reader.labels import key, look_up, plain
from activemd.policy.reader.logs import log_blocks, read_log
from activemd.policy.reader.markdown import read_document
from activemd.policy.reader.survey import Survey

_USUAL = ("date", "built", "tests", "debt")


def add_log_row(path: str, data: bytes, values: Mapping[str, str]) -> bytes:
    """Keys are date, built, tests and debt, or the names of the log's own columns."""
    document = read_document(path, data)
    section, log = _status_log(document)
    title, *usual = words.NEW_LOG[is_german(document)]
    blocks = list(log_blocks(section)) if section else []
    tables = [block for block in blocks if block.kind == "table"]
    on_top = bool(log and is_newest_first(log))
    if tables:
        change = _table_row(document, tables[0 if on_top else -1], values, on_top)
    elif section and log and log.rows:
        change = _list_row(document, blocks, _sentence(_cells(path, usual, values), usual), on_top)
    else:
        table = "\n".join(_row(cells) for cells in (usual, ["---"] * len(usual), _cells(path, usual, values)))
        own = [block for block in section.children if block.kind != "heading"] if section else []
        if section:
            change = insert_after_line(document, own[-1].last_line if own else section.end, f"\n{table}")
        else:
            change = insert_at_end(document, f"## {title}\n{table}")
    edited = apply_edits(document, [change])
    old = [row.cells for row in log.rows] if log else []
    after = _status_log(read_document(path, edited))[1]
    new = iter([row.cells for row in after.rows] if after else [])
    if not after or len(after.rows) != len(old) + 1 or not all(cells in new for cells in old):
        raise cannot_edit(path, "the row")
    return edited


def _status_log(document: Document) -> tuple[Block | None, Log | None]:
    section = next(iter(log_sections(Survey(document).whole(), "status_log")), None)
    return section, read_log(document.path, "status", section) if section else None


def _cells(path: str, columns: Sequence[str], values: Mapping[str, str]) -> list[str]:
    """A usual value with no column of its own joins the cell that says what was built."""
    roles = [look_up(column, words.COLUMNS) for column in columns]
    names = [key(column) for column in columns]
    free = [index for index, role in enumerate(roles) if role not in _USUAL and names[index] not in ("", "no", "nr")]
    main = roles.index("built") if "built" in roles else free[-1] if free else len(columns) - 1
    cells: list[list[str]] = [[] for _ in columns]
    for name, value in values.items():
        role = look_up(name, words.COLUMNS)
        if key(name) in names or role in set(roles) & set(_USUAL):
            cells[names.index(key(name)) if key(name) in names else roles.index(role)].append(value)
        elif role not in _USUAL:
            fix = f"name one of: {', '.join(map(plain, columns))}"
            raise CannotJudge(Problem(f'the status log has no column "{name}"', fix, Source(path)))
        elif value.strip():
            cells[main].append(value if role in _USUAL[:2] else f"{name}: {value}")
    return [cell_text("; ".join(cell)) for cell in cells]


def _row(cells: Sequence[str]) -> str:
    return f"|{'|'.join(cells)}|" if set(cells) == {"---"} else f"| {' | '.join(cells)} |"


def _table_row(document: Document, table: Block, values: Mapping[str, str], on_top: bool) -> TextEdit:
    cells = _cells(document.path, table.cells, values)
    for row in table.children[:1] if on_top else table.children[-1:]:
        for index, (new, old) in enumerate(zip(cells, row.cells, strict=False)):
            cells[index] = (
                str(int(old) + 1)
                if not index and new == "—" and re.fullmatch(r"\d{1,9}", old)
                else _dated_like(old, new)
            )
    line = table.end if on_top else table.last_line
    return insert_after_line(document, line, line_prefix(document, table) + _row(cells))


def _dated_like(old: str, new: str) -> str:
    if re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", old) and re.fullmatch(r"\d{4}-\d\d-\d\d", new):
        try:
            return f"{date.fromisoformat(new):%d.%m.%Y}"
        except ValueError:
            return new
    return new


def _sentence(cells: Sequence[str], labels: Sequence[str]) -> str:
    day, built, *rest = (cell.replace("\\|", "|") for cell in cells)
    details = [f"{label}: {cell}" for label, cell in zip(labels[2:], rest, strict=True) if cell != "—"]
    return "; ".join([": ".join(cell for cell in (day, built) if cell != "—") or "—", *details])


def _list_row(document: Document, blocks: Sequence[Block], text: str, on_top: bool) -> TextEdit:
    model = blocks[0]
    if model.kind == "heading":
        line, gap = f"{'#' * model.level} {text}", "\n"
    else:
        line, gap = line_prefix(document, model) + paragraph_text(text), "\n" * (model.kind != "item")
    if on_top:
        start = document.offsets[model.line - 1]
        return TextEdit(start, start, f"{line}\n{gap}")
    return insert_after_line(document, max(block.last_line for block in blocks), gap + line)
