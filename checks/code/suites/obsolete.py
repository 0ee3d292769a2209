"""Says whether what a lost assertion checked may have left the test's input, or the product."""

import re

from activemd.checks.code.suites.claims import is_denial, is_part
from activemd.checks.code.suites.edits import Edit, Loss, is_about_raising, root_of
from activemd.checks.code.suites.model import Assertion, Claim, words_in
from activemd.checks.code.suites.product import ProductEdit, module_name, names_in
from activemd.policy.words import tests as vocabulary


def is_obsolete(loss: Loss, edit: Edit, set_up: Edit, product: ProductEdit) -> bool:
    """Whether the change explains a loss. `set_up` is the edit of the code outside the tests of the same file."""
    old = loss.old
    inputs = words_in(" ".join(edit.lost_steps)) - words_in(" ".join(edit.gained_steps))
    if (values := words_in(old.claim.expected) - {"call"}) and values <= inputs:
        return True
    if loss.new:
        return _follows_the_change(old.claim, loss.new.claim, edit, set_up, product)
    if _was_parameter(old.claim.subject, edit) or (is_about_raising(old) and product.may_raise_less):
        return True
    named, expected = names_in(f"{old.origin} {old.claim.subject}"), names_in(old.claim.expected)
    lost = product.lost_words if edit.new.assertions else product.gone_words
    if (named | expected | names_in(" ".join(edit.lost_steps))) & lost or expected & product.lost_prose:
        return True
    if is_denial(old.claim) and (named | expected) & product.gained_words:
        return True
    if not (edit.new.assertions and product.exists):
        return False
    is_repetition = bool(edit.lost_steps) and old.claim in edit.new.claims
    return is_repetition or _is_mock_gone(old, edit, set_up) or product.rewrites(_words_of(edit))


def _follows_the_change(old: Claim, new: Claim, edit: Edit, set_up: Edit, product: ProductEdit) -> bool:
    """Whether a weaker claim only drops keys that the input or the product has lost, or adds the product's options."""
    before, after = (names_in(f"{each.subject} {each.expected}") for each in (old, new))
    if is_part(new, old):
        left_the_input = (words_in(old.expected) - words_in(new.expected)) & _gone_from_steps(edit, set_up)
        return bool(left_the_input or (before - after) & product.lost_words) or product.rewrites(_words_of(edit))
    return new.relation == "one of" and bool((after - before) & product.gained_words)


def _is_mock_gone(old: Assertion, *edits: Edit) -> bool:
    """Whether an assertion is about a mock that neither its test nor the file sets up any more."""
    return root_of(old) in _gone_from_steps(*edits) and bool(re.search(vocabulary.MOCK_AFFIX, root_of(old).lower()))


def _gone_from_steps(*edits: Edit) -> set[str]:
    before = words_in(" ".join(step for each in edits for step in each.lost_steps))
    return before - words_in(" ".join(step for each in edits for step in each.new.steps))


def _words_of(edit: Edit) -> set[str]:
    said = (f"{each.subject} {each.expected}" for each in edit.old.claims)
    return names_in(" ".join([module_name(edit.old.path), *edit.old.steps, *said]))


def _was_parameter(name: str, edit: Edit) -> bool:
    """Whether a callback's parameter is gone, as `err` is once a test awaits a promise."""
    declared = rf"\b{re.escape(name)}\b[\w, ]*\)? ?(?:=>|\{{)"
    return len(re.findall(declared, edit.old.source)) > len(re.findall(declared, edit.new.source))
