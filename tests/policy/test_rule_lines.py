"""Changing any field of a contract is a `contract` finding, unless the field is listed here as no rule.

The fields come from the model itself, so a new one fails here until `rule_lines` writes it or `NO_RULE` lists it.
"""

import dataclasses
import json
import typing
from collections.abc import Mapping
from datetime import timedelta

import pytest

from activemd.checks.contract import check
from activemd.policy.change import Change
from activemd.policy.context import NO_CONTEXT
from activemd.policy.contract import BannedWords, Contract, Gate, Log, LogRow, Phase, Settings, SourceText, Track
from activemd.policy.errors import Source
from activemd.policy.paths import PathList
from activemd.policy.plain_data import from_data, to_data

NO_RULE = {
    "Contract.goal": "prose",
    "Contract.next_step": "prose",
    "Contract.not_enforced": "prose",
    "Contract.logs": "the `log` rule guards the rows",
    "Contract.scope": "selected from the other fields",
    "Contract.standing_scope": "selected from the other fields",
    "Contract.task": "its file is compared by itself",
    "Contract.needs_task": "follows from `Tasks`",
    "Contract.pointers": "only the file that they lead to decides",
    "Phase.name": "a label",
    "Phase.finished": "a mark; `Track.current` decides",
    "Settings.sources": "line numbers",
}
AT = Source("ACTIVE.md", 3)


def paths(name):
    return PathList.of([f"{name}/", f"!{name}/kept.py"], AT)


# Every collection holds something and nothing is None, so that each field has a value to change.
PHASES = tuple(Phase(id, "Work", AT, (paths(f"open{id}"),), (paths(f"shut{id}"),)) for id in "12")
SETTINGS = Settings(
    title="<type>: <summary>",
    required_trailers=("Refs",),
    max_files=9,
    max_lines=99,
    checkpoint="NOW.md",
    checkpoint_max_commits=4,
    uniform_folders=("src",),
    exempt={"todo": paths("vendor")},
    todo_ticket="#1",
    banned_words=(BannedWords(paths("web"), ("cheap",), AT),),
    off=frozenset({"sprawl"}),
    warn_only=frozenset({"layout"}),
    branches=("work/",),
    protected_branches=("main",),
    exempt_authors=("bot",),
    trunk_branches=("next",),
    every_task_may_change=paths("news"),
    approvers=("ssh-ed25519 AAAA",),
    gates_before_commit=("unit",),
    handoff_commands={"review": "run"},
)
FULL = Contract(
    "docs/PLAN.md",
    pointers=("ACTIVE.md",),
    allowed=(paths("docs"),),
    frozen=(paths("db"),),
    tracks=(Track("api", AT, ("api/",), (paths("api"),), (paths("gen"),), PHASES, "1", AT),),
    current_track=SourceText("api", AT),
    settings=SETTINGS,
    gates=(Gate("unit", "pytest", AT, timeout=60.0),),
)


def members(value):
    return [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else value._fields


def replaced(value, name, new):
    return (
        dataclasses.replace(value, **{name: new}) if dataclasses.is_dataclass(value) else value._replace(**{name: new})
    )


def edits(value, place):
    """Each way to change one thing in a value, as the field that holds it and the whole changed value."""
    if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        for name in members(value):
            field, old = f"{type(value).__name__}.{name}", getattr(value, name)
            if field not in NO_RULE and not isinstance(old, Source):
                yield from ((where, replaced(value, name, new)) for where, new in edits(old, field))
    elif isinstance(value, tuple | frozenset | Mapping):
        assert value, f"give {place} a value in FULL"
        yield place, type(value)()
        yield from edits_of_items(value, place)
    elif isinstance(value, PathList):
        entry, exception = value.patterns()
        yield from ((place, PathList.of(each, AT)) for each in (["x/", exception], [entry, "!x/"], [entry]))
    elif isinstance(value, bool):
        yield place, not value
    else:
        assert value is not None, f"give {place} a value in FULL"
        yield place, value + {str: "x", int: 1, float: 1, timedelta: timedelta(seconds=1)}[type(value)]


def edits_of_items(value, place):
    if isinstance(value, Mapping):
        ((key, item),) = value.items()
        yield place, {f"{key}x": item}
        yield from ((where, {key: new}) for where, new in edits(item, place))
    else:
        *rest, last = value
        yield from ((where, type(value)([*rest, new])) for where, new in edits(last, place))


def findings(before, after):
    context = dataclasses.replace(NO_CONTEXT, stated=before, proposed=after)
    return [finding.rule for finding in check(before, Change((), None, None, None, None, context=context))]


EDITS = list(edits(FULL, "Contract"))


@pytest.mark.parametrize(("field", "changed"), EDITS, ids=[field for field, _ in EDITS])
def test_a_changed_field_is_a_finding(field, changed):
    assert findings(FULL, changed) == ["contract"]


@pytest.mark.parametrize("model", [Contract, Track, Phase, Gate, Settings, BannedWords])
def test_every_field_is_changed_or_listed(model):
    """Fields that hold a place in the file, or further fields, are neither."""
    hints = typing.get_type_hints(model)
    nested = {Source, Source | None, Settings, SourceText | None}
    wanted = {f"{model.__name__}.{name}" for name, hint in hints.items() if hint not in nested}
    assert wanted - {field for field, _ in EDITS} - NO_RULE.keys() == set()


def test_prose_and_line_numbers_are_no_finding():
    moved = Gate("unit", "pytest", Source("ACTIVE.md", 40), timeout=60.0)
    assert findings(FULL, dataclasses.replace(FULL, goal="Another goal", gates=(moved,))) == []


def test_the_order_of_phases_is_a_rule_where_gates_advance_them():
    before = dataclasses.replace(FULL, settings=dataclasses.replace(SETTINGS, phase_advance="gates"))
    after = dataclasses.replace(before, tracks=(before.tracks[0]._replace(phases=PHASES[::-1]),))
    assert findings(before, after) == ["contract"]


def test_every_field_survives_the_disk_cache():
    at_line = SourceText("„ä“\udcff", AT)
    logs = (Log("status", AT, ("Date",), (LogRow(("today",), 9, "debt"),)),)
    settings = dataclasses.replace(SETTINGS, sources={"title": AT}, checkpoint_max_age=timedelta(hours=1.5))
    full = dataclasses.replace(FULL, settings=settings, logs=logs, next_step=at_line, not_enforced=(at_line,))
    again = from_data(json.loads(json.dumps(to_data(full))))
    assert (again, repr(again)) == (full, repr(full))
