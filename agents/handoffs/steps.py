"""One step of a handoff: start its owner, check what it did, and commit that."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from typing import NamedTuple

from activemd.agents import gates, runner
from activemd.agents.handoffs import roles
from activemd.agents.handoffs.commit import check_before_commit, check_step, commit_message
from activemd.engine.current import PATH_RULES, Current
from activemd.engine.report import Report
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.handoff.loading import handoff_at
from activemd.policy.handoff.model import Handoff
from activemd.repo import changes, history, refs, steps, worktree

STEP_VARIABLE = "ACTIVEMD_HANDOFF_STEP"
_IN_PLACE = "its work is in the working tree; mend or stash it, then run `activemd handoff next` again"


class HandoffStopped(Exception):
    """The loop cannot go on. `report` is the verdict behind that, and `said` what git or a hook printed."""

    def __init__(self, cause: str, fix: str, report: Report | None = None, said: Sequence[str] = ()) -> None:
        super().__init__(cause)
        self.cause, self.fix, self.report, self.said = cause, fix, report, said


class StepOptions(NamedTuple):
    """`timeout` is in seconds, and `message` the commit message that the user gave."""

    timeout: float | None = None
    message: str | None = None


def commit_pending(current: Current, handoff: Handoff, options: StepOptions) -> str | None:
    """Commit a handoff that is new or has moved, since only the committed one holds. Returns what was committed.

    Other edits stay for the step to take up, if it could have made them itself.
    """
    if not current.applies:
        message = f"the contract does not apply on the branch {current.branch}, so no step could be checked"
        raise CannotJudge(Problem(message, "add it to `Branches`", current.in_force.settings.sources.get("branches")))
    committed, written = handoff_at(current.tree, handoff.path), handoff_at(current.disk, handoff.path)
    if committed is None and worktree.ignored(current.git, [handoff.path]):
        raise HandoffStopped(
            f"git ignores {handoff.path}, and only a committed handoff holds", "take it out of .gitignore"
        )
    if not worktree.dirty_paths(current.git):
        return None
    rules = ("contract", *PATH_RULES)
    fix = "commit or stash them, or give the handoff a worktree of its own with `handoff new --worktree`"
    if committed is None and (other := _other_edits(current)):
        raise HandoffStopped(f"the working tree has changes that are not the handoff's, such as {other[0]}", fix)
    if (report := check_step(current, None, rules)).exit_code:
        raise HandoffStopped(f"the working tree has changes that {handoff.status} does not allow", fix, report)
    if committed and written and committed.status == written.status:
        return None
    return _commit(current, handoff, _moved(current, handoff) if committed else "open", options)


def run_step(current: Current, handoff: Handoff, options: StepOptions, watcher: runner.Watcher) -> str:
    """Returns what was committed. Raises HandoffStopped, and then the step's work is left in the working tree."""
    git, role = current.git, handoff.stage.role
    words = _command(current, handoff)
    commit_message(current, handoff, handoff.status, options.message)
    before = worktree.snapshot(git, untracked=True)
    timeout = options.timeout or current.in_force.settings.gate_timeout.total_seconds()
    log = gates.log_file(current, f"handoff-{handoff.status}")
    # Marked as an agent's shell, the step can give no OK, whichever program it is.
    marks = {"AI_AGENT": "activemd-handoff", STEP_VARIABLE: role}
    try:
        outcome = runner.run(words, git.root, log, timeout, watcher, marks)
        if (branch := refs.current_branch(git)) != current.branch:
            cause = f"the {handoff.status} step left the branch {current.branch} for {branch or 'a detached HEAD'}"
            raise HandoffStopped(cause, f"look at what it did there, then switch back to {current.branch}")
        if not outcome.passed:
            raise HandoffStopped(
                f"the {handoff.status} step failed: {words[0]} {outcome.summary}", f"read {log}; {_IN_PLACE}"
            )
        if worktree.snapshot(git, untracked=True) == before:
            raise HandoffStopped(f"no progress: the {handoff.status} step changed nothing", f"read {log}")
        return _commit(current, handoff, _moved(current, handoff), options)
    except (HandoffStopped, KeyboardInterrupt) as stop:
        if (tip := _withdraw_own_commits(current)) and isinstance(stop, HandoffStopped):
            stop.cause += f"; its own commits, up to {tip[:7]}, are uncommitted changes again"
        raise


def _other_edits(current: Current) -> list[str]:
    files = changes.uncommitted(current.git, current.head, untracked=True).files
    return [file.path for file in files if file.path not in current.bookkeeping]


def _command(current: Current, handoff: Handoff) -> list[str]:
    role = handoff.stage.role
    program, *arguments = roles.command(current, role)
    if not shutil.which(str(current.git.root / program) if "/" in program else program):
        message = f"the {handoff.status} step needs {program}, which is not installed or cannot be run"
        fix = f"install it, or name another in the commit contract: ``Handoff {role} command: `my-agent PROMPT` ``"
        raise CannotJudge(Problem(message, fix, roles.source_of(current, role)))
    return [program, *(roles.prompt(current, handoff) if word == roles.PROMPT else word for word in arguments)]


def _moved(current: Current, handoff: Handoff) -> str:
    written = handoff_at(current.disk, handoff.path)
    status = written.status if written else ""
    return f"work on {status}" if status == handoff.status else f"{handoff.status} to {status}"


def _commit(current: Current, handoff: Handoff, step: str, options: StepOptions) -> str:
    git = current.git
    message = commit_message(current, handoff, step, options.message)
    if (report := check_before_commit(current, handoff, message)).exit_code:
        raise HandoffStopped(
            f"the {handoff.status} step broke the rules above, and was not committed", _IN_PLACE, report
        )
    if worktree.dirty_paths(git) and (said := steps.commit_all(git, message)) is not None:
        raise HandoffStopped(
            f"git or a hook refused to commit the {handoff.status} step", _IN_PLACE, said=said.splitlines()
        )
    return f"{step} ({(history.resolve(git, 'HEAD') or '')[:7]})"


def _withdraw_own_commits(current: Current) -> str | None:
    """Left on the branch, they would be in force for the next run, the step's approval of itself included."""
    git = current.git
    tip = history.resolve(git, "HEAD")
    if current.head is None or tip == current.head.id or refs.current_branch(git) != current.branch:
        return None
    steps.uncommit(git, current.head.id)
    return tip
