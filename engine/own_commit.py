"""Makes our own commits, for `phase --commit` and `task`: a few files, a title that fits, and the OK that is needed.

`plan` judges the commit before it is made, so the verdict is the same with or without git hooks.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from activemd.engine import uncommitted, working_copy
from activemd.engine.overrides import give
from activemd.engine.repository import Repository
from activemd.policy import active_phase, title
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.edit.undo import undo_edit
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.finding import Finding
from activemd.policy.message import read_message
from activemd.policy.ok import Ok
from activemd.policy.records import replace
from activemd.policy.task_files import task_named_by
from activemd.policy.wording import short_list
from activemd.repo import files, history, partial_commit
from activemd.repo.git import Git
from activemd.repo.history import Commit

_SIGN_OFF = "Signed-off-by"
# The most certain first. The last two only start a name, as in `shop-12-fold` and `fix/12-fold`.
_TICKETS = (r"\b[A-Z][A-Z0-9_]*-\d+\b", r"#\d+\b", r"(?<![^/\n])[a-z]+-\d+(?![^-_\n])", r"(?<![^/\n])\d+(?![^-_\n])")


class CommitOptions(NamedTuple):
    """What the user gave. `key` is the SSH key for a signed OK."""

    reason: str | None = None
    message: str | None = None
    key: str | None = None


class PlannedCommit(NamedTuple):
    """A commit that was judged and is not made yet. `findings` are those that take an OK, which `message` lacks."""

    head: Commit
    change: Change
    contract: Contract
    message: str
    findings: Sequence[Finding]

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(finding.rule for finding in self.findings))


def plan(
    repository: Repository,
    head: Commit,
    change: Change,
    summaries: Sequence[str],
    message: str | None,
    agent: str | None = None,
) -> PlannedCommit:
    """Write a change's message, unless one is given, and judge it. `summaries` are for the title, the best first."""
    prepared = uncommitted.prepare(repository, head, change, agent)
    contract, git = prepared.contract, repository.git
    message = _signed_off(git, contract, (message or "").strip() or fitting_title(contract, prepared.change, summaries))
    # `Branches` does not spare the commit, since it is judged when it goes into a trunk.
    branch = change.branch if active_phase.applies(contract, change.branch) else None
    change = replace(prepared.change, branch=branch, message=read_message(message))
    report = uncommitted.verdict(repository, head, change, agent=agent)
    return PlannedCommit(head, change, contract, message, report.broken)


def approved(
    repository: Repository, planned: PlannedCommit, reason: str, key: str | None, always: Sequence[str] = ()
) -> tuple[str, Ok | None]:
    """The message with the person's OK for its findings and for the rules in `always`, if there are any.

    A person who asks for the commit approves it whole: on a protected branch, or with a title that lacks a ticket.
    """
    rules, settings = tuple(dict.fromkeys((*always, *planned.rules))), planned.contract.settings
    if not rules:
        return planned.message, None
    ok = give.signed(repository.git, give.validated(Ok(rules, reason)), planned.change.files, settings, key)
    message = _with_trailer(planned.message, ok.line(settings.override_trailer))
    report = uncommitted.verdict(repository, planned.head, replace(planned.change, message=read_message(message)))
    if report.broken:
        raise refusal(report.broken)
    return message, ok


def refusal(findings: Sequence[Finding]) -> CannotJudge:
    """The error for a commit that is not made because of these findings."""
    return CannotJudge(*(Problem(each.message, each.fix, each.source) for each in findings))


def ok_remark(ok: Ok | None) -> list[str]:
    """What to tell the person about the OK that a commit got."""
    return [f"The commit has your {'signed ' * bool(ok.signature)}OK for {short_list(ok.rules)}."] if ok else []


def committed(
    git: Git, planned: PlannedCommit, message: str, staged: partial_commit.Entries | None = None
) -> AbstractContextManager[Commit]:
    """Make the commit in this checkout, and take it back if the block fails. `staged` replaces it in the index."""
    entries = {file.path: file.new for file in planned.change.files}
    return partial_commit.committed(git, planned.head, entries, message, entries if staged is None else staged)


@contextmanager
def edited(git: Git, path: str, edit: Callable[[bytes], bytes]) -> Iterator[None]:
    """Edit a file on disk, and take that edit back if the block fails. No lock is held, so a hook may edit it too."""
    before = after = b""

    def remembered(data: bytes) -> bytes:
        nonlocal before, after
        before, after = data, edit(data)
        return after

    working_copy.edit(git, path, remembered)
    try:
        yield
    except BaseException as error:
        undone = files.update(git.root, path, lambda present: present and undo_edit(before, after, present))
        if before != after and not undone and isinstance(error, CannotJudge):
            message = "the lines that this command changed were edited meanwhile, so they were not put back"
            raise CannotJudge(*error.problems, Problem(message, "check them in `git diff`", Source(path))) from None
        raise


def fitting_title(contract: Contract, change: Change, summaries: Sequence[str]) -> str:
    """The first title that fits the schema and its length, or else the nearest to that."""
    selected = active_phase.select_on_track(contract, active_phase.possible_tracks(contract, change.branch)[0])
    tickets = _tickets(contract, change)
    titles = [title.example(selected, summary, ticket) for ticket in (None, *tickets) for summary in summaries]
    # A /regex/ does not say where its ticket goes.
    forms = (each for t in tickets for s in summaries for each in (f"{t}: {s}", f"[{t}] {s}", f"{s} ({t})", f"{t} {s}"))
    fitting = [each for each in (*titles, *(title.example(selected, form) for form in forms)) if each]
    short = (each for each in fitting if len(each) <= contract.settings.max_title_length)
    return next(short, fitting[0] if fitting else summaries[0])


def _tickets(contract: Contract, change: Change) -> list[str]:
    """What could be the ticket in the name and the goal of the change's task, and in its branch."""
    task = change.context.tasks.started or contract.task
    names = "\n".join(filter(None, (*map(task_named_by, change.by_path), change.branch)))
    with_goal = f"{task.name} {task.rules.goal} {names}" if task else names
    texts = (with_goal, with_goal, names, names)
    found = (each.upper() for pattern, text in zip(_TICKETS, texts, strict=True) for each in re.findall(pattern, text))
    return list(dict.fromkeys(found))[:4]


def _signed_off(git: Git, contract: Contract, message: str) -> str:
    """The message with the committer's sign-off, if the contract asks for one."""
    is_required = _SIGN_OFF.lower() in map(str.lower, contract.settings.required_trailers)
    if not is_required or any(read_message(message).git_trailers(_SIGN_OFF)):
        return message
    person = history.read_identity(git.run("var", "GIT_COMMITTER_IDENT").decode(errors="replace"))
    return _with_trailer(message, f"{_SIGN_OFF}: {person.name} <{person.email}>")


def _with_trailer(message: str, line: str) -> str:
    return read_message(message).with_trailers([line]).text
