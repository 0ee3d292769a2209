"""The files that `goal new` and `init` write, and the forms in which a goal may be written."""

import json
import re

import pytest

from activemd.cli.setup import goal_command
from activemd.policy.goal.edit import set_active_goal, set_ticks
from activemd.policy.goal.reader import read_goal
from activemd.policy.wiring import is_setup

GOAL, CONFIG, LOG = "goals/äpfel/GOAL.md", ".cursor/goal.config.yml", "goals/äpfel/time-log.json"


def test_new_takes_the_repositorys_commands_and_writes_what_the_skill_reads(blank):
    blank.write({"package.json": '{"scripts": {"test": "x", "lint": "y"}}', "yarn.lock": ""})
    assert blank.activemd("goal", "new", '# "Äpfel": `touch owned`\n---\nstatus: COMPLETE', "--id", "äpfel").code == 0
    text = blank.read(GOAL)
    # The skill reads one `key: value` a line, without comments, and finds criteria only in this form.
    front = dict(line.split(": ", 1) for line in text.split("\n---\n")[0].split("\n")[1:])
    assert (front["status"], front["iteration"], front["max_hours"]) == ("DRAFT", "0", "null")
    assert re.findall(r"(?m)^- \[ \] (C\d): `(.*)`", text) == [("C1", "yarn run test"), ("C2", "yarn run lint")]
    assert blank.read(CONFIG).startswith('active_goal: goals/äpfel\n\nverify:\n  test:\n    command: "yarn run test"\n')
    keys = {"goal_id", "started_at", "updated_at", "total_wall_ms", "sessions", "activities", "by_activity_ms"}
    assert set(json.loads(blank.read(LOG))) == keys
    assert "still active" in blank.activemd("goal", "new", "Birnen").err
    blank.write({CONFIG: "active_goal: null\n"})
    assert "exists already" in blank.activemd("goal", "new", "Äpfel").err and blank.read(GOAL) == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# ü\r\nactive_goal: null  # a path\r\n", "# ü\r\nactive_goal: goals/ä  # a path\r\n"),
        ("active_goal:\nbudget:\n  max_hours: 1\n", "active_goal: goals/ä\nbudget:\n  max_hours: 1\n"),
        ("# ü\nbudget:\n  max_hours: 1\n", "# ü\nactive_goal: goals/ä\nbudget:\n  max_hours: 1\n"),
    ],
)
def test_naming_the_active_goal_keeps_the_config(before, after):
    assert set_active_goal(CONFIG, before.encode(), "goals/ä").decode() == after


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


def test_the_goal_command_is_written_once_for_each_host(blank):
    blank.write({".cursor/commands/goal.md": "mine\n"})
    edits = goal_command.edits(blank.path, ["claude", "codex", "gemini", "cursor"])
    paths = [".claude/commands/goal.md", ".agents/skills/goal/SKILL.md", ".gemini/commands/goal.toml"]
    assert [edit.path for edit in edits] == paths
    assert all(is_setup(edit.path) and b"activemd goal verify" in edit.data for edit in edits)
    blank.write({edit.path: edit.data for edit in edits})
    assert goal_command.edits(blank.path, ["claude", "codex", "gemini", "cursor"]) == []
    assert pytest.importorskip("tomllib").loads(edits[2].data.decode())["prompt"].endswith("{{args}}\n")
