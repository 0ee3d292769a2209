"""The paths in one statement of a plan, and what it says about each."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, zip_longest
from typing import Literal, NamedTuple

from activemd.policy.plans.clauses import Clause, sentences_of
from activemd.policy.plans.sections import Closed, closed_by, closing_sentence
from activemd.policy.plans.statements import Statement
from activemd.policy.reader.entries.groups import words_in
from activemd.policy.words import plans as vocabulary
from activemd.policy.words.grammar import NEGATIONS, TO

Role = Literal["only", "listed", "ordered", "implied", "if new", "named", Closed]
"""`only` and `listed`: an entry of a list. `ordered`: a verb of change governs it. `implied`: a step is about it.

`if new`: it stands where either a file to make or one to use may stand. `named`: it is merely spoken of.
"""
CHANGES = ("only", "listed", "ordered", "implied")
_NEAR = 5


class Mention(NamedTuple):
    """A path as the plan writes it. `near` are the paths beside it, which may say in which folder it lies."""

    name: str
    role: Role
    statement: Statement
    near: tuple[str, ...] = ()
    verb: str = ""
    """The verb whose object it is."""
    is_entry: bool = False
    """It starts its statement."""
    is_at_root: bool = False
    """The sentence says that it lies at the repository's root."""
    word_before: str = ""
    """It may name the folder, as in "the backend `package.json`"."""

    @property
    def is_listed(self) -> bool:
        """Whether it is an entry of a list of changes, perhaps after a label such as `Create`."""
        has_label = bool(self.verb) and self.statement.section == "list" and not self.statement.has_box
        return has_label or self.role in ("only", "listed")


def mentions_in(statement: Statement, text: str, is_path: Callable[[str], bool]) -> Iterator[Mention]:
    """The mentions in a statement, whose `text` has its links replaced by paths."""
    for number, sentence in enumerate(sentences_of(text, is_path, literal=statement.literal)):
        role: Role = "named"
        outside: Role = "named"
        paths = [path for clause in sentence for path in clause.paths]
        for clause, following in zip_longest(sentence, sentence[1:]):
            is_entry = not number and clause is sentence[0]
            role = _role(clause, role if clause.in_brackets else outside, statement, is_entry=is_entry)
            role = _within_section(role, statement, is_entry=is_entry)
            role = "named" if _is_text_to_add(clause, sentence[0], following) else role
            outside = outside if clause.in_brackets and clause.follows_paths else role
            verb = "" if clause.gap or (clause.follows_paths and clause.sign == "dash") else clause.verb
            is_entry, says_root = is_entry and not clause.lead, _says_root(clause)
            for path in clause.paths:
                near, is_at_root = _near(path, clause, paths), says_root and "/" not in path
                yield Mention(path, role, statement, near, verb, is_entry, is_at_root, clause.word_before)


def _is_text_to_add(clause: Clause, first: Clause, following: Clause | None) -> bool:
    """Whether the paths are like `dist/` in "add `dist/` to `.gitignore`", or in "`.gitignore`: add `dist/`"."""
    if clause.verb not in vocabulary.ADDS or clause.follows_paths or clause.word_before in vocabulary.PLACES:
        return False
    if following and following.follows_paths and following.word_before in TO:
        return not following.paths[0].endswith("/")
    return not first.lead and not clause.gap and not first.paths[0].endswith("/")


def _says_root(clause: Clause) -> bool:
    return bool(re.search(vocabulary.AT_ROOT, " ".join([*clause.lead[-2:], "@", *words_in(clause.after)[:5]])))


def _near(path: str, clause: Clause, paths: list[str]) -> tuple[str, ...]:
    """The sentence's other paths, the nearest first. A folder in the same enumeration does not hold this path."""
    place = paths.index(path)
    others = (*paths[max(0, place - 20) : place][::-1], *paths[place + 1 : place + 3])
    return tuple(each for each in others if not (each.endswith("/") and each in clause.paths))


def _role(clause: Clause, previous: Role, statement: Statement, *, is_entry: bool) -> Role:
    """What the sentence says about the paths. `previous` is the role of those before them."""
    if closed := _closed_by_lead(clause):
        return closed
    if statement.has_box and _ends_task(clause):
        role: Role = "ordered"
    elif clause.follows_paths:
        role = _later_role(clause, previous)
    elif clause.lead:
        role = _governed_role(clause, statement, is_entry=is_entry)
    else:
        role = _leading_role(clause, statement) if is_entry else "named"
    return (is_entry and not clause.verb and _closed_by_ending(statement.text)) or _after_remarks(role, clause)


