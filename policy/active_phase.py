"""Selects the track and the phase whose lists hold now."""

from __future__ import annotations

from activemd.policy import branches
from activemd.policy.contract import NO_TRACK, Contract, Phase, Scope, Track
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.paths import PathList
from activemd.policy.records import replace
from activemd.policy.wording import short_list


def applies(contract: Contract, branch: str | None) -> bool:
    """Whether the contract's `Branches` setting covers this branch. An unknown branch is covered, and a task's."""
    patterns = contract.settings.branches
    return not patterns or branch is None or contract.task is not None or branches.matches(patterns, branch)


def possible_tracks(contract: Contract, branch: str | None) -> tuple[Track, ...]:
    """The track that `Current track` or the branch selects, or else all tracks."""
    if contract.current_track:
        return tuple(track for track in contract.tracks if track.name == contract.current_track.text)
    return tracks_of_branch(contract, branch) or contract.tracks


def tracks_of_branch(contract: Contract, branch: str | None) -> tuple[Track, ...]:
    return tuple(track for track in contract.tracks if branch and branches.matches(track.branches, branch))


def has_no_track(contract: Contract, branch: str | None) -> bool:
    """Whether there are parallel tracks, and neither `Current track` nor the branch selects any."""
    return len(contract.tracks) > 1 and not (contract.current_track or tracks_of_branch(contract, branch))


def select(contract: Contract, branch: str | None, phase: str | None = None) -> Contract:
    """The contract with its `scope` filled in for this branch. `phase` asks for another phase than the current one.

    Raises CannotJudge if several tracks name the branch, or if a phase is asked for and no track is selected.
    """
    tracks = possible_tracks(contract, branch)
    if len(tracks) == 1 or all(track.done for track in tracks):
        return select_on_track(contract, tracks[0], phase)
    if has_no_track(contract, branch) and (not phase or _task_has_phases(contract)):
        return _narrowed(contract, _common_lists(contract), phase)
    where = f"the branch {branch}" if branch else "a detached HEAD"
    message = f"no single track is current on {where}: there are {short_list(track.name for track in tracks)}"
    fix = f"add the line `Current track: {tracks[0].name}`, or work on a branch that one track's `Branch:` names"
    raise CannotJudge(Problem(message, fix, tracks[0].source))


def _common_lists(contract: Contract) -> Scope:
    """Only the lists that hold in every track."""
    scopes = [_lists_of(contract, track) for track in contract.tracks]
    allowed, frozen = _common([scope.allowed for scope in scopes]), _common([scope.frozen for scope in scopes])
    return Scope(allowed, frozen, NO_TRACK, source=allowed[0].source if allowed else contract.tracks[0].source)


def _common(lists_by_track: list[tuple[PathList, ...]]) -> tuple[PathList, ...]:
    in_each = [[paths.patterns() for paths in lists] for lists in lists_by_track]
    return tuple(paths for paths in lists_by_track[0] if all(paths.patterns() in each for each in in_each))


def select_on_track(contract: Contract, track: Track, phase: str | None = None) -> Contract:
    """The contract with its `scope` filled in for this track. `phase` is the task's, if that has phases."""
    return _narrowed(contract, _lists_of(contract, track, None if _task_has_phases(contract) else phase), phase)


def _lists_of(contract: Contract, track: Track, phase: str | None = None) -> Scope:
    wanted = phase or track.current
    chosen = find_phase(contract, track, wanted) if wanted else None
    allowed = (*(chosen.allowed if chosen else ()), *track.allowed, *contract.allowed, *_shared(contract))
    frozen = (*contract.frozen, *track.frozen, *(chosen.frozen if chosen else ()))
    source = allowed[0].source if allowed else track.source or Source(contract.path)
    return Scope(allowed, frozen, track, chosen, track.done and not phase, chosen.source if chosen else source)


def _narrowed(contract: Contract, standing: Scope, phase: str | None) -> Contract:
    """The contract with the scope that its task leaves of the standing one."""
    if contract.task:
        rules = contract.task.rules
        own = _lists_of(rules, rules.tracks[0], phase if _task_has_phases(contract) else None)
        own = own._replace(allowed=(*own.allowed, *_shared(contract)))
        own = own._replace(allowed=(), source=own.track.current_source) if own.done else own
    elif contract.needs_task:
        own = Scope(source=contract.settings.sources.get("tasks"))
    else:
        return replace(contract, scope=standing)
    scope = own._replace(
        frozen=(*standing.frozen, *own.frozen), track=standing.track, phase=own.phase or standing.phase
    )
    rests = standing.done or "scope" in contract.settings.off
    return replace(contract, scope=scope, standing_scope=standing._replace(done=rests))


def _task_has_phases(contract: Contract) -> bool:
    return bool(contract.task and contract.task.rules.tracks[0].phases)


def _shared(contract: Contract) -> tuple[PathList, ...]:
    """`Every task may change`. The standing contract allows these too, since it alone judges a task that lands."""
    paths = contract.settings.every_task_may_change
    return (paths,) if paths else ()


def find_phase(contract: Contract, track: Track, wanted: str) -> Phase:
    """The phase with that id, or else the one that a marker with this value would name, such as `Task 2` or `Fix`."""
    if found := [phase for phase in track.phases if wanted.casefold() == phase.id.casefold()]:
        return found[0]
    if len(found := _meant_by(wanted, track.phases)) == 1:
        return found[0]
    fix = (
        f"name one of: {short_list(p.id for p in track.phases)}"
        if track.phases
        else "leave it out: there are no phases"
    )
    raise CannotJudge(Problem(f'there is no phase "{wanted}"', fix, track.source or Source(contract.path)))


def _meant_by(wanted: str, phases: tuple[Phase, ...]) -> list[Phase]:
    from activemd.policy.reader.phases.current import phases_meant_by
    from activemd.policy.reader.phases.drafts import PhaseDraft
    from activemd.policy.reader.text.references import PhaseReference

    drafts = {PhaseDraft(PhaseReference("", each.id, each.name), None, each.source.line): each for each in phases}
    return [drafts[draft] for draft in phases_meant_by(wanted, list(drafts))]
