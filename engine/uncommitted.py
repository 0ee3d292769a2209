"""Judges a change that is not committed yet."""

from collections.abc import Collection, Sequence
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from activemd.engine import bookkeeping
from activemd.engine.authority.older_rules import OlderRules, older_rules
from activemd.engine.authority.target import Target, of_checkout
from activemd.engine.authority.trunks import Trunks, trunks_here
from activemd.engine.context import CheckpointFacts, build_context, checkpoint_without_history, wrote_checkpoint
from activemd.engine.in_force import BeforeAndAfter, before_and_after, in_force_at
from activemd.engine.judge import JudgeOptions, Undo, judge_change
from activemd.engine.loader import checkpoint_path, is_written
from activemd.engine.overrides.trailers import AcceptedOk, AgentShell, RefusedOk, read_oks
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.policy import discovery
from activemd.policy.change import Change, FileChange
from activemd.policy.context import NO_TASKS, LastWritten
from activemd.policy.contract import Contract, Settings
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.ok import Ok
from activemd.policy.records import replace
from activemd.policy.rules import RULES
from activemd.policy.task_files import TASK_FOLDER, task_branch, task_contract
from activemd.repo import history, worktree
from activemd.repo.git import Git
from activemd.repo.history import Commit

if TYPE_CHECKING:
    from activemd.engine.tasks.task_change import TaskChange


class PreparedChange(NamedTuple):
    """A change with its context, the contract in force for it, and the OKs in its message."""

    change: Change
    contract: Contract
    notices: list[str]
    oks: list[AcceptedOk]
    refused_oks: list[RefusedOk]
    contracts: BeforeAndAfter
    target: Target
    older_rules: OlderRules | None
    trunks: Trunks


def verdict(
    repository: Repository,
    head: Commit | None,
    change: Change,
    rules: Collection[str] = tuple(RULES),
    agent: str | None = None,
    amends: bool = False,
) -> Report:
    """Judge the change. `agent` is the variable that marks an agent's shell, if this is one.

    `amends` says that the change is known to amend HEAD. A hook finds that out by itself.
    """
    prepared = prepare(repository, head, change, agent)
    change, contract, notices, _, refused, *_ = prepared
    report = _judge(repository, prepared, rules, agent)
    if report.broken and head:
        from activemd.engine import amend
        from activemd.engine.overrides import squashed

        def judge_whole(parent: Commit | None, whole: Change) -> Report:
            return _judge(repository, prepare(repository, parent, whole, agent), (*rules, *amend.GUARDS), agent)

        if amends or amend.is_running(head, change):
            amend.drop_findings_not_in_result(repository.git, head, change, report, judge_whole)
        if change.message:
            report.note(squashed.dropped_oks(repository.git, change.message, contract.settings.override_trailer))
    if {finding.rule for finding in report.broken} == {"override"} and _repeats_oks(head, change, contract, refused):
        report.findings = [finding for finding in report.findings if finding.rule != "override"]
    if agent and report.broken:
        from activemd.engine.overrides import grants, misfits

        git, is_signed = repository.git, contract.settings.override == "signed"
        report.granted = grants.lines_for(git, change.files, report.broken, is_signed)
        if not refused:
            report.note(misfits.of_findings(git, grants.not_granted(report.broken, report.granted), change.files))
    report.note(notices)
    return report


def prepare(repository: Repository, head: Commit | None, change: Change, agent: str | None = None) -> PreparedChange:
    """Find the contract in force for a change, read its OKs and build its context."""
    git = repository.git
    parents = [in_force_at(repository, p, head.tree if head and p == head.id else None) for p in change.own_parents]
    contracts = before_and_after(repository, change, parents)
    trunks = trunks_here(repository)
    target = of_checkout(repository, trunks, head and head.id, change.branch)
    contract, notices = _contract_for(repository, contracts, target)
    if contract is not contracts.in_force:
        contracts = contracts._replace(adopting=False)
    tasks = _task_change(repository, change, contracts, contract, (trunks, target), agent)
    contract, opened = (tasks.contract, tasks.with_start) if tasks else (contract, contract)
    if tasks and tasks.before and not contract.task and task_branch(tasks.before.name) == change.branch:
        notices.append(f"a trunk has had {task_contract(tasks.before.name)}, so that task has landed and binds nobody")
    bookkeeping_paths = bookkeeping.of_change(git, change, contracts, contract, target.contract)
    shell = AgentShell(agent, partial(_granted, git)) if agent else None
    oks, refused = read_oks(git, change, contract.settings, shell, target.tips)
    context = build_context(
        repository,
        change,
        contracts,
        bookkeeping=bookkeeping_paths,
        checkpoint=_checkpoint_facts(git, change, opened, contracts.after.documents, trunks),
        evidence=partial(_passed, git, contract, change, bookkeeping_paths),
        refused_oks=[each.problem for each in refused],
        previous_title=head.message.title if head and len(head.parents) > 1 else None,
        tasks=tasks.facts if tasks else NO_TASKS,
        by_agent=bool(agent),
    )

    def origin() -> Contract | None:
        ruling = (each for each, parent in zip(change.own_parents, parents, strict=True) if is_written(parent.contract))
        return target.contract_at(target.fork(*islice(ruling, 1)))

    def oks_under(settings: Settings) -> list[AcceptedOk]:
        return [each for each in read_oks(git, change, settings, shell, target.tips)[0] if not each.ok.commit]

    older = older_rules(git, target, change.branch, contracts, origin, oks_under)
    return PreparedChange(
        replace(change, context=context), contract, notices, oks, refused, contracts, target, older, trunks
    )


