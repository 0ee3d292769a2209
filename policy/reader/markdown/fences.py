"""The lines of a fence as labelled blocks."""

from __future__ import annotations

import re

from activemd.policy.reader.markdown.blocks import Block, root_block, text_block
from activemd.policy.reader.text.labels import meaning
from activemd.policy.reader.text.marks import says_not_in_force
from activemd.policy.reader.text.references import phases_at_start, track_at_start

_TREE_LINES = r"[│├└─]|\|--|`--"
_DEEPEST = 20
# The indentation that the root and a heading count as having: less than any line's.
_ROOT, _DIVISION, _LIST = -3, -2, -1
# The blocks that can still take children, from the outside in, each with its indentation.
_Parents = list[tuple[int, Block]]


def fence_lines(fence: Block, *, headed: bool = False) -> list[Block]:
    """The lines as items, nested by their indentation or by the lines of a drawn tree.

    If `headed`, a comment such as `# Phase 2` or `# Do not touch` is a heading for the lines below it.
    """
    root = root_block([])
    parents = [(_ROOT, root)]
    for number, (line, offset) in enumerate(zip(fence.text.split("\n"), fence.offsets, strict=False), fence.line):
        flat = re.sub(_TREE_LINES, lambda found: " " * len(found[0]), line)
        text = re.sub(r"^(?:[-*+]|\d{1,3}[.)])\s+(?![#(])", "", flat.strip(" \t>"))
        if text.startswith(("# ", "//", "##")):
            if headed and _is_heading(title := text.strip("#/-= ")):
                _add_heading(parents, text_block("heading", title, number, offset + flat.rfind(title)))
        elif text:
            indent = len(flat) - len(flat.lstrip(" \t>")) + (text != flat.strip(" \t>"))
            item = text_block("item", text, number, offset + flat.rfind(text))._replace(literal=True)
            _add_item(parents, item, indent)
    return root.children


def _is_heading(comment: str) -> bool:
    opens_division = phases_at_start(comment) or track_at_start(comment)
    return bool(opens_division) or meaning(comment).is_clear or says_not_in_force(comment)


def _add_heading(parents: _Parents, heading: Block) -> None:
    """Put a list's heading inside the phase or track above it, and any other at the top."""
    indent = _LIST if meaning(heading.raw).role else _DIVISION
    while parents[-1][0] >= indent:
        parents.pop()
    parents[-1][1].children.append(heading)
    parents.append((indent, heading))


def _add_item(parents: _Parents, item: Block, indent: int) -> None:
    while not _belongs_to(parents[-1], item, indent):
        parents.pop()
    parents[-1][1].children.append(item)
    if len(parents) <= _DEEPEST:
        parents.append((indent, item))


def _belongs_to(parent: tuple[int, Block], item: Block, indent: int) -> bool:
    """Whether the item is indented below the parent, or is a value right under a label that has none."""
    if parent[0] != indent:
        return parent[0] < indent
    return _is_only_a_label(parent[1]) and not _is_only_a_label(item)


def _is_only_a_label(block: Block) -> bool:
    return bool(block.label and not block.text)
