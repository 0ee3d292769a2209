"""Tells a marker of unfinished work from a name, a Spanish word or a piece of prose that is spelled like one."""

from __future__ import annotations

import re

from activemd.policy.words import content as vocabulary

_ANY_MARKER = rf"[@\\]?(?:{'|'.join(vocabulary.MARKERS)})s?\b"
_SEPARATOR = r"(?: ?[/|] ?|,? (?:and|or|nor|und|oder) |, )"
_ADJECTIVES = rf"(?:(?:{vocabulary.MARKER_ADJECTIVES}|{vocabulary.MARKER_LABELS}) ){{0,3}}"
_NOUN_PHRASE = rf"(?:{vocabulary.ARTICLES}) {_ADJECTIVES}"
_MODIFIERS = rf"(?:(?:{vocabulary.MARKER_ADJECTIVES}) ){{0,2}}(?:{_NOUN_PHRASE})?"
_CONTEXT = 80


def is_mention(before: str, word: str, after: str, previous: str) -> bool:
    """Whether the word, between these parts of its line and below the comment `previous`, marks nothing."""
    if _is_quoted(before, after) or (word == "XXX" and re.search(vocabulary.BEFORE_A_NUMBER, before[-_CONTEXT:])):
        return True
    is_label = word.isupper() and bool(re.match(r":(?:\s|$)", after))
    if not is_label and (_is_in_a_name(before, word, after) or _is_placeholder(before, word, after)):
        return True
    opens_line = not re.search(r"\w", before)
    if opens_line and is_label:
        return False
    if opens_line and _is_key_in_a_list(before + word + after[:2], previous):
        return True
    # A bullet starts a sentence of its own.
    lead = f"{previous.rstrip()} " if opens_line and "-" not in before else before
    lead = lead[-_CONTEXT:].replace("’", "'")
    return _is_ordinary_word(lead, word, after, opens_line) or _is_talked_about(lead, word, after, opens_line)


def _is_quoted(before: str, after: str) -> bool:
    before, after = (re.sub(r"\"{3}|'{3}", "", side).replace("``", "`") for side in (before, after))
    if before.endswith(("'", "„", "“", "‘", "«")) and re.match(":?['“”’»]", after):
        return True
    if re.search(r"(?:#|//|/\*) ?$", before[-3:]) and "`" not in before:
        return False
    return any(before.count(quote) % 2 and quote in after for quote in '`"')


def _is_in_a_name(before: str, word: str, after: str) -> bool:
    """Whether the word belongs to a path, a variable, a URL, a documented parameter or a line of code."""
    in_a_path = re.search(r"(?:\w[./\\-]|[\\$%=])$", before[-2:]) or re.match(r"\.[a-z]{1,4}\b|[-./]X{2}", after)
    in_a_url = "://" in before.rpartition(" ")[2]
    is_parameter = re.search(r"[:@](?:param|arg|type|ivar|var|property) (?:\{.*\} )?$", before[-_CONTEXT:])
    in_code = word in vocabulary.MARKERS_AS_NOUNS and (
        re.search(r"(?:[{=] |>>> |\w\()$", before[-4:]) or re.match(r"\((?:s?\)|[^)]*[=\"'])|: Todo", after)
    )
    return bool(in_a_path or in_a_url or is_parameter or in_code)


def _is_placeholder(before: str, word: str, after: str) -> bool:
    """Whether it is an `XXX` that stands for any text, as in `XXX-1234`, `{XXX}` or `xxx:yyy`."""
    return word.lower() == "xxx" and bool(re.match(r"-\d|:(?i:xx|yy)|\(\)", after) or before.endswith(("{", "<")))


def _is_key_in_a_list(line: str, previous: str) -> bool:
    """Whether it is one of several values that a list explains, as `- hack: green rain` below `- neon: a sign`."""
    return all(re.match(rf"\W*- (?!{vocabulary.REMARK_LABELS})[a-z_]+: ", each) for each in (line, previous))


def _is_ordinary_word(lead: str, word: str, after: str, opens_line: bool) -> bool:
    """Whether it is "todo" inside a sentence: an item of a to-do list, or Spanish and Portuguese for "all"."""
    if word.lower() != "todo":
        return False
    is_noun = word in vocabulary.MARKERS_AS_NOUNS
    in_other_language = not re.search(rf"(?i)\b(?:{vocabulary.ENGLISH_OR_GERMAN})\b", f"{lead} {after}")
    if in_other_language and _ends_with(vocabulary.BEFORE_SPANISH_ALL, lead):
        return True
    if opens_line or not re.search(r"[^\W\d],? $", lead):
        return False
    if not is_noun:
        return in_other_language and bool(re.match(rf"(?i) (?:{vocabulary.AFTER_SPANISH_ALL})\b", after))
    nouns_follow = f"{vocabulary.ARTICLES}|{vocabulary.ACTIONS_ON_A_TODO}|{vocabulary.BEFORE_SPANISH_ALL}"
    is_spanish = re.search(vocabulary.SPANISH_BEFORE_ALL, lead) or re.search(
        rf"(?i)(?<![\w.-])(?:{vocabulary.SPANISH_WORDS})(?![\w.-])", f"{lead} {after}"
    )
    is_an_item = _ends_with(nouns_follow, lead) or _ends_with(vocabulary.ARTICLES, lead, r"\w+(?:(?:-\w+)+|ing|ed) ")
    return is_an_item or (in_other_language and bool(is_spanish) and after.startswith(":"))


