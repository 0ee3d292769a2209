"""What history and the local state say of a goal: a person's pause, and edits to its scripts that nobody approved."""

from __future__ import annotations

import time
from collections.abc import Iterable
from itertools import takewhile
from typing import Literal

from activemd.policy.contract import Settings
from activemd.policy.discovery import GOAL_CONFIG
from activemd.policy.errors import Source
from activemd.policy.goal.loading import load_goal
from activemd.policy.goal.model import GOAL_FILE, Goal, GoalFiles
from activemd.policy.goal.scripts import Script, ScriptEdit, Scripts, altered, scripts_of
from activemd.policy.ok import Ok, well_formed_oks
from activemd.policy.paths import PathList
from activemd.repo import history, state
from activemd.repo.git import Git
from activemd.repo.history import Commit
from activemd.repo.trees import tree_of_commit

_STATE = "goal"
Action = Literal["pause", "resume"]


def record(git: Git, head: str | None, goal: Goal, action: Action) -> None:
    """Store that a person has paused the goal, or that it was resumed."""
    with state.editing(git.git_dir, _STATE) as stored:
        stored.update(goal=goal.path, action=action, when=time.time(), after=_last_change(git, head, goal))


def action_since(git: Git, since: float, path: str) -> str | None:
    """The last `Action` on the goal with this file since a Unix time, if any."""
    stored = state.load(git.git_dir, _STATE)
    is_recent = isinstance(stored.get("when"), float) and stored["when"] >= since
    return stored.get("action") if is_recent and stored.get("goal") == path else None


def has_pause_to_commit(git: Git, head: str | None, goal: Goal) -> bool:
    """Whether a person has paused the goal since its file was last committed."""
    after = state.load(git.git_dir, _STATE).get("after")
    return action_since(git, 0, goal.path) == "pause" and after == _last_change(git, head, goal)


def _last_change(git: Git, head: str | None, goal: Goal) -> str | None:
    last = history.last_change(git, head, goal.path) if head else None
    return last and last.id


def goal_oks(commit: Commit, settings: Settings) -> list[Ok]:
    """The OKs for the rule `goal` in a commit's message. The commit hook and the audit judge whether they count."""
    return [ok for ok in well_formed_oks(commit.message.trailers(settings.override_trailer)) if ok.names("goal")]


def script_edits(git: Git, tip: str, files: GoalFiles, settings: Settings) -> dict[Script, ScriptEdit]:
    """The scripts of the goal's commands that a commit has since changed with no OK, and none put back."""

    def scripts_at(commit_id: str) -> Scripts:
        return scripts_of(tree_of_commit(git, commit_id), files.all_commands, files, settings)

    start = _first_with_commands(git, tip, files)
    paths = {script.path for each in (start, tip) for script in scripts_at(each)} if start else ()
    if not paths:
        return {}
    revisions = ("--first-parent", "--reverse", tip, f"^{start}")
    oks = _oks_by_commit(git, revisions, settings)
    edits: dict[Script, ScriptEdit] = {}
    for commit in history.commits(git, *revisions, paths=_pathspecs(paths)):
        after, before, *merged = map(scripts_at, (commit.id, *commit.parents))
        own = [ok for named, ok in oks if commit.id.startswith(named)]
        for script in altered(before, after):
            is_merged_in = any(each.get(script) == after.get(script) for each in merged)
            if is_merged_in or _is_approved(script.path, own):
                edits.pop(script, None)
            else:
                edits.setdefault(script, ScriptEdit(commit.id, before[script]))
        edits = {script: edit for script, edit in edits.items() if after.get(script) != edit.original}
    return edits


def _first_with_commands(git: Git, tip: str, files: GoalFiles) -> str:
    """The commit since which the goal has had today's commands. Empty if they are not committed."""

    def has_same_commands(commit: Commit) -> bool:
        return load_goal(tree_of_commit(git, commit.id), files.folder).all_commands == files.all_commands

    paths = _pathspecs((f"{files.folder}/{GOAL_FILE}", GOAL_CONFIG))
    same = list(takewhile(has_same_commands, history.commits(git, "--first-parent", tip, paths=paths)))
    return same[-1].id if same else ""


def _oks_by_commit(git: Git, revisions: Iterable[str], settings: Settings) -> list[tuple[str, Ok]]:
    """The OKs for `goal` in these commits, each after the id of the commit that it is for, or the start of that id."""
    trailed = history.commits(git, "-i", "-F", f"--grep={settings.override_trailer}", *revisions)
    return [(ok.commit or commit.id, ok) for commit in trailed for ok in goal_oks(commit, settings)]


def _pathspecs(paths: Iterable[str]) -> list[str]:
    return [f":(top,literal){path}" for path in paths]


def _is_approved(path: str, oks: Iterable[Ok]) -> bool:
    return any(not ok.paths or PathList.of(ok.paths, Source("")).match(path) for ok in oks)
