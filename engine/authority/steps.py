"""Follows one thing through a range, a path or the rules, and tells which earlier steps a change undoes."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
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

    __slots__ = ("_ancestry", "_by_new", "_by_shift", "_clean", "_olds", "_versions", "_weighed", "all", "open")

    def __init__(self, ancestry: Ancestry, versions: Versions[V]) -> None:
        self._ancestry, self._versions = ancestry, versions
        self.all: list[Step[V]] = []
        self.open: dict[int, Step[V]] = {}
        """The violations that nothing has undone, by number."""
        self._olds: set[V] = set()
        self._by_new: dict[V, list[Step[V]]] = {}
        self._by_shift: dict[int, list[Step[V]]] = {}
        self._weighed = 0
        self._clean: tuple[str, Sequence[V]] | None = None

    def add(self, commit: str, old: V, new: V, mends: int | None, violation: Sequence[Finding] | None) -> None:
        """Add a step. `violation` has its findings, and is None if it is no violation."""
        number = len(self.all)
        step = Step(
            number, commit, old, new, number if mends is None else mends, violation is not None, violation or ()
        )
        self.all.append(step)
        self._olds.add(old)
        self._by_new.setdefault(new, []).append(step)
        if step.is_violation:
            self.open[number] = step

    def open_in(self, tips: Sequence[str]) -> Iterator[Step[V]]:
        """The open violations, the oldest first."""
        return (step for step in self.open.values() if self._ancestry.contains(tips, step.commit))

    def last_is_open(self, commit: str) -> bool:
        """Whether the last step is this commit's, and an open violation."""
        return bool(self.all) and self.all[-1].commit == commit and self.all[-1].number in self.open

    def close(self, steps: Iterable[Step[V]]) -> list[Step[V]]:
        """Close those of the steps that are open violations, and return them."""
        return [step for step in list(steps) if self.open.pop(step.number, None)]

    def note_merge(self, commit: str, by_parent: Iterable[tuple[str, V]]) -> None:
        """Remember the versions of a merge's parents that have no open violation."""
        self._clean = commit, [version for parent, version in by_parent if not any(self.open_in([parent]))]

    def clean_versions(self, tips: Sequence[str]) -> Sequence[V]:
        """The versions without any open violation that the last merge has brought in."""
        return self._clean[1] if self._clean and self._ancestry.contains(tips, self._clean[0]) else ()

    def undone_by(self, old: V, new: V, tips: Sequence[str], only_violations: bool) -> list[Step[V]]:
        """The steps that a change from `old` to `new` takes back, the latest first, unless a violation comes back."""
        for steps in self._candidates(old, new, tips):
            if steps and (steps[-1].number in self.open or not only_violations):
                return steps
        return []

    def chain(self, version: V, tips: Sequence[str]) -> Iterator[Step[V]]:
        """The steps that led to a version, the latest first, as far back as no merge has changed it in between."""
        below = len(self.all)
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
            if step.mends == step.number and self._ancestry.contains(tips, step.commit):
                yield [step] if self._versions.reverses([step], old, new) else []
        # Violations with nothing between them are restored in one, so there must be some other step or a merge.
        if len(self.open) > 1 and (self._clean or len(self.open) < len(self.all)):
            together = list(self.open_in(tips))[::-1]
            if sum(self._shift(step.old, step.new) for step in together) == shift:
                yield together if self._versions.reverses(together, old, new) else []

    def _restored(self, old: V, new: V, tips: Sequence[str]) -> list[Step[V]]:
        """The last steps, if `new` is exactly the version before them."""
        steps = []
        for step in self.chain(old, tips):
            steps.append(step)
            if step.old == new:
                return steps if all(each.mends >= step.number for each in steps) else []
        return []

    def _with_shift(self, shift: int) -> Sequence[Step[V]]:
        for step in self.all[self._weighed :]:
            self._by_shift.setdefault(self._shift(step.old, step.new), []).append(step)
        self._weighed = len(self.all)
        return self._by_shift.get(shift, ())

    def _shift(self, old: V, new: V) -> int:
        return self._versions.weight(new) - self._versions.weight(old)
