"""Builds a `Change` from the index, the working tree, a commit or a merge."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from activemd.policy.change import Change, FileChange, Identity
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.message import Message, read_message
from activemd.policy.text import decode
from activemd.policy.wording import pathspec_word, shell_word, short_list
from activemd.repo import diffs, history, refs
from activemd.repo.git import Git, as_text
from activemd.repo.history import Commit
from activemd.repo.trees import StagedTree, StoredTree

_T = TypeVar("_T")
_RESTORE = "git restore --staged --worktree --source="
_FIXED_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "activemd"), ("EMAIL", "activemd@invalid"), ("DATE", "@0 +0000"))
}


def staged(git: Git, head: Commit | None, message: Message | None = None) -> Change:
    """The change that `git commit` would record now. Inside a hook, GIT_INDEX_FILE names the index to read."""
    git.object_reader()
    parents, before, conflicts = _starting_point(git, head)
    arguments = ("diff-index", "--cached", "--ita-invisible-in-index", *diffs.PATCH, before.id, "--")
    output, author, branch = _with_author_and_branch(git, lambda: git.run(*diffs.SETTINGS, *arguments))
    if unmerged := [record.path for record in diffs.read_records(output)[0] if record.unmerged]:
        cause = f"there are unresolved conflicts in {short_list(unmerged)}"
        raise CannotJudge(Problem(cause, "resolve them and `git add`"))
    files = diffs.read_changes(git, output)
    after, take_back = StagedTree(git, before, files), _path_command(git, _unstage_command(parents, before))
    return Change(files, before, after, author, _nobody_now(), message, branch, None, parents, conflicts, take_back)


def uncommitted(git: Git, head: Commit | None, *, untracked: bool = False) -> Change:
    """The change that `git commit -a` would record now, or with `untracked`, after `git add -A`."""
    parents, before, conflicts = _starting_point(git, head)
    after = _working_tree(git, untracked)
    files, author, branch = _with_author_and_branch(git, lambda: between(git, before.id, after.id))
    take_back = _path_command(git, "git stash push")
    return Change(files, before, after, author, _nobody_now(), None, branch, None, parents, conflicts, take_back)


def proposal(git: Git, head: Commit | None, paths: Iterable[str]) -> Change:
    """The change of an edit that is only planned: its paths are known, and its content is not."""
    tree = StoredTree(git, head.tree if head else git.empty_tree)
    files = tuple(FileChange(path, tree.entry(path), diffs.UNKNOWN, diffs.BlobDiff(git, None, None)) for path in paths)
    now = _nobody_now()
    return Change(files, tree, tree, now, now, parents=(head.id,) if head else ())


def whole_tree(git: Git) -> Change:
    """A change that adds every tracked file, as it is in the working tree, to an empty tree."""
    before, after = StoredTree(git, git.empty_tree), _working_tree(git, False)
    records, _ = diffs.read_records(git.run("diff-tree", *diffs.RAW, before.id, after.id, "--"))
    files = tuple(FileChange(path, None, new, diffs.WholeFile(git, new)) for path, _, new, *_ in records if new)
    now = _nobody_now()
    return Change(files, before, after, now, now)


def committed(git: Git, commits: Sequence[Commit]) -> Iterator[Change]:
    """The change of each commit, in order. One git process serves all of them, merges aside."""
    outputs = each_diff(git, [commit for commit in commits if len(commit.parents) < 2], diffs.PATCH)
    trees = {commit.id: commit.tree for commit in commits}
    after = StoredTree(git, git.empty_tree)
    for commit in commits:
        conflicts: frozenset[str] = frozenset()
        if len(commit.parents) > 1:
            before, conflicts = automatic_merge(git, commit.parents)
            files = between(git, before, commit.tree)
            take_back = _take_back_from_merge(git, commit, before)
        else:
            parent = commit.parents[0] if commit.parents else None
            before = (trees.get(parent) or history.tree_of(git, parent)) if parent else git.empty_tree
            files = diffs.read_changes(git, next(outputs))
            take_back = _path_command(git, f"{_RESTORE}{parent[:7] if parent else before}")
        start = after if after.id == before else StoredTree(git, before)
        after = start.followed_by(commit.tree, files)
        yield Change(
            files,
            start,
            after,
            commit.author,
            commit.committer,
            commit.message,
            commit=commit.id,
            parents=commit.parents,
            conflicts=conflicts,
            take_back=take_back,
        )


def between(git: Git, before: str, after: str) -> tuple[FileChange, ...]:
    """The files that differ between two trees."""
    if before == after:
        return ()
    return diffs.read_changes(git, git.run(*diffs.SETTINGS, "diff-tree", *diffs.PATCH, before, after, "--"))


def each_diff(git: Git, commits: Sequence[Commit], options: Sequence[str]) -> Iterator[bytes]:
    """The output of `git diff-tree` for each commit, from one process.

    Git echoes an input line that is no commit id, so such a line marks where each commit's output ends.
    """
    mark = f"end-{os.urandom(16).hex()}\n"
    end = mark.encode()
    stdin = "".join(f"{commit.id}\n{mark}" for commit in commits).encode()
    lines: list[bytes] = []
    for line in git.lines(*diffs.SETTINGS, "diff-tree", "--stdin", "--root", "--no-commit-id", *options, stdin=stdin):
        if line.endswith(end):
            yield b"".join([*lines, line[: -len(end)]])
            lines = []
        else:
            lines.append(line)


def read_message_file(file: Path) -> str:
    """The text of a commit message file."""
    try:
        data = file.read_bytes()
    except OSError as error:
        fix = "pass the file that git gives its commit-msg hook"
        raise CannotJudge(Problem(f"the message cannot be read: {error.strerror}", fix, Source(str(file)))) from None
    decoded = decode(data)
    return decoded.text if decoded else as_text(data)


def cleaned_message_later(git: Git, text: str) -> Callable[[], Message]:
    """Start asking git for its clean-up settings. Call the result once, to get the message as git will store it."""
    settings = git.ask_later("config", "-z", "--get-regexp", r"^(commit\.cleanup|core\.comment(char|string))$")
    return lambda: _cleaned(text, settings() or "")


def _cleaned(text: str, listed: str) -> Message:
    cleanup, comment = "default", "#"
    for key, _, value in (item.partition("\n") for item in listed.split("\0") if item):
        cleanup, comment = (value, comment) if key == "commit.cleanup" else (cleanup, value)
    # Git sets GIT_EDITOR to `:` for its hooks when no editor runs, and then keeps comment lines.
    strips = cleanup == "strip" or (cleanup == "default" and os.environ.get("GIT_EDITOR") != ":")
    return read_message(text, comment if strips else None)


def merge_heads(git: Git) -> list[str]:
    """The commits that are being merged into HEAD."""
    try:
        return (git.git_dir / "MERGE_HEAD").read_text("ascii").split()
    except FileNotFoundError:
        # The pre-merge-commit hook runs before that file is written.
        return [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]


def automatic_merge(git: Git, parents: Sequence[str]) -> tuple[str, frozenset[str]]:
    """The tree that git makes of a merge by itself, and its conflicted paths. An octopus is merged pair by pair."""
    ours, conflicts = parents[0], set[str]()
    tree = ""
    for number, theirs in enumerate(parents[1:], 2):
        options = ("--write-tree", "--allow-unrelated-histories", "--name-only", "--no-messages", "-z")
        tree, *paths = as_text(git.run("merge-tree", *options, ours, theirs, worst=1)).split("\0")
        conflicts.update(filter(None, paths))
        if number < len(parents):
            step = git.run(
                "commit-tree", "--no-gpg-sign", "-m", "step", "-p", ours, "-p", theirs, tree, env=_FIXED_IDENTITY
            )
            ours = step.decode().strip()
    return tree, frozenset(conflicts)


def _working_tree(git: Git, untracked: bool) -> StoredTree:
    # A commit hook never comes here, and is spared the import.
    from activemd.repo import snapshots

    return StoredTree(git, snapshots.write_tree(git, untracked=untracked))


def _starting_point(git: Git, head: Commit | None) -> tuple[tuple[str, ...], StoredTree, frozenset[str]]:
    """The next commit's parents, the tree to compare it with, and the conflicted paths if it is a merge."""
    if head is None:
        return (), StoredTree(git, git.empty_tree), frozenset()
    parents = (head.id, *merge_heads(git))
    tree, conflicts = automatic_merge(git, parents) if len(parents) > 1 else (head.tree, frozenset())
    return parents, StoredTree(git, tree), conflicts