def _judge(repository: Repository, prepared: PreparedChange, rules: Collection[str], agent: str | None) -> Report:
    change, older = prepared.change, prepared.older_rules
    options = JudgeOptions(rules, [each for each in prepared.oks if not each.ok.commit], change.branch, bool(agent))
    find_undo, on_target = partial(_find_undo, repository, prepared), older.add_findings if older else None
    return judge_change(prepared.contract, change, options, find_undo=find_undo, on_target=on_target).report


def _contract_for(repository: Repository, contracts: BeforeAndAfter, target: Target) -> tuple[Contract, list[str]]:
    """The parent's contract, else the change's own, else the working copy's, which comes with a notice."""
    if contracts.after.problems:
        raise CannotJudge(*contracts.after.problems)
    if not is_written(contracts.in_force):
        on_disk = repository.loader.read(worktree.DiskTree(repository.git.root))
        if on_disk.problems:
            raise CannotJudge(*on_disk.problems)
        if on_disk.contract and (is_written(on_disk.contract) or contracts.in_force is None):
            return on_disk.contract, [f"{on_disk.contract.path} is not committed, so nothing protects it"]
    if contracts.in_force is None:
        if target.contract and target.tip:
            message = f"there is no contract on this branch, but its trunk has {target.contract.path}"
            raise CannotJudge(Problem(message, f"bring it here with `git merge {target.tip[:12]}`, or with a rebase"))
        raise repository.loader.missing_error()
    return contracts.in_force, []


def _task_change(
    repository: Repository,
    change: Change,
    contracts: BeforeAndAfter,
    standing: Contract,
    destination: tuple[Trunks, Target],
    agent: str | None,
) -> "TaskChange | None":
    """The tasks around a change, or None in a repository that neither has nor asks for any."""
    if standing.settings.tasks == "optional" and not (
        change.before.entry(TASK_FOLDER) or change.after.entry(TASK_FOLDER)
    ):
        return None
    from activemd.engine.tasks import checkout

    return checkout.task_change(repository, change, contracts, standing, *destination, by_agent=bool(agent))


def _checkpoint_facts(
    git: Git, change: Change, contract: Contract, documents: frozenset[str], trunks: Trunks
) -> CheckpointFacts:
    path = checkpoint_path(contract, documents)
    if path is None or not (change.after.entry(path) or change.before.entry(path)):
        # A checkpoint that git does not track is read from the working tree.
        disk = worktree.DiskTree(git.root)
        on_disk = checkpoint_path(contract, discovery.documents(disk))
        return checkpoint_without_history(on_disk or path, disk if on_disk else change.after)
    if path in change.by_path or not change.parents:
        return CheckpointFacts(path, change.after, lambda: LastWritten(change.author.when, 0), lambda _branch: True)
    last_written = cache(partial(history.last_written, git, change.parents[0], path))
    return CheckpointFacts(
        path, change.after, last_written, partial(_written_on_this_branch, git, change, path, trunks)
    )


def _written_on_this_branch(git: Git, change: Change, path: str, trunks: Trunks, named: str) -> bool:
    default = trunks.default
    if default is None or default.name == change.branch:
        return False
    last = history.last_change(git, change.parents[0], path, default.tips)
    return wrote_checkpoint(git, last.id if last else None, named, default)


def _find_undo(repository: Repository, prepared: PreparedChange) -> Undo:
    """What the change undoes of earlier commits, and what it leaves as the target has it."""
    from activemd.engine.audit.ranges import CommitRange
    from activemd.engine.audit.walk import earlier_commits
    from activemd.engine.authority.change_history import as_landed

    change, target, rules = prepared.change, prepared.target, prepared.contracts.rule_change
    here = CommitRange("HEAD", (), "", prepared.trunks.default, checkout=change.branch)
    paths = () if rules or change.context.tasks.edits else change.by_path
    earlier = earlier_commits(repository, here, target, change.own_parents, paths).undone_by(change, rules)
    landed = target.versions(target.fork(*change.own_parents))
    return earlier.joined(as_landed(repository.git, change, rules, landed, target))


def _repeats_oks(head: Commit | None, change: Change, contract: Contract, refused: list[RefusedOk]) -> bool:
    """Whether the refused OKs are only those of HEAD again, as in `git commit --amend`, which git does not announce."""
    if not refused or head is None or change.message is None:
        return False
    if change.files and (change.message.title != head.message.title or contract.settings.override == "signed"):
        return False
    carried = head.message.trailers(contract.settings.override_trailer)
    return all(each.well_formed and each.text in carried for each in refused)


def _granted(git: Git, written: Ok, files: Sequence[FileChange]) -> Ok | None:
    from activemd.engine.overrides import grants

    return grants.matching(git, written, files)


def _passed(git: Git, contract: Contract, change: Change, bookkeeping_paths: frozenset[str], command: str) -> bool:
    from activemd.engine.evidence import EvidenceStore

    return EvidenceStore(git, contract, bookkeeping_paths).status_for(change, command).green
