"""The `/goal` command that `init` writes for each host."""

import pytest

from activemd.cli.setup.hosts import goal_command
from activemd.policy.wiring import is_setup


def test_the_goal_command_is_written_once_for_each_host(blank):
    blank.write({".cursor/commands/goal.md": "mine\n"})
    edits = goal_command.planned_files(blank.path, ["claude", "codex", "gemini", "cursor"])
    paths = [".claude/commands/goal.md", ".agents/skills/goal/SKILL.md", ".gemini/commands/goal.toml"]
    assert [edit.path for edit in edits] == paths
    assert all(is_setup(edit.path) and b"activemd goal verify" in edit.data for edit in edits)
    blank.write({edit.path: edit.data for edit in edits})
    assert goal_command.planned_files(blank.path, ["claude", "codex", "gemini", "cursor"]) == []
    assert pytest.importorskip("tomllib").loads(edits[2].data.decode())["prompt"].endswith("{{args}}\n")
