"""No edit of a user's file loses another writer's, or leaves something for git to add."""

import itertools
import json
import os
import sys

import pytest

from activemd.cli.setup.hosts import install
from activemd.policy.errors import CannotJudge, Problem
from activemd.repo import files

from goal_support import GOAL, LOG, PROOF, goal, start_goal
from support import CONTRACT, IN_SCOPE, Project

KILLED = (
    "import os, pathlib; from activemd.repo import files; os.replace = lambda *_: os.kill(os.getpid(), 9); "
    "files.update(pathlib.Path.cwd(), 'ACTIVE.md', lambda data: data + b'x')"
)


def with_gates(blank, *gates):
    lines = "".join(f"{number}. {gate}\n" for number, gate in enumerate(gates, 1))
    return blank.start({"ACTIVE.md": CONTRACT.replace("## Next step", f"## Gate order\n{lines}\n## Next step")})


def refusing_hook(project, script):
    project.write({".git/hooks/commit-msg": f"#!/bin/sh\n{script}\nexit 1\n"})
    (project.path / ".git/hooks/commit-msg").chmod(0o755)


def test_commands_at_once_keep_every_edit(project):
    script = "for n in 1 2 3 4 5; do activemd log part-$n & done; "
    script += "for field in deploy baseline last_gate; do activemd checkpoint --set $field=set-here & done; wait"
    assert project.run("sh", "-c", script).err == ""
    assert project.read("ACTIVE.md").count("part-") == 5
    assert project.read("SESSION_CHECKPOINT.md").count("set-here") == 3


def test_a_change_is_made_again_after_an_editors_save(project):
    def change(data):
        if data == CONTRACT.encode():
            project.write({"ACTIVE.md": "half"})
        elif data == b"half":
            project.write({"ACTIVE.md": "saved\n"})
            raise CannotJudge(Problem("unreadable", ""))
        return data + b"ours\n"

    assert files.update(project.path, "ACTIVE.md", change)
    assert project.read("ACTIVE.md") == "saved\nours\n"


def test_a_file_that_keeps_changing_is_left_alone(project, monkeypatch):
    monkeypatch.setattr(files, "_ATTEMPTS", 3)
    saves = itertools.count()
    with pytest.raises(CannotJudge, match="keeps changing"):
        files.update(project.path, "ACTIVE.md", lambda _: project.write({"ACTIVE.md": str(next(saves))}) or b"ours")
    assert project.read("ACTIVE.md") == "2"


@pytest.mark.parametrize("linked", [False, True])
def test_a_killed_edit_leaves_nothing_to_add_and_no_lock(project, tmp_path, linked):
    if linked:
        project.git("worktree", "add", "-q", tmp_path / "other")
        project = Project(tmp_path / "other")
    names = set(os.listdir(project.path))
    assert project.run(sys.executable, "-c", KILLED).code == -9
    assert project.run("git", "add", "-A") == (0, "", "")
    assert project.git("status", "--porcelain") == ""
    assert project.activemd("log", "again").code == 0
    assert set(os.listdir(project.path)) == names


def test_an_edit_writes_nothing_to_the_git_folder(project):
    before = set(project.path.glob(".git/**/*"))
    assert project.activemd("log", "in a sandbox").code == 0
    assert set(project.path.glob(".git/**/*")) == before


@pytest.mark.parametrize("target", ["../outside.md", ".git/notes.md"])
@pytest.mark.parametrize(
    ("link", "command"),
    [("SESSION_CHECKPOINT.md", "checkpoint"), ("ACTIVE.md", "log x"), ("AGENTS.md", "init --host codex")],
)
def test_nothing_is_written_through_a_link_that_leaves(project, target, link, command):
    project.write({target: "mine\n"})
    (project.path / link).unlink(missing_ok=True)
    (project.path / link).symlink_to(target)
    status = project.git("status", "--porcelain")
    done = project.activemd(*command.split())
    assert (done.code, project.read(target), project.git("status", "--porcelain")) == (2, "mine\n", status)
    assert "outside the repository" in done.err


def test_a_contract_that_is_kept_elsewhere_is_edited_there(project):
    project.write({"../ACTIVE.md": CONTRACT})
    assert project.activemd("log", "part-1", "--contract", "../ACTIVE.md").code == 0
    assert project.read("ACTIVE.md") == CONTRACT
    project.write({"ACTIVE.md": None})
    (project.path / "ACTIVE.md").symlink_to("../ACTIVE.md")
    assert project.activemd("log", "part-2").code == 0
    assert project.read("../ACTIVE.md").count("part-") == 2


def test_init_adds_to_a_file_as_it_is_when_it_is_written(blank):
    planned = {file.path: file for file in install.planned_files(blank.path, ["codex"])}["AGENTS.md"]
    assert planned.update(b"Saved since.\n") == b"Saved since.\n\n" + planned.data


def test_a_refused_phase_commit_keeps_what_a_hook_logged(project):
    refusing_hook(project, "activemd log 'by the hook' && sed -i.bak 's/^# ACTIVE/# Now\\n/' ACTIVE.md")
    assert project.run("activemd", "phase", "1", "--commit").code == 2
    text = project.read("ACTIVE.md")
    assert text.startswith(CONTRACT.replace("# ACTIVE", "# Now\n")) and "by the hook" in text


def test_a_refused_phase_commit_keeps_a_later_move(project):
    refusing_hook(project, "activemd phase done")
    assert "edited meanwhile" in project.run("activemd", "phase", "1", "--commit").err
    assert "Current phase: done" in project.read("ACTIVE.md")


def test_a_gate_that_runs_during_itself_keeps_both_logs_and_the_later_evidence(blank):
    inner = "INNER=1 activemd gate run >/dev/null && activemd checkpoint --set deploy=meanwhile >/dev/null"
    project = with_gates(blank, "unit: `sh ../gate.sh`")
    project.write({"../gate.sh": f'echo "run $INNER"\n[ "$INNER" ] && exit\n{inner}\nexit 1\n'})
    assert project.run("activemd", "gate", "run").code == 1
    assert [project.read(f".git/activemd/logs/{name}.log") for name in ("unit", "unit.2")] == ["run \n", "run 1\n"]
    assert project.activemd("gate", "status").code == 0
    assert "meanwhile" in project.read("SESSION_CHECKPOINT.md")


def test_verify_ticks_the_goal_as_it_is_after_the_run(blank):
    project = start_goal(blank)
    before = goal(command="`cp ../edited.md goals/äpfel/GOAL.md`")
    project.commit({GOAL: before, "../edited.md": before.replace("cp ../", "false ../") + "\nA note.\n"})
    assert project.activemd("goal", "verify").code == 1
    text = project.read(GOAL)
    assert "- [ ] C1" in text and "- [x] **C2**" in text and text.endswith("A note.\n")


def test_overlapping_verifies_are_both_logged_in_one_session(blank):
    project = start_goal(blank)
    project.commit(IN_SCOPE | {GOAL: goal(command="`sh ../verify.sh`")})
    project.write({"../verify.sh": f'[ "$INNER" ] || INNER=1 activemd goal verify\n{PROOF}\n'})
    assert project.run("activemd", "goal", "verify").code == 0
    log = json.loads(project.read(LOG))
    assert (len(log["activities"]), len(log["sessions"])) == (2, 2)
