"""Runs the stages of the reader on a contract file, and puts their results together."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable

from activemd.policy.contract import Contract, Gate, Pointer, Settings, SourceText
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.entries.tokens import path_tokens
from activemd.policy.reader.fields.gates import GateReader
from activemd.policy.reader.fields.logs import logs_of
from activemd.policy.reader.fields.settings import read_settings
from activemd.policy.reader.markdown.blocks import open_text
from activemd.policy.reader.markdown.document import read_document
from activemd.policy.reader.phases.plan import PhasePlan
from activemd.policy.reader.phases.tracks import TrackReader
from activemd.policy.reader.sections.records import Scan
from activemd.policy.reader.sections.scan import scan_document
from activemd.policy.reader.text.plain import says_nothing
from activemd.policy.records import replace
from activemd.policy.wording import short_list
from activemd.policy.words.grammar import EVERYTHING


def read_contract(path: str, data: bytes, needs_marker: bool = True) -> Contract | Pointer:
    """The rules in a file, or the file that it hands over to. Raises CannotJudge with all of its problems at once.

    A caller that names the phase itself `needs_marker` no longer: then no phase need be current.
    """
    return contract_of(scan_document(read_document(path, data)), needs_marker)


def contract_of(scan: Scan, needs_marker: bool = True) -> Contract | Pointer:
    """What `read_contract` gives, for a file that is scanned already."""
    path, plan = scan.document.path, PhasePlan(scan)
    if pointer := _pointer(scan, plan):
        return pointer
    settings, problems, unread = read_settings(path, scan.settings)
    tracks = TrackReader(plan, needs_scope="scope" not in settings.off, needs_marker=needs_marker)
    gates = GateReader(path, [block for block, place in scan.stated("gates") if place.is_general])
    settings = _with_gate_names(settings, gates.gates, problems)
    refuse([*scan.problems, *problems, *tracks.problems, *gates.problems])
    remarks = dict.fromkeys([*scan.unread, *plan.unread, *unread, *gates.unread])
    goal = _prose(scan, "goal")
    return Contract(
        path,
        allowed=tracks.allowed,
        frozen=tracks.frozen,
        tracks=tracks.tracks,
        current_track=tracks.current,
        settings=settings,
        gates=tuple(gates.gates.values()),
        goal=goal.text if goal else "",
        next_step=_prose(scan, "next_step"),
        logs=logs_of(scan),
        not_enforced=tuple(sorted(remarks, key=lambda remark: remark.source.line)),
    )


def refuse(problems: Iterable[Problem]) -> None:
    """Raise CannotJudge with the problems in the order of their lines, if there are any."""
    if found := sorted(dict.fromkeys(problems), key=lambda problem: problem.source.line if problem.source else 0):
        raise CannotJudge(*found)


def _prose(scan: Scan, role: str) -> SourceText | None:
    """The text of the contract's own goal or next step, before that of a phase."""
    for block, _ in sorted(scan.sections[role], key=lambda pair: (bool(pair[1].place.phases), pair[1].doubt)):
        if text := open_text(block.text, [child for child in block.children if child.kind != "heading"]):
            is_empty = says_nothing(text) and len(text) < 30
            return None if is_empty else SourceText(text, scan.document.source(block.value()))
    return None


def _with_gate_names(settings: Settings, gates: dict[str, Gate], problems: list[Problem]) -> Settings:
    """Spell the names under `Gates before commit` as the gate order does."""
    names: list[str] = []
    for name in settings.gates_before_commit:
        if (meant := _gates_meant_by(name.casefold(), gates)) is not None:
            names += [gate.name for gate in meant]
        else:
            known = short_list(gate.name for gate in gates.values())
            fix = f"name one of: {known}" if known else f"add `## Gate order` with a line such as: 1. {name}: `COMMAND`"
            problems.append(Problem(f'there is no gate "{name}"', fix, settings.sources["gates_before_commit"]))
    return replace(settings, gates_before_commit=tuple(names))


def _gates_meant_by(folded: str, gates: dict[str, Gate]) -> list[Gate] | None:
    """The gates for one name, for several with spaces between them, or for `all`. None for an unknown name."""
    names = [folded] if folded in gates else folded.split()
    if gates.keys() >= set(names):
        return [gates[name] for name in names]
    return [gate for gate in gates.values() if gate.required] if folded in EVERYTHING and gates else None


def _pointer(scan: Scan, plan: PhasePlan) -> Pointer | None:
    """The file's `Contract:` line, if it has one. It may then name no other contract, and have no rules itself."""
    pointers = _pointers(scan)
    if not pointers:
        return None
    first, problems = pointers[0], list(scan.problems)
    if any(pointer.targets != first.targets for pointer in pointers):
        message = f"lines {short_list(str(each.source.line) for each in pointers)} hand over to different contracts"
        problems.append(Problem(message, "keep one `Contract:` line", first.source))
    if lines := _lines_with_rules(scan, plan):
        message = f"this line hands over to {first.targets[0]}, so the rules on line {min(lines)} would not count"
        problems.append(Problem(message, "move those rules to that file, or reword this line", first.source))
    refuse(problems)
    return first


def _pointers(scan: Scan) -> list[Pointer]:
    path = scan.document.path
    values = [block.value() for block, place in scan.stated("pointer") if not place.phases]
    return [Pointer(targets, Source(path, value.line)) for value in values if (targets := _targets(path, value.text))]


def _lines_with_rules(scan: Scan, plan: PhasePlan) -> list[int]:
    """The lines of the lists and settings that are surely meant as rules."""
    lists = (each for each in plan.listings if each.meaning.is_clear and not each.meaning.unless_allowed)
    lines = [each.source.line for each in lists if each.entries]
    return lines + [each.block.line for each in scan.settings if each.meant]


def _targets(path: str, text: str) -> tuple[str, ...]:
    """The files that a `Contract:` value can mean: from the root, then from the document's folder."""
    folder = posixpath.dirname(path)
    found = path_tokens(text, folder)[:1]
    if not found or found[0].kind != "path" or not re.search(r"\.(?:md|markdown|mdx|txt)$", found[0].text, re.I):
        return ()
    written = found[0].text.replace("\\", "/")
    ways = (posixpath.normpath(each).lstrip("/") for each in (written, posixpath.join(folder, written)))
    return tuple(dict.fromkeys(way for way in ways if not way.startswith("../"))) or (written,)
