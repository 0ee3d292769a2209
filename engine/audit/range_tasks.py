"""Works out which tasks have landed, as a range sees it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from activemd.engine.audit.ranges import LAST_COMMIT, CommitRange
from activemd.engine.authority.target import Target
from activemd.engine.repository import Repository
from activemd.engine.tasks.landing import Landing


def landing_of(repository: Repository, commit_range: CommitRange, target: Target) -> Landing:
    trunks, branch = commit_range.trunks_in(repository), commit_range.deciding_branch
    is_request = bool(commit_range.target_branch and not (commit_range.by_hand or commit_range.replaces_target))

    def base() -> Sequence[str]:
        # A range that starts in the middle of a task has a base which has not landed.
        return target.tips() if target.tip in target.landed and commit_range.label != LAST_COMMIT else target.landed

    def on_trunk() -> bool:
        is_pushed = commit_range.landing or commit_range.replaces_target
        # A request may come from a fork's `main`, which is no trunk here.
        return is_pushed or (not is_request and trunks.includes(branch)) or bool(trunks.having(commit_range.tip))

    def arriving() -> Sequence[str]:
        if is_request or not trunks.all:
            return target.tips()
        # A push is judged as the receiving side will judge it.
        return trunks.local_tips() if commit_range.pushed_trunks is None else commit_range.pushed_trunks

    return Landing(repository.git, target, trunks, base, cache(on_trunk), cache(arriving), branch)
