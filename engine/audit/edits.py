"""Tells, without judging them, whether some commits did anything that a change may undo. Judging is far slower."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from activemd.engine.authority.versions import FileVersions
from activemd.engine.in_force import in_force_at
from activemd.engine.repository import Repository
from activemd.policy.change import Change, FileChange
from activemd.policy.discovery import is_checkpoint, is_document
from activemd.policy.rule_merge import rules_of
from activemd.policy.task_files import task_named_by
from activemd.repo import changes, diffs
from activemd.repo.diffs import RawRecord
from activemd.repo.history import Commit

_MOST_CONTRACTS_COMPARED = 20
"""Each is read in full, which judging avoids where it can."""


class Edits:
    """What some commits did to each path, or to those of the pathspecs `paths`. A merge counts against each parent."""

    def __init__(self, repository: Repository, commits: Sequence[Commit], paths: Sequence[str] = ()) -> None:
        self._repository, self._files = repository, FileVersions(repository.git)
        self.by_path: dict[str, list[RawRecord]] = {}
        self._commits_by_path: dict[str, list[Commit]] = {}
        self._changed_lines, self._changes_rules = cache(self._lines_of), cache(self._states_other_rules)
        outputs = changes.each_diff(repository.git, commits, (*diffs.RAW, "-m", "--", *paths)) if commits else ()
        for output, commit in zip(outputs, commits, strict=True):
            for record in diffs.read_records(output)[0]:
                self.by_path.setdefault(record.path, []).append(record)
                self._commits_by_path.setdefault(record.path, []).append(commit)
        self._documents = [path for path, edits in self.by_path.items() if _may_move_rules(path, edits)]

    def is_reversed_by(self, file: FileChange) -> bool:
        """Whether the change to a file is exactly the opposite of one of its edits."""
        return any((edit.new, edit.old) == (file.old, file.new) for edit in self.by_path.get(file.path, ()))

    def may_be_undone_by(self, file: FileChange) -> bool:
        """Whether the change restores an earlier version of the file, or takes back only lines that were changed."""
        edits = self.by_path.get(file.path, ())
        if not edits or any(edit.old == file.new for edit in edits) or task_named_by(file.path):
            return bool(edits)
        if not (file.old and file.new and any(edit.old and edit.new for edit in edits)):
            return False
        if any(commit.parents[1:] for commit in self._commits_by_path[file.path]):
            # A merge's own edit starts from git's automatic result, which is not known here.
            return True
        removed, added = self._files.changed_lines(file.old, file.new)
        were_removed, were_added = self._changed_lines(file.path)
        return removed <= were_added and added <= were_removed

    def may_change_rules(self, change: Change) -> bool:
        """Whether a commit may have changed the rules that a later change alters."""
        contracts = filter(None, (change.context.stated, change.context.proposed))
        paths = {*self._documents, *(path for contract in contracts for path in contract.files)}
        commits = {commit.id: commit for path in paths for commit in self._commits_by_path.get(path, ())}
        return len(commits) > _MOST_CONTRACTS_COMPARED or any(map(self._changes_rules, commits.values()))

    def _lines_of(self, path: str) -> tuple[set[bytes], set[bytes]]:
        """The lines that any edit of a file has removed, and those that any has added."""
        lines = [self._files.changed_lines(edit.old, edit.new) for edit in self.by_path[path] if edit.old and edit.new]
        return {line for removed, _ in lines for line in removed}, {line for _, added in lines for line in added}

    def _states_other_rules(self, commit: Commit) -> bool:
        stated = (in_force_at(self._repository, each).stated for each in (commit.id, *commit.parents))
        return not commit.parents or len({rules_of(each.contract) for each in stated}) > 1


def _may_move_rules(path: str, edits: Sequence[RawRecord]) -> bool:
    """Whether these edits of a path can change which rules are stated. A checkpoint counts only by being there."""
    return is_document(path) and not (is_checkpoint(path) and all(edit.old and edit.new for edit in edits))
