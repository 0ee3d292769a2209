"""The rule `goal`, the `goal` commands, and what the stop hook is told."""

import json
import random
import re
import sys

import pytest

from activemd.agents import workflows
from activemd.engine.current import Current
from activemd.engine.library import Library
from activemd.policy.errors import CannotJudge
from activemd.policy.goal.edit import set_ticks
from activemd.policy.goal.reader import read_goal
from activemd.repo.git import Git

from support import AGENT, IN_SCOPE, OUT_OF_SCOPE, approved, hours_ago

GOAL, CONFIG, LOG = "goals/äpfel/GOAL.md", ".cursor/goal.config.yml", "goals/äpfel/time-log.json"
PHASE, TOKENS = "goals/äpfel/phases/phase-1.md", "shop/search/tokens.py"
PROOF = f"grep -q casefold {TOKENS}"
SETTINGS = (
    'active_goal: goals/äpfel  # ours\nverify:\n  lint: { command: "test -d shop", timeout_seconds: 5 }\n'
    "budget:\n  max_hours: 2\ndrift:\n  allowed_paths: [shop/search]\nhooks:\n  max_continue_loops: 9\n"
)


def goal(status="ACTIVE", tick=" ", iteration=1, phase="planned", command=f"`{PROOF}`", blocker="null"):
    return (
        f'---\ngoal_id: äpfel\ntitle: "Find Äpfel"\nstatus: {status}\niteration: {iteration}\nmax_iterations: 3\n'
        f"blocker: {blocker}\nmax_hours: null  # from the config\n---\n\n## Completion Criteria (all of them)\n\n"
        f"- [{tick}] C1: case is folded\n- [{tick}] **C2**: lint is clean\n\n## Evidence Required\n\n"
        f"| Criterion | Verification command | Evidence location |\n|---|---|---|\n| C1 | {command} | log |\n"
        "| C2 | `verify.lint` | log |\n\n## Master Plan\n\n| Phase | Name | Status | Plan file | Exit criterion |\n"
        f"|---|---|---|---|---|\n| 1 | Fold | {phase} | {PHASE} | C1 |\n"
    )


def time_log(hours, open_hours=None):
    sessions = [{"started_at": "2026-03-02T08:00:00.000Z", "ended_at": "2026-03-02T09:00:00.000Z", "duration_ms": 0}]
    sessions += (
        [{"started_at": f"{hours_ago(open_hours):%Y-%m-%dT%H:%M:%S}.120Z", "ended_at": None}] if open_hours else []
    )
    return json.dumps(
        {"total_wall_ms": hours * 3_600_000, "sessions": sessions, "activities": [], "own": "ü"}, indent=1
    )


COMPLETE = goal("COMPLETE", "x", 2, "complete")


