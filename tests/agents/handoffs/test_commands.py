"""`activemd handoff`, with scripts in the place of the three CLIs."""

import os
from pathlib import Path

import pytest

from stand_in_support import DESIGN, IMPLEMENT, moves, opened, status
from support import AGENT, Project, checkpoint, hours_ago, with_settings
from task_command_support import hook

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins are shell scripts")


def test_from_design_to_done_through_one_round_of_fixes(project, tools):
    start = project.git("rev-parse", "main")
    done = opened(project, "--worktree", "--goal", "$(echo > owned) `echo > owned`").activemd(
        "handoff", "next", "--loop"
    )
    assert done.code == 0 and "äpfel-finden: done" in done.out, done.text
    worktree = Project(project.path.with_name("project-äpfel-finden"))
    assert moves(worktree) == [
        "open",
        "design to design-review",
        "design-review to implement",
        "implement to impl-review",
        "impl-review to fixes",
        "fixes to impl-review",
        "impl-review to done",
    ]
    codex, agent = "codex exec --sandbox workspace-write", "agent -p --trust --sandbox enabled --output-format text"
    claude = "claude -p --permission-mode acceptEdits --max-turns 30 --max-budget-usd 5 --output-format text"
    assert (tools() / "calls").read_text("utf-8").splitlines() == [codex, claude, agent, claude, agent, claude]
    assert worktree.judge("audit").found == []
    assert worktree.git("status", "--porcelain") == "" and not (worktree.path / "owned").exists()
    assert project.git("rev-parse", "main") == start


def test_one_step_without_loop_and_none_in_a_dry_run(project, tools):
    done = opened(project).activemd("handoff", "next", "--dry-run", cwd="shop")
    assert done.code == 0 and "Would run: codex exec --sandbox workspace-write PROMPT" in done.out
    assert moves(project) == [] and not (tools() / "calls").exists()
    assert project.activemd("handoff", "next", cwd="shop").code == 0
    assert status(project) == "design-review"
    assert "the Design lists: shop/search/tokens.py" in project.activemd("handoff", "status").out


@pytest.mark.parametrize(
    ("script", "options", "said", "left"),
    [
        (f"{DESIGN}; exit 3", (), "codex exit 3", ["docs/"]),
        (f"{DESIGN}; exec sleep 60", ("--timeout", "1"), "codex timed out", ["docs/"]),
        ("true", (), "no progress", []),
        (f"{DESIGN}; echo 'N = 1' > shop/search/new.py", (), "off limits", ["docs/", "shop/"]),
        ("move implement cursor", (), "is not in the table", ["docs/"]),
        ("move wat cursor", (), '"wat" is not a status', ["docs/"]),
        ("git switch -qc other", (), "left the branch main", []),
    ],
)
def test_a_bad_step_stops_the_loop_and_keeps_its_work(project, tools, script, options, said, left):
    tools(codex=script)
    done = opened(project).activemd("handoff", "next", "--loop", *options)
    assert done.code == 1 and said in done.text, done.text
    assert moves(project) == ["open"]
    assert [line[3:8] for line in project.run("git", "status", "--porcelain", "-z").out.split("\0")[:-1]] == left


def test_a_step_cannot_approve_itself_by_committing(project, tools):
    commit = "git commit -qam 'docs: go on' -m 'User-OK: all - nobody else is here'"
    tools(codex=f"{DESIGN}; {commit}; move implement cursor; {commit}")
    opened(project)
    for _ in range(2):
        done = project.activemd("handoff", "next", "--loop")
        assert done.code == 1 and "from design to implement is not in the table" in done.out
        assert moves(project) == ["open"] and status(project) == "design"


def test_a_step_may_commit_its_one_move_and_runs_as_an_agent(project, tools):
    tools(codex=f'[ -n "$AI_AGENT" ] || exit 9; {DESIGN}; git commit -qam "docs: designed"')
    assert opened(project).activemd("handoff", "next").code == 0
    assert moves(project) == ["open", "designed"]
    assert project.activemd("handoff", "next", ACTIVEMD_HANDOFF_STEP="design", **AGENT).code == 2


