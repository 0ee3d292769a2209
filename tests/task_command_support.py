"""Helpers for the tests of `activemd task`."""

import subprocess

from support import Project

WHY = ("--reason", "the cart shows results")


def start(project, *args, name="fold", allow=("shop/search/",), **env):
    return project.activemd("task", "start", *args, "--allow", *allow, "--", name, **env)


def started(project, *args, **options):
    done = start(project, *args, **options)
    assert done.code == 0, done.text
    return done.out


def state(project):
    """All that a failed command must leave as it was, in this checkout and beside it."""
    queries = ("for-each-ref", "worktree list --porcelain", "ls-files --stage", "status --porcelain", "config -l")
    found = (each for each in project.path.parent.rglob("*") if ".git" not in each.parts)
    files = {each: each.is_file() and each.read_bytes() for each in found}
    return [project.git(*query.split()) for query in queries], files


def refused(project, run):
    """The error of a command that exits 2 and changes nothing."""
    before = state(project)
    done = run()
    assert done.code == 2, done.text
    assert state(project) == before
    return done.err


def hook(project, kind, script):
    project.write({f".git/hooks/{kind}": f"#!/bin/sh\n{script}\n"})
    (project.path / ".git/hooks" / kind).chmod(0o755)


def last_message(project, revision="HEAD"):
    return project.git("log", "-1", "--format=%B", revision)


def other_worktree(project, branch):
    project.git("worktree", "add", "-q", project.path.parent / "other", branch)
    return Project(project.path.parent / "other")


def signing_key(folder):
    """A new private key, and the settings that make its owner the approver."""
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-C", "owner", "-f", folder / "key"], check=True)
    return folder / "key", ("Override: signed", f"Approvers: `{(folder / 'key.pub').read_text().strip()}`")
