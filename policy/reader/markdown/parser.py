"""Turns the tokens of markdown-it into blocks. Lists are nested here, and headings in `outline`."""

from __future__ import annotations

import re
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.markdown.blocks import Block, Level, split_label, text_block
from activemd.policy.reader.markdown.limits import check_limit
from activemd.policy.reader.markdown.tables import row_block
from activemd.policy.reader.text.labels import is_known_label
from activemd.policy.reader.text.lookup import look_up
from activemd.policy.reader.text.plain import with_code_hidden
from activemd.policy.reader.text.references import phases_at_start
from activemd.policy.words.labels import CHECKPOINT_FIELDS, SETTINGS

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_TEXT_LINES = 20_000
MAX_TEXT_LENGTH = 2_000_000
MAX_NESTING = 20
_BOX = re.compile(r"\[([ xX])\]\s+")
_NEXT_FIELD = r"(?:\s[·•|]|[,;])\s+(?=[*_]{0,2}([^\W\d][\w ]{0,30})[*_]{0,2}:)"


def parse_blocks(path: str, lines: list[str], offsets: list[int]) -> list[Block]:
    """The blocks of these lines, in order. `offsets` says where each line starts in the file."""
    shown = _without_table_bodies(lines)
    if len(shown) - shown.count("") > MAX_TEXT_LINES or sum(map(len, shown)) > MAX_TEXT_LENGTH:
        limit = f"{MAX_TEXT_LINES:,} lines or {MAX_TEXT_LENGTH:,} characters of text outside tables"
        raise past_file_limit(limit, Source(path))
    builder = _BlockBuilder(lines, offsets)
    tokens = _parser().parse("\n".join(shown))
    for token, following in zip_longest(tokens, tokens[1:]):
        first, end = token.map or (0, 0)
        # A list and its item each add a level.
        depth, message = (token.level + 1) // 2, "lists and quotes are nested past the limit of {} levels"
        check_limit(depth, MAX_NESTING, message, "flatten them", Source(path, first + 1))
        builder.add(token, following.content if following else "", first, end)
    return builder.top


def past_file_limit(limit: str, source: Source) -> CannotJudge:
    return CannotJudge(Problem(f"the file is past the limit of {limit}", "move old parts to an archive file", source))


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 2 * MAX_NESTING + 10})
    return parser.enable("table").disable(["inline", "text_join", "reference"])


def _without_table_bodies(lines: list[str]) -> list[str]:
    """Blank the rows of tables. We read those ourselves: ten times faster than the parser, and with their places."""
    shown, in_body = [], False
    for line in lines:
        in_body = in_body and line.startswith("|")
        shown.append("" if in_body else line)
        if not in_body and line.startswith("|") and len(shown) > 1 and "|" in shown[-2]:
            in_body = _is_ruler(line) and line.count("|") == shown[-2].count("|")
    return shown


