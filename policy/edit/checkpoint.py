"""Sets a checkpoint's fields in place."""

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
    leading_emphasis,
    line_prefix,
    line_stop,
    set_value,
)
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.checkpoint import LAST_RESORT, field_blocks, field_of, field_text, value_blocks
from activemd.policy.reader.fields.dates import date_span
from activemd.policy.reader.markdown.blocks import Block, Document
from activemd.policy.reader.markdown.document import read_document
from activemd.policy.reader.markdown.tables import value_column
from activemd.policy.reader.text.lookup import look_up, near_miss
from activemd.policy.reader.text.plain import words_of
from activemd.policy.words import labels
from activemd.policy.words.checkpoint import UTC, WEEKDAY


def set_checkpoint_fields(path: str, data: bytes, values: Mapping[str, str]) -> bytes:
    """Set fields, each named by any of its labels. A field that the file lacks is added in the form of those it has."""
    wanted = {_field_named(path, name): value for name, value in values.items()}
    for name, value in wanted.items():
        data = _set_field(read_document(path, data), name, value)
    return data


def _set_field(document: Document, name: str, value: str) -> bytes:
    fields = field_blocks(document)
    if (block := fields.get(name)) and not _is_list_of_work(block):
        value = _in_zone_of(block, value) if name == "updated" else value
        only_date = _set_date_in_text(document, block, value) if name == "updated" else None
        edit = only_date or set_value(document, block, value, _old_value(block))
    else:
        edit = _add_field(document, fields, name, value)
    data = apply_edits(document, [edit])
    if not _reads_back(document, read_document(document.path, data), name, value):
        raise cannot_edit(document.path, f"the field {name}")
    return data


def _is_list_of_work(field: Block) -> bool:
    """Whether the field is like `Open items for next session`, which stays beside a new next action."""
    return field_of(field.label) == ("next_action", LAST_RESORT)


def _set_date_in_text(document: Document, field: Block, value: str) -> TextEdit | None:
    """Replace only the date of a value such as `2026-10-18 — plan written`. None if the value says no more."""
    text = document.decoded.text[field.start : line_stop(document, field.last_line) if field.children else field.stop]
    span = date_span(text)
    if not span or not date_span(value):
        return None
    start = len(re.sub(rf"{WEEKDAY}$", "", text[: span[0]]))
    closing = ")" * (text.count("(", *span) > text.count(")", *span) and text.startswith(")", span[1]))
    # Digits right after the date are a time in a form that is not read.
    says_more = words_of(text[:start] + re.sub(r"^,? ?[\d.:]+$", "", text[span[1] :])) or text.endswith(")")
    return TextEdit(field.start + start, field.start + span[1] + len(closing), value) if says_more else None


def _reads_back(before: Document, after: Document, name: str, value: str) -> bool:
    """Whether the field now holds the value, the other fields are as they were, and no problem was added."""
    old, new = _field_letters(before), _field_letters(after)
    others_stay = all(new.get(other) == text for other, text in old.items() if other != name)
    is_set = name in new and _letters(value) in new[name]
    return is_set and others_stay and len(after.problems) <= len(before.problems)


def _field_letters(document: Document) -> dict[str, str]:
    return {name: _letters(field_text(block)) for name, block in field_blocks(document).items()}


def _old_value(label: Block) -> list[Block]:
    """The blocks below a label that hold its value: the first paragraph and its lists. Later ones are notes."""
    found: list[Block] = []
    for block in value_blocks(label):
        if block.kind == "heading" or (found and block.kind == "line"):
            break
        found.append(block)
    return found


def _letters(text: str) -> str:
    """The letters and digits of a text, which escaping leaves alone."""
    return "".join(filter(str.isalnum, re.sub(r"<br ?/?>", "", text)))


