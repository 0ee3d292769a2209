"""What the words before a group of paths make of it."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from activemd.policy.reader.entries.folders import is_folder, is_one_folder, join_folder, lies_in
from activemd.policy.reader.entries.groups import PathGroup, PathRole
from activemd.policy.reader.entries.remarks import puts_off
from activemd.policy.reader.text.labels import list_meaning
from activemd.policy.words.entries import (
    APPROVALS,
    ASPECTS,
    AVOIDS,
    CODE_UNITS,
    COMMANDS,
    CONFINES,
    MENTIONS,
    MOVES,
    MUST,
    NOT_ANY,
    PASSES_OVER,
    POINTS_ELSEWHERE,
    STAYS,
)
from activemd.policy.words.grammar import (
    ABOUT,
    COPULAS,
    DEEP_PLACES,
    EVERYTHING,
    EXCEPTS,
    JOINERS,
    NEGATIONS,
    NOR,
    ONLY,
    OTHERS,
    PLACES,
    TO,
    TOWARDS,
)
from activemd.policy.words.lists import BANS, EDITS, FILES, LEFT_OUT, LIST_WORDS, PARTIAL_EDITS, PERMITS
from activemd.policy.words.phases import NOT_IN_FORCE, PHASE

_ACTIONS = EDITS | PARTIAL_EDITS | JOINERS
_LEADS_UP = LIST_WORDS - NEGATIONS
_ABOUT_ONE_PLACE = LIST_WORDS - JOINERS
_LONGEST_LEAD, _LONGEST_LABEL = 8, 5


def outside_role(said: set[str], *, opens_sentence: bool, freezing: bool) -> PathRole:
    """The role of paths after known words that include one such as `outside` or `except`."""
    all_else = list_meaning(said).role == "allowed" or said & NEGATIONS or (freezing and said & EVERYTHING)
    if all_else and opens_sentence:
        return "boundary"
    return "excepted" if said & EXCEPTS else "mentioned"


def is_bare_negation(said: set[str]) -> bool:
    """Whether the words are like the `but not` of "`src/` but not `src/db/`"."""
    return bool(said & NEGATIONS) and not said & (PARTIAL_EDITS | OTHERS | EDITS | NOR)


def is_refused_inside(group: PathGroup, folders: Sequence[str]) -> bool:
    """Whether the group lies in one of the folders and has a word of refusal beside it, in any wording."""
    around = {*group.words_before, *group.words_after}
    refuses = around & (NEGATIONS | BANS | AVOIDS | EXCEPTS | LEFT_OUT)
    return bool(refuses and group.paths) and lies_in(filter(is_folder, folders), group.paths[0])


def may_be_entry(group: PathGroup) -> bool:
    """Whether a sentence's first group can count: it is in no comment, and is sure or stands by itself."""
    if group.lead and group.lead[0].kind == "dash":
        return False
    if group.sure:
        return True
    said = set(group.lead_words)
    return set(group.words_after[:1]) <= ONLY and (group.is_labelled or said <= _ACTIONS or bool(said & PERMITS))


def allowed_role(group: PathGroup, *, first_sentence: bool, prose: bool) -> PathRole:
    """The role of a sentence's first group in an allowed list. It counts if the words before only lead up to it."""
    said = group.lead_words
    if _is_too_long_or_a_command(group, said) or _speaks_of_something_else(said):
        return "mentioned"
    if limits_to(said):
        return "listed"
    if LIST_WORDS.issuperset(said):
        return "listed" if _known_words_list_it(group, first_sentence=first_sentence, prose=prose) else "mentioned"
    return "implied" if first_sentence and _other_words_lead_up(group, said, prose=prose) else "mentioned"


def _is_too_long_or_a_command(group: PathGroup, said: list[str]) -> bool:
    return len(said) > _LONGEST_LEAD or (group.is_labelled and said[0] in COMMANDS and group.lead[-1].text == "--")


def _speaks_of_something_else(said: list[str]) -> bool:
    """Whether the words are like "see", "not", "ask before", "old", "skip" or "tests for"."""
    if " ".join(said) in PASSES_OVER:
        return True
    if set(said) & (MENTIONS | NEGATIONS | APPROVALS | BANS) or set(said[:1]) & NOT_IN_FORCE or puts_off(said):
        return True
    return bool(set(said[-1:]) & ABOUT) and not set(said[-2:]) & EVERYTHING


def limits_to(lead: list[str]) -> bool:
    """Whether the words end as "Work is limited to" or "Changes must stay inside" do."""
    stays = STAYS.intersection(lead[-2:-1]) and lead[-1] in PLACES and MUST in lead
    return bool(stays or CONFINES.intersection(lead[-3:]))


def _known_words_list_it(group: PathGroup, *, first_sentence: bool, prose: bool) -> bool:
    """Whether a lead of known words permits the paths, or at least is no statement about them."""
    said = set(group.lead_words)
    if said & PERMITS:
        return True
    if prose and said & COPULAS:
        return False
    return first_sentence or (said <= _ACTIONS and bool(said or not group.words_after))


def _other_words_lead_up(group: PathGroup, said: list[str], *, prose: bool) -> bool:
    """Whether the lead is a short label, or ends as "the retry logic in" or "add a case to" do."""
    if COPULAS.intersection(said):
        return False
    if group.is_labelled and len(said) <= _LONGEST_LABEL and PHASE not in said:
        return True
    return not prose and (said[-1] in PLACES | CODE_UNITS | FILES or (said[0] in _ACTIONS and said[-1] in TO))


