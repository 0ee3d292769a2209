"""Finds the assertions that a change removes or weakens. Whatever may be a rewrite passes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from activemd.checks.code.moves import unmatched
from activemd.checks.code.suites.claims import STRENGTH, counted_in, is_weaker
from activemd.checks.code.suites.model import Assertion, Case, Claim, words_in
from activemd.checks.code.suites.product import ProductEdit
from activemd.policy.words import tests as vocabulary


class Loss(NamedTuple):
    """An assertion that a test no longer has, and the weaker one in its place if there is one."""

    case: Case
    old: Assertion
    new: Assertion | None


class _Edit(NamedTuple):
    """How one test differs from its earlier version."""

    old: Case
    new: Case
    lost: list[Assertion]
    gained: list[Assertion]
    lost_steps: list[str]
    gained_steps: list[str]
    gained_words: set[str]


def losses(new: Sequence[Case], earlier: Mapping[Case, Case], product: ProductEdit) -> Iterator[Loss]:
    """The losses of the tests that run. `earlier` has the old version of each new case that has one."""
    edits = [_edit(earlier.get(case) or Case(case.path), case) for case in new]
    growing = [edit for edit in edits if edit.gained or edit.gained_steps]
    for edit in edits:
        if edit.lost and edit.new.name and not any(mark.kind != "focus" for mark in edit.new.marks):
            for loss in _losses_in(edit):
                others = (each for each in growing if each is not edit)
                if not (_is_obsolete(loss, edit, product) or _has_moved(loss, others)):
                    yield loss


def _edit(old: Case, new: Case) -> _Edit:
    likenesses = (lambda each: (each.claim, each.step), lambda each: each.claim)
    lost = unmatched(old.assertions, new.assertions, *likenesses)
    gained = unmatched(new.assertions, old.assertions, *likenesses)
    before, after = Counter(old.steps), Counter(new.steps)
    lost = [each for each in lost if each.claim.relation != "nothing"]
    said = (f"{each.origin} {each.text}" for each in gained if each.claim.relation != "nothing")
    words = words_in(" ".join([*(after - before), *said]))
    return _Edit(old, new, lost, gained, list(before - after), list(after - before), words)


def _losses_in(edit: _Edit) -> Iterator[Loss]:
    """Pair each lost assertion with a weaker one. One with no such partner counts only if the test gains nothing."""
    spare, removed, weakened = list(edit.gained), [], []
    for old in edit.lost:
        related = [new for new in spare if _is_about(new, old)]
        if related and all(is_weaker(new.claim, old.claim) for new in related):
            spare.remove(related[0])
            weakened.append(Loss(edit.new, old, related[0]))
        elif not related and not _is_implied(old, edit):
            removed.append(old)
    real = [each for each in spare if STRENGTH[each.claim.relation] > 1]
    real = [each for each in real if not any(_may_replace(each, old) for old in edit.lost)]
    yield from (loss for loss in weakened if not (_is_made_up_for(loss, real) or _has_helper(loss.old, edit)))
    if not real and _only_keeps_the_calls(edit):
        for old in removed:
            stand_in = next((each for each in spare if _may_replace(each, old)), None)
            if stand_in or not spare:
                yield Loss(edit.new, old, stand_in)


def _is_about(new: Assertion, old: Assertion) -> bool:
    return not _subjects(new).isdisjoint(_subjects(old))


def _subjects(assertion: Assertion) -> set[str]:
    return {counted_in(each) or each for each in (assertion.claim.subject, assertion.origin) if each}


def _root(assertion: Assertion) -> str:
    """The variable or function that a subject starts with."""
    subject = counted_in(assertion.claim.subject) or assertion.claim.subject
    return re.split(r"[.(\[]", subject.removeprefix("self."))[0]


def _may_replace(new: Assertion, old: Assertion) -> bool:
    """Whether an assertion says nothing, or only that there is something of which the old one checked the value."""
    return new.claim.relation == "nothing" or (STRENGTH[old.claim.relation] > 2 and _guards(new.claim, old.claim))


def _guards(guard: Claim, other: Claim) -> bool:
    """Whether a claim says only that the other's subject can be looked at: `a`, or `"b" in a`, for `a["b"] == 1`."""
    rest = re.match(rf"(?:len\()?{re.escape(guard.subject)}(?:$|\W+(\w*))", other.subject)
    if rest and guard.relation == "holds":
        return words_in(guard.expected) == {rest[1]}
    return bool(rest) and guard.relation in ("present", "truthy", "type")


