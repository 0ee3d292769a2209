"""Runs the steps of a handoff. A step starts the owner's program, checks what it did, and commits that."""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from activemd.agents import gates, runner
from activemd.agents.handoffs import authorship, roles
from activemd.agents.handoffs.commit import (
    OPEN,
    changed_since_head,
    check_before_commit,
    check_step,
    commit_message,
    products,
)
from activemd.agents.handoffs.status import require_task
from activemd.agents.handoffs.verification import Verification, take_back_done
from activemd.engine.report import Report
from activemd.engine.workspace import RULES_BEFORE_EDIT, Workspace
from activemd.policy.agent import agent_variable
from activemd.policy.discovery import is_handoff
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.handoff.loading import handoff_at
from activemd.policy.handoff.model import Handoff
from activemd.policy.wording import count, short_list
from activemd.repo import history, porcelain, refs, snapshots, worktree

STEP_VARIABLE = "ACTIVEMD_HANDOFF_STEP"
_WORK_KEPT_FIX = "its work is in the working tree; mend or stash it, then run `activemd handoff next` again"


class HandoffStopped(Exception):
    """The loop cannot go on. `report` is the verdict behind that, and `said` what git or a hook printed."""

    def __init__(self, cause: str, fix: str, report: Report | None = None, said: Sequence[str] = ()) -> None:
        super().__init__(cause)
        self.cause, self.fix, self.report, self.said = cause, fix, report, said


class StepOptions(NamedTuple):
    """What the user gave for the steps: a `timeout` in seconds, and a commit `message`."""

    timeout: float | None = None
    message: str | None = None


def run_steps(
    workspace: Workspace,
    handoff: Handoff,
    options: StepOptions,
    rounds: int | None,
    watch: Callable[[str], runner.Watcher],
) -> Iterator[str]:
    """Run one step, or up to `rounds` until no role has a turn. Yields a line before and after each."""
    if committed := commit_pending(workspace, handoff, options, watch("verification")):
        yield f"committed: {committed}"
    for number in itertools.count(1) if rounds is not None else [1]:
        workspace = Workspace(workspace.repository)
        turn = handoff_at(workspace.tree, handoff.path)
        if turn is None or not turn.stage.role:
            return
        if rounds is not None and number > rounds:
            fix = "read the decision log; to go on, run the loop again"
            raise HandoffStopped(f"the limit of {count(rounds, 'round')} is reached, in {turn.status}", fix)
        yield f"round {number}: {turn.status}, by {roles.command_for(workspace, turn.stage.role)[0]}"
        verification = None
        if turn.status == "impl-review":
            verification = _verify(workspace, turn, options, watch("verification"))
            yield from verification.lines()
        yield f"committed: {run_step(workspace, turn, options, watch(turn.status), verification)}"
        if verification and not verification.commands:
            yield "not verified: no command was run for this review, so `Last result` is only the implementer's word"


def commit_pending(
    workspace: Workspace, handoff: Handoff, options: StepOptions, watcher: runner.Watcher | None = None
) -> str | None:
    """Commit a handoff that is new or has moved, since only the committed one holds. Returns what was committed.

    Other edits stay for the step to take up, if it could have made them itself.
    """
    committed, written = handoff_at(workspace.tree, handoff.path), handoff_at(workspace.disk, handoff.path)
    _require_checkable(workspace, handoff, is_new=committed is None)
    authorship.note_last_step(workspace)
    if not _has_uncommitted_work(workspace):
        return None
    _require_no_new_commands(workspace)
    _require_allowed_edits(workspace, handoff, is_new=committed is None)
    if committed and written and committed.status == written.status:
        if written.command != committed.command and handoff.path not in authorship.uncommitted_by_steps(workspace):
            cause = "the Verification command is not committed, and in a step's commit it would count as the step's"
            raise HandoffStopped(cause, f"commit {handoff.path}, then run `activemd handoff next` again")
        return None
    if committed:
        _require_verified(workspace, handoff, lambda: _verify(workspace, handoff, options, watcher))
        return _commit(workspace, handoff, _step_name(workspace, handoff), options)
    if agent_variable(os.environ):
        authorship.note_as_written(workspace, handoff)
    is_persons = handoff.path not in authorship.uncommitted_by_steps(workspace)
    return _commit(workspace, handoff, OPEN if is_persons else f"{OPEN} for an agent", options)


