"""Replacing values and adding lines in a document, leaving every other byte as it is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from activemd.policy.edit.escape import cell_text, line_text, paragraph_text, yaml_text
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader import words
from activemd.policy.reader.blocks import Block, Document
from activemd.policy.reader.labels import tokens


class TextEdit(NamedTuple):
    """Put `text` in place of `start:stop`. A line feed in it becomes the file's own line end."""

    start: int
    stop: int
    text: str


def apply_edits(document: Document, edits: Iterable[TextEdit]) -> bytes:
    text = document.decoded.text
    line_end = found[0] if (found := re.search(r"\r\n|\r|\n", text)) else "\n"
    pieces, done = [], 0
    for start, stop, new in sorted(edits, key=lambda edit: edit[:2]):
        if start >= done:
            pieces += [text[done:start], new.replace("\n", line_end)]
            done = stop
    try:
        return document.decoded.encode("".join(pieces) + text[done:])
    except UnicodeEncodeError as error:
        message = f"this file's encoding, {document.decoded.encoding}, cannot hold {error.object[error.start]!a}"
        raise CannotJudge(
            Problem(message, "save the file as UTF-8, or leave that out", Source(document.path))
        ) from None


def set_value(document: Document, block: Block, value: str, below: Sequence[Block] | None = None) -> TextEdit:
    """Give a label a new value. `below` are the blocks under it that hold the old one: by default, all."""
    below = block.children if below is None else below
    gap = "" if document.decoded.text[block.start - 1 : block.start].isspace() else " "
    if block.kind == "key":
        # A block list starts on the line after its key.
        start = len(document.decoded.text[: block.start].rstrip()) if block.children else block.start
        return TextEdit(start, block.stop, (" " if block.children else gap) + yaml_text(value))
    if block.kind == "cell":
        return TextEdit(block.start, block.stop, cell_text(value) + " " * (not block.text or value.endswith("\\")))
    if block.text:
        return TextEdit(block.start, block.stop, (yaml_text if block.info == "literal" else line_text)(value))
    if block.kind != "heading":
        colon = "" if ":" in block.raw else ":"
        stop = line_stop(document, below[-1].last_line) if below else block.stop
        return TextEdit(block.start, stop, f"{colon}{gap}{line_text(value)}")
    if not below:
        return insert_after_line(document, block.end, paragraph_text(value))
    first = below[0]
    start = document.offsets[first.line - 1 - (first.kind == "fence" and first.end > first.line)]
    bullet = line_prefix(document, first) if first.kind == "item" else ""
    return TextEdit(start, line_stop(document, below[-1].last_line), bullet + paragraph_text(value))


def line_of(document: Document, line: int) -> str:
    return document.decoded.text[document.offsets[line - 1] : line_stop(document, line)]


def line_stop(document: Document, line: int) -> int:
    """Where a line's text ends, before its line end."""
    text, offsets = document.decoded.text, document.offsets
    start, stop = offsets[line - 1], offsets[line] if line < len(offsets) else len(text)
    return start + len(text[start:stop].rstrip("\r\n"))


def line_prefix(document: Document, block: Block) -> str:
    """What stands before a block's text: indentation, a quote sign, a bullet."""
    found = re.match(r"[ \t>]*(?:(?:[-*+•]|\d{1,9}[.)])[ \t]+)?", line_of(document, block.line))
    return found[0] if found else ""


def insert_after_line(document: Document, line: int, text: str) -> TextEdit:
    stop = line_stop(document, line)
    return TextEdit(stop, stop, f"\n{text}")


def insert_at_end(document: Document, text: str) -> TextEdit:
    """New lines at the end, after a blank one."""
    whole = document.decoded.text
    ends = len(re.findall(r"\r\n|\r|\n", whole[len(whole.rstrip()) :]))
    return TextEdit(len(whole), len(whole), "\n" * max(0, 2 - ends) * bool(whole.strip()) + text + "\n")


def is_german(document: Document) -> bool:
    labels = (block.label for block in document.root.walk() if block.label)
    return any(words.GERMAN.intersection(tokens(label)) for label in labels)


def cannot_edit(path: str, what: str) -> CannotJudge:
    message = f"{what} cannot be written safely in this file's form, so nothing was changed"
    return CannotJudge(Problem(message, "make this edit by hand", Source(path)))
