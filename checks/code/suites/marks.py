"""Finds the skips, expected failures and focuses that a change adds."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from activemd.checks.code.suites.model import Case, Mark, compact


def new_marks(old: Sequence[Case], new: Sequence[Case], earlier: Mapping[Case, Case]) -> Iterator[tuple[Mark, Case]]:
    """Each new mark, with the first test that it newly covers."""
    kept = set(earlier.values())
    gone = [case for case in old if case.marks and case not in kept]
    left_helpers = _helper_steps(old) - _helper_steps(new)
    covered: dict[tuple[str, int, bool], list[tuple[Mark, Case]]] = {}
    for case in new:
        for mark in case.marks:
            covered.setdefault((case.path, mark.line, mark.kind == "focus"), []).append((mark, case))
    for marked in covered.values():
        mark, first = marked[0]
        if known := [case for _, case in marked if case in earlier]:
            if newly_marked := next((case for case in known if not _has_like(earlier[case], mark)), None):
                yield mark, newly_marked
        # A new test may be a marked test or helper, renamed or split. A new `todo` has nothing to run.
        elif not (
            mark.kind == "todo" or left_helpers[compact(mark.text)] or any(_has_like(each, mark) for each in gone)
        ):
            yield mark, first


def _helper_steps(cases: Sequence[Case]) -> Counter[str]:
    return Counter(step for case in cases if not case.name for step in case.steps)


def _has_like(case: Case, mark: Mark) -> bool:
    """Whether a test has such a mark. One way of switching it off is as good as another."""
    return any((each.kind == "focus") == (mark.kind == "focus") for each in case.marks)
