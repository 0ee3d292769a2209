"""Finds the skips, expected failures and focuses that a change adds."""

from collections.abc import Iterator, Mapping, Sequence

from activemd.checks.code.suites.model import Case, Mark


def new_marks(old: Sequence[Case], new: Sequence[Case], earlier: Mapping[Case, Case]) -> Iterator[tuple[Mark, Case]]:
    """Each new mark, with the first test that it newly covers."""
    kept = set(earlier.values())
    gone = [case for case in old if case.marks and case not in kept]
    covered: dict[tuple[str, int, bool], list[tuple[Mark, Case]]] = {}
    for case in new:
        for mark in case.marks:
            covered.setdefault((case.path, mark.line, mark.kind == "focus"), []).append((mark, case))
    for (mark, first), *others in covered.values():
        known = [case for case in (first, *(case for _, case in others)) if case in earlier]
        if known:
            yield from [(mark, case) for case in known if not _has_like(earlier[case], mark)][:1]
        # A new test may be a marked one that was renamed and rewritten, or split. A new `todo` has nothing to run.
        elif mark.kind != "todo" and not any(_has_like(case, mark) for case in gone):
            yield mark, first


def _has_like(case: Case, mark: Mark) -> bool:
    """Whether a test has such a mark. One way of switching it off is as good as another."""
    return any((each.kind == "focus") == (mark.kind == "focus") for each in case.marks)
