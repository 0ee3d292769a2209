"""Runs the rules on one change and applies its OKs. The editor hook, the commit hook and the audit all come here."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from activemd.checks.registry import check_of, has_cause
from activemd.engine.overrides.trailers import AcceptedOk, excuse_unused
from activemd.engine.report import Report, Waived
from activemd.policy import active_phase, authors
from activemd.policy.change import Change
from activemd.policy.context import NO_CONTEXT
from activemd.policy.contract import Contract, Settings, Task
from activemd.policy.errors import CannotJudge
from activemd.policy.finding import Finding, Notice
from activemd.policy.records import dataclass, field, replace
from activemd.policy.rule_merge import rules_of
from activemd.policy.rules import RULES
from activemd.policy.task_files import task_folder
from activemd.policy.tasks import combined
from activemd.policy.wiring import is_wiring

_BINDING_FOR_BOTS = ("frozen", "contract", "override")


class JudgeOptions(NamedTuple):
    """How to judge a change. `branch` decides whether the contract applies, and which track is meant."""

    rules: Collection[str] = tuple(RULES)
    oks: Sequence[AcceptedOk] = ()
    branch: str | None = None
    in_agent_shell: bool = False
    always_applies: bool = False
    """The change is going into a branch where the contract applies, so its own branch does not matter."""
    made_on_branch: bool = False
    """The commit is known to have been made on `branch`."""
    keeps_rules: bool = False
    """The change's own new rules do not count for it, even if they are approved."""


class Undo(NamedTuple):
    """What a change may undo without an OK: paths, and with `approved`, the rules that it may go back to."""

    paths: frozenset[str] = frozenset()
    approved: Contract | None = None
    mended: frozenset[str] = frozenset()
    """Those of the paths, and `THE_RULES`, in which it undoes a violation."""

    def joined(self, other: "Undo") -> "Undo":
        return Undo(self.paths | other.paths, self.approved or other.approved, self.mended | other.mended)


NO_UNDO = Undo()
THE_RULES = ""
"""Stands for the rules, in a list of paths."""
Waiving = tuple[list[Finding], list[Waived]]


@dataclass(eq=False, repr=False)
class Judgement:
    """The result of judging one change."""

    report: Report = field(default_factory=Report)
    rules_refused: bool = False
    """The change alters the rules and may not, whether or not `contract` was among the rules asked for."""
    undo: Undo = NO_UNDO
    """What was free only because it undoes something."""
    tasks_refused: frozenset[str] = frozenset()
    """The folders of the tasks that the change starts or alters, and may not."""
    task: Task | None = None
    """The task as the change leaves it, as far as that was allowed."""

    def refuse(self, findings: Iterable[Finding]) -> None:
        """Take note of the `contract` findings that no OK has waived."""
        errors = [finding for finding in findings if finding.severity == "error"]
        self.rules_refused |= any(map(is_rule_change, errors))
        self.tasks_refused |= {finding.key for finding in errors if is_task_change(finding)}


def judge_change(
    contract: Contract,
    change: Change,
    options: JudgeOptions,
    undo: Undo = NO_UNDO,
    find_undo: Callable[[], Undo] = lambda: NO_UNDO,
    on_target: Callable[[Contract, Change, JudgeOptions, Judgement], None] | None = None,
) -> Judgement:
    """Judge a change by the contract in force, whose track is not selected yet.

    Undoing is free. `undo` is what the change is known to undo. `find_undo` searches for more, which is slow, so it is
    called only after a refusal. If it finds something, the change is judged again. `on_target` adds the target's
    findings, for a change that was made under older rules.
    """

    def judged(undo: Undo) -> Judgement:
        free = _with_undo(change, undo)
        judgement = _judge_once(contract, free, options)
        if on_target:
            on_target(contract, free, options, judgement)
        excuse_unused(judgement.report)
        judgement.undo = undo
        return judgement

    judgement = judged(undo)
    is_refused = (
        judgement.rules_refused
        or judgement.tasks_refused
        or any(RULES[f.rule].judges != "message" for f in judgement.report.broken)
    )
    found = find_undo() if is_refused else NO_UNDO
    return judged(undo.joined(found)) if found.paths or found.approved else judgement


