"""Writes the fixes of an audit's findings, for the range's last commit. They keep all that was done in between."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from activemd.engine.audit.commit_judge import JudgedCommit
from activemd.engine.audit.rule_fix import rule_fix
from activemd.engine.audit.walk import Walk
from activemd.engine.authority.steps import Step
from activemd.engine.repository import Repository
from activemd.policy.finding import Finding
from activemd.policy.rule_merge import rules_of
from activemd.policy.rules import RULES
from activemd.policy.tree import Entry
from activemd.repo import take_back
from activemd.repo.history import Commit

_ENTANGLED = "later work has changed the same lines, so undoing it by hand needs an OK, as keeping it does"


class Fixes:
    """Collects the findings whose fix is to take a path back, and gives every finding its fix at the end."""

    def __init__(self, repository: Repository, tip: str, commits: Sequence[Commit], walk: Walk) -> None:
        self._repository, self._git, self._tip, self._walk = repository, repository.git, tip, walk
        self._parents = {commit.id: commit.parents for commit in commits}
        self._taken_back: set[Finding] = set()
        self._other_ends: dict[tuple[str, str], tuple[str, Entry | None]] = {}
        """By commit and path, the other end of a rename and what the commit left there."""
        self._of_path, self._of_rules = cache(self._path_fix), cache(self._rule_fix)

    def add(self, judged: JudgedCommit) -> None:
        """Take note of the next commit of the range."""
        change = judged.change
        for finding in judged.judgement.report.findings:
            if (file := change.by_path.get(finding.path or "")) and finding.fix.startswith("git "):
                self._taken_back.add(finding)
                if other := change.by_path.get(file.moved_from or file.moved_to or ""):
                    self._other_ends[finding.commit or "", file.path] = other.path, other.new

    def for_the_tip(self, findings: Sequence[Finding]) -> list[Finding]:
        """The findings, each with the fix that clears it from here."""
        of_rules = {finding for step in self._walk.history.rules.open.values() for finding in step.findings}
        return [self._with_rule_fix(f) if f in of_rules else f._replace(fix=self._fix(f) or f.fix) for f in findings]

    def _with_rule_fix(self, finding: Finding) -> Finding:
        command = self._of_rules()
        if finding.fix.startswith("git "):
            return finding._replace(fix=command or f"edit {finding.path} so that its rules are as they were before")
        return (
            finding._replace(fix=command, details=(*finding.details, f"by hand: {finding.fix}")) if command else finding
        )

    def _fix(self, finding: Finding) -> str | None:
        if finding.severity == "warning":
            return None
        if finding in self._taken_back:
            return self._of_path(finding.path)
        if RULES[finding.rule].judges in ("commit", "message") or not finding.path:
            return f"have a person approve the commit, or rewrite it: {finding.fix}"
        return None

    def _rule_fix(self) -> str | None:
        steps = list(self._walk.history.rules.open.values())[::-1]
        wanted = self._walk.history.rule_versions.reverted(steps, rules_of(self._walk.state.in_force.stated.contract))
        return rule_fix(self._repository, self._tip, wanted, self._parents[steps[-1].commit])

    def _path_fix(self, path: str) -> str | None:
        """The command that takes all of a path's open violations back."""
        steps, now = self._walk.history.paths[path], self._entry(self._tip, path)
        violations = [step for step in steps.open.values() if step.findings]
        if not violations:
            return None
        other, left = self._other_ends.get((violations[0].commit, path), (None, None))
        paths = sorted([path, other]) if other and self._entry(self._tip, other) == left else [path]
        if source := self._source(path, violations):
            # The other end comes from the commit that moved it, since only that one is known not to have lost work.
            start = self._before(violations[0], path)
            by_source = {source: [path], start: paths if start == source else [each for each in paths if each != path]}
            patches = [take_back.diff_command(self._git, self._tip, *each) for each in by_source.items() if each[1]]
        elif self._walk.history.files.reverted(violations[::-1], now):
            patches = [
                take_back.diff_command(self._git, s.commit, self._before(s, path), [path]) for s in violations[::-1]
            ]
        else:
            return _ENTANGLED
        return take_back.applying(self._git, patches, [each for each in paths if self._exists(each)])

    def _source(self, path: str, violations: Sequence[Step[Entry | None]]) -> str | None:
        """A commit that has the path as it would be without these violations, with nothing else lost."""
        steps = self._walk.history.paths[path]
        last = list(takewhile(lambda step: step.findings, steps.chain(self._entry(self._tip, path), [self._tip])))
        if violations[0] in last and all(step in last for step in violations):
            return self._before(violations[0], path)
        accounts = self._walk.accounts
        return None if path in accounts.paths or accounts.trusted else self._walk.state.fork

    def _before(self, step: Step[Entry | None], path: str) -> str:
        return take_back.version_before(self._git, self._parents[step.commit], path, step.old)

    def _entry(self, commit_id: str, path: str) -> Entry | None:
        return self._walk.target.tree(commit_id).entry(path)

    def _exists(self, path: str) -> bool:
        on_disk = self._git.has_work_tree and os.path.lexists(self._git.root / path)
        return on_disk or self._entry(self._tip, path) is not None
