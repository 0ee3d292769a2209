"""Reads the blocks under a list's label as entries, and adds them to listings."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress

from activemd.policy.contract import SourceText
from activemd.policy.errors import Problem, Source
from activemd.policy.paths import MAX_PATTERN_LENGTH, alternatives
from activemd.policy.reader.entries.context import (
    add_ban,
    allows_all_except,
    ends_in_except,
    phases_of_remark,
    placed,
    report_unread,
    take_borrowed_phases,
    without_topics,
)
from activemd.policy.reader.entries.entry import EntryStyle, ParsedEntry, read_entry
from activemd.policy.reader.entries.folders import MOST_FOLDERS, bare_names_below, is_one_folder, join_folder
from activemd.policy.reader.entries.listing import Doubt, Listing, Place
from activemd.policy.reader.entries.remarks import is_side_remark, puts_off, says_none
from activemd.policy.reader.entries.tokens import path_tokens
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.markdown.limits import check_limit
from activemd.policy.reader.text.labels import FROZEN_UNLESS_ALLOWED, LIKELY, Meaning, Rank, looks_like_path, meaning
from activemd.policy.reader.text.plain import LONGEST_LABEL, STRUCK, one_line, parts, words_of
from activemd.policy.wording import clip
from activemd.policy.words.grammar import EXCEPTS, JOINERS, NEGATIONS
from activemd.policy.words.lists import BANS

MAX_PATTERNS = 3_000
_BREAK = re.compile(r"<br ?/?>|</li>", re.I)


class ListReader:
    """Reads entries, and keeps every listing of one document."""

    def __init__(self, path: str) -> None:
        self.path, self.folder = path, posixpath.dirname(path)
        self.listings: list[Listing] = []
        self._patterns = 0
        self._entries: dict[tuple[str, EntryStyle, bool], ParsedEntry] = {}
        self._siblings: dict[tuple[int, Meaning], Listing] = {}

    def open(self, meaning: Meaning, label: Source, place: Place, doubt: Doubt) -> Listing:
        self.listings.append(Listing(meaning, label, place, doubt))
        return self.listings[-1]

    def entry(self, block: Block, text: str, freezing: bool) -> ParsedEntry:
        """What some text of the block says, without adding it to a listing."""
        style = _style(block, text)
        if (found := self._entries.get((text, style, freezing))) is None:
            found = ParsedEntry() if says_none(text) else read_entry(text, self.folder, style=style, freezing=freezing)
            self._entries[text, style, freezing] = found
        return found

    def read(self, block: Block, text: str, listing: Listing, base: str = "", *, excepting: bool = False) -> list[str]:
        """Add what the text says to the listing, and return its own paths.

        `base` is the folder above it. `excepting` says that it stands under a label such as `Exceptions`.
        """
        own: list[str] = []
        for number, written in self._pieces(block, text):
            remark = self._remark(written, number)
            piece = take_borrowed_phases(written, listing)
            entry = without_topics(self.entry(block, piece, listing.freezes), block, listing)
            entry = placed(entry, listing, base, excepting=excepting)
            if allows_all_except(entry, piece, listing):
                entry = entry._replace(paths=(join_folder(base, "**"),))
            if entry.unclear:
                message = f"this entry makes an exception without naming a path: {clip(remark.text)}"
                listing.problems.append(Problem(message, "name what is left out, as in: except `path/`", remark.source))
            self._keep(entry, remark, listing)
            report_unread(entry, piece, remark, listing)
            own += entry.paths
        return own

    def read_nested(self, block: Block, listing: Listing, base: str, *, excepting: bool) -> tuple[list[Block], str]:
        """Read an entry. Returns those of its children that are entries too, and the folder that they stand in."""
        if text := self._with_exceptions_below(block, listing):
            self.read(block, text, listing, base, excepting=excepting)
            return [], base
        if folder := self._folder_of_children(block, listing):
            return block.children, join_folder(base, folder[0])
        text = block.raw + "".join(f" ({each.raw})" for each in block.children if puts_off(words_of(each.raw)))
        own = self.read(block, text, self._for_its_phase(block, listing), base, excepting=excepting)
        if not own and (listing.freezes or not is_side_remark(block.raw)):
            return block.children, base
        return self._read_comments_below(block, listing, own), base

    def _with_exceptions_below(self, block: Block, listing: Listing) -> str:
        """An entry such as "`src/` except:" with the paths of its children, as one line. Empty for any other."""
        if not (block.children and ends_in_except(block.raw)):
            return ""
        left_out = [f"`{path}`" for child in block.children for path in self.entry(child, child.raw, False).paths]
        text = block.raw.rstrip(":*_ ") + " " + ", ".join(left_out)
        return text if left_out and self.entry(block, text, listing.freezes).paths else ""

    def _folder_of_children(self, block: Block, listing: Listing) -> tuple[str, ...]:
        """The entry's one path, if that is a folder which only stands for the files listed below it."""
        if not any(self._starts_with_path(child, listing) for child in block.children):
            return ()
        entry = self.entry(block, block.raw, listing.freezes)
        is_frozen_whole = listing.freezes and len(parts(block.raw)) > 1 and not block.raw.endswith(":")
        return entry.paths if is_one_folder(entry.paths) and not entry.excepted and not is_frozen_whole else ()

    def _starts_with_path(self, block: Block, listing: Listing) -> bool:
        if block.kind == "fence":
            return True
        starts = bool(re.match(r"[`\[]|[^\s./]*[./]\S", block.raw)) and not meaning(block.label).role
        return starts and bool(self.entry(block, block.raw, listing.freezes).paths)

    def _read_comments_below(self, block: Block, listing: Listing, own: list[str]) -> list[Block]:
        """Read an entry's children as comments. Returns those that state an exception or a ban: they are entries."""
        entries = []
        for child in block.children:
            reverses = meaning(child.label).role in ("exceptions", "frozen")
            if reverses or self.entry(child, child.raw, listing.freezes).excepted:
                entries.append(child)
            elif own:
                self.read_comment(child, listing, own)
            else:
                listing.unread.append(self._remark(child.raw, child.line))
        return entries

    def _for_its_phase(self, block: Block, listing: Listing) -> Listing:
        """A new listing for an entry such as "`bench/` (phase 1 only)", and else the same one."""
        for remark in parts(block.raw)[1:]:
            if phases := phases_of_remark(remark, listing):
                return self.open(listing.meaning, listing.label, Place(listing.place.track, phases), listing.doubt)
        return listing

    def names_paths(self, block: Block, listing: Listing) -> bool:
        """Whether a label is an entry itself, as is `Under src/:`."""
        if block.kind in ("heading", "row") and not looks_like_path(block.raw):
            return False
        return bool(self.entry(block, block.raw, listing.freezes).patterns) or says_none(block.raw)

    def read_comment(self, block: Block, listing: Listing, about: Sequence[str] = ()) -> None:
        """Read a line that says what to do in the paths `about`. Only what it forbids counts."""
        for each in block.walk():
            entry = self.entry(each, each.raw, listing.freezes)
            banned = (*entry.banned, *bare_names_below(about[:MOST_FOLDERS], entry.banned))
            remark = SourceText(each.raw, Source(self.path, each.line))
            self._keep(ParsedEntry(banned=banned, unless_allowed=entry.unless_allowed), remark, listing)

    def read_ban(self, block: Block, place: Place) -> bool:
        """Read a sentence outside any list, and return whether it is a ban, such as "Do not touch `db/`"."""
        said = set(words_of(block.raw[:LONGEST_LABEL]))
        if block.kind not in ("line", "item") or not (said & (NEGATIONS | BANS) and re.search(r"[`/]|\.\w", block.raw)):
            return False
        entry, remark = read_entry(block.raw, self.folder, style="prose"), self._remark(block.raw, block.line)
        if is_ban := bool(entry.banned or (entry.places and said & BANS)):
            add_ban(entry, block.raw, remark, self.open(FROZEN_UNLESS_ALLOWED, remark.source, place, Doubt.NONE))
        self._count(entry, remark.source)
        if entry.boundary:
            self.open(LIKELY, remark.source, place, Doubt.NONE).add(entry.boundary, remark)
        return is_ban or bool(entry.boundary)

    def _remark(self, text: str, line: int) -> SourceText:
        return SourceText(one_line(text), Source(self.path, line))

    def _keep(self, entry: ParsedEntry, remark: SourceText, listing: Listing) -> None:
        """Add the entry's paths to the listing, and those of another meaning to a sibling of it."""
        self._count(entry, remark.source)
        frozen = Meaning("frozen", unless_allowed=entry.unless_allowed)
        own = self._sibling(listing, frozen) if listing.freezes and entry.unless_allowed else listing
        own.add(entry.paths, remark)
        banning = self._sibling(listing, frozen) if entry.banned else own
        banning.add(entry.banned, remark)
        (own if entry.paths else banning).add(entry.excepted, remark, exceptions=True)
        if entry.boundary:
            allowed = Meaning("allowed", Rank.LIKELY, unless_allowed=not listing.freezes)
            self._sibling(listing, allowed).add(entry.boundary, remark)

    def _count(self, entry: ParsedEntry, source: Source) -> None:
        for pattern in entry.patterns:
            with suppress(ValueError):
                self._patterns += len(alternatives(pattern[:MAX_PATTERN_LENGTH])) if "{" in pattern else 1
            message = "the contract is past the limit of {} patterns, braces expanded"
            check_limit(self._patterns, MAX_PATTERNS, message, "name folders in place of their files", source)

    def _sibling(self, listing: Listing, meaning: Meaning) -> Listing:
        """The listing with the same label and place, and that meaning."""
        if (id(listing), meaning) not in self._siblings:
            self._siblings[id(listing), meaning] = self.open(meaning, listing.label, listing.place, listing.doubt)
        return self._siblings[id(listing), meaning]

    def _pieces(self, block: Block, text: str) -> list[tuple[int, str]]:
        """The entries in the text, each with its line. `<br>` separates them, and so may the end of a line."""
        pieces = [(number, part) for number, line in self._lines(block, text) for part in _BREAK.split(line)]
        if block.kind == "cell":
            return [(number, re.sub(r"^\s*[-•]\s+(?=[`\w.]*[`/])", "", part)) for number, part in pieces]
        return [(number, part.lstrip(" ")) for number, part in pieces if part.strip()]

    def _lines(self, block: Block, text: str) -> list[tuple[int, str]]:
        """The text without struck-out parts: line by line if each is an entry, and else whole."""
        first = block.line + (block.raw.count("\n") - text.count("\n") if block.kind != "key" else 0)
        lines = STRUCK.sub(lambda found: "\n" * found[0].count("\n"), text).split("\n")
        apart = len(lines) > 1 and block.kind != "item" and all(map(self._stands_alone, lines))
        return list(enumerate(lines, first)) if apart else [(first, "\n".join(lines))]

    def _stands_alone(self, line: str) -> bool:
        """Whether the line starts with a path, and does not go on in the next one."""
        found = path_tokens(line, self.folder)
        if not found or found[-1].kind == "comma" or found[-1].text in JOINERS | NEGATIONS:
            return False
        return (len(found) == 1 or found[0].kind == "path") and EXCEPTS.isdisjoint(words_of(line))


def _style(block: Block, text: str) -> EntryStyle:
    if block.kind == "key" or block.literal:
        return "literal"
    return "prose" if block.kind == "line" and text == block.raw else "item"
