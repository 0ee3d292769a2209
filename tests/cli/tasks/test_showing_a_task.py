"""`status`, `explain`, `doctor` and the Python API inside a task."""

import pytest

from activemd.engine import api

from support import AGENT
from task_support import FOLD, PHASES, begin, edited, standing, task_files, task_text, with_tasks


def rows(project, section, *args):
    return [(row["text"], row["source"]) for row in project.judge("status", *args).report[section]]


def test_status_shows_both_files_with_their_lines(blank):
    project = with_tasks(blank, files={"ACTIVE.md": standing() + "\n## Gate order\n1. lint: `true`\n"})
    assert project.judge("status").report["task"] is None
    more = (
        "\n## Frozen scope\n- `tests/old/`\n\n## Gate order\n1. unit: `false`\n\n## Commit contract\n- Max files: 3\n"
    )
    begin(project, text=PHASES + more)
    assert project.activemd("status").out.startswith(f'{FOLD}: phase 1 "Measure" of task fold\n')
    assert project.judge("status").report["task"] == "fold"
    assert rows(project, "allowed")[0] == ("tests/", f"{FOLD}:7")
    assert rows(project, "allowed", "--phase", "2")[0] == ("shop/search/", f"{FOLD}:9")
    assert rows(project, "standing_allowed")[0] == ("shop/", "ACTIVE.md:7")
    assert rows(project, "frozen") == [("db/", "ACTIVE.md:4"), ("tests/old/", f"{FOLD}:14")]
    assert rows(project, "phases")[0] == ("task fold, 1 Measure (current)", f"{FOLD}:6")
    assert rows(project, "settings")[-1] == ("Max files: 3, for the whole task", f"{FOLD}:20")
    assert [source for _, source in rows(project, "gates")] == ["ACTIVE.md:13", f"{FOLD}:17"]
    assert ("tests/old/", f"{FOLD}:14") in rows(project, "unmatched")
    project.write(edited(project, FOLD, "`README.md`", "`NEWS.md`"))
    assert rows(project, "pending") == [
        ("- Allowed in phase 3: README.md", f"{FOLD}:11"),
        ("+ Allowed in phase 3: NEWS.md", f"{FOLD}:11"),
    ]


def test_status_names_only_the_entries_that_open_nothing(blank):
    project = with_tasks(blank, "Lockfiles: with their manifest")
    begin(project, text=task_text("docs/", "db/001.sql", "**", "shop/new/", "**/*.md", "package-lock.json"))
    assert rows(project, "closed") == [
        ("docs/ (closed by ACTIVE.md:6)", f"{FOLD}:7"),
        ("db/001.sql (closed by ACTIVE.md:4)", f"{FOLD}:8"),
    ]


def test_a_task_that_is_not_committed_is_said_not_to_hold(blank):
    project = with_tasks(blank)
    project.write(task_files())
    assert rows(project, "pending") == [("+ a new task", FOLD)]
    assert f"{FOLD} is not committed, so it does not hold" in project.activemd("doctor").out


def test_a_done_task_allows_only_bookkeeping(blank):
    project = with_tasks(blank)
    begin(project, text=PHASES.replace("phase: 1", "phase: done"))
    assert project.activemd("status").out.startswith(f"{FOLD}:3: task fold is done, so it allows only bookkeeping")
    assert "reopen the task" in project.activemd("explain", "tests/a.py").out


def test_an_agent_gets_the_verdict_of_its_commit(blank, monkeypatch):
    project = with_tasks(blank, "Tasks: agents")
    assert project.judge("explain", "README.md").found == [] and "task start" not in project.activemd("status").out
    assert project.activemd("status").out.startswith("ACTIVE.md: no task is open\n")
    assert project.judge("explain", "README.md", **AGENT).found == [("scope", "README.md")]
    said = project.activemd("status", **AGENT).out
    assert "work needs one (ACTIVE.md:10)" in said and "ask the user to start a task" in said
    monkeypatch.setenv("AI_AGENT", "1")
    assert api.explain("README.md", folder=project.path).exit_code == 1
    assert api.read_contract(folder=project.path).needs_task


def test_explain_names_the_line_that_lets_a_path_pass(blank):
    project = with_tasks(blank, "Every task may change: `NEWS.md`", "Lockfiles: with their manifest")
    begin(project, text=task_text("shop/search/", "package.json"))
    assert project.judge("explain", "shop/search/a.py", "NEWS.md", "yarn.lock").report["notices"] == [
        f"shop/search/a.py may change: `shop/search/` allows it ({FOLD}:7), and so does `shop/` (ACTIVE.md:7)",
        "NEWS.md may change: every task may change `NEWS.md` (ACTIVE.md:10)",
        "yarn.lock may change: it is the lockfile of package.json, which may change (ACTIVE.md:11)",
    ]


@pytest.mark.parametrize(
    ("path", "fix"),
    [
        ("shop/a $b.py", "widen the task: activemd task allow 'shop/a $b.py' --reason '...'"),
        ("shop/cart", "widen the task: activemd task allow shop/cart/ --reason '...'"),
        ("deploy.sh", "ask the contract's owner to allow it"),
        ("db/001.sql", "ask the contract's owner to allow it"),
    ],
)
def test_explain_offers_task_allow_only_where_it_helps(blank, path, fix):
    project = with_tasks(blank)
    begin(project)
    assert [each["fix"] for each in project.judge("explain", path).report["findings"]] == [
        f"leave it as it is, or {fix}"
    ]


def test_explain_and_the_api_take_the_tasks_phase(blank):
    project = with_tasks(blank)
    begin(project, text=PHASES)
    assert project.judge("explain", "README.md").found == [("scope", "README.md")]
    assert project.judge("explain", "README.md", "--phase", "3").found == []
    task = api.read_contract(folder=project.path).task
    assert isinstance(task, api.Task) and (task.name, task.rules.path) == ("fold", FOLD)


def test_doctor_names_the_task_and_reports_an_unreadable_one(blank):
    project = with_tasks(blank, "Tasks: optional")
    assert "no checkpoint" not in project.activemd("doctor").out
    begin(project)
    assert f"ok     {FOLD} is readable: task fold" in project.activemd("doctor").out
    project.write({FOLD: None})
    assert f"fault  in the working copy, {FOLD}: the open task's file is gone" in project.activemd("doctor").out
    project.commit({FOLD: task_text(more="\n## Commit contract\n- Override: anyone\n")})
    assert f"fault  {FOLD}:10: a task's only settings" in project.activemd("doctor").out


def test_asking_for_a_phase_of_a_task_needs_no_marker(blank):
    shop = with_tasks(blank)
    begin(shop, text=PHASES.replace("Current phase: 1\n", ""))
    codes = [
        shop.activemd("explain", "shop/search/a.py", *phase).code for phase in (("--phase", 2), ("--phase", 1), ())
    ]
    assert codes == [0, 1, 2]
