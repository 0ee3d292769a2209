"""Runs the rules on one change and applies its OKs. The editor hook, the commit hook and the audit all come here."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from activemd.checks.registry import check_of
from activemd.engine.overrides.trailers import AcceptedOk, excuse_unused
from activemd.engine.report import Report, Waived
from activemd.policy import active_phase, authors
from activemd.policy.change import Change
from activemd.policy.context import NO_CONTEXT
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge
from activemd.policy.finding import Finding, Notice
from activemd.policy.rule_lines import same_rules
from activemd.policy.rules import RULES
from activemd.policy.wiring import is_wiring

_BINDING_FOR_BOTS = ("frozen", "contract", "override")


class JudgeOptions(NamedTuple):
    """How to judge a change. `branch` decides whether the contract applies, and which track is meant."""

    rules: Collection[str] = tuple(RULES)
    oks: Sequence[AcceptedOk] = ()
    branch: str | None = None
    in_agent_shell: bool = False


class Undo(NamedTuple):
    """What a change may undo without an OK: paths that it puts back, and the last approved rules."""

    paths: frozenset[str] = frozenset()
    approved: Contract | None = None


NO_UNDO = Undo()


@dataclass(eq=False, repr=False)
class Judgement:
    """The result of judging one change."""

    report: Report = field(default_factory=Report)
    rules_refused: bool = False
    """The change alters the rules and may not, whether or not `contract` was among the rules asked for."""


def judge_change(
    contract: Contract,
    change: Change,
    options: JudgeOptions,
    undo: Undo = NO_UNDO,
    find_undo: Callable[[Report], Undo] = lambda _refusal: NO_UNDO,
) -> Judgement:
    """Judge a change by the contract in force, whose track is not selected yet.

    Undoing a violation is free. `undo` is what the change is known to undo. `find_undo` searches history for more,
    which is slow, so it is called only after a refusal. If it finds something, the change is judged again.
    """
    judgement = _judge_once(contract, _with_undo(change, undo), options)
    found = find_undo(judgement.report) if judgement.report.broken else NO_UNDO
    if found.paths or found.approved:
        return _judge_once(contract, _with_undo(change, found._replace(paths=found.paths | undo.paths)), options)
    return judgement


def apply_rules(contract: Contract, change: Change, rules: Iterable[str]) -> tuple[list[Finding], list[str]]:
    """Run some rules, and return their findings and notices after `Off`, `Warn only` and `Exempt from`."""
    _require_context(change)
    undone = change.context.undone
    rest = replace(change, files=tuple(file for file in change.files if file.path not in undone)) if undone else change
    findings, notices = [], []
    for rule in (rule for rule in rules if rule not in contract.settings.off):
        # A content rule must see what is taken away, to tell code that moved from code that is new.
        for result in check_of(rule)(contract, change if RULES[rule].judges == "content" else rest):
            if isinstance(result, Notice):
                notices.append(result.message)
            elif not _is_excused(result.path, rule, contract, undone):
                severity = "warning" if rule in contract.settings.warn_only else result.severity
                findings.append(result._replace(severity=severity, commit=change.commit))
    return findings, notices


def waive(findings: list[Finding], oks: Sequence[AcceptedOk]) -> tuple[list[Finding], list[Waived]]:
    """Split findings into those that stay and those that an OK waives."""
    waived: list[Waived] = []
    for ok, author, signer in oks:
        covered = ok.covered(finding for finding in findings if finding.rule != "override")
        if ok.commit:
            # A later OK for a commit also waives that commit's own failed attempt at one.
            covered.update(finding for finding in findings if finding.rule == "override")
        waived += [Waived(f, ok.reason, signer or author, bool(signer)) for f in findings if f in covered]
        findings = [finding for finding in findings if finding not in covered]
    return findings, waived


def is_rule_change(finding: Finding) -> bool:
    """Whether a finding is about a change to the rules, and not to the hook wiring."""
    return finding.rule == "contract" and not is_wiring(finding.path or "")


def _require_context(change: Change) -> None:
    if change.context is NO_CONTEXT:
        raise ValueError("this change has no context; build one with engine.context.build_context")


def _with_undo(change: Change, undo: Undo) -> Change:
    _require_context(change)
    if not (undo.paths or undo.approved):
        return change
    accepted = (*change.context.accepted, *filter(None, [undo.approved]))
    return replace(change, context=replace(change.context, accepted=accepted, undone=undo.paths))


def _is_excused(path: str | None, rule: str, contract: Contract, undone: frozenset[str]) -> bool:
    """Whether a finding's path is exempt from its rule, or is one that the change puts back."""
    if not path:
        return False
    exempt = contract.settings.exempt.get(rule)
    return (RULES[rule].judges == "content" and path in undone) or bool(exempt and exempt.match(path))


