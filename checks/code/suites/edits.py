"""Says how a test differs from its earlier version, without the differences that cannot change its result."""

import re
from collections import Counter
from typing import NamedTuple

from activemd.checks.code.moves import unmatched
from activemd.checks.code.suites.claims import counted_in
from activemd.checks.code.suites.model import ASSIGNMENT, Assertion, Case, Claim, words_in
from activemd.policy.words import tests as vocabulary


class Edit(NamedTuple):
    """The assertions and the other statements that one test has lost and gained."""

    old: Case
    new: Case
    lost: list[Assertion]
    gained: list[Assertion]
    lost_steps: list[str]
    gained_steps: list[str]
    gained_words: set[str]


class Loss(NamedTuple):
    """An assertion that a test no longer has, and the weaker one in its place if there is one."""

    case: Case
    old: Assertion
    new: Assertion | None


def edit_of(old: Case, new: Case) -> Edit:
    likenesses = (
        lambda each: (each.claim, each.step),
        lambda each: each.claim,
        lambda each: each.claim._replace(subject=each.origin),
    )
    now = [_unless_optional(each, old, new) for each in new.assertions]
    lost, gained = unmatched(old.assertions, now, *likenesses), unmatched(now, old.assertions, *likenesses)
    lost = [each for each in lost if each.claim.relation != "nothing"]
    conditions = {each.condition for each in gained if each.claim.relation == "nothing"}
    lost_steps, gained_steps = _steps_only_in(old, new), _steps_only_in(new, old)
    gained_steps = [step for step in gained_steps if step not in conditions]
    said = (f"{each.origin} {each.text}" for each in gained if each.claim.relation != "nothing")
    return Edit(old, new, lost, gained, lost_steps, gained_steps, words_in(" ".join([*gained_steps, *said])))


def root_of(assertion: Assertion) -> str:
    """The variable or function that a subject starts with."""
    subject = counted_in(assertion.claim.subject) or assertion.claim.subject
    return re.split(r"[.(\[]", re.sub(r"^(?:self|this)\.", "", subject))[0]


def is_about_raising(assertion: Assertion) -> bool:
    return bool(re.search(vocabulary.RAISING, assertion.text))


def can_fail(case: Case) -> bool:
    """Whether a test has a statement such as `raise` or `pytest.fail()`."""
    return any(re.match(vocabulary.FAILING_STATEMENT, step) for step in case.steps)


def _steps_only_in(case: Case, other: Case) -> list[str]:
    """The steps that the other version lacks, apart from a new name or timeout, a pause and an unused value."""
    steps = list(Counter(case.steps) - Counter(other.steps))
    if not case.name:
        return steps
    theirs = {effect_of(step) for step in Counter(other.steps) - Counter(case.steps)}
    return [step for step in steps if effect_of(step) not in theirs and not _is_idle(step, case)]


def effect_of(step: str) -> str:
    """A step without the name that it assigns, and without a timeout."""
    assigned = re.fullmatch(ASSIGNMENT, step)
    return re.sub(vocabulary.TIMEOUT_OPTION, "", assigned[2] if assigned else step)


def _is_idle(step: str, case: Case) -> bool:
    if (assigned := re.fullmatch(ASSIGNMENT, step)) and "(" not in assigned[2]:
        return len(re.findall(rf"\b{assigned[1]}\b", case.source)) == 1
    return bool(re.fullmatch(vocabulary.PAUSE, step))


def _unless_optional(assertion: Assertion, old: Case, new: Case) -> Assertion:
    """The assertion, but with an empty claim if it is an old one that now runs only `if` its own subject is right.

    It keeps its claim where another assertion or a failing statement still demands that.
    """
    root = root_of(assertion)
    if root not in words_in(assertion.condition) - vocabulary.ENVIRONMENT:
        return assertion
    is_demanded = any(root in words_in(each.text) and not each.condition for each in new.assertions)
    if old.branches or assertion.claim not in old.claims or is_demanded or can_fail(new):
        return assertion
    text = f"{assertion.text} (only if {assertion.condition})"
    return assertion._replace(claim=Claim(assertion.claim.subject, "nothing"), text=text)
