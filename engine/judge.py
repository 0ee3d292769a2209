"""The verdict on one change. The editor hook, the commit hook and the audit all come here."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from activemd.checks.registry import check_of
from activemd.engine.oks import Ok
from activemd.engine.report import Report, Waived
from activemd.policy import authors, focus
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge
from activemd.policy.finding import Finding, Notice
from activemd.policy.rule_lines import same_rules
from activemd.policy.rules import RULES
from activemd.policy.wiring import is_wiring

_BINDING_FOR_BOTS = ("frozen", "contract", "override")


class Terms(NamedTuple):
    """`place` is the branch that decides whether the contract applies, and which track is meant."""

    rules: Collection[str] = tuple(RULES)
    oks: Sequence[Ok] = ()
    place: str | None = None
    in_agent_shell: bool = False


class Undo(NamedTuple):
    """The paths that a change puts back, and the last approved rules, to which it may always return."""

    paths: frozenset[str] = frozenset()
    approved: Contract | None = None


@dataclass(eq=False, repr=False)
class Outcome:
    report: Report = field(default_factory=Report)
    rules_refused: bool = False
    """The change alters the rules and may not, whether or not `contract` was among the rules asked for."""


def judge(contract: Contract, change: Change, terms: Terms) -> Outcome:
    """`contract` is the one in force, with no track chosen yet."""
    outcome = Outcome(Report(contract=contract))
    report = outcome.report
    if not focus.applies(contract, terms.place):
        report.note([f"the contract does not apply on the branch {terms.place}, so nothing was judged"])
        return outcome
    rules = [rule for rule in RULES if rule in terms.rules]
    if not terms.in_agent_shell and authors.is_exempt(change, contract.settings):
        rules = [rule for rule in rules if rule in _BINDING_FOR_BOTS]
        report.note([f"{change.author.name} is an exempt author, and answers only to frozen and contract"])

    of_contract, notices = run_rules(contract, change, ["contract"])
    standing, _ = waive(of_contract, terms.oks)
    outcome.rules_refused = any(f.severity == "error" and not is_wiring(f.path or "") for f in standing)
    findings, more_notices = _on_best_track(contract, change, terms, [rule for rule in rules if rule != "contract"])
    proposed = change.context.proposed
    if findings and proposed and not outcome.rules_refused and _is_rule_change(contract, change):
        findings = _also_under(proposed, change, terms, findings)
    if "contract" in rules:
        findings, more_notices = [*of_contract, *findings], [*notices, *more_notices]

    report.findings, report.waived = waive(findings, terms.oks)
    report.note(more_notices)
    if report.broken and "override" not in terms.rules:
        report.note(f"the OK {problem.message}" for problem in change.context.refused_oks)
    return outcome


def judge_undoing(contract: Contract, change: Change, terms: Terms, undo: Undo) -> Outcome:
    """Undoing a violation is free, so judge only the rest of the change."""
    if undo.paths or undo.approved:
        accepted = (*change.context.accepted, *filter(None, [undo.approved]))
        change = replace(change, context=replace(change.context, accepted=accepted, undone=undo.paths))
    return judge(contract, change, terms)


def run_rules(contract: Contract, change: Change, rules: Iterable[str]) -> tuple[list[Finding], list[str]]:
    """The findings and notices of some rules, after `Off`, `Warn only` and `Exempt from`."""
    settings, findings, notices = contract.settings, [], []
    undone = change.context.undone
    rest = replace(change, files=tuple(file for file in change.files if file.path not in undone)) if undone else change
    for rule in rules:
        if rule in settings.off:
            continue
        exempt = settings.exempt.get(rule)
        # A content rule must see what is taken away, to tell code that moved from code that is new.
        is_content = RULES[rule].judges == "content"
        for result in check_of(rule)(contract, change if is_content else rest):
            if isinstance(result, Notice):
                notices.append(result.message)
            elif not (
                result.path and ((is_content and result.path in undone) or (exempt and exempt.match(result.path)))
            ):
                severity = "warning" if rule in settings.warn_only else result.severity
                findings.append(result._replace(severity=severity, commit=change.commit))
    return findings, notices


def waive(findings: list[Finding], oks: Sequence[Ok]) -> tuple[list[Finding], list[Waived]]:
    waived: list[Waived] = []
    for ok in oks:
        # A later OK for a commit also settles that commit's own failed attempt at one.
        covered = ok.approval.covered(finding for finding in findings if finding.rule != "override")
        covered.update(finding for finding in findings if finding.rule == "override" and ok.approval.commit)
        waived += [
            Waived(f, ok.approval.reason, ok.signer or ok.author, bool(ok.signer)) for f in findings if f in covered
        ]
        findings = [finding for finding in findings if finding not in covered]
    return findings, waived


def _on_best_track(
    contract: Contract, change: Change, terms: Terms, rules: list[str]
) -> tuple[list[Finding], list[str]]:
    tracks = focus.possible_tracks(contract, terms.place)
    if len(tracks) == 1 or (change.work and change.commit is None):
        return run_rules(focus.focus(contract, terms.place), change, rules)
    # History does not keep the branch that a commit was made on.
    results = [run_rules(focus.on_track(contract, track), change, rules) for track in tracks]
    findings, notices = min(results, key=lambda result: len(result[0]))
    unsure = ["no branch names the track, so the track that fits best was taken"] if change.work else []
    return findings, [*notices, *unsure]


def _is_rule_change(contract: Contract, change: Change) -> bool:
    context = change.context
    if context.proposed is context.stated or same_rules(context.proposed, contract):
        return False
    return not same_rules(context.proposed, context.stated)


def _also_under(proposed: Contract, change: Change, terms: Terms, findings: list[Finding]) -> list[Finding]:
    """An approved rule change applies to its own commit: what passes before or after it, passes."""
    if proposed.implied:
        return findings
    rules = {finding.rule for finding in findings} | {"scope", "frozen"}
    try:
        again, _ = _on_best_track(proposed, change, terms, [rule for rule in RULES if rule in rules])
    except CannotJudge:
        return findings
    still = {_subject(finding) for finding in again if finding.severity == "error"}
    return [f for f in findings if _subject(f) in still or f.severity == "warning" or f.rule == "override"]


def _subject(finding: Finding) -> tuple[str, str | None, int | None]:
    return "scope" if finding.rule == "frozen" else finding.rule, finding.path, finding.line
