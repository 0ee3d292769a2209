"""Judges what a range changes in the end. Some commit must have been allowed to make each difference.

That stops whatever a merge brings about with no commit's own change: an edit that follows a rename, a rollback by an
odd merge base, a forced push.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from activemd.engine import bookkeeping, judge
from activemd.engine.audit.ranges import CommitRange
from activemd.engine.audit.walk import Walk
from activemd.engine.authority.older_rules import on_target, path_rules
from activemd.engine.in_force import BeforeAndAfter, RuleChange, in_force_at
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.policy.change import Change
from activemd.policy.context import empty_context
from activemd.policy.contract import Contract, Task
from activemd.policy.discovery import is_archived
from activemd.policy.finding import Finding
from activemd.policy.records import replace
from activemd.policy.rule_merge import kind_of, rules_of
from activemd.policy.rules import RULES
from activemd.policy.tasks import combined
from activemd.policy.wiring import is_wiring
from activemd.policy.wording import clip, short_list
from activemd.repo import changes, diffs, history, merges, take_back
from activemd.repo.git import Git
from activemd.repo.history import Commit
from activemd.repo.trees import StoredTree, tree_of_commit

_DROPPED = "this comes from the commits that the push takes off the branch"
_MERGED = "this comes from merging: no commit of the range was allowed to make it"
_DROPPED_FIX = "keep the target's commits with `git pull --rebase`, and take one back with `git revert` if need be"
_UNMERGED_FIX = "merge the target branch, and audit again"


def net_change_of(
    repository: Repository, commit_range: CommitRange, commits: Sequence[Commit], walk: Walk
) -> NetChange | None:
    """The net change of a range that has been walked, or None if it does nothing to a target."""
    target, tip = walk.target, commit_range.tip
    if target.tip is None or not (target.is_dropped or (commits and target.fork(tip))):
        return None
    return NetChange(repository, tip, commits, walk, target.tip)


class NetChange:
    """The change from the target to the result: the range's tip, merged with the target unless it replaces that."""

    def __init__(self, repository: Repository, tip: str, commits: Sequence[Commit], walk: Walk, base: str) -> None:
        self._repository, self._git, self._walk, self._target = repository, repository.git, walk, walk.target
        self._tip, self._commits, self._base, self._fork = tip, commits, base, walk.target.fork(tip)
        sides = [tip] if self._fork == base or self._target.is_dropped else [base, tip]
        tree, self._conflicts = merges.automatic_merge(self._git, sides)
        self.change = changes.between_trees(
            self._git, tree_of_commit(self._git, base), StoredTree(self._git, tree), tip
        )

    def judge(self, reported: Collection[Finding]) -> Report:
        """The findings for all that is neither accounted for nor `reported` already, after their OKs."""
        contract, report = self._target.contract, Report()
        if contract is None or not self._target.binds(self._walk.judge.options.branch):
            return report
        for finding in self._findings(contract, [f for f in reported if RULES[f.rule].judges == "path"]):
            commit = _responsible(self._git, self._commits, finding.path or "")
            change = next(changes.committed(self._git, [commit])) if commit else None
            oks = self._walk.judge.oks_under(change, contract.settings) if change else []
            details = (*finding.details, _DROPPED if self._target.is_dropped else _MERGED)
            findings, waived = judge.waive([finding._replace(commit=commit and commit.id, details=details)], oks)
            report.findings += findings
            report.waived += waived
        return report

    def _findings(self, contract: Contract, reported: Collection[Finding]) -> list[Finding]:
        change, options = self._unaccounted(contract, {finding.path for finding in reported}), self._walk.judge.options
        rules = None if any(map(judge.is_rule_change, reported)) else self._unaccounted_rules(change)
        names: Sequence[str] = ("scope", "frozen", "contract", "log")
        if self._target.is_dropped:
            undo = self._walk.earlier((self._base,)).undone_by(change, rules)
            change = replace(change, files=tuple(file for file in change.files if file.path not in undo.paths))
            # What is dropped was not made under the rules of today, just as an older commit was not.
            rules, names = None if undo.approved else rules, (*path_rules(contract.settings), "contract")
        findings = self._under_target(contract, change, [name for name in names if name in options.rules])
        if rules and "contract" in options.rules:
            findings += judge.after_settings([self._of_rules(contract, rules)], "contract", change, contract.settings)
        return findings

    def _under_target(self, contract: Contract, change: Change, rules: list[str]) -> list[Finding]:
        """The findings for paths, wiring and log rows. The result's rules are judged apart, and pass here."""
        accepted = (change.context.proposed or Contract("", implied=True),)
        change = replace(change, context=replace(change.context, accepted=accepted))
        if contract.settings.tasks == "required" and not self._target.is_dropped:
            last = self._walk.state.task
            task = Task(last.name, last.rules.contract) if last and last.rules and last.rules.contract else None
            contract = combined(contract, task, needs_task=True)
        findings = judge.find(contract, change, self._walk.judge.options._replace(rules=rules)) if change.files else []
        fix = f"add the rows again as the target has them in {contract.path}"
        return [f._replace(fix=fix) if f.rule == "log" else on_target(f) for f in findings]

    def _unaccounted(self, contract: Contract, reported: Collection[str | None]) -> Change:
        """The net change with its context, and without the paths that are accounted for."""
        accounts, loader = self._walk.accounts, self._repository.loader
        for fork, base in accounts.trusted:
            accounts.add_paths(diffs.changed_paths(self._git, fork or self._git.empty_tree, base))

        def is_settled(path: str) -> bool:
            is_accounted = path in (accounts.losses if is_wiring(path) or path == contract.path else accounts.paths)
            return is_accounted or path in reported or path in self._conflicts

        change = replace(self.change, files=tuple(file for file in self.change.files if not is_settled(file.path)))
        before, after = in_force_at(self._repository, self._base).stated, loader.read(change.after)
        if before.problems or not after.inputs.union(before.inputs).isdisjoint(self._conflicts):
            # The result cannot be read yet, so the range is compared with where it set out.
            before, after = (
                loader.read(tree_of_commit(self._git, each)) for each in (self._fork or self._base, self._tip)
            )
        paths = bookkeeping.of_change(self._git, change, BeforeAndAfter((), before, after, contract, False), contract)
        context = empty_context(paths | accounts.paths, before.documents)
        context = replace(context, stated=before.contract, proposed=after.contract)
        # An archive that has taken log rows must be seen, though it is accounted for.
        archives = (file for file in self.change.files if is_archived(file.path) and file.path in accounts.paths)
        return replace(change, files=(*change.files, *archives), context=context, take_back=self._take_back)

    def _unaccounted_rules(self, change: Change) -> RuleChange | None:
        """The change to the rules, unless approved changes account for all of it."""
        rules = RuleChange(rules_of(change.context.stated), rules_of(change.context.proposed))
        is_reported = bool(in_force_at(self._repository, self._tip).stated.problems)
        return None if is_reported or not rules.old or self._walk.accounts.covers(*rules) else rules

    def _of_rules(self, contract: Contract, rules: RuleChange) -> Finding:
        sides = (("before", rules.old - rules.new), ("after", rules.new - rules.old))
        lines = [
            f"{label}: {clip(line, 160)}"
            for label, side in sides
            for line in sorted(side)
            if kind_of(line) not in self._walk.accounts.kinds
        ]
        fix = (
            f"edit {contract.path} so that it has the target's rules again"
            if self._fork == self._base
            else _UNMERGED_FIX
        )
        message = f"landing this would alter the target's rules: {short_list(lines)}"
        return Finding("contract", message, _DROPPED_FIX if self._target.is_dropped else fix, contract.path)

    def _take_back(self, path: str) -> str:
        if self._target.is_dropped or self._fork is None:
            return _DROPPED_FIX
        now = tree_of_commit(self._git, self._tip).entry(path)
        if now == tree_of_commit(self._git, self._fork).entry(path):
            return _UNMERGED_FIX
        patch = take_back.diff_command(self._git, self._tip, self._fork, [path])
        return take_back.applying(self._git, [patch], [path] if now else [])


def _responsible(git: Git, commits: Sequence[Commit], path: str) -> Commit | None:
    """The commit whose OKs count for a path: the last merge that changes it, or else the last empty commit."""

    def entry(commit_id: str) -> object:
        return tree_of_commit(git, commit_id).entry(path)

    merging = (c for c in reversed(commits) if c.parents[1:] and any(entry(p) != entry(c.id) for p in c.parents))
    empty = (c for c in reversed(commits) if len(c.parents) == 1 and history.tree_of(git, c.parents[0]) == c.tree)
    return next(merging, None) or next(empty, None)