def test_a_missing_cli_names_the_setting(project, tools):
    (tools() / "claude").unlink()
    done = opened(project).activemd("handoff", "next", "--loop")
    assert done.code == 2 and "needs claude" in done.err and "Handoff review command" in done.err
    assert status(project) == "design-review"


def test_the_committed_contract_replaces_commands_and_limits_rounds(blank, tools):
    tools(critic="edit 's/^Blocking:.*/Blocking: too plain/'; move design codex")
    project = blank.start({"ACTIVE.md": with_settings("Handoff review command: `critic 'a b'`", "Handoff rounds: 3")})
    done = opened(project).activemd("handoff", "next", "--loop")
    assert done.code == 1 and "the limit of 3 rounds" in done.out
    assert (tools() / "calls").read_text("utf-8").splitlines()[1] == "critic a b"
    project.write({"ACTIVE.md": with_settings("Handoff review command: `codex`")})
    assert project.activemd("handoff", "next").code == 1
    assert len((tools() / "calls").read_text("utf-8").splitlines()) == 3


def test_blocked_human_ends_the_loop(project, tools):
    tools(codex="move blocked-human Zoë")
    done = opened(project).activemd("handoff", "next", "--loop")
    assert done.code == 0 and "blocked-human, with Zoë" in done.out


def test_other_work_is_never_swept_into_a_step(project, tools):
    opened(project).write({"shop/search/mine.py": "N = 1\n"})
    done = project.activemd("handoff", "next")
    assert done.code == 1 and "shop/search/mine.py" in done.out and moves(project) == []


def test_a_hook_that_refuses_is_heard(project, tools):
    hook(opened(project), "pre-commit", "echo 'lint says nö'; exit 1")
    done = project.activemd("handoff", "next")
    assert done.code == 1 and "lint says nö" in done.out and moves(project) == []


def test_a_ticket_comes_from_the_user_and_an_old_checkpoint_is_refreshed(blank, tools):
    contract = with_settings().replace("<type>(<scope>): <summary>", "<ticket>: <summary>")
    old = checkpoint(updated=f"{hours_ago(90):%Y-%m-%d %H:%M}")
    project = opened(blank.start({"ACTIVE.md": contract, "SESSION_CHECKPOINT.md": old}))
    assert "--message" in project.activemd("handoff", "next").err
    assert project.activemd("handoff", "next", "--loop", "--message", "SHOP-7: fold").code == 0
    assert "handoff" in project.read("SESSION_CHECKPOINT.md") and project.judge("audit").found == []


def test_no_step_runs_where_the_contract_does_not_apply(blank, tools):
    done = opened(blank.start({"ACTIVE.md": with_settings("Branches: `main`")}), "--worktree").activemd(
        "handoff", "next"
    )
    assert done.code == 2 and "does not apply" in done.err and not (tools() / "calls").exists()


def test_new_overwrites_nothing(project):
    (file,) = Path(opened(project).path, "docs/handoffs").iterdir()
    file.write_bytes(mine := file.read_bytes() + b"- mine\n")
    assert "exists already" in project.activemd("handoff", "new", "äpfel finden").err
    assert f"{file.name}:7" in project.activemd("handoff", "new", "birnen").err
    assert project.activemd("handoff", "new", "../").code == 2
    assert list(file.parent.iterdir()) == [file] and file.read_bytes() == mine


def test_git_sees_a_trailer_that_was_given_right_below_the_title(blank, tools):
    project = opened(blank.start({"ACTIVE.md": with_settings("Required trailers: Refs")}))
    done = project.activemd("handoff", "next", "--message", "docs(search): design it\nRefs: 7")
    assert (done.code, project.git("log", "-1", "--format=%(trailers)")) == (0, "Refs: 7"), done.text


def test_every_command_works_with_no_contract(blank, tools):
    project = blank.start({"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None})
    assert "No handoff is active" in project.activemd("handoff", "status").out
    assert "no handoff is active" in project.activemd("handoff", "next").err
    assert status(opened(project, "--worktree")) == "design"
    tools(agent=IMPLEMENT.replace("ä", "ß"))
    done = project.activemd("handoff", "next", "--loop")
    assert done.code == 0 and "äpfel-finden: done" in done.out and "nothing is run" in done.out, done.text
    assert Project(project.path.with_name("project-äpfel-finden")).judge("audit").found == []
