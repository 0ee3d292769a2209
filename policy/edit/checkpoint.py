"""Setting a checkpoint's fields in place."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime, timezone

from activemd.policy.edit.escape import cell_text, line_text, paragraph_text, yaml_text
from activemd.policy.edit.text import (
    TextEdit,
    apply_edits,
    cannot_edit,
    insert_after_line,
    insert_at_end,
    line_prefix,
    set_value,
)
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader import words
from activemd.policy.reader.blocks import Block, Document
from activemd.policy.reader.checkpoint import field_blocks, field_text, value_blocks
from activemd.policy.reader.labels import look_up, near_miss, tokens
from activemd.policy.reader.markdown import read_document


def set_checkpoint_fields(path: str, data: bytes, values: Mapping[str, str]) -> bytes:
    """Keys are fields or their other labels. A field that the file lacks is added in the form of those it has."""
    wanted = {_field(path, name): value for name, value in values.items()}
    for name, value in wanted.items():
        document = read_document(path, data)
        before = field_blocks(document)
        block = before.get(name)
        if name == "updated":
            value = _time_text(value, block)
        if block:
            data = apply_edits(document, [set_value(document, block, value, _old_value(block))])
        else:
            data = apply_edits(document, [_added(document, before, name, value)])
        after = read_document(path, data)
        written = {each: _said(field_text(b)) for each, b in field_blocks(after).items()}
        others_stay = all(written.get(each) == _said(field_text(b)) for each, b in before.items() if each != name)
        is_set = name in written and written[name].startswith(_said(value))
        if not (is_set and others_stay) or len(after.problems) > len(document.problems):
            raise cannot_edit(path, f"the field {name}")
    return data


def _old_value(label: Block) -> list[Block]:
    """The first paragraph below a label, with its lists. Later paragraphs and sub-headings are notes, and stay."""
    found: list[Block] = []
    for block in value_blocks(label):
        if block.kind == "heading" or (found and block.kind == "line"):
            break
        found.append(block)
    return found


def _said(text: str) -> str:
    return "".join(filter(str.isalnum, re.sub(r"<br ?/?>", "", text)))


def _field(path: str, name: str) -> str:
    if field := look_up(name, words.CHECKPOINT_FIELDS):
        return field
    near = near_miss(name, words.CHECKPOINT_FIELDS.values())
    fix = f"write {near}" if near else f"name one of: {', '.join(words.CHECKPOINT_FIELDS)}"
    raise CannotJudge(Problem(f'a checkpoint has no field "{name}"', fix, Source(path)))


def _time_text(value: str, block: Block | None) -> str:
    """A label such as `updated_at_utc` promises a zone."""
    if not block or "utc" not in tokens(block.label):
        return value
    try:
        time = datetime.fromisoformat(value)
    except ValueError:
        return value
    return f"{time.astimezone(timezone.utc):%Y-%m-%dT%H:%M:%SZ}" if time.tzinfo else value


def _added(document: Document, fields: Mapping[str, Block], name: str, value: str) -> TextEdit:
    blocks = sorted(fields.values(), key=lambda block: block.line)
    kinds = [block.kind for block in blocks]
    model = max(reversed(blocks), key=lambda block: kinds.count(block.kind), default=None)
    label = (
        name
        if model is None or model.kind == "key" or model.label.strip("*_`").islower()
        else name.replace("_", " ").capitalize()
    )
    if model and (model.kind == "key" or model.info == "literal"):
        indent = re.sub(r"\S", " ", line_prefix(document, model))
        return insert_after_line(document, model.last_line, f"{indent}{label}: {yaml_text(value)}")
    if model and model.kind == "heading":
        return insert_at_end(document, f"{'#' * model.level} {label}\n{paragraph_text(value)}")
    tables = [block for block in document.root.walk() if block.kind == "table" and len(block.cells) > 1]
    if model is None:
        table = next((each for each in tables if look_up(each.cells[0], words.COLUMNS) == "key"), None)
    else:
        table = next((each for each in tables if each.line <= model.line <= each.last_line), None)
    if table and (model is None or model.label != model.info):
        row = [_like(model.label, label) if model else label, cell_text(value), *[""] * (len(table.cells) - 2)]
        return insert_after_line(document, table.last_line, f"{line_prefix(document, table)}| {' | '.join(row)} |")
    if model is None or table:
        return insert_at_end(document, f"- {label}: {line_text(value)}")
    head = re.match(r"([*_]*)[^:]*?([*_]*):([*_]*)", model.raw)
    start = f"{head[1]}{label}{head[2]}:{head[3] or ('' if head[2] else head[1])}" if head else f"{label}:"
    line = f"{line_prefix(document, model)}{start} {line_text(value)}"
    return insert_after_line(document, model.last_line, "\n" * bool(model.children and model.kind == "line") + line)


def _like(model: str, label: str) -> str:
    emphasis = model[: len(model) - len(model.lstrip("*_`"))]
    return f"{emphasis}{label}{emphasis[::-1]}"
