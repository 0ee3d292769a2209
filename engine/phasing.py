"""The approved commit that moves a contract to another phase."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from activemd.engine import approving, bookkeeping, pending
from activemd.engine.library import Library
from activemd.policy import focus, title
from activemd.policy.approval import Approval
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.message import read_message
from activemd.policy.reader.contract import read_contract
from activemd.policy.rule_lines import rule_lines
from activemd.policy.wording import some
from activemd.repo import changes, history, hooks
from activemd.repo.files import write_atomically


class Wish(NamedTuple):
    phase: str
    reason: str | None
    message: str | None
    key: str | None


def commit(library: Library, path: str, move: Callable[[bytes], bytes], wish: Wish) -> str:
    """Returns what happened. If the commit cannot be made, the file is as it was."""
    git = library.git
    before = (git.root / path).read_bytes()
    bookkeeping.edit(git, path, move)
    try:
        return _commit(library, path, move, wish)
    except BaseException:
        write_atomically(git.root / path, before)
        raise


def _commit(library: Library, path: str, move: Callable[[bytes], bytes], wish: Wish) -> str:
    git, head = library.git, history.head(library.git)
    change = changes.uncommitted(git, head)
    change = replace(change, files=tuple(file for file in change.files if file.path == path))
    if not change.files:
        if change.before.entry(path) is None:
            raise CannotJudge(Problem("the contract is not committed yet", "commit it first", Source(path)))
        return f"{path} is at phase {wish.phase} already."
    change, contract, _ = pending.prepare(library, head, change)
    _refuse_other_rule_changes(path, move(change.before.read(path) or b""), change.context.proposed)
    summary = "finish the work" if wish.phase == "done" else f"start phase {wish.phase}"
    focused = focus.on_track(contract, focus.possible_tracks(contract, change.branch)[0])
    message = wish.message or title.example(focused, summary) or summary
    # A person who asks for this commit approves it whole: on a protected branch, or with a title that lacks a ticket.
    report = pending.verdict(library, head, replace(change, message=read_message(message)))
    rules = tuple(dict.fromkeys(("contract", *(finding.rule for finding in report.broken))))
    approval = approving.checked(Approval(rules, wish.reason or f"it is time to {summary}"))
    approval = approving.signed(git, approval, change.files, contract.settings, wish.key)
    hooks.commit_through(git, path, f"{message}\n\n{approval.line(contract.settings.override_trailer)}\n")
    return f"Committed {path} at phase {wish.phase}."


def _refuse_other_rule_changes(path: str, only_moved: bytes, proposed: Contract | None) -> None:
    """The OK must not cover edits that someone else left in the file."""
    expected = read_contract(path, only_moved)
    if proposed and isinstance(expected, Contract):
        others = rule_lines(replace(proposed, pointers=())).keys() ^ rule_lines(expected).keys()
        if others:
            message = f"the file holds other rule changes that are not committed: {some(sorted(others), 4)}"
            raise CannotJudge(
                Problem(message, "read them in `activemd status`, then commit or undo them", Source(path))
            )