def find(contract: Contract, change: Change, options: JudgeOptions) -> list[Finding]:
    """The findings of the rules in `options`, before any OK and whether or not the contract applies on the branch."""
    return _on_best_track(contract, change, options, _binding_rules(contract, change, options, Report()))[0]


def apply_rules(
    contract: Contract, change: Change, rules: Iterable[str], settings: Settings | None = None
) -> tuple[list[Finding], list[str]]:
    """Run some rules, and return their findings and notices after the settings, by default the contract's own."""
    _require_context(change)
    undone, settings = change.context.undone, settings or contract.settings
    if contract.is_narrowed and "scope" in settings.off:
        settings = replace(settings, off=settings.off - {"scope"})
    rest = replace(change, files=tuple(file for file in change.files if file.path not in undone)) if undone else change
    findings, notices = [], []
    for rule in (rule for rule in rules if rule not in settings.off and has_cause(rule, contract, change)):
        if RULES[rule].setting and not getattr(settings, RULES[rule].setting):
            continue
        # A content rule must see what is taken away, to tell code that moved from code that is new.
        if results := list(check_of(rule)(contract, change if RULES[rule].judges == "content" else rest)):
            notices += [each.message for each in results if isinstance(each, Notice)]
            findings += after_settings([each for each in results if isinstance(each, Finding)], rule, change, settings)
    return findings, notices


def after_settings(findings: list[Finding], rule: str, change: Change, settings: Settings) -> list[Finding]:
    """One rule's findings in a change, after `Off`, `Warn only` and `Exempt from`."""
    kept = (f for f in findings if not (rule in settings.off or _is_excused(f.path, rule, settings, change)))
    return [
        f._replace(severity="warning" if rule in settings.warn_only else f.severity, commit=change.commit) for f in kept
    ]


def waive(findings: list[Finding], oks: Sequence[AcceptedOk]) -> Waiving:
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
    """Whether a finding is about a change to the standing rules, and not to a task or the hook wiring."""
    return finding.rule == "contract" and not (is_task_change(finding) or is_wiring(finding.path or ""))


def is_task_change(finding: Finding) -> bool:
    """Whether a finding is about starting a task or changing its rules. Its `key` then is the task's folder."""
    return finding.rule == "contract" and bool(finding.key)


def _require_context(change: Change) -> None:
    if change.context is NO_CONTEXT:
        raise ValueError("this change has no context; build one with engine.context.build_context")


def _with_undo(change: Change, undo: Undo) -> Change:
    _require_context(change)
    if not (undo.paths or undo.approved):
        return change
    accepted = (*change.context.accepted, *filter(None, [undo.approved]))
    return replace(change, context=replace(change.context, accepted=accepted, undone=undo.paths))


def _is_excused(path: str | None, rule: str, settings: Settings, change: Change) -> bool:
    """Whether a finding's path is exempt from its rule, or is one that the change puts back."""
    if not path:
        return False
    exempt = settings.exempt.get(rule)
    return (rule != "contract" and path in change.context.undone) or bool(exempt and exempt.match(path))


def _judge_once(contract: Contract, change: Change, options: JudgeOptions) -> Judgement:
    report = Report(contract=contract)
    if not (options.always_applies or active_phase.applies(contract, options.branch)):
        report.note([f"the contract does not apply on the branch {options.branch}, so nothing was judged"])
        return Judgement(report, task=change.context.tasks.started)
    rules = _binding_rules(contract, change, options, report)

    of_contract, contract_notices = apply_rules(contract, change, ["contract"])
    judgement = Judgement(report)
    judgement.refuse(waive(of_contract, options.oks)[0])
    contract, approved = _with_allowed_changes(contract, change, judgement, options.keeps_rules)
    judgement.task = (approved or contract).task
    findings, notices = _of_other_rules(contract, approved, change, options, [r for r in rules if r != "contract"])
    if "contract" in rules:
        findings, notices = [*of_contract, *findings], [*contract_notices, *notices]

    report.findings, report.waived = waive(findings, options.oks)
    report.note(notices)
    if report.broken and "override" not in options.rules:
        report.note(f"the OK {problem.message}" for problem in change.context.refused_oks)
    return judgement


