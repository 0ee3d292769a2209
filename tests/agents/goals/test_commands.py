"""`goal new`, `status`, `verify` and `report`."""

import json
import re
import sys

from activemd.agents import workflows

from goal_support import CONFIG, GOAL, LOG, PHASE, ask, goal
from support import AGENT, IN_SCOPE, hours_ago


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


def test_from_a_red_test_to_a_verified_complete(project):
    test = "import unittest\nfrom shop.search.tokens import tokens\n\n\nclass Case(unittest.TestCase):\n"
    project.commit({"tests/test_case.py": test + "    def test(self):\n        assert tokens('Ä') == ['ä']\n"})
    command = f"'{sys.executable}' -B -m unittest tests/test_case.py"
    assert project.activemd("goal", "new", "Find Äpfel", "--id", "äpfel", "--check", command).code == 0
    project.write({GOAL: re.sub(r"(?m)^.*C2.*\n", "", project.read(GOAL)).replace("DRAFT", "ACTIVE")})
    assert "only from the committed file" in project.activemd("goal", "verify").err
    assert project.check({PHASE: "## Plan\n- [ ] Fold\n"}).found == []
    project.commit({})
    assert project.activemd("goal", "verify").code == 1 and "- [ ] C1" in project.read(GOAL)

    project.write(IN_SCOPE)
    assert project.activemd("goal", "verify", cwd="shop").code == 0 and "- [x] C1" in project.read(GOAL)
    project.write({GOAL: project.read(GOAL).replace("ACTIVE", "COMPLETE")})
    assert project.activemd("goal", "report").code == 0
    assert project.check({GOAL: project.read(GOAL)}, **AGENT).found == []
    project.commit({})
    audit = project.judge("audit")
    assert audit.found == [] and "unverified: the goal äpfel became COMPLETE" in audit.notices
    assert "| Status | COMPLETE |" in project.read("goals/äpfel/SESSION_TIME_REPORT.md")
    assert ask(project, workflows.goal_continuation) is None

    assert project.activemd("goal", "new", "Find Birnen").code == 0
    assert project.check({CONFIG: project.read(CONFIG)}).found == []


def test_a_criterion_with_no_command_can_never_be_complete(running):
    running.commit({GOAL: goal(command="_ask Zoë_")})
    done = running.activemd("goal", "verify")
    assert done.code == 2 and f"{GOAL}:13: the criterion C1 has no command" in done.err
    running.commit({GOAL: goal("COMPLETE", "x", 2, "complete", command="_ask Zoë_")})
    assert running.judge("audit", "HEAD~..HEAD").found == [("goal", GOAL)]


def test_verify_runs_only_committed_commands_and_keeps_the_rest_of_the_files(running):
    edited = goal(tick="x", command="`touch owned`").replace("\n", "\r\n")
    running.write({GOAL: edited} | IN_SCOPE)
    assert running.activemd("goal", "verify").code == 1
    assert running.read(GOAL) == edited.replace("[x] C1", "[ ] C1") and not (running.path / "owned").exists()
    log = json.loads(running.read(LOG))
    assert log["own"] == "ü" and log["total_wall_ms"] >= 3_600_000 and len(log["sessions"]) == 2
    assert [each["activity"] for each in log["activities"]] == list(log["by_activity_ms"]) == ["verify_commands"]


def test_the_time_between_two_runs_counts(running):
    running.activemd("goal", "verify")
    log = json.loads(running.read(LOG))
    log["sessions"][-1]["ended_at"] = f"{hours_ago(0.5):%Y-%m-%dT%H:%M:%S}.000Z"
    running.write({LOG: json.dumps(log)})
    running.activemd("goal", "verify")
    assert 1.5 <= running.judge("goal", "status").report["goal"]["hours"] < 1.6


def test_no_goal_and_no_contract_points_to_goal_new(blank):
    project = blank.start({"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None})
    status, verify = project.activemd("goal", "status"), project.activemd("goal", "verify")
    assert (status.code, verify.code) == (0, 2) and "goal new" in status.out and "goal new" in verify.err
