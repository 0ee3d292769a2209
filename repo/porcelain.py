"""Branches, worktrees, commits and config, for the commands that a person runs. Nothing here merges or pushes.

This is the one module that uses GitPython. Importing that takes a third of a hook's time, so hooks never come here.
It uses GitPython's commands and not its object model, which cannot read SHA-256 ids.
"""

from __future__ import annotations

import os
import select
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from activemd.policy.errors import CannotJudge, Problem
from activemd.repo import checkouts
from activemd.repo.git import Git, as_bytes, command_failed
from activemd.repo.process import start_git

if TYPE_CHECKING:
    import git as gitpython

_IS_POSIX = os.name == "posix"
_CLEAN_UP_SECONDS = 5


def worktrees(git: Git) -> list[tuple[Path, str]]:
    """The folder and the branch of each checkout that is on a branch. The main one comes first."""
    return [(Path(each.root), each.branch) for each in checkouts.existing(git) if each.branch]


def add_worktree(git: Git, folder: Path, branch: str) -> None:
    """Make a branch at HEAD, and check it out in a new folder. Git's output is captured, and nothing is taken back."""
    with _commands(git) as run:
        run.worktree("add", "--quiet", "-b", branch, folder, "HEAD")


@contextmanager
def new_branch(git: Git, branch: str, commit_id: str) -> Iterator[None]:
    """Make a branch that does not exist yet. It is deleted if the block fails, unless it has gained a commit."""
    with _commands(git) as run:
        run.update_ref(f"refs/heads/{branch}", commit_id, "", m="branch: Created from HEAD")
    try:
        yield
    except BaseException:
        git.ask("update-ref", "-d", f"refs/heads/{branch}", commit_id)
        raise


@contextmanager
def switched(git: Git, old: str, new: str) -> Iterator[None]:
    """Switch between two branches that are at the same commit, and back if the block fails. No file changes."""

    def switch(source: str, target: str) -> None:
        with _commands(git) as run:
            # `git switch -` finds the previous branch by these words.
            run.symbolic_ref("HEAD", f"refs/heads/{target}", m=f"checkout: moving from {source} to {target}")

    try:
        switch(old, new)
        yield
    except BaseException:
        switch(new, old)
        raise


@contextmanager
def new_worktree(git: Git, folder: Path, branch: str, *, keep: bool) -> Iterator[None]:
    """Check a branch out in a folder that does not exist yet. It stays only with `keep`, and if the block succeeds."""
    stays = False
    try:
        _run_in_terminal(git, ("worktree", "add", "--quiet", str(folder), branch), f"git could not check {branch} out")
        yield
        stays = keep
    finally:
        if not stays:
            git.ask("worktree", "remove", "--force", str(folder))


def move_branch(git: Git, commit_id: str) -> None:
    """Move the current branch back to a commit, and leave the index and every file as they are."""
    with _commands(git) as run:
        run.update_ref("HEAD", commit_id, m="activemd: refused handoff step")


def commit_all(git: Git, message: str, leaving: Collection[str] = ()) -> str | None:
    """Commit the working tree through the repository's hooks. Returns what git and the hooks said if that fails.

    `leaving` are untracked files that stay so.
    """
    import tempfile

    import git as gitpython

    with _commands(git) as run:
        run.add(all=True)
    if leaving:
        git.run("update-index", "--force-remove", "-z", "--stdin", stdin=as_bytes("\0".join(leaving) + "\0"))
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


def commit_in_terminal(git: Git, path: str | None, message: str) -> None:
    """Commit one path, or with None the index, as the user would: with their hooks, signing and terminal."""
    only = ("--only", "--", f":(top,literal){path}") if path else ()
    options = ("--quiet", "--cleanup=whitespace", "--message", message)
    _run_in_terminal(git, ("commit", *options, *only), "git did not make the commit")


def _run_in_terminal(git: Git, args: Sequence[str], failure: str) -> None:
    """Run a command that calls hooks. GitPython would capture the output, and so hide their progress and prompts.

    After Ctrl-C it ends git and lets the hooks clean up, since pre-commit then still has files to put back.
    """
    # Every hook inherits the writing end, so the other end is at its end of file once all have exited.
    ended, inherited = os.pipe()
    with open(ended, "rb"):
        with open(inherited, "wb"):
            process = start_git(("-C", str(git.root), *args), {}, None, None, [inherited] if _IS_POSIX else [])
        try:
            process.wait()
        except BaseException:
            process.terminate()
            process.wait()
            if _IS_POSIX:
                select.select([ended], [], [], _CLEAN_UP_SECONDS)
            raise
    if process.returncode:
        raise CannotJudge(Problem(failure, "see git's message above"))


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
