"""Keeps what each commit of a range did to each path and to the rules, and which violations are still open."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

from activemd.engine.authority.steps import BEFORE_THE_RANGE, Step, Steps, V
from activemd.engine.authority.target import Target
from activemd.engine.authority.versions import FileVersions, RuleVersions
from activemd.engine.in_force import RuleChange
from activemd.engine.judge import THE_RULES, Judgement, Undo, is_rule_change, is_task_change
from activemd.policy.change import Change, FileChange
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding
from activemd.policy.rule_merge import Rules, changed_topics, rules_of
from activemd.policy.rules import RULES
from activemd.policy.tree import Entry, Tree
from activemd.repo.git import Git
from activemd.repo.history import Ancestry
from activemd.repo.trees import tree_of_commit


class ChangeHistory:
    """The steps of a range. `undone` has the findings that later commits have cleared."""

    def __init__(self, git: Git, ancestry: Ancestry) -> None:
        self._git, self._ancestry = git, ancestry
        self.files, self.rule_versions = FileVersions(git), RuleVersions()
        self.paths: dict[str, Steps[Entry | None]] = {}
        self.rules: Steps[Rules] = Steps(ancestry, self.rule_versions)
        self.tasks: dict[str, Steps[Rules]] = {}
        """The steps of each task's rules, by its folder."""
        self.undone: set[Finding] = set()
        self._violated: dict[str, set[str]] = {}
        """By commit, the paths that it has broken a rule with."""
        self._last_merge: tuple[str, dict[str, Tree]] | None = None
        """The last merge so far, and the trees of its parents."""
        self._noted: set[str] = set()
        """The paths whose steps know of that merge. Each learns of it when it is next needed."""
        self._guarded: set[str] = set()
        """The violated paths for which being as the target has them is no excuse."""

    def undone_by(self, change: Change, rules: RuleChange | None, tips: Sequence[str], on_trunk: bool = False) -> Undo:
        """What a change takes back of the steps in the history of `tips`. On a trunk, only violations count."""
        undone: dict[str, Sequence[Step[Entry | None]] | Sequence[Step[Rules]]] = {
            file.path: self._steps_undone(change, file, tips, on_trunk)
            for file in change.files
            if file.path in self.paths
        }
        if rules:
            undone[THE_RULES] = self.rules.undone_by(*rules, tips, on_trunk or _guards_rules(change, rules))
        for edit in change.context.tasks.edits:
            if edit.folder in self.tasks and (of_task := RuleChange(*edit.rules)).old != of_task.new:
                undone[edit.folder] = self.tasks[edit.folder].undone_by(*of_task, tips, _guards_rules(change, of_task))
        mended = (name for name, steps in undone.items() if any(step.is_violation for step in steps))
        return _undo_of(change, (name for name, steps in undone.items() if steps), mended)

    def note_merge(self, change: Change, rules_by_parent: Iterable[Rules]) -> None:
        """Before a merge is judged, note the versions that it brings in of all that has an open violation."""
        commit, parents = change.commit or "", change.own_parents
        if self.rules.open:
            self.rules.note_merge(commit, zip(parents, rules_by_parent, strict=True))
        if not self._violated:
            return
        self._last_merge, self._noted = (commit, {each: tree_of_commit(self._git, each) for each in parents}), set()
        # Only a violation that some parent lacks can be gone with that parent's version.
        for path in {path for each in self._ancestry.not_shared(parents) for path in self._violated.get(each, ())}:
            steps = self._steps_of(path)
            if path not in change.by_path and change.after.entry(path) in steps.clean_versions([commit]):
                self._close(steps, steps.open_in([commit]))

    def record_paths(self, change: Change, judgement: Judgement, landed: Callable[[], Iterable[Tree]]) -> None:
        """Add a judged commit's steps, and clear what they undo. `landed` gives the target's versions."""
        commit, report = change.commit or "", judgement.report
        violations = _violations_by_path(change, report.broken)
        waived = {each.finding.path for each in report.waived}
        for file in change.files:
            steps, mends = self._steps_of(file.path), None
            if steps.open:
                is_reset = _is_as_landed(change, file, landed())
                gone = steps.open_in([commit]) if is_reset else self._steps_undone(change, file, [commit], False)
                mends = self._close(steps, gone)
                if file.path not in violations and file.path not in waived and file.path not in judgement.undo.paths:
                    # An allowed edit may have mended a violation by hand.
                    mends = next((step.number for step in steps.open_in([commit])), mends)
            steps.add(commit, file.old, file.new, _mends(judgement, file.path, mends), violations.get(file.path))
            if steps.open:
                self._guarded.update([file.path] if _is_guarded(change, file.path) else [])
        if violated := violations.keys() & change.by_path.keys():
            self._violated[commit] = violated

    def record_rules(
        self, commit: str, rules: RuleChange, judgement: Judgement, landed: Iterable[Rules], is_approved: bool
    ) -> None:
        """Add a commit's change to the rules, and clear what it undoes. `landed` are the target's versions."""
        mends = None if judgement.rules_refused else self._mend(self.rules, commit, rules, landed, is_approved)
        if rules.old != rules.new:
            findings = list(filter(is_rule_change, judgement.report.broken)) if judgement.rules_refused else None
            self.rules.add(commit, *rules, _mends(judgement, THE_RULES, mends), findings)

    def record_tasks(self, change: Change, judgement: Judgement) -> None:
        """Add a commit's changes to the rules of tasks, and clear what they undo."""
        commit = change.commit or ""
        for edit in (edit for edit in change.context.tasks.edits if edit.rules[0] != edit.rules[1]):
            steps = self.tasks.setdefault(edit.folder, Steps(self._ancestry, self.rule_versions))
            if edit.folder in judgement.tasks_refused:
                findings = [finding for finding in judgement.report.broken if finding.key == edit.folder]
                steps.add(commit, *edit.rules, None, findings)
            else:
                is_approved = not (change.is_merge or edit.folder in judgement.undo.paths)
                mends = self._mend(steps, commit, RuleChange(*edit.rules), (), is_approved)
                steps.add(commit, *edit.rules, _mends(judgement, edit.folder, mends), None)

    def is_clean(self, commit: str, folder: str) -> bool:
        """Whether a commit's history has no refused change to this task that is still there."""
        return folder not in self.tasks or not any(self.tasks[folder].open_in([commit]))

    def gone_in_the_end(self, differing: Collection[str]) -> dict[str, list[Finding]]:
        """The findings of the open violations by path, except for the paths that differ from the target's."""
        violated = set[str]().union(*self._violated.values()).difference(differing, self._guarded)
        return {path: [f for step in self.paths[path].open.values() for f in step.findings] for path in violated}

    def _steps_of(self, path: str) -> Steps[Entry | None]:
        steps = self.paths.get(path) or self.paths.setdefault(path, Steps(self._ancestry, self.files))
        if self._last_merge and path not in self._noted:
            self._noted.add(path)
            if steps.open:
                commit, trees = self._last_merge
                steps.note_merge(commit, ((parent, tree.entry(path)) for parent, tree in trees.items()))
        return steps

    def _mend(
        self, steps: Steps[Rules], commit: str, rules: RuleChange, landed: Iterable[Rules], is_approved: bool
    ) -> int | None:
        """Close the violations that an allowed change to some rules takes back."""
        if not steps.open:
            return None
        if not rules.new:
            return self._close(steps, steps.undone_by(*rules, [commit], True))
        clean = [*landed, *steps.clean_versions([commit])]
        gone = [step for step in steps.open_in([commit]) if _is_gone(step, rules.new, clean, is_approved)]
        return self._close(steps, [*gone, *steps.undone_by(*rules, [commit], False)])

    def _steps_undone(
        self, change: Change, file: FileChange, tips: Sequence[str], on_trunk: bool
    ) -> list[Step[Entry | None]]:
        only_violations = on_trunk or _is_guarded(change, file.path)
        return self._steps_of(file.path).undone_by(file.old, file.new, tips, only_violations)

    def _close(self, steps: Steps[V], gone: Iterable[Step[V]]) -> int | None:
        """Close violations, and return the number of the earliest."""
        closed = steps.close(gone)
        self.undone.update(finding for step in closed for finding in step.findings)
        return min((step.number for step in closed), default=None)