def _with_author_and_branch(git: Git, work: Callable[[], _T]) -> tuple[_T, Identity, str | None]:
    """Do some work, and meanwhile ask git for the next commit's author and branch."""
    questions = git.ask_later("var", "GIT_AUTHOR_IDENT"), git.ask_later(*refs.HEAD_REF_QUERY)
    try:
        result = work()
    finally:
        author, ref = [answer() for answer in questions]
    return result, history.read_identity(author) if author else _nobody_now(), refs.branch_at_head(git, ref)


def _unstage_command(parents: tuple[str, ...], before: StoredTree) -> str:
    if len(parents) > 1:
        return f"git restore --staged --source={before.id[:12]}"
    if os.environ.get("GIT_INDEX_FILE", "").endswith(".lock"):
        # `commit -a` and `commit PATH` stage into a temporary index, so there is nothing to unstage.
        return "git stash push"
    return "git restore --staged" if parents else "git rm --cached -q"


def _take_back_from_merge(git: Git, merge: Commit, automatic: str) -> Callable[[str], str]:
    """Build the command that restores a path to git's automatic result.

    It names a parent where one has that content, since the automatic tree exists only in the clone that computed it.
    """

    def command(path: str) -> str:
        wanted = StoredTree(git, automatic).entry(path)
        parents = (p for p in merge.parents if StoredTree(git, history.tree_of(git, p)).entry(path) == wanted)
        return _path_command(git, f"{_RESTORE}{next(parents, automatic)[:12]}")(path)

    return command


def _path_command(git: Git, start: str) -> Callable[[str], str]:
    """Build the command `start -- PATH`, with a path that works from the user's folder.

    Git runs hooks at the root, and tells them in GIT_PREFIX where the user is.
    """
    from_root = not (git.in_subfolder or os.environ.get("GIT_PREFIX"))
    return lambda path: f"{start} -- {pathspec_word(path) if from_root else shell_word(f':(top,literal){path}')}"


def _nobody_now() -> Identity:
    return Identity("", "", datetime.now().astimezone())