def _is_made_up_for(loss: Loss, spare: Sequence[Assertion]) -> bool:
    """Whether the test checks the subject in another way now, as when one comparison is split into several."""
    if loss.new and loss.new.claim.relation == "nothing":
        return False
    old = loss.old
    return any(
        _is_about_raising(old)
        or each.claim[1:] == old.claim[1:]
        or _root(old) in words_in(f"{each.text} {each.origin}")
        for each in spare
    )


def _has_helper(old: Assertion, edit: _Edit) -> bool:
    """Whether the test hands the subject, its value or its error to a new function, which may assert."""
    known = words_in(edit.old.source) | vocabulary.HARMLESS_CALLS
    calls = filter(None, (re.match(r"(?:return )?(?:\w+\.)*(\w+)(\(.*)", step) for step in edit.gained_steps))
    given = {_root(old), *words_in(old.claim.expected)}
    return any(call[1] not in known and (_is_about_raising(old) or given & words_in(call[2])) for call in calls)


def _only_keeps_the_calls(edit: _Edit) -> bool:
    """Whether the new statements are only what is left of assertions, as `wait()` is of `assert wait() == 30`."""
    before = words_in(" ".join(each.text for each in edit.lost))
    return words_in(" ".join(edit.gained_steps)) <= before | vocabulary.HARMLESS_CALLS | {"_", "return", "False"}


def _is_implied(old: Assertion, edit: _Edit) -> bool:
    """Whether an assertion that stays says as much, or is about the same subject while a step or a branch goes."""
    for kept in (each for each in edit.old.assertions if each is not old and each.claim in edit.new.claims):
        if not _is_about(kept, old):
            is_option = old.claim.relation == "one of" and f"{kept.claim.subject} " in old.claim.expected
            if is_option or _guards(old.claim, kept.claim):
                return True
        elif edit.lost_steps or (
            kept.step == old.step and (kept.claim == old.claim or is_weaker(old.claim, kept.claim))
        ):
            return True
    return False


def _has_moved(loss: Loss, others: Iterable[_Edit]) -> bool:
    """Whether another test, a helper or a table has gained the assertion, or for a removed one, something like it."""
    old = loss.old.claim
    name = [word for word in re.findall(r"[^\W\d]\w*", old.subject) if word not in vocabulary.COMMON_WORDS][-1:]
    clues = [clue for clue in (set(name), words_in(old.expected) - vocabulary.COMMON_WORDS) if clue]
    for edit in others:
        gained = [each for each in edit.gained if each.claim.relation != "nothing"]
        if any(each.claim == old and (each.origin == loss.old.origin or not edit.new.name) for each in gained):
            return True
        # A name or a value alone says little, unless it is in the same file, where it may be a new row of a table.
        enough = any if edit.new.path == loss.case.path else all
        is_alike = bool(clues) and enough(clue <= edit.gained_words for clue in clues)
        if not loss.new and (is_alike or any(_is_about(each, loss.old) for each in gained)):
            return True
    return False


def _is_obsolete(loss: Loss, edit: _Edit, product: ProductEdit) -> bool:
    """Whether what the assertion checked may have left the test's input, or the product."""
    old = loss.old
    inputs = words_in(" ".join(edit.lost_steps)) - words_in(" ".join(edit.gained_steps))
    if (values := words_in(old.claim.expected) - {"call"}) and values <= inputs:
        return True
    if loss.new:
        return False
    if _was_parameter(old.claim.subject, edit):
        return True
    words = words_in(f"{old.origin} {old.claim.subject} {old.claim.expected}") - vocabulary.COMMON_WORDS
    is_other_behaviour = bool(edit.lost_steps) or any(map(_is_about_raising, edit.lost))
    return product.exists and (is_other_behaviour or product.concerns({each for each in words if not each.isdigit()}))


def _was_parameter(name: str, edit: _Edit) -> bool:
    """Whether a callback's parameter is gone, as `err` is once a test awaits a promise."""
    declared = rf"\b{re.escape(name)}\b[\w, ]*\)? ?(?:=>|\{{)"
    return len(re.findall(declared, edit.old.source)) > len(re.findall(declared, edit.new.source))


def _is_about_raising(assertion: Assertion) -> bool:
    return bool(re.search(vocabulary.RAISING, assertion.text))
