"""Finds the earlier version of each test, though it may have moved or been renamed."""

from collections.abc import Callable, Hashable, Sequence

from activemd.checks.code.suites.model import Case

# The strictest first. A key that is empty pairs nothing.
_LIKENESSES: tuple[Callable[[Case], Hashable], ...] = (
    lambda case: (case.path, case.name, case.claims, *case.steps),
    lambda case: case.name and (case.name[-1], case.claims, *case.steps),
    lambda case: (case.path, case.name, *case.steps),
    lambda case: (case.path, case.name),
    lambda case: case.name and bool(case.claims or case.steps) and (case.claims, *case.steps),
    lambda case: case.name and (case.path, case.name[-1]),
    lambda case: case.name,
    lambda case: case.name[-1:],
    lambda case: case.name and case.claims and (case.path, *(each.subject for each in case.claims), *case.steps),
)


def earlier_versions(old: Sequence[Case], new: Sequence[Case]) -> dict[Case, Case]:
    """By new case, the old one. Where several old ones fit that differ, none is taken."""
    earlier: dict[Case, Case] = {}
    for likeness in _LIKENESSES:
        taken = set(earlier.values())
        alike: dict[Hashable, list[Case]] = {}
        for case in old:
            if case not in taken and (key := likeness(case)):
                alike.setdefault(key, []).append(case)
        for case in new:
            partners = [] if case in earlier else alike.get(likeness(case) or None, [])
            if partners and all(each.claims == partners[0].claims for each in partners[1:]):
                earlier[case] = partners.pop(0)
    return earlier