def _judge_once(contract: Contract, change: Change, options: JudgeOptions) -> Judgement:
    report = Report(contract=contract)
    if not active_phase.applies(contract, options.branch):
        report.note([f"the contract does not apply on the branch {options.branch}, so nothing was judged"])
        return Judgement(report)
    rules = _binding_rules(contract, change, options, report)

    of_contract, contract_notices = apply_rules(contract, change, ["contract"])
    unwaived, _ = waive(of_contract, options.oks)
    rules_refused = any(finding.severity == "error" and is_rule_change(finding) for finding in unwaived)
    findings, notices = _on_best_track(contract, change, options, [rule for rule in rules if rule != "contract"])
    if findings and not rules_refused:
        findings = _also_under_new_rules(contract, change, options, findings)
    if "contract" in rules:
        findings, notices = [*of_contract, *findings], [*contract_notices, *notices]

    report.findings, report.waived = waive(findings, options.oks)
    excuse_unused(report)
    report.note(notices)
    if report.broken and "override" not in options.rules:
        report.note(f"the OK {problem.message}" for problem in change.context.refused_oks)
    return Judgement(report, rules_refused)


def _binding_rules(contract: Contract, change: Change, options: JudgeOptions, report: Report) -> list[str]:
    """The rules that were asked for and that bind the author. The report gets a notice if the author is exempt."""
    rules = [rule for rule in RULES if rule in options.rules]
    if options.in_agent_shell or not authors.is_exempt(change, contract.settings):
        return rules
    report.note([f"{change.author.name} is an exempt author, and answers only to frozen and contract"])
    return [rule for rule in rules if rule in _BINDING_FOR_BOTS]


def _on_best_track(
    contract: Contract, change: Change, options: JudgeOptions, rules: list[str]
) -> tuple[list[Finding], list[str]]:
    """Apply rules on the branch's track. For a commit whose track is unknown, take the one with the fewest findings."""
    tracks = active_phase.possible_tracks(contract, options.branch)
    if len(tracks) == 1 or (change.work and change.commit is None):
        return apply_rules(active_phase.select(contract, options.branch), change, rules)
    # History does not keep the branch that a commit was made on.
    results = [apply_rules(active_phase.select_on_track(contract, track), change, rules) for track in tracks]
    findings, notices = min(results, key=lambda result: len(result[0]))
    unsure = ["no branch names the track, so the track that fits best was taken"] if change.work else []
    return findings, [*notices, *unsure]


def _also_under_new_rules(
    contract: Contract, change: Change, options: JudgeOptions, findings: list[Finding]
) -> list[Finding]:
    """Drop the errors that the change's own approved rules do not find. What passes before or after it, passes."""
    proposed = _new_rules(contract, change)
    if proposed is None:
        return findings
    rules = {finding.rule for finding in findings} | {"scope", "frozen"}
    try:
        again, _ = _on_best_track(proposed, change, options, [rule for rule in RULES if rule in rules])
    except CannotJudge:
        return findings
    still = {_subject(finding) for finding in again if finding.severity == "error"}
    return [f for f in findings if _subject(f) in still or f.severity == "warning" or f.rule == "override"]


def _new_rules(contract: Contract, change: Change) -> Contract | None:
    """The contract that the change proposes, if its rules are neither those in force nor those stated before."""
    stated, proposed = change.context.stated, change.context.proposed
    if proposed is None or proposed.implied or proposed is stated:
        return None
    return None if same_rules(proposed, contract) or same_rules(proposed, stated) else proposed


def _subject(finding: Finding) -> tuple[str, str | None, int | None]:
    """What a finding is about. `scope` and `frozen` count as one, since both refuse the path."""
    return "scope" if finding.rule == "frozen" else finding.rule, finding.path, finding.line