def as_landed(git: Git, change: Change, rules: RuleChange | None, landed: Sequence[str], target: Target) -> Undo:
    """What a change leaves as it is in one of the `landed` commits, which are the target's versions."""
    trees = list(map(target.tree_at, landed))
    names = [file.path for file in change.files if _is_as_landed(change, file, trees)]
    if rules and not _guards_rules(change, rules) and rules.new in (rules_of(target.contract_at(c)) for c in landed):
        names.append(THE_RULES)
    return _undo_of(change, names, ())


def _undo_of(change: Change, names: Iterable[str], mended: Iterable[str]) -> Undo:
    """The `Undo` for these paths of a change, among which `THE_RULES` stands for its rules."""
    undone = frozenset(names)
    rules = (change.context.proposed or Contract("", implied=True)) if THE_RULES in undone else None
    return Undo(undone - {THE_RULES}, rules, frozenset(mended))


def _is_guarded(change: Change, path: str) -> bool:
    """Whether only a violation of this path may be undone for free.

    That holds for a checkpoint, a handoff and a goal, or taking one back would end it. In a merge it holds for the
    contract too, which must keep both sides' changes.
    """
    contracts = (contract for each in change.per_contract for contract in (each.context.stated, each.context.proposed))
    if path not in change.context.bookkeeping:
        return False
    return change.is_merge or not any(path in contract.files for contract in contracts if contract)


def _is_as_landed(change: Change, file: FileChange, trees: Iterable[Tree]) -> bool:
    return not _is_guarded(change, file.path) and any(tree.entry(file.path) == file.new for tree in trees)


def _guards_rules(change: Change, rules: RuleChange) -> bool:
    return change.is_merge or not rules.new


def _mends(judgement: Judgement, name: str, closed: int | None) -> int | None:
    return BEFORE_THE_RANGE if closed is None and name in judgement.undo.mended else closed


def _is_gone(step: Step[Rules], rules: Rules, clean: Sequence[Rules], is_approved: bool) -> bool:
    """Whether later rules have nothing left of a refused change, or an approved change has replaced it."""
    topics, added = changed_topics(step.old, step.new), step.new - step.old
    if any(topics.isdisjoint(changed_topics(each, rules)) for each in (step.old, *clean)):
        return True
    return is_approved and added.isdisjoint(rules) and bool(added or not step.new)


def _violations_by_path(change: Change, broken: Sequence[Finding]) -> dict[str, list[Finding]]:
    """Each path that the change has broken a rule with, and the findings that taking the path back clears."""
    # Taking back a commit that was too large is no new violation, though its size is never undone.
    is_too_large = any(finding.rule == "size" for finding in broken)
    by_path: dict[str, list[Finding]] = {path: [] for path in change.by_path} if is_too_large else {}
    for finding in broken:
        if file := change.by_path.get(finding.path or ""):
            for path in filter(None, (file.path, file.moved_from, file.moved_to)):
                by_path.setdefault(path, [])
            is_cleared = RULES[finding.rule].judges == "path" or (finding.rule == "checkpoint" and not file.new)
            by_path[file.path] += (
                [finding] if is_cleared and not (is_rule_change(finding) or is_task_change(finding)) else []
            )
    return by_path
