"""Sums up the commits of a range into one report."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from activemd.engine.audit.commit_judge import JudgedCommit
from activemd.engine.audit.fixed_later import FixedLater
from activemd.engine.audit.fixes import Fixes, TakenBack
from activemd.engine.audit.net_change import net_change_of
from activemd.engine.audit.ranges import CommitRange, MissingHistory, unshallow_advice
from activemd.engine.audit.request_title import judge_request_title
from activemd.engine.audit.walk import Walk
from activemd.engine.in_force import InForce, in_force_at
from activemd.engine.judge import is_task_change
from activemd.engine.loader import checkpoint_path, is_written
from activemd.engine.overrides.trailers import AcceptedOk
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.policy import discovery
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.finding import Finding
from activemd.policy.ok import UNUSED
from activemd.policy.rules import RULES
from activemd.policy.wording import count, short_list
from activemd.repo import history, merges, worktree
from activemd.repo.git import Git
from activemd.repo.history import Commit

Progress = Callable[[int, int], None]
"""Is called after each commit, with the number judged so far and the total."""


def audit_range(
    repository: Repository,
    commit_range: CommitRange,
    rules: Collection[str] = tuple(RULES),
    progress: Progress | None = None,
) -> Report:
    """Judge every commit of a range, and report the findings that no later commit has undone."""
    commit_range = commit_range._replace(trunks=commit_range.trunks_in(repository))
    audit = RangeAudit(repository, commit_range, rules)
    for number in audit.judged_so_far():
        if progress:
            progress(number, len(audit.commits))
    return audit.report(commit_range, len(audit.commits))


class RangeAudit:
    """Walks a range. It can report after any commit, and then go on."""

    def __init__(self, repository: Repository, commit_range: CommitRange, rules: Collection[str]) -> None:
        self._repository, self._git, self._rules = repository, repository.git, rules
        self.commits = commits_of(self._git, commit_range)
        self._on_disk = on_disk = uncommitted_contract(repository, commit_range)
        is_used = on_disk and (commit_range.by_hand or worktree.ignored(self._git, [on_disk.path]))
        self._untracked = on_disk if is_used else None
        self.walk = Walk(repository, commit_range, self.commits, rules, self._untracked)
        self._summary, self._fixed_later, self._taken_back = _Summary(), FixedLater(repository), TakenBack()

    def judged_so_far(self) -> Iterator[int]:
        """Judge each commit in turn, and yield how many that makes."""
        for number, judged in enumerate(self.walk.judged_commits(), 1):
            for collector in (self._summary, self._fixed_later, self._taken_back):
                collector.add(judged)
            yield number

    def report(self, commit_range: CommitRange, judged: int) -> Report:
        """The report for the range of the commits so far, which are `judged` in number."""
        repository, walk, commits = self._repository, self.walk, self.commits[:judged]
        trunks, target = commit_range.trunks_in(repository), walk.target.contract
        final = walk.state.in_force if commits else in_force_at(repository, commit_range.tip)
        has_contract = any((self._summary.judged, final.contract, target, self._on_disk, final.stated.problems))
        if not (has_contract or any(map(walk.target.contract_at, trunks.tips))):
            raise repository.loader.missing_error()
        net = net_change_of(repository, commit_range, commits, walk)
        is_excused = not (walk.target.is_dropped or commit_range.made_on_trunk)
        gone = walk.history.gone_in_the_end(net.change.by_path) if net and is_excused else {}
        undone = walk.history.undone.union(self._fixed_later.fixed(final.stated), *gone.values())
        report, task = self._summary.report(commit_range.label, undone, final), walk.state.task
        if task and task.rules and not any(map(is_task_change, report.broken)):
            report.errors += task.rules.stated.problems
        fixes = Fixes(repository, commit_range.tip, walk, self._taken_back, gone)
        report.findings = fixes.for_the_tip(report.findings)
        if net:
            report.absorb(net.judge(report.broken))
            report.absorb(judge_request_title(commit_range, commits, net.change, walk.target, self._rules))
        report.contract, report.audited = final.contract or self._untracked or target, commit_range
        report.note(fixes.notices(report.broken, trunks))
        report.note(_not_in_git(self._git, self._untracked, final, self._rules))
        return report


class _Summary:
    """Collects the judged commits, and gives each notice once however many commits it holds for."""

    def __init__(self) -> None:
        self.judged = 0
        self._all = Report()
        self._commits_by_notice: dict[str, list[str]] = {}
        self._ok_notices: list[str] = []

    def add(self, judged: JudgedCommit) -> None:
        short, report = (judged.change.commit or "")[:7], judged.judgement.report
        self._all.findings += report.findings
        self._all.waived += report.waived
        notices = report.notices
        if judged.contract is None:
            notices = ["older than the contract, or made with none in force"]
        elif judged.skipped and judged.change.context.adopting:
            notices = ["adds the first contract, which holds from the next commit on"]
        elif judged.skipped:
            notices = ["skipped as the hosting provider's squash of a pull request, which was judged by itself"]
        else:
            self.judged += 1
            self._ok_notices += _ok_notices(short, judged.own_oks, judged.contract.settings.override_trailer)
        for notice in notices:
            self._commits_by_notice.setdefault(notice, []).append(short)

    def report(self, label: str, undone: set[Finding], final: InForce) -> Report:
        """The report without the undone findings. An unreadable last contract is an error, unless a finding says so."""
        report = Report([finding for finding in self._all.findings if finding not in undone], [*self._all.waived])
        needed = {finding.commit for finding in report.broken if finding.key != UNUSED}
        report.findings = [f for f in report.findings if f.key != UNUSED or f.commit in needed]
        if not any(finding.rule == "contract" for finding in report.broken):
            report.errors += final.stated.problems
        report.note([f"judged {count(self.judged, 'commit')} ({label})", *self._ok_notices])
        report.note(f"{short_list(commits, 3)}: {notice}" for notice, commits in self._commits_by_notice.items())
        report.note([f"{count(len(undone), 'finding')} undone by later commits"] if undone else [])
        return report


def _ok_notices(commit: str, oks: Sequence[AcceptedOk], trailer: str) -> list[str]:
    return [
        f"{commit}: override by {author}, {f'verified as signed by {signer}' if signer else 'unverified'}: "
        + ok._replace(signature=None).line(trailer)
        for ok, author, signer in oks
    ]


def commits_of(git: Git, commit_range: CommitRange) -> list[Commit]:
    """The commits of a range, without those of another project. Raises CannotJudge if a shallow clone hides some."""
    commits, shallow = history.between(git, commit_range.tip, commit_range.excluded), history.shallow_commits(git)
    # A clone can also hide where the range starts, by cutting the base's history short.
    if shallow and any(commit.id in shallow or not commit.parents for commit in commits):
        message = f"this clone is shallow, and hides a part of the range ({commit_range.label})"
        raise MissingHistory(Problem(message, unshallow_advice()))
    return merges.without_foreign(git, commits)


def uncommitted_contract(repository: Repository, commit_range: CommitRange) -> Contract | None:
    """The contract on disk, if the range ends at HEAD and HEAD has none."""
    git = repository.git
    if not git.has_work_tree or commit_range.tip != history.resolve(git, "HEAD"):
        return None
    if in_force_at(repository, commit_range.tip).stated.has_contract:
        return None
    stated = repository.loader.read(worktree.DiskTree(git.root))
    if stated.problems:
        raise CannotJudge(*stated.problems)
    return stated.contract if is_written(stated.contract) else None


def _not_in_git(git: Git, untracked: Contract | None, final: InForce, rules: Collection[str]) -> list[str]:
    """The notices for a contract that is not committed, and for a checkpoint that git ignores."""
    notices = [f"{untracked.path} is not committed, so nothing protects it"] if untracked else []
    if "checkpoint" in rules and (path := _ignored_checkpoint(git, final)):
        notices.append(f"the checkpoint {path} is git-ignored, so the audit skips it")
    return notices


def _ignored_checkpoint(git: Git, final: InForce) -> str | None:
    if not (final.contract and git.has_work_tree) or any(map(discovery.is_checkpoint, final.stated.documents)):
        return None
    path = checkpoint_path(final.contract, discovery.documents(worktree.DiskTree(git.root)))
    return path if path and worktree.ignored(git, [path]) else None
