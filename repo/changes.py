"""Builds a `Change` from the index, the working tree, a commit or a merge."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple, TypeVar

from activemd.policy.change import Change, FileChange, Identity
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.message import Message, read_message
from activemd.policy.text import decode
from activemd.policy.wording import short_list
from activemd.repo import diffs, history, merges, refs, take_back
from activemd.repo.git import Git, as_text
from activemd.repo.history import Commit
from activemd.repo.trees import StagedTree, StoredTree

AUTHOR_QUERY = ("var", "GIT_AUTHOR_IDENT")
_T = TypeVar("_T")


class _Start(NamedTuple):
    """A change's parents, those of them that are foreign, the tree to compare it with, and a merge's conflicts."""

    parents: tuple[str, ...]
    foreign: frozenset[str]
    tree: str
    conflicts: frozenset[str] = frozenset()


def staged(git: Git, head: Commit | None, message: Message | None = None) -> Change:
    """The change that `git commit` would record now. Inside a hook, GIT_INDEX_FILE names the index to read."""
    git.object_reader()
    return _staged_on(git, _next_start(git, head), message)


def amended(git: Git, head: Commit, message: Message | None) -> Change:
    """The change of the whole commit that `git commit --amend` would record now."""
    if len(head.parents) > 1:
        start = _merge_start(git, head.parents, merges.foreign_parents(git, [head]).get(head.id, frozenset()))
    else:
        start = _Start(
            head.parents, frozenset(), history.tree_of(git, *head.parents) if head.parents else git.empty_tree
        )
    return _staged_on(git, start, message)


def _staged_on(git: Git, start: _Start, message: Message | None) -> Change:
    parents, foreign, tree, conflicts = start
    before = StoredTree(git, tree)
    output, author, branch = _with_author_and_branch(git, lambda: _index_against(git, before.id))
    if unmerged := [record.path for record in diffs.read_records(output)[0] if record.unmerged]:
        cause = f"there are unresolved conflicts in {short_list(unmerged)}"
        raise CannotJudge(Problem(cause, "resolve them and `git add`"))
    files = diffs.read_changes(git, output)
    if len(parents) > 1:
        fix = take_back.from_staged_merge(git, files, parents, tree, conflicts)
    else:
        fix = take_back.from_index(git, files, parents)
    after, now = StagedTree(git, before, files), _nobody_now()
    return Change(files, before, after, author, now, message, branch, None, parents, conflicts, fix, foreign=foreign)


def uncommitted(git: Git, head: Commit | None, *, untracked: bool = False) -> Change:
    """The change that `git commit -a` would record now, or with `untracked`, after `git add -A`."""
    return up_to_tree(git, head, _working_tree(git, untracked).id, untracked=untracked)


def up_to_tree(git: Git, head: Commit | None, snapshot: str, *, untracked: bool = True) -> Change:
    """The change that committing a snapshot of the working tree would record."""
    parents, foreign, tree, conflicts = _next_start(git, head)
    before, after = StoredTree(git, tree), StoredTree(git, snapshot)
    files, author, branch = _with_author_and_branch(git, lambda: between(git, before.id, after.id))
    fix, now = take_back.from_working_tree(git, files, untracked=untracked), _nobody_now()
    return Change(files, before, after, author, now, None, branch, None, parents, conflicts, fix, foreign=foreign)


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
    """The change of each commit, in order. A few git processes serve all of them."""
    outputs = each_diff(git, [commit for commit in commits if len(commit.parents) < 2], diffs.PATCH)
    trees = {commit.id: commit.tree for commit in commits}
    foreign_by_merge = merges.foreign_parents(git, commits)
    sides = (
        [each for each in c.parents if each not in foreign_by_merge.get(c.id, ())] for c in commits if c.parents[1:]
    )
    automatic = merges.automatic_merges(git, list(sides))
    after = StoredTree(git, git.empty_tree)
    for commit in commits:
        foreign, conflicts = foreign_by_merge.get(commit.id, frozenset()), frozenset[str]()
        if len(commit.parents) > 1:
            before, conflicts = next(automatic)
            files = between(git, before, commit.tree)
        else:
            parent = commit.parents[0] if commit.parents else None
            before = (trees.get(parent) or history.tree_of(git, parent)) if parent else git.empty_tree
            files = diffs.read_changes(git, next(outputs))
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
            take_back=take_back.from_commit(git, files, commit.id, commit.parents),
            foreign=foreign,
        )


def between(git: Git, before: str, after: str) -> tuple[FileChange, ...]:
    """The files that differ between two trees."""
    return diffs.changes_between(git, before, after)


def since(git: Git, base: str, change: Change, with_change: bool) -> tuple[FileChange, ...]:
    """The files that differ between a commit and the tree after a change, or its first parent's."""
    if not with_change:
        return between(git, base, change.parents[0])
    if isinstance(change.after, StoredTree):
        return between(git, base, change.after.id)
    return diffs.read_changes(git, _index_against(git, base))


def between_trees(git: Git, before: StoredTree, after: StoredTree, commit_id: str) -> Change:
    """The change between two trees, which no single commit has made. `commit_id` is the last one that took part."""
    files, now = diffs.without_lines(git, diffs.records_between(git, before.id, after.id)), _nobody_now()
    return Change(files, before, after, now, now, commit=commit_id)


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


def read_message_file(file: str | os.PathLike[str]) -> str:
    """The text of a commit message file."""
    try:
        with open(file, "rb") as stream:
            data = stream.read()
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


def _index_against(git: Git, base: str) -> bytes:
    return git.run(*diffs.SETTINGS, "diff-index", "--cached", "--ita-invisible-in-index", *diffs.PATCH, base, "--")


def _working_tree(git: Git, untracked: bool) -> StoredTree:
    # A commit hook never comes here, and is spared the import.
    from activemd.repo import snapshots

    return StoredTree(git, snapshots.write_tree(git, untracked=untracked))


def _next_start(git: Git, head: Commit | None) -> _Start:
    """Where the next commit starts from."""
    if head is None:
        return _Start((), frozenset(), git.empty_tree)
    parents = (head.id, *merges.merge_heads(git))
    if len(parents) == 1:
        return _Start(parents, frozenset(), head.tree)

    def arriving() -> set[str]:
        output = git.run("diff-index", "--cached", *diffs.RAW, head.id, "--")
        return {record.path for record in diffs.read_records(output)[0]}

    return _merge_start(git, parents, merges.foreign_among(git, parents, arriving))


def _merge_start(git: Git, parents: tuple[str, ...], foreign: frozenset[str]) -> _Start:
    return _Start(parents, foreign, *merges.automatic_merge(git, [each for each in parents if each not in foreign]))


def _with_author_and_branch(git: Git, work: Callable[[], _T]) -> tuple[_T, Identity, str | None]:
    """Do some work, and meanwhile ask git for the next commit's author and branch."""
    questions = git.ask_later(*AUTHOR_QUERY), git.ask_later(*refs.HEAD_REF_QUERY)
    try:
        result = work()
    finally:
        author, ref = [answer() for answer in questions]
    return result, history.read_identity(author) if author else _nobody_now(), refs.branch_at_head(git, ref)


def _nobody_now() -> Identity:
    return Identity("", "", datetime.now().astimezone())
