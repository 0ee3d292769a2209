"""Which Markdown files are working plans and notes, as opposed to a product's documents."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

from activemd.policy.words import content as vocabulary

_MOST_WORDS = 12


def is_plan(stem: str, in_plans_folder: bool, read: Callable[[], str]) -> bool:
    """Whether a Markdown file is a working plan.

    A name such as `plan-v2` decides. For one such as `auth-plan`, the file is read: its title or a task list decides.
    """
    name = _words(stem)
    if re.search(vocabulary.PRODUCT_PLAN, name):
        return False
    if re.search(vocabulary.PLAN_IN_CAPITALS, stem) or _is_plan_name(name):
        return True
    if not (in_plans_folder or re.search(vocabulary.POSSIBLE_PLAN_NAME, name)):
        return False
    text = read()
    title = re.match(r"\s*# +([^:\n]*)", text)
    return bool(title and _is_plan_name(_words(title[1]))) or len(re.findall(vocabulary.TASK_OR_PHASE, text)) > 1


def is_single_term(stem: str) -> bool:
    """Whether the name is just one term, such as `plan` or `next-steps`, as that of a manual's page may be."""
    return not stem.isupper() and bool(re.fullmatch(f"{vocabulary.NOTES} ", _words(stem)))


def _is_plan_name(words: str) -> bool:
    return any(re.match(pattern, words) for pattern in vocabulary.PLAN_NAMES)


def _words(name: str) -> str:
    """A name's words in lower case, each followed by a space."""
    spaced = re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", unicodedata.normalize("NFC", name))
    words = re.findall(r"[^\W\d_]+|\d+", spaced.lower().replace("to-do", "todo"))
    return "".join(f"{word} " for word in words[:_MOST_WORDS])