def _is_talked_about(lead: str, word: str, after: str, opens_line: bool) -> bool:
    """Whether the marker is a noun in a sentence, as in `not a TODO`, `see the FIXME above` or `TODO comments`."""
    others = re.match(rf"(?i)(?:{_SEPARATOR}{_ANY_MARKER})*(?:-\d+| ?\([^()]*\))?", after)
    rest = after[others.end() if others else 0 :]
    if not opens_line and _points_at_open_work(lead, word, rest):
        return False
    if _is_closed_or_denied(lead):
        return not opens_line or _ends_with(vocabulary.ARTICLES, lead)
    if re.match(rf"(?i) ?\((?:{vocabulary.MARKER_IS_CLOSED})\)", after):
        return True
    if rest.startswith(":"):
        return not opens_line and bool(re.search(rf"(?i)\b(?=the ){_NOUN_PHRASE}$", lead))
    if _is_among_markers(lead, after, opens_line) or _is_subject(rest):
        return True
    if opens_line:
        return not word.startswith(("@", "\\")) and _ends_with(vocabulary.NEVER_ENDS_A_SENTENCE, lead)
    return not _ends_with(vocabulary.STILL_OPEN, lead, _MODIFIERS) and _stands_as_a_noun(lead, rest)


def _is_closed_or_denied(lead: str) -> bool:
    """Whether the words before a marker say that it is gone or is none, and not that this is yet to come."""
    is_said = _ends_with(vocabulary.CLOSED_OR_DENIED, lead, _MODIFIERS)
    return is_said and not _ends_with(vocabulary.NOT_YET, lead, r"\w+(?:ed|t) ")


def _is_among_markers(lead: str, after: str, opens_line: bool) -> bool:
    """Whether a sentence lists the marker with others, as in `TODO or FIXME`."""
    follows_another = re.search(rf"(?i){_ANY_MARKER}{_SEPARATOR}$", lead)
    is_before_a_slash = re.search(r"\w $", lead) and re.match(rf"(?i)/{_ANY_MARKER}", after)
    if not opens_line and (follows_another or is_before_a_slash):
        return True
    return bool(re.match(rf"(?i)(?:,| and| or| und| oder) {_ANY_MARKER}", after))


def _is_subject(rest: str) -> bool:
    """Whether the words after a marker say something about it, such as that it is resolved."""
    return _starts_with(f"{vocabulary.MARKER_IS_CLOSED}|{vocabulary.MARKER_IS_SUBJECT}", rest)


def _stands_as_a_noun(lead: str, rest: str) -> bool:
    """Whether the words on either side of a marker inside a line are those around a noun."""
    return bool(
        re.search(rf"(?i)\b{_NOUN_PHRASE}$", lead)
        or _ends_with(vocabulary.TAKES_A_NOUN, lead)
        or (rest.startswith((")", ".", ";")) and _ends_with(vocabulary.REFERS_TO, lead, r"[^,;:()]*[^\W\d] "))
        or (re.search(r"\w $", lead) and _starts_with(vocabulary.MARKER_COMPOUNDS, rest))
        or (_ends_with(vocabulary.ARTICLES, lead, r"(?:\S+ ){1,2}") and _starts_with(vocabulary.AFTER_A_NOUN, rest))
    )


def _points_at_open_work(lead: str, word: str, rest: str) -> bool:
    """Whether a sentence is about a marker that stays: `this TODO`, `the HACK below`, `drop the FIXME later`."""
    if _is_subject(rest):
        return False
    if _ends_with(vocabulary.ORDERS, lead, _MODIFIERS) and _starts_with(vocabulary.CONDITION, rest):
        return True
    is_compound = _starts_with(vocabulary.MARKER_COMPOUNDS, rest) and not _starts_with("above|below|oben|unten", rest)
    # What would fail "without this HACK" still needs it.
    is_closed = _ends_with(
        f"{vocabulary.CLOSED_OR_DENIED}|{vocabulary.REFERS_TO}", lead, _MODIFIERS
    ) and not _ends_with(r"without|ohne|\w+ing", lead, rf"(?:{vocabulary.POINTING}) ")
    # "Hack" also names the code itself.
    articles = vocabulary.ARTICLES if word == "HACK" else vocabulary.POINTING
    return _ends_with(articles, lead, _ADJECTIVES) and not (is_compound or is_closed)


def _ends_with(words: str, text: str, then: str = "") -> bool:
    return bool(re.search(rf"(?i)(?<![\w-])(?:{words}) {then}$", text))


def _starts_with(words: str, text: str) -> bool:
    return bool(re.match(rf"(?i)[ -](?:{words})", text))
