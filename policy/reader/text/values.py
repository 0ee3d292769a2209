"""Lists, numbers, times and choices as people write them. Each reader raises ValueError with what it expected."""

from __future__ import annotations

import re
from datetime import timedelta

from activemd.policy.reader.text.marks import has_symbol
from activemd.policy.reader.text.plain import CODE, plain, with_code_hidden, words_of
from activemd.policy.words.grammar import AND_OR
from activemd.policy.words.values import BEFORE_NUMBER, CHOICES, NO, SECONDS_OF, UNLIMITED, YES

_COMMENT = r"\s(?:[(#—–]|-\s)|\.\s|\.$"
_AMOUNT = r"(\d{1,9}(?:[.,]\d{1,3})?)\s*([^\W\d]+)\s*"
_NUMBER = rf"(?:≤|<=|~|{BEFORE_NUMBER})?\s*(\d{{1,3}}(?:[,.'’_ ]\d{{3}}){{1,2}}|\d{{1,9}})(?:,?\s+[^\W\d][^\d]*)?"
_BETWEEN_ITEMS = rf"[,;|](?![^{{}}]{{0,200}}\}})|\s(?:{AND_OR})\s"


def code_spans(text: str) -> list[str]:
    """What each pair of backticks holds."""
    return [code[1:-1].removeprefix("`").removesuffix("`").strip() for code in CODE.findall(text)]


def uncommented(text: str) -> str:
    """The text before a comment in brackets or after a dash. Backticks protect what they hold."""
    found = re.search(_COMMENT, with_code_hidden(text))
    return text[: found.start() if found else None].strip()


def literal_value(text: str) -> str:
    """One value whose every character counts: what the backticks hold, else the text."""
    text = text.strip()
    if text.lstrip("*_").startswith("`") and (found := code_spans(text)):
        return " ".join(found[0].split("\n"))
    return text[1:-1] if text[:1] + text[1:][-1:] in ('""', "''") else text.partition("\n")[0]


def list_items(text: str, *, comments: bool = False, spaced: bool = False) -> tuple[str, ...]:
    """A list with commas, or one item a line. Items are single words unless they may be `spaced`."""
    found: list[str] = []
    for line in re.split(r"\n|<br ?/?>", text):
        bare = re.sub(r"(?<=\s)\([^()`]*\)", "", line)
        bare = uncommented(bare) if comments or not spaced else bare
        for piece in re.split(_BETWEEN_ITEMS, bare):
            found += code_spans(piece) or _unquoted_items(piece, spaced=spaced)
    return tuple(dict.fromkeys(filter(None, found)))


def _unquoted_items(piece: str, *, spaced: bool) -> list[str]:
    text = piece.replace("`", "").strip().strip("\"'")
    text = re.sub(r"^\*\*([^*/]+)\*\*$", r"\1", text).replace("\\*", "*")
    return [text] if spaced else text.split()


def is_unlimited(text: str) -> bool:
    """Whether a value switches its limit off, as `off`, `no limit` and a dash do."""
    said = words_of(uncommented(text))
    return text.strip() in ("—", "–", "-") or (0 < len(said) < 3 and said[0] in UNLIMITED)


def read_number(text: str, least: int = 1) -> int:
    found = re.fullmatch(_NUMBER, plain(uncommented(text)))
    if not found or (value := int(re.sub(r"\D", "", found[1]))) < least:
        raise ValueError(f"a whole number of at least {least}")
    return value


def read_duration(text: str) -> timedelta:
    bare = plain(uncommented(text)).casefold()[:200]
    amounts = re.findall(_AMOUNT, bare)
    units = [SECONDS_OF.get(unit, 0) for _, unit in amounts]
    seconds = sum(float(amount.replace(",", ".")) * unit for (amount, _), unit in zip(amounts, units, strict=True))
    if not all(units) or re.sub(_AMOUNT, "", bare) or not 0 < seconds < 10**10:
        raise ValueError("a time with its unit, such as 90s, 30m, 24h or 2d")
    return timedelta(seconds=seconds)


def read_choice(text: str, *options: str) -> str:
    said = " ".join(words_of(uncommented(text)))
    said = CHOICES.get(said, said)
    if said not in options:
        raise ValueError(" or ".join(options))
    return said


def read_yes_or_no(text: str) -> bool:
    said = "".join(words_of(text)[:1])
    if said not in YES | NO:
        raise ValueError("yes or no")
    return said in YES


def yes_or_no(text: str) -> bool | None:
    """The answer in a cell that holds just one word or symbol for yes or no. None for any other text."""
    said = " ".join(words_of(text))
    if said in YES | NO:
        return said in YES
    answers = [name == "yes" for name in ("yes", "no") if has_symbol(text, name)]
    return answers[0] if answers and not said else None
