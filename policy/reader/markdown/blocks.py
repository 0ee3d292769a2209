"""The one shape that every way of writing is brought into: a block with a label, a value and children."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Literal, NamedTuple

from activemd.policy.errors import Problem, Source
from activemd.policy.reader.text.labels import FORBIDDEN, FROZEN, Rank, is_known_label, meaning
from activemd.policy.reader.text.plain import LONGEST_LABEL, one_line, unstruck
from activemd.policy.text import Decoded

Kind = Literal["root", "heading", "line", "item", "fence", "table", "row", "cell", "key"]
_OPAQUE = re.compile(r"`[^`]*`|\([^()]*\)")
_EMPHASIS = re.compile(r"[^\w*`\[]{0,6}?(\*{1,3}|_{1,3})(?=[^\s*/.])")


class Level(IntEnum):
    """The values of `Block.level` that mean more than the depth of a heading."""

    TITLE = 1
    AT_MARGIN = 9
    """A label at the margin, right below a list. Like a heading, it ends the list."""


class Block(NamedTuple):
    """A heading, a line of a paragraph, a list item, a fence, a table or a part of one, or a YAML key.

    `raw` is its own text, with comments blanked. `label` and `text` are the two sides of `Label: text`. Without a
    label, `text` is `raw`; a heading is all label. `text` stands at `start:stop` of the document's text.
    `line` and `end` count from 1 and leave the children out.
    """

    kind: Kind
    raw: str
    label: str
    text: str
    line: int
    end: int
    start: int
    stop: int
    children: list[Block]
    level: int = 0
    """The depth of a heading, or `Level.AT_MARGIN`."""
    cells: tuple[str, ...] = ()
    """The header of a table, or the cells of a row."""
    checked: bool | None = None
    """The box of a list item."""
    language: str = ""
    """The language of a fence."""
    offsets: tuple[int, ...] = ()
    """Where each line of a fence starts."""
    column: str = ""
    """The header above a cell. A row has the header, or the YAML key, of the value that names it."""
    opening: str = ""
    """The first two characters of a YAML value as it is written, such as `[]`."""
    literal: bool = False
    """Its text is no Markdown, as in a line of a fence."""
    is_status: bool = False
    """It is the value of a phase's `Status`."""

    @property
    def title(self) -> str:
        """All of a heading, or the label of any other block."""
        return self.raw if self.kind == "heading" else self.label

    @property
    def last_line(self) -> int:
        return max(self.end, self.children[-1].last_line) if self.children else self.end

    def walk(self) -> Iterator[Block]:
        """This block and all below it, in the document's order."""
        yield self
        for child in self.children:
            yield from child.walk()

    def value(self) -> Block:
        """The block whose `text` is this label's value: itself, or the first one below a heading."""
        return self if self.text or not self.children else self.children[0]


class Document(NamedTuple):
    """A parsed file. `front` holds the keys of its front matter.

    `offsets[n]` is where line n + 1 starts in `decoded.text`.
    """

    path: str
    decoded: Decoded
    offsets: list[int]
    root: Block
    front: list[Block]
    problems: list[Problem]

    def source(self, block: Block) -> Source:
        return Source(self.path, block.line)


def open_text(own: str, below: list[Block]) -> str:
    """A value and the blocks below it on one line, without what is ticked or struck out."""
    lines = [each.raw for child in below for each in child.walk() if not each.checked]
    return one_line(unstruck(" ".join([own, *lines])))


def is_section(block: Block, *, or_line: bool = False) -> bool:
    """Whether a heading, or a label line, is a section of its own even below a log or the gates."""
    if block.kind != "heading" and not (or_line and block.kind == "line"):
        return False
    found = meaning(block.title)
    return found.rank == Rank.CERTAIN or found in (FROZEN, FORBIDDEN) or found.role == "settings"


def split_label(line: str) -> tuple[str, int, int]:
    """The label of a line, and where its value starts and stops. The label is empty if there is none."""
    head = _OPAQUE.sub(lambda found: "x" * len(found[0]), line[:LONGEST_LABEL])
    cut = _separator(head, line)
    emphasis = _EMPHASIS.match(head)
    mark, closed = (emphasis[1], head.find(emphasis[1], emphasis.end())) if emphasis else ("", -1)
    if closed > 0 and (not cut or closed < cut.start()):
        after = closed + len(mark)
        if _label_ends_at(line, after, cut):
            return line[:after], len(line) - len(line[after:].lstrip(" —–-=")), len(line)
        mark = ""
    if not cut or not cut.start():
        return "", 0, len(line)
    return line[: cut.start()].rstrip(), *_value_span(line, cut.end(), mark)


def _separator(head: str, line: str) -> re.Match[str] | None:
    """The colon after a label. After a known label, a dash or `=` will do, and a colon needs no space."""
    if cut := re.search(r":(?=[\s*_]|$|</)|：", head):
        return cut
    cut = re.search(r"\s[=—–-]\s|:", head)
    return cut if cut and "`" not in line[: cut.start()] and is_known_label(line[: cut.start()]) else None


def _label_ends_at(line: str, after: int, cut: re.Match[str] | None) -> bool:
    """Whether emphasis that ends at `after` is the whole label, and needs no colon."""
    # Between a bold label and its colon there is room for a qualifier in brackets, but not for a sentence.
    if cut and not re.search(r"\w", re.sub(r"\([^()]*\)", "", line[after : cut.start()])):
        return False
    return not line[after:].strip() or (line[after] == " " and not line[after + 1].isalpha())


def _value_span(line: str, start: int, open_emphasis: str) -> tuple[int, int]:
    """Where the value after a separator stands, without the signs that close the label's emphasis."""
    stop = len(line)
    if line.startswith(open_emphasis, start):
        start += len(open_emphasis)
    elif line.endswith(open_emphasis):
        stop -= len(open_emphasis)
    return min(stop, len(line) - len(re.sub(r"^(?:</\w+>)*\s*", "", line[start:]))), stop


def root_block(children: list[Block]) -> Block:
    """A block that only holds others. Its level is above that of any heading."""
    return Block("root", "", "", "", 0, 0, 0, 0, children)


def text_block(kind: Kind, raw: str, line: int, offset: int) -> Block:
    """A block for one line of text that stands at `offset`."""
    label, start, stop = split_label(raw)
    if not label and (kind == "heading" or _is_bare_label(raw)):
        label, start = raw, stop
    return Block(kind, raw, label, raw[start:stop], line, line, offset + start, offset + stop, [])


def _is_bare_label(raw: str) -> bool:
    """Whether a line is a label although it has neither a colon nor emphasis."""
    if "<summary>" in raw or raw.startswith(("<h1", "<h2", "<h3", "<h4")):
        return True
    if len(raw) > 80 or re.search(r"[`/]|\.(?:\w|$)", raw):
        return False
    found = meaning(raw)
    return found.is_clear or found.role in ("settings", "gates", "status_log")
