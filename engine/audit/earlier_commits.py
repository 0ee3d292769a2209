"""Finds out what a refused change undoes of the commits before it: those that have not landed, and a trunk's last."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

from activemd.engine.audit.edits import Edits
from activemd.engine.audit.ranges import adoption_of
from activemd.engine.authority.change_history import ChangeHistory
from activemd.engine.authority.target import Target
from activemd.engine.in_force import RuleChange
from activemd.engine.judge import NO_UNDO, Undo
from activemd.engine.repository import Repository
from activemd.policy.change import Change, FileChange
from activemd.policy.records import replace
from activemd.policy.wiring import is_wiring
from activemd.repo import history, merges
from activemd.repo.history import Commit

Replay = Callable[[Sequence[Commit], bool], ChangeHistory]
"""Judges commits, parents first. The flag says whether they have landed."""

# A trunk's last commit is no violation if it undoes one, so the commits before it are judged too.
_LANDED_COMMITS_JUDGED = 20
_MOST_PATHSPECS = 100


class EarlierCommits:
    """The history of `tips`. `replay` judges a part of it, but only if a change may undo something there.

    With `paths`, it is asked only about changes to those, and about none to the rules. Then it lists no other edits.
    """

    def __init__(
        self, repository: Repository, target: Target, tips: tuple[str, ...], replay: Replay, paths: Collection[str] = ()
    ) -> None:
        self._pathspecs = [f":(top,literal){path}" for path in paths] if len(paths) <= _MOST_PATHSPECS else []
        self._repository, self._git, self._target = repository, repository.git, target
        self._tips, self._replay = tips, replay

    def undone_by(self, change: Change, rules: RuleChange | None) -> Undo:
        if not (self._tips and self._target.tip):
            return NO_UNDO
        return self._of_unlanded(change, rules).joined(self._of_last_landed(change, rules))

    def _of_unlanded(self, change: Change, rules: RuleChange | None) -> Undo:
        edits = self._unlanded_edits
        if any(map(edits.may_be_undone_by, change.files)) or (rules and edits.may_change_rules(change)):
            return self._unlanded_history.undone_by(change, rules, self._tips)
        return NO_UNDO

    def _of_last_landed(self, change: Change, rules: RuleChange | None) -> Undo:
        """What the change takes back of a violation in the trunk's last commit."""
        last, edits = self._last_landed, self._last_edits
        files = list(filter(edits.is_reversed_by, change.files))
        if last is None or not (files or (rules and edits.may_change_rules(change))):
            return NO_UNDO
        if self._target.is_signed:
            files, rules = [file for file in files if self._cannot_have_been_free(last, file)], None
        steps = self._landed_history
        files = [file for file in files if file.path in steps.paths and steps.paths[file.path].last_is_open(last.id)]
        rules = rules if steps.rules.last_is_open(last.id) else None
        return steps.undone_by(replace(change, files=tuple(files)), rules, [last.id], on_trunk=True)

    def _cannot_have_been_free(self, last: Commit, file: FileChange) -> bool:
        """Whether the last commit gave the path a version that it has never had since the contract was added.

        Otherwise that commit may have undone a violation that was made to look allowed, and this would bring it back.
        """
        if last.id != self._target.tip or last.parents[1:] or is_wiring(file.path):
            return False
        start, path = adoption_of(self._repository, last.id), f":(top,literal){file.path}"
        commits = history.commits(self._git, "--full-history", last.id, *([f"^{start}"] if start else []), paths=[path])
        edits = Edits(self._repository, commits, [path]).by_path
        return all(record.old != file.old for records in edits.values() for record in records)

    @cached_property
    def _unlanded(self) -> list[Commit]:
        commits = history.between(self._git, self._tips[0], self._target.landed, self._tips[1:])
        return merges.without_foreign(self._git, self._with_parents(commits))

    @cached_property
    def _unlanded_edits(self) -> Edits:
        return Edits(self._repository, self._unlanded, self._pathspecs)

    @cached_property
    def _unlanded_history(self) -> ChangeHistory:
        return self._replay(self._unlanded, False)

    @cached_property
    def _last_landed(self) -> Commit | None:
        fork = self._target.fork(*self._tips)
        is_landed = fork and all(commit.id != fork for commit in self._unlanded)
        return (
            next(iter(self._with_parents(history.commits(self._git, "-1", fork))), None) if fork and is_landed else None
        )

    @cached_property
    def _last_edits(self) -> Edits:
        return Edits(self._repository, [self._last_landed] if self._last_landed else [], self._pathspecs)

    @cached_property
    def _landed_history(self) -> ChangeHistory:
        assert self._last_landed
        options = ("--topo-order", "--reverse", f"-{_LANDED_COMMITS_JUDGED}")
        return self._replay(self._with_parents(history.commits(self._git, *options, self._last_landed.id)), True)

    def _with_parents(self, commits: list[Commit]) -> list[Commit]:
        """The commits without those whose parents a shallow clone lacks."""
        shallow = history.shallow_commits(self._git)
        return [commit for commit in commits if commit.id not in shallow]
