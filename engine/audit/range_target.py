"""Works out the target of a range, and for a trunk's whole history, the one that each merged branch had."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from activemd.engine.audit import ranges
from activemd.engine.audit.ranges import CommitRange
from activemd.engine.authority.target import Target
from activemd.engine.authority.trunks import Trunks
from activemd.engine.repository import Repository
from activemd.repo import history
from activemd.repo.git import Git
from activemd.repo.history import Commit

_MOST_LANDED_TOGETHER = 100


def target_of(repository: Repository, commit_range: CommitRange, commits: Sequence[Commit]) -> Target:
    """The range's target. If none is named, it is the nearest trunk, or the range's base if the range has landed."""
    git, tip, base = repository.git, commit_range.tip, commit_range.target
    trunks = commit_range.trunks_in(repository)
    having_tip = partial(trunks.having, tip)
    if base is None:
        is_on_trunk = having_tip() or not trunks.all
        base = _base_of(tip, commits) if is_on_trunk else _related_trunk(git, trunks, commit_range)

    def landed() -> list[str]:
        if commit_range.label == ranges.LAST_COMMIT:
            return _surely_landed_before(repository, tip)
        is_landed = having_tip() or not (commit_range.by_hand and trunks.all)
        return [*(each for each in trunks.tips if each not in having_tip()), *([base] if base and is_landed else [])]

    is_dropped = base is not None and commit_range.replaces_target and not history.contains(git, tip, base)
    return Target(repository, base, landed, commit_range.target_branch, is_dropped)


def merged_into(commit_range: CommitRange, commits: Sequence[Commit]) -> dict[str, str]:
    """For each commit that a merge has brought onto the trunk, by id, the trunk's tip before that merge."""
    by_id = {commit.id: commit for commit in commits}
    line = list(_trunk_line(commit_range, by_id))
    targets, seen = {}, {commit.id for commit, _ in line}
    for commit, before in reversed(line):
        pending = list(commit.parents)
        while pending:
            if (brought := by_id.get(pending.pop())) and brought.id not in seen:
                seen.add(brought.id)
                targets[brought.id] = before
                pending += brought.parents
    return targets


def _trunk_line(commit_range: CommitRange, by_id: Mapping[str, Commit]) -> Iterator[tuple[Commit, str]]:
    """The trunk's own commits, the newest first, each with the one before it.

    A branch that has merged the trunk, and then landed by a fast-forward, has the trunk as its second parent.
    """
    name = commit_range.deciding_branch or (commit_range.default.name if commit_range.default else "")
    catching_up = re.compile(rf"Merge (?:remote-tracking )?branch '(?:[^'/]+/)?{re.escape(name)}'")
    commit = by_id.get(commit_range.tip)
    while commit and commit.parents:
        before = commit.parents[-1 if catching_up.match(commit.message.title) else 0]
        yield commit, before
        commit = by_id.get(before)


def _base_of(tip: str, commits: Sequence[Commit]) -> str | None:
    """Where the tip's line of first parents leaves the range."""
    first_parents = {commit.id: next(iter(commit.parents), None) for commit in commits}
    base: str | None = tip
    while base in first_parents:
        base = first_parents[base]
    return base


def _surely_landed_before(repository: Repository, tip: str) -> list[str]:
    """Commits that had landed before a trunk's last one. History does not keep which ones came along with it."""
    earlier = history.commits(repository.git, "--first-parent", f"--skip={_MOST_LANDED_TOGETHER}", "-1", tip)
    return [*(commit.id for commit in earlier), ranges.adoption_of(repository, tip) or tip]


def _related_trunk(git: Git, trunks: Trunks, commit_range: CommitRange) -> str | None:
    """The nearest trunk, unless the range has no history in common with it, as a branch of web pages has none."""
    nearest = trunks.nearest(commit_range.tip, commit_range.deciding_branch)
    return nearest if nearest and history.merge_base(git, nearest, commit_range.tip) else None
