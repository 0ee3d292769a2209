"""What the words after a group of paths do to it, and what a whole sentence says."""

from __future__ import annotations

import re
from itertools import chain, takewhile

from activemd.policy.reader.entries.folders import holds_many
from activemd.policy.reader.entries.groups import PathGroup, phrases_of, words_in
from activemd.policy.reader.entries.tokens import Token
from activemd.policy.reader.text.labels import Rank, list_meaning
from activemd.policy.reader.text.plain import LONGEST_LABEL, says_nothing, words_of
from activemd.policy.words.entries import (
    APPROVALS,
    APPROVED,
    ASPECTS,
    AVOID,
    AVOIDS,
    CODE_UNITS,
    CONDITIONS,
    DEFERS,
    DESCRIBES,
    FILE_PARTS,
    FOR_NOW,
    IF_NEEDED,
    MAY_CHANGE,
    MENTIONS,
    NO_LONGER,
    NONE,
    PUT_OFF,
    PUT_OFF_WORDS,
    REFUSED,
    STARTS_QUALIFIER,
    WITHDRAWALS,
)
from activemd.policy.words.grammar import (
    AND,
    ARTICLES,
    COPULAS,
    EXCEPTS,
    JOINERS,
    NEGATIONS,
    NOT_APPLICABLE,
    NOTHING,
    OTHERS,
    OUTSIDE,
    PLACES,
    VERB_ENDINGS,
)
from activemd.policy.words.lists import AREAS, BANS, EDITS, FILES, LIST_WORDS, PARTIAL_EDITS, PERMITS, READS
from activemd.policy.words.phases import NOT_IN_FORCE, PHASES

_LINKS_ON = STARTS_QUALIFIER | JOINERS | EXCEPTS | PLACES
_ABOUT_A_PART = PARTIAL_EDITS | OTHERS | EXCEPTS
_NO_STATEMENT = LIST_WORDS - COPULAS
_CASTS_DOUBT = COPULAS | NEGATIONS | BANS | READS | APPROVALS | NOT_IN_FORCE | PHASES | DEFERS | AVOIDS | OTHERS
_QUALIFIES_LIST = MENTIONS | APPROVALS | NEGATIONS | BANS | READS | AVOIDS


class PathRemarks:
    """The phrases after a group and in its brackets, such as `read-only`, `only with approval` or `is ours`."""

    def __init__(self, group: PathGroup, *, ends_sentence: bool) -> None:
        self._group = group
        self._trailing = _own_phrases(group.trail, ends_sentence=ends_sentence)
        self._phrases = self._trailing + _bracketed_phrases(group.notes)
        self._meanings = list(map(list_meaning, filter(_ABOUT_A_PART.isdisjoint, self._phrases)))

    @property
    def forbid(self) -> bool:
        return self._end_in_ban() or any(each.role == "frozen" for each in self._meanings)

    @property
    def unless_allowed(self) -> bool:
        """Whether their ban does not hold for allowed entries inside the paths."""
        return any(each.unless_allowed for each in self._meanings)

    @property
    def make_exception(self) -> bool:
        """Whether one starts with `except` and names no path, beside a folder or a wildcard."""
        return any(set(phrase[:1]) & EXCEPTS for phrase in self._phrases) and any(map(holds_many, self._group.paths))

    def withdraw_frozen(self, *, prose: bool) -> bool:
        """Whether they take back a frozen path: they say that it may change, or freeze only a part such as its API."""
        before, after = self._group.words_before * prose, self._group.words_after
        said = [*before, "_", *after, *chain(*self._trailing[1:] * prose)]
        is_open = len(said) > 1 and re.search(MAY_CHANGE, " ".join(said))
        return self._allow() or bool(is_open or ASPECTS.intersection(after))

    def withdraw_allowed(self, *, prose: bool) -> bool:
        """Whether they take back an allowed path, or make a sentence about it."""
        openings = [phrases_of(note)[0] for note in self._group.notes]
        if any(map(withdraws_path, self._phrases)) or any(map(puts_off, openings)):
            return True
        before, after = self._group.words_before, self._group.words_after
        # German ends on its verbs: "Es dürfen nur `a/` und `b/` geändert werden."
        permitted = PERMITS.intersection(before) and set(after) <= EDITS | COPULAS
        return not (permitted or self._allow() or only_describes(after, prose=prose))

    def _allow(self) -> bool:
        return any(each.rank >= Rank.CLEAR for each in self._meanings)

    def _end_in_ban(self) -> bool:
        """Whether the sentence ends as "Everything in `db/` is frozen" does."""
        if not (self._trailing and self._group.lead) or any(token.kind == "dash" for token in self._group.trail):
            return False
        ending = self._trailing[-1][-2:]
        return len(ending) == 2 and ending[0] in COPULAS and ending[1] in BANS


