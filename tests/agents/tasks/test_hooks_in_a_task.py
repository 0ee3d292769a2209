"""The briefing, the edit hook and the stop rule inside a task."""

import pytest

from support import IN_SCOPE, checkpoint
from task_support import FOLD, FOLD_CHECKPOINT, begin, task_files, task_text, with_tasks

GATE = "\n## Gate order\n1. unit: `grep -q casefold shop/search/tokens.py`\n"
STANDING_CHECKPOINT = {"SESSION_CHECKPOINT.md": checkpoint(next_action="Plan the year")}


@pytest.mark.parametrize("host", ["claude", "codex", "gemini", "cursor"])
def test_every_host_is_held_to_the_task(blank, editor, host):
    project = with_tasks(blank, files=STANDING_CHECKPOINT)
    begin(project, text=task_text(more=GATE))
    agent = editor(project, host)
    briefing = agent.start()
    for part in (
        f"to the task fold in {FOLD}",
        "Next action: Fold ß",
        "Change only: shop/search/\nA path must also be allowed by ACTIVE.md: shop/",
        f"Checkpoint ({FOLD_CHECKPOINT})",
        "Built: a start",
        "Goal: Fold accents.",
    ):
        assert part in briefing
    assert "task start" not in briefing and "Plan the year" not in briefing
    assert f"outside task fold ({FOLD}:6)" in agent.edit("shop/cart/total.py") and agent.stop() is None
    agent.write(IN_SCOPE)
    held = agent.stop()
    assert "Next action: Fold ß" in held and "unit: never run" in held and f"Bring {FOLD_CHECKPOINT}" in held
    assert project.activemd("gate", "run").code == 0
    project.activemd("checkpoint", "--set", "next_action=none")
    assert agent.stop() is None


@pytest.mark.parametrize(
    ("settings", "files", "said"),
    [
        ([], {".tasks/notes.md": "Another tool's.\n"}, None),
        (["Tasks: optional"], {}, "Begin each piece of work with `activemd task start NAME --allow PATH...`."),
        ([], task_files(), "Begin each piece of work with"),
        (["Tasks: agents"], {}, "work needs one (ACTIVE.md:10). First ask the user to start a task"),
    ],
)
def test_the_briefing_says_how_to_get_a_task_where_they_are_used(blank, editor, settings, files, said):
    briefing = editor(with_tasks(blank, *settings, files=files)).start()
    assert said in briefing if said else "task start" not in briefing


def test_starting_a_task_is_no_work_and_no_update_of_its_checkpoint(blank, editor):
    project = with_tasks(blank)
    idle, busy = editor(project, conversation="idle"), editor(project, conversation="busy")
    idle.start(), busy.start()
    begin(project)
    assert idle.stop() is None
    busy.write(IN_SCOPE)
    project.commit({})
    assert f"Bring {FOLD_CHECKPOINT} up to date" in busy.stop()
    project.activemd("checkpoint", "--set", "next_action=none")
    project.commit({})
    assert busy.stop() is None


def test_debt_that_another_branch_had_logged_is_not_the_agents(blank, editor):
    project = with_tasks(blank)
    begin(project, text=task_text().replace("| none |", "| ß is lost |"))
    project.git("switch", "-q", "main")
    agent = editor(project)
    agent.start()
    project.git("switch", "-q", "task/fold")
    agent.write(IN_SCOPE)
    project.activemd("checkpoint", "--set", "next_action=Fold ø in tokens.py")
    assert "Next action: Fold ø" in agent.stop()
    project.activemd("log", "half", "--debt", "ø is lost")
    assert agent.stop() is None


def test_an_agent_that_has_set_the_task_done_may_stop(blank, editor):
    project = with_tasks(blank)
    begin(project)
    agent = editor(project)
    agent.start()
    agent.write(IN_SCOPE)
    project.activemd("phase", "done")
    assert agent.stop() is None and "says done. Commit that" in agent.start()
    project.commit({})
    assert "so only bookkeeping may change" in agent.start() and "which is done" in agent.edit("shop/search/a.py")
