"""The printed commands, run as they stand in a working tree that holds other work."""

import os
import re
import shutil
import subprocess

import pytest

from support import IN_SCOPE, OUT_OF_SCOPE, TITLE, Project, with_settings

(CART,) = OUT_OF_SCOPE
STAGED, UNSTAGED = "tests/staged.py", "shop/search/tokens.py"
needs_proc = pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="needs /proc")


def hooked(project):
    project.write({".git/hooks/commit-msg": '#!/bin/sh\nexec activemd check --message-file "$1"\n'})
    (project.path / ".git/hooks/commit-msg").chmod(0o755)
    return project


def with_other_work(project):
    project.stage({STAGED: "A = 1\n"})
    project.write(IN_SCOPE | OUT_OF_SCOPE)
    return project


def follow(project, *refused, cwd=".", stdin=""):
    """Run a git command that the hook refuses, and then each command that the advice prints."""
    done = project.run("git", *refused, cwd=cwd, stdin=stdin)
    assert done.code, done.text
    line = ""
    for command in re.findall(r"(?m)^(?: |Your message is kept:) ((?:git|activemd) .*)", done.text):
        editor = f"f() {{ printf '\\n%s' '{line}' >> \"$1\"; }}; f"
        command = command.replace("<reason>", "needed for the fix")
        ran = project.run("bash", "-c", command, cwd=cwd, stdin=stdin, GIT_EDITOR=editor)
        assert ran.code == 0, command + ran.text
        line = ran.out
    assert project.judge("audit").rules == []


def committed(project):
    return project.git("show", "--name-only", "--format=").split()


def test_the_approving_commit_takes_nothing_that_is_staged(blank):
    project = hooked(blank.start({"ACTIVE.md": with_settings("Required trailers: Refs")}))
    project.commit({"web/a.js": "let a;\n"})
    before = with_other_work(project).git("status", "--short")
    command = project.activemd("audit").out.partition("  git commit")[2].replace("<reason>", "agreed in review")
    assert project.run("bash", "-c", f"git commit{command}", cwd="shop").code == 0
    assert (project.judge("audit").rules, project.git("status", "--short")) == ([], before)


@pytest.mark.parametrize(
    ("options", "files"),
    [
        (["-a"], [CART, UNSTAGED, STAGED]),
        (["cart/total.py"], [CART]),
        pytest.param(["-i", "cart/total.py"], [CART, STAGED], marks=needs_proc),
        pytest.param(["-p"], [CART, STAGED], marks=needs_proc),
    ],
)
@pytest.mark.parametrize("signed", [False, True])
def test_the_same_files_from_a_subfolder_of_a_linked_worktree(blank, tmp_path, options, files, signed):
    settings = []
    if signed:
        if not shutil.which("ssh-keygen"):
            pytest.skip("needs the OpenSSH client")
        subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
        settings = ["Override: signed", f"Approvers: `{(tmp_path / 'key.pub').read_text().strip()}`"]
        blank.git("config", "user.signingKey", tmp_path / "key")
    hooked(blank.start({"ACTIVE.md": with_settings(*settings)})).git("worktree", "add", "-qbwork", "../it's linked")
    linked = with_other_work(Project(tmp_path / "it's linked"))
    follow(linked, "commit", "-m", TITLE, *options, cwd="shop", stdin="y\nn\n")
    assert committed(linked) == files
    assert (linked.read(UNSTAGED), linked.git("show", f":{STAGED}")) == (IN_SCOPE[UNSTAGED], "A = 1")


def test_an_empty_commit_stays_empty(blank):
    project = with_other_work(hooked(blank.start({"ACTIVE.md": with_settings("Protected branches: main")})))
    follow(project, "commit", "--allow-empty", "--only", "-m", TITLE)
    assert committed(project) == []


@needs_proc
@pytest.mark.parametrize(("options", "count"), [(["--amend", "--no-edit"], "2"), (["-m", TITLE, "-m", "--amend"], "3")])
def test_an_amend_stays_one_and_the_author_is_kept(project, options, count):
    hooked(project).commit(IN_SCOPE)
    project.stage(OUT_OF_SCOPE)
    follow(project, "-c", "alias.ci=commit", "ci", "--author", "Zoë O'N <z@example.invalid>", *options)
    assert (project.git("rev-list", "--count", "HEAD"), project.git("log", "-1", "--format=%an")) == (count, "Zoë O'N")


def test_a_merge(project):
    project.git("switch", "-qc", "other")
    project.commit({"NEWS.md": "theirs\n"})
    project.git("switch", "-q", "main")
    hooked(project).commit({"NEWS.md": "ours\n"})
    project.run("git", "merge", "other")
    project.stage({"NEWS.md": "both\n"} | OUT_OF_SCOPE)
    project.write(IN_SCOPE)
    follow(project, "-c", "core.editor=true", "merge", "--continue", cwd="shop")
    assert (len(project.git("log", "-1", "--format=%p").split()), project.git("diff", "--name-only")) == (2, UNSTAGED)
    assert "Conflicts" not in project.git("log", "-1", "--format=%B")


def test_an_ok_is_asked_for_beside_a_required_trailer(blank):
    project = blank.start({"ACTIVE.md": with_settings("Required trailers: Agent-Id")})
    project.stage(OUT_OF_SCOPE)
    done = project.activemd("check", "--message-file", project.message_file(f"{TITLE}\n\nAgent-Id: a1\n"))
    assert "(in one paragraph with Agent-Id)" in done.out


@pytest.mark.parametrize(("path", "warns"), [("db/.env", True), ("elsewhere.txt", False)])
def test_an_audit_says_that_undoing_keeps_a_frozen_file_in_the_history(project, path, warns):
    project.commit({path: "KEY=1\n"})
    assert ("rewrite that commit" in project.activemd("audit", "HEAD").out) == warns
