"""Parses JavaScript and TypeScript with tree-sitter. Import this module only once a file gives cause."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from activemd.checks.code.lexing import MAX_SECONDS
from activemd.checks.code.paths import suffix_of
from activemd.checks.code.sources import UnreadableSource

UNKNOWN_SYNTAX = "syntax that the grammar for JavaScript and TypeScript does not know"

# Only in these files is `<Type>value` a cast. Any other may hold JSX.
_WITHOUT_JSX = ("ts", "mts", "cts")
# Valid code that the grammar rejects, and the byte that stands in for each of its bytes while it is parsed.
_STAND_INS = (
    (rb"&(?<!&&)(?![&=]|#?\w{1,30};)", b"|"),  # <p>Q & A</p>
    (rb"type(?<=export type)(?= \*)", b" "),  # export type * from "a"
    (rb"abstract(?=\??:)", b"_"),  # interface Paper { abstract?: string }
    (rb"import(?<=typeof import)\([^()\n]{0,200}\)", b"_"),  # load<typeof import("a")>()
)
_CHUNK = 1_024


def parse(path: str, text: str) -> Node:
    """The root of a file's syntax tree. What could not be parsed is in `ERROR` nodes.

    Raises UnreadableSource past the time limit, since crafted text can cost the parser quadratic time.
    """
    source = text.encode(errors="replace")
    parsed = _with_stand_ins(source)
    deadline, is_parsing, is_cut_off = time.process_time() + MAX_SECONDS, True, False

    def read(start: int, _: object) -> bytes:
        """Feeds the parser, and afterwards gives the nodes their text. An empty answer ends the file."""
        nonlocal is_cut_off
        is_cut_off |= is_parsing and time.process_time() > deadline
        return b"" if is_cut_off else (parsed if is_parsing else source)[start : start + _CHUNK]

    root = Parser(_language(suffix_of(path) not in _WITHOUT_JSX)).parse(read).root_node
    is_parsing = False
    if is_cut_off:
        raise UnreadableSource(f"past the limit of {MAX_SECONDS} seconds for parsing one file")
    return root


def descendants(node: Node) -> Iterator[Node]:
    """A node and all the named nodes below it, in the order of the source."""
    pending = [node]
    while pending:
        yield (each := pending.pop())
        pending += reversed(each.named_children)


def parts_of(node: Node | None) -> list[Node]:
    """A node's named children, without the comments."""
    return [child for child in node.named_children if "comment" not in child.type] if node else []


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def _with_stand_ins(source: bytes) -> bytes:
    changed = bytearray(source)
    for pattern, byte in _STAND_INS:
        for found in re.finditer(pattern, source):
            changed[found.start() : found.end()] = byte * len(found[0])
    return bytes(changed)


@cache
def _language(has_jsx: bool) -> Language:
    return Language(tree_sitter_typescript.language_tsx() if has_jsx else tree_sitter_typescript.language_typescript())
