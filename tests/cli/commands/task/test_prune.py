import re

import pytest

from activemd.repo import git as plumbing

from server_support import Team
from task_support import FOLD, TYPO, begin, task_files, task_text, with_tasks


def prune(project):
    """Run the command, and then the commands that it prints."""
    done = project.activemd("task", "prune", cwd="shop")
    assert done.code == 0, done.text
    for command in re.findall(r"(?m)^  (git .*)", done.out):
        assert project.run("bash", "-c", command, cwd="shop").code == 0
    return done.out


def test_only_the_files_of_landed_tasks_without_edits_go(blank):
    landed = task_files("old") | task_files("edited") | task_files("noted") | {".tasks/noted/notes.md": "mine\n"}
    shop = with_tasks(blank, files=landed)
    begin(shop)
    shop.stage(TYPO)
    shop.write({".tasks/edited/ACTIVE.md": task_text("**")} | task_files("new"))
    said = prune(shop)
    assert ("edits: edited" in said, ".tasks/noted/notes.md" in said) == (True, True)
    assert sorted(each.name for each in (shop.path / ".tasks").iterdir()) == ["edited", "fold", "new", "noted"]
    assert shop.git("status", "-s").split() == ["M", ".tasks/edited/ACTIVE.md", "A", "README.md", "??", ".tasks/new/"]
    assert shop.judge("audit").found == []


@pytest.mark.parametrize("settings", [(), ("Protected branches: main", "Required trailers: Signed-off-by")])
def test_the_commit_passes_where_tasks_are_required(blank, settings):
    shop = with_tasks(blank, "Tasks: required", *settings, files=task_files())
    team = Team(shop)
    team.publish()
    prune(shop)
    assert (shop.git("status", "-s"), (shop.path / ".tasks").exists()) == ("", False)
    assert shop.git("branch", "--show-current") == ("prune-tasks" if settings else "main")
    assert (shop.judge("audit").found, team.push(shop.git("symbolic-ref", "HEAD")).found) == ([], [])
    assert "nothing to prune" in prune(shop)


def test_without_a_trunk_nothing_has_landed(blank):
    shop = with_tasks(blank, files=task_files())
    shop.git("branch", "-m", "odd")
    assert ("nothing to prune" in prune(shop), shop.git("ls-files", FOLD)) == (True, FOLD)


def test_many_tasks_take_few_git_calls(blank, monkeypatch):
    shop = with_tasks(blank, files={k: v for number in range(100) for k, v in task_files(f"t{number}").items()})
    begin(shop)
    calls, start_git = [], plumbing.start_git
    monkeypatch.setattr(plumbing, "start_git", lambda *args: calls.append(args) or start_git(*args))
    assert "100 landed tasks" in shop.activemd("task", "prune").out
    assert len(calls) < 60
