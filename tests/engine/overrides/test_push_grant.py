"""`Agent may push: no` at pre-push, alone and behind the editor hook, with real pushes."""

import json
import os

import pytest

from support import AGENT, CONTRACT, IN_SCOPE, OUT_OF_SCOPE, Project, with_settings
from task_command_support import hook

NO_PUSH = with_settings("Agent may push: no", "Protected branches: main")
CONFIG = "repos:\n- repo: local\n  hooks:\n" + "".join(
    f"  - {{id: {name}, name: {name}, entry: activemd hook --only {name}, language: system, always_run: true}}\n"
    for name in ("todo", "scope", "title")
)


@pytest.fixture
def work(blank, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    blank.start({"ACTIVE.md": NO_PUSH, ".pre-commit-config.yaml": CONFIG})
    blank.git("remote", "add", "origin", Project(tmp_path / "server.git").init("--bare").path)
    blank.git("switch", "-qc", "work")
    blank.git("push", "-qu", "origin", "main", "work")
    hook(blank, "pre-push", 'exec activemd pre-push "$@"')
    return blank


def editor_allows(project, command):
    call = {"hook_event_name": "PreToolUse", "session_id": "1", "cwd": str(project.path), "tool_name": "Bash"}
    return not project.activemd("agent-hook", stdin=json.dumps(call | {"tool_input": {"command": command}})).out


def pushes(project, *args, editor=False):
    if editor and not editor_allows(project, " ".join(["git push", *args])):
        return False
    return project.run("git", "push", *args, **AGENT).code == 0


def test_the_refusal_goes_by_the_committed_contract_and_spares_a_person(work):
    new = work.commit(IN_SCOPE)
    work.write({"ACTIVE.md": CONTRACT})
    stdin = f"refs/heads/work {new} refs/heads/work {work.git('rev-parse', 'main')}\n"
    verdict = work.judge("pre-push", stdin=stdin, **AGENT)
    (finding,) = verdict.report["findings"]
    assert (verdict.rules, finding["source"], "stop and ask" in finding["fix"]) == (["branch"], "ACTIVE.md:21", True)
    assert not pushes(work, "origin", ":work")
    work.git("push")


@pytest.mark.parametrize(("framework", "editor"), [(False, False), (False, True), (True, True)])
def test_one_grant_is_one_push_that_goes_out(work, framework, editor):
    if framework:
        assert work.run("pre-commit", "install", "-f", "-t", "pre-push").code == 0
    work.activemd("ok", "push")
    assert pushes(work, editor=editor), "nothing to push"
    work.commit(OUT_OF_SCOPE)
    assert not pushes(work, editor=editor)
    work.git("reset", "-q", "--hard", "HEAD~1")
    work.commit(IN_SCOPE)
    assert pushes(work, editor=editor)
    work.commit({})
    assert (editor_allows(work, "git push"), pushes(work)) == (False, False)


def test_a_deletion_that_pre_commit_does_not_show_us_uses_the_grant(work):
    assert work.run("pre-commit", "install", "-f", "-t", "pre-push").code == 0
    work.activemd("ok", "push")
    assert [pushes(work, "origin", ":work", editor=True) for _ in range(2)] == [True, False]


def test_hooks_that_share_a_push_without_a_git_process_above_them(work):
    work.activemd("ok", "push")
    verdicts = []
    for _ in range(2):
        push = {"PRE_COMMIT_FROM_REF": work.git("rev-parse", "HEAD"), "PRE_COMMIT_TO_REF": work.commit({})}
        push |= {"PRE_COMMIT_REMOTE_BRANCH": "refs/heads/work"} | AGENT
        verdicts += [work.judge("hook", "--only", name, **push).rules for name in ("todo", "scope")]
    assert verdicts == [[], [], ["branch"], ["branch"]]


@pytest.mark.parametrize("merge", ["git switch main && git merge work", "gh pr merge 3"])
def test_a_grant_that_went_on_a_merge_gives_no_push(work, merge):
    work.commit(IN_SCOPE)
    work.activemd("ok", "push")
    assert (editor_allows(work, merge), pushes(work)) == (True, False)


@pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="needs /proc")
def test_a_dry_run_is_free(work):
    work.commit(IN_SCOPE)
    assert [pushes(work, *options) for options in (["-qn"], ["-n", "--no-dry-run"])] == [True, False]


def test_the_releases_stored_grant_opens(work):
    work.commit(IN_SCOPE)
    work.write({".git/activemd/approvals.json": '{"version": 1, "push": true}'})
    assert pushes(work)
