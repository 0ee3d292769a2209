"""A project with several tasks, and its report."""

import json
import time

from activemd.engine.overrides import request_store
from activemd.engine.overrides.request_store import Request
from activemd.repo.git import Git

from support import IN_SCOPE, Project
from task_support import begin

GATES = "\n## Gate order\n1. unit: `true`\n2. look: a person reads the page\n"


def blocks(project, *args, **options):
    """The report's blocks by branch, in their order."""
    done = project.activemd("report", "--format", "json", *args, **options)
    assert done.code == 0, done.text
    return {row["branch"]: row for row in json.loads(done.out)["branches"]}


def waits(row):
    return [each["kind"] for each in row["waiting"]]


def worked_on(project, name="fold", files=IN_SCOPE, text=None, **commit):
    """Start a task from main, commit some work in it, and go back to main."""
    begin(project, name, text)
    project.commit(files, **commit)
    project.git("switch", "-q", "main")


def checked_out(project, branch, *options):
    folder = project.path.parent / branch.replace("/", "-")
    project.git("worktree", "add", "-q", *options, folder, branch)
    return Project(folder)


def ask(project, branch, *paths, rule="scope"):
    """Store the request of an agent whose edit was denied."""
    with Git(project.path) as git:
        head = project.git("rev-parse", branch or "HEAD")
        request = Request(0, rule, paths, branch, str(git.root), "it is outside", None, time.time(), head=head)
        request_store.update(git, [request._replace(was_denied=True)])
