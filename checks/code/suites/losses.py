"""Finds the assertions that a change removes or weakens. Whatever may be a rewrite passes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from activemd.checks.code.suites.claims import STRENGTH, counted_in, for_all, is_part, is_weaker
from activemd.checks.code.suites.edits import Edit, Loss, can_fail, edit_of, effect_of, is_about_raising, root_of
from activemd.checks.code.suites.model import Assertion, Case, Claim, words_in
from activemd.checks.code.suites.obsolete import is_obsolete
from activemd.checks.code.suites.product import ProductEdit
from activemd.policy.words import tests as vocabulary


def losses(new: Sequence[Case], earlier: Mapping[Case, Case], product: ProductEdit) -> Iterator[Loss]:
    """The losses of the tests that run. `earlier` has the old version of each new case that has one."""
    edits = [edit_of(earlier.get(case) or Case(case.path), case) for case in new]
    growing = [edit for edit in edits if edit.gained or edit.gained_steps]
    set_ups = {edit.new.path: edit for edit in edits if not edit.new.name}
    for edit in edits:
        if edit.lost and edit.new.name and all(mark.kind == "focus" for mark in edit.new.marks):
            for loss in _losses_in(edit):
                others = (each for each in growing if each is not edit)
                if not (is_obsolete(loss, edit, set_ups[edit.new.path], product) or _has_moved(loss, others)):
                    yield loss


def _losses_in(edit: Edit) -> Iterator[Loss]:
    """One test's weakened assertions, and its removed ones unless it gains a real check."""
    weakened, removed, spare = _pair_up(edit)
    real = [each for each in spare if _is_real_check(each, edit)]
    yield from (loss for loss in weakened if not (_is_made_up_for(loss, real) or _has_helper(loss.old, edit)))
    if not real:
        yield from _removals(edit, removed, spare)


def _pair_up(edit: Edit) -> tuple[list[Loss], list[Assertion], list[Assertion]]:
    """The lost assertions that have a weaker partner, those that have no partner, and the gained ones that are left."""
    weakened, removed, spare = [], [], list(edit.gained)
    for old in edit.lost:
        related = _related(old, spare)
        if related and all(_weakens(new, old, edit) for new in related):
            spare.remove(related[0])
            weakened.append(Loss(edit.new, old, related[0]))
        elif not related and not _is_implied(old, edit):
            removed.append(old)
    return weakened, removed, spare


def _related(old: Assertion, gained: Sequence[Assertion]) -> list[Assertion]:
    """The gained assertions about the same subject, or else about a call of the same function."""
    same_subject = [new for new in gained if _is_about(new, old) or is_part(new.claim, old.claim)]
    return same_subject or [new for new in gained if _callee(new) == _callee(old)]


def _is_real_check(new: Assertion, edit: Edit) -> bool:
    """Whether a gained assertion says more than that something is there, and is no stand-in for a lost one."""
    return STRENGTH[new.claim.relation] > 1 and not any(_may_replace(new, old) for old in edit.lost)


def _removals(edit: Edit, removed: Sequence[Assertion], spare: Sequence[Assertion]) -> Iterator[Loss]:
    """The removed assertions for which the test has gained nothing, or only a stand-in."""
    for old in removed:
        stand_in = next((each for each in spare if _may_replace(each, old)), None)
        if (stand_in or not spare) and (_only_keeps_the_calls(edit) or _is_emptied(old, edit)):
            yield Loss(edit.new, old, stand_in)


def _weakens(new: Assertion, old: Assertion, edit: Edit) -> bool:
    """Whether `new` is weaker, and neither the usual form of `old` in another library nor an update of a third one."""
    if (old.claim.expected, new.claim.relation) == ("true", "truthy"):
        return old.text.startswith("expect(") and new.text.startswith("expect(")
    others = (each.claim for each in edit.lost if each is not old and each.claim[:2] == new.claim[:2])
    if any(not is_weaker(new.claim, each) for each in others):
        return False
    return is_weaker(new.claim, old.claim) or is_part(new.claim, old.claim)


def _is_about(new: Assertion, old: Assertion) -> bool:
    return not _subjects(new).isdisjoint(_subjects(old))


def _subjects(assertion: Assertion) -> set[str]:
    return {for_all(counted_in(each) or each) for each in (assertion.claim.subject, assertion.origin) if each}


def _callee(assertion: Assertion) -> str:
    """A subject without the arguments of its call. A first one that is a string stays, since it may be a key."""
    subject = counted_in(assertion.origin) or assertion.origin
    return re.sub(r"^(?!raises\b|a(?:ll|ny)\b)([\w.]+\((?:'[^']*')?)[^()]*\)", r"\1)", subject)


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
    old, roots = loss.old, {root_of(each) for each in (loss.old, loss.new) if each}
    return any(
        is_about_raising(old)
        or each.claim[1:] == old.claim[1:]
        or not roots.isdisjoint(words_in(f"{each.text} {each.origin}"))
        for each in spare
    )


