"""Parses JavaScript and TypeScript with tree-sitter. Import this module only once a file gives cause."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from activemd.checks.code.paths import suffix_of

# Only in these files is `<Type>value` a cast. Any other may hold JSX.
_WITHOUT_JSX = ("ts", "mts", "cts")


def parse(path: str, text: str) -> Node:
    """The root of a file's syntax tree. What could not be parsed is in `ERROR` nodes."""
    return Parser(_language(suffix_of(path) not in _WITHOUT_JSX)).parse(text.encode(errors="replace")).root_node


def descendants(node: Node) -> Iterator[Node]:
    """A node and all the named nodes below it, in the order of the source."""
    pending = [node]
    while pending:
        yield (each := pending.pop())
        pending += reversed(each.named_children)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


@cache
def _language(has_jsx: bool) -> Language:
    return Language(tree_sitter_typescript.language_tsx() if has_jsx else tree_sitter_typescript.language_typescript())
