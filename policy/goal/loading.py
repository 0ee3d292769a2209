"""Loads a goal's three files from a tree."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from activemd.policy.cache import ParsedFiles
from activemd.policy.discovery import GOAL_CONFIG
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.goal.model import GOAL_FILE, TIME_LOG, GoalFiles, TimeLog
from activemd.policy.tree import Tree

_T = TypeVar("_T")
_Reader = Callable[[str, bytes], _T]


def load_goal(tree: Tree, folder: str | None = None) -> GoalFiles:
    """Load the active goal, or the one in `folder`. What is wrong with the files goes into `problems`."""
    from activemd.policy.goal.config import read_config

    problems: list[Problem] = []
    config = _read(tree, GOAL_CONFIG, read_config, problems)
    folder = folder or (config.active if config else None)
    if folder is None:
        return GoalFiles(None, config, problems=tuple(problems))
    from activemd.policy.goal.reader import read_goal
    from activemd.policy.goal.time_log import read_time_log

    path, log_path = f"{folder}/{GOAL_FILE}", f"{folder}/{TIME_LOG}"
    if config and config.active == folder and not tree.entry(path):
        fix = "add that file to git, or set `active_goal: null`"
        problems.append(Problem(f"active_goal names {path}, which is not there", fix, config.source("active_goal")))
    goal = _read(tree, path, read_goal, problems)
    log = _read(tree, log_path, read_time_log, problems) if tree.entry(log_path) else TimeLog()
    return GoalFiles(folder, config, goal, log, tuple(problems))


def _read(tree: Tree, path: str, reader: _Reader[_T], problems: list[Problem]) -> _T | None:
    """The file's value. None if it is missing or cannot be read; then any cause is added to `problems`."""
    entry = tree.entry(path)
    if entry is None:
        return None
    if not entry.is_file:
        problems.append(Problem("this is not a regular file", "put the file itself here", Source(path)))
        return None
    value: _T | None
    try:
        value, found = _parsed_by(reader).get(tree, path, entry)
    except CannotJudge as error:  # the file could not be opened
        value, found = None, error.problems
    problems += found
    return value


@cache
def _parsed_by(reader: _Reader[_T]) -> ParsedFiles[tuple[_T | None, tuple[Problem, ...]]]:
    """The cache for one kind of file, since an audit asks for every commit. It keeps a file's problems too."""
    return ParsedFiles(partial(_parse, reader))


def _parse(reader: _Reader[_T], path: str, data: bytes) -> tuple[_T | None, tuple[Problem, ...]]:
    try:
        return reader(path, data), ()
    except CannotJudge as error:
        return None, error.problems
