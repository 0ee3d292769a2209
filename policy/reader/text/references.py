"""Which phase or track a text names."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from activemd.policy.reader.text.lookup import look_up
from activemd.policy.reader.text.marks import word_mark
from activemd.policy.reader.text.plain import LONGEST_LABEL, parts, plain, unnumbered, words_of
from activemd.policy.words.grammar import ONLY
from activemd.policy.words.labels import HEADER_EXTRAS
from activemd.policy.words.phases import (
    ID_AND,
    ID_ONWARDS,
    ID_TO,
    ORDINAL_PHASE,
    PHASE,
    PHASES,
    PLURAL_TRACKS,
    REACHES,
    TRACKS,
)

_WORD = "|".join(sorted(PHASES, key=lambda word: (-len(word), word)))
# The further parts of an id, as in `W2-AP-1`, `2.A` and `2-backend`. Those of `1-Setup` and `2-only` are words.
_TAIL = (
    rf"(?-i:[._-](?:[A-Za-z]{{0,10}}\d[A-Za-z\d]{{0,12}}|[A-Z]{{1,10}}|[a-z])(?![^\W_])"
    rf"|[_-](?!(?:{'|'.join(sorted(ONLY))})\b)[a-z]{{2,20}}(?![^\W_]| [a-z])){{0,8}}"
)
_ID = rf"(?:[a-z]{{0,10}}-?\d{{1,9}}[a-z]{{0,2}}|[ivx]{{1,4}}|[a-z]){_TAIL}(?![^\W_]|['’])"
_MORE = rf"(?:\s*(?:,|&|\+|/|–(?=\d)|\b(?:{ID_AND}|{ID_TO})\b)\s*(?:\d{{1,3}}[a-z]?|(?-i:[A-Z]))(?![^\W_]))*"
# Its groups are the word, the gap, the first id and any further ids: `Phase 1, 2 and 3`.
_NAMED = re.compile(rf"(?<![^\W_])({_WORD})(\s{{1,3}}#?|[-_#]|(?=\d))({_ID})({_MORE})", re.I)
# `AB-12`, `M2`, `W2/AP1` or `#12`.
_TICKET = re.compile(
    r"(?:[A-Za-z]{1,10}-\d{1,9}[a-z]?|[A-Z]\d{1,4}[a-z]?(?:/[A-Z]{2,10}-?\d{1,4}[a-z]?)?|#\d{1,9})"
    rf"{_TAIL}(?![\w/]|\.\w)"
)
# Ids without a word.
_BARE = rf"(?i)#?({_ID})({_MORE})"
_TRACK = re.compile(rf"(?<![\w-])(?!{PLURAL_TRACKS})(?:{'|'.join(TRACKS)})(?:\s*:\s*|\s+|-(?=\w\b))(\w[\w.-]*)", re.I)
_LEAD = re.compile(r"^(?:\[[^\]]{0,20}\]|[^\w#])*")
_ORDINAL = re.compile(rf"^(\d\d?)\. ({ORDINAL_PHASE})(?=\s*(?:$|[:(—–-](?!\s*\d)))")
# A part that may be a word, as in `1-Setup`, or tell two ids apart.
_GLUE = r"(?:[-–._+:][^\W\d_]|/\w)"
_GLUED = _GLUE + r"\w*(?:[-./]\w+){0,8}\b(?!(?<=[a-z]) [a-z])"
# What a label has before its id: a word, or a few and then one such as `phase`, as in `Allowed files for phase`.
_BEFORE_ID = rf"(?:\w+\.? |(?:[\w.]+ ){{1,4}}\(?(?i:{_WORD}) )?"
_LONGEST_RANGE = 50
# Most ids are one of these, and need none of the patterns that are slow to compile.
_SMALL_NUMBERS = frozenset("123456789")


class PhaseReference(NamedTuple):
    """A phase as a text names it.

    `word` is what the document calls its phases, such as `step`. It is empty for a ticket id or a name.
    `reach` is a key of `REACHES`, and makes a range of the phase, as in `from phase 2`.
    """

    word: str
    id: str
    name: str = ""
    reach: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return self.word, canonical_id(self.id)


@lru_cache(maxsize=16384)
def canonical_id(phase_id: str) -> str:
    """An id in the form in which it is compared: `task-01`, `Task 1` and `1` are the same."""
    if phase_id in _SMALL_NUMBERS:
        return phase_id
    bare = re.sub(rf"^(?:{_WORD})(?:[\s_#-]+|(?=\d))|^#", "", phase_id.casefold())
    return re.sub(r"(?<![\d.])0+(?=\d)", "", bare)


def id_without_part(phase_id: str) -> str:
    """The canonical id without a last part that names a piece of it: `2` for `2-Backend`, and `w2` for `W2/AP1`."""
    return re.sub(r"[._-][a-z_-]+$|/.*", "", canonical_id(phase_id))


def _start(text: str) -> str:
    """The first line, without numbering, a box or symbols before its first word."""
    line = text[:LONGEST_LABEL].partition("\n")[0]
    return _LEAD.sub("", unnumbered(_ORDINAL.sub(r"\2 \1", line)))


def is_ordinal(text: str) -> bool:
    """Whether the text counts as German does, with `2. Phase`."""
    return bool(_ORDINAL.match(text))


@lru_cache(maxsize=4096)
def phases_at_start(text: str, *, loosely: bool = False) -> tuple[PhaseReference, ...]:
    """The phases that a heading or a line is about. Unless `loosely`, a sentence such as `Phase 2 adds…` is none."""
    start = _start(text)
    first, _, rest = start.partition(" ")
    if look_up(first, REACHES) == "from" and _NAMED.match(rest):
        return tuple(each._replace(reach="from") for each in phases_at_start(rest, loosely=loosely))
    found = _NAMED.match(start) or _TICKET.match(start)
    if not found or (not loosely and re.match(r"\s*\w|[/.]\w|/", start[found.end() :])):
        return ()
    name = name_in(start[found.end() :])
    return _references(found, name) if found.re is _NAMED else (PhaseReference("", found[0].lstrip("#"), name),)


def phases_within(text: str) -> tuple[PhaseReference, ...]:
    """The phases that are named anywhere in the text, each with its reach."""
    text = plain(text)
    named: list[PhaseReference] = []
    for found in _NAMED.finditer(text):
        before = re.findall(r"\w+", text[max(0, found.start() - 20) : found.start()].rpartition("(")[2])
        reach = look_up(" ".join(before[-2:]), REACHES) or look_up(" ".join(before[-1:]), REACHES)
        if reach == "until" and named:
            named[-1] = named[-1]._replace(reach=named[-1].reach or "from")
        named += [each._replace(reach=reach or each.reach) for each in _references(found, "")]
    return tuple(named)


def told_apart(phases: tuple[PhaseReference, ...], title: str, document: str) -> tuple[PhaseReference, ...]:
    """The phases of a title, with whole ids where the document has both `Phase 2-Backend` and `Phase 2-Frontend`."""
    glued = len(phases) == 1 and re.match(_GLUED, _start(title).partition(phases[0].id)[2])
    if glued and _starts_of_ids(document)[phases[0].id.casefold()] > 1:
        return (phases[0]._replace(id=phases[0].id + glued[0]),)
    return phases


def can_tell_apart(added: str, document: str) -> bool:
    """Whether more lines in a document may change what `told_apart` makes of one of its titles."""
    starts = _starts_of_ids(added)
    text = plain(document).casefold() if starts else ""
    return any(re.match(_GLUE, rest) for start in starts for rest in text.split(start)[1:])


@lru_cache(maxsize=1)
def _starts_of_ids(document: str) -> Counter[str]:
    """How many different ids in the labels of lines and cells begin with each text, as `2-Backend` does with `2`."""
    ids = set(re.findall(rf"(?m)(?:^|\|)[^\w\n|]{{0,20}}{_BEFORE_ID}\W?(\w[\w.-]{{0,60}}{_GLUED})", document))
    return Counter(each[: cut.start()].casefold() for each in ids for cut in re.finditer(r"[\W_]", each))


def onwards(phases: tuple[PhaseReference, ...]) -> tuple[PhaseReference, ...]:
    """One phase and all after it. Several phases and a range stay as they are."""
    return (phases[0]._replace(reach=phases[0].reach or "from"),) if len(phases) == 1 else phases


def phases_named(text: str, word: str) -> tuple[PhaseReference, ...]:
    """The phases in text that is known to name some, such as a cell of the Phase column: ids, or else a name."""
    if text in _SMALL_NUMBERS:
        return (PhaseReference(word, text),)
    if found := phases_at_start(text, loosely=True):
        return found
    start = _LEAD.sub("", plain(text[:LONGEST_LABEL]))
    bare = re.match(_BARE, start)
    if bare and not (bare[1].isalpha() and re.match(r"\s*\w|-\w", start[bare.end() :])):
        name = name_in(start[bare.end() :])
        return tuple(PhaseReference(word, each, name) for each in _ids(bare[1], bare[2], word))
    return (PhaseReference(word, name),) if (name := name_in(start)) else ()


def _references(found: re.Match[str], name: str) -> tuple[PhaseReference, ...]:
    word = phase_word(found[1])
    if found[2] in ("-", "_"):
        return (PhaseReference(word, found[1] + found[2] + found[3], name),)
    after = found.string[found.end() : found.end() + 9]
    reach = "from" if re.match(rf"\+(?!\s*[\w`])| (?:{ID_ONWARDS})\b", after) else ""
    return tuple(PhaseReference(word, each, name, reach) for each in _ids(found[3], found[4], word))


def phase_word(text: str) -> str:
    """A word such as `Steps`, folded and in the singular."""
    word = text.casefold()
    return word[:-1] if word[:-1] in PHASES else word


def column_word(header: str) -> str:
    """`track`, or a word such as `phase` or `step`, if the column names those."""
    said = [word for word in words_of(header) if word not in HEADER_EXTRAS]
    return said[0] if len(said) == 1 and said[0] in PHASES | TRACKS else ""


def _ids(first: str, more: str, word: str) -> list[str]:
    """Each id in `1, 2` or `1–3`. `2/3` is only the second of three."""
    if more.lstrip().startswith("/"):
        return [first]
    span = re.fullmatch(rf"(\d{{1,3}})\s*(–|-|{ID_TO})\s*([1-9]\d{{0,2}})", first + more)
    if span and (span[2] != "-" or word == PHASE) and 0 < int(span[3]) - int(span[1]) <= _LONGEST_RANGE:
        return [str(number) for number in range(int(span[1]), int(span[3]) + 1)]
    return [first, *re.findall(r"\b(?:\d+[a-z]?|[A-Z])\b", more)]


def name_in(text: str) -> str:
    """The first piece of a heading's text that is not a mark."""
    pieces = (re.sub(r"^[\W_]+|[^\w+#]{1,20}$", "", piece) for piece in parts(text) if "/" not in piece)
    return next((piece for piece in pieces if piece and not word_mark(piece)), "")


def track_at_start(text: str, *, loosely: bool = False) -> str:
    """The name in `Track A: Search` or `Track: search`."""
    start = _start(text)
    found = _TRACK.match(start)
    if not found or (not loosely and re.match(r"\s*\w", start[found.end() :])):
        return ""
    return found[1].rstrip(".-")


def track_within(text: str) -> str:
    """The name of the first track that is named anywhere in the text."""
    found = _TRACK.search(plain(text))
    return found[1].rstrip(".-") if found else ""
