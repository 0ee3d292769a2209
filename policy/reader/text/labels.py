"""What a label means, whatever its emphasis, numbering, letter case or language."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from activemd.policy.reader.text.lookup import look_up
from activemd.policy.reader.text.plain import LONGEST_LABEL, first_part, is_foreign, parts, unnumbered, words_of
from activemd.policy.words.entries import IF_NEEDED
from activemd.policy.words.grammar import CONNECTIVES, EXCEPTS, JOINERS, NEGATIONS, ONLY, OTHERS, OUTSIDE, PLACES
from activemd.policy.words.labels import CHECKPOINT_FIELDS, SECTIONS, SETTINGS
from activemd.policy.words.lists import (
    AFFECTED,
    AREAS,
    BANS,
    CHANGE_VERBS,
    COMPONENTS,
    EDITS,
    FILES,
    LEFT_OUT,
    LIST_WORDS,
    LOOSE_WORDS,
    PARTIAL_EDITS,
    PERMITS,
    PROHIBITS,
    READ_ONLY_WORDS,
    READS,
    SCOPE_LABELS,
)
from activemd.policy.words.phases import CURRENT, PHASE, PHASES, REACH_WORDS, TRACKS

_PATH = re.compile(r"[*_]{0,2}(?:`[^`]*[/.*][^`]*`|[\w.-]+/(?:\S*[./*]\S*|[*_]{0,2}(?:\s|$))|[\w-]+\.[a-z]{1,5}\b)")
NAMES_A_PATH = re.compile(r"[`/]|\w\.[a-z]")
# Between two labels, and not in a path.
_SLASH = r"(?<!<)/(?![^\s`]*`)"
_AFTER_A_BAN = LIST_WORDS | COMPONENTS | REACH_WORDS


class Rank(IntEnum):
    """How clearly a label opens the list of allowed files, or names the current phase."""

    LOOSE = -2
    """`Modify`, which counts beside vague and likely labels alike. Also `Forbidden`, which may ban a practice."""
    DOUBTED = -1
    """Any list that stands in notes, the goal or the next step. No label has this rank by itself."""
    VAGUE = 0
    """`Scope`, `Files`, and every label of another kind."""
    LIKELY = 1
    """`Files to change`, `Phase`."""
    CLEAR = 2
    """`Allowed`, `Current phase`."""
    CERTAIN = 3
    """`Allowed files`."""


class Meaning(NamedTuple):
    """What a label opens. `role` is a key of `SECTIONS`, or allowed, frozen, current_phase, or empty.

    A frozen list with `unless_allowed` does not hold for the allowed entries inside it, as with `Out of scope`.
    """

    role: str = ""
    rank: Rank = Rank.VAGUE
    unless_allowed: bool = False

    @property
    def is_list(self) -> bool:
        return self.role in ("allowed", "frozen")

    @property
    def is_clear(self) -> bool:
        """Whether it states a rule beyond doubt: what is frozen, what is allowed or which phase is current."""
        return self.role == "frozen" or self.rank >= Rank.CLEAR


NO_MEANING = Meaning()
VAGUE, LIKELY = Meaning("allowed", Rank.VAGUE), Meaning("allowed", Rank.LIKELY)
FROZEN, FORBIDDEN = Meaning("frozen"), Meaning("frozen", Rank.LOOSE)
FROZEN_UNLESS_ALLOWED = Meaning("frozen", unless_allowed=True)


def is_known_label(label: str) -> bool:
    """Whether the label is that of a section, a list, a setting or a checkpoint's field."""
    return bool(meaning(label).role or look_up(label, SETTINGS | CHECKPOINT_FIELDS))


def is_loose_label(label: str) -> bool:
    """Whether the label is like `Modify` or `Target files`. Inside a list, such a one only sorts the entries."""
    said = set(_without_ids(words_of(first_part(unnumbered(label[:LONGEST_LABEL])))))
    return said <= LOOSE_WORDS and bool(said & CHANGE_VERBS or (said & AFFECTED and said & (FILES | AREAS)))


def looks_like_path(label: str) -> bool:
    """Whether the text starts with a path, as `docs/notes.md: why` does. `allowed_paths` in backticks is none."""
    return bool(_PATH.match(label[:300]))


@lru_cache(maxsize=4096)
def meaning(label: str) -> Meaning:
    """What a label opens, going by its words and by qualifiers such as `(read-only)`."""
    if len(label) > LONGEST_LABEL:
        return NO_MEANING
    if role := look_up(label, SECTIONS):
        return Meaning(role)
    pieces = list(filter(None, map(words_of, parts(unnumbered(re.sub(_SLASH, "|", label))))))
    if not pieces:
        return NO_MEANING
    return _marker_meaning(pieces[0]) or _qualified_meaning(label, pieces[0], pieces[1:])


def _marker_meaning(said: list[str]) -> Meaning | None:
    if said == [PHASE]:
        return Meaning("current_phase", Rank.LIKELY)
    is_current = len(said) == 2 and said[0] in CURRENT and said[1] in PHASES
    return Meaning("current_phase", Rank.CLEAR) if is_current else None


