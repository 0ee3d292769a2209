"""Makes the commit of `activemd phase --commit`, which moves the contract to another phase with an OK."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from activemd.engine import uncommitted, working_copy
from activemd.engine.overrides import give
from activemd.engine.repository import Repository
from activemd.policy import active_phase, title
from activemd.policy.contract import Contract
from activemd.policy.edit.undo import undo_edit
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.message import read_message
from activemd.policy.ok import Ok
from activemd.policy.reader.contract import read_contract
from activemd.policy.rule_lines import changed_rules
from activemd.policy.wording import short_list
from activemd.repo import changes, files, history, porcelain


class PhaseRequest(NamedTuple):
    """What the person asked for. `key` is the SSH key for a signed OK."""

    phase: str
    reason: str | None
    message: str | None
    key: str | None


def commit_phase(repository: Repository, path: str, move: Callable[[bytes], bytes], request: PhaseRequest) -> str:
    """Edit the contract with `move`, commit it alone, and return what to tell the person.

    If the commit cannot be made, the move is taken back. No lock is held meanwhile, so a hook may edit the file too.
    """
    before = after = b""

    def remembered_move(data: bytes) -> bytes:
        nonlocal before, after
        before, after = data, move(data)
        return after

    working_copy.edit(repository.git, path, remembered_move)
    try:
        return _commit_with_ok(repository, path, move, request)
    except BaseException as error:
        undone = files.update(repository.git.root, path, lambda present: present and undo_edit(before, after, present))
        if before != after and not undone and isinstance(error, CannotJudge):
            message = "the lines that name the phase were edited meanwhile, so they were not put back"
            raise CannotJudge(*error.problems, Problem(message, "check them in `git diff`", Source(path))) from None
        raise


def _commit_with_ok(repository: Repository, path: str, move: Callable[[bytes], bytes], request: PhaseRequest) -> str:
    git, head = repository.git, history.head(repository.git)
    change = changes.uncommitted(git, head)
    change = replace(change, files=tuple(file for file in change.files if file.path == path))
    if not change.files:
        if change.before.entry(path) is None:
            raise CannotJudge(Problem("the contract is not committed yet", "commit it first", Source(path)))
        return f"{path} is at phase {request.phase} already."
    change, contract, *_ = uncommitted.prepare(repository, head, change)
    _refuse_other_rule_changes(path, move(change.before.read(path) or b""), change.context.proposed)
    summary = "finish the work" if request.phase == "done" else f"start phase {request.phase}"
    selected = active_phase.select_on_track(contract, active_phase.possible_tracks(contract, change.branch)[0])
    message = request.message or title.example(selected, summary) or summary
    # A person who asks for this commit approves it whole: on a protected branch, or with a title that lacks a ticket.
    report = uncommitted.verdict(repository, head, replace(change, message=read_message(message)))
    rules = tuple(dict.fromkeys(("contract", *(finding.rule for finding in report.broken))))
    ok = give.validated(Ok(rules, request.reason or f"it is time to {summary}"))
    ok = give.signed(git, ok, change.files, contract.settings, request.key)
    porcelain.commit_in_terminal(git, path, f"{message}\n\n{ok.line(contract.settings.override_trailer)}\n")
    return f"Committed {path} at phase {request.phase}."


def _refuse_other_rule_changes(path: str, only_moved: bytes, proposed: Contract | None) -> None:
    """Raise CannotJudge if the file has other uncommitted rule changes, which the OK must not cover."""
    expected = read_contract(path, only_moved)
    if proposed and isinstance(expected, Contract):
        removed, added = changed_rules(expected, replace(proposed, pointers=()))
        if others := [*removed, *added]:
            message = f"the file holds other rule changes that are not committed: {short_list(sorted(others), 4)}"
            raise CannotJudge(
                Problem(message, "read them in `activemd status`, then commit or undo them", Source(path))
            )
