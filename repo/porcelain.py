"""Branches, worktrees, commits and config, for the commands that a person runs. Nothing here merges or pushes.

This is the one module that uses GitPython. Importing that takes a third of a hook's time, so hooks never come here.
It uses GitPython's commands and not its object model, which cannot read SHA-256 ids.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from activemd.policy.errors import CannotJudge, Problem
from activemd.repo.git import Git, as_bytes, command_failed
from activemd.repo.process import start_git

if TYPE_CHECKING:
    import git as gitpython


def worktrees(git: Git) -> list[tuple[Path, str]]:
    """The folder and the branch of each checkout that is on a branch. The main one comes first."""
    with _commands(git) as run:
        records = run.worktree("list", "--porcelain", "-z").split("\0\0")
    listed = (dict(field.partition(" ")[::2] for field in record.split("\0")) for record in records)
    on_branch = [(Path(each["worktree"]), each["branch"]) for each in listed if "branch" in each]
    return [(folder, ref.removeprefix("refs/heads/")) for folder, ref in on_branch if folder.is_dir()]


def add_worktree(git: Git, folder: Path, branch: str) -> None:
    """Make a branch at HEAD, and check it out in a new folder."""
    with _commands(git) as run:
        run.worktree("add", "--quiet", "-b", branch, folder, "HEAD")


def move_branch(git: Git, commit_id: str) -> None:
    """Move the current branch back to a commit, and leave the index and every file as they are."""
    with _commands(git) as run:
        run.update_ref("HEAD", commit_id, m="activemd: refused handoff step")


def commit_all(git: Git, message: str) -> str | None:
    """Commit the working tree through the repository's hooks. Returns what git and the hooks said if that fails."""
    import tempfile

    import git as gitpython

    with _commands(git) as run:
        run.add(all=True)
    # The user's hooks get the user's locale, where GitPython would set C. An empty value counts as none.
    locale = {name: os.environ.get(name, "") for name in ("LC_ALL", "LANGUAGE")}
    with tempfile.TemporaryFile() as source:
        source.write(as_bytes(message))
        source.seek(0)
        status, stdout, stderr = gitpython.Git(git.root).commit(
            *("--quiet", "--cleanup=whitespace", "--file=-"),
            istream=source,
            env=locale,
            with_extended_output=True,
            with_exceptions=False,
        )
    return "".join(f"{text}\n" for text in (stderr, stdout) if text) if status else None


def commit_in_terminal(git: Git, path: str, message: str) -> None:
    """Commit one path as the user would: with their hooks, their signing and their terminal.

    GitPython always captures the output, which would hide a hook's progress and its prompts, so this starts git itself.
    """
    args = ("-C", str(git.root), "commit", "--quiet", "--only", "--message", message, "--", f":(top,literal){path}")
    with start_git(args, {}, stdin=None, output=None) as process:
        if process.wait():
            raise CannotJudge(Problem("git did not make the commit", "see git's message above"))


def hooks_path(git: Git) -> tuple[str, str] | None:
    """The scope and the value of `core.hooksPath`, if it is set."""
    scope, tab, value = _config(git, "--show-scope", "core.hooksPath").partition("\t")
    return (scope, value) if tab else None


def signing_key(git: Git) -> str:
    """The path in `user.signingKey`, or an empty string."""
    return _config(git, "--type=path", "user.signingKey")


def _config(git: Git, option: str, key: str) -> str:
    with _commands(git) as run:
        return str(run.config(option, "--get", key, with_exceptions=False))


@contextmanager
def _commands(git: Git) -> Iterator[gitpython.Git]:
    """GitPython's commands in this repository. One that fails raises CannotJudge."""
    # Not at the top: without git on PATH this import fails, and `Git` has the better message for that.
    import git as gitpython

    run = gitpython.Git(git.root if git.has_work_tree else git.git_dir)
    run.update_environment(**git.environment)
    try:
        yield run
    except gitpython.GitCommandError as error:
        stderr = error.args[2] if len(error.args) > 2 else ""
        raise command_failed(error.command[1:], os.fsdecode(stderr)) from None