def _closed_by_ending(text: str) -> Closed | None:
    """What a short last sentence says, as in "`a.py`: the rates. No changes needed"."""
    ending = re.search(r"[.;] ([^.;`/]{1,40})\.?$", text)
    return closing_sentence(ending[1]) if ending else None


def _ends_task(clause: Clause) -> bool:
    """Whether the paths are like `src/a.py` in "Test that X returns Y in `src/a.py`", as Spec Kit words each task."""
    is_place = clause.word_before == vocabulary.IN and "/" in clause.paths[0] and not clause.in_brackets
    if not is_place or clause.word_after:
        return False
    last = " ".join(clause.gap[-3:])
    names_a_test = clause.lead[0] not in vocabulary.READS and not vocabulary.TEST_LABELS.isdisjoint(clause.lead[:2])
    if names_a_test or clause.lead[0] in vocabulary.EDITS:
        # In "Add a page: list the items in `src/a.py`", the first verb is the task's.
        return bool(re.search(vocabulary.NAMES_A_PATTERN, last)) or not re.search(vocabulary.POINTS_TO, last)
    return clause.verb not in vocabulary.READS and not re.search(vocabulary.POINTS_TO, last)


def _within_section(role: Role, statement: Statement, *, is_entry: bool) -> Role:
    """What is left of a role in the statement's section."""
    section = statement.section
    if section in ("read", "put off", "forbidden"):
        return section if is_entry or role in CHANGES else "named"
    if section == "background" and role in (*CHANGES, "if new"):
        return role if role == "ordered" and statement.has_box else "named"
    if section == "only" and is_entry and role in CHANGES:
        return "only"
    return role


def _closed_by_lead(clause: Clause) -> Closed | None:
    is_exception = clause.word_before in vocabulary.EXCEPTS
    is_denied = not clause.verb and not clause.follows_paths and not NEGATIONS.isdisjoint(clause.lead[:1])
    if clause.is_negated or is_exception or is_denied:
        return "forbidden"
    # The words that follow other paths are their remarks, and a verb of reading may be followed by another.
    is_decided_later = clause.follows_paths or clause.lead == [clause.verb]
    return None if is_decided_later else closed_by(" ".join(clause.lead[-_NEAR - 3 :]))


def _leading_role(clause: Clause, statement: Statement) -> Role:
    """The role of paths that start a statement."""
    following = clause.word_after
    if statement.section in ("only", "list"):
        return "listed"
    if following in vocabulary.DESCRIBES:
        return "named"
    if not vocabulary.EDITS.isdisjoint(words_in(clause.after)[: 3 if statement.section == "related" else None]):
        return "implied"
    is_title = statement.is_heading or statement.section == "step" or statement.text.startswith("**`")
    return "implied" if is_title and statement.section != "related" and not following else "if new"


def _governed_role(clause: Clause, statement: Statement, *, is_entry: bool) -> Role:
    """The role of the first paths after a verb, or in a sentence that has none."""
    gap, last = clause.gap, clause.word_before
    if clause.verb in vocabulary.READS:
        return _role_after_reading(clause)
    if (clause.verb and not gap) or (statement.section == "list" and " ".join(clause.lead) in vocabulary.TEST_LABELS):
        return "ordered"
    if _takes_out_of(clause):
        return "ordered"
    if _is_only_used(clause):
        return "named"
    if not clause.verb:
        return _verbless_role(clause, statement) if is_entry else "named"
    if last in vocabulary.PLACES or (is_entry and _stands_apart(clause) and vocabulary.SUBORDINATES.isdisjoint(gap)):
        return "ordered"
    return "implied" if len(gap) < 3 and clause.verb not in vocabulary.TAKES_OUT else "if new"


def _takes_out_of(clause: Clause) -> bool:
    """Whether the paths are like `a.py` in "remove the cache from `a.py`"."""
    return clause.word_before in vocabulary.FROM and clause.verb in vocabulary.TAKES_OUT


def _stands_apart(clause: Clause) -> bool:
    """Whether the paths name what the words before them describe: at the end, after a colon or in brackets."""
    is_spelt_out = "/" in clause.paths[0]
    if clause.in_brackets:
        return clause.sign == "open" and (is_spelt_out or len(clause.paths) == 1)
    return not clause.word_after or (clause.sign == "dash" and is_spelt_out)


