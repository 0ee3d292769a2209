"""Splits a statement into groups of paths, each with the words before and after it and the verb that governs it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from activemd.policy.reader.entries.groups import words_in
from activemd.policy.reader.entries.tokens import Token, path_tokens
from activemd.policy.reader.text.plain import CODE
from activemd.policy.words import plans as vocabulary
from activemd.policy.words.grammar import NEGATIONS, TO

_UNSPACED_SCRIPTS = r"[\u3001-\u30ff\u3400-\u9fff\uac00-\ud7af]+"


class Clause(NamedTuple):
    """Paths that only commas and `and` separate, and what the sentence says around them."""

    paths: list[str]
    verb: str
    """The last verb that opened a clause of the sentence, if any."""
    is_negated: bool
    lead: list[str]
    """The words since the sentence's start or its last paths, without closed brackets."""
    gap: list[str]
    """Those of them that follow the verb, without articles and the like."""
    after: list[Token]
    """All up to the sentence's next paths."""
    follows_paths: bool
    """Whether other paths stand between the verb and these."""
    in_brackets: bool
    sign: str
    """The kind of the token right before the paths, such as `dash` after a label."""

    @property
    def word_before(self) -> str:
        """The last word of the `gap`, or nothing."""
        return self.gap[-1] if self.gap else ""

    @property
    def word_after(self) -> str:
        """The word right after the paths. Nothing if a sign follows them, or the sentence ends."""
        return "".join(words_in(self.after[:1]))

    @property
    def is_labelled(self) -> bool:
        """Whether the paths follow a label: after a colon or a dash, or in brackets."""
        return self.sign in ("dash", "open")


def sentences_of(text: str, is_path: Callable[[str], bool], *, literal: bool) -> Iterator[list[Clause]]:
    found = path_tokens(_with_spaces(text), "", literal=literal)
    tokens = [each if each.kind != "path" or is_path(each.text) else Token("word", "`") for each in found]
    start = depth = 0
    for index, token in enumerate([*tokens, Token("end")]):
        depth = _depth_after([token], depth)
        if token.kind == "end" or (token.kind == "stop" and not depth):
            yield list(_clauses(tokens[start:index]))
            start = index + 1


def _with_spaces(text: str) -> str:
    """The text on one line. A run of Chinese, Japanese or Korean becomes the one known word that it holds, if any."""

    def word_for(found: re.Match[str]) -> str:
        known = (word for word, pattern in vocabulary.IN_UNSPACED_SCRIPTS.items() if re.search(pattern, found[0]))
        return found[1] or f" {next(known, 'x')}{'.' * found[0].endswith('。')} "

    return re.sub(f"({CODE.pattern})|{_UNSPACED_SCRIPTS}", word_for, text.replace("\n", " "))


def _clauses(sentence: list[Token]) -> Iterator[Clause]:
    leads, groups = _split(sentence)
    verb, is_negated, depth = "", False, 0
    for number, paths in enumerate(groups):
        lead = _without_brackets(leads[number], depth)
        depth = _depth_after(leads[number], depth)
        places = [n for n in range(len(lead)) if _opens_clause(lead, n, verb, is_first=not number)]
        for place in places:
            verb, is_negated = lead[place].text, _is_negated(lead, place)
        rest = words_in(lead[places[-1] + 1 :] if places else lead)
        gap = [word for word in rest if word not in vocabulary.BEFORE_PATH]
        follows_paths = bool(number) and not places
        sign = lead[-1].kind if lead else ""
        after = leads[number + 1] if paths is groups[-1] else _before_negated_verb(leads[number + 1])
        yield Clause(paths, verb, is_negated, words_in(lead), gap, after, follows_paths, bool(depth), sign)


def _split(sentence: list[Token]) -> tuple[list[list[Token]], list[list[str]]]:
    """The groups of paths, and the tokens before each and after the last."""
    leads: list[list[Token]] = [[]]
    groups: list[list[str]] = []
    for token in sentence:
        if token.kind != "path":
            leads[-1].append(token)
        elif groups and all(each.kind == "comma" or each.text in vocabulary.JOINS for each in leads[-1]):
            groups[-1].append(token.text)
            leads[-1] = []
        else:
            groups.append([token.text])
            leads.append([])
    return leads, groups


def _opens_clause(lead: list[Token], place: int, verb: str, *, is_first: bool) -> bool:
    """Whether the token is a verb: at the start, or after a sign, `and`, a negation or the `to` of a purpose."""
    word, before = lead[place].text, lead[place - 1] if place else None
    if word not in vocabulary.EDITS and word not in vocabulary.READS:
        return False
    if before is None:
        return is_first or word in vocabulary.EDITS
    if word in vocabulary.READS and place > 1 and lead[place - 2].text in vocabulary.EDITS:
        # "Create and run"
        return False
    if before.kind != "word" or before.text in vocabulary.JOINS or before.text in vocabulary.ADVERBS:
        return True
    leads_to_verb = (verb or lead[0].text) in vocabulary.READS or lead[max(0, place - 2)].text in vocabulary.NEEDS
    is_purpose = before.text in TO and leads_to_verb
    return (word in vocabulary.EDITS and is_purpose) or _is_negated(lead, place)


def _is_negated(lead: list[Token], place: int) -> bool:
    return bool(place) and (lead[place - 1].text in NEGATIONS or lead[place - 1].text in vocabulary.AVOIDS)


def _before_negated_verb(tokens: list[Token]) -> list[Token]:
    """The tokens between two paths, without an ending such as "but do not touch", which is about the second."""
    last = max((n for n, token in enumerate(tokens) if token.text not in vocabulary.BEFORE_PATH), default=0)
    return tokens[: last - 1] if _is_negated(tokens, last) else tokens


def _without_brackets(tokens: list[Token], depth: int) -> list[Token]:
    """The tokens without what stands in brackets that close among them. `depth` brackets are open before them."""
    kept: list[Token] = []
    opened = [0] * depth
    for token in tokens:
        if token.kind == "close" and opened:
            del kept[opened.pop() :]
            continue
        if token.kind == "open":
            opened.append(len(kept))
        kept.append(token)
    return kept


def _depth_after(tokens: list[Token], depth: int) -> int:
    for token in tokens:
        depth = max(0, depth + (token.kind == "open") - (token.kind == "close"))
    return depth
