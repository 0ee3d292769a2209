"""A whole handoff and a whole goal inside a task."""

import shutil

import pytest

from support import AGENT, IN_SCOPE, OUT_OF_SCOPE, ROOT, Project, approved, checkpoint, hours_ago
from task_support import FOLD, FOLD_CHECKPOINT, PHASES, begin, task_files, task_text, with_tasks

GOAL = "goals/fold/GOAL.md"


def with_stand_in(blank, *allowed):
    example = {name: (ROOT / "examples/handoff" / name).read_text("utf-8") for name in ("ACTIVE.md", "stand_in.py")}
    project = with_tasks(blank, files=example | {"ACTIVE.md": example["ACTIVE.md"] + "- Tasks: agents\n"})
    begin(project, text=task_text(*allowed))
    return project


@pytest.mark.skipif(not shutil.which("python3"), reason="the example's commands name python3")
def test_a_handoff_in_its_own_worktree_keeps_the_task(blank):
    project = with_stand_in(blank, "slugs.py", "test_slugs.py")
    project.commit({FOLD_CHECKPOINT: checkpoint(updated=f"{hours_ago(72):%Y-%m-%d %H:%M}")})
    assert project.activemd("handoff", "new", "accents", "--goal", "Fold accents", "--worktree").code == 0
    assert f"which the task {FOLD} narrows" in project.activemd("handoff", "next", "--dry-run").out
    done = project.activemd("handoff", "next", "--loop")
    assert done.code == 0 and "Handoff accents: done" in done.out, done.text
    assert "the handoff" in Project(project.path.with_name("project-accents")).read(FOLD_CHECKPOINT)
    project.git("merge", "-q", "--no-ff", "--no-edit", "handoff/accents")
    assert project.judge("status").report["task"] == "fold" and project.judge("audit").found == []


@pytest.mark.skipif(not shutil.which("python3"), reason="the example's commands name python3")
def test_a_design_cannot_open_what_the_task_closes(blank):
    project = with_stand_in(blank, "slugs.py")
    project.activemd("handoff", "new", "accents", "--goal", "Fold accents")
    done = project.activemd("handoff", "next", "--loop")
    assert done.code == 1 and f"outside task fold ({FOLD}:6)\n  test_slugs.py" in done.text


def test_a_handoff_needs_a_task_that_holds(blank):
    project = with_tasks(blank)
    project.activemd("handoff", "new", "early")
    project.commit({"ACTIVE.md": project.read("ACTIVE.md") + "- Tasks: agents\n"})
    assert "work needs one (ACTIVE.md:11)" in project.activemd("handoff", "next").err
    assert "work needs one" in project.activemd("handoff", "new", "a", "--worktree").err
    project.write(task_files())
    assert "this task is not committed" in project.activemd("handoff", "new", "a", "--worktree").err
    begin(project, text=PHASES.replace("phase: 1", "phase: done"))
    assert "the task fold is done" in project.activemd("handoff", "new", "a").err


def test_a_goal_runs_to_its_end_in_a_task(blank, editor):
    project = with_tasks(blank, "Tasks: required")
    gate = "\n## Gate order\n1. unit: `grep -q casefold shop/search/tokens.py`\n"
    begin(project, text=task_text(more=gate), message=approved("contract"))
    assert "C1: `grep -q casefold" in project.activemd("goal", "new", "Fold accents", "--id", "fold", **AGENT).out
    assert project.check({GOAL: project.read(GOAL).replace("DRAFT", "ACTIVE")}, **AGENT).found == []
    project.commit({})
    assert project.activemd("goal", "verify").code == 1
    assert project.judge("explain", *OUT_OF_SCOPE).rules == ["scope"]

    agent = editor(project)
    agent.start()
    agent.write(IN_SCOPE)
    assert f"write a checkpoint in {FOLD_CHECKPOINT}" in agent.stop()
    assert project.activemd("goal", "verify").code == project.activemd("goal", "report").code == 0
    project.activemd("log", "folded")
    project.activemd("checkpoint", "--set", "next_action=none")
    assert project.check({GOAL: project.read(GOAL).replace("ACTIVE", "COMPLETE")}, **AGENT).found == []
    project.commit({})
    assert agent.stop() is None
    assert project.judge("audit").found == [] and project.judge("status").report["task"] == "fold"
