"""Gates and their evidence inside a task."""

from support import IN_SCOPE, Project, checkpoint
from task_support import FOLD, FOLD_CHECKPOINT, begin, edited, standing, task_files, task_text, with_tasks

UNIT = "\n## Gate order\n1. unit: `grep -q casefold shop/search/tokens.py`\n"


def gated(blank, *settings, task=None):
    contract = standing("Gates before commit: unit", *settings) + "\n## Gate order\n1. unit: `true`\n"
    project = with_tasks(blank, files={"ACTIVE.md": contract, "SESSION_CHECKPOINT.md": checkpoint()})
    begin(project, text=task or task_text(more=UNIT))
    return project


def test_a_name_that_both_use_means_both_gates(blank):
    project = gated(blank)
    assert project.activemd("gate", "run", "unit").code == 1
    assert "unit: green, unit (task): red" in project.read(FOLD_CHECKPOINT)
    assert project.git("status", "--porcelain") == f"M {FOLD_CHECKPOINT}"
    assert project.check(IN_SCOPE).rules == ["gate"]
    assert project.activemd("gate", "run", "unit").code == 0 and project.check(IN_SCOPE).found == []


def test_the_standing_checkpoint_gets_no_result_from_a_task(blank):
    project = gated(blank)
    project.commit({FOLD_CHECKPOINT: None} | IN_SCOPE)
    assert project.activemd("gate", "run").code == 0 and project.git("status", "--porcelain") == ""


def test_only_a_committed_tasks_commands_run(blank):
    project = gated(blank)
    project.stage(edited(project, FOLD, "grep -q", "touch ran") | task_files("new", task_text(more=UNIT)))
    assert f"the edited gates in {FOLD} do not count" in project.activemd("gate", "run").out
    assert not (project.path / "ran").exists()


def test_the_files_of_tasks_leave_evidence_green_in_this_worktree_only(blank, tmp_path):
    project = gated(blank)
    project.commit(IN_SCOPE)
    project.activemd("gate", "run")
    project.activemd("log", "folded")
    project.commit({})
    project.git("switch", "-q", "main")
    project.commit(task_files("other"))
    project.git("switch", "-q", "task/fold")
    project.git("merge", "-q", "--no-edit", "main")
    assert project.activemd("gate", "status").code == 0
    project.git("worktree", "add", "-q", "--detach", tmp_path / "second")
    assert "unit (task): never run" in Project(tmp_path / "second").activemd("gate", "status").out


def test_the_tasks_log_names_the_open_debt(blank):
    project = gated(blank)
    project.activemd("log", "half", "--debt", "ß is lost")
    verdict = project.check(IN_SCOPE)
    assert verdict.found == [] and "ß is lost" in verdict.notices


def test_a_lockfile_that_comes_along_is_work(blank):
    project = gated(blank, "Lockfiles: with their manifest", task=task_text("package.json"))
    project.stage({"package.json": "{}\n"})
    project.write({"yarn.lock": "left-pad\n"})
    assert project.activemd("gate", "run").code == 0
    assert project.check().rules == ["gate"]
    assert project.check({"yarn.lock": "left-pad\n"}).found == []
