"""Judges what a range changes in the end. Some commit must have been allowed to make each difference.

That stops whatever a merge brings about with no commit's own change: an edit that follows a rename, a rollback by an
odd merge base, a forced push.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from activemd.engine import bookkeeping, judge
from activemd.engine.audit.ranges import CommitRange
from activemd.engine.audit.walk import Walk
from activemd.engine.authority.older_rules import on_target, path_rules
from activemd.engine.in_force import BeforeAndAfter, RuleChange, in_force_at
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.policy.change import Change
from activemd.policy.context import empty_context
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding
from activemd.policy.rule_merge import rules_of, topic_of
from activemd.policy.wiring import is_wiring
from activemd.policy.wording import clip, short_list
from activemd.repo import changes, diffs, history, merges, take_back
from activemd.repo.git import Git
from activemd.repo.history import Commit
from activemd.repo.trees import StoredTree, tree_of_commit

_DROPPED_FIX = "keep the target's commits with `git pull --rebase`, and take one back with `git revert` if need be"
_UNMERGED_FIX = "merge the target branch, and audit again"


def judge_net_change(
    repository: Repository, commit_range: CommitRange, commits: Sequence[Commit], walk: Walk
) -> Report:
    """Judge the net change of a range that has been walked, and clear the violations that are no part of it."""
    target, report = walk.target, Report()
    fork = target.fork(commit_range.tip)
    if target.tip is None or not (commits or target.is_dropped) or not (fork or target.is_dropped):
        return report
    net = _NetChange(repository, commit_range, walk, target.tip, fork)
    if not (target.is_dropped or commit_range.made_on_trunk):
        walk.history.clear_paths(set(net.change.by_path))
    if target.contract and target.binds(commit_range.deciding_branch):
        for finding in net.findings(target.contract):
            commit = _responsible(repository.git, commits, finding.path or "")
            change = next(changes.committed(repository.git, [commit])) if commit else None
            oks = walk.judge.oks_under(change, target.contract.settings) if change else []
            findings, waived = judge.waive([finding._replace(commit=commit and commit.id)], oks)
            report.findings += findings
            report.waived += waived
    return report


class _NetChange:
    """The change from the target to the result: the range's tip, merged with the target unless it replaces that."""

    def __init__(self, repository: Repository, commit_range: CommitRange, walk: Walk, base: str, fork: str | None):
        self._repository, self._git, self._walk, self._target = repository, repository.git, walk, walk.target
        self._tip, self._base, self._fork = commit_range.tip, base, fork
        sides = [self._tip] if fork == base or self._target.is_dropped else [base, self._tip]
        tree, self._conflicts = merges.automatic_merge(self._git, sides)
        self.change = changes.between_trees(self._git, self._target.tree(base), StoredTree(self._git, tree), self._tip)

    def findings(self, contract: Contract) -> list[Finding]:
        """The findings for all that is neither accounted for nor reported already."""
        change, rules = self._unaccounted(contract), self._unaccounted_rules(contract)
        if not (change.files or rules):
            return []
        if self._target.is_dropped:
            undo = self._walk.earlier((self._base,)).undone_by(change, rules)
            change = replace(change, files=tuple(file for file in change.files if file.path not in undo.paths))
            rules = None if undo.approved else rules
        findings = self._path_findings(contract, change)
        if rules and "contract" in self._walk.judge.options.rules:
            findings += judge.after_settings(
                [self._rule_finding(contract, rules)], "contract", change, contract.settings
            )
        return [on_target(finding)._replace(details=(*finding.details, self._cause)) for finding in findings]

    @property
    def _cause(self) -> str:
        if self._target.is_dropped:
            return "this comes from the commits that the push takes off the branch"
        return "this comes from a merge: no commit of the range was allowed to make it"

    def _unaccounted(self, contract: Contract) -> Change:
        """The net change without its accounted paths. Wiring files stay, since an allowed edit may not remove us."""
        accounts, by_path = self._walk.accounts, self._walk.history.paths
        settled = {path for path, steps in by_path.items() if any(step.findings for step in steps.open.values())}
        settled |= self._conflicts
        for fork, base in accounts.trusted:
            settled |= diffs.changed_paths(self._git, fork or self._git.empty_tree, base)
        files = [file for file in self.change.files if file.path not in settled]
        files = [f for f in files if f.path not in (accounts.unwired if is_wiring(f.path) else accounts.paths)]
        change, stated = replace(self.change, files=tuple(files)), in_force_at(self._repository, self._base).stated
        contracts = BeforeAndAfter((), stated, self._repository.loader.read(change.after), contract, False)
        paths = bookkeeping.of_change(self._git, change, contracts, contract) | accounts.paths
        context = replace(empty_context(paths, stated.documents), stated=contract, proposed=contract)
        return replace(change, context=context, take_back=self._take_back)

    def _unaccounted_rules(self, contract: Contract) -> RuleChange | None:
        """The change from the target's rules to the result's, unless approved changes account for all of it."""
        at_tip = in_force_at(self._repository, self._tip).stated
        if at_tip.problems or self._walk.history.rules.open:
            return None
        if at_tip.inputs.isdisjoint(self._conflicts) and self._conflicts.isdisjoint(contract.files):
            rules = RuleChange(self._target.rules, rules_of(self._repository.loader.read(self.change.after).contract))
        else:
            rules = RuleChange(rules_of(self._target.contract_at(self._fork)), rules_of(at_tip.contract))
        return None if self._walk.accounts.covers(*rules) else rules

    def _path_findings(self, contract: Contract, change: Change) -> list[Finding]:
        options = self._walk.judge.options
        # What a forced push drops was not made under the rules of today, just as an older commit was not.
        rules = ("contract", *(path_rules(contract.settings) if self._target.is_dropped else ("scope", "frozen")))
        return judge.find(contract, change, options._replace(rules=[rule for rule in rules if rule in options.rules]))

    def _rule_finding(self, contract: Contract, rules: RuleChange) -> Finding:
        lines = [
            f"{label}: {clip(line, 160)}"
            for label, side in (("before", rules.old - rules.new), ("after", rules.new - rules.old))
            for line in sorted(side)
            if topic_of(line) not in self._walk.accounts.topics
        ]
        is_at_tip = rules_of(self._target.contract_at(self._tip)) == rules.new and self._fork == self._base
        fix = f"edit {contract.path} so that it has the target's rules again" if is_at_tip else _UNMERGED_FIX
        message = f"the result alters the rules ({short_list(lines)})"
        return Finding("contract", message, _DROPPED_FIX if self._target.is_dropped else fix, contract.path)

    def _take_back(self, path: str) -> str:
        if self._target.is_dropped or self._fork is None:
            return _DROPPED_FIX
        now = self._target.tree(self._tip).entry(path)
        if now == self._target.tree(self._fork).entry(path):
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