def _field_named(path: str, name: str) -> str:
    if field := look_up(name, labels.CHECKPOINT_FIELDS):
        return field
    near = near_miss(name, labels.CHECKPOINT_FIELDS.values())
    fix = f"write {near}" if near else f"name one of: {', '.join(labels.CHECKPOINT_FIELDS)}"
    raise CannotJudge(Problem(f'a checkpoint has no field "{name}"', fix, Source(path)))


def _in_zone_of(field: Block, value: str) -> str:
    """The time in UTC if the field's label says so, as `updated_at_utc` does."""
    if UTC not in words_of(field.label):
        return value
    try:
        time = datetime.fromisoformat(value)
    except ValueError:
        return value
    return f"{time.astimezone(timezone.utc):%Y-%m-%dT%H:%M:%SZ}" if time.tzinfo else value


def _add_field(document: Document, fields: Mapping[str, Block], name: str, value: str) -> TextEdit:
    """Add a field after the `model`, the last field of the most common form, and in that form."""
    blocks = sorted(fields.values(), key=lambda block: block.line)
    if not blocks:
        return _add_first_field(document, name, value)
    kinds = [block.kind for block in blocks]
    model = max(reversed(blocks), key=lambda block: kinds.count(block.kind))
    label = _label_like(model, name)
    if model.kind == "key" or model.literal:
        indent = re.sub(r"\S", " ", line_prefix(document, model))
        return insert_after_line(document, model.last_line, f"{indent}{label}: {yaml_text(value)}")
    if model.kind == "heading":
        return insert_at_end(document, f"{'#' * model.level} {label}\n{paragraph_text(value)}")
    if table := _table_around(document, model):
        return _add_to_table(document, table, model, label, value)
    return _add_line(document, model, label, value)


def _add_first_field(document: Document, name: str, value: str) -> TextEdit:
    table = next((each for each in _tables(document) if look_up(each.cells[0], labels.COLUMNS) == "key"), None)
    return _add_row(document, table, name, value) if table else _add_item(document, name, value)


def _label_like(model: Block, name: str) -> str:
    is_lower_case = model.kind == "key" or model.label.strip("*_`").islower()
    return name if is_lower_case else name.replace("_", " ").capitalize()


def _tables(document: Document) -> list[Block]:
    return [block for block in document.root.walk() if block.kind == "table" and len(block.cells) > 1]


def _table_around(document: Document, block: Block) -> Block | None:
    return next((table for table in _tables(document) if table.line <= block.line <= table.last_line), None)


def _add_to_table(document: Document, table: Block, model: Block, label: str, value: str) -> TextEdit:
    # Where each field is a column, a new row would not be read as a field.
    if model.label == model.column:
        return _add_item(document, label, value)
    emphasis = leading_emphasis(model.label)
    return _add_row(document, table, f"{emphasis}{label}{emphasis[::-1]}", value)


def _add_row(document: Document, table: Block, label: str, value: str) -> TextEdit:
    cells = [label, *[""] * (len(table.cells) - 1)]
    cells[value_column(table.cells)] = cell_text(value)
    return insert_after_line(document, table.last_line, f"{line_prefix(document, table)}| {' | '.join(cells)} |")


def _add_item(document: Document, label: str, value: str) -> TextEdit:
    return insert_at_end(document, f"- {label}: {line_text(value)}")


def _add_line(document: Document, model: Block, label: str, value: str) -> TextEdit:
    """Add `Label: value` with the model's bullet, and with its emphasis on the same side of the colon."""
    stars = re.match(r"([*_]*)[^:]*?([*_]*):([*_]*)", model.raw)
    opening, before_colon, after_colon = stars.groups() if stars else ("", "", "")
    after_colon = after_colon or ("" if before_colon else opening)
    line = f"{line_prefix(document, model)}{opening}{label}{before_colon}:{after_colon} {line_text(value)}"
    gap = "\n" if model.children and model.kind == "line" else ""
    return insert_after_line(document, model.last_line, gap + line)