def _require_checkable(workspace: Workspace, handoff: Handoff, *, is_new: bool) -> None:
    if not workspace.applies:
        message = f"the contract does not apply on the branch {workspace.branch}, so no step could be checked"
        raise CannotJudge(Problem(message, "add it to `Branches`", workspace.in_force.settings.sources.get("branches")))
    require_task(workspace)
    if is_new and worktree.ignored(workspace.git, [handoff.path]):
        cause = f"git ignores {handoff.path}, and only a committed handoff holds"
        raise HandoffStopped(cause, "take it out of .gitignore")


def _require_allowed_edits(workspace: Workspace, handoff: Handoff, *, is_new: bool) -> None:
    fix = "commit or stash them, or give the handoff a worktree of its own with `handoff new --worktree`"
    if is_new and (other := _other_edits(workspace)):
        raise HandoffStopped(f"the working tree has changes that are not the handoff's, such as {other[0]}", fix)
    if (report := check_step(workspace, None, ("contract", *RULES_BEFORE_EDIT))).exit_code:
        raise HandoffStopped(f"the working tree has changes that {handoff.status} does not allow", fix, report)


def _require_no_new_commands(workspace: Workspace) -> None:
    """Stop if a step has written a contract, a gate or a role's command. Once committed, they would count as yours."""
    if paths := [path for path in authorship.uncommitted_by_steps(workspace) if not is_handoff(path)]:
        cause = f"a step wrote rules or commands into {short_list(paths)}, which only a person may do"
        raise HandoffStopped(cause, "take them out of the working tree, then run `activemd handoff next` again")


def _require_verified(workspace: Workspace, handoff: Handoff, verify: Callable[[], Verification]) -> None:
    """Stop if the working copy says `done` and the verification fails. The Status is then put back."""
    written = handoff_at(workspace.disk, handoff.path)
    if written and written.status == "done" and (verification := verify()).has_failed:
        take_back_done(workspace, written, handoff.status)
        cause = f"the verification {verification.outcome}, so the handoff cannot be done, and stays in {handoff.status}"
        fix = "set Status to fixes and name the failure under Blocking, or leave it for another review"
        raise HandoffStopped(cause, f"{fix}; then run `activemd handoff next` again")


def _verify(
    workspace: Workspace, handoff: Handoff, options: StepOptions, watcher: runner.Watcher | None
) -> Verification:
    verification = Verification(workspace, handoff)
    verification.run(options.timeout, watcher or runner.Watcher(), _environment("verification"))
    if verification.edited:
        cause = f"the verification changed {short_list(verification.edited, 3)}, so it did not test what is committed"
        raise HandoffStopped(cause, "restore that, and commit a Verification command that only checks")
    return verification


def _environment(role: str) -> dict[str, str]:
    """The variables that mark a step as an agent's shell, so that neither it nor a test that it wrote gives an OK."""
    return {"AI_AGENT": "activemd-handoff", STEP_VARIABLE: role}


