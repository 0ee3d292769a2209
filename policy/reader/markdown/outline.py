"""Nests blocks: a heading gets its section, and a label line gets what follows it.

The blocks that are still to be placed wait in a stack, with the next one last.
"""

from __future__ import annotations

import re
from itertools import groupby

from activemd.policy.reader.markdown.blocks import Block, Kind, root_block
from activemd.policy.reader.text.labels import Rank, is_known_label, meaning
from activemd.policy.reader.text.references import phases_at_start, track_at_start

_DEEPEST = 6
# What a line opens, from the inside out.
_NO_DIVISION, _PHASE, _TRACK = range(3)


def nest_blocks(blocks: list[Block]) -> list[Block]:
    """The top-level blocks, each with its children filled in."""
    root = root_block([])
    parents = [root]
    for is_heading, same_kind in groupby(blocks, lambda block: block.kind == "heading"):
        for block in same_kind if is_heading else _nest_body(list(same_kind)):
            while is_heading and parents[-1].level >= block.level:
                parents.pop()
            parents[-1].children.append(block)
            if is_heading:
                parents.append(block)
    return root.children


def _nest_body(blocks: list[Block]) -> list[Block]:
    """Nest the blocks between two headings, or those inside a list item."""
    waiting = blocks[::-1]
    done: list[Block] = []
    while waiting:
        block = _take(waiting, 0, in_list=False)
        if _ends_with_list(done) and block.kind == "line" and not block.label and not block.children:
            # A sentence between two lists says what the second one is.
            while _ends_with_list(waiting):
                block.children.append(_take(waiting, 0, in_list=False))
        done.append(block)
    return done


def _ends_with_list(blocks: list[Block]) -> bool:
    return bool(blocks) and blocks[-1].kind in ("item", "fence")


def _take(waiting: list[Block], depth: int, *, in_list: bool) -> Block:
    """The next block, with the blocks after it that belong to it."""
    block = waiting.pop()
    if block.kind == "item":
        _fill_item(block, waiting)
    elif block.kind == "line" and depth < _DEEPEST:
        if _division(block) and not (in_list and re.search("[`/]", block.text)):
            _fill_division(block, waiting, depth + 1, in_list=in_list)
        elif _awaits_value(block):
            _fill_label(block, waiting, depth + 1, in_list=in_list or _lists_paths(block))
    return block


def _fill_item(item: Block, waiting: list[Block]) -> None:
    """Nest an item's children. `- Allowed files:` with none takes the unlabelled items after it."""
    item.children[:] = _nest_body(item.children)
    if not item.children and _awaits_value(item) and _lists_paths(item):
        while _next_is_unlabelled(waiting, "item"):
            item.children.append(waiting.pop())


def _fill_division(line: Block, waiting: list[Block], depth: int, *, in_list: bool) -> None:
    """Give a line such as `Phase 1:` all up to the next of its kind, or up to the end of the list that it is in."""
    division = _division(line)
    while waiting and _division(waiting[-1]) < division and not (in_list and _ends_list(waiting[-1])):
        line.children.append(_take(waiting, depth, in_list=in_list))


def _fill_label(label: Block, waiting: list[Block], depth: int, *, in_list: bool) -> None:
    """Give a label its value: the groups of a path list, or else one line and then blocks of one kind."""
    if _lists_paths(label) and _next_is_group(waiting):
        while _next_is_group(waiting):
            label.children.append(_take(waiting, depth, in_list=in_list))
        return
    if _next_is_unlabelled(waiting, "line"):
        label.children.append(_take(waiting, depth, in_list=in_list))
    kind = waiting[-1].kind if waiting else "line"
    while kind != "line" and waiting and waiting[-1].kind == kind and not _starts_another_list(label, waiting[-1]):
        label.children.append(_take(waiting, depth, in_list=in_list))


def _next_is_unlabelled(waiting: list[Block], kind: Kind) -> bool:
    return bool(waiting) and waiting[-1].kind == kind and not waiting[-1].label and not _division(waiting[-1])


def _next_is_group(waiting: list[Block]) -> bool:
    """Whether the next block is a line such as `Tests:` or `Phase 1` inside a path list."""
    if not waiting or waiting[-1].kind != "line" or _ends_list(waiting[-1]):
        return False
    return _awaits_value(waiting[-1]) or bool(_division(waiting[-1]))


def _starts_another_list(label: Block, block: Block) -> bool:
    """Whether the block, after a gap and with a label of its own, no longer belongs to this path list."""
    return bool(label.children) and block.line > label.last_line + 1 and _ends_list(block) and _lists_paths(label)


def _division(block: Block) -> int:
    if block.kind != "line":
        return _NO_DIVISION
    if track_at_start(block.raw):
        return _TRACK
    return _PHASE if any(each.word for each in phases_at_start(block.raw)) else _NO_DIVISION


def _lists_paths(block: Block) -> bool:
    return meaning(block.label).is_list


def _awaits_value(block: Block) -> bool:
    """Whether the block's value stands below it."""
    if not block.label:
        return block.raw.endswith(":")
    if not block.text or block.text.endswith(":"):
        return True
    return _lists_paths(block) and not re.search(r"[`/]|\.\w", block.text)


def _ends_list(block: Block) -> bool:
    """Whether the label starts something new. One such as `New files` only sorts the entries of a list."""
    found = meaning(block.label)
    return is_known_label(block.label) and not (found.role == "allowed" and found.rank < Rank.CERTAIN)