def _has_helper(old: Assertion, edit: Edit) -> bool:
    """Whether the test hands the subject, its value or its error to a new function, which may assert."""
    known = words_in(edit.old.source) | vocabulary.HARMLESS_CALLS
    calls = filter(None, (re.match(r"(?:return )?(?:\w+\.)*(\w+)(\(.*)", step) for step in edit.gained_steps))
    given = {root_of(old), *words_in(old.claim.expected)}
    return any(call[1] not in known and (is_about_raising(old) or given & words_in(call[2])) for call in calls)


def _only_keeps_the_calls(edit: Edit) -> bool:
    """Whether the new statements are only what is left of assertions, as `wait()` is of `assert wait() == 30`."""
    before = words_in(" ".join(f"{each.claim.subject} {each.claim.expected}" for each in edit.lost))
    return words_in(" ".join(map(effect_of, edit.gained_steps))) <= before | vocabulary.HARMLESS_CALLS


def _is_emptied(old: Assertion, edit: Edit) -> bool:
    """Whether no assertion is left, and no new statement calls a new function, fails, or has the expected value."""
    steps = " ".join(edit.gained_steps)
    calls_more = set(re.findall(r"(\w+)\(", steps)) - words_in(edit.old.source) - vocabulary.HARMLESS_CALLS
    return not (
        edit.new.assertions or calls_more or can_fail(edit.new) or words_in(old.claim.expected) & words_in(steps)
    )


def _is_implied(old: Assertion, edit: Edit) -> bool:
    """Whether what stays says as much, or is the other branch of an `if`."""
    if old.claim.relation in ("present", "truthy") and _is_shown_by_use(old, edit.new):
        return True
    for kept in (each for each in edit.old.assertions if each is not old and each.claim in edit.new.claims):
        if not _is_about(kept, old):
            is_option = old.claim.relation == "one of" and f"{kept.claim.subject} " in old.claim.expected
            if is_option or _follows_from(old.claim, kept.claim) or _guards(old.claim, kept.claim):
                return True
        elif old.condition or (kept.step == old.step and (kept.claim == old.claim or is_weaker(old.claim, kept.claim))):
            return True
    return False


def _is_shown_by_use(old: Assertion, case: Case) -> bool:
    """Whether a test still fails without the subject: it looks into it, or makes a call that throws by itself."""
    said = (f"{each.claim.subject} {each.origin} {each.claim.expected}" for each in case.assertions)
    is_call_enough = re.search(vocabulary.CHECKED_BY_CALLING, old.text)
    use = rf"\b{re.escape(old.claim.subject)}" + ("" if is_call_enough else r"[.\[]")
    return bool(re.search(use, " ".join([*case.steps, *said])))


def _follows_from(old: Claim, kept: Claim) -> bool:
    """Whether `old` is `f(a) == f(b)`, and `kept` is `a == b`."""
    return (
        old.relation == kept.relation == "equals" and old.subject.replace(kept.subject, kept.expected) == old.expected
    )


def _has_moved(loss: Loss, others: Iterable[Edit]) -> bool:
    """Whether another test, a helper or a table has gained the assertion, or for a removed one, something like it."""
    clues = _clues(loss.old.claim)
    return any(
        _gains_the_same(edit, loss.old) or (not loss.new and _gains_the_like(edit, loss, clues)) for edit in others
    )


def _clues(said: Claim) -> list[set[str]]:
    """The words by which a claim can be known elsewhere: the last telling name of its subject, and its value."""
    name = [word for word in re.findall(r"[^\W\d]\w*", said.subject) if word not in vocabulary.COMMON_WORDS][-1:]
    return [clue for clue in (set(name), words_in(said.expected) - vocabulary.COMMON_WORDS) if clue]


def _gains_the_same(edit: Edit, old: Assertion) -> bool:
    """Whether an edit adds the same claim: about the same value, or in a helper about any."""
    return any(each.claim == old.claim and (each.origin == old.origin or not edit.new.name) for each in edit.gained)


def _gains_the_like(edit: Edit, loss: Loss, clues: Sequence[set[str]]) -> bool:
    """Whether an edit adds the `clues` of a lost assertion, or another check of its subject."""
    # A name or a value alone says little, unless it is in the same file, where it may be a new row of a table.
    enough = any if edit.new.path == loss.case.path else all
    if clues and enough(clue <= edit.gained_words for clue in clues):
        return True
    about = (each for each in edit.gained if each.claim.relation != "nothing" and _is_about(each, loss.old))
    return any(not edit.new.name or _callee(each) == _callee(loss.old) for each in about)