def _role_after_reading(clause: Clause) -> Role:
    """The role after a verb such as `review`. A second verb may change the path, and a new file cannot be read."""
    joiner, verb = [*(token.text for token in clause.after[:2]), "", ""][:2]
    if joiner in vocabulary.JOINS and verb in vocabulary.EDITS and not (clause.in_brackets or _is_only_used(clause)):
        return "ordered"
    return "if new" if len(clause.gap) > 1 and clause.word_before in vocabulary.PLACES else "read"


def _verbless_role(clause: Clause, statement: Statement) -> Role:
    """The role in a statement whose verb is unknown, or follows the path as in German."""
    after = words_in(clause.after)
    if clause.is_labelled and statement.section in ("only", "list"):
        return "listed"
    if (clause.is_labelled and statement.is_heading) or re.match(vocabulary.MUST_BE_DONE, " ".join(after)):
        return "implied"
    changes = not vocabulary.EDITS.isdisjoint([*clause.gap, *after])
    if not changes and not vocabulary.DESCRIBES.isdisjoint([*clause.gap, *after]):
        return "named"
    if statement.section in ("only", "list", "step"):
        return "implied" if changes or _is_subject_of_step(clause, statement) else "if new"
    if len(clause.gap) < 3 and (changes or clause.is_labelled or _is_inside(clause)):
        return "implied" if changes and len(clause.gap) < 2 else "if new"
    return "named"


def _is_subject_of_step(clause: Clause, statement: Statement) -> bool:
    """Whether a step with no known verb is about the paths. A bare name is often only a kind of file."""
    if "/" in clause.paths[0] and (clause.is_labelled or statement.has_box):
        return True
    return _is_inside(clause) or (statement.has_box and len(clause.lead) < 3 and not clause.is_labelled)


def _is_inside(clause: Clause) -> bool:
    return clause.word_before in vocabulary.INSIDE


def _later_role(clause: Clause, previous: Role) -> Role:
    """The role of paths that follow others, with no verb between them."""
    gap, last = clause.gap, clause.word_before
    if _continues_enumeration(clause, previous):
        return previous
    takes_out = _takes_out_of(clause)
    if not vocabulary.SUBORDINATES.isdisjoint(gap) or (_is_only_used(clause) and not takes_out):
        return "named"
    if clause.verb in vocabulary.COPIES and gap == [last] and last in TO:
        return "ordered"
    if clause.verb in vocabulary.READS or previous in ("put off", "forbidden"):
        return "if new" if previous == "read" and last in vocabulary.PLACES else previous
    if not clause.in_brackets and (takes_out or _is_next_place(clause, previous)):
        return previous if previous in CHANGES else "ordered"
    may_be_made = not gap or clause.sign == "open" or last in vocabulary.JOINS | vocabulary.PLACES
    return "if new" if may_be_made else "named"


def _continues_enumeration(clause: Clause, previous: Role) -> bool:
    if clause.in_brackets or clause.sign == "dash" or not vocabulary.JOINS.issuperset(clause.gap):
        return False
    return bool(clause.gap) or not clause.lead or previous not in CHANGES


def _is_next_place(clause: Clause, previous: Role) -> bool:
    """Whether the paths are like `b.py` in "move `a.py` to `b.py`", or in "add X to `a.py` and Y to `b.py`"."""
    if clause.word_before not in vocabulary.PLACES:
        return False
    if previous not in CHANGES:
        return bool(clause.verb)
    return len(clause.gap) < 3 or not vocabulary.JOINS.isdisjoint(clause.gap)


def _is_only_used(clause: Clause) -> bool:
    """Whether the words around the paths make them a model, a source or the subject of a description."""
    near = " ".join(clause.gap[-_NEAR:])
    return bool(re.search(vocabulary.POINTS_TO, near)) or clause.word_after in vocabulary.DESCRIBES


def _after_remarks(role: Role, clause: Clause) -> Role:
    """The role once the words after the paths are read. The first phrase that closes or changes them decides."""
    runs = groupby(clause.after, lambda token: token.kind == "word")
    for words in (words_in(list(run)) for is_word, run in runs if is_word):
        changes = next((n for n, word in enumerate(words) if word in vocabulary.EDITS), len(words))
        closed = closed_by(" ".join(words[: max(changes + 1, 4)]))
        # After "update `a.py`", what must stay unchanged is a part of it.
        if closed and (role != "ordered" or closed == "put off" or (len(words) < 4 and closed_by(words[0]))):
            return closed
        if changes < len(words):
            break
        if not clause.verb and re.match(vocabulary.NEEDS_NO_WORK, " ".join(words)):
            return "named"
    return role
