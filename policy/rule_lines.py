"""Writes a contract's rules as plain lines. Equal lines mean equal rules, however the files are worded.

The `contract` rule compares these lines, so a field that is not written here can change without an OK.
`tests/policy/test_rule_lines.py` changes every field of the model, and fails for one that is not seen.
"""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import NamedTuple

from activemd.policy.contract import BannedWords, Contract, Settings, Track
from activemd.policy.errors import Source
from activemd.policy.paths import PathList
from activemd.policy.records import layout_of
from activemd.policy.task_files import task_named_by
from activemd.policy.wording import duration

_DEFAULTS = Settings()
_LABELS = {"todo_ticket": "TODO needs ticket", "exempt": "Exempt from", "handoff_commands": "Handoff command for"}

RuleLines = Mapping[str, Source | None]

_MOST_REMEMBERED = 16
_recent: dict[int, tuple[Contract, RuleLines]] = {}
"""The lines of the contracts that were last asked for, by identity. An audit asks for the same few at every commit."""


class ChangedRules(NamedTuple):
    """The lines that only the earlier contract has, and those that only the later one has."""

    removed: RuleLines
    added: RuleLines


def rule_lines(contract: Contract) -> RuleLines:
    """Each rule as one line of text, with the place where the contract states it. A task's are not among them."""
    standing = contract.standing
    known = _recent.get(id(standing))
    if known is None:
        if len(_recent) >= _MOST_REMEMBERED:
            _recent.clear()
        known = _recent[id(standing)] = standing, dict(_contract_lines(standing))
    return known[1]


def changed_rules(before: Contract, after: Contract) -> ChangedRules:
    old, new = rule_lines(before), rule_lines(after)
    return ChangedRules(
        {line: source for line, source in old.items() if line not in new},
        {line: source for line, source in new.items() if line not in old},
    )


def same_rules(one: Contract | None, other: Contract | None) -> bool:
    """Whether two contracts have the same rules. No contract equals only no contract."""
    if one is other or one is None or other is None:
        return one is other
    return rule_lines(one).keys() == rule_lines(other).keys()


def setting_lines(settings: Settings) -> Iterator[tuple[str, Source | None]]:
    """The lines of the settings that differ from their defaults."""
    for name in layout_of(settings).compared:
        value = getattr(settings, name)
        if value != getattr(_DEFAULTS, name):
            label = _LABELS.get(name, name.replace("_", " ").capitalize())
            for line in _lines_of_setting(label, value):
                yield line, settings.sources.get(name)


def _contract_lines(contract: Contract) -> Iterator[tuple[str, Source | None]]:
    if contract.pointers:
        # A file on the way is bookkeeping, so choosing it is a rule.
        yield f"Contract: {' then '.join(contract.files[1:])}", Source(contract.pointers[-1])
    yield from _list_lines("", contract.allowed, contract.frozen)
    if contract.current_track:
        yield f"Current track: {contract.current_track.text}", contract.current_track.source
    # A task cannot tell whether the standing contract has `Phase advance: gates`.
    is_ordered = contract.settings.phase_advance == "gates" or task_named_by(contract.path) is not None
    for track in contract.tracks:
        yield from _track_lines(track, is_ordered)
    for number, gate in enumerate(contract.gates, 1):
        terms = ("" if gate.required else ", optional") + (f", at most {gate.timeout:g} s" if gate.timeout else "")
        yield f"Gate {number} ({gate.name}{terms}): {gate.command}", gate.source
    yield from setting_lines(contract.settings)


def _track_lines(track: Track, is_ordered: bool) -> Iterator[tuple[str, Source | None]]:
    where = f" in track {track.name}" if track.name else ""
    if track.current or track.done:
        yield f"Current phase{where}: {'done' if track.done else track.current}", track.current_source
    if track.branches:
        yield f"Branch{where}: {', '.join(sorted(track.branches))}", track.source
    if is_ordered:
        yield f"Order of phases{where}: {', '.join(phase.id for phase in track.phases)}", track.source
    yield from _list_lines(where, track.allowed, track.frozen)
    for phase in track.phases:
        yield from _list_lines(f" in phase {phase.id}{where}", phase.allowed, phase.frozen)


def _list_lines(
    where: str, allowed: tuple[PathList, ...], frozen: tuple[PathList, ...]
) -> Iterator[tuple[str, Source]]:
    for label, lists in (("Allowed", allowed), ("Frozen", frozen)):
        for paths in lists:
            # An exception binds only its own list, so it is a part of each of that list's entries.
            excepted = ", ".join(sorted({_normalised_pattern(entry.pattern) for entry in paths.exceptions}))
            for entry in paths.entries:
                yield (
                    f"{label}{where}: {_normalised_pattern(entry.pattern)}{excepted and f' except {excepted}'}",
                    entry.source,
                )


def _normalised_pattern(pattern: str) -> str:
    """Drop a folder's trailing slash. A wildcard keeps it, since there it changes the meaning."""
    return pattern if "*" in pattern or "?" in pattern else pattern.rstrip("/")


def _lines_of_setting(label: str, value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{label} {key}: {_as_text(item)}" for key, item in value.items()]
    if isinstance(value, tuple) and value and isinstance(value[0], BannedWords):
        return [f"{label} in {_as_text(banned.paths)}: {_as_text(banned.words)}" for banned in value]
    if label == "Approvers" and isinstance(value, tuple):
        return [f"Approver: {' '.join(key.split()[:2])}" for key in value]
    return [f"{label}: {_as_text(value)}"]


def _as_text(value: object) -> str:
    if isinstance(value, PathList):
        value = value.patterns()
    if isinstance(value, tuple | frozenset):
        return ", ".join(sorted(set(value))) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, timedelta):
        seconds = value.total_seconds()
        exact = seconds % (60 if seconds < 2 * 3600 else 3600 if seconds < 48 * 3600 else 24 * 3600) == 0
        return duration(value) if exact else f"{seconds:.0f} seconds"
    return "off" if value is None else str(value)
