"""An entry's tokens as sentences, and each sentence as groups of paths with the words around them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from activemd.policy.reader.entries.tokens import Token
from activemd.policy.reader.text.plain import words_of
from activemd.policy.words.entries import (
    BESIDE_THE_FREEZE,
    NOT_WHAT_IS_FROZEN,
    PRACTICE_UNLESS,
    PRACTICES,
    RELATES,
    WHERE_DONE,
)
from activemd.policy.words.grammar import JOINERS
from activemd.policy.words.lists import LIST_WORDS, PROHIBITS

# What an entry says about a group of paths:
#   listed     They are the entry's own.
#   implied    They are its own, but other words lead up to them: "the retry logic in `a.py`".
#   excepted   They are taken out of its own.
#   banned     It forbids them, although it stands in a list of allowed files.
#   boundary   Nothing outside them may change.
#   mentioned  Nothing follows for them.
PathRole = Literal["listed", "implied", "excepted", "banned", "boundary", "mentioned"]
# Stands between a name and the paths that followed it in brackets.
BRACKET = Token("dash", "(")


class PathGroup:
    """Paths in a row, such as "`a/`, `b/` and `c.py`".

    `lead` and `trail` are the tokens before and after them, up to the next group. `notes` holds the tokens of each
    pair of brackets that follows. It is `sure` if one of its paths is.
    """

    def __init__(self, lead: list[Token]) -> None:
        self.lead = lead
        self.paths: list[str] = []
        self.sure = False
        self.trail: list[Token] = []
        self.notes: list[list[Token]] = []
        self.role: PathRole = "mentioned"

    @property
    def is_own(self) -> bool:
        return self.role in ("listed", "implied")

    @property
    def lead_words(self) -> list[str]:
        """All the words in `lead`."""
        return words_in(self.lead)

    @property
    def words_before(self) -> list[str]:
        """The words between the last punctuation and the paths."""
        return phrases_of(self.lead)[-1]

    @property
    def words_after(self) -> list[str]:
        """The words between the paths and the next punctuation."""
        return phrases_of(self.trail)[0]

    @property
    def is_labelled(self) -> bool:
        """Whether words and a colon or a dash stand before it."""
        return bool(self.lead_words) and self.lead[-1].kind == "dash"

    @property
    def is_place_of_practice(self) -> bool:
        """Whether the paths only say where something is done: "mocks in `src/`", but not "mocks (`tests/mocks/`)"."""
        said = self.lead_words
        after = words_in(self.trail) if PROHIBITS.intersection(said[-2:-1]) else self.words_after
        near = {*said, *after}.difference(words_of(" ".join(self.paths)))
        in_brackets = self.lead[-1:] == [BRACKET] and near & PRACTICES & set(said[-1:]) and RELATES.isdisjoint(said)
        is_practice = any(near & words and not near & unless for words, unless in PRACTICE_UNLESS)
        return is_practice and bool(in_brackets or WHERE_DONE.intersection(said[-2:]))

    @property
    def is_beside_the_freeze(self) -> bool:
        """Whether the paths are the subject of a reason, a user of frozen files, the task's own or frozen no more."""
        said = [*self.words_before, "_", *words_in(self.trail)[:30], ""]
        return not BESIDE_THE_FREEZE.isdisjoint(said) and bool(re.search(NOT_WHAT_IS_FROZEN, " ".join(said)))

    @property
    def follows_comma(self) -> bool:
        """Whether the last punctuation before it is a comma."""
        return [token.kind for token in self.lead if token.kind != "word"][-1:] == ["comma"]


def sentences_of(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens between full stops and semicolons. Those in brackets end no sentence."""
    sentence: list[Token] = []
    depth = 0
    for token in tokens:
        depth = max(0, depth + (token.kind == "open") - (token.kind == "close"))
        if token.kind == "stop" and not depth:
            yield sentence
            sentence = []
        elif token.kind != "break":
            sentence.append(token)
    yield sentence


def groups_of(tokens: list[Token]) -> list[PathGroup]:
    """The groups of a sentence. The first has no paths: its trail and notes are what the sentence starts with."""
    groups, depth = [PathGroup([])], 0
    for token in tokens:
        if token.kind == "open":
            groups[-1].notes += [] if depth else [[]]
            depth += 1
        elif token.kind == "close":
            depth = max(0, depth - 1)
        elif depth:
            groups[-1].notes[-1].append(token)
        elif token.kind == "path":
            _add_path(groups, token)
        else:
            groups[-1].trail.append(token)
    return groups


def _add_path(groups: list[PathGroup], path: Token) -> None:
    """Add the path to the last group if only commas and words such as `and` stand between, or else to a new one."""
    last = groups[-1]
    if last.paths and not last.notes and all(token.kind == "comma" or token.text in JOINERS for token in last.trail):
        last.trail = []
    else:
        groups.append(PathGroup(last.trail))
    groups[-1].paths.append(path.text)
    groups[-1].sure |= path.sure


def words_in(tokens: Iterable[Token]) -> list[str]:
    return [token.text for token in tokens if token.kind == "word"]


def phrases_of(tokens: list[Token]) -> list[list[str]]:
    """The words between punctuation. The first or last phrase is empty if punctuation stands there."""
    phrases: list[list[str]] = [[]]
    for token in tokens:
        if token.kind in ("word", "path"):
            phrases[-1].append(token.text)
        else:
            phrases.append([])
    return phrases


def known_words_before(lead: list[Token]) -> list[str]:
    """The words of `LIST_WORDS` that stand right before a path, or before its colon."""
    phrase = phrases_of(lead[:-1] if lead and lead[-1].kind == "dash" else lead)[-1]
    return phrase[max((index + 1 for index, word in enumerate(phrase) if word not in LIST_WORDS), default=0) :]
