"""Naming a goal, making it the active one and ticking its criteria. Every other byte stays as it is."""

from __future__ import annotations

import re
from collections.abc import Mapping

from activemd.policy.edit.text import TextEdit, apply_edits, cannot_edit, line_prefix, set_value
from activemd.policy.errors import Source
from activemd.policy.goal.config import decode_text, read_config
from activemd.policy.goal.reader import read_goal
from activemd.policy.reader.blocks import Block, Document
from activemd.policy.reader.markdown import read_document
from activemd.policy.reader.yaml_blocks import read_yaml


def set_ticks(path: str, data: bytes, ticks: Mapping[str, bool]) -> bytes:
    """`ticks` is keyed by criterion."""
    document, edits = read_document(path, data), []
    items = {block.line: block for block in document.root.walk() if block.kind == "item"}
    for criterion in read_goal(path, data).criteria:
        if ticks.get(criterion.id, criterion.ticked) != criterion.ticked:
            item = items[criterion.source.line]
            start = document.offsets[item.line - 1] + len(line_prefix(document, item))
            box = re.match(r"\[[ xX]\]", document.decoded.text[start : start + 3])
            text = "[ ]" if criterion.ticked else "[x]"
            edits.append(TextEdit(start, start + 3, text) if box else TextEdit(start, start, f"{text} "))
    data = apply_edits(document, edits)
    if any(ticks.get(each.id, each.ticked) != each.ticked for each in read_goal(path, data).criteria):
        raise cannot_edit(path, "a criterion's box")
    return data


def set_active_goal(path: str, data: bytes, folder: str) -> bytes:
    text = decode_text(path, data)
    keys = read_yaml(text.text, Source(path, 1))
    document = Document(path, text, [], Block("root", "", "", "", 0, 0, 0, 0, []), keys, [])
    if key := next((key for key in keys if key.label == "active_goal"), None):
        change = set_value(document, key, folder)
    else:
        # Above the first section, since the skill takes any later key for a part of one.
        start = found.start() if (found := re.search(r"(?m)^\w", text.text)) else 0
        change = TextEdit(start, start, f"active_goal: {folder}\n")
    data = apply_edits(document, [change])
    if read_config(path, data).active != folder:
        raise cannot_edit(path, "active_goal")
    return data
