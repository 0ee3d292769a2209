"""Reads the Design of a handoff: its text, and the files that it lists."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from activemd.policy.contract import SourceText
from activemd.policy.errors import Source
from activemd.policy.paths import PathEntry, PathList
from activemd.policy.reader.entries.folders import is_folder
from activemd.policy.reader.entries.listing import Doubt, Listing, Place
from activemd.policy.reader.entries.lists import ListReader
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.markdown.fences import fence_lines
from activemd.policy.reader.sections.tables import table_blocks
from activemd.policy.reader.text.labels import Meaning, Rank, meaning
from activemd.policy.reader.text.plain import with_code_hidden, words_of
from activemd.policy.words import grammar, lists
from activemd.policy.words import handoff as handoff_words

_FILE_NOUNS = lists.FILES | handoff_words.TEST_LISTS
_FILE_VERBS = lists.EDITS | handoff_words.FILE_VERBS
_NOT_FOR_EDITING = lists.READS | grammar.NEGATIONS | handoff_words.FOR_REFERENCE
_CLAUSE_END = r"[.!?](?:\s|$)|;"


def design_text(sections: Sequence[Block]) -> tuple[str, ...]:
    """The text without its layout. Ticking a box, re-wrapping a line or aligning a table leaves it the same."""
    blocks = (each for section in sections for child in section.children for each in child.walk())
    return tuple(" ".join((" | ".join(block.cells) if block.cells else block.raw).split()) for block in blocks)


def listed_and_forbidden(path: str, sections: Sequence[Block]) -> tuple[tuple[PathList, ...], tuple[PathList, ...]]:
    """The files that may change, and the paths that the Design rules out anywhere in its text.

    The first are the entries under a label such as `Files`, or where no such label has any, those of all its lists and
    tables. The paths after "reuse" count wherever they stand.
    """
    if not sections:
        return (), ()
    source, list_reader = Source(path, sections[0].line), ListReader(path)
    reader = _FileReader(list_reader)
    listing = list_reader.open(Meaning("allowed", Rank.CERTAIN), source, Place(), Doubt.NONE)
    blocks = [child for section in sections for child in section.children]
    if _has_files_label(blocks):
        reader.read(blocks, listing, in_list=False)
    if not (listing.entries or listing.says_none):
        reader.read(blocks, listing, in_list=True)
    frozen = reader.frozen_entries()
    reused = list_reader.open(listing.meaning, source, Place(), Doubt.NONE)
    reader.read_sentences(blocks, reused)
    forbidden = PathList([*reader.frozen_entries(outright=True), *listing.exceptions, *reused.exceptions], (), source)
    known = {entry.pattern for entry in listing.entries}
    added = {entry.pattern: entry for entry in reused.entries if entry.pattern not in known}
    listing.entries += (entry for pattern, entry in added.items() if not forbidden.match(pattern.rstrip("/*")))
    in_reused = PathList(added.values(), (), source)
    frozen += (entry for entry in forbidden.entries if in_reused.match(entry.pattern.rstrip("/*")))
    return _without_frozen(listing, list(dict.fromkeys(frozen)), source), (forbidden,) if forbidden.entries else ()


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
    lead_in = block.raw if block.raw.endswith(":") else ""
    label = " ".join(block.cells) if block.kind == "table" else block.label or lead_in
    found = set() if "`" in label or block.kind == "fence" else set(words_of(label))
    if found & _NOT_FOR_EDITING or meaning(label).role == "frozen":
        return set()
    return found if found <= _FILE_VERBS else found & _FILE_NOUNS


def _prose_label(block: Block) -> str:
    """The block's label, unless that is a path."""
    return "" if "`" in block.label or "/" in block.label else block.label


def _lists_files_to_read(label: str) -> bool:
    return bool(_NOT_FOR_EDITING.intersection(words_of(label)) and lists.FILES.intersection(words_of(label)))


def _after_reuse(text: str) -> Iterator[str]:
    """The rest of each clause that says to reuse something, and not to leave it as it is."""
    hidden = with_code_hidden(text)
    for verb in re.finditer(handoff_words.REUSE, hidden):
        before = words_of(re.split(rf"{_CLAUSE_END}|[,(:]", hidden[: verb.start()])[-1])
        rest, following = [*re.split(_CLAUSE_END, hidden[verb.end() :]), ""][:2]
        remarks = rest if "`" in text[verb.end() + len(rest) :][: len(following) + 2] else f"{rest} {following}"
        is_refused = (grammar.NEGATIONS | handoff_words.INSTEAD_OF).intersection(before)
        is_name = "/" in (hidden[verb.start() - 1 : verb.start()], rest[:1]) or re.match(r"[.-]\w", rest)
        if not (is_refused or is_name or re.search(handoff_words.AS_IT_IS, remarks)):
            yield text[verb.end() : verb.end() + len(rest)].lstrip(":*_ ")


class _FileReader:
    """Collects the paths of a Design. `in_list` says that a label above announced files; `base` is their folder."""

    def __init__(self, list_reader: ListReader) -> None:
        self._list_reader = list_reader

    def frozen_entries(self, *, outright: bool = False) -> list[PathEntry]:
        """What has been banned so far. `outright` leaves out bans such as "nothing else in src/"."""
        frozen = (each for each in self._list_reader.listings if each.freezes)
        return [entry for each in frozen if not (outright and each.meaning.unless_allowed) for entry in each.entries]

    def read_sentences(self, blocks: Sequence[Block], reused: Listing) -> None:
        """Read the bans in all of the text, and add the paths after "reuse" to a listing."""
        for block in blocks:
            label = _prose_label(block)
            if block.kind == "fence" or meaning(label).role == "frozen" or _lists_files_to_read(label):
                continue
            self._list_reader.read_comment(block._replace(children=[]), reused)
            for rest in _after_reuse(block.raw):
                if rest:
                    entry = self._list_reader.entry(block, f"edit {rest}", False)
                    paths = entry.paths or entry.mentioned[:1]
                    remark = SourceText(block.raw, Source(self._list_reader.path, block.line))
                    reused.add(paths, remark)
                    reused.add((*entry.banned, *entry.excepted), remark, exceptions=True)
                elif label:
                    self.read(block.children, reused, in_list=True)
            self.read_sentences(block.children, reused)

    def read(self, blocks: Sequence[Block], listing: Listing, *, in_list: bool, base: str = "") -> None:
        for block in blocks:
            label = _prose_label(block)
            if meaning(label).role == "frozen" and not listing.freezes:
                self._read_frozen(block, listing)
            elif _lists_files_to_read(label):
                continue
            elif block.kind in ("table", "fence"):
                if in_list or _list_words(block):
                    self._read_rows(block, listing, base)
            elif in_list or _list_words(block):
                self._read_entry(block, listing, base)
            else:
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
