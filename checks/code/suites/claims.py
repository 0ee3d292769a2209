"""Brings the many styles of an assertion to one claim, and says when one claim is weaker than another."""

import operator
import re
from collections.abc import Sequence

from activemd.checks.code.suites.model import Claim, Relation, words_in
from activemd.policy.words import tests as vocabulary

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

_NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"
_APPROX = rf"(?:pytest\.)?approx\((.*?)((?:,(?:\w+=[^,]*|{_NUMBER}))*)\)"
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
        return claim(expected, "one of", subject)
    is_any_truth = sign == "one of" and words_in(expected.lower()) >= {"true", "false"}
    if is_any_truth or (sign == "holds" and expected in ("''", "'.*'", "/.*/")):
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


def is_part(new: Claim, old: Claim) -> bool:
    """Whether `new` keeps only some keys of the object that `old` expected, with the same values."""
    if not (re.match(r"\{|.*objectContaining\(", old.expected) and old.relation in ("equals", "holds")):
        return False
    if key := re.fullmatch(rf"{re.escape(old.subject)}(?:\.|\['|\.get\(')(\w+)(?:'\]|'\))?", new.subject):
        kept = _pieces(f"{key[1]}:{new.expected}")
        if not new.expected:
            return any(each.startswith(kept[0]) for each in _pieces(old.expected))
    elif new.subject == old.subject and new.relation == old.relation == "holds":
        kept = _pieces(new.expected)
    else:
        return False
    rest = iter(before := _pieces(old.expected))
    return len(kept) < len(before) and all(each in rest for each in kept)


def _pieces(value: str) -> list[str]:
    """What stands between the commas and brackets of a value, such as `size:2`."""
    return re.findall(r"[^,(){}\[\]]+", value.replace("'", ""))


def is_denial(said: Claim) -> bool:
    """Whether a claim says that something is empty, absent or not done."""
    return said.expected.startswith("not ") or (said.relation == "equals" and said.expected in _FALSY)


def for_all(subject: str) -> str:
    """A subject with `all` in the place of `any`."""
    return re.sub(r"^any\(", "all(", subject).replace(".some(", ".every(", 1)


def is_weaker(new: Claim, old: Claim) -> bool:
    """Whether `new` accepts what `old` did, and more. One that expects something else is not weaker."""
    if new.relation == "nothing":
        return old.relation != "nothing"
    if old.relation == "unknown":
        return False
    if new.subject != old.subject == for_all(new.subject):
        return all(each.relation == "truthy" or each.expected.lower() == "true" for each in (old, new))
    if counted_in(new.subject) and not counted_in(old.subject):
        return _checks_only_the_length(new, old)
    if new.relation == old.relation:
        return _is_wider(new, old)
    if new.relation == "present":
        return old.expected not in _ABSENT
    return STRENGTH[new.relation] < STRENGTH[old.relation] and _accepts_old_value(new, old)


def _checks_only_the_length(new: Claim, old: Claim) -> bool:
    """Whether a claim about a length takes the place of one about the content, or allows more than an empty one."""
    if old.expected in _FALSY:
        return new.relation == "bound" and new.expected not in ("<1", "<=0") and _is_within("0", new.expected)
    return old.relation == "equals" and (old.expected[:1] in "[{(" or counted_in(new.expected) == old.expected)


def _accepts_old_value(new: Claim, old: Claim) -> bool:
    """Whether a claim of a weaker kind holds for what `old` expected."""
    if new.relation == "truthy" and old.relation == "bound":
        return _is_wider(Claim("", "bound", ">0"), old)
    if new.relation == "truthy":
        return old.expected not in (*_FALSY, "True")
    if new.relation == "type":
        return old.relation != "bound" and _may_be_of_type(old.expected, new.expected)
    if new.relation == "differs":
        return old.relation == "equals" and new.expected != old.expected
    if new.relation == "bound":
        return _is_within(old.expected, new.expected)
    if new.relation == "one of":
        return words_in(old.expected) <= words_in(new.expected)
    parts = words_in(re.sub(_WILDCARD, "", new.expected))
    return old.expected not in _FALSY and all(part in old.expected for part in parts)


