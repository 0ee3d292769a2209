"""Checks that the lists in force for a track let its work change something."""

from __future__ import annotations

from collections.abc import Sequence

from activemd.policy.errors import Problem, Source
from activemd.policy.paths import PathEntry, PathList
from activemd.policy.reader.entries.listing import Listing, allowed_lists
from activemd.policy.reader.phases.drafts import PhaseDraft
from activemd.policy.reader.phases.path_lists import covers
from activemd.policy.reader.phases.plan import PhasePlan
from activemd.policy.wording import clip

NO_ALLOWED_FILES = "the contract has no section of allowed files"
_LIST_PATHS = "list paths in backticks, such as `src/auth/`, or write None"


def scope_problem(
    plan: PhasePlan, track: str, phase: PhaseDraft | None, allowed: Sequence[PathList], frozen: Sequence[PathList]
) -> Problem | None:
    """What is wrong with the `allowed` and `frozen` lists that hold in a track's current phase, if anything."""
    own = _nearest_allowed(plan, track, phase)
    entries = [entry for paths in allowed for entry in paths.entries]
    if not _is_usable(own, has_entries=bool(entries)):
        if problem := _no_usable_path(own):
            return problem
        if not allowed:
            return _nothing_listed(plan, track, phase, own)
    return _all_frozen(own, entries, frozen) if entries and frozen else None


def _nearest_allowed(plan: PhasePlan, track: str, phase: PhaseDraft | None) -> list[Listing]:
    """The allowed lists of the phase if it has any list, and else those of the contract and the track."""
    common = plan.common("") + (plan.common(track) if track else [])
    return allowed_lists(phase.listings if phase and phase.listings else common)


def _is_usable(own: list[Listing], *, has_entries: bool) -> bool:
    return any(each.entries or each.says_none or each.problems or (each.exceptions and has_entries) for each in own)


def _no_usable_path(own: list[Listing]) -> Problem | None:
    unread = next((remark for each in own for remark in each.unread), None)
    if not unread:
        return None
    return Problem(f"this list of allowed files has no usable path: {clip(unread.text)}", _LIST_PATHS, unread.source)


def _nothing_listed(plan: PhasePlan, track: str, phase: PhaseDraft | None, own: list[Listing]) -> Problem | None:
    path = plan.scan.document.path
    if not allowed_lists(plan.listings):
        fix = "add `## Allowed files` with one path a line, or `Off: scope` under `## Commit contract`"
        # After another problem, the list may well stand in the part that could not be read.
        return None if plan.scan.problems else Problem(NO_ALLOWED_FILES, fix, Source(path))
    if phase:
        owner, line = f"phase {phase.id}", phase.line
    elif track:
        name, block = plan.scan.tracks[track]
        owner, line = f"track {name}", block.line
    else:
        owner, line = "this section", own[0].source.line if own else 0
    return Problem(f"{owner} lists no allowed files", _LIST_PATHS, Source(path, line))


def _all_frozen(own: list[Listing], in_force: list[PathEntry], frozen: Sequence[PathList]) -> Problem | None:
    entries = [entry for each in own for entry in each.entries] or in_force
    denying = (next((paths for paths in frozen if covers(paths, entry)), None) for entry in entries)
    if not ((first := next(denying)) and all(denying)):
        return None
    message = f"the frozen list on line {first.source.line} denies everything that line {entries[0].source.line} allows"
    fix = "a frozen path may not change: if that section describes the agreed work, give it another heading"
    return Problem(message, fix, first.source)
