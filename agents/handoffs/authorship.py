"""Tells the commands that a step wrote from those that a person committed. Only the latter may run.

Two records say so. The message of a step's commit travels with the history. What a step left uncommitted, or committed
itself, is noted in the git folder: the loop compares the repository's commands before and after each step.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from activemd.agents.handoffs.commit import is_step_message
from activemd.engine.tasks.files import TaskLoader
from activemd.engine.workspace import Workspace
from activemd.policy.discovery import HANDOFF_FOLDER
from activemd.policy.handoff.loading import handoff_at, handoff_paths, open_handoffs
from activemd.policy.handoff.model import Handoff
from activemd.policy.task_files import TASK_FOLDER
from activemd.policy.tree import Tree
from activemd.repo import history, refs, state
from activemd.repo.history import Commit
from activemd.repo.trees import tree_of_commit

_STATE = "handoff-steps"
Command = tuple[str, str]
"""A file's path, and a command as that file has it. A contract also counts by itself, with an empty command."""


@contextmanager
def noting_commands(workspace: Workspace) -> Iterator[set[Command]]:
    """Note the commands that appear during the block as a step's. The set gets those that it committed itself."""
    known = _commands_in(workspace, workspace.tree) | _commands_in(workspace, workspace.disk)
    began = {"branch": workspace.branch, "tips": refs.tips(workspace.git, "refs/heads"), "known": sorted(known)}
    with state.editing(workspace.git.common_dir, _STATE) as stored:
        stored[_running(workspace)] = began
    committed: set[Command] = set()
    try:
        yield committed
    finally:
        committed |= note_last_step(workspace)


def note_last_step(workspace: Workspace) -> set[Command]:
    """Note what this worktree's last step wrote, unless that is done, and return the commands in its own commits.

    A loop that was killed leaves this to the next one.
    """
    git, key = workspace.git, _running(workspace)
    began = state.load(git.common_dir, _STATE).get(key)
    if not (isinstance(began, dict) and isinstance(tips := began.get("tips"), dict)):
        return set()
    # On another branch, what that branch had before is not the step's.
    is_same = refs.current_branch(git) == began.get("branch")
    starts = [f"^{tip}" for ref, tip in tips.items() if not is_same or refs.branch_of(ref) == began.get("branch")]
    committed: set[Command] = set()
    for commit in history.commits(git, "--ignore-missing", revisions=["HEAD", *starts]):
        own = _commands_at(workspace, commit.id)
        committed |= own.difference(*(_commands_at(workspace, parent) for parent in commit.parents))
    had = set() if is_same or not (head := history.head(git)) else _commands_at(workspace, head.id)
    written = (committed | (_commands_in(workspace, workspace.disk) - had)) - _as_commands(began.get("known"))
    with state.editing(git.common_dir, _STATE) as stored:
        stored["written"] = sorted(_as_commands(stored.get("written")) | written)
        stored.pop(key, None)
    return committed


def written_by_steps(workspace: Workspace) -> set[Command]:
    """The commands that steps in this clone have written, whoever has committed them since."""
    return _as_commands(state.load(workspace.git.common_dir, _STATE).get("written"))


def uncommitted_by_steps(workspace: Workspace) -> list[str]:
    """The files in which a step has left a command that `workspace.head` does not have."""
    if not (written := written_by_steps(workspace)):
        return []
    new = _commands_in(workspace, workspace.disk) - _commands_in(workspace, workspace.tree)
    return sorted({path for path, _ in new & written})


def note_as_written(workspace: Workspace, handoff: Handoff) -> None:
    """Note the handoff's command as a step's."""
    with state.editing(workspace.git.common_dir, _STATE) as stored:
        stored["written"] = sorted(_as_commands(stored.get("written")) | _of_handoff(handoff))


def verification_commands(workspace: Workspace, handoff: Handoff) -> list[str]:
    """The last Verification command that a person committed, and those written since that are gates.

    They come from the history, so that a step cannot drop a command that fails by writing another.
    """
    git, written, found = workspace.git, written_by_steps(workspace), list[str]()
    gates = workspace.in_force.gates if workspace.contract_is_committed else ()
    allowed = {gate.command for gate in gates if gate.command and (gate.source.path, gate.command) not in written}
    for commit, earlier, new in _command_changes(workspace, handoff):
        is_hidden = commit.id in history.shallow_commits(git)
        is_persons = not (is_hidden or _is_step(commit, earlier, new) or _of_handoff(new) & written)
        if is_persons or new.command in allowed or allowed.issuperset(new.command.split(" && ")):
            found.insert(0, new.command)
        if is_persons or not earlier:
            break
    return list(dict.fromkeys(filter(None, found)))


def _command_changes(workspace: Workspace, handoff: Handoff) -> Iterator[tuple[Commit, list[Handoff], Handoff]]:
    """The commits that changed the handoff's command, the newest first, each with the versions before and after it."""
    git, folder = workspace.git, [f":(top,literal){HANDOFF_FOLDER}"]

    def version(commit_id: str) -> Handoff | None:
        tree = tree_of_commit(git, commit_id)
        return handoff_at(tree, handoff.path) or next(iter(open_handoffs(tree, handoff.branch)), None)

    for commit in history.commits(git, "--topo-order", workspace.head.id, paths=folder) if workspace.head else ():
        new, earlier = version(commit.id), list(filter(None, map(version, commit.parents)))
        if new and all(old.command_text != new.command_text for old in earlier):
            yield commit, earlier, new


def _is_step(commit: Commit, earlier: list[Handoff], new: Handoff) -> bool:
    """Whether the loop made the commit, or it ends a role's turn, as does that of an agent that was started by hand."""
    moves = (old for old in earlier if old.stage.role and old.status != new.status)
    ends_turn = any(new.status in (old.stage.onward, old.stage.back, "blocked-human") for old in moves)
    return ends_turn or is_step_message(commit.message)


def _commands_at(workspace: Workspace, commit_id: str) -> set[Command]:
    return _commands_in(workspace, tree_of_commit(workspace.git, commit_id))


def _commands_in(workspace: Workspace, tree: Tree) -> set[Command]:
    """Every command in a tree that the loop might run: those of the handoffs, the contract and the tasks."""
    handoffs = (handoff_at(tree, path) for path in handoff_paths(tree))
    found = {command for handoff in handoffs if handoff for command in _of_handoff(handoff)}
    standing = workspace.repository.loader.read(tree).contract
    if standing and not standing.implied:
        found.update((standing.path, text) for text in ("", *standing.settings.handoff_commands.values()))
    tasks = (TaskLoader(name).read(tree).contract for name in tree.names(TASK_FOLDER))
    gates = (gate for contract in (standing, *tasks) if contract for gate in contract.gates)
    return found | {(gate.source.path, gate.command) for gate in gates if gate.command}


def _of_handoff(handoff: Handoff) -> set[Command]:
    return {(handoff.path, handoff.command_text)} if handoff.command_text else set()


def _running(workspace: Workspace) -> str:
    return f"running in {workspace.git.git_dir}"


def _as_commands(stored: Any) -> set[Command]:
    rows = stored if isinstance(stored, list) else ()
    return {(str(row[0]), str(row[1])) for row in rows if isinstance(row, list) and len(row) == 2}