def _is_wider(new: Claim, old: Claim) -> bool:
    """Whether a claim of the same kind has more options, no bound but zero, or a much wider tolerance."""
    if new.relation == "one of":
        return set(_pieces(old.expected)) < set(_pieces(new.expected))
    if new.relation == "bound":
        is_above = re.fullmatch(rf">=?(?!-){_NUMBER}", old.expected) and old.expected not in (">=0", new.expected)
        is_next = new.expected == ">0" and old.expected in (">=1", ">1", ">=2")
        return bool(is_above) and new.expected in (">0", ">=0") and not is_next
    least = max(10 * old.tolerance, _scale(old.expected) / (100 if old.tolerance else 10))
    return new.expected == old.expected and new.tolerance >= least


def _may_be_of_type(value: str, kind: str) -> bool:
    """Whether a value may be of a type. A literal is of none but the language's own."""
    for literal, names in vocabulary.LITERAL_TYPES.items():
        if re.fullmatch(literal, value):
            return not words_in(kind.lower()).isdisjoint(names.split())
    return value not in _ABSENT


def _scale(value: str) -> float:
    """The size that a tolerance is compared with. A value that is not written out is taken to be 10."""
    return (abs(float(value)) or 1) if re.fullmatch(_NUMBER, value) else 10


def _approximately(subject: str, value: str, options: str) -> Claim:
    """The claim of `approx(value, options)`. An option with no name is a number of places."""
    tolerance = 0.0
    for name, number in re.findall(rf",(?:(\w+)=)?({_NUMBER})(?=,|$)", options):
        places = 0.5 * 10 ** -max(float(number), -9)
        tolerance += {"": places, "places": places, "rel": float(number) * _scale(value)}.get(name, float(number))
    return Claim(subject, "equals", value, tolerance)


def _compared(left: str, sign: str, right: str) -> Claim:
    """The claim of a comparison, with the expected value on the right."""
    if _is_expected(left) and not _is_expected(right):
        return claim(right, _MIRRORED.get(sign, sign), left)
    if sign == "==":
        return _of_equality(left, right)
    return _of_inequality(left, right) if sign == "!=" else _of_bound(left, sign, right)


def _of_equality(left: str, right: str) -> Claim:
    if left == right:
        return Claim(counted_in(left) or left, "nothing")
    if typed := re.fullmatch(r"type\((.*)\)|typeof\b ?(.*)", left):
        return Claim(typed[1] or typed[2] or "", "type", right)
    if near := re.fullmatch(_APPROX, right):
        return _approximately(left, near[1], near[2])
    if counted_in(left) and right == "0":
        return Claim(counted_in(left), "equals", "[]")
    if re.fullmatch(rf"(?:{_WILDCARD})(?:\(\))?", right):
        return Claim(left, "present")
    return Claim(left, "holds" if re.search(_WILDCARD, right) else "equals", right)


def _of_inequality(left: str, right: str) -> Claim:
    if right == "0":
        return claim(left, "truthy")
    return Claim(left, "present") if right in _ABSENT else Claim(left, "differs", right)


def _of_bound(left: str, sign: str, right: str) -> Claim:
    bound = sign + right
    if counted_in(left) and bound in (">=0", ">-1"):
        return Claim(counted_in(left), "nothing")
    if counted_in(left) and bound in (">0", ">=1"):
        return claim(left, "truthy")
    if sign[0] == "<" and (near := re.fullmatch(rf"(?:Math\.)?abs\((.*)-([\w.]+)\)<({_NUMBER})", f"{left}<{right}")):
        return _approximately(near[1], near[2], f",abs={near[3]}")
    return Claim(left, "bound", bound)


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
