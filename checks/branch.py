"""branch: no direct commit to a protected branch, and no track's work on another track's branch.

With `Protected branches: main`, a commit on `fix/pool` and a merge into `main` pass. A commit on `main` fails.
"""

from __future__ import annotations

from collections.abc import Iterator

from activemd.policy import branches
from activemd.policy.active_phase import tracks_of_branch
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding
from activemd.policy.ok import well_formed_oks


def check(contract: Contract, change: Change) -> Iterator[Finding]:
    if change.branch is not None and not change.is_merge:
        yield from _protected(contract, change, change.branch)
        yield from _other_track(contract, change, change.branch)


def _protected(contract: Contract, change: Change, branch: str) -> Iterator[Finding]:
    settings = contract.settings
    is_free = not change.parents or change.context.adopting or _only_approves(contract, change)
    if not is_free and branches.matches(settings.protected_branches, branch):
        fix = "commit on a branch of its own: git switch -c NAME"
        source = settings.sources.get("protected_branches")
        yield Finding("branch", f"the branch {branch} is protected", fix, source=source)


def _only_approves(contract: Contract, change: Change) -> bool:
    """Whether the commit is empty and has an OK for an earlier one. It must be made where that one is."""
    texts = change.message.trailers(contract.settings.override_trailer) if change.message and not change.files else ()
    return any(ok.commit for ok in well_formed_oks(texts))


def _other_track(contract: Contract, change: Change, branch: str) -> Iterator[Finding]:
    track, owners = contract.scope.track, tracks_of_branch(contract, branch)
    if change.work and owners and track not in owners:
        message = f"the current track is {track.name}, but the branch {branch} belongs to track {owners[0].name}"
        wanted = f"that matches {', '.join(track.branches)}" if track.branches else "that no other track claims"
        yield Finding("branch", message, f"commit this on a branch {wanted}", source=owners[0].source)
