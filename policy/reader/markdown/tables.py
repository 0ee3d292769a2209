"""Table rows as cells, and as labelled blocks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.text.labels import is_known_label
from activemd.policy.reader.text.lookup import look_up
from activemd.policy.words.labels import COLUMNS, VALUE_COLUMNS

# A longer table holds data.
_MOST_FIELDS = 1_000
_PIPE = re.compile(r"\\.|\|")
_PIPE_OUTSIDE_CODE = re.compile(r"\\.|`[^`]{0,2000}`|\|")


def cell_spans(raw: str, width: int = 0) -> list[tuple[int, int]]:
    """Where the cells of a row stand, padding included. A bare `|` in backticks counts only if the row has room."""
    spans: list[tuple[int, int]] = []
    for pattern in (_PIPE, _PIPE_OUTSIDE_CODE):
        cuts = [found.start() for found in pattern.finditer(raw) if found[0] == "|"]
        spans = list(zip([0, *(cut + 1 for cut in cuts)], [*cuts, len(raw)], strict=True))
        spans = spans[raw.startswith("|") : -1 if len(raw) > 1 and cuts[-1:] == [len(raw) - 1] else None]
        if len(spans) <= width:
            break
    return spans


def row_block(raw: str, line: int, offset: int, width: int) -> Block:
    """The block for a row that stands at `offset`, in a table of `width` columns."""
    if "\\" not in raw and raw.count("|") == width + 1 and raw[0] == raw[-1] == "|":
        cells = tuple(map(str.strip, raw[1:-1].split("|")))
    else:
        cells = tuple(raw[a:b].strip().replace("\\|", "|") for a, b in cell_spans(raw, width))
    return Block("row", raw, "", raw, line, line, offset, offset + len(raw), [], 0, cells)


def row_cells(table: Block, row: Block) -> list[Block]:
    """A row's cells, each labelled with its column's header."""
    found = []
    for header, text, (a, b) in zip(table.cells, row.cells, cell_spans(row.raw, len(table.cells)), strict=False):
        padded = row.raw[a:b]
        start = row.start + a + (len(padded) - len(padded.lstrip()) if text else min(1, len(padded)))
        place = (row.line, row.line, start, start + len(padded.strip()))
        literal, is_status = header == "literal", header == "status"
        found.append(Block("cell", text, header, text, *place, [], column=header, literal=literal, is_status=is_status))
    return found


def table_fields(table: Block) -> Iterator[Block]:
    """A table as `Label: value` blocks: one row under known headers, or else labels down the first column."""
    if len(table.children) > _MOST_FIELDS:
        return
    known = list(map(is_known_label, table.cells))
    if _has_labels_on_top(table, known):
        yield from row_cells(table, table.children[0])
        return
    header_is_a_row = known == [True, False]
    for row in [table, *table.children] if header_is_a_row else table.children:
        found = row_cells(table, row)
        first = int(len(found) > 2 and found[0].text.isdigit())
        if len(found) > 1:
            label, value = found[first], found[value_column(table.cells[: len(found)], first)]
            yield value._replace(label=label.text, raw=f"{label.text}: {value.text}")


def value_column(headers: Sequence[str], labels: int = 0) -> int:
    """The column of the values, after that of the `labels`: `Value`, or else the first that is no explanation."""
    kinds = [look_up(header, VALUE_COLUMNS) for header in headers]
    # `Stand` after `Beschreibung` holds the values. After any other column, it is a remark on them.
    order = {"value": -2, "state": -1 if kinds[labels + 1] == "description" else 0, "explanation": 1}
    return min(range(labels + 1, len(headers)), key=lambda index: order.get(kinds[index], 0))


def _has_labels_on_top(table: Block, known: list[bool]) -> bool:
    """Whether the headers label the table's one row. Of two headers both must be known, and of more just one."""
    if len(table.children) != 1 or not (all(known) if len(known) == 2 else any(known)):
        return False
    return look_up(table.cells[0], COLUMNS) != "key"
