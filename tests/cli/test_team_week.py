"""A team's week through real pre-commit and a guarded server. It needs one OK, and meets no conflict."""

import re

from activemd.policy.task_files import task_branch

from request_support import TOTAL, edit
from server_support import Team
from support import AGENT, IN_SCOPE, OUT_OF_SCOPE, Project
from task_support import TYPO, standing

SETTINGS = ("Tasks: optional", "Every task may change: `NEWS.md`", "Lockfiles: with their manifest")


def do(project, *args, **env):
    done = project.run("activemd", *args, **env)
    assert done.code == 0, done.text
    return done.out


def start(project, name, *allowed, **env):
    do(project, "task", "start", name, "--goal", f"Finish {name}", "--worktree", "--allow", *allowed, **env)
    listed = project.git("worktree", "list", "--porcelain")
    return Project(re.search(rf"worktree (.*)\nHEAD \w+\nbranch refs/heads/{task_branch(name)}\b", listed)[1])


def work(agent, files, title):
    """One step of an agent, with its bookkeeping."""
    assert [path for path in files if edit(agent, path)] == []
    agent.write(files)
    assert agent.activemd("log", "--built", title, "--debt", "none", **AGENT).code == 0
    assert agent.activemd("checkpoint", "--set", f"next_action=Review {next(iter(files))}", **AGENT).code == 0
    agent.git("add", "-A")
    return agent.run("git", "commit", "-qm", title, **AGENT)


def push(project, **env):
    project.git("push", "-qf", "origin", "HEAD", **env)


def rows(project):
    return {row["branch"]: row for row in project.judge("report").report["branches"]}


def test_a_week_needs_one_ok(blank, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    files = {"package.json": "{}\n", "package-lock.json": "{}\n", "README.md": "A shpo.\n"}
    main = blank.start(files | {"ACTIVE.md": standing(*SETTINGS), "SESSION_CHECKPOINT.md": None})
    do(main, "init")
    main.git("add", "-A")
    main.git("commit", "-qm", "chore(shop): hold agents to the contract")
    server, monday = Team(main).server, main.git("rev-parse", "HEAD")
    push(main)
    server.write({"hooks/pre-receive": "#!/bin/sh\nexec activemd pre-receive\n"})
    (server.path / "hooks/pre-receive").chmod(0o755)

    # Three tasks in three worktrees. A person stacks the third on the first.
    fold, bump = start(main, "fold", "shop/search/", **AGENT), start(main, "bump", "package.json", **AGENT)
    assert work(fold, IN_SCOPE | {"NEWS.md": "Accents are folded.\n"}, "fix(search): fold case").code == 0
    tests = start(fold, "tests", "tests/")
    assert work(tests, {"tests/test_fold.py": "CASES = 1\n"}, "test(search): cover folding").code == 0
    assert work(bump, {"package.json": "[1]\n", "package-lock.json": "[1]\n"}, "build(deps): bump").code == 0
    push(bump, **AGENT)

    main.write(TYPO)
    main.git("commit", "-qam", "docs(readme): fix a typo")
    push(main)

    # The one real decision.
    assert "outside task fold" in edit(fold, TOTAL)
    (request,) = [each for row in rows(main).values() for each in row["requests"]]
    do(main, "ok", "--request", request["id"], "--reason", "the cart shows search results")
    (line,) = re.findall(r"User-OK: .*", work(fold, OUT_OF_SCOPE, "feat(cart): show results").text)
    fold.git("commit", "-qm", f"feat(cart): show results\n\n{line}", **AGENT)
    push(fold, **AGENT)
    assert {(row["verdict"], len(row["requests"])) for row in rows(main).values()} == {("kept", 0)}

    # A merge, a rebase and a squash. A conflict would fail its command.
    main.git("merge", "-q", "--no-ff", "--no-edit", "task/fold")
    push(main)
    tests.git("rebase", "-q", "main", **AGENT)
    do(tests, "phase", "done", "--commit", **AGENT)
    push(tests, **AGENT)
    main.git("merge", "-q", "--ff-only", "task/tests")
    bump.git("merge", "-q", "--no-edit", "origin/main", **AGENT)
    main.git("merge", "-q", "--squash", "task/bump")
    main.git("commit", "-qm", "build(deps): bump")
    do(main, "task", "prune")
    main.git("commit", "-qm", "chore(tasks): prune")
    push(main)

    assert server.git("ls-tree", "--name-only", "main", ".tasks") == ""
    assert server.git("show", "main:package-lock.json") == "[1]"
    week = main.judge("audit", f"{monday}..main")
    assert week.found == []
    # `task start` has written the other one by itself, for the stacked task.
    assert sorted(re.findall(r"User-OK: (\w+)", main.git("log", "--format=%B"))) == ["contract", "scope"]
