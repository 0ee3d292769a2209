"""Makes the commit of `activemd phase --commit`, which moves the contract or the open task to another phase."""

from collections.abc import Callable
from typing import NamedTuple

from activemd.engine import own_commit
from activemd.engine.repository import Repository
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.contract import read_contract
from activemd.policy.rule_lines import changed_rules
from activemd.policy.task_files import task_named_by
from activemd.policy.wording import short_list
from activemd.repo import changes, history, partial_commit


class PhaseRequest(NamedTuple):
    """What the person asked for. `key` is the SSH key for a signed OK. `agent` marks an agent's shell."""

    phase: str
    reason: str | None
    message: str | None
    key: str | None
    agent: str | None = None


def commit_phase(repository: Repository, path: str, move: Callable[[bytes], bytes], request: PhaseRequest) -> str:
    """Edit the file with `move`, commit it alone, and return what to tell the person.

    The contract's move always gets an OK, and a task's only if it needs one. If the commit fails, it is taken back.
    """
    git = repository.git
    partial_commit.require_no_operation(git, may_rebase=True)
    with own_commit.edited(git, path, move):
        head = history.head(git)
        on_disk = changes.uncommitted(git, head)
        if head is None or not (on_disk.before.entry(path) or on_disk.after.entry(path)):
            raise CannotJudge(Problem("the contract is not committed yet", "commit it first", Source(path)))
        if path not in on_disk.by_path:
            return f"{path} is at phase {request.phase} already."
        change = partial_commit.planned_change(git, head, on_disk.branch, {path: on_disk.after.entry(path)})
        _refuse_other_rule_changes(path, move(change.before.read(path) or b""), change.after.read(path) or b"")
        summary = "finish the work" if request.phase == "done" else f"start phase {request.phase}"
        planned = own_commit.plan(
            repository, head, change, (summary, summary.split()[0]), request.message, request.agent
        )
        if request.agent and planned.findings:
            raise own_commit.refusal(planned.findings)
        reason = request.reason or f"it is time to {summary}"
        always = () if task_named_by(path) else ("contract",)
        message, _ = own_commit.approved(repository, planned, reason, request.key, always)
        with own_commit.committed(git, planned, message):
            return f"Committed {path} {'as' if request.phase == 'done' else 'at phase'} {request.phase}."


def _refuse_other_rule_changes(path: str, only_moved: bytes, on_disk: bytes) -> None:
    """Raise CannotJudge if the file has other uncommitted rule changes, which the OK must not cover."""
    expected, proposed = read_contract(path, only_moved), read_contract(path, on_disk)
    if isinstance(expected, Contract) and isinstance(proposed, Contract):
        removed, added = changed_rules(expected, proposed)
        if others := [*removed, *added]:
            message = f"the file holds other rule changes that are not committed: {short_list(sorted(others), 4)}"
            raise CannotJudge(
                Problem(message, "read them in `activemd status`, then commit or undo them", Source(path))
            )
