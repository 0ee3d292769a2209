"""A table, reshaped into the labelled blocks that an outline would have: track, then phase, then lists."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.markdown.tables import row_cells, table_fields
from activemd.policy.reader.text.labels import meaning
from activemd.policy.reader.text.marks import word_mark
from activemd.policy.reader.text.plain import says_nothing, words_of
from activemd.policy.reader.text.references import column_word, phases_at_start, track_at_start
from activemd.policy.reader.text.values import yes_or_no
from activemd.policy.words.entries import KEEP, SAYS_ALLOWED, SAYS_EXCEPT, SAYS_FORBIDDEN, SAYS_READ_ONLY
from activemd.policy.words.labels import ID_HEADER
from activemd.policy.words.lists import ACCESS, EDITS, FILES, READS
from activemd.policy.words.phases import PHASE, TRACKS

_ABOUT_THE_ROW = ("status", "branch", "current_phase", "name")


class _Columns(NamedTuple):
    """The indexes of the columns that are lists by their header, that name paths, and that name tracks or phases."""

    lists: list[int]
    files: list[int]
    divisions: list[int]


def table_blocks(table: Block, *, in_list: bool) -> Iterator[Block]:
    """The table's content as blocks: by column, as `Label: value` fields, or by row."""
    if sum(bool(phases_at_start(header)) for header in table.cells) > 1:
        return _by_column(table)
    columns = _columns(table.cells)
    # A two-column table may start with its first field in place of a header.
    headless = len(table.cells) == 2 and bool(re.search(r"[`/]|^\d\w?$", table.cells[1]))
    if headless or not (columns.lists or columns.divisions or in_list):
        return table_fields(table)
    return _by_row(table, columns, in_list=in_list)


def _by_column(table: Block) -> Iterator[Block]:
    """One block for each column, which is a phase. A first column that is none labels the rows."""
    rows = [row_cells(table, row) for row in table.children]
    labelled = not phases_at_start(table.cells[0])
    for index, head in list(enumerate(row_cells(table, table)))[labelled:]:
        inner = [row[index]._replace(label=row[0].text * labelled) for row in rows if index < len(row)]
        yield head._replace(kind="row", text="", children=inner, column="", literal=False, is_status=False)


def _by_row(table: Block, columns: _Columns, *, in_list: bool) -> Iterator[Block]:
    """The blocks of each row, nested in the cells that name its track and its phase."""
    above: dict[int, Block] = {}
    for row in filter(None, (row_cells(table, row) for row in table.children)):
        heads = _naming_columns(row, columns)
        # An empty cell repeats the one above it.
        above |= {index: row[index] for index in heads if row[index].text}
        inner = _row_blocks({i: cell for i, cell in enumerate(row) if i not in heads}, columns, in_list=in_list)
        for head in filter(None, map(above.get, reversed(heads))):
            inner = [head._replace(kind="row", label=head.text, text="", children=inner)]
        yield from inner


def _columns(headers: Sequence[str]) -> _Columns:
    lists = [i for i, found in enumerate(map(meaning, headers)) if found.is_list and found.is_clear]
    files = [i for i, header in enumerate(headers) if FILES.intersection(words_of(header)) and i not in lists]
    words = list(map(column_word, headers))
    tracks = [i for i, word in enumerate(words) if word in TRACKS]
    return _Columns(lists, files, tracks[:1] + _phase_columns(headers, words, has_lists=bool(lists))[:1])


def _phase_columns(headers: Sequence[str], words: list[str], *, has_lists: bool) -> list[int]:
    """The columns that may name phases. Beside a Phase or an ID column, a Task column only describes the row."""
    if PHASE in words:
        return [words.index(PHASE)]
    ids = [i for i, header in enumerate(headers) if has_lists and words_of(header) == [ID_HEADER]]
    return ids or [i for i, word in enumerate(words) if word and word not in TRACKS]


def _naming_columns(row: list[Block], columns: _Columns) -> list[int]:
    """The columns that name the row. With no track or phase column, the first may."""
    if heads := [index for index in columns.divisions if index < len(row)]:
        return heads
    is_division = phases_at_start(row[0].text) or track_at_start(row[0].text)
    return [0] if is_division or (columns.lists and 0 not in columns.lists + columns.files) else []


def _row_blocks(row: dict[int, Block], columns: _Columns, *, in_list: bool) -> list[Block]:
    """The cells that describe the row, such as its status, and then those that hold its paths."""
    cells = list(row.values())
    facts = _facts(cells)
    lists, files = (list(filter(None, map(row.get, indexes))) for indexes in (columns.lists, columns.files))
    if lists and not (files and _are_yes_or_no(lists)):
        return facts + lists
    if not in_list and not lists:
        return facts + files
    return facts + _commented(files or _likeliest_paths(cells, facts), cells, in_list=in_list)


def _are_yes_or_no(cells: list[Block]) -> bool:
    return all(yes_or_no(cell.text) is not None for cell in cells)


def _facts(cells: list[Block]) -> list[Block]:
    """The cells that describe the row. A tick in a column such as `Current` becomes a status."""
    facts = [cell for cell in cells if meaning(cell.label).role in _ABOUT_THE_ROW]
    ticks = [cell for cell in cells if word_mark(cell.label) == "current" and cell not in facts]
    return facts + [
        tick._replace(label="status", text=tick.label if yes_or_no(tick.text) else tick.text) for tick in ticks
    ]


def _likeliest_paths(cells: list[Block], facts: list[Block]) -> list[Block]:
    """The first cell that looks like a path, or else the first, leaving out those that describe the row."""
    rest = [cell for cell in cells if cell not in facts]
    return [cell for cell in rest if re.search(r"[`/]|\w\.\w", cell.text)][:1] or rest[:1]


def _commented(paths: list[Block], cells: list[Block], *, in_list: bool) -> list[Block]:
    """The cells with paths, with what the other cells say about them as a label and as remarks in brackets."""
    remarks = list(filter(None, (_as_remark(cell) for cell in cells if cell not in paths)))
    label = SAYS_FORBIDDEN if SAYS_FORBIDDEN in remarks else "" if in_list else SAYS_ALLOWED
    comment = "".join(f" ({remark})" for remark in remarks)
    return [cell._replace(label=label, raw=cell.text + comment, text=cell.text + comment) for cell in paths]


def _as_remark(cell: Block) -> str:
    """What a cell says about the paths in its row, as a remark in brackets would say it."""
    if (answer := yes_or_no(cell.text)) is not None:
        return SAYS_FORBIDDEN if _answer_forbids(cell.label, answer) else ""
    said = words_of(cell.text)
    if not said or says_nothing(cell.text):
        return ""
    if READS.issuperset(said) or said == [KEEP]:
        return SAYS_READ_ONLY
    remark = re.sub(r"<br ?/?>", ", ", cell.text)
    return f"{SAYS_EXCEPT} {remark}" if meaning(cell.label).role == "exceptions" else remark


def _answer_forbids(header: str, answer: bool) -> bool:
    """Whether it is a yes under `Frozen`, or a no under `Allowed`, `Edit` or `Access`."""
    role = meaning(header).role
    if role == "frozen":
        return answer
    return not answer and (role == "allowed" or bool((EDITS | ACCESS).intersection(words_of(header))))