@pytest.fixture
def running(blank):
    """A goal alone is the contract."""
    steps = "## Plan\n- [x] Read it\n- [ ] Fold „Ä“\n"
    usual = {"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None}
    return blank.start(usual | {GOAL: goal(), CONFIG: SETTINGS, PHASE: steps, LOG: time_log(1)})


def ask(project, question):
    with Git(project.path) as git:
        return question(Current(Library(git)))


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
    assert ask(project, workflows.continuation) is None

    assert project.activemd("goal", "new", "Find Birnen").code == 0
    assert project.check({CONFIG: project.read(CONFIG)}).found == []


def test_to_failed_on_its_budget(running):
    for iteration in (2, 3):
        assert ask(running, workflows.continuation)
        assert running.check({GOAL: goal("CONTINUE", iteration=iteration), TOKENS: f"N = {iteration}\n"}).found == []
        running.commit({})
    assert ask(running, workflows.continuation) is None
    assert "all 3 iterations are used" in running.activemd("goal", "verify").out
    assert running.check(IN_SCOPE).found == [("goal", TOKENS)]
    assert running.judge("explain", TOKENS).found == [("goal", TOKENS)]
    running.git("reset", "-q", "--hard")
    assert running.check({GOAL: goal("FAILED", iteration=3)}).found == []
    running.commit({})
    assert running.judge("audit").found == []
    assert running.judge("explain", TOKENS).found == [("goal", TOKENS)]
    assert running.check({CONFIG: SETTINGS.replace("goals/äpfel", "null")}).found == [("goal", CONFIG)]
    assert running.check(None, approved("goal")).found == []
    running.git("reset", "-q", "--hard")
    assert "needs a person's OK" in running.activemd("goal", "new", "Find Birnen").out


@pytest.mark.parametrize(
    ("log", "spent"),
    [
        (time_log(1, 0.5), False),
        (time_log(2), True),
        (time_log(1, 1.5), True),
        (time_log(1, 9).replace('"ended_at": null', '"duration_ms": 60000'), False),
    ],
    ids=["inside", "spent", "open session", "no end but a duration"],
)
def test_the_time_budget(running, log, spent):
    assert running.check({LOG: log} | IN_SCOPE).found == [("goal", TOKENS)] * spent
    assert (ask(running, workflows.continuation) is None) == spent
    running.commit({})
    assert running.judge("audit").found == [("goal", TOKENS)] * spent


def test_complete_needs_ticks_phases_and_evidence_for_this_content(running):
    def lines(files):
        return [finding["line"] for finding in running.check(files).report["findings"]]

    assert lines({GOAL: COMPLETE} | IN_SCOPE) == [13, 14]
    assert "COMPLETE is not proven for C1, C2" in ask(running, workflows.continuation).text
    assert running.activemd("goal", "verify").code == 0
    assert lines({GOAL: goal("COMPLETE", " ", 2, "complete")}) == [13, 14]
    assert lines({GOAL: goal("COMPLETE", "x", 2, "incomplete")}) == [27]
    assert lines({GOAL: COMPLETE.partition("## Master Plan")[0]}) == [4]
    assert lines({GOAL: COMPLETE}) == [] and ask(running, workflows.continuation) is None
    assert lines({CONFIG: SETTINGS.replace("goals/äpfel", "null")}) == []
    assert lines({CONFIG: SETTINGS, "shop/search/late.py": "N = 1\n"}) == [13, 14]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (GOAL, goal(command="`true`")),
        (GOAL, goal().replace("case is folded", "case is mostly folded")),
        (GOAL, re.sub(r".*C2.*\n", "", goal())),
        (GOAL, goal().replace("max_iterations: 3", "max_iterations: 30")),
        (GOAL, goal(iteration=0)),
        (GOAL, goal("PLANNING")),
        (GOAL, goal("BLOCKED")),
        (GOAL, None),
        (CONFIG, None),
        (CONFIG, SETTINGS.replace("goals/äpfel", "null")),
        (CONFIG, SETTINGS.replace("test -d shop", "true")),
        (CONFIG, SETTINGS.replace("max_hours: 2", "max_hours: 20")),
        (CONFIG, SETTINGS.replace("[shop/search]", "[]")),
        (LOG, time_log(0)),
        (LOG, None),
        *OUT_OF_SCOPE.items(),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_once_work_has_begun_this_needs_an_ok(running, path, text):
    assert running.check({path: text}).found == [("goal", path)]
    assert running.check(None, approved("goal")).found == []
    running.commit({})
    assert running.judge("audit").found == [("goal", path)]


def test_no_goal_is_born_complete(running):
    other = "goals/birnen/GOAL.md"
    assert running.check({other: COMPLETE}).found == [("goal", other)] * 2


def test_progress_pauses_and_planning_are_free(running):
    for status in ("CONTINUE", "BLOCKED", "PAUSED", "ACTIVE"):
        text = goal(status, "x", 2, "complete", blocker="Zoë must choose: ä or ae") + "\n## Progress Log\n- folded\n"
        assert running.check({GOAL: text, CONFIG: SETTINGS + "# a remark\n"}).found == []
        running.commit({})
    running.commit({GOAL: goal("PLANNED")})
    assert running.check({GOAL: goal(command="`true`"), CONFIG: SETTINGS.replace("2", "7")}).found == []


def test_only_the_goals_own_documents_are_in_scope(blank):
    project = blank.start({GOAL: goal(), CONFIG: SETTINGS, "goals/old/GOAL.md": goal("PAUSED")})
    others = ["goals/old/GOAL.md", "goals/äpfel/phases/run.py", "goals/äpfel/tool.py"]
    asked = project.judge("explain", GOAL, LOG, PHASE, CONFIG, *others).found
    assert asked == [(rule, path) for rule in ("goal", "scope") for path in others]
    assert project.check({path: goal("PAUSED") + "\n" for path in (PHASE, *others)}).found == asked


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        (GOAL, goal("FINISHED"), 4),
        (GOAL, goal(iteration="many"), 5),
        (GOAL, goal().replace("**C2**", "C1"), 14),
        (LOG, time_log(1).replace('"activities"', "activities"), 10),
        (LOG, '{\n"total_wall_ms": -1}', 2),
        (CONFIG, SETTINGS.replace("goals/äpfel", "../x"), 1),
        (CONFIG, SETTINGS.replace("max_hours: 2", "max_hours: soon"), 5),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_bad_input_is_named_kept_and_repairable(running, path, text, line):
    good = running.read(path)
    assert f"{path}:{line}" in running.check({path: text}).error
    for action in ("status", "verify", "report"):
        done = running.activemd("goal", action)
        assert done.code == 2 and f"{path}:{line}:" in done.err
    assert running.read(path) == text
    assert f"{path}:{line}:" in "".join(ask(running, workflows.summary))
    running.commit({})
    assert running.judge("audit").found == [("goal", path)]
    assert running.judge("explain", path).found == []
    assert running.check({path: good}).found == []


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


def test_the_stop_hook_gets_the_next_step_and_the_committed_cap(running):
    running.write({CONFIG: "active_goal: null\n"})
    text, limit = ask(running, workflows.continuation)
    assert limit == 9 and f"({PHASE}:3): Fold „Ä“" in text and "at any final status, write a checkpoint" in text
    running.write({PHASE: "## Plan\n- [x] Fold\n"})
    assert "Phase 1 has no unticked step" in ask(running, workflows.continuation).text
    running.write({GOAL: goal("BLOCKED")})
    assert "needs a blocker" in ask(running, workflows.continuation).text
    running.write({GOAL: goal("BLOCKED", blocker="Zoë must choose")})
    assert ask(running, workflows.continuation) is None
    assert "  blocker: Zoë must choose" in ask(running, workflows.summary)


def test_with_neither_there_is_nothing_to_say(project):
    assert ask(project, workflows.summary) == [] and ask(project, workflows.continuation) is None


def test_no_goal_and_no_contract_points_to_goal_new(blank):
    project = blank.start({"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None})
    status, verify = project.activemd("goal", "status"), project.activemd("goal", "verify")
    assert (status.code, verify.code) == (0, 2) and "goal new" in status.out and "goal new" in verify.err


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


def test_a_host_hears_of_the_goal_and_is_sent_back_to_it(running):
    def event(name, **more):
        payload = {"hook_event_name": name, "session_id": "ä1", "cwd": str(running.path)} | more
        return running.activemd("agent-hook", "--host", "claude", stdin=json.dumps(payload)).out

    briefing = event("SessionStart", source="startup")
    assert "iteration 1 of 3" in briefing and "No next action" not in briefing and "status log" not in briefing
    event("PreToolUse", tool_name="Write", tool_input={"file_path": str(running.path / TOKENS), "content": ""})
    running.write(IN_SCOPE)
    assert "Fold „Ä“" in json.loads(event("Stop"))["reason"]
