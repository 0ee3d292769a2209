"""Audits the ranges of one push. Those that differ only in where they end on one line, as tags do, share a walk.

Each still gets the report that it would get alone.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from activemd.engine.audit.range_target import merged_into, target_of
from activemd.engine.audit.ranges import LAST_COMMIT, SINCE_ADOPTION, CommitRange
from activemd.engine.audit.verdict import RangeAudit, audit_range, uncommitted_contract
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.repo import history
from activemd.repo.history import Ancestry, Commit

Numbered = dict[int, CommitRange]
"""Ranges by their place in the push."""
_NAMED_ID = r"@([0-9a-f]{7,})"


def audit_ranges(repository: Repository, ranges: Sequence[CommitRange], rules: Collection[str]) -> list[Report]:
    """The report of each range, in their order."""
    groups: dict[CommitRange, Numbered] = {}
    for number, each in enumerate(ranges):
        label = each.label if each.label in (LAST_COMMIT, SINCE_ADOPTION) else ""
        groups.setdefault(each._replace(tip="", label=label), {})[number] = each
    reports: dict[int, Report] = {}
    for group in groups.values():
        waiting = _shortest_first(repository, group)
        while waiting:
            reports.update(_of_last(repository, waiting, rules))
            waiting = {number: each for number, each in waiting.items() if number not in reports}
    return [reports.get(number) or audit_range(repository, each, rules) for number, each in enumerate(ranges)]


def _shortest_first(repository: Repository, group: Numbered) -> Numbered:
    """The ranges that may share a walk, each before those that have its tip."""
    first, *others = group.values()
    commits = history.between(repository.git, first.tip, first.excluded, [r.tip for r in others]) if others else []
    place = Ancestry(commits).place
    sharing = (n for n, each in group.items() if each.tip in place and not uncommitted_contract(repository, each))
    return {number: group[number] for number in sorted(sharing, key=lambda number: place[group[number].tip])}


def _of_last(repository: Repository, ranges: Numbered, rules: Collection[str]) -> Iterator[tuple[int, Report]]:
    """Walk the last range, and give its report and that of each other range which is its beginning."""
    longest = next(reversed(ranges.values()))
    audit = RangeAudit(repository, longest, rules)
    commits, ends = audit.commits, _possible_ends(longest, audit.commits, audit.walk.judge.ancestry)
    destination, by_tip = _destination(repository, longest, commits), dict[str, Numbered]()
    for number, each in ranges.items():
        if each is longest or (each.tip in ends and _destination(repository, each, commits) == destination):
            by_tip.setdefault(each.tip, {})[number] = each
    for judged in audit.judged_so_far():
        ending = by_tip.get(commits[judged - 1].id, {})
        yield from ((number, audit.report(each, judged)) for number, each in ending.items())


def _destination(repository: Repository, commit_range: CommitRange, commits: Sequence[Commit]) -> tuple[object, ...]:
    """What a range's tip decides about where its commits are going."""
    target = target_of(repository, commit_range, commits)
    return target.tip, target.landed, target.is_dropped, commit_range.trunks_in(repository).having(commit_range.tip)


def _possible_ends(commit_range: CommitRange, commits: Sequence[Commit], ancestry: Ancestry) -> set[str]:
    """The commits on the range's own line whose history is all that is listed before them, and needs nothing after."""
    side = merged_into(commit_range, commits) if commit_range.label == SINCE_ADOPTION else {}
    by_short_id = {commit.id[:7]: commit.id for commit in commits}
    ends, on_line, first_approved = set(), [commit_range.tip], len(commits)
    for place, commit in reversed(list(enumerate(commits))):
        if commit.id in on_line:
            on_line = list(commit.parents[:1])
            if place < first_approved and commit.id not in side and ancestry.spans([commit.id]) == [(0, place + 1)]:
                ends.add(commit.id)
        first_approved = min([first_approved, *_places_approved_by(commit, by_short_id, ancestry)])
    return ends


def _places_approved_by(commit: Commit, by_short_id: dict[str, str], ancestry: Ancestry) -> Iterator[int]:
    """The place of each commit that an `@commit` OK in this one may name."""
    for written in re.findall(_NAMED_ID, commit.message.text.lower()):
        named = by_short_id.get(written[:7], "")
        is_known = named.startswith(written) and ancestry.contains(commit.parents, named)
        # One whose id is not here may name any commit by its content.
        yield ancestry.place[named] if is_known else 0
