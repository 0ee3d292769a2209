"""What a person reads to trust the tool: the rules in force, and all that is not as it seems."""

from __future__ import annotations

import difflib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from activemd.engine.current import Current
from activemd.policy.contract import Contract
from activemd.policy.paths import PathEntry, PathList
from activemd.policy.rule_lines import rule_lines
from activemd.repo import worktree


class Unmatched(NamedTuple):
    entry: PathEntry
    near: str | None


def pending_edits(current: Current) -> list[str]:
    """How the working copy's rules differ from those in force."""
    edited = current.working_copy
    if edited.problems:
        return [f"unreadable: {problem}" for problem in edited.problems]
    if edited.contract is None or (edited.contract.implied and not current.in_force.implied):
        return ["the contract is deleted"]
    before, after = rule_lines(current.in_force), rule_lines(edited.contract)
    return [f"- {line}" for line in before if line not in after] + [f"+ {line}" for line in after if line not in before]


def unmatched(current: Current) -> list[Unmatched]:
    """The entries, of all phases, that match no file."""
    entries = list(dict.fromkeys(entry for paths in _lists(current.in_force) for entry in paths.entries))
    # `.env*` or `*.pem` is frozen in case such a file appears, not because there is one.
    precautions = {
        e for paths in current.in_force.frozen for e in paths.entries if "*" in e.pattern and "/" not in e.pattern
    }
    entries = [entry for entry in entries if entry not in precautions]
    files = worktree.listed(current.git) if entries else []
    missing = [entry for entry in entries if not _matches_any(current, entry, files)]
    return [Unmatched(entry, _near_miss(current, entry.pattern, files)) for entry in missing]


def _lists(contract: Contract) -> Iterator[PathList]:
    yield from (*contract.allowed, *contract.frozen)
    for track in contract.tracks:
        yield from (*track.allowed, *track.frozen)
        yield from (paths for phase in track.phases for paths in (*phase.allowed, *phase.frozen))


def _matches_any(current: Current, entry: PathEntry, files: Sequence[str]) -> bool:
    """A frozen entry may well name an ignored file, so the disk is asked too."""
    literal = entry.pattern.removesuffix("**").strip("/")
    if literal and current.disk.entry(literal):
        return True
    paths = PathList([entry], (), entry.source)
    return any(map(paths.match, files)) or any(map(paths.match, current.disk.names("")))


def _near_miss(current: Current, pattern: str, files: Sequence[str]) -> str | None:
    """The pattern with one misspelt name corrected, or with the folders that it leaves out."""
    parts = pattern.split("/")
    for index, part in enumerate(parts):
        siblings = current.disk.names("/".join(parts[:index]))
        if not part or set(part) & set("*?{"):
            break
        if part not in siblings:
            folded = {name.casefold(): name for name in siblings}
            if close := difflib.get_close_matches(part.casefold(), folded, 1, 0.75):
                return "/".join([*parts[:index], folded[close[0]], *parts[index + 1 :]])
            break
    start = pattern.partition("*")[0].strip("/")
    deeper = (path[: at + 1] for path in files if start and (at := f"{path}/".find(f"/{start}/")) > 0)
    return next((folder + pattern for folder in deeper), None)
