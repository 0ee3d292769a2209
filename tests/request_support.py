"""An agent that asks, and a person who looks at its requests and grants them."""

import json

from activemd.engine.overrides import requests
from activemd.engine.repository import Repository
from activemd.repo.git import Git

from support import TITLE, Project

TOTAL = "shop/cart/total.py"
REASON = ("--reason", "Versand gehört dazu")


def pending(project):
    with Git(project.path) as git:
        return requests.pending(Repository(git))


def asked(project):
    return [(each.id, each.branch, each.rule, *each.paths) for each in pending(project)]


def grant(project, number, *options, **env):
    """Grant a request, and return its line."""
    done = project.activemd("ok", "--request", number, *REASON, *options, **env)
    assert done.code == 0, done.text
    return done.out.strip()


def ok(project, *args, **options):
    """Give an OK, and return a commit message that carries it."""
    done = project.activemd("ok", *args, *REASON, **options)
    assert done.code == 0, done.text
    return carrying(done.out)


def carrying(*lines):
    return "\n".join([TITLE, "", *lines])


def worktree(project, branch):
    project.git("worktree", "add", "-q", "-b", branch, project.path.parent / branch)
    return Project(project.path.parent / branch)


def edit(project, path=TOTAL):
    """The editor hook's denial, or an empty string."""
    return _before_tool(project, "Write", {"file_path": str(project.path / path), "content": "N = 1\n"})


def shell(project, command):
    return _before_tool(project, "Bash", {"command": command})


def cursor_shell(project, command):
    """The same for a host whose shell runs no git hooks."""
    own = {"hook_event_name": "preToolUse", "cursor_version": "3", "workspace_roots": [str(project.path)]}
    return _before_tool(project, "Shell", {"command": command}, conversation_id="s", **own)


def _before_tool(project, tool, given, **more):
    payload = {"session_id": "s", "cwd": str(project.path), "hook_event_name": "PreToolUse"} | more
    answer = project.activemd("agent-hook", stdin=json.dumps(payload | {"tool_name": tool, "tool_input": given})).out
    return answer if '"deny"' in answer else ""
