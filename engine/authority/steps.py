"""Follows one thing through a range, a path or the rules, and tells which earlier steps a change undoes."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from math import inf
from typing import Generic, Protocol, TypeVar

from activemd.policy.finding import Finding
from activemd.repo.history import Ancestry

V = TypeVar("V", bound=Hashable)
BEFORE_THE_RANGE = -1


@dataclass(eq=False, slots=True)
class Step(Generic[V]):
    """What one commit did: it turned the version `old` into `new`."""

    number: int
    commit: str
    old: V
    new: V
    mends: int
    """The number of the earliest violation that it has ended, or else its own. Undoing it would bring that back."""
    is_violation: bool = False
    findings: Sequence[Finding] = ()
    """The findings that undoing it clears."""


class Versions(Protocol[V]):
    """How to compare the versions of a thing."""

    def weight(self, version: V) -> int:
        """A number that an edit shifts by the same amount wherever it is applied. It only narrows the search."""

    def reverses(self, steps: Sequence[Step[V]], old: V, new: V) -> bool:
        """Whether `new` is `old` with these steps taken back in their order, and nothing else."""


class Steps(Generic[V]):
    """The steps of one thing, in the order of their commits. `tips` always are the commits whose history counts."""

    def __init__(self, ancestry: Ancestry, versions: Versions[V]) -> None:
        self._ancestry, self._versions = ancestry, versions
        self.all: list[Step[V]] = []
        self.open: dict[int, Step[V]] = {}
        """The violations that nothing has undone, by number."""
        self._open_in_order: list[Step[V]] = []
        self._open_sums = [0]
        """What the first open violations shift the weight by together: none of them, one, two and so on."""
        self._olds: dict[V, list[int]] = {}
        """For each version, the numbers of the steps that started from it."""
        self._stretches: dict[int, list[Step[V]]] = {}
        """By the number of a step, the outline of a chain that was followed back from it."""
        self._by_new: dict[V, list[Step[V]]] = {}
        self._by_shift: dict[int, list[Step[V]]] = {}
        """The steps that mend nothing, by what they shift the weight by."""
        self._shifts: list[int] = []
        self._clean: tuple[str, Sequence[V]] | None = None

    def add(self, commit: str, old: V, new: V, mends: int | None, violation: Sequence[Finding] | None) -> None:
        """Add a step. `violation` has its findings, and is None if it is no violation."""
        number = len(self.all)
        step = Step(
            number, commit, old, new, number if mends is None else mends, violation is not None, violation or ()
        )
        self.all.append(step)
        self._olds.setdefault(old, []).append(number)
        self._by_new.setdefault(new, []).append(step)
        if step.is_violation:
            self.open[number] = step
            self._open_in_order.append(step)

    def open_in(self, tips: Sequence[str]) -> Iterator[Step[V]]:
        """The open violations, the oldest first."""
        return (self._open_in_order[at] for start, stop in self._open_spans(tips) for at in range(start, stop))

    def last_is_open(self, commit: str) -> bool:
        """Whether the last step is this commit's, and an open violation."""
        return bool(self.all) and self.all[-1].commit == commit and self.all[-1].number in self.open

    def close(self, steps: Iterable[Step[V]]) -> list[Step[V]]:
        """Close those of the steps that are open violations, and return them."""
        closed = [step for step in list(steps) if self.open.pop(step.number, None)]
        for step in closed:
            at = self._open_before(step.number)
            del self._open_in_order[at], self._open_sums[at + 1 :]
        return closed

    def note_merge(self, commit: str, by_parent: Iterable[tuple[str, V]]) -> None:
        """Remember the versions of a merge's parents that have no open violation."""
        self._clean = commit, [version for parent, version in by_parent if not any(self.open_in([parent]))]

    def clean_versions(self, tips: Sequence[str]) -> Sequence[V]:
        """The versions without any open violation that the last merge has brought in."""
        return self._clean[1] if self._clean and self._ancestry.contains(tips, self._clean[0]) else ()

    def undone_by(self, old: V, new: V, tips: Sequence[str], only_violations: bool) -> list[Step[V]]:
        """The steps that a change from `old` to `new` takes back, the latest first, unless a violation comes back.

        Of many steps it may give only the open violations and the `_outline`.
        """
        for steps in self._candidates(old, new, tips):
            if steps and (steps[-1].number in self.open or not only_violations):
                return steps
        return []

    def chain(self, version: V, tips: Sequence[str], below: float = inf) -> Iterator[Step[V]]:
        """The steps that led to a version, the latest first, as far back as no merge has changed it in between."""
        while True:
            earlier = (step for step in reversed(self._by_new.get(version, ())) if step.number < below)
            step = next((each for each in earlier if self._ancestry.contains(tips, each.commit)), None)
            if step is None:
                return
            yield step
            version, below, tips = step.old, step.number, [step.commit]

    def _candidates(self, old: V, new: V, tips: Sequence[str]) -> Iterator[list[Step[V]]]:
        if new in self._olds:
            yield self._restored(old, new, tips)
        if new in self.clean_versions(tips):
            yield list(self.open_in(tips))[::-1]
        shift = self._shift(new, old)
        alike = sorted(self._with_shift(shift), key=lambda step: (step.number in self.open, step.number), reverse=True)
        for step in alike:
            if self._ancestry.contains(tips, step.commit):
                yield [step] if self._versions.reverses([step], old, new) else []
        # Violations with nothing between them are restored in one, so there must be some other step or a merge.
        if len(self.open) > 1 and (self._clean or len(self.open) < len(self.all)):
            sums = self._sums()
            if sum(sums[stop] - sums[start] for start, stop in self._open_spans(tips)) == shift:
                together = list(self.open_in(tips))[::-1]
                yield together if self._versions.reverses(together, old, new) else []

    def _restored(self, old: V, new: V, tips: Sequence[str]) -> list[Step[V]]:
        """The last steps, if `new` is exactly the version before them."""
        steps = self._back_to(new, self.chain(old, tips))
        if not steps or any(each.mends < steps[-1].number for each in steps):
            return []
        if set(steps).issuperset(self._open_in_order[self._open_before(steps[-1].number) :]):
            return steps
        return list(takewhile(lambda step: step.number >= steps[-1].number, self.chain(old, tips)))

    def _back_to(self, version: V, chain: Iterator[Step[V]]) -> list[Step[V]]:
        """A chain up to the step that started from a version, with just the outline of what was followed before.

        Otherwise undoing many steps one by one would follow all that is undone already, each time.
        """
        steps, starts = [], self._olds[version]
        while step := next(chain, None):
            stretch = self._stretches.get(step.number)
            if stretch and bisect_left(starts, stretch[-1].number) == bisect_left(starts, step.number + 1):
                steps += stretch
                chain = self.chain(stretch[-1].old, [stretch[-1].commit], stretch[-1].number)
                continue
            steps.append(step)
            if step.old == version:
                self._stretches[steps[0].number] = _outline(steps)
                return steps
        return []

    def _open_before(self, number: int) -> int:
        return bisect_left(self._open_in_order, number, key=lambda step: step.number)

    def _open_spans(self, tips: Sequence[str]) -> Iterator[tuple[int, int]]:
        """Where the open violations of the tips' history are among all open ones."""

        def place(step: Step[V]) -> int:
            return self._ancestry.place[step.commit]

        steps = self._open_in_order
        for start, stop in self._ancestry.spans(tips) if steps else ():
            yield bisect_left(steps, start, key=place), bisect_left(steps, stop, key=place)

    def _sums(self) -> Sequence[int]:
        shifts = [self._shifts[step.number] for step in self._open_in_order[len(self._open_sums) - 1 :]]
        self._open_sums[-1:] = accumulate(shifts, initial=self._open_sums[-1])
        return self._open_sums

    def _with_shift(self, shift: int) -> Sequence[Step[V]]:
        for step in self.all[len(self._shifts) :]:
            self._shifts.append(self._shift(step.old, step.new))
            if step.mends == step.number:
                self._by_shift.setdefault(self._shifts[-1], []).append(step)
        return self._by_shift.get(shift, ())

    def _shift(self, old: V, new: V) -> int:
        return self._versions.weight(new) - self._versions.weight(old)


def _outline(steps: Sequence[Step[V]]) -> list[Step[V]]:
    """The steps that decide what undoing a chain means: its ends, a violation, and the one that mends furthest back."""
    deciding = {steps[0], steps[-1], max(steps, key=lambda s: s.is_violation), min(steps, key=lambda s: s.mends)}
    return [step for step in steps if step in deciding]
