"""The commands that go through GitPython, on real repositories of both hash formats."""

import json
import sys

import pytest

from activemd.policy.errors import CannotJudge
from activemd.repo import porcelain
from activemd.repo.git import Git

from support import IN_SCOPE, OUT_OF_SCOPE, TITLE, Project
from task_command_support import hook


@pytest.fixture(params=["sha1", "sha256"])
def project(request, tmp_path):
    return Project(tmp_path / "Läden $HOME").init(f"--object-format={request.param}").start()


@pytest.fixture
def git(project):
    with Git(project.path / "shop") as opened:
        yield opened


def test_worktrees_are_added_and_listed(project, git, tmp_path):
    porcelain.add_worktree(git, tmp_path / "zwei ä", "work/ä")
    project.git("worktree", "add", "--detach", tmp_path / "detached")
    assert porcelain.worktrees(git) == [(project.path, "main"), (tmp_path / "zwei ä", "work/ä")]


def test_a_failure_has_gits_own_words(git, tmp_path):
    with pytest.raises(CannotJudge, match=r"^git worktree failed: fatal: a branch named 'main' already exists$"):
        porcelain.add_worktree(git, tmp_path / "other", "main")


def test_a_commit_is_made_and_taken_back_with_its_files_kept(project, git):
    start = project.git("rev-parse", "HEAD")
    project.write(IN_SCOPE | {"new.txt": "new\n"})
    assert porcelain.commit_all(git, f"{TITLE}\n\n# kept\n") is None
    assert (project.git("log", "-1", "--format=%B"), project.git("status", "-s")) == (f"{TITLE}\n\n# kept", "")
    porcelain.move_branch(git, start)
    assert project.git("status", "-s").splitlines() == ["A  new.txt", "M  shop/search/tokens.py"]


def test_a_hook_gets_the_users_locale_and_its_refusal_is_returned(project, git, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    hook(project, "pre-commit", 'echo "refused in $LC_ALL"; exit 1')
    project.write(IN_SCOPE)
    assert porcelain.commit_all(git, TITLE) == "refused in C.UTF-8\n"


def test_config_is_read_with_its_scope(project, git):
    assert (porcelain.hooks_path(git), porcelain.signing_key(git)) == (None, "")
    project.git("config", "core.hooksPath", "")
    project.git("config", "--global", "user.signingKey", "/keys/mine.pub")
    assert (porcelain.hooks_path(git), porcelain.signing_key(git)) == (("local", ""), "/keys/mine.pub")


@pytest.mark.parametrize(
    ("command", "loads"),
    [("check", False), ("hook", False), ("audit", False), ("agent-hook", False), ("pre-push", False), ("doctor", True)],
)
def test_only_a_persons_command_loads_gitpython(blank, command, loads):
    project = blank.start()
    project.stage(OUT_OF_SCOPE)
    call = {"hook_event_name": "PreToolUse", "cwd": str(project.path), "tool_name": "Write"}
    stdin = json.dumps(call | {"tool_input": {"file_path": "db/2.sql"}}) if command == "agent-hook" else ""
    code = f"import sys; from activemd.cli.main import main; main([{command!r}]); print('git' in sys.modules)"
    assert project.run(sys.executable, "-c", code, stdin=stdin).out.splitlines()[-1] == str(loads)
