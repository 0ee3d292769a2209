"""Writes the commands that take a path out of a change. None of them overwrites a file that has uncommitted edits."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache

from activemd.policy.change import Change, FileChange
from activemd.policy.text import decode
from activemd.policy.tree import SUBMODULE, Entry
from activemd.policy.wording import pathspec_word, shell_word
from activemd.repo import diffs, history, refs
from activemd.repo.git import Git, as_bytes, as_text
from activemd.repo.trees import StoredTree, tree_of_commit
from activemd.repo.worktree import DiskTree

TakeBack = Callable[[str], str]
_ID_LENGTH = 12
_LONGEST_PATCH = 3000


def from_index(git: Git, files: Sequence[FileChange], parents: Sequence[str]) -> TakeBack:
    """For a staged change that is no merge."""
    if _is_temporary_index():
        return from_working_tree(git, files)

    def command(ends: Sequence[FileChange]) -> str:
        # Each end of a rename may have a finding, and only `reset` can be run twice.
        start = "git reset -q" if len(ends) > 1 or not parents else "git restore --staged"
        unstage = f"{start} -- {_words(git, (file.path for file in ends))}"
        is_only_staged = parents and any(_has_lines_only_staged(git, file) for file in ends)
        return f'git stash store -m "what was staged" "$(git stash create)" && {unstage}' if is_only_staged else unstage

    return _for_both_ends(files, command)


def from_working_tree(git: Git, files: Sequence[FileChange], *, untracked: bool = False) -> TakeBack:
    """For a change that is made of the files on disk. With `untracked`, those that git does not track count too."""

    def command(ends: Sequence[FileChange]) -> str:
        paths = _words(git, (file.path for file in ends))
        if any(file.new is None for file in ends):
            # Git cannot stash a path whose deletion is staged.
            return f"git reset -q -- {paths} && {_stash(git)} -u -- {paths}"
        if any(file.new and file.new.mode == SUBMODULE for file in ends):
            return f"git add -u && git reset -q -- {paths} # then commit without -a, and without this path"
        return f"{_stash(git)}{' -u' * untracked} -- {paths}"

    return _for_both_ends(files, command)


def from_snapshots(git: Git, change: Change, earlier: Mapping[str, str], now: str) -> TakeBack:
    """For the newest edits within a change of the working tree. `earlier` has each path's tree from before them.

    A stash would take a file's earlier edits along, or the untracked file that it was moved from, and it needs a
    first commit. In those cases the command applies the reverse of the newest edits.
    """
    steps = cache(lambda tree: {file.path: file for file in diffs.changes_between(git, tree, now)})

    def take_back(path: str) -> str:
        if not (step := path in earlier and steps(earlier[path]).get(path)):
            return change.take_back(path)
        before, ends = StoredTree(git, earlier[path]), sorted(filter(None, (path, step.moved_from, step.moved_to)))
        if change.parents and all(before.entry(end) == change.before.entry(end) for end in ends):
            return change.take_back(path)
        return applying(git, [diff_command(git, now, before.id, ends)], [], "-v")

    return take_back


def from_staged_merge(
    git: Git, files: Sequence[FileChange], parents: Sequence[str], automatic: str, conflicts: frozenset[str]
) -> TakeBack:
    """For a merge that is not committed yet. `automatic` is the tree that git made by itself."""

    def command(ends: Sequence[FileChange]) -> str:
        paths = _words(git, (file.path for file in ends))
        if any(file.path in conflicts for file in ends):
            # The automatic result holds the conflict's markers, and either side alone loses the other's work.
            restore = f"git restore --staged --source={_short(_landed_side(git, parents))} -- {paths}"
            return f"have a person approve this resolution, or drop this branch's edits of the file: {restore}"
        if not _is_temporary_index():
            return f"git restore --staged --source={_short(automatic)} -- {paths}"
        steps = ["git add -u"]
        if edited := [file.path for file in ends if file.new]:
            steps.append(f"{_stash(git)} -- {_words(git, edited)}")
        if merged := [file.path for file in ends if file.old]:
            steps.append(f"git restore -SW --source={_short(automatic)} -- {_words(git, merged)}")
        return " && ".join(steps)

    return _for_both_ends(files, command)


def from_commit(git: Git, files: Sequence[FileChange], commit_id: str, parents: Sequence[str]) -> TakeBack:
    """For a commit. The command stages the reverse of what the commit did to the path."""

    def command(ends: Sequence[FileChange]) -> str:
        before = version_before(git, parents, ends[0].path, ends[0].old)
        patch = diff_command(git, commit_id, before, [file.path for file in ends])
        return applying(git, [patch], [file.path for file in ends if file.new])

    return _for_both_ends(files, command)


def version_before(git: Git, parents: Sequence[str], path: str, old: Entry | None) -> str:
    """A name that any clone knows for a tree in which the path is as a commit found it."""
    if len(parents) < 2:
        return parents[0] if parents else git.empty_tree
    having = (parent for parent in parents if tree_of_commit(git, parent).entry(path) == old)
    return next(having, f'"$(git merge-tree {" ".join(map(_short, parents[:2]))} | head -1)"')


def diff_command(git: Git, start: str, end: str, paths: Iterable[str]) -> str:
    """The command that prints the patch from one version of these paths to another, whatever git's settings are."""
    return f"git diff-tree -p --binary {_short(start)} {_short(end)} -- {_words(git, paths)}"


