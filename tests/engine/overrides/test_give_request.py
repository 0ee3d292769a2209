"""`activemd ok --request`: a person grants what an agent was refused."""

import shutil
import subprocess

import pytest

from request_support import REASON, TOTAL, asked, carrying, edit, grant, pending, shell, worktree
from support import AGENT, CART, IN_SCOPE, OUT_OF_SCOPE, TITLE, Project, with_settings
from task_command_support import hook


def push(project):
    update = f"refs/heads/work {project.git('rev-parse', 'HEAD')} refs/heads/work {'0' * 40}\n"
    return project.activemd("pre-push", stdin=update, **AGENT)


def with_remote(project):
    project.git("remote", "add", "origin", Project(project.path.parent / "remote").init("--bare").path)
    project.git("push", "-q", "origin", "main")
    return worktree(project, "work")


def test_denied_edits_and_then_one_commit_for_that_branch_alone(project):
    one, two = worktree(project, "one"), worktree(project, "two")
    assert edit(one) and edit(one, "app/[id]/a.js") and edit(two)
    lines = [grant(project, number, GIT_AUTHOR_NAME="Ada") for number in (1, 2)]
    assert "approved-by=Ada" in lines[0]
    assert asked(project) == [(3, "two", "scope", TOTAL)]
    assert not edit(one) and "approved for the branch one" in edit(two)
    grant(project, 3)
    one.stage(OUT_OF_SCOPE | {"app/[id]/a.js": "let a;\n"})
    assert all(line in one.activemd("check", **AGENT).out for line in lines)
    assert one.check(None, carrying(*lines), **AGENT).rules == []
    used = one.commit({}, carrying(*lines))
    assert f"already used by commit {used[:7]}" in edit(one)
    assert not edit(two)


def test_the_grant_waits_for_a_branch_whose_worktree_is_removed(project):
    edit(worktree(project, "work"))
    project.git("worktree", "remove", "../work")
    grant(project, 1)
    assert edit(project)
    project.git("switch", "-q", "work")
    assert not edit(project)


@pytest.mark.parametrize("start", ["-c work", "--detach"])
def test_the_grant_follows_the_work_to_a_new_branch_and_to_no_other(project, start):
    project.git("switch", "-q", *start.split())
    edit(project)
    grant(project, 1)
    assert not edit(project)
    project.git("switch", "-qc", "renamed")
    assert not edit(project)
    project.git("switch", "-q", "main")
    assert edit(project)


def test_commit_all_refused_for_two_rules(blank):
    project = blank.start({"ACTIVE.md": with_settings("Max files: 1")})
    hook(project, "commit-msg", 'activemd check --message-file "$1"')
    agent = worktree(project, "work")
    agent.write(IN_SCOPE | OUT_OF_SCOPE)
    assert agent.run("git", "commit", "-am", TITLE, **AGENT).code == 1
    scope = grant(project, 1)
    assert "approved a part of this" in agent.run("git", "commit", "-am", TITLE, **AGENT).text
    assert asked(project) == [(2, "work", "size")]
    agent.git("commit", "-am", carrying(scope, grant(project, 2)), **AGENT)
    assert asked(project) == []


def test_the_rest_of_a_refused_change_as_it_was_refused(project):
    project.check(IN_SCOPE | OUT_OF_SCOPE, **AGENT)
    project.git("commit", "-qm", TITLE, *IN_SCOPE)
    message = carrying(grant(project, 1))
    assert project.check({TOTAL: "SHIPPING = 1\n"}, message, **AGENT).rules == ["override", "scope"]
    assert project.check(OUT_OF_SCOPE, message, **AGENT).rules == []


def test_a_newer_version_takes_the_place_of_an_outdated_grant(project):
    project.check(OUT_OF_SCOPE, **AGENT)
    outdated = grant(project, 1)
    project.check({TOTAL: "SHIPPING = 1\n"}, **AGENT)
    line, status = grant(project, 2), project.activemd("status").out
    assert line in status and outdated not in status


