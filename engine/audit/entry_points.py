"""The audits that hooks start: pre-push, pre-receive, and pre-commit outside a commit."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from activemd.engine import uncommitted
from activemd.engine.audit import ci, ranges
from activemd.engine.audit.many_ranges import audit_ranges
from activemd.engine.audit.providers import provider_of
from activemd.engine.audit.ranges import CommitRange
from activemd.engine.audit.verdict import audit_range
from activemd.engine.authority.trunks import Trunks, trunks_here
from activemd.engine.in_force import in_force_at
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.policy.agent import agent_variable
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.rules import RULES
from activemd.policy.wording import shell_word
from activemd.repo import changes, history, refs
from activemd.repo.git import Git, as_text

AUDITED_REFS = ("refs/heads/", "refs/tags/")
# The columns that git writes to each hook's standard input.
PRE_RECEIVE_COLUMNS = ("old", "new", "ref")
PRE_PUSH_COLUMNS = ("local", "new", "ref", "old")
_HOME_ON_PRE_COMMIT_CI = "/pc"
_SKIP_THERE = (
    "on pre-commit.ci a hook cannot fetch: audit in a job of its own, which `activemd init --ci github` writes, "
    "and skip our hooks in .pre-commit-config.yaml, as in `ci: {skip: [activemd]}`. That commit needs a person's OK"
)


class RefUpdate(NamedTuple):
    """One ref of a push. An id of zeros means that the ref is new, or is being deleted."""

    old: str
    new: str
    ref: str


def read_updates(data: bytes, columns: Sequence[str]) -> list[RefUpdate]:
    """Read the lines that git gives a pre-push or pre-receive hook."""
    updates = []
    for number, line in enumerate(as_text(data).splitlines(), 1):
        values = dict(zip(columns, line.rsplit(maxsplit=len(columns) - 1), strict=False))
        if len(values) == len(columns) and (values["old"] + values["new"]).isalnum():
            updates.append(RefUpdate(values["old"], values["new"], values["ref"]))
        elif values:
            message = f"expected the columns {', '.join(columns)}"
            raise CannotJudge(Problem(message, "let git call this command, as its hook", Source("<stdin>", number)))
    return updates


def tips_of_remotes(git: Git) -> list[str]:
    return list(refs.tips(git, "refs/remotes/").values())


def audit_push(
    repository: Repository, updates: Sequence[RefUpdate], known: list[str], rules: Collection[str] = tuple(RULES)
) -> Report:
    """Audit each ref of a push. `known` are the tips whose commits the receiving side has already."""
    git, report, listed = repository.git, Report(), refs.BranchList(repository.git)
    trunks = Trunks(repository, listed.default(), listed)
    pushed_trunks = tuple(new for _, new, ref in updates if new.strip("0") and trunks.includes(refs.branch_of(ref)))
    planned: list[CommitRange | str] = []
    for old, new, ref in updates:
        if not new.strip("0"):
            planned.append(f"{ref} is deleted, so there is nothing to judge")
        elif not ref.startswith(AUDITED_REFS) or git.ask("cat-file", "-t", f"{new}^{{}}") in ("blob", "tree"):
            planned.append(f"{ref} is no branch and no tag of a commit, so it was not judged")
        else:
            base = history.resolve(git, old) if old.strip("0") else None
            if base is None and refs.is_server(git):
                _require_same_default(repository, listed, trunks.default, refs.branch_of(ref))
            pushed = ranges.of_push(repository, base, ranges.commit_named(git, new), ref, known, trunks)
            planned.append(pushed._replace(trunks=trunks, pushed_trunks=pushed_trunks))
    reports = iter(audit_ranges(repository, [each for each in planned if isinstance(each, CommitRange)], rules))
    for each in planned:
        report.absorb(Report(notices=[each]) if isinstance(each, str) else next(reports))
    return report


def audit_for_pre_commit(repository: Repository, rules: Collection[str], env: Mapping[str, str]) -> Report:
    """Judge what pre-commit means when it runs outside a commit: a push, a range, or else `pre-commit run`."""
    git = repository.git
    start, end = env.get("PRE_COMMIT_FROM_REF"), env.get("PRE_COMMIT_TO_REF")
    if ref := env.get("PRE_COMMIT_REMOTE_BRANCH"):
        # A push of the whole history comes without a range.
        old = start if start and _is_remote_tip(repository, start, refs.branch_of(ref), env) else "0"
        update = RefUpdate(old, end or env.get("PRE_COMMIT_LOCAL_BRANCH", "HEAD"), ref)
        return audit_push(repository, [update], tips_of_remotes(git), rules)
    if start and end:
        return audit_range(repository, ci.range_to_audit(repository, f"{start}..{end}", env), rules)
    head, report = history.head(git), Report()
    change = changes.uncommitted(git, head)
    if change.files or not head:
        report = uncommitted.verdict(repository, head, change, rules, agent_variable(env))
    if head:
        try:
            report.absorb(audit_range(repository, ci.default_range(repository, env), rules))
        except ranges.MissingHistory as error:
            raise CannotJudge(*(each._replace(fix=_fix_for_runner(each.fix, env)) for each in error.problems)) from None
    return report


def _fix_for_runner(fix: str, env: Mapping[str, str]) -> str:
    """The fix for missing history under `pre-commit run`. pre-commit.ci sets no marker, so it is never ruled out."""
    if provider_of(env):
        return fix
    return _SKIP_THERE if env.get("PRE_COMMIT_HOME") == _HOME_ON_PRE_COMMIT_CI else f"{fix}; {_SKIP_THERE}"


def _require_same_default(
    repository: Repository, listed: refs.BranchList, default: refs.DefaultBranch | None, new_branch: str | None
) -> None:
    """Raise CannotJudge if a new branch would take the place of a server's default branch, which has a contract."""
    if not (default and new_branch and listed.would_replace(default, new_branch)):
        return
    if in_force_at(repository, default.tips[0]).contract:
        message = f"this server's HEAD names no branch, so {new_branch} would replace {default.name} as the default one"
        raise CannotJudge(
            Problem(message, f"on the server: git symbolic-ref HEAD {shell_word(f'refs/heads/{default.name}')}")
        )


def _is_remote_tip(repository: Repository, start: str, branch: str | None, env: Mapping[str, str]) -> bool:
    """Whether a hook runner's start of a push may stand for the remote's tip.

    For a new or a forced push it is some earlier commit. That matters for a trunk, whose tip is the target.
    """
    trunks = trunks_here(repository)
    remote = env.get("PRE_COMMIT_REMOTE_NAME", "")
    if not (trunks.default and trunks.includes(branch) and trunks.default.label.startswith(f"{remote}/")):
        return True
    return any(history.contains(repository.git, start, tip) for tip in trunks.tips_of(branch)[:1])
