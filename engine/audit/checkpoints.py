"""Follows the checkpoint through a range, without asking git about each commit."""

import re
from functools import cache, partial
from typing import NamedTuple

from activemd.engine.audit.ranges import CommitRange
from activemd.engine.context import CheckpointFacts, checkpoint_without_history, wrote_checkpoint
from activemd.policy.change import Change
from activemd.policy.context import LastWritten
from activemd.policy.contract import Contract
from activemd.policy.text import decode
from activemd.policy.tree import Tree
from activemd.repo import history, worktree
from activemd.repo.git import Git
from activemd.repo.trees import tree_of_commit


class CheckpointState(NamedTuple):
    """Which commit last wrote the checkpoint, along one line of first parents.

    `base` is the commit before the range on that line. `commit` last wrote the checkpoint, and is None if that
    happened before the range. `since` counts the commits of the range that came after.
    """

    base: str | None = None
    commit: str | None = None
    written: LastWritten | None = None
    since: int = 0


class CheckpointHistory:
    """Answers questions about the checkpoint for the commits of one range."""

    def __init__(self, git: Git, commit_range: CommitRange) -> None:
        self._git, self._range = git, commit_range
        self._written_before = cache(partial(history.last_written, git))
        self._last_change = cache(partial(history.last_change, git))
        self._wrote = cache(partial(wrote_checkpoint, git))
        self._ignored_here = cache(lambda path: git.has_work_tree and bool(worktree.ignored(git, [path])))

    def after(self, state: CheckpointState, change: Change) -> CheckpointState:
        """The state after a commit, given that of its first parent."""
        if self._writes(change, change.context.checkpoint_path):
            return _written_by(change, state)
        return state._replace(since=state.since + (not change.is_merge))

    def facts(self, change: Change, contract: Contract, path: str | None, state: CheckpointState) -> CheckpointFacts:
        """What the rules need to know of a commit's checkpoint. `state` is that of its first parent."""
        is_absent = path and contract.settings.checkpoint and not change.after.entry(path)
        if path is None or (is_absent and self._is_ignored(change.after, path)):
            return checkpoint_without_history(None, change.after)
        if path in change.by_path:
            state = _written_by(change, state)
        return CheckpointFacts(
            path,
            change.after,
            partial(self._last_written, state, path),
            partial(self._written_on_this_branch, state, path),
        )

    def _writes(self, change: Change, path: str | None) -> bool:
        if path is None or not change.is_merge:
            return path in change.by_path
        first_parent = tree_of_commit(self._git, change.parents[0])
        return first_parent.entry(path) != change.after.entry(path)

    def _last_written(self, state: CheckpointState, path: str) -> LastWritten | None:
        written = state.written or (self._written_before(state.base, path) if state.base else None)
        return written and written._replace(commits_since=written.commits_since + state.since)

    def _written_on_this_branch(self, state: CheckpointState, path: str, named: str) -> bool:
        default = self._range.default
        if any(trunk.name == self._range.branch for trunk in self._range.all_trunks):
            # A fast-forward or a rebase brings other branches' commits here, and history does not record that.
            return False
        if state.commit and default is None:
            return True
        earlier = self._last_change(state.base, path) if state.base and not state.commit else None
        return self._wrote(earlier.id if earlier else state.commit, named, default)

    def _is_ignored(self, tree: Tree, path: str) -> bool:
        rules = decode(tree.read(".gitignore") or b"")
        return self._ignored_here(path) or (rules is not None and _ignores(rules.text, path))


def _written_by(change: Change, state: CheckpointState) -> CheckpointState:
    return CheckpointState(state.base, change.commit, LastWritten(change.author.when, 0))


@cache
def _ignores(gitignore: str, path: str) -> bool:
    """Whether a .gitignore ignores a path. This is for a bare repository, where git cannot be asked."""
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(line for line in gitignore.splitlines() if line.count("*") < 6).match_file(path)
    except (ValueError, re.error):
        return False
