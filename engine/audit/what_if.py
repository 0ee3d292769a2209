"""Tries the working copy's contract on past commits, to show what it would have refused."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from activemd.engine.audit import ranges
from activemd.engine.audit.commit_judge import CommitJudge, JudgedCommit, StateAfterCommit
from activemd.engine.audit.ranges import CommitRange
from activemd.engine.audit.verdict import Progress, commits_of
from activemd.engine.audit.walk import Walk
from activemd.engine.in_force import BeforeAndAfter
from activemd.engine.judge import NO_UNDO, Undo
from activemd.engine.loader import is_written
from activemd.engine.overrides.trailers import AcceptedOk
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.policy.change import Change
from activemd.policy.contract import Contract, Settings
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.finding import Finding
from activemd.policy.rules import RULES
from activemd.repo import history, refs, worktree
from activemd.repo.git import Git

USUAL_COMMITS = 200


class RuleCount(NamedTuple):
    """In how many commits a rule has an error, a warning, or a finding that the commit's own OK waives."""

    refused: int
    warned: int
    waived: int


class Trial(NamedTuple):
    """What a contract makes of past commits. `titles` has the title of each of them, by id."""

    report: Report
    path: str
    label: str
    titles: dict[str, str]

    @property
    def refused(self) -> int:
        """How many commits the contract would have refused."""
        return _commits(self.report.broken)

    @property
    def counts(self) -> dict[str, RuleCount]:
        """The counts of each rule that has found anything, the one that refuses most first."""
        warnings = [finding for finding in self.report.findings if finding.severity == "warning"]
        kinds = (self.report.broken, warnings, [each.finding for each in self.report.waived])
        counts = {rule: RuleCount(*(_commits([f for f in kind if f.rule == rule]) for kind in kinds)) for rule in RULES}
        return dict(sorted((each for each in counts.items() if any(each[1])), key=lambda each: each[1], reverse=True))


def try_contract(repository: Repository, named: str | None, rules: Collection[str], progress: Progress) -> Trial:
    """Judge each commit of the named range, or of the last 200, by the contract on disk."""
    git, contract = repository.git, _contract_on_disk(repository)
    commit_range = ranges.from_text(git, named) if named else _last_commits(git)
    commit_range = commit_range._replace(trunks=commit_range.trunks_in(repository))
    commits, report = commits_of(git, commit_range), Report(contract=contract)
    if not commits:
        raise CannotJudge(Problem(f"there is no commit to judge in {named}", "name a range such as HEAD~50..HEAD"))
    walk = Walk(repository, commit_range, commits, rules, contract, judge_type=_TrialJudge)
    walk.judge.options = walk.judge.options._replace(always_applies=True, keeps_rules=True)
    for number, judged in enumerate(walk.judged_commits(), 1):
        report.findings += judged.judgement.report.findings
        report.waived += judged.judgement.report.waived
        report.note(judged.judgement.report.notices)
        progress(number, len(commits))
    return Trial(report, contract.path, commit_range.label, {commit.id: commit.message.title for commit in commits})


class _TrialJudge(CommitJudge):
    """Judges every commit by the contract that an audit keeps for commits without one. Only their own OKs count."""

    def judge(
        self, change: Change, contracts: BeforeAndAfter, start: StateAfterCommit, find_undo: Callable[[Change], Undo]
    ) -> JudgedCommit:
        return super().judge(change, contracts._replace(in_force=self._untracked), start, lambda _change: NO_UNDO)

    def _is_skipped(self, change: Change, contracts: BeforeAndAfter) -> bool:
        return False

    def _older_rules(self, change: Change, contracts: BeforeAndAfter, start: StateAfterCommit) -> None:
        return None

    def _with_later_oks(self, change: Change, settings: Settings, own: Sequence[AcceptedOk]) -> list[AcceptedOk]:
        return [each for each in own if not each.ok.commit]


def _contract_on_disk(repository: Repository) -> Contract:
    stated = repository.loader.read(worktree.DiskTree(repository.git.root))
    if stated.problems:
        raise CannotJudge(*stated.problems)
    if stated.contract is None or not is_written(stated.contract):
        raise repository.loader.missing_error()
    return stated.contract


def _last_commits(git: Git) -> CommitRange:
    """The last 200 commits, without those whose parents a shallow clone lacks."""
    tip, shallow = history.resolve(git, "HEAD"), history.shallow_commits(git)
    if tip is None:
        raise CannotJudge(Problem("there is no commit to try it on yet", "try a path with `activemd explain PATH`"))
    if tip in shallow:
        raise CannotJudge(Problem("this shallow clone has no history to try it on", "git fetch --unshallow"))
    commits = [
        each for each in history.commits(git, "--date-order", f"-{USUAL_COMMITS}", tip) if each.id not in shallow
    ]
    below = {parent for commit in commits for parent in commit.parents} - {commit.id for commit in commits}
    label = "all that this shallow clone can show" if shallow & below else "the latest of this branch"
    branch = refs.current_branch(git)
    return CommitRange(tip, tuple(sorted(below)), label, refs.default_branch(git), checkout=branch, by_hand=True)


def _commits(findings: Sequence[Finding]) -> int:
    return len({finding.commit for finding in findings})