def _own_phrases(trail: list[Token], *, ends_sentence: bool) -> list[list[str]]:
    """The phrases after a group, without those that lead up to the next: the last, or a label like `Exceptions:`."""
    phrases = phrases_of(trail)
    if ends_sentence:
        return phrases
    labels_next = len(phrases) > 1 and not phrases[-1] and EXCEPTS.intersection(phrases[-2])
    return phrases[: -2 if labels_next else -1]


def _bracketed_phrases(notes: list[list[Token]]) -> list[list[str]]:
    """The phrases of the notes that name no path."""
    return [phrase for note in notes if all(token.kind != "path" for token in note) for phrase in phrases_of(note)]


def withdraws_path(remark: list[str]) -> bool:
    """Whether a remark is like `only with approval`, `no longer in scope`, `next phase` or `for reference`."""
    said = set(remark)
    unknown = said - LIST_WORDS
    if _asks_for_approval(said):
        return len(unknown - APPROVALS - CONDITIONS) < 3
    has_lapsed = said & NO_LONGER and said & (NEGATIONS | AREAS) and unknown <= NO_LONGER
    if has_lapsed or puts_off(remark) or remark == [REFUSED]:
        return True
    return any(said <= known and all(map(said.intersection, needed)) for known, *needed in WITHDRAWALS)


def puts_off(phrase: list[str]) -> bool:
    """Whether the words are like `only later if`, `deferred to ticket 9` or `in a follow-up`."""
    return not PUT_OFF_WORDS.isdisjoint(phrase) and bool(re.match(PUT_OFF, " ".join(phrase)))


def _asks_for_approval(said: set[str]) -> bool:
    """Whether the words make approval a condition. `approved` alone reports one that was given."""
    asks = said & APPROVALS
    conditions = IF_NEEDED if asks == {APPROVED} else CONDITIONS
    return bool(asks and said & conditions) and not said & (PARTIAL_EDITS | NEGATIONS)


def only_describes(next_words: list[str], *, prose: bool) -> bool:
    """Whether the words right after a path leave it an entry, as `unit tests` does and `is ours` does not."""
    if _NO_STATEMENT.issuperset(next_words) or next_words[0] in _LINKS_ON:
        return True
    first, said = next_words[0], set(next_words)
    is_verb = first.endswith(VERB_ENDINGS) and first not in LIST_WORDS | FILE_PARTS
    if prose or is_verb or first in MENTIONS or said & _CASTS_DOUBT:
        return False
    return bool(said & (DESCRIBES | CODE_UNITS | FILE_PARTS | FILES | PARTIAL_EDITS))


def has_unnamed_exception(next_words: list[str]) -> bool:
    """Whether the words after an exception add one with no path, as in "except `a.py` and the generated code"."""
    return len(next_words) > 1 and next_words[0] in AND and next_words[1] in ARTICLES


def forbids_in_other_words(sentence: list[Token]) -> bool:
    """Whether it is a ban such as "Under no circumstances edit x". One on a part of a file does not count."""
    said = set(words_in(takewhile(lambda token: token.kind not in ("open", "dash"), sentence)))
    if said & (ASPECTS | OUTSIDE | EXCEPTS | OTHERS | IF_NEEDED):
        return False
    return said == {AVOID} or bool(said & EDITS and said & (NEGATIONS | AVOIDS)) or len(said & AVOIDS) > 1


def is_side_remark(text: str) -> bool:
    """Whether a line has a word such as `see`, `ask`, `not` or `read`, so that paths below it are no plain entries."""
    return not _QUALIFIES_LIST.isdisjoint(said := words_of(text)) or puts_off(said)


def says_none(text: str) -> bool:
    """Whether an entry allows nothing: `None`, "None while we review", "No files may be changed"."""
    first, *rest = words_of(text[:LONGEST_LABEL]) or [""]
    if first not in NOTHING | {NOT_APPLICABLE[0]}:
        return False
    if re.search(r"[`/]", text.casefold().replace(NOT_APPLICABLE, "")):
        return False
    for_now = first == NONE and set(rest[:1]) <= FOR_NOW
    return says_nothing(text) or for_now or set(rest) <= FILES | EDITS | PERMITS | COPULAS
