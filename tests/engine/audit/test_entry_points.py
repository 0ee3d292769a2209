"""The plain pre-push and pre-receive hooks, through real pushes."""

import pytest

from support import CONTRACT, IN_SCOPE, OUT_OF_SCOPE, Project


def install(folder, name, command):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\nexec {command}\n")
    (folder / name).chmod(0o755)


@pytest.fixture(params=["pre-receive", "pre-push"])
def pusher(request, project, tmp_path):
    server = Project(tmp_path / "server.git").init("--bare")
    project.git("remote", "add", "origin", server.path)
    if request.param == "pre-receive":
        install(server.path / "hooks", "pre-receive", "activemd pre-receive")
    else:
        install(project.path / ".git/hooks", "pre-push", 'activemd pre-push "$@"')
    project.git("push", "origin", "main")
    return project


def refused(project, *refs):
    done = project.run("git", "push", "origin", *refs)
    assert done.code == 0 or "shop/cart/total.py" in done.text, done.text
    return bool(done.code)


def test_new_forced_and_deleted_refs(pusher):
    pusher.git("switch", "-qc", "work")
    pusher.commit(IN_SCOPE)
    assert not refused(pusher, "work")
    pusher.git("reset", "-q", "--hard", "main")
    pusher.commit(OUT_OF_SCOPE)
    assert refused(pusher, "+work")
    assert refused(pusher, "work:refs/heads/another", "main:refs/heads/fine")
    assert not refused(pusher, ":work")


def test_tags_and_other_refs(pusher):
    pusher.git("tag", "-am", "one", "v1")
    pusher.git("tag", "a-file", "HEAD:ACTIVE.md")
    pusher.commit(OUT_OF_SCOPE)
    pusher.git("tag", "-am", "two", "v2")
    assert not refused(pusher, "v1", "a-file", "HEAD:refs/parked/x")
    assert refused(pusher, "v2")


def test_a_branch_with_no_contract_and_a_branch_that_widens_its_own(pusher):
    pusher.git("switch", "-q", "--orphan", "pages")
    pusher.commit({"index.html": "ä\n"}, "publish")
    assert not refused(pusher, "pages")
    pusher.git("switch", "-q", "main")
    pusher.commit({"ACTIVE.md": CONTRACT.replace("shop/search/", "shop/")})
    pusher.commit(OUT_OF_SCOPE)
    assert refused(pusher, "main")


def test_input_that_git_did_not_write(project):
    assert "<stdin>:1" in project.judge("pre-receive", stdin="nonsense\n").error
