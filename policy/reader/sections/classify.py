"""What kind of block this is, going by its label and its form."""

from __future__ import annotations

import re

from activemd.policy.prose_rules import settings_for
from activemd.policy.reader.entries.remarks import is_side_remark
from activemd.policy.reader.markdown.blocks import Block, Document, Level
from activemd.policy.reader.text.labels import (
    FROZEN_UNLESS_ALLOWED,
    NAMES_A_PATH,
    NO_MEANING,
    VAGUE,
    Meaning,
    Rank,
    is_loose_label,
    looks_like_path,
    meaning,
)
from activemd.policy.reader.text.lookup import is_one_of, look_up
from activemd.policy.reader.text.marks import mark_in, says_not_in_force
from activemd.policy.reader.text.plain import LONGEST_LABEL, STRUCK, first_part, is_foreign, is_struck, parts, words_of
from activemd.policy.words.entries import AVOID_LABELS, MAY_BAN, MENTIONS
from activemd.policy.words.grammar import EACH, EXCEPTS, NEGATIONS, ONLY, OTHERS, OUTSIDE
from activemd.policy.words.labels import SECTIONS, SETTINGS
from activemd.policy.words.lists import BANS, EDITS, EXCLUDED, LEFT_OUT, LIST_WORDS, OWNED, PERMITS, READ_ONLY
from activemd.policy.words.phases import ARCHIVED, ARCHIVES, PHASES

_MOST_UNKNOWN_WORDS = 2
_SECTIONS_THAT_NAME_FILES = ("settings", "status_log", "decision_log", "gates", "status", "tracks", "phases")


def is_title(document: Document, block: Block) -> bool:
    """Whether the block is the one heading that holds the whole document."""
    top = document.root.children
    return block.level == Level.TITLE and top[-1] is block and all(each.kind != "heading" for each in top[-50:-1])


def label_of(block: Block) -> str:
    """The block's label. All of a heading is its label, unless what stands before its colon is one by itself."""
    whole = block.kind == "heading" and meaning(block.label) in (NO_MEANING, VAGUE)
    return block.raw if whole else block.label


def meaning_of(block: Block, *, is_title: bool, around: Meaning = NO_MEANING) -> Meaning:
    """What the block opens. A title such as `# Task 7: Read-only mode` opens nothing, unless it starts with a label.

    `around` is the meaning of the list that it stands in.
    """
    label = label_of(block)
    if block.kind == "row" or looks_like_path(label):
        return NO_MEANING
    if is_title:
        found = meaning(first_part(label))
        return found if found.is_clear or found.role in ("settings", "goal") else NO_MEANING
    is_excluded = block.kind == "heading" and words_of(label) == [EXCLUDED]
    if is_excluded or (around.role != "frozen" and _avoids_paths(block)):
        return FROZEN_UNLESS_ALLOWED
    is_loose = meaning(label) == NO_MEANING and _opens_loose_list(block, around)
    return Meaning("allowed", Rank.LOOSE) if is_loose else meaning(label)


def _avoids_paths(block: Block) -> bool:
    """Whether the block is like ``Avoid: `db/` ``: each of its entries starts with a path."""
    entries = _values(block) if is_one_of(block.label[:100], AVOID_LABELS) else []
    return bool(entries) and all(map(looks_like_path, entries))


def _values(block: Block) -> list[str]:
    """The text after the block's label, and that of each block right below it."""
    return list(filter(None, [block.text, *(child.raw for child in block.children)]))


def _opens_loose_list(block: Block, around: Meaning) -> bool:
    """Whether a label such as `Modify` has paths and no surer label below it, and is in no list but `Scope`."""
    is_free = around == NO_MEANING or (around == VAGUE and block.kind == "heading")
    if not (is_free and is_loose_label(block.label)) or is_side_remark(block.label):
        return False
    below = list(block.walk())
    return any(NAMES_A_PATH.search(each.text) for each in below) and all(
        meaning(b.label).rank < Rank.CLEAR for b in below
    )


