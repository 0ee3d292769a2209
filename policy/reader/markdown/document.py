"""Reads a Markdown file into a Document: its front matter, and its blocks as a tree."""

from __future__ import annotations

import re
from itertools import accumulate

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.markdown.blocks import Block, Document, root_block
from activemd.policy.reader.markdown.hidden import visible_lines
from activemd.policy.reader.markdown.limits import check_limit
from activemd.policy.reader.markdown.outline import nest_blocks
from activemd.policy.reader.markdown.parser import parse_blocks, past_file_limit
from activemd.policy.text import decode

MAX_BYTES = 8_000_000
MAX_LINES = 200_000
MAX_LINE_LENGTH = 100_000


def read_document(path: str, data: bytes) -> Document:
    """Parse a file. Raises CannotJudge for a binary file or one past a limit. Other faults are in `problems`."""
    if len(data) > MAX_BYTES:
        raise past_file_limit(f"{MAX_BYTES:,} bytes", Source(path))
    decoded = decode(data)
    if decoded is None:
        raise CannotJudge(Problem("this is not a text file", "save it as UTF-8", Source(path)))
    lines, offsets = _split_lines(path, decoded.text)
    problems: list[Problem] = []
    front: list[Block] = []
    if found := _front_matter(lines):
        from activemd.policy.reader.markdown.yaml_keys import read_yaml

        first, last = found
        try:
            front = read_yaml(decoded.text[offsets[first] : offsets[last]], Source(path, first + 1), offsets[first])
        except CannotJudge as error:
            problems += error.problems
        lines[: last + 1] = [""] * (last + 1)
    blocks = parse_blocks(path, visible_lines(lines, path, problems), offsets)
    return Document(path, decoded, offsets, root_block(nest_blocks(blocks)), front, problems)


def _split_lines(path: str, text: str) -> tuple[list[str], list[int]]:
    """The lines, and where each one starts."""
    pieces = re.split(r"(\r\n|\r|\n)", text, maxsplit=MAX_LINES + 1)
    if len(pieces) > 2 * MAX_LINES + 1:
        raise past_file_limit(f"{MAX_LINES:,} lines", Source(path))
    # An embedded image may be of any length.
    lines = [line.partition(";base64,")[0] if len(line) > MAX_LINE_LENGTH else line for line in pieces[::2]]
    longest, message = max(lines, key=len), "this line is past the limit of {} characters"
    check_limit(len(longest), MAX_LINE_LENGTH, message, "shorten it", Source(path, lines.index(longest) + 1))
    return lines, [0, *accumulate(map(len, pieces))][::2]


def _front_matter(lines: list[str]) -> tuple[int, int] | None:
    """The index of the front matter's first line, and that of the `---` after its last."""
    first = next((number for number, line in enumerate(lines) if line.strip()), 0) + 1
    if lines[first - 1].rstrip() != "---":
        return None
    last = next((n for n in range(first, len(lines)) if lines[n].rstrip() in ("---", "...")), first)
    return (first, last) if _is_yaml(lines[first:last]) else None


def _is_yaml(lines: list[str]) -> bool:
    """Whether the lines between two rules start with a key, and not with a heading or prose."""
    if len(lines) > 1 and lines[0].startswith("#") and not lines[1].strip():
        return False
    content = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    return bool(re.match(r"[\"']?\w[\w .-]*[\"']?:(?:\s|$)", content))
