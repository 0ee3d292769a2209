"""checkpoint: work is committed only beside a fresh checkpoint that says what comes next.

A checkpoint updated an hour ago with a `next_action` passes. One from last week fails.
"""

from __future__ import annotations

from collections.abc import Iterator
from datetime import timedelta

from activemd.policy.change import Change
from activemd.policy.checkpoint import Checkpoint
from activemd.policy.contract import Contract
from activemd.policy.discovery import is_checkpoint
from activemd.policy.finding import Finding
from activemd.policy.task_files import is_task_checkpoint
from activemd.policy.wording import clip, count, duration

_CLOCK_SLACK = timedelta(days=1)


def check(contract: Contract, change: Change) -> Iterator[Finding]:
    if contract.settings.checkpoint == "off" or (contract.scope.done and not contract.task):
        return
    path = change.context.checkpoint_path
    if deleted := _deleted(contract, change):
        yield Finding("checkpoint", "the change deletes the checkpoint", change.take_back(deleted), deleted)
    elif path and change.work and not (change.is_merge or contract.scope.done):
        findings = list(_findings(contract, change, path))
        # A task's commits kept its own checkpoint, and still pass by that when they land.
        own = change.context.tasks.landed_checkpoint() if findings else None
        yield from () if own and own.updated and _is_fresh(contract, change, own) else findings


def _findings(contract: Contract, change: Change, path: str) -> Iterator[Finding]:
    checkpoint = change.context.checkpoint()
    if checkpoint is None:
        source, fix = contract.settings.sources.get("checkpoint"), _refresh_fix(path, "--set next_action='...'")
        yield Finding("checkpoint", "the checkpoint does not exist", fix, path, source=source)
        return
    yield from _problems(checkpoint)
    yield from _in_the_future(change, checkpoint)
    yield from _too_old(contract, change, checkpoint)
    yield from _too_many_commits(contract, change, path)
    yield from () if is_task_checkpoint(path) else _other_branch(change, checkpoint)
    yield from _next_action(checkpoint)


def _is_fresh(contract: Contract, change: Change, checkpoint: Checkpoint) -> bool:
    faults = (*checkpoint.problems, *_in_the_future(change, checkpoint), *_too_old(contract, change, checkpoint))
    return not faults and "next_action" in checkpoint.fields


def _deleted(contract: Contract, change: Change) -> str | None:
    """The checkpoint that the change removes without leaving another. A task's own may go with the task."""
    named, task, gone = contract.settings.checkpoint, contract.task, _deleted_paths(change)
    own = task.checkpoint if task else None
    if task and own in gone and task.rules.path not in gone:
        return own
    path = next(filter(named.__eq__ if named else is_checkpoint, gone), None)
    if path is None or (not named and any(file.new and is_checkpoint(file.path) for file in change.files)):
        return None
    return path if own or not change.context.checkpoint() else None


def _deleted_paths(change: Change) -> list[str]:
    """The paths that the change deletes. In a conflict, the side that has deleted one answers for that."""
    deleted = (file.path for file in change.files if not file.new)
    return [path for path in deleted if all(tree.entry(path) for tree in change.bases([path]))]


def _refresh_fix(path: str, options: str = "") -> str:
    return f"bring {path} up to date, by hand or with `activemd checkpoint{options and ' '}{options}`, and stage it"


def _finding(checkpoint: Checkpoint, field: str, message: str, options: str = "") -> Finding:
    line = checkpoint.fields[field].source.line if field in checkpoint.fields else None
    return Finding("checkpoint", message, _refresh_fix(checkpoint.path, options), checkpoint.path, line)


def _problems(checkpoint: Checkpoint) -> Iterator[Finding]:
    for problem in checkpoint.problems:
        line = problem.source.line if problem.source else 0
        yield Finding("checkpoint", problem.message, problem.fix, checkpoint.path, line or None)


def _in_the_future(change: Change, checkpoint: Checkpoint) -> Iterator[Finding]:
    if checkpoint.updated:
        now = change.author.when
        # An amended or squashed commit keeps its old author date, so only the later date can prove a time false.
        ahead = checkpoint.updated.earliest(now.tzinfo) - max(now, change.committer.when)
        if ahead > _CLOCK_SLACK:
            yield _finding(checkpoint, "updated", f"the checkpoint is dated {duration(ahead)} in the future")


def _too_old(contract: Contract, change: Change, checkpoint: Checkpoint) -> Iterator[Finding]:
    limit = contract.settings.checkpoint_max_age
    if limit is not None and (age := _age(change, checkpoint)) is not None and age > limit:
        finding = _finding(
            checkpoint, "updated", f"the checkpoint is {duration(age)} old; the limit is {duration(limit)}"
        )
        yield finding._replace(source=contract.settings.sources.get("checkpoint_max_age"))


def _age(change: Change, checkpoint: Checkpoint) -> timedelta | None:
    """The checkpoint's age by its own date, else by the commit that last wrote it."""
    now = change.author.when
    if checkpoint.updated:
        return now - checkpoint.updated.latest(now.tzinfo)
    written = None if checkpoint.problems else change.context.checkpoint_written()
    return now - written.when if written else None


def _too_many_commits(contract: Contract, change: Change, path: str) -> Iterator[Finding]:
    limit = contract.settings.checkpoint_max_commits
    if limit is None or path in change.by_path:
        return
    written = change.context.checkpoint_written()
    if written and written.commits_since >= limit:
        message = f"this makes {count(written.commits_since + 1, 'commit')} on one checkpoint; the limit is {limit}"
        source = contract.settings.sources.get("checkpoint_max_commits")
        yield Finding("checkpoint", message, _refresh_fix(path), path, source=source)


def _other_branch(change: Change, checkpoint: Checkpoint) -> Iterator[Finding]:
    named = checkpoint.branch
    if named and change.branch and named != change.branch and change.context.wrote_checkpoint(named):
        yield _finding(checkpoint, "branch", f"the checkpoint names the branch {named}, but this is {change.branch}")


def _next_action(checkpoint: Checkpoint) -> Iterator[Finding]:
    options = "--set next_action='...'"
    action = checkpoint.fields.get("next_action")
    if action is None:
        yield _finding(checkpoint, "next_action", "the checkpoint has no next_action", options)
    elif checkpoint.vague:
        message = f'the next action "{clip(action.text)}" is too vague to resume from'
        yield _finding(checkpoint, "next_action", message, options)._replace(severity="warning")