def opens_section(found: Meaning, *, in_list: bool) -> bool:
    """Whether the label is one of `SECTIONS`. In a list, `Name` and `Contract` only label an entry."""
    return found.role in SECTIONS and not (in_list and found.role in ("name", "pointer"))


def is_only_a_heading(block: Block) -> bool:
    """Whether the block only names what stands below it."""
    introduces = block.kind == "line" and bool(block.children)
    return block.kind in ("heading", "row") or introduces or bool(block.label and not block.text)


def holds_markdown(fence: Block) -> bool:
    return fence.language in ("markdown", "md") or bool(re.search(r"(?m)^##+ ", fence.text))


def is_empty_yaml_list(block: Block) -> bool:
    return block.kind == "key" and block.opening.startswith("[") and not block.children


def says_per_phase(label: str) -> bool:
    said = words_of(label)
    return bool(EACH.intersection(said) and PHASES.intersection(said))


def is_named_entry(block: Block, found: Meaning, *, freezing: bool) -> bool:
    """Whether a list item is an entry although it has a section's label, as ``- Settings: `app/settings.py` `` has."""
    if block.kind != "item" or not block.label or not looks_like_path(block.text):
        return False
    return found.role in _SECTIONS_THAT_NAME_FILES or (freezing and _names_frozen_files(block, found))


def _names_frozen_files(block: Block, found: Meaning) -> bool:
    """Whether a label such as `Results` or `Archive` in a frozen list says what the files are."""
    said = set(words_of(block.label))
    if is_struck(block.raw) or said & (ARCHIVED - ARCHIVES):
        return False
    return (found.role == "notes" and not said & MENTIONS) or (not found.role and says_not_in_force(block.label))


def is_out_of_force(block: Block, *, freezing: bool) -> bool:
    """Whether the block is struck out, old or an example. `Search (done)` is not: it may be a phase."""
    label = label_of(block)
    if STRUCK.fullmatch(block.raw.strip("*_ ")):
        return True
    if looks_like_path(label) or not says_not_in_force(label):
        return False
    if mark_in(label) != "finished" or is_struck(label):
        return True
    # People often freeze finished work.
    stays_frozen = freezing or meaning(label).role == "frozen"
    return not stays_frozen and (len(parts(label)) == 1 or bool(meaning(label).role))


def hints_at_a_rule(block: Block) -> bool:
    """Whether prose looks like a rule: paths below `Forbidden imports`, a title template, or "never push"."""
    if setting := look_up(block.label, SETTINGS):
        return setting == "title" and "<" in block.text
    hints = meaning(block.label).role == "exceptions" or (BANS | MAY_BAN).intersection(words_of(block.label[:100]))
    has_paths = hints and any(map(looks_like_path, _values(block)))
    return bool(has_paths or settings_for(words_of(block.raw[:LONGEST_LABEL])))


def effect_in_list(block: Block, *, freezing: bool) -> str:
    """What an unknown label does to the entries below it: `group`, `frozen`, or `aside` if that cannot be told."""
    label = label_of(block) or block.raw
    words = words_of(label)
    said = set(words)
    if said & (OTHERS | OUTSIDE | EXCEPTS):
        keeps_them = not freezing and bool((said - OWNED) & (PERMITS | ONLY | NEGATIONS))
    elif _forbids(words):
        return "frozen"
    elif is_side_remark(label):
        keeps_them = freezing and not said & MENTIONS
    else:
        keeps_them = not said & PERMITS if freezing else not _is_unreadable(block, words)
    return "group" if keeps_them else "aside"


def _forbids(words: list[str]) -> bool:
    said = set(words)
    return bool(said & (BANS | LEFT_OUT) or (said & NEGATIONS and said & EDITS)) or READ_ONLY in "".join(words)


def _is_unreadable(block: Block, words: list[str]) -> bool:
    """Whether a label in an allowed list could mean anything: it is in another script, or has many unknown words."""
    unknown = [word for word in words if word not in LIST_WORDS and not word.isdigit()]
    is_wordy = block.kind != "heading" and len(unknown) > _MOST_UNKNOWN_WORDS and PERMITS.isdisjoint(words)
    return is_wordy or any(map(is_foreign, unknown))
