"""Holds a change that was made under older rules than the target's, or under none, to the target's rules too."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from activemd.engine import bookkeeping, judge
from activemd.engine.authority.target import Target
from activemd.engine.in_force import BeforeAndAfter
from activemd.engine.judge import Judgement, JudgeOptions
from activemd.engine.overrides.trailers import AcceptedOk
from activemd.policy import active_phase
from activemd.policy.change import Change
from activemd.policy.contract import Contract, Settings
from activemd.policy.finding import Finding
from activemd.policy.records import dataclass, replace
from activemd.policy.rule_lines import same_rules
from activemd.policy.rule_merge import changed_topics, rules_of
from activemd.policy.tasks import combined
from activemd.repo.git import Git

ON_TARGET = " on the target branch"
_SIGN_AFTER_MERGING = "that branch takes only signed OKs: merge it first, then an approver can sign this"


def path_rules(settings: Settings) -> tuple[str, ...]:
    """The target's rules on paths that hold for work which was not made under them."""
    return ("scope", "frozen") if settings.override == "signed" else ("frozen",)


@dataclass(frozen=True, eq=False)
class OlderRules:
    """Adds the target's findings to the judgement of one change.

    `oks` gives the OKs for the change that count under some settings.
    """

    git: Git
    target: Contract
    origin: Contract | None
    contracts: BeforeAndAfter
    oks: Callable[[Settings], Sequence[AcceptedOk]]

    def add_findings(self, contract: Contract, change: Change, options: JudgeOptions, judgement: Judgement) -> None:
        """`contract` is the one that has judged the change."""
        of_rules = self._waived(self._contract_findings(contract, change), options)
        judgement.refuse(of_rules[0])
        if judgement.tasks_refused:
            judgement.task = contract.task
        of_paths = self._waived(self._path_findings(change, options, judgement), options)
        report = judgement.report
        for findings, waived in [of_rules, of_paths] if "contract" in options.rules else [of_paths]:
            refused = set(map(_key, findings))
            report.waived = [each for each in report.waived if _key(each.finding) not in refused]
            known = {_key(finding) for finding in (*report.broken, *(each.finding for each in report.waived))}
            report.findings += [self._with_hint(contract, f) for f in findings if _key(f) not in known]
            report.waived += [each for each in waived if _key(each.finding) not in known]

    def _waived(self, findings: list[Finding], options: JudgeOptions) -> judge.Waiving:
        """Apply the OKs. A target in `signed` mode takes only those that its own approvers have signed."""
        if not findings:
            return [], []
        settings = self.target.settings
        return judge.waive(findings, [*(() if settings.override == "signed" else options.oks), *self.oks(settings)])

    def _contract_findings(self, contract: Contract, change: Change) -> list[Finding]:
        """The findings for the change's own edits of the rules and the wiring, under the target's settings."""
        settings, context = self.target.settings, change.context
        # Without gates, no step to the next phase is free.
        no_gates = replace(combined(replace(contract.standing, gates=()), contract.task), gates=())
        strict = contract if self._may_advance(contract) else no_gates
        findings, _ = judge.apply_rules(strict, change, ["contract"], settings)
        if context.adopting and contract.files and rules_of(contract) not in map(rules_of, context.accepted):
            message, path = "the change adds a first contract, but the target branch has one", contract.files[0]
            adoption = Finding("contract", message, change.take_back(path), path)
            findings += judge.after_settings([adoption], "contract", change, settings)
        return findings

    def _may_advance(self, contract: Contract) -> bool:
        """Whether a step to the next phase is as free as the contract says.

        A `signed` target must still have the phases that the work set out from, or the step could lead anywhere.
        """
        settings = self.target.settings
        if contract.settings.phase_advance != "gates":
            return True
        if settings.override != "signed":
            return settings.phase_advance == "gates"
        return not any("phase" in each.lower() for each in changed_topics(rules_of(self.origin), rules_of(self.target)))

    def _path_findings(self, change: Change, options: JudgeOptions, judgement: Judgement) -> list[Finding]:
        rules = [rule for rule in path_rules(self.target.settings) if rule in options.rules]
        is_required = self.target.settings.tasks == "required"
        terms = combined(self.target, judgement.task, needs_task=True) if is_required else self.target
        findings = self._under(terms, change, options, rules)
        opened = self._opened(change, options, judgement) if findings and not judgement.rules_refused else ()
        return [on_target(finding) for finding in findings if _key(finding) not in opened]

    def _opened(
        self, change: Change, options: JudgeOptions, judgement: Judgement
    ) -> Collection[tuple[str, str | None]]:
        """What the trunk had closed already when this work set out, and an approved change has opened since."""
        origin, report = self.origin, judgement.report
        if origin is None or not (options.always_applies or active_phase.applies(origin, options.branch)):
            return ()
        still_closed = {
            finding.path
            for finding in (*report.findings, *(each.finding for each in report.waived))
            if finding.rule in ("scope", "frozen")
        }
        closed = self._under(origin, change, options, ["scope", "frozen"])
        return {(rule, f.path) for f in closed if f.path not in still_closed for rule in ("scope", f.rule)}

    def _under(self, contract: Contract, change: Change, options: JudgeOptions, rules: list[str]) -> list[Finding]:
        paths = bookkeeping.of_change(self.git, change, self.contracts._replace(adopting=False), contract)
        change = replace(change, context=replace(change.context, bookkeeping=paths))
        return judge.find(contract, change, options._replace(rules=rules))

    def _with_hint(self, contract: Contract, finding: Finding) -> Finding:
        cannot_sign = self.target.settings.override == "signed" and contract.settings.override != "signed"
        return finding._replace(details=(*finding.details, _SIGN_AFTER_MERGING)) if cannot_sign else finding


def older_rules(
    git: Git,
    target: Target,
    branch: str | None,
    contracts: BeforeAndAfter,
    origin: Callable[[], Contract | None],
    oks: Callable[[Settings], Sequence[AcceptedOk]],
) -> OlderRules | None:
    """What a change must answer to as well, unless the rules in force are the target's or were made from them.

    `origin` gives the trunk's contract that they were made from, by approved changes or by none.
    """
    wanted, in_force = target.contract, None if contracts.adopting else contracts.in_force
    if wanted is None or not target.binds(branch) or same_rules(in_force, wanted) or same_rules(origin(), wanted):
        return None
    return OlderRules(git, wanted, origin(), contracts, oks)


def on_target(finding: Finding) -> Finding:
    """The finding, saying that it is the target's contract that decided."""
    return finding._replace(message=finding.message + ON_TARGET, topic=finding.topic and finding.topic + ON_TARGET)


def _key(finding: Finding) -> tuple[str, str | None]:
    return finding.rule, finding.path