def run_step(
    workspace: Workspace,
    handoff: Handoff,
    options: StepOptions,
    watcher: runner.Watcher,
    verification: Verification | None = None,
) -> str:
    """Run one step, and return what was committed. After HandoffStopped, its work is left in the working tree."""
    git, role = workspace.git, handoff.stage.role
    program, *arguments = roles.command_for(workspace, role)
    file, prompt = _program_file(workspace, handoff, program), roles.prompt_for(workspace, handoff, verification)
    words = [file, *(prompt if word == roles.PROMPT else word for word in arguments)]
    # This raises now, and not after the step has run, if the contract wants a message from the user.
    commit_message(workspace, handoff, handoff.status, options.message)
    before = snapshots.write_tree(git, untracked=True)
    timeout = options.timeout or workspace.in_force.settings.gate_timeout.total_seconds()
    log = gates.log_path(workspace, f"handoff-{handoff.status}")
    try:
        with authorship.noting_commands(workspace) as committed_commands:
            result = runner.run(words, git.root, log, timeout, watcher, _environment(role))
        if (branch := refs.current_branch(git)) != workspace.branch:
            cause = f"the {handoff.status} step left the branch {workspace.branch} for {branch or 'a detached HEAD'}"
            raise HandoffStopped(cause, f"look at what it did there, then switch back to {workspace.branch}")
        # This comes first, so that a step that fails in another way as well leaves no `done` behind.
        _require_verified(workspace, handoff, lambda: verification or _verify(workspace, handoff, options, watcher))
        if not result.passed:
            raise HandoffStopped(
                f"the {handoff.status} step failed: {program} {result.summary}", f"read {result.log}; {_WORK_KEPT_FIX}"
            )
        if snapshots.write_tree(git, untracked=True) == before:
            raise HandoffStopped(f"no progress: the {handoff.status} step changed nothing", f"read {result.log}")
        _require_no_new_commands(workspace)
        if committed_commands:
            # In other clones, only the loop's own message shows that a step wrote them.
            _withdraw_own_commits(workspace)
        return _commit(workspace, handoff, _step_name(workspace, handoff), options)
    except (HandoffStopped, KeyboardInterrupt) as stop:
        if (tip := _withdraw_own_commits(workspace)) and isinstance(stop, HandoffStopped):
            stop.cause += f"; its own commits, up to {tip[:7]}, are uncommitted changes again"
        raise


def _other_edits(workspace: Workspace) -> list[str]:
    return [file.path for file in changed_since_head(workspace).files if file.path not in workspace.bookkeeping]


def _has_uncommitted_work(workspace: Workspace) -> bool:
    return not products(workspace).issuperset(worktree.dirty_paths(workspace.git, each_file=True))


def _program_file(workspace: Workspace, handoff: Handoff, program: str) -> str:
    """The file of the program that takes the handoff's next step. Raises CannotJudge if there is none."""
    role = handoff.stage.role
    if not (file := runner.find_program(program, workspace.git.root)):
        message = f"the {handoff.status} step needs {program}, which is not installed or cannot be run"
        fix = f"install it, or name another in the commit contract: ``Handoff {role} command: `my-agent PROMPT` ``"
        raise CannotJudge(Problem(message, fix, roles.command_source(workspace, role)))
    return file


def _step_name(workspace: Workspace, handoff: Handoff) -> str:
    written = handoff_at(workspace.disk, handoff.path)
    status = written.status if written else ""
    return f"work on {status}" if status == handoff.status else f"{handoff.status} to {status}"


def _commit(workspace: Workspace, handoff: Handoff, step: str, options: StepOptions) -> str:
    git = workspace.git
    message = commit_message(workspace, handoff, step, options.message)
    if (report := check_before_commit(workspace, handoff, message)).exit_code:
        raise HandoffStopped(
            f"the {handoff.status} step broke the rules above, and was not committed", _WORK_KEPT_FIX, report
        )
    if (
        _has_uncommitted_work(workspace)
        and (said := porcelain.commit_all(git, message, products(workspace))) is not None
    ):
        raise HandoffStopped(
            f"git or a hook refused to commit the {handoff.status} step", _WORK_KEPT_FIX, said=said.splitlines()
        )
    return f"{step} ({(history.resolve(git, 'HEAD') or '')[:7]})"


def _withdraw_own_commits(workspace: Workspace) -> str | None:
    """Turn the commits that a stopped step made back into uncommitted changes, and return the last.

    Left on the branch, they would be in force for the next run, the step's approval of itself included.
    """
    git = workspace.git
    tip = history.resolve(git, "HEAD")
    if workspace.head is None or tip == workspace.head.id or refs.current_branch(git) != workspace.branch:
        return None
    porcelain.move_branch(git, workspace.head.id)
    return tip