def _with_allowed_changes(
    contract: Contract, change: Change, judgement: Judgement, keeps_rules: bool
) -> tuple[Contract, Contract | None]:
    """The contract with the task that the change starts, and the one with the rules that it makes, if it makes any."""
    facts, task = change.context.tasks, contract.task
    # Putting back a task that was deleted does not replace the open one.
    unusable = judgement.tasks_refused | (change.context.undone if task else frozenset())
    edits = {edit.folder: edit for edit in facts.edits if edit.folder not in unusable}
    if facts.started and task_folder(facts.started.name) in edits:
        contract = combined(contract, facts.started)
        task = contract.task
    elif (
        task and (edit := edits.get(task_folder(task.name))) and (rules := _new_rules(task.rules, change.of_task(edit)))
    ):
        task = task._replace(rules=rules)
    standing = None if judgement.rules_refused or keeps_rules else _new_rules(contract, change)
    if standing is None and task is contract.task:
        return contract, None
    return contract, combined(standing or contract, task, contract.needs_task)


def _of_other_rules(
    contract: Contract, approved: Contract | None, change: Change, options: JudgeOptions, rules: list[str]
) -> tuple[list[Finding], list[str]]:
    """Apply the rules other than `contract`. `approved` is the change's own new contract, which holds for it too."""
    if approved is None:
        return _on_best_track(contract, change, options, rules)
    context = replace(change.context, bookkeeping=change.context.bookkeeping.union(approved.files))
    change = replace(change, context=context)
    findings, notices = _on_best_track(contract, change, options, rules)
    return findings and _also_under_new_rules(approved, change, options, findings), notices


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
    is_known = change.commit is None or (options.made_on_branch and active_phase.has_no_track(contract, options.branch))
    if len(tracks) == 1 or (change.work and is_known):
        return apply_rules(active_phase.select(contract, options.branch), change, rules)
    # History does not keep the branch that a commit was made on.
    results = [apply_rules(active_phase.select_on_track(contract, track), change, rules) for track in tracks]
    findings, notices = min(results, key=lambda result: len(result[0]))
    unsure = ["no branch names the track, so the track that fits best was taken"] if change.work else []
    return findings, [*notices, *unsure]


def _also_under_new_rules(
    proposed: Contract, change: Change, options: JudgeOptions, findings: list[Finding]
) -> list[Finding]:
    """Drop the errors that the change's own approved rules do not find. What passes before or after it, passes."""
    rules = {finding.rule for finding in findings} | {"scope", "frozen"}
    try:
        again, _ = _on_best_track(proposed, change, options, [rule for rule in RULES if rule in rules])
    except CannotJudge:
        return findings
    still = {subject_of(finding) for finding in again if finding.severity == "error"}
    return [f for f in findings if subject_of(f) in still or f.severity == "warning" or f.rule == "override"]


def _new_rules(contract: Contract, change: Change) -> Contract | None:
    """The contract that the change proposes, if it makes those rules itself, and not by merging or undoing."""
    context, proposed = change.context, change.context.proposed
    if proposed is None or proposed.implied or proposed is context.stated:
        return None
    known = (context.merged_rules, *map(rules_of, (contract, context.stated, *context.accepted)))
    return None if rules_of(proposed) in known else proposed


def subject_of(finding: Finding) -> tuple[str, str | None, int | None]:
    """What a finding is about. `scope` and `frozen` count as one, since both refuse the path."""
    return "scope" if finding.rule == "frozen" else finding.rule, finding.path, finding.line
