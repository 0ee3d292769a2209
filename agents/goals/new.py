"""Writes a new goal, in the files and the form that the goal-mode skill uses."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timezone
from importlib import resources
from string import Template

from activemd.agents.goals import time_log
from activemd.agents.goals.detect_commands import project_commands
from activemd.engine import working_copy
from activemd.engine.repository import Repository
from activemd.policy.discovery import GOAL_CONFIG, files_below
from activemd.policy.edit.escape import cell_text, one_line, paragraph_text, slug
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.goal.edit import set_active_goal
from activemd.policy.goal.loading import load_goal
from activemd.policy.goal.model import GOAL_FILE, Goal, GoalConfig
from activemd.policy.goal.reader import read_goal
from activemd.policy.wording import clip
from activemd.repo import files
from activemd.repo.worktree import DiskTree


def create_goal(repository: Repository, text: str, name: str | None, checks: Sequence[str]) -> Goal:
    """Write GOAL.md and make it the active goal. `checks` are commands that the user gave."""
    root = repository.git.root
    disk, folder = DiskTree(root), f"goals/{slug(name or text)}"
    path, config = f"{folder}/{GOAL_FILE}", _config_for_new_goal(disk)
    exists = CannotJudge(Problem("this goal exists already", "give the new one an --id of its own", Source(folder)))
    if any(files_below(disk, folder)):
        raise exists
    detected = project_commands(disk)
    commands = list(dict.fromkeys([*checks, *(_configured_commands(repository, disk, config) or detected.values())]))
    data = _goal_text(folder, text, commands, config).encode("utf-8", "replace")
    goal = read_goal(path, data)
    if [run.text for criterion in goal.criteria for run in criterion.commands] != commands:
        raise CannotJudge(Problem("one of the commands cannot stand in a Markdown table", "put it into a script"))

    def activated(present: bytes | None) -> bytes:
        return _new_config(folder, detected) if present is None else set_active_goal(GOAL_CONFIG, present, folder)

    # Whatever would keep the config from being written must show before the goal is.
    activated(disk.read(GOAL_CONFIG))
    files.inside_repository(root, GOAL_CONFIG)
    if not files.create(root, path, data):
        raise exists
    files.update(root, GOAL_CONFIG, activated)
    time_log.record(root, folder, "intake", "goal new", datetime.now(timezone.utc))
    return goal


def _config_for_new_goal(disk: DiskTree) -> GoalConfig | None:
    """The config, if there is one. Raises CannotJudge if it is broken, or if its goal has not ended."""
    active = load_goal(disk)
    if active.config is None and active.problems:
        raise CannotJudge(*active.problems)
    if active.config and active.folder and disk.entry(f"{active.folder}/{GOAL_FILE}"):
        if active.goal is None:
            raise CannotJudge(*active.problems)
        if not active.goal.has_ended:
            message = f"the goal {active.goal.id} is still active, in {active.goal.status}"
            fix = "finish it, or set `active_goal: null`, which needs an OK once work has begun"
            raise CannotJudge(Problem(message, fix, active.config.source("active_goal")))
    return active.config


def _configured_commands(repository: Repository, disk: DiskTree, config: GoalConfig | None) -> list[str]:
    """The config's required commands, else the gates of the contract and the open task."""
    if verifiers := [each.command for each in config.verifiers if each.required] if config else []:
        return verifiers
    stated = [repository.loader.read(disk)]
    if working_copy.open_task(repository):
        stated.append(working_copy.contract_file(repository)[1])
    gates = (gate for each in stated if each.contract for gate in each.contract.gates)
    return [gate.command for gate in gates if gate.required and gate.command]


def _goal_text(folder: str, text: str, commands: Sequence[str], config: GoalConfig | None) -> str:
    title, spans = clip(one_line(text), 200), [f"`` {each} ``" if "`" in each else f"`{each}`" for each in commands]
    criteria = [f"- [ ] C{number}: {one_line(span)} passes" for number, span in enumerate(spans, 1)]
    evidence = [f"| C{number} | {cell_text(span)} | Progress Log |" for number, span in enumerate(spans, 1)]
    return _template(
        "GOAL.md",
        id=folder.rpartition("/")[2],
        title=title,
        # The skill takes the outer quotes off and reads no escapes.
        quoted_title=json.dumps(title.replace('"', "'").replace("\\", "/"), ensure_ascii=False),
        max_iterations=str((config and config.max_iterations) or "null"),
        objective=paragraph_text(text),
        criteria="\n".join(criteria or [f"- [ ] C1: {title}"]),
        evidence="\n".join(evidence or ["| C1 | — | Progress Log |"]),
        date=str(date.today()),
    )


def _new_config(folder: str, commands: Mapping[str, str]) -> bytes:
    entries = "".join(
        f'  {kind}:\n    command: "{command}"\n    required: true\n' for kind, command in commands.items()
    )
    return _template("goal.config.yml", folder=folder, verify=f"verify:\n{entries}\n" if entries else "").encode()


def _template(name: str, **values: str) -> str:
    text = resources.files("activemd.agents.goals").joinpath("templates").joinpath(name).read_text("utf-8")
    return Template(text).substitute(values)
