"""`log`, `phase` and `checkpoint` inside a task."""

import pytest

from support import checkpoint
from task_support import FOLD, FOLD_CHECKPOINT, PHASES, begin, with_tasks


def changed(project):
    return sorted(line.split()[-1] for line in project.git("status", "--porcelain", "-uall").splitlines())


@pytest.mark.parametrize("standing", [{}, {"ACTIVE.md": "# ACTIVE\n"}, {"ACTIVE.md": None}])
def test_only_the_open_tasks_files_are_edited(blank, standing):
    project = with_tasks(blank, files={"SESSION_CHECKPOINT.md": checkpoint()})
    begin(project, text=PHASES)
    project.write(standing)
    assert project.activemd("log", "a benchmark").out == f"Added a row to the status log of {FOLD}.\n"
    assert project.activemd("phase", "2").code == 0
    assert project.activemd("checkpoint", "--set", "next_action=Fold ø").code == 0
    assert changed(project) == [FOLD, FOLD_CHECKPOINT, *standing]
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
