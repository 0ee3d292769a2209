"""Load a goal from a tree."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from activemd.policy.cache import WeightedCache
from activemd.policy.discovery import GOAL_CONFIG
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.goal.model import GOAL_FILE, TIME_LOG, GoalFiles, TimeLog
from activemd.policy.tree import Tree

_T = TypeVar("_T")
# An audit asks for every commit. Keys hold object ids, so no entry can go out of date.
_FILES: WeightedCache[tuple[str, str], tuple[Any, tuple[Problem, ...]]] = WeightedCache(4 << 20)


def load_goal(tree: Tree, folder: str | None = None) -> GoalFiles:
    """The active goal, or the one in `folder`. It never raises for what the files hold."""
    from activemd.policy.goal.config import read_config
    from activemd.policy.goal.time_log import read_time_log

    problems: list[Problem] = []
    config = _read(tree, GOAL_CONFIG, read_config, problems)
    folder = folder or (config.active if config else None)
    if folder is None:
        return GoalFiles(None, config, problems=tuple(problems))
    from activemd.policy.goal.reader import read_goal

    path, log_path = f"{folder}/{GOAL_FILE}", f"{folder}/{TIME_LOG}"
    if config and config.active == folder and not tree.entry(path):
        fix = "add that file to git, or set `active_goal: null`"
        problems.append(Problem(f"active_goal names {path}, which is not there", fix, config.source("active_goal")))
    goal = _read(tree, path, read_goal, problems)
    log = _read(tree, log_path, read_time_log, problems) if tree.entry(log_path) else TimeLog()
    return GoalFiles(folder, config, goal, log, tuple(problems))


def _read(tree: Tree, path: str, reader: Callable[[str, bytes], _T], problems: list[Problem]) -> _T | None:
    entry = tree.entry(path)
    if entry is None:
        return None
    known = _FILES.get((path, entry.id)) if entry.id and entry.is_file else None
    if known is None:
        data = b""
        try:
            if not entry.is_file:
                raise CannotJudge(Problem("this is not a regular file", "put the file itself here", Source(path)))
            data = tree.read(path) or b""
            known = (reader(path, data), ())
        except CannotJudge as error:
            known = (None, error.problems)
        if entry.id and entry.is_file:
            _FILES.put((path, entry.id), known, len(data) + 1)
    problems += known[1]
    value: _T | None = known[0]
    return value
