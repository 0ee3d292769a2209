"""A plan as pieces of text, each with the kind of its section and the steps that it belongs to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from activemd.policy.errors import Source
from activemd.policy.plans.sections import (
    CLOSED,
    LISTS,
    Closed,
    Section,
    closing_remark,
    closing_sentence,
    nested,
    phrase,
    section_of,
)
from activemd.policy.plans.steps import PlanStep, steps_opened_by, without_id
from activemd.policy.reader.markdown.blocks import Block, Document
from activemd.policy.reader.markdown.fences import fence_lines
from activemd.policy.reader.sections.classify import is_title
from activemd.policy.reader.text.labels import looks_like_path
from activemd.policy.reader.text.plain import is_struck
from activemd.policy.words import plans as vocabulary

_PLAIN_LANGUAGES = ("", "text", "txt", "plaintext", "plain", "tree")
_FILE = r"\w\.[a-z]{1,7}\b"


class Statement(NamedTuple):
    """A heading, a paragraph, a list item, a row or a line of a fence. `literal` text is no Markdown."""

    text: str
    section: Section
    source: Source
    steps: tuple[PlanStep, ...] = ()
    parent: "Statement | None" = None
    is_heading: bool = False
    has_box: bool = False
    literal: bool = False
    for_all_steps: bool = False
    """It stands outside the steps, in a list that holds in each."""


def markdown_statements(document: Document) -> Iterator[Statement]:
    top = Statement("", "prose", Source(document.path))
    for block in (*document.front, *document.root.children):
        yield from _walk(document, block, top, 0)


def _walk(document: Document, block: Block, parent: Statement, depth: int) -> Iterator[Statement]:
    children, own = block.children, parent
    if is_struck(block.raw):
        children = []
    elif block.kind == "table":
        children = []
        yield from _rows(block, parent)
    elif block.kind == "fence":
        lists_paths = parent.section in (*LISTS, *CLOSED) and block.language in _PLAIN_LANGUAGES
        children = fence_lines(block) if lists_paths else []
    elif not is_title(document, block):
        yield (own := _statement(block, parent, depth))
    for child in children:
        yield from _walk(document, child, own, depth + 1)


def _statement(block: Block, parent: Statement, depth: int) -> Statement:
    is_heading, has_box = block.kind == "heading", block.checked is not None
    text = without_id(block.raw) if is_heading or has_box else block.raw
    label = text if is_heading or (text.endswith(":") and not block.label) else block.label
    named = None if re.search(rf"`|{_FILE}|\w/\w+/", label) else section_of(label)
    if not is_heading and (emphasised := re.fullmatch(r"_([^_].*)_", text)):
        text = emphasised[1]
    # A label such as `Delete` stays, as the verb of its paths.
    if named and block.label and not is_heading and phrase(label) not in vocabulary.EDITS:
        text = block.text
    steps = steps_opened_by(block, depth)
    section = _section(block, parent, named, steps)
    source = parent.source._replace(line=block.line)
    steps = (*parent.steps, *steps)
    return Statement(text, section, source, steps, parent, is_heading, has_box, block.literal, section == "only")


def _section(block: Block, parent: Statement, named: Section | None, steps: tuple[PlanStep, ...]) -> Section:
    """The kind of section that holds for a block and below it. `named` is what its label says."""
    outer = parent.section
    if closed := _closed_whole(block, is_step=bool(steps)):
        return nested(outer, closed)
    if any(step.is_certain for step in steps) and outer not in ("put off", "forbidden", "only"):
        # Its title is free text: `Task 3: Read-only mode`.
        return "step"
    if named:
        return nested(outer, named)
    opens_step = outer == "prose" and (bool(steps) or block.checked is not None)
    describes_a_file = outer in LISTS and not block.literal and bool(re.search(_FILE, parent.text))
    return "step" if opens_step or describes_a_file else outer


def _closed_whole(block: Block, *, is_step: bool) -> Closed | None:
    """What closes a step or a file's heading as a whole: a remark, or a line below it such as `Status: deferred`."""
    said = [closing_remark(block.raw) if is_step else None]
    said += [closing_sentence(each.raw) for each in block.children[:3] if not each.children]
    if block.kind == "heading" and len(block.children) == 1 and re.search(_FILE, block.raw) and said[-1]:
        return said[-1]
    return "put off" if is_step and "put off" in said else None


def _rows(table: Block, parent: Statement) -> Iterator[Statement]:
    headers = {n: phrase(cell) for n, cell in enumerate(table.cells) if section_of(cell) not in (*CLOSED, "background")}
    paths = [n for n, header in headers.items() if re.fullmatch(vocabulary.PATH_COLUMN, header)]
    actions = [n for n, header in headers.items() if re.fullmatch(vocabulary.ACTION_COLUMN, header)]
    section = _table_section(parent.section, lists_changes=bool(paths and actions))
    for row in table.children:
        text = _row_text({n: cell for n, cell in enumerate(row.cells) if n in headers}, paths, actions)
        source, steps = parent.source._replace(line=row.line), (*parent.steps, *steps_opened_by(row, 0))
        if not is_struck(text):
            yield Statement(text, section, source, steps, parent, for_all_steps=section == "only")


def _row_text(cells: dict[int, str], paths: list[int], actions: list[int]) -> str:
    """A row as a list's entry: its paths first, then what happens to them. The numbers are those of columns."""
    cells |= {n: vocabulary.EMPTY_CELL for n in actions[:1] if cells.get(n) in ("-", "–", "—")}
    first = paths or [n for n, cell in cells.items() if looks_like_path(cell)][:1]
    names = ", ".join(cells.pop(n, "") for n in first)
    return " — ".join([names, *(cells[n] for n in sorted(cells, key=lambda n: n not in actions))])


def _table_section(outer: Section, *, lists_changes: bool) -> Section:
    if lists_changes and outer != "read":
        return nested(outer, "list")
    return "related" if outer in ("step", "prose") else outer