def _qualified_meaning(label: str, first: list[str], qualifiers: list[list[str]]) -> Meaning:
    """The meaning of a list's label, from the words of its first part and those of its qualifiers."""
    head = _head_meaning(first)
    # `(all else is read-only)` says nothing about the list itself.
    rest = [list_meaning(_without_ids(piece)) for piece in filter(OTHERS.isdisjoint, qualifiers)]
    frozen = next((each for each in (head, *rest) if each.role == "frozen"), None)
    if head.rank >= Rank.CLEAR:
        return _allowed_or_frozen(label, head, frozen)
    if not head.role and not LIST_WORDS.issuperset(_without_ids(first)):
        # In `Billing (do not touch)` the qualifier decides, but `Commands (allowed)` lists no files.
        rest = [each for each in rest if each.rank == Rank.CERTAIN]
    return frozen or max([head, *rest])


def _allowed_or_frozen(label: str, allowed: Meaning, frozen: Meaning | None) -> Meaning:
    """Settle a label that says both. `Allowed / Forbidden` is neither, and `Allowed files (read-only)` is frozen."""
    if not frozen:
        return allowed
    if "/" in label:
        return NO_MEANING
    return frozen if frozen.unless_allowed and "(" in label else allowed


def _head_meaning(said: Sequence[str]) -> Meaning:
    """The meaning of a label's first part: of all its words, or else of those that it starts with."""
    if (whole := list_meaning(_without_ids(said))).role:
        return whole
    if said[0] in BANS and _AFTER_A_BAN.issuperset(_without_ids(said)):
        return list_meaning(LIST_WORDS.intersection(said))
    starts = (said[:end] for end in range(2, min(len(said), 6)) if _is_qualified_list(said[:end], said[end:]))
    return next((found for found in map(list_meaning, starts) if found.is_clear), NO_MEANING)


def _is_qualified_list(start: Sequence[str], rest: Sequence[str]) -> bool:
    """Whether `rest` only qualifies a list: yes in `Allowed files for the reviewer`, no in `Allowed file types`."""
    connected = rest[0] in CONNECTIVES or is_foreign(rest[0])
    return connected and not set(rest) & (NEGATIONS | BANS | READS | PERMITS) and bool(set(start) & (FILES | AREAS))


def _without_ids(piece: Sequence[str]) -> list[str]:
    """Drop the `2` of `Allowed files for phase 2`, and the `A` of `track A`."""
    return [word for before, word in pairwise(["", *piece]) if not _is_id(before, word)]


def _is_id(before: str, word: str) -> bool:
    return bool(re.search(r"\d", word)) or (len(word) < 3 and before in PHASES | TRACKS)


def list_meaning(phrase: Iterable[str]) -> Meaning:
    """Whether the words of a phrase allow or forbid. With one unknown word, they do neither."""
    said = set(phrase)
    if not said <= LIST_WORDS:
        return NO_MEANING
    if said & (OUTSIDE | EXCEPTS):
        return _outside_meaning(said)
    if said & NEGATIONS:
        return _negated_meaning(said)
    if said & (BANS | LEFT_OUT):
        return _banning_meaning(said)
    if said & READS and not said & EDITS:
        return FROZEN_UNLESS_ALLOWED if said & (PERMITS | ONLY | READ_ONLY_WORDS) else NO_MEANING
    return _plain_meaning(said)


def _outside_meaning(said: set[str]) -> Meaning:
    """`Out of scope` freezes its paths, and `Do not edit outside` allows them."""
    negated = said & NEGATIONS
    if said & AREAS and not negated:
        return FROZEN_UNLESS_ALLOWED
    return LIKELY if (negated and said & EDITS) or said & BANS else NO_MEANING


def _negated_meaning(said: set[str]) -> Meaning:
    """`Do not touch` and `Not in scope` freeze. `Not frozen` and `No other changes` do not."""
    if said & OTHERS:
        return FROZEN_UNLESS_ALLOWED if said & (BANS | PLACES) else NO_MEANING
    if said & (LEFT_OUT | BANS | IF_NEEDED):
        return NO_MEANING
    if said & (EDITS | PERMITS):
        return _frozen_by(said)
    return FROZEN_UNLESS_ALLOWED if said & AREAS else NO_MEANING


def _banning_meaning(said: set[str]) -> Meaning:
    """`Frozen` and `Excluded files` freeze. `Allowed and forbidden` holds both kinds, so it does not."""
    if said & OTHERS and said & BANS:
        return FROZEN_UNLESS_ALLOWED
    if said & LEFT_OUT:
        return NO_MEANING if said & PERMITS else FROZEN_UNLESS_ALLOWED
    return NO_MEANING if said & PERMITS and said & JOINERS else _frozen_by(said)


def _frozen_by(said: set[str]) -> Meaning:
    return FORBIDDEN if said & PROHIBITS and not said & (FILES | AREAS | EDITS) else FROZEN


def _plain_meaning(said: set[str]) -> Meaning:
    """How clearly words allow, if they neither negate, ban nor speak only of reading."""
    files, edits = said & FILES, said & (EDITS | PARTIAL_EDITS)
    if said & PERMITS or (edits and said & ONLY) or (edits | files and said & AREAS):
        return Meaning("allowed", Rank.CERTAIN if files else Rank.CLEAR)
    return LIKELY if files and edits else VAGUE if said & (FILES | SCOPE_LABELS) else NO_MEANING
