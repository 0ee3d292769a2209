"""Writes the fixes of an audit's findings, for the range's last commit. They keep all that was done in between."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import takewhile

from activemd.engine.audit.commit_judge import JudgedCommit
from activemd.engine.audit.rule_fix import rule_fix
from activemd.engine.audit.walk import Walk
from activemd.engine.authority.steps import Step
from activemd.engine.authority.trunks import Trunks
from activemd.engine.repository import Repository
from activemd.engine.tasks.files import stated_rules, task_repository
from activemd.policy.finding import Finding
from activemd.policy.rule_merge import rules_of
from activemd.policy.rules import RULES
from activemd.policy.tree import Entry
from activemd.repo import history, refs, take_back
from activemd.repo.trees import tree_of_commit

_ENTANGLED = "later work has changed the same lines, so undoing it by hand needs an OK, as keeping it does"


class TakenBack:
    """Collects the findings whose fix is to take a path back."""

    def __init__(self) -> None:
        self.findings: set[Finding] = set()
        self.parents: dict[str, tuple[str, ...]] = {}
        """The parents of each commit."""
        self.other_ends: dict[tuple[str, str], tuple[str, Entry | None]] = {}
        """By commit and path, the other end of a rename and what the commit left there."""

    def add(self, judged: JudgedCommit) -> None:
        """Take note of the next commit of the range."""
        change = judged.change
        self.parents[change.commit or ""] = change.parents
        for finding in judged.judgement.report.findings:
            if (file := change.by_path.get(finding.path or "")) and finding.fix.startswith("git "):
                self.findings.add(finding)
                other = change.by_path.get(file.moved_from or file.moved_to or "")
                # An allowed new end that was also edited holds work, and stays.
                if other and other.new in (None, file.old):
                    self.other_ends[finding.commit or "", file.path] = other.path, other.new


class Fixes:
    """Gives every finding the fix for one tip. `gone` are the paths that have no violation left there."""

    def __init__(
        self, repository: Repository, tip: str, walk: Walk, taken_back: TakenBack, gone: Collection[str]
    ) -> None:
        self._repository, self._git, self._tip, self._walk, self._gone = repository, repository.git, tip, walk, gone
        self._taken_back, self._parents = taken_back, taken_back.parents
        self._findings_by_path = Counter[str | None]()
        self._of_path, self._of_rules = cache(self._path_fix), cache(self._rule_fix)

    def for_the_tip(self, findings: Sequence[Finding]) -> list[Finding]:
        """The findings, each with the fix that clears it from here."""
        self._findings_by_path.update(finding.path for finding in findings)
        all_steps = (self._walk.history.rules, *self._walk.history.tasks.values())
        of_rules = {finding for steps in all_steps for step in steps.open.values() for finding in step.findings}
        return [self._with_rule_fix(f) if f in of_rules else f._replace(fix=self._fix(f) or f.fix) for f in findings]

    def notices(self, broken: Sequence[Finding], trunks: Trunks) -> Iterator[str]:
        """What to know before following the fixes of these findings."""
        of_paths = [finding for finding in broken if RULES[finding.rule].judges == "path"]
        if any(finding.commit not in (None, self._tip) for finding in of_paths) and trunks.having(self._tip):
            yield "these commits have landed, so the commit that takes one back needs an OK, unless it is the last one"
        if any("stash push" in finding.fix for finding in of_paths):
            is_elsewhere = not refs.is_server(self._git) and refs.current_branch(self._git)
            if is_elsewhere and history.resolve(self._git, "HEAD") != self._tip:
                yield f"the fixes are for {self._tip[:7]}, which is not HEAD: switch to its branch first"
            yield "if a fix says that it has saved uncommitted edits, `git stash pop` brings them back after the commit"

    def _with_rule_fix(self, finding: Finding) -> Finding:
        command = self._of_rules(finding.key)
        if finding.fix.startswith("git "):
            return finding._replace(fix=command or f"edit {finding.path} so that its rules are as they were before")
        by_hand = (*finding.details, f"by hand: {finding.fix}")
        return finding._replace(fix=command, details=by_hand) if command else finding

    def _fix(self, finding: Finding) -> str | None:
        if finding.severity == "warning":
            return None
        if finding in self._taken_back.findings:
            command, home = self._of_path(finding.path), self._home_of_rows(finding.path)
            return f"copy its new log rows to {home}, and then run: {command}" if command and home else command
        if RULES[finding.rule].judges in ("commit", "message") or not finding.path:
            return f"have a person approve the commit, or rewrite it: {finding.fix}"
        return None

    def _home_of_rows(self, path: str | None) -> str | None:
        """The contract in force, if this is the file of a refused hand-over and has log rows that would be lost."""
        stated, in_force = self._walk.state.in_force
        if not (stated.contract and in_force and in_force.path != stated.contract.path == path):
            return None
        here = self._repository.loader.with_log_rows(stated, tree_of_commit(self._git, self._tip)).contract or in_force
        rows, kept = ({row.cells for log in each.logs for row in log.rows} for each in (here, in_force))
        return in_force.path if rows - kept else None

    def _rule_fix(self, folder: str) -> str | None:
        """The command that takes back the refused changes to the standing rules, or to the task in a folder."""
        known = self._walk.history
        repository = task_repository(self._repository, folder.split("/")[1]) if folder else self._repository
        steps = list((known.tasks[folder] if folder else known.rules).open.values())[::-1]
        stated = repository.loader.read(tree_of_commit(self._git, self._tip))
        wanted = known.rule_versions.reverted(steps, stated_rules(stated) if folder else rules_of(stated.contract))
        return rule_fix(repository, self._tip, wanted, self._parents[steps[-1].commit])

    def _path_fix(self, path: str) -> str | None:
        """The command that takes all of a path's open violations back."""
        violations = [step for step in self._walk.history.paths[path].open.values() if step.findings]
        if path in self._gone or not violations:
            return None
        if source := self._source(path, violations):
            return self._restoring(path, source, violations)
        if not self._walk.history.files.reverted(violations[::-1], self._entry(self._tip, path)):
            return _ENTANGLED
        patches = [take_back.diff_command(self._git, s.commit, self._before(s, path), [path]) for s in violations[::-1]]
        return take_back.applying(self._git, patches, [path])

    def _restoring(self, path: str, source: str, violations: Sequence[Step[Entry | None]]) -> str:
        """The command that gives a path the version in `source`, with the other end if it was renamed."""
        other, left = self._taken_back.other_ends.get((violations[0].commit, path), ("", None))
        has_other_end = other and self._entry(self._tip, other) == left and source == self._before(violations[0], path)
        paths = sorted([path, other]) if has_other_end else [path]
        patch = take_back.diff_command(self._git, self._tip, source, paths)
        command = take_back.applying(self._git, [patch], list(filter(self._exists, paths)))
        # Each finding shows the command, and a second run must not stash what the first has staged.
        is_shown_once = sum(self._findings_by_path[each] for each in paths) == 1
        return command if is_shown_once else take_back.unless_staged_as(self._git, source, paths, command)

    def _source(self, path: str, violations: Sequence[Step[Entry | None]]) -> str | None:
        """A commit that has the path as it would be without these violations, with nothing else lost."""
        steps = self._walk.history.paths[path]
        last = list(takewhile(lambda step: step.findings, steps.chain(self._entry(self._tip, path), [self._tip])))
        if set(violations) <= set(last):
            return self._before(violations[0], path)
        accounts = self._walk.accounts
        return None if path in accounts.paths or accounts.trusted else self._walk.state.fork

    def _before(self, step: Step[Entry | None], path: str) -> str:
        return take_back.version_before(self._git, self._parents[step.commit], path, step.old)

    def _entry(self, commit_id: str, path: str) -> Entry | None:
        return tree_of_commit(self._git, commit_id).entry(path)

    def _exists(self, path: str) -> bool:
        on_disk = self._git.has_work_tree and os.path.lexists(self._git.root / path)
        return on_disk or self._entry(self._tip, path) is not None
