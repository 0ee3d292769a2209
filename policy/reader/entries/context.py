"""What the list around an entry, or the lack of one, adds to what the entry says."""

from __future__ import annotations

import re

from activemd.policy.contract import SourceText
from activemd.policy.reader.entries.entry import ParsedEntry
from activemd.policy.reader.entries.folders import MOST_FOLDERS, bare_names_below, holds_many, join_folder
from activemd.policy.reader.entries.listing import Listing
from activemd.policy.reader.entries.remarks import says_none
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.text.labels import FORBIDDEN, FROZEN_UNLESS_ALLOWED
from activemd.policy.reader.text.plain import LONGEST_LABEL, words_of, words_without_numbers
from activemd.policy.reader.text.references import PhaseReference, onwards, phases_within
from activemd.policy.wording import short_list
from activemd.policy.words.entries import DEFERS, PHASE_PLUS, SAME_AS, STARTS_BAN
from activemd.policy.words.grammar import ABOUT, CONNECTIVES, EVERYTHING, EXCEPTS, NEGATIONS, ONLY
from activemd.policy.words.lists import BANS, FILES, LIST_WORDS
from activemd.policy.words.phases import PHASE, REACH_WORDS

_SAME = rf"(?i)(?:(?:{SAME_AS}) |(?={PHASE_PLUS}))(\w{{2,12}} [\w-]{{1,12}}(?:\.\d+)?)[ ,.+]*"
_PHASE_REMARK_WORDS = LIST_WORDS | DEFERS | REACH_WORDS


def take_borrowed_phases(text: str, listing: Listing) -> str:
    """Note the phases of a leading "same as phase 1" in the listing, and return the rest of the text."""
    if text[:1].isalpha() and (same := re.match(_SAME, text)) and (phases := phases_within(same[1])):
        listing.borrows += phases
        return text[same.end() :]
    return text


def placed(entry: ParsedEntry, listing: Listing, base: str, *, excepting: bool) -> ParsedEntry:
    """The entry with its paths below `base`. An exception by itself is one to the entries before it."""
    paths = tuple(join_folder(base, path) for path in entry.paths)
    entry = entry._replace(paths=(), excepted=paths) if excepting else entry._replace(paths=paths)
    if entry.paths or entry.banned or not entry.excepted:
        return entry
    before = [each.pattern for each in listing.entries[-MOST_FOLDERS:]]
    names = [path for path in entry.excepted if path not in before]
    return entry._replace(excepted=tuple(dict.fromkeys([*entry.excepted, *bare_names_below(before, names)])))


def allows_all_except(entry: ParsedEntry, text: str, listing: Listing) -> bool:
    """Whether an allowed list starts with "Everything except"."""
    if not entry.excepted or entry.paths or listing.entries or listing.freezes:
        return False
    lead = set(words_of(re.split(r"[`/]", text)[0]))
    return bool(lead & EVERYTHING and lead & EXCEPTS) and lead <= EVERYTHING | EXCEPTS | FILES | ABOUT


def without_topics(entry: ParsedEntry, block: Block, listing: Listing) -> ParsedEntry:
    """The entry without the paths in which it bans only one thing.

    Such are "import shims in `src/`" under `Forbidden`, and "the retry logic in `a.py`" under `Out of scope`.
    """
    places = entry.places if listing.meaning == FORBIDDEN else ()
    if listing.meaning == FROZEN_UNLESS_ALLOWED and entry.implied and not block.label:
        places = () if any(map(holds_many, entry.paths)) else entry.paths
    paths = tuple(path for path in entry.paths if path not in places)
    return entry._replace(paths=paths, mentioned=entry.mentioned + places)


def report_unread(entry: ParsedEntry, text: str, remark: SourceText, listing: Listing) -> None:
    """Note in the listing that an entry says `None`, or that all or a part of it gave no rule."""
    if says_none(text) or text.strip() in ("—", "–", "-"):
        listing.says_none = True
    elif not entry.patterns and (words_of(text) or "*/" in text) and not _only_introduces(text):
        listing.unread.append(remark)
    elif entry.mentioned and (listing.freezes or not entry.paths):
        listing.unread.append(remark._replace(text=f"what this line says about {short_list(entry.mentioned)}"))


def _only_introduces(text: str) -> bool:
    return text.rstrip("*_ ").endswith(":") and LIST_WORDS.issuperset(words_of(text))


def ends_in_except(text: str) -> bool:
    """Whether the text ends as "`src/` except:" does, so that the paths below it are left out."""
    tail = re.split(r"[`/]", text)[-1]
    said = set(words_of(tail))
    return said <= LIST_WORDS and bool(said & (EXCEPTS | NEGATIONS)) and not re.search(r"[).]", tail)


def phases_of_remark(remark: str, listing: Listing) -> tuple[PhaseReference, ...]:
    """The phases that a remark such as `phase 1 only` limits its entry to. What a phase froze stays frozen."""
    said = set(words_without_numbers(remark))
    if not said <= _PHASE_REMARK_WORDS or not (said & ONLY or (PHASE in said and not listing.place.phases)):
        return ()
    phases = phases_within(remark)
    return onwards(phases) if listing.freezes and not said & (ONLY | CONNECTIVES) else phases


def add_ban(entry: ParsedEntry, text: str, remark: SourceText, listing: Listing) -> None:
    """Freeze what a sentence outside any list bans. Unless it starts with the ban, it is only reported."""
    banned = [path for path in entry.banned if re.search(r"[/.*]", path)]
    if banned and _opens_with_ban(text):
        listing.add(banned, remark)
        listing.add(entry.excepted, remark, exceptions=True)
    else:
        listing.unread.append(remark)


def _opens_with_ban(text: str) -> bool:
    """Whether the sentence starts with its ban, unlike "If the build fails, do not touch `db/`"."""
    said = words_of(re.split(r"[`/]|\.\w", text[:LONGEST_LABEL])[0])
    if STARTS_BAN.intersection(said[:1]):
        return len(said) == 1
    forbids = NEGATIONS.intersection(said or words_of(text[:LONGEST_LABEL])) or BANS.intersection(said)
    return bool(forbids) and LIST_WORDS.issuperset(said[:-1])
