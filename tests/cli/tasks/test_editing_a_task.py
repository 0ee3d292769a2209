"""`log`, `phase` and `checkpoint` inside a task."""

import pytest

from support import AGENT, checkpoint
from task_support import FOLD, FOLD_CHECKPOINT, PHASES, begin, standing, task_files, with_tasks


def changed(project):
    return sorted(line.split()[-1] for line in project.git("status", "--porcelain", "-uall").splitlines())


@pytest.mark.parametrize("edit", [{}, {"ACTIVE.md": "# ACTIVE\n"}, {"ACTIVE.md": None}])
def test_only_the_open_tasks_files_are_edited(blank, edit):
    project = with_tasks(blank, files={"SESSION_CHECKPOINT.md": checkpoint()})
    begin(project, text=PHASES)
    project.write(edit)
    assert project.activemd("log", "a benchmark").out == f"Added a row to the status log of {FOLD}.\n"
    assert project.activemd("phase", "2").code == 0
    assert project.activemd("checkpoint", "--set", "next_action=Fold ø").code == 0
    assert changed(project) == [FOLD, FOLD_CHECKPOINT, *edit]
    assert "Current phase: 2" in project.read(FOLD) and "Fold ø" in project.read(FOLD_CHECKPOINT)


def test_an_unreadable_task_can_still_be_edited(blank):
    project = with_tasks(blank)
    begin(project, text=PHASES)
    project.commit({FOLD: PHASES.replace("phase: 1", "phase: 9")})
    assert project.activemd("checkpoint").code == project.activemd("log", "a slip").code == 0
    assert project.activemd("phase", "1").code == 0
    assert changed(project) == [FOLD, FOLD_CHECKPOINT]


def test_a_task_that_is_gone_is_an_error(blank):
    project = with_tasks(blank)
    begin(project)
    project.write({FOLD: None})
    done = project.activemd("log", "a benchmark")
    assert done.code == 2 and f"{FOLD}: the open task's file is gone" in done.text
    assert changed(project) == [FOLD]


def test_a_task_without_a_checkpoint_gets_one(blank):
    project = with_tasks(blank, files={"SESSION_CHECKPOINT.md": checkpoint()})
    project.git("switch", "-qc", "task/fold")
    project.commit({FOLD: PHASES})
    assert project.activemd("checkpoint", "--set", "next_action=Measure the misses").code == 0
    assert changed(project) == [FOLD_CHECKPOINT]


def test_outside_a_task_no_standing_checkpoint_begins_by_accident(blank):
    project = with_tasks(blank, "Tasks: optional")
    done = project.activemd("checkpoint")
    assert done.code == 2 and "activemd task start" in done.err and changed(project) == []
    assert "no task is open here, so that began a log in ACTIVE.md" in project.activemd("log", "a typo").out
    assert "note" not in project.activemd("log", "another").out
    project.write({"ACTIVE.md": standing("Tasks: optional", "Checkpoint: SESSION_CHECKPOINT.md")})
    assert project.activemd("checkpoint").code == 0


def test_a_landed_task_is_not_edited(blank):
    project = with_tasks(blank, files={"SESSION_CHECKPOINT.md": checkpoint()} | task_files())
    assert project.activemd("log", "a typo").code == project.activemd("checkpoint").code == 0
    assert changed(project) == ["ACTIVE.md", "SESSION_CHECKPOINT.md"]


@pytest.mark.parametrize("text", [None, PHASES])
def test_done_asks_for_no_ok(blank, text):
    project = with_tasks(blank)
    begin(project, text=text)
    assert "is for a person" in project.activemd("phase", "2", "--commit", **AGENT).err
    said = project.activemd("phase", "done", **AGENT).out
    assert "needs no OK" in said and "Ask the user" not in said
    assert project.check({FOLD: project.read(FOLD)}, **AGENT).found == []


def test_phase_says_when_it_has_moved_the_standing_contract(blank):
    assert "note: no task is open here" in with_tasks(blank, "Tasks: optional").activemd("phase", "done").out


def test_an_agent_commits_done_but_gets_no_ok_that_way(blank):
    project = with_tasks(blank)
    start = begin(project)
    assert project.activemd("phase", "done", "--commit", "-m", "a title that does not fit", **AGENT).code == 2
    assert project.git("rev-parse", "HEAD") == start and changed(project) == []
    assert project.activemd("phase", "done", "--commit", **AGENT).code == 0
    assert "User-OK" not in project.git("log", "-1") and project.judge("status").report["done"]


def test_the_standing_contract_lets_gates_advance_a_task(blank):
    project = with_tasks(
        blank, files={"ACTIVE.md": standing("Phase advance: gates") + "\n## Gate order\n1. a: `true`\n"}
    )
    begin(project, text=PHASES + "\n## Gate order\n1. b: `test -d shop`\n")
    assert "with green gates or an OK" in project.activemd("phase", "2", **AGENT).out
    assert project.activemd("gate", "run", "a").code == 0
    assert project.check({FOLD: project.read(FOLD)}, **AGENT).found == [("contract", FOLD)]
    ran = project.activemd("gate", "run")
    assert (ran.code, ran.out.splitlines()[-1]) == (0, f"Updated last_gate in {FOLD_CHECKPOINT}.")
    assert project.check({FOLD: project.read(FOLD)}, **AGENT).found == []
