"""Which Markdown files are working plans and notes, as opposed to a product's documents."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

# The patterns below match a name's words, in lower case and joined by single spaces.
_PLAN = r"(?:(?:work|arbeits|projekt|umsetzungs|implementierungs)?plan|todos?)"
_NOTES = rf"(?:{_PLAN}|planning|notes|notizen|scratch|scratchpad|wip|next steps|n(?:ä|ae)chste schritte|worklog)"
_REPORT = r"(?:roadmap|summary|report|status|progress|tasks|aufgaben|checklist|completed?|active|working|handoff)"
_VERSION = r"(?:(?:v|phase|step|sprint|wave|round|iteration) \d+|old|final|draft|copy|revised|updated|neu|alt|kopie)"
_WORK = r"(?:implementation|impl|refactor|refactoring|cleanup|fix|fixes|bugfix|rewrite|completion)"
_PRIVATE = r"(?:chat|session|claude|codex|chatgpt|my|temp|tmp|debug|debugging|working)"
_FILLER = r"(?:\d+|from|for|of|the|and|aus|dem|vom|list|liste|part|new|master|project|work|action|agent|ai|phase)"
# These make "plan" a thing in the product's world.
_PRODUCT = (
    r"\b(?:query|execution|explain|pricing|price|billing|subscription|payment|rate|free|pro|paid|enterprise|business"
    rf"|floor|test|recovery|response|continuity|terraform|backup) {_PLAN}\b|\b(?:release|template)\b"
)
_PLAIN_NAMES = (
    rf"(?=.*\b{_NOTES}\b)(?:(?:{_NOTES}|{_REPORT}|{_VERSION}|{_WORK}|{_PRIVATE}|{_FILLER}) )+$",
    rf"(?=.*\b{_REPORT}\b)(?=.*\b(?:{_VERSION}|{_WORK}) )(?:(?:{_REPORT}|{_VERSION}|{_WORK}|{_FILLER}) )+$",
    rf"(?=.*\b{_PLAN} ).*\b(?:{_VERSION}|{_WORK}|migration) ",
    rf".*\b(?:{_PRIVATE} notes|(?:chat|session) summary|notes from chat) ",
)
_TASK_OR_PHASE = r"(?m)^[ \t]*[-*+] \[[ xX]\] |^#{1,4} \W{0,3}(?:Phase|Task|Milestone|Sprint) \d"
_SUSPECT = rf"\b(?:{_NOTES}|plans|progress|tasks|aufgaben|phase \d+) "
_MOST_WORDS = 12


def is_plan(stem: str, in_plans_folder: bool, read: Callable[[], str]) -> bool:
    """The name decides where it is plain. For a name such as `auth-plan`, the title or a list of tasks does."""
    name = _words(stem)
    if re.search(_PRODUCT, name):
        return False
    if re.search(r"^(?:TODO|PLAN)[-_. ]|[-_. ](?:TODO|PLAN)$|^PROGRESS$", stem) or _is_plain(name):
        return True
    if not (in_plans_folder or re.search(_SUSPECT, name)):
        return False
    text = read()
    title = re.match(r"\s*# +([^:\n]*)", text)
    return bool(title and _is_plain(_words(title[1]))) or len(re.findall(_TASK_OR_PHASE, text)) > 1


def is_single_term(stem: str) -> bool:
    """A name such as `plan` or `next-steps`, which a page of a manual may have too."""
    return not stem.isupper() and bool(re.fullmatch(f"{_NOTES} ", _words(stem)))


def _is_plain(words: str) -> bool:
    return any(re.match(pattern, words) for pattern in _PLAIN_NAMES)


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", unicodedata.normalize("NFC", name))
    words = re.findall(r"[^\W\d_]+|\d+", spaced.lower().replace("to-do", "todo"))
    return "".join(f"{word} " for word in words[:_MOST_WORDS])
