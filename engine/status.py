"""Finds what `activemd status` warns of: uncommitted rule changes, and entries that match no file or open none."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from activemd.engine.workspace import Workspace
from activemd.policy.contract import Contract, SourceText
from activemd.policy.errors import Source
from activemd.policy.paths import PathEntry, PathList
from activemd.policy.rule_lines import changed_rules
from activemd.policy.wording import closest
from activemd.repo import worktree


class UnmatchedEntry(NamedTuple):
    """An entry that matches no file. `near` is a pattern that the author may have meant."""

    entry: PathEntry
    near: str | None


def pending_rules(workspace: Workspace) -> list[tuple[str, Source | None]]:
    """The lines by which the rules on disk differ from those in force.

    In a task, where two files have rules, each comes with its place.
    """
    edited, task = workspace.working_copy, workspace.in_force.task
    if edited.problems:
        return [(f"unreadable: {problem}", None) for problem in edited.problems]
    if edited.contract is None or (edited.contract.implied and not workspace.in_force.implied):
        return [("the contract is deleted", None)]
    changes = [changed_rules(workspace.in_force, edited.contract)]
    if task and edited.contract.task:
        changes.append(changed_rules(task.rules, edited.contract.task.rules))
    return [
        (f"{sign} {line}", source if task else None)
        for change in changes
        for sign, lines in zip("-+", change, strict=True)
        for line, source in lines.items()
    ] + [("+ a new task", Source(path)) for path in workspace.uncommitted_tasks]


def closed_entries(workspace: Workspace) -> list[SourceText]:
    """The task's entries that open no path now, as the standing contract closes it, each with the line that does."""
    task = workspace.in_force.task
    if task is None or workspace.head is None or workspace.contract.scope.done:
        return []
    from activemd.engine.tasks.patterns import Reach

    reach = Reach(workspace.git, workspace.head, workspace.in_force.standing, workspace.proposal(()))
    entries = dict.fromkeys(entry for paths in _allowed_lists(task.rules) for entry in paths.entries)
    closed = ((entry, reach.closing(entry.pattern)) for entry in entries)
    return [SourceText(f"{entry.pattern} (closed by {by.source})", entry.source) for entry, by in closed if by]


def unmatched_entries(workspace: Workspace) -> list[UnmatchedEntry]:
    """The entries, of all phases, that match no file."""
    contract = workspace.in_force
    entries = [*(_expected_to_match(contract.task.rules) if contract.task else ()), *_expected_to_match(contract)]
    files = worktree.unignored_files(workspace.git) if entries else []
    missing = [entry for entry in entries if not _matches_any(workspace, entry, files)]
    return [
        UnmatchedEntry(e, _with_name_corrected(workspace, e.pattern) or _in_deeper_folder(e.pattern, files))
        for e in missing
    ]


def _expected_to_match(contract: Contract) -> list[PathEntry]:
    entries = dict.fromkeys(entry for paths in _lists(contract) for entry in paths.entries)
    # `.env*` or `*.pem` is frozen in case such a file appears, not because there is one.
    precautions = {e for paths in contract.frozen for e in paths.entries if "*" in e.pattern and "/" not in e.pattern}
    return [entry for entry in entries if entry not in precautions]


def _lists(contract: Contract) -> Iterator[PathList]:
    yield from (*contract.allowed, *contract.frozen)
    for track in contract.tracks:
        yield from (*track.allowed, *track.frozen)
        yield from (paths for phase in track.phases for paths in (*phase.allowed, *phase.frozen))


def _allowed_lists(contract: Contract) -> Iterator[PathList]:
    yield from contract.allowed
    for track in contract.tracks:
        yield from (*track.allowed, *(paths for phase in track.phases for paths in phase.allowed))


def _matches_any(workspace: Workspace, entry: PathEntry, files: Sequence[str]) -> bool:
    """Whether an entry matches a file. A frozen entry may name an ignored file, so the disk is asked too."""
    literal = entry.pattern.removesuffix("**").strip("/")
    if literal and workspace.disk.entry(literal):
        return True
    paths = PathList([entry], (), entry.source)
    return any(map(paths.match, files)) or any(map(paths.match, workspace.disk.names("")))


def _with_name_corrected(workspace: Workspace, pattern: str) -> str | None:
    """The pattern with its first missing name replaced by a similar one that exists."""
    parts = pattern.split("/")
    for index, part in enumerate(parts):
        if not part or set(part) & set("*?{"):
            return None
        siblings = workspace.disk.names("/".join(parts[:index]))
        if part not in siblings:
            folded = {name.casefold(): name for name in siblings}
            close = closest(part.casefold(), folded)
            return "/".join([*parts[:index], folded[close], *parts[index + 1 :]]) if close else None
    return None


def _in_deeper_folder(pattern: str, files: Sequence[str]) -> str | None:
    """The pattern with the leading folders that it may have left out."""
    start = pattern.partition("*")[0].strip("/")
    deeper = (path[: at + 1] for path in files if start and (at := f"{path}/".find(f"/{start}/")) > 0)
    return next((folder + pattern for folder in deeper), None)
