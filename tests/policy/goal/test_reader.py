"""The forms in which a goal may be written."""

import random

import pytest

from activemd.policy.errors import CannotJudge
from activemd.policy.goal.edit import set_ticks
from activemd.policy.goal.reader import read_goal

from goal_support import GOAL, goal


@pytest.mark.parametrize("item", ["- [ ] C{}: ü", "- [ ] **C{}:** ü", "* [ ] **C{}: ü**", "{}. [ ] ü", "1. C{} — ü"])
@pytest.mark.parametrize(
    ("row", "commands"),
    [
        ("| C1, C2 | `a \\| b` prints `0` |", ["a | b"]),
        ("| **C1–C2** | `a` and `b` |", ["a", "b"]),
        ("| 1 | npm test |\n| C2: one of 1, 2 | npm test |", ["npm test"]),
    ],
)
def test_ways_to_write_criteria(item, row, commands):
    items = "".join(f"{item.format(number)}\n" for number in (1, 2))
    text = f"---\nstatus: ACTIVE\n---\n## Completion Criteria\n{items}## Evidence Required\n| Criterion | Command |\n"
    found = read_goal(GOAL, set_ticks(GOAL, f"{text}|---|---|\n{row}\n".encode(), {"C2": True})).criteria
    assert [(c.id, c.text, c.ticked, [run.text for run in c.commands]) for c in found] == [
        ("C1", "ü", False, commands),
        ("C2", "ü", True, commands),
    ]


def test_a_draft_with_placeholders_and_loose_front_matter_opens():
    text = goal("DRAFT", command="_to come_").replace('"Find Äpfel"', '"Find "Äpfel": now"')
    found = read_goal(GOAL, text.replace("| 1 | Fold |", "| — | _to come_ |").encode())
    assert (found.title, found.status, found.max_hours, found.phases) == ('Find "Äpfel": now', "DRAFT", None, ())
    assert found.criteria[0].commands == ()


def test_any_jumble_is_read_or_refused_with_a_line():
    lines, generator = [*goal().split("\n"), "```", "<!--", "  - [ ] C3", "> - [x] ü"], random.Random(3)
    for _ in range(150):
        text = "---\nstatus: ACTIVE\n" + "\n".join(
            [*generator.choices(lines[:8], k=2), "---", *generator.sample(lines, 20)]
        )
        try:
            found = read_goal(GOAL, text.encode())
        except CannotJudge as error:
            assert all(problem.source.line for problem in error.problems)
        else:
            ticked = set_ticks(GOAL, text.encode(), {each.id: True for each in found.criteria})
            assert all(each.ticked for each in read_goal(GOAL, ticked).criteria)
