"""Brings the many styles of an assertion to one claim, and says when one claim is weaker than another."""

import operator
import re
from collections.abc import Sequence

from activemd.checks.code.suites.model import Claim, Relation, words_in

STRENGTH: dict[Relation, int] = {
    "nothing": 0,
    "present": 1,
    "truthy": 1,
    "differs": 1,
    "type": 2,
    "one of": 2,
    "bound": 3,
    "holds": 3,
    "equals": 4,
    "unknown": 4,
}
NOTHING = Claim("", "nothing")

_NUMBER = r"-?\d+(?:\.\d+)?"
_ABSENT = ("None", "null", "undefined")
_FALSY = (*_ABSENT, "False", "false", "0", "0.0", "''", "b''", "[]", "{}", "()", "set()")
_CONSTANT = rf"{_NUMBER}|[Tt]rue|[Ff]alse|None|null|undefined|b?'[^']*'|\[\]|\{{\}}"
_WILDCARD = r"\b(?:mock\.)?ANY\b|expect\.(?:any\(\w*\)|anything|\w+Containing|stringMatching)"
_BOUNDS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
_OPPOSITE = {"==": "!=", "!=": "==", ">": "<=", "<=": ">", "<": ">=", ">=": "<"}


def claim(subject: str, sign: str, expected: str = "", *, negated: bool = False) -> Claim:
    """The claim of `subject sign expected`. `sign` is a comparison, `in`, or a `Relation`."""
    subject = re.sub(r"^(.*)\.length$", r"len(\1)", subject)
    if sign in _OPPOSITE:
        return _compared(subject, _OPPOSITE[sign] if negated else sign, expected)
    if negated and sign in ("truthy", "present"):
        return _compared(subject, "==", "false" if sign == "truthy" else "null")
    if negated:
        return Claim(subject, "unknown", f"not {expected}")
    if _is_constant(subject) and not expected:
        return Claim(subject, "unknown") if subject in _FALSY else NOTHING
    if sign == "holds" and re.fullmatch(rf"\[(?:(?:{_CONSTANT}),?)+\]", subject):
        return Claim(expected, "one of", subject)
    if sign == "holds" and expected in ("''", "'.*'", "/.*/"):
        return Claim(subject, "present")
    if sign == "truthy" and (counted := counted_in(subject)):
        return Claim(counted, "truthy")
    return Claim(subject, next((each for each in STRENGTH if each == sign), "unknown"), expected)


def either(options: Sequence[Claim]) -> Claim:
    """The claim of `a or b`."""
    if any(option.relation == "nothing" for option in options):
        return Claim(options[0].subject, "nothing")
    if any(STRENGTH[option.relation] == 1 for option in options) and len({each.subject for each in options}) == 1:
        return Claim(options[0].subject, "present")
    return Claim(options[0].subject, "one of", ",".join(f"{each.subject} {each.expected}" for each in options))


def counted_in(subject: str) -> str:
    """The collection whose length a subject is, if it is one."""
    return subject[4:-1] if subject.startswith("len(") and subject.endswith(")") else ""


def is_weaker(new: Claim, old: Claim) -> bool:
    """Whether `new` accepts what `old` did, and more. One that expects something else is not weaker."""
    if new.relation == "nothing":
        return old.relation != "nothing"
    if old.relation == "unknown":
        return False
    if counted_in(new.subject) and not counted_in(old.subject):
        return old.relation == "equals" and old.expected[:1] in ("[", "{", "(") and old.expected not in _FALSY
    if STRENGTH[new.relation] >= STRENGTH[old.relation]:
        return False
    if new.relation == "truthy":
        return old.expected not in _FALSY and old.expected.lower() != "true" and old.relation != "bound"
    if new.relation in ("present", "type"):
        return old.expected not in _ABSENT and (old.relation, new.relation) != ("bound", "type")
    if new.relation == "differs":
        return old.relation == "equals" and new.expected != old.expected
    if new.relation == "bound":
        return _is_within(old.expected, new.expected)
    if new.relation == "one of":
        return words_in(old.expected) <= words_in(new.expected)
    parts = words_in(re.sub(_WILDCARD, "", new.expected))
    return old.expected not in _FALSY and all(part in old.expected for part in parts)


def _compared(left: str, sign: str, right: str) -> Claim:
    if _is_expected(left) and not _is_expected(right):
        return claim(right, _MIRRORED.get(sign, sign), left)
    if (left == right and sign == "==") or (counted_in(left) and sign + right in (">=0", ">-1")):
        return Claim(counted_in(left) or left, "nothing")
    if (typed := re.fullmatch(r"type\((.*)\)|typeof\b ?(.*)", left)) and sign == "==":
        return Claim(typed[1] or typed[2] or "", "type", right)
    if sign + right in (">0", "!=0") or (counted_in(left) and sign + right == ">=1"):
        return claim(left, "truthy")
    if sign == "!=":
        return Claim(left, "present") if right in _ABSENT else Claim(left, "differs", right)
    if sign != "==":
        return Claim(left, "bound", sign + right)
    if counted_in(left) and right == "0":
        return Claim(counted_in(left), "equals", "[]")
    if re.fullmatch(rf"(?:{_WILDCARD})(?:\(\))?", right):
        return Claim(left, "present")
    return Claim(left, "holds" if re.search(_WILDCARD, right) else "equals", right)


def _is_constant(code: str) -> bool:
    return bool(re.fullmatch(_CONSTANT, code))


def _is_expected(code: str) -> bool:
    return _is_constant(code) or bool(re.match(r"(?i)expected", code))


def _is_within(value: str, bound: str) -> bool:
    sign = bound[:2] if bound[:2] in _BOUNDS else bound[:1]
    limit = bound[len(sign) :]
    if re.fullmatch(_NUMBER, value) and re.fullmatch(_NUMBER, limit):
        return bool(_BOUNDS[sign](float(value), float(limit)))
    return sign.endswith("=") if value == limit else not _is_constant(value) and _is_constant(limit)