class _BlockBuilder:
    """Collects blocks in `top`. `items` holds the blocks of each open list item, and `taken` is where a table ended."""

    def __init__(self, lines: list[str], offsets: list[int]) -> None:
        self.lines, self.offsets = lines, offsets
        self.top: list[Block] = []
        self.items: list[list[Block]] = []
        self.taken = 0

    def add(self, token: Token, content: str, first: int, end: int) -> None:
        """Take one token that covers the lines `first:end`. `content` is the text of a heading or a paragraph."""
        if token.type == "list_item_open":
            self.items.append([])
        elif token.type == "list_item_close":
            self._close_item()
        elif token.type == "heading_open":
            self._heading(token, content, first, end)
        elif token.type == "paragraph_open":
            self._paragraph(content, first)
        elif token.type == "table_open":
            self._table(first, end)
        elif token.type in ("fence", "code_block"):
            self._fence(token, first, end)

    @property
    def _here(self) -> list[Block]:
        """The list that the next block goes into."""
        return self.items[-1] if self.items else self.top

    def _offset(self, number: int, text: str) -> int:
        return self.offsets[number] + max(self.lines[number].rfind(text), 0)

    def _close_item(self) -> None:
        """Make an item of its first line and the blocks below that. A heading or a label at the margin ends it."""
        inside = self.items.pop()
        hoisted = next((index for index, block in enumerate(inside) if block.level), len(inside))
        inside, after = inside[:hoisted], inside[hoisted:]
        if inside and inside[0].kind == "line":
            # Each of several fields on the item's first line is an item.
            *others, last = (each._replace(kind="item") for each in inside if each.line == inside[0].line)
            inside = [*others, last._replace(children=inside[len(others) + 1 :])]
        self._here.extend(inside + after)

    def _heading(self, token: Token, content: str, first: int, end: int) -> None:
        above, _, text = content.rpartition("\n")
        label, start, stop = split_label(text)
        if token.markup == "-" and (above or (start < stop and is_known_label(label))):
            # Label lines with a rule below them, not a heading.
            self._paragraph(content, first)
            return
        number = first + content.count("\n")
        block = text_block("heading", text.strip(), number + 1, self._offset(number, text.strip()))
        self._here.append(block._replace(level=int(token.tag[1]), end=end))

    def _paragraph(self, content: str, first: int) -> None:
        """Add one block for each field of a paragraph, with its wrapped lines joined."""
        fields: list[list[Block]] = []
        for number, line in enumerate(content.split("\n"), first):
            text = line.strip()
            if number < self.taken or not text or re.fullmatch(r"</?(?:details|div|p|br)\b[^<>]*>", text):
                continue
            if text.startswith("|") and not fields:
                self._loose_row(number)
            else:
                self._add_line(fields, text, number)
        self._here.extend(map(_joined, fields))

    def _add_line(self, fields: list[list[Block]], text: str, number: int) -> None:
        for block in self._line_blocks(text, number, opens_item=not fields and bool(self.items)):
            if fields and not _starts_a_field(block, fields[-1]):
                fields[-1].append(block)
            elif fields and self.items and self.lines[number].startswith(text):
                fields.append([block._replace(level=Level.AT_MARGIN)])
            else:
                fields.append([block])

    def _line_blocks(self, text: str, number: int, *, opens_item: bool) -> list[Block]:
        """One block for each field on a line, as in `Branch: main · Updated: today`."""
        offset = self._offset(number, text)
        box = _BOX.match(text) if opens_item else None
        cuts = _field_cuts(text, in_item=bool(self.items)) if text.count(":") > 1 else []
        starts, stops = [box.end() if box else 0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), None]
        pieces = [(text[a:b].rstrip(), a) for a, b in zip(starts, stops, strict=True)]
        blocks = [text_block("line", piece, number + 1, offset + a) for piece, a in pieces]
        return [blocks[0]._replace(checked=box[1] != " "), *blocks[1:]] if box else blocks

    def _row(self, number: int, width: int) -> Block:
        line = self.lines[number]
        text = line.lstrip(" \t>")
        return row_block(text.rstrip(), number + 1, self.offsets[number] + len(line) - len(text), width)

    def _table(self, first: int, end: int) -> None:
        if first < self.taken:
            return
        header = self._row(first, 0)
        while end < len(self.lines) and self.lines[end].startswith("|"):
            end += 1
        table = header._replace(kind="table", end=first + 2)
        self._here.append(table)
        self.taken = end
        for number in range(first + 2, end):
            if "|" not in self.lines[number]:
                # Markdown would take text right below a table for a row.
                self.taken = number
                self._paragraph("\n".join(self.lines[number:end]), number)
                break
            table.children.append(self._row(number, len(table.cells)))

    def _loose_row(self, number: int) -> None:
        """Add a row that the parser took for text: after a blank line, or in a table with no fitting ruler."""
        if not self._here or self._here[-1].kind != "table":
            self._here.append(self._row(number, 0)._replace(kind="table"))
        elif not _is_ruler(self.lines[number].strip()):
            self._here[-1].children.append(self._row(number, len(self._here[-1].cells)))
        elif not self._here[-1].children:
            self._here[-1] = self._here[-1]._replace(end=number + 1)

    def _fence(self, token: Token, first: int, end: int) -> None:
        inner = first + (token.type == "fence")
        count = token.content.count("\n") + (token.content[-1:] not in ("", "\n"))
        text = "\n".join(self.lines[inner : inner + count])
        start = self.offsets[min(inner, len(self.offsets) - 1)]
        stop = self.offsets[inner + count - 1] + len(self.lines[inner + count - 1]) if count else start
        language = "".join(token.info.lower().split()[:1])
        offsets = tuple(self.offsets[inner : inner + count])
        fence = Block("fence", text, "", text, inner + 1, end, start, stop, [], offsets=offsets)
        self._here.append(fence._replace(language=language, literal=language == "literal"))


def _field_cuts(text: str, *, in_item: bool) -> list[re.Match[str]]:
    """The signs between the fields of one line. A comma separates only settings."""
    own = split_label(text)[0]
    is_setting = bool(look_up(own, SETTINGS))
    if in_item and not (is_setting or look_up(own, CHECKPOINT_FIELDS)):
        return []
    return [
        found
        for found in re.finditer(_NEXT_FIELD, with_code_hidden(text))
        if (is_setting and look_up(found[1], SETTINGS) if found[0][0] in ",;" else is_known_label(found[1]))
    ]


def _is_ruler(line: str) -> bool:
    return "-" in line and not line.strip("|:- \t")


def _starts_a_field(block: Block, field: list[Block]) -> bool:
    """Whether a line of a paragraph is a field of its own, and not the wrapped rest of the one above."""
    above = field[-1].raw
    if not field[0].label and len(above) > 60 and above[-1].isalpha():
        return False
    if not block.label:
        return any(each.word for each in phases_at_start(block.raw))
    return is_known_label(block.label) or not block.text or ("`" not in block.label and block.label.count(" ") < 4)


def _joined(field: list[Block]) -> Block:
    first, last = field[0], field[-1]
    if len(field) == 1:
        return first
    rest = [block.raw for block in field[1:]]
    start = first.start if first.text else field[1].stop - len(field[1].raw)
    text = "\n".join([first.text, *rest]).lstrip("\n")
    return first._replace(raw="\n".join([first.raw, *rest]), text=text, end=last.line, start=start, stop=last.stop)
