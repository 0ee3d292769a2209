"""contract: the rules, and the wiring that enforces them, change only with an OK.

A new next step, a new log row or a `rev` bump passes. A wider scope, another phase or a removed hook fails.
A task's file is guarded in the same way until it lands. Starting a task passes, and so does calling it done.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from activemd.checks.gate import evidence_key, how_to_confirm
from activemd.policy.change import Change
from activemd.policy.commands import joined
from activemd.policy.context import TaskEdit
from activemd.policy.contract import Contract, Track
from activemd.policy.errors import Source
from activemd.policy.finding import Finding, Notice
from activemd.policy.records import replace
from activemd.policy.rule_lines import changed_rules, same_rules
from activemd.policy.rule_merge import Rules, rules_of
from activemd.policy.task_files import is_task_checkpoint, task_named_by
from activemd.policy.wiring import changed_entries, is_wiring, lost_entries
from activemd.policy.wording import clip, short_list

_SHOWN = 8


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    yield from _rule_change(contract.standing, change, contract.standing)
    for edit in change.context.tasks.edits:
        if edit.folder not in change.context.undone:
            found = _task_change(contract, change.of_task(edit), edit)
            yield from (each._replace(key=edit.folder) if isinstance(each, Finding) else each for each in found)
    for file in change.files:
        if is_wiring(file.path):
            yield from _wiring_change(change, file.path)


def _task_change(terms: Contract, change: Change, edit: TaskEdit) -> Iterator[Finding | Notice]:
    task, proposed = edit.in_force, edit.proposed
    if task is None:
        if edit.objection and proposed:
            own = (path for path in change.by_path if path.startswith(edit.folder) and is_task_checkpoint(path))
            files = [proposed.path, *own]
            message, source = edit.objection
            yield Finding("contract", message, _take_back(change, files), proposed.path, source=source)
    elif not same_rules(replace(task, tracks=(task.tracks[0]._replace(current=None, done=True),)), proposed):
        yield from _rule_change(task, change, terms)


def _rule_change(contract: Contract, change: Change, terms: Contract) -> Iterator[Finding | Notice]:
    """The findings for one file's rules. `terms` has the gates and the setting that let its phase advance."""
    context, proposed = change.context, change.context.proposed
    if contract.implied or context.adopting or (proposed is context.stated and context.merged_rules is None):
        return
    rules = rules_of(proposed)
    if rules in map(rules_of, context.accepted):
        return
    if context.merged_rules is not None:
        yield from _not_merged(contract, change, context.merged_rules, rules)
    elif proposed is None or proposed.implied:
        yield from _deletion(change)
    elif rules not in (rules_of(contract), rules_of(context.stated)):
        paths = _changed_files(change, proposed, context.stated or contract)
        if _gates_decide(terms) and _is_one_step_forward(contract, proposed):
            yield from _advance(terms, change, paths[0])
        else:
            yield _altered(contract, proposed, change, paths)


def _not_merged(contract: Contract, change: Change, expected: Rules, rules: Rules) -> Iterator[Finding]:
    if rules == expected:
        return
    paths = _changed_files(change, change.context.proposed or contract, contract)
    details = _difference(sorted(expected - rules), sorted(rules - expected), ("expected", "found"))
    is_gits_result = change.conflicts.isdisjoint(paths) and rules_of(change.context.stated) == expected
    fix = _take_back(change, paths) if is_gits_result else f"edit {paths[0]} so that it has both sides' changes"
    message = f"the merge does not leave both sides' rules: {'; '.join(details)}"
    topic = "merged without both sides' rules"
    yield Finding("contract", message, fix, paths[0], source=Source(contract.path), topic=topic, details=details)


def _deletion(change: Change) -> Iterator[Finding]:
    stated = change.context.stated
    if stated and not stated.implied:
        paths = _changed_files(change, stated)
        what = f"the task {name}, which has not landed" if (name := task_named_by(stated.path)) else "the contract"
        yield Finding("contract", f"the change deletes {what}", _take_back(change, paths), paths[0])


def _altered(contract: Contract, proposed: Contract, change: Change, paths: list[str]) -> Finding:
    (removed, added), path = changed_rules(contract, proposed), paths[0]
    line = next((source.line for source in added.values() if source and source.path == path), None)
    source = next(filter(None, removed.values()), Source(contract.path))
    details = _difference(removed, added)
    message = f"the change alters the rules: {'; '.join(details)}"
    fix = _take_back(change, paths)
    return Finding("contract", message, fix, path, line, source, topic="changing the rules", details=details)


def _changed_files(change: Change, *contracts: Contract) -> list[str]:
    """The contracts' files that the change touches, or else the first one's own."""
    files = dict.fromkeys(path for contract in contracts for path in reversed(contract.files))
    return [path for path in files if path in change.by_path] or list(files)[:1]


def _take_back(change: Change, paths: list[str]) -> str:
    """The fix for all of a contract's files at once, since a pointer and its file are of no use apart."""
    # A file that only the new pointer leads to is ordinary work, and gets a finding of its own if it needs one.
    fixes = joined(map(change.take_back, [path for path in paths if path in change.context.bookkeeping] or paths))
    return (" && " if fixes[0].startswith("git ") else ", and ").join(fixes)


def _difference(
    removed: Iterable[str], added: Iterable[str], labels: tuple[str, str] = ("before", "after")
) -> tuple[str, ...]:
    lines: list[str] = []
    for label, side in zip(labels, (list(removed), list(added)), strict=True):
        lines += [f"{label}: {clip(line, 160)}" for line in side[:_SHOWN]]
        lines += [f"{label}: and {len(side) - _SHOWN:,} more"] if len(side) > _SHOWN else []
    return tuple(lines)


def _gates_decide(contract: Contract) -> bool:
    return contract.settings.phase_advance == "gates" and any(gate.required for gate in contract.gates)


def _is_one_step_forward(contract: Contract, proposed: Contract) -> bool:
    """Whether the only change is the move to the next phase."""
    tracks = contract.tracks
    steps = (
        (*tracks[:at], _at_next_phase(track), *tracks[at + 1 :]) for at, track in enumerate(tracks) if track.current
    )
    return any(same_rules(replace(contract, tracks=step), proposed) for step in steps)


def _at_next_phase(track: Track) -> Track:
    ids = [phase.id for phase in track.phases]
    following = ids[ids.index(track.current or "") + 1 :]
    return track._replace(current=following[0] if following else None, done=not following)


def _advance(contract: Contract, change: Change, path: str) -> Iterator[Finding | Notice]:
    passed = change.context.evidence
    if passed is None:
        yield Notice("unverified: the phase advanced one step, and its gates' evidence is not in the history")
    elif waiting := [gate for gate in contract.gates if gate.required and not passed(evidence_key(contract, gate))]:
        message = f"the next phase needs green gates, and these are not: {short_list(gate.name for gate in waiting)}"
        fix = "activemd gate run" if any(gate.command for gate in waiting) else how_to_confirm(waiting)
        yield Finding("contract", message, fix, path, source=contract.settings.sources.get("phase_advance"))


def _wiring_change(change: Change, path: str) -> Iterator[Finding]:
    before, after = changed_entries(change, change.by_path[path])
    if lost := lost_entries(before, after):
        details = _difference(sorted(lost), sorted(after - before))
        message = f"the change alters activemd's entries in {path}: {'; '.join(details)}"
        topic = "changing activemd's hook wiring"
        yield Finding("contract", message, change.take_back(path), path, topic=topic, details=details)