def test_a_change_with_too_many_files_to_list(project):
    project.check({f"web/{number}.txt": "a\n" for number in range(201)}, **AGENT)
    assert pending(project)[0].content.files is None
    assert project.check(None, carrying(grant(project, 1)), **AGENT).rules == []


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="needs the OpenSSH client")
def test_signed(blank, tmp_path):
    key = tmp_path / "owner"
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", key], check=True)
    approvers = f"Approvers: `{key.with_suffix('.pub').read_text().strip()}`"
    project = blank.start({"ACTIVE.md": with_settings("Override: signed", approvers)})
    agent = worktree(project, "work")
    edit(agent)
    assert "sig=" not in grant(project, 1) and not edit(agent)
    assert "without a signature" in agent.check(OUT_OF_SCOPE, **AGENT).notices
    message = carrying(grant(project, 2, "--key", key))
    assert f"but {TOTAL} has changed since" in str(agent.check({TOTAL: "N = 1\n"}, message, **AGENT).report)
    assert agent.check(OUT_OF_SCOPE, message, **AGENT).rules == []
    agent.commit({}, message)
    assert [each["verified"] for each in agent.judge("audit").report["waived"]] == [True]
    assert asked(project) == [] and edit(agent)


def test_one_push_through_both_hooks(blank):
    project = blank.start({"ACTIVE.md": with_settings("Agent may push: no")})
    agent = with_remote(project)
    agent.commit(IN_SCOPE)
    assert shell(agent, "git push origin work") and push(agent).code == 1
    assert asked(project) == [(1, "work", "push")]
    assert "for the branch work" in grant(project, 1)
    assert shell(project, "git merge work; git push")
    assert not shell(agent, "git push origin work") and push(agent).code == 0
    assert push(agent).code == 1
    assert asked(project) == [(2, "main", "push"), (3, "work", "push")]
    agent.git("push", "-q", "origin", "work")
    assert asked(project) == [(2, "main", "push")]


def test_a_merge_is_asked_for_until_it_is_made(blank):
    project = blank.start({"ACTIVE.md": with_settings("Agent may push: no", "Protected branches: main")})
    worktree(project, "work").commit(IN_SCOPE)
    assert shell(project, "git merge work")
    assert [each.message for each in pending(project)] == ["the contract does not let an agent merge into main"]
    project.git("merge", "work")
    assert asked(project) == []


def test_a_commit_in_a_refused_push(project):
    agent = with_remote(project)
    bad = agent.commit(OUT_OF_SCOPE)
    assert push(agent).code == 1
    agent.commit(IN_SCOPE)
    line = grant(project, 1)
    assert f"@{bad[:12]}" in line and line in push(agent).out
    assert asked(project) == []
    assert agent.check(None, carrying(line), **AGENT).rules == []
    agent.commit({}, carrying(line))
    assert push(agent).code == 0


@pytest.mark.parametrize("is_rewritten", [False, True])
def test_a_commit_that_is_undone_or_rewritten_needs_no_ok(project, is_rewritten):
    agent = with_remote(project)
    agent.commit(OUT_OF_SCOPE)
    push(agent)
    assert asked(project) == [(1, "work", "scope", TOTAL)]
    agent.git("reset", "-q", "HEAD^") if is_rewritten else agent.commit(CART)
    assert asked(project) == []


def test_a_grant_can_be_withdrawn_where_it_was_given(project):
    agent = worktree(project, "work")
    edit(agent)
    grant(project, 1)
    project.activemd("ok", "--withdraw")
    assert "withdrawn" in edit(agent)


def test_what_is_refused(project):
    for path in (TOTAL, "**", "{a,db}", "!a"):
        edit(project, path)
    refusals = {
        "for a person": project.activemd("ok", "--request", 1, *REASON, **AGENT),
        "needs a reason": project.activemd("ok", "--request", 1),
        "placeholder": project.activemd("ok", "--request", 1, "--reason", "<reason>"),
        "no request id": project.activemd("ok", "--request", "²", *REASON),
        "no request 9": project.activemd("ok", "--request", 9, *REASON),
        "leave out scope and --path": project.activemd("ok", "scope", "--request", 1, "--path", "a", *REASON),
        "** is not a path": project.activemd("ok", "--request", 2, *REASON),
        "{a,db} is not a path": project.activemd("ok", "--request", 3, *REASON),
        "!a is not a path": project.activemd("ok", "--request", 4, *REASON),
    }
    grant(project, 1)
    refusals["has been granted"] = project.activemd("ok", "--request", 1, *REASON)
    assert [text for text, done in refusals.items() if (done.code, text in done.err) != (2, True)] == []


def test_the_report_does_not_call_a_granted_path_not_allowed(project):
    assert edit(project)
    project.write({TOTAL: "N = 1\n"})
    assert "not allowed" in project.activemd("report").out
    grant(project, 1)
    assert "not allowed" not in project.activemd("report").out