def printed_patch(path: str, old: Sequence[bytes], new: Sequence[bytes]) -> str | None:
    """The command that prints the patch between two lists of a file's lines. None if it would be too long to read."""
    from difflib import diff_bytes, unified_diff

    patch = diff_bytes(unified_diff, old, new, as_bytes(f"a/{path}"), as_bytes(f"b/{path}"), n=1)
    text = b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in patch)
    lines = ("".join(map(_for_printf, line)) for line in as_text(text).split("\n")[:-1])
    command = " ".join(["printf '%b\\n'", *map(shell_word, lines)])
    return command if len(command) <= _LONGEST_PATCH and path.isprintable() else None


def applying(git: Git, patches: Sequence[str], existing: Sequence[str], how: str = "--3way") -> str:
    """The command that stages the patches which these commands print. It first stashes edits of `existing` paths."""
    where = "" if _is_at_root(git) else ' -C "$(git rev-parse --show-toplevel)"'
    stash = [f"{_stash(git)} -u -- {_words(git, existing)}"] if existing else []
    return " && ".join([*stash, *(f"{patch} | git{where} apply {how} --whitespace=nowarn" for patch in patches)])


def unless_staged_as(git: Git, source: str, paths: Sequence[str], command: str) -> str:
    """The command, made to do nothing once the index has these paths as `source` has them."""
    return f"git diff-index --cached --quiet {_short(source)} -- {_words(git, paths)} || ({command} )"


def _has_lines_only_staged(git: Git, file: FileChange) -> bool:
    """Whether unstaging a file would lose lines, as they have since been changed on disk."""
    if not (file.new and file.new.is_file):
        return False
    on_disk = decode(DiskTree(git.root).read(file.path) or b"")
    return not set(file.diff.added_text.splitlines()) <= set(on_disk.text.splitlines() if on_disk else ())


@lru_cache(maxsize=1)
def _stash(git: Git) -> str:
    """How to start `git stash push`. It applies a patch itself, which `apply.whitespace` could refuse or alter."""
    return f"git {'-c apply.whitespace=nowarn ' if git.ask('config', 'apply.whitespace') else ''}stash push"


def _for_both_ends(files: Sequence[FileChange], command: Callable[[Sequence[FileChange]], str]) -> TakeBack:
    """Build the command for a path's change, and for the other end if it is a rename."""
    index = cache(lambda: {file.path: file for file in files})

    def take_back(path: str) -> str:
        by_path = index()
        if (file := by_path.get(path)) is None:
            return f"put {path} back as it was"
        other = by_path.get(file.moved_from or file.moved_to or "")
        return command(sorted([file, other], key=lambda each: each.path) if other else [file])

    return take_back


def _landed_side(git: Git, parents: Sequence[str]) -> str:
    default = refs.default_branch(git)
    landed = (p for p in parents if default and any(history.contains(git, tip, p) for tip in default.tips))
    return next(landed, parents[-1])


def _for_printf(character: str) -> str:
    is_plain = character.isprintable() and character not in "\\["
    return character if is_plain else "".join(f"\\0{byte:03o}" for byte in as_bytes(character))


def _short(name: str) -> str:
    return name[:_ID_LENGTH] if name.isalnum() else name


def _words(git: Git, paths: Iterable[str]) -> str:
    """The paths as arguments that work from the user's folder."""
    return " ".join(pathspec_word(p) if _is_at_root(git) else shell_word(f":(top,literal){p}") for p in paths)


def _is_at_root(git: Git) -> bool:
    """Whether the user is at the root. Git runs hooks there, and tells them in GIT_PREFIX where the user is."""
    return not (git.in_subfolder or os.environ.get("GIT_PREFIX"))


def _is_temporary_index() -> bool:
    """Whether this is `commit -a` or `commit PATH`. They stage into a copy of the index, so unstaging does nothing."""
    return os.environ.get("GIT_INDEX_FILE", "").endswith(".lock")
