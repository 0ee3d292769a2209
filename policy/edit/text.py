"""Replaces values and adds lines in a document, leaving every other byte as it is."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from activemd.policy.edit.escape import cell_text, line_text, paragraph_text, yaml_text
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.markdown.blocks import Block, Document
from activemd.policy.reader.text.plain import words_of
from activemd.policy.words import editing as editing_words


class TextEdit(NamedTuple):
    """Put `text` in place of `start:stop`. A line feed in it becomes the file's own line end."""

    start: int
    stop: int
    text: str


def apply_edits(document: Document, edits: Iterable[TextEdit]) -> bytes:
    """The document's bytes after the edits, in its own encoding. An edit that overlaps an earlier one is dropped."""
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
    if block.kind == "key":
        return _set_yaml_key(document, block, value)
    if block.kind == "cell":
        return TextEdit(block.start, block.stop, cell_text(value) + " " * (not block.text or value.endswith("\\")))
    if block.text:
        return TextEdit(block.start, block.stop, (yaml_text if block.literal else line_text)(value))
    if block.kind == "heading":
        return _set_below_heading(document, block, value, below)
    return _set_after_bare_label(document, block, value, below)


def _set_yaml_key(document: Document, key: Block, value: str) -> TextEdit:
    if not key.children:
        return TextEdit(key.start, key.stop, _space_before(document, key) + yaml_text(value))
    # A block list starts on the line after its key.
    return TextEdit(len(document.decoded.text[: key.start].rstrip()), key.stop, f" {yaml_text(value)}")


def _set_after_bare_label(document: Document, label: Block, value: str, below: Sequence[Block]) -> TextEdit:
    colon = "" if ":" in label.raw else ":"
    stop = line_stop(document, below[-1].last_line) if below else label.stop
    return TextEdit(label.start, stop, f"{colon}{_space_before(document, label)}{line_text(value)}")


def _set_below_heading(document: Document, heading: Block, value: str, below: Sequence[Block]) -> TextEdit:
    if not below:
        return insert_after_line(document, heading.end, paragraph_text(value))
    first = below[0]
    start = document.offsets[first.line - 1 - (first.kind == "fence" and first.end > first.line)]
    bullet = line_prefix(document, first) if first.kind == "item" else ""
    return TextEdit(start, line_stop(document, below[-1].last_line), bullet + paragraph_text(value))


def _space_before(document: Document, block: Block) -> str:
    """A space, unless one already stands before the block's value."""
    return "" if document.decoded.text[block.start - 1 : block.start].isspace() else " "


def leading_emphasis(text: str) -> str:
    """The stars, underscores and backticks that the text starts with."""
    return text[: len(text) - len(text.lstrip("*_`"))]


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
    """Add lines at the end of the document, after a blank one."""
    whole = document.decoded.text
    ends = len(re.findall(r"\r\n|\r|\n", whole[len(whole.rstrip()) :]))
    return TextEdit(len(whole), len(whole), "\n" * max(0, 2 - ends) * bool(whole.strip()) + text + "\n")


def is_german(document: Document) -> bool:
    """Whether the document's labels are German, so that new ones should be too."""
    return any(
        editing_words.GERMAN.intersection(words_of(block.label)) for block in document.root.walk() if block.label
    )


def cannot_edit(path: str, what: str) -> CannotJudge:
    """The error for an edit that did not read back as intended."""
    message = f"{what} cannot be written safely in this file's form, so nothing was changed"
    return CannotJudge(Problem(message, "make this edit by hand", Source(path)))
