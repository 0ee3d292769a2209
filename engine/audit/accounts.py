"""Keeps what the commits of a range were allowed to change. Undoing is free, but accounts for nothing."""

from __future__ import annotations

from activemd.engine.audit.commit_judge import JudgedCommit
from activemd.engine.judge import Undo
from activemd.policy.rule_merge import Rules, changed_topics
from activemd.policy.wiring import is_wiring, our_entries

_CLOSING_RULES = ("scope", "frozen", "contract")


class Accounts:
    """The paths, the losses of our wiring and the topics of the rules that some commit has accounted for."""

    def __init__(self) -> None:
        self.paths: set[str] = set()
        self.unwired: set[str] = set()
        self.topics: set[str] = set()
        self.trusted: list[tuple[str | None, str]] = []
        """Each base of the range that the target lacks, after its fork. All that lies between them is accounted for."""

    def add_commit(self, judged: JudgedCommit) -> None:
        change = judged.change
        refused = {finding.path for finding in judged.judgement.report.broken if finding.rule in _CLOSING_RULES}
        # Resolving a conflict is free of scope, so only the commits on its sides can account for the path.
        allowed = change.by_path.keys() - refused - judged.restored - change.conflicts
        self.paths |= allowed
        self.unwired.update(
            path
            for path in filter(is_wiring, change.by_path.keys() - refused - judged.restored)
            if not our_entries(change.before, path) <= our_entries(change.after, path)
        )

    def add_undoing(self, undo: Undo) -> None:
        """Account for the paths in which a commit undoes what was done before the range."""
        self.paths |= undo.paths
        self.unwired |= undo.paths

    def add_rules(self, before: Rules, after: Rules) -> None:
        self.topics |= changed_topics(before, after)

    def covers(self, before: Rules, after: Rules) -> bool:
        return changed_topics(before, after) <= self.topics