def frozen_role(group: PathGroup, *, first_sentence: bool, prose: bool) -> PathRole:
    """The role of a sentence's first group in a frozen list. It counts unless the words before it say otherwise."""
    said = set(group.lead_words)
    if _points_elsewhere(group, said):
        return "mentioned"
    if not said or (first_sentence and said <= LIST_WORDS and not said & PARTIAL_EDITS):
        return "listed"
    # As "no new files in `src/`" does.
    bans_one_thing = (
        said & NEGATIONS and not said & EDITS and (not prose or said & NOT_ANY or group.is_place_of_practice)
    )
    return "implied" if (prose or first_sentence) and not bans_one_thing else "mentioned"


def _points_elsewhere(group: PathGroup, said: set[str]) -> bool:
    """Whether the words are like "see", "you may edit" or "the API of"."""
    permits = said & PERMITS and not said & NEGATIONS
    return bool(permits or said & POINTS_ELSEWHERE or (said & ASPECTS and not group.is_labelled))


def is_move_target(group: PathGroup, previous: PathGroup) -> bool:
    """Whether the group is the second end of "rename `a.py` to `b.py`"."""
    said = group.lead_words
    moves = MOVES.intersection([*said, *previous.words_before])
    return bool(moves and said) and said[-1] in TOWARDS and set(said) <= MOVES | TOWARDS


def join_with_folder(group: PathGroup, previous: PathGroup) -> PathRole | None:
    """Where two groups are a folder and some files in it, make one of them. Returns the role of `group` if so."""
    if _names_the_folder(group):
        deep = group.lead_words[-1] in DEEP_PLACES
        previous.paths = [join_folder(group.paths[0], path, deep=deep and "*" in path) for path in previous.paths]
        group.paths = []
        return "mentioned"
    if group.sure and is_one_folder(previous.paths) and _names_the_files(group):
        group.paths = [join_folder(previous.paths[0], path, deep="*" in path) for path in group.paths]
        previous.paths = []
        return previous.role
    return None


def _names_the_folder(group: PathGroup) -> bool:
    """Whether the group is the second of "`*.py` in `src/`"."""
    said = group.lead_words
    return bool(said) and said[-1] in PLACES and _ABOUT_ONE_PLACE.issuperset(said) and is_one_folder(group.paths)


def _names_the_files(group: PathGroup) -> bool:
    """Whether the group is the second of "`src/` (only `a.py`)", "`src/` (`a.py` only)" or "`src/`: `a.py`"."""
    if said := group.lead_words:
        return limits_to(said) or bool(ONLY.intersection(said) and _ABOUT_ONE_PLACE.issuperset(said))
    if after := group.words_after:
        return ONLY.issuperset(after) and all(token.kind == "dash" for token in group.lead)
    return [token.text for token in group.lead] == [":"]


def role_in_brackets(group: PathGroup, previous: PathGroup) -> PathRole:
    """The role of the first group in a note. It counts only as in "`a.py` (and `docs/a.md`)"."""
    said = group.lead_words
    is_added = previous.role == "listed" and group.sure and said and JOINERS.issuperset(said)
    return "listed" if is_added and not _may_be_beside(group, previous) else "mentioned"


def _may_be_beside(group: PathGroup, previous: PathGroup) -> bool:
    """Whether it is unclear where the second file lies, as in "`src/a.py` (or b.py)"."""
    first, second = "".join(previous.paths[-1:]), group.paths[0]
    return "/" in first and "/" not in second and posixpath.splitext(first)[1] == posixpath.splitext(second)[1]


def is_in_comment(group: PathGroup) -> bool:
    """Whether a later group stands after a dash. In "`a` — why, `b` — why", the second starts a new entry."""
    if all(token.kind != "dash" for token in group.lead):
        return False
    has_own_comment = bool(group.trail) and group.trail[0].kind == "dash"
    return not (group.lead[-1].kind == "comma" and has_own_comment)


def continues_list(group: PathGroup, previous: PathGroup, *, freezing: bool, prose: bool) -> bool:
    """Whether a later group goes on with the list of the one before it, and so shares its role."""
    before = group.words_before
    if not _is_joined_on(group):
        return False
    if not _leads_up(before, prose=prose):
        if freezing and previous.is_own and group.sure:
            return not set(before) & (POINTS_ELSEWHERE | MENTIONS | PERMITS | ASPECTS)
        if not NOR.issuperset(before):
            return False
    return not set(before[-1:]) & ABOUT and (group.sure or not group.lead_words)


def _is_joined_on(group: PathGroup) -> bool:
    """Whether a comma, a word such as `and`, or no word at all stands between it and the group before."""
    return group.follows_comma or not group.lead_words or bool(set(group.words_before[:1]) & (JOINERS | NOR))


def _leads_up(before: list[str], *, prose: bool) -> bool:
    """Whether the words right before a later group are all known, or end as "the tests in" does."""
    if _LEADS_UP.issuperset(before):
        return True
    is_place = before[-1] in PLACES and len(before) <= _LONGEST_LABEL
    return is_place and not prose and not set(before) & (MENTIONS | NEGATIONS | COPULAS)
