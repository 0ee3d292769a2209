"""The Design of a handoff: its text, and the files that it lists."""

from __future__ import annotations

from collections.abc import Sequence

from activemd.policy.errors import Source
from activemd.policy.paths import PathList
from activemd.policy.reader import words as w
from activemd.policy.reader.blocks import Block
from activemd.policy.reader.entries import is_folder
from activemd.policy.reader.gathering import Gatherer
from activemd.policy.reader.labels import Meaning, meaning, tokens
from activemd.policy.reader.listings import Listing, Place
from activemd.policy.reader.shapes import fence_lines
from activemd.policy.reader.table_shapes import table_blocks

_LISTS = w.FILES | {"test", "tests"}
_VERBS = w.EDITS | {"new", "add", "create", "delete", "remove", "to"}
_NOT_CODE = ("", "text", "txt", "plain", "plaintext", "tree")
_NOT_FOR_EDITING = w.READS | w.NEGATIONS | {"reference", "references", "context", "related", "unchanged"}


def design_text(sections: Sequence[Block]) -> tuple[str, ...]:
    """What a reader sees. Ticking a box, re-wrapping a line or aligning a table leaves it the same."""
    blocks = (each for section in sections for child in section.children for each in child.walk())
    return tuple(" ".join((" | ".join(block.cells) if block.cells else block.raw).split()) for block in blocks)


def design_files(path: str, sections: Sequence[Block]) -> tuple[PathList, ...]:
    """The entries under a label such as `Files`. Where no such label has any, those of all its lists and tables."""
    if not sections:
        return ()
    source, gatherer = Source(path, sections[0].line), Gatherer(path)
    listing = gatherer.open(Meaning("allowed", 3), source, Place(), 0)
    blocks = [child for section in sections for child in section.children]
    if any(_names(each) & w.FILES for block in blocks for each in block.walk()):
        _gather(gatherer, blocks, listing, listed=False)
    if not (listing.entries or listing.says_none):
        _gather(gatherer, blocks, listing, listed=True)
    banned = [entry for each in gatherer.listings if each.freezes for entry in each.entries]
    # "Nothing else in src/" does not take back the files that are listed by name.
    named = [entry for entry in listing.entries if entry.pattern not in {each.pattern for each in banned}]
    inner = [entry for entry in banned if PathList(named, (), source).match(entry.pattern.rstrip("/*"))]
    return (PathList(named, [*listing.exceptions, *inner], source),) if named else ()


def _names(block: Block) -> set[str]:
    """The words by which a label, or a table's header, says that files to change follow."""
    label = " ".join(block.cells) if block.kind == "table" else block.label or block.raw * block.raw.endswith(":")
    said = set() if "`" in label or block.kind == "fence" else set(tokens(label))
    if said & _NOT_FOR_EDITING or meaning(label).role == "frozen":
        return set()
    return said if said <= _VERBS else said & _LISTS


def _gather(gatherer: Gatherer, blocks: Sequence[Block], listing: Listing, *, listed: bool, base: str = "") -> None:
    for block in blocks:
        label = "" if "`" in block.label or "/" in block.label else block.label
        inside = listed or bool(_names(block))
        if meaning(label).role == "frozen" and not listing.freezes:
            frozen = gatherer.open(Meaning("frozen"), listing.label, Place(), 0)
            gatherer.read(block, block.text, frozen)
            _gather(gatherer, block.children, frozen, listed=True)
        elif _NOT_FOR_EDITING.intersection(tokens(label)) and w.FILES.intersection(tokens(label)):
            continue
        elif block.kind in ("table", "fence"):
            rows = list(table_blocks(block, in_list=True)) if block.kind == "table" else fence_lines(block)
            _gather(gatherer, rows if inside and block.info in _NOT_CODE else [], listing, listed=True, base=base)
        else:
            text = block.text if _names(block) and label else block.raw
            own = gatherer.read(block, text, listing, base) if inside and block.kind != "heading" else []
            leads = len(own) == 1 and is_folder(own[0]) and any(_lists_a_path(gatherer, c) for c in block.children)
            folder = own[0] if leads else ""
            if folder:
                listing.entries[:] = [entry for entry in listing.entries if entry.source.line != block.line]
            if folder or not own:
                _gather(gatherer, block.children, listing, listed=inside, base=folder or base)


def _lists_a_path(gatherer: Gatherer, child: Block) -> bool:
    """A folder with such a line below it is no entry itself: it only leads to that path."""
    return bool(gatherer.entry(child, child.raw, False).paths)
