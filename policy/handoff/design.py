"""Reads the Design of a handoff: its text, and the files that it lists."""

from __future__ import annotations

from collections.abc import Sequence

from activemd.policy.errors import Source
from activemd.policy.paths import PathEntry, PathList
from activemd.policy.reader.entries.folders import is_folder
from activemd.policy.reader.entries.listing import Doubt, Listing, Place
from activemd.policy.reader.entries.lists import ListReader
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.markdown.fences import fence_lines
from activemd.policy.reader.sections.tables import table_blocks
from activemd.policy.reader.text.labels import Meaning, Rank, meaning
from activemd.policy.reader.text.plain import words_of
from activemd.policy.words import grammar, lists
from activemd.policy.words import handoff as handoff_words

_FILE_NOUNS = lists.FILES | handoff_words.TEST_LISTS
_FILE_VERBS = lists.EDITS | handoff_words.FILE_VERBS
_NOT_FOR_EDITING = lists.READS | grammar.NEGATIONS | handoff_words.FOR_REFERENCE


def design_text(sections: Sequence[Block]) -> tuple[str, ...]:
    """The text without its layout. Ticking a box, re-wrapping a line or aligning a table leaves it the same."""
    blocks = (each for section in sections for child in section.children for each in child.walk())
    return tuple(" ".join((" | ".join(block.cells) if block.cells else block.raw).split()) for block in blocks)


def design_files(path: str, sections: Sequence[Block]) -> tuple[PathList, ...]:
    """The entries under a label such as `Files`. Where no such label has any, those of all its lists and tables."""
    if not sections:
        return ()
    source, list_reader = Source(path, sections[0].line), ListReader(path)
    reader, listing = (
        _FileReader(list_reader),
        list_reader.open(Meaning("allowed", Rank.CERTAIN), source, Place(), Doubt.NONE),
    )
    blocks = [child for section in sections for child in section.children]
    if _has_files_label(blocks):
        reader.read(blocks, listing, in_list=False)
    if not (listing.entries or listing.says_none):
        reader.read(blocks, listing, in_list=True)
    return _without_frozen(listing, reader.frozen_entries(), source)


def _has_files_label(blocks: Sequence[Block]) -> bool:
    return any(_list_words(each) & lists.FILES for block in blocks for each in block.walk())


def _without_frozen(listing: Listing, frozen: Sequence[PathEntry], source: Source) -> tuple[PathList, ...]:
    """The listed files less the frozen ones. "Nothing else in src/" does not take back a file that is listed."""
    frozen_patterns = {entry.pattern for entry in frozen}
    listed = [entry for entry in listing.entries if entry.pattern not in frozen_patterns]
    inside = [entry for entry in frozen if PathList(listed, (), source).match(entry.pattern.rstrip("/*"))]
    return (PathList(listed, [*listing.exceptions, *inside], source),) if listed else ()


def _list_words(block: Block) -> set[str]:
    """The words by which a label, or a table's header, says that files to change follow."""
    label = " ".join(block.cells) if block.kind == "table" else block.label or block.raw * block.raw.endswith(":")
    found = set() if "`" in label or block.kind == "fence" else set(words_of(label))
    if found & _NOT_FOR_EDITING or meaning(label).role == "frozen":
        return set()
    return found if found <= _FILE_VERBS else found & _FILE_NOUNS


def _prose_label(block: Block) -> str:
    """The block's label, unless that is a path."""
    return "" if "`" in block.label or "/" in block.label else block.label


def _lists_files_to_read(label: str) -> bool:
    return bool(_NOT_FOR_EDITING.intersection(words_of(label)) and lists.FILES.intersection(words_of(label)))


class _FileReader:
    """Collects the paths of a Design. `in_list` says that a label above announced files; `base` is their folder."""

    def __init__(self, list_reader: ListReader) -> None:
        self._list_reader = list_reader

    def frozen_entries(self) -> list[PathEntry]:
        return [entry for listing in self._list_reader.listings if listing.freezes for entry in listing.entries]

    def read(self, blocks: Sequence[Block], listing: Listing, *, in_list: bool, base: str = "") -> None:
        for block in blocks:
            label = _prose_label(block)
            if meaning(label).role == "frozen" and not listing.freezes:
                self._read_frozen(block, listing)
            elif _lists_files_to_read(label):
                continue
            elif in_list or _list_words(block):
                (self._read_rows if block.kind in ("table", "fence") else self._read_entry)(block, listing, base)
            elif block.kind not in ("table", "fence"):
                self.read(block.children, listing, in_list=False, base=base)

    def _read_frozen(self, block: Block, listing: Listing) -> None:
        frozen = self._list_reader.open(Meaning("frozen"), listing.label, Place(), Doubt.NONE)
        self._list_reader.read(block, block.text, frozen)
        self.read(block.children, frozen, in_list=True)

    def _read_rows(self, block: Block, listing: Listing, base: str) -> None:
        if block.language in handoff_words.PLAIN_FENCES:
            rows = list(table_blocks(block, in_list=True)) if block.kind == "table" else fence_lines(block)
            self.read(rows, listing, in_list=True, base=base)

    def _read_entry(self, block: Block, listing: Listing, base: str) -> None:
        text = block.text if _list_words(block) and _prose_label(block) else block.raw
        paths = [] if block.kind == "heading" else self._list_reader.read(block, text, listing, base)
        if not paths:
            self.read(block.children, listing, in_list=True, base=base)
        elif self._is_parent_folder(block, paths):
            listing.entries[:] = [entry for entry in listing.entries if entry.source.line != block.line]
            self.read(block.children, listing, in_list=True, base=paths[0])

    def _is_parent_folder(self, block: Block, paths: Sequence[str]) -> bool:
        """Whether the block is a folder with paths below it. Then only those are listed, and not the whole folder."""
        if len(paths) != 1 or not is_folder(paths[0]):
            return False
        return any(self._list_reader.entry(child, child.raw, False).paths for child in block.children)
