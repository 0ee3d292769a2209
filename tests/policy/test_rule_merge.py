import random

import pytest

from activemd.policy.rule_merge import merged

BASE = {"Frozen: db", "Allowed: src", "Max files: 12", "Off: size", "Gate 1 (unit): pytest"}


def changed(*edits):
    """The base without the lines that start with a minus, and with the others."""
    return frozenset(BASE - {each[1:] for each in edits} | {each for each in edits if each[0] != "-"})


def is_right(ours, theirs, wanted):
    return merged(changed(), changed(*ours), changed(*theirs), changed(*wanted)) == changed(*wanted)


@pytest.mark.parametrize(
    ("ours", "theirs", "is_either_free"),
    [
        (["Frozen: a"], ["Frozen: b"], False),
        (["Allowed: a"], ["-Frozen: db"], False),
        (["-Max files: 12", "Max files: 5"], ["-Max files: 12", "Max files: 7"], True),
        (["Max lines: 5"], ["Max lines: 7"], True),
        (["-Allowed: src", "Allowed: a"], ["-Allowed: src", "Allowed: b", "Allowed: c"], True),
        (["-Frozen: db", "Frozen: a"], ["-Frozen: db", "Frozen: b"], True),
        (["-Frozen: db", "Frozen: a", "Frozen: c"], ["-Frozen: db", "Frozen: b", "Frozen: d"], False),
    ],
)
def test_one_side_alone_is_right_only_where_both_changed_the_same_value(ours, theirs, is_either_free):
    assert is_right(ours, theirs, ours) == is_right(ours, theirs, theirs) == is_either_free
    assert not is_right(ours, theirs, [])


@pytest.mark.parametrize(
    ("ours", "theirs", "both"),
    [
        (["-Off: size", "Off: size, todo"], ["-Off: size", "Off: log, size"], ["-Off: size", "Off: log, size, todo"]),
        (["Gate 2 (a): a"], ["Gate 2 (b): b"], ["Gate 2 (a): a", "Gate 3 (b): b"]),
        (
            ["-Allowed: src", "Allowed: src except src/x"],
            ["Allowed: lib"],
            ["-Allowed: src", "Allowed: src except src/x", "Allowed: lib except src/x"],
        ),
    ],
)
def test_both_sides_changes_to_one_list_are_joined(ours, theirs, both):
    assert is_right(ours, theirs, both)


@pytest.mark.parametrize("seed", range(50))
def test_a_merge_has_no_entry_of_its_own_and_loses_no_new_freeze(seed):
    rng = random.Random(seed)
    lines = [f"{topic}: {name}" for topic in ("Frozen", "Allowed", "Allowed in phase 2") for name in "abcd"]
    base, wanted = (frozenset(rng.sample(lines, 5)) for _ in range(2))
    ours, theirs = (base | frozenset(rng.sample(lines, 3)) for _ in range(2))
    assert merged(base, ours, theirs, wanted) == ours | theirs
    assert merged(base, base, wanted, ours) == merged(base, wanted, base, ours) == wanted
