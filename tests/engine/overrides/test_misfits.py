"""An approval that no longer fits says why. An edit of a task's checkpoint does not outdate one."""

import json
import shutil
import subprocess

import pytest

from activemd.engine.overrides.trailers import files_of
from activemd.policy.discovery import is_checkpoint
from activemd.policy.ok import Content, Ok, bound_files, statement_for
from activemd.repo import signing
from activemd.repo.git import Git

from request_support import TOTAL, carrying, cursor_shell, edit, ok, worktree
from support import AGENT, CART, IN_SCOPE, OUT_OF_SCOPE, TITLE, approved, with_settings

TASK_CHECKPOINT = ".tasks/pool/SESSION_CHECKPOINT.md"


def said(project, message=TITLE, files=None):
    return json.dumps(project.check(files, message, **AGENT).report, ensure_ascii=False)


def test_the_files_that_differ_are_named_whatever_the_message_says(project):
    project.stage(IN_SCOPE | OUT_OF_SCOPE)
    message = ok(project, "scope")
    project.git("checkout", "HEAD", *IN_SCOPE)
    project.stage({TOTAL: "N = 1\n", "NEWS.md": "new\n"})
    why = f"approved, but NEWS.md (added), {TOTAL}, shop/search/tokens.py (dropped) have changed since"
    assert [said(project, each).count(why) for each in (message, TITLE, approved("scope"))] == [1, 1, 1]
    assert why in cursor_shell(project, f"git commit -m '{TITLE}'")
    assert "not for more edits" in edit(project)


def test_a_grant_without_a_file_list(project):
    project.stage(OUT_OF_SCOPE)
    message = ok(project, "scope")
    [record] = json.loads(project.read(".git/activemd/approvals.json"))["grants"]
    released = {name: record[name] for name in ("line", "digest", "tips")}
    project.write({".git/activemd/approvals.json": json.dumps({"version": 1, "grants": [released]})})
    assert project.check(None, message, **AGENT).rules == []
    assert "some of the files have changed since" in said(project, message, IN_SCOPE)


def test_another_worktree(project):
    message, agent = ok(project, "--path", TOTAL), worktree(project, "work")
    answers = said(agent, message, OUT_OF_SCOPE), said(agent), edit(agent)
    assert all(f"approved in another worktree ({project.path})" in each for each in answers)


def test_other_paths_rules_and_commits(project):
    message = ok(project, "--path", "web")
    assert "approved for other paths: web" in said(project, message, OUT_OF_SCOPE)
    assert "approved for other paths: web" in edit(project)
    assert "approved for other rules: scope" in said(project, message.replace("scope", "all"))
    assert "approved for other rules: scope" in said(project, TITLE, CART | {"web/a.py": "# TODO: write it\n"})
    first, second = project.commit({}), project.commit(IN_SCOPE)
    message = ok(project, "scope", f"@{first}")
    assert f"approved for the commit {first[:7]}" in said(project, message.replace(first[:12], second[:12]))


def test_used_or_withdrawn_even_after_later_approvals(project):
    project.stage(OUT_OF_SCOPE)
    message = ok(project, "scope")
    used = project.commit({}, message)
    project.activemd("ok", "--path", "web", "--reason", "another matter")
    project.activemd("ok", "--withdraw")
    assert f"already used by commit {used[:7]}" in said(project, message, {TOTAL: "N = 1\n"})
    assert "withdrawn" in edit(project, "web/a.js")
    assert "no person has approved it" in said(project, approved("scope"))


@pytest.mark.parametrize(("path", "is_free"), [(TASK_CHECKPOINT, True), (".tasks/a/b/SESSION_CHECKPOINT.md", False)])
def test_a_tasks_checkpoint_is_left_out_of_grants_and_names(project, path, is_free):
    project.commit({path: "one\n"})
    project.stage(OUT_OF_SCOPE)
    assert (project.check({path: "two\n"}, ok(project, "scope"), **AGENT).rules == []) == is_free
    project.commit({})
    before = ok(project, "scope", "@HEAD").partition("change=")[2]
    project.write({path: "three\n"})
    project.git("commit", "-qa", "--amend", "--no-edit")
    assert (ok(project, "scope", "@HEAD").partition("change=")[2] == before) == is_free


def test_an_older_name_that_counted_a_tasks_checkpoint(project):
    project.commit({TASK_CHECKPOINT: "one\n"})
    project.git("switch", "-qc", "work")
    project.commit(OUT_OF_SCOPE | {TASK_CHECKPOINT: "two\n"})
    project.commit({}, carrying("User-OK: scope @1234567 - agreed on Monday change=38eaeef7ad59f4e6cf78dff9"))
    assert project.judge("audit").rules == []


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs the OpenSSH client")
def test_an_older_signature_that_counted_a_tasks_checkpoint(blank, tmp_path):
    key = tmp_path / "owner"
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", key], check=True)
    public = key.with_suffix(".pub").read_text().strip()
    contract = with_settings("Override: signed", f"Approvers: `{public}`")
    project = blank.start({"ACTIVE.md": contract, TASK_CHECKPOINT: "one\n"})
    project.git("switch", "-qc", "work")
    commit, given = project.commit(OUT_OF_SCOPE | {TASK_CHECKPOINT: "two\n"}), Ok(("scope",), "agreed on Monday")
    with Git(project.path) as git:
        statement = statement_for(given, Content.of(bound_files(given, files_of(git, commit), is_checkpoint)))
        line = given._replace(signature=signing.sign(git, statement, [public], str(key))).line("User-OK")
    project.git("commit", "-q", "--amend", "-m", carrying(line))
    assert project.judge("audit").rules == []
