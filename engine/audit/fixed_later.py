"""Finds the findings that later commits have fixed, though not by putting a path back exactly as it was."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

from activemd.checks.log import lost_rows
from activemd.engine import judge
from activemd.engine.audit.commit_judge import JudgedCommit
from activemd.engine.loader import ContractAtTree
from activemd.engine.repository import Repository
from activemd.engine.tasks.files import TaskLoader
from activemd.policy import active_phase
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding
from activemd.policy.records import replace
from activemd.policy.rules import CONTENT_RULES
from activemd.policy.task_files import task_named_by
from activemd.policy.tree import Tree
from activemd.policy.wiring import is_wiring, lost_entries, our_entries
from activemd.repo import changes
from activemd.repo.trees import StoredTree


class FixedLater:
    """Collects findings about content, log rows, wiring and deleted checkpoints, and checks them again at the end."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._before_first_content_finding: Tree | None = None
        self._last: Change | None = None
        self._content: list[tuple[Tree, Contract, list[Finding]]] = []
        """Findings, with the tree to compare the last one with and the contract to judge by."""
        self._seen: set[tuple[str, str | None]] = set()
        self._lost_rows: dict[Finding, Contract] = {}
        """Each `log` finding, with a contract whose logs hold only the lost rows."""
        self._deleted_checkpoints: list[Finding] = []
        self._lost_wiring: dict[Finding, frozenset[str]] = {}
        """Each finding about wiring, with our entries that the file had before."""

    def add(self, judged: JudgedCommit) -> None:
        """Take note of the next commit of the range."""
        change, report = judged.change, judged.judgement.report
        self._last = change
        self._seen.update(_identity(waived.finding) for waived in report.waived)
        if report.findings:
            self._add_content(change, judged.contract, report.findings)
            self._add_lost_rows(change, report.findings)
            unwired = (f for f in report.findings if f.rule == "contract" and is_wiring(f.path or ""))
            self._lost_wiring.update((finding, our_entries(change.before, finding.path or "")) for finding in unwired)
            deleted = {file.path for file in change.files if not file.new}
            self._deleted_checkpoints += [f for f in report.findings if f.rule == "checkpoint" and f.path in deleted]

    def fixed(self, final: ContractAtTree) -> set[Finding]:
        """The findings that no longer hold at the end of the range. `final` is what its last commit states."""
        last = self._last
        if last is None:
            return set()
        restored = (finding for finding in self._deleted_checkpoints if last.after.entry(finding.path or ""))
        had = self._lost_wiring
        rewired = (f for f in had if not lost_entries(had[f], our_entries(last.after, f.path or "")))
        return {*restored, *rewired, *self._restored_rows(last, final), *self._removed_content(last)}

    def _add_content(self, change: Change, contract: Contract | None, findings: list[Finding]) -> None:
        content = [finding for finding in findings if finding.rule in CONTENT_RULES and finding.path]
        if not (content and contract):
            return
        first = self._before_first_content_finding = self._before_first_content_finding or change.before
        self._seen.update(map(_identity, content))
        for finding in content:
            # A test that was weakened may not have existed before the first finding.
            start = change.before if finding.rule == "tests" else first
            if (
                not self._content
                or self._content[-1][0] is not start
                or self._content[-1][1].settings != contract.settings
            ):
                self._content.append((start, contract, []))
            self._content[-1][2].append(finding)

    def _add_lost_rows(self, change: Change, findings: list[Finding]) -> None:
        for each in change.per_contract:
            stated, proposed = each.context.stated, each.context.proposed
            of_log = [
                finding for finding in findings if finding.rule == "log" and stated and finding.path == stated.path
            ]
            if stated and proposed and of_log:
                lost = tuple(log._replace(rows=tuple(rows)) for log, rows in lost_rows(stated, proposed, change))
                self._lost_rows.update(dict.fromkeys(of_log, replace(stated, logs=lost)))

    def _restored_rows(self, last: Change, final: ContractAtTree) -> Iterator[Finding]:
        standing = self._repository.loader.with_log_rows(final, last.after).contract if self._lost_rows else None
        for finding, lost in self._lost_rows.items():
            name = task_named_by(lost.path)
            contract = (
                TaskLoader(name).read(last.after).contract if name and lost.path not in final.inputs else standing
            )
            if contract and not any(lost_rows(lost, contract, replace(last, files=()))):
                yield finding

    def _removed_content(self, last: Change) -> Iterator[Finding]:
        """Run the content rules on all that changed since before a finding, and yield what is gone."""
        between = cache(partial(changes.between, self._repository.git))
        for start, contract, findings in self._content:
            if isinstance(start, StoredTree) and isinstance(last.after, StoredTree):
                files = between(start.id, last.after.id)
                net = replace(last, files=files, before=start, message=None, conflicts=frozenset())
                yield from self._not_in(net, contract, [f for f in findings if f.commit != last.commit])

    def _not_in(self, net: Change, contract: Contract, findings: list[Finding]) -> list[Finding]:
        rules = {finding.rule for finding in findings}
        remaining, _ = judge.apply_rules(active_phase.select_on_track(contract, contract.tracks[0]), net, rules)
        left = set(map(_identity, remaining))
        unseen = [finding for finding in remaining if _identity(finding) not in self._seen]
        # A finding that is known by its path, or by its test's name, may have moved with a rename.
        moved = {finding.rule for finding in unseen if not finding.key or finding.rule == "tests"}
        # One that is known by its text may have been reworded, in its file or in one that the file became.
        reworded = {(finding.rule, finding.path) for finding in unseen}
        reworded_rules = {rule for rule, _ in reworded}

        def may_remain(finding: Finding) -> bool:
            is_elsewhere = finding.rule in reworded_rules and not net.after.entry(finding.path or "")
            return finding.rule in moved or (finding.rule, finding.path) in reworded or is_elsewhere

        return [finding for finding in findings if not (_identity(finding) in left or may_remain(finding))]


def _identity(finding: Finding) -> tuple[str, str | None]:
    return finding.rule, finding.key or finding.path
