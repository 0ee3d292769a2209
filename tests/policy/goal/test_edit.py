"""Editing the goal-mode skill's config."""

import pytest

from activemd.policy.goal.edit import set_active_goal

from goal_support import CONFIG


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# ü\r\nactive_goal: null  # a path\r\n", "# ü\r\nactive_goal: goals/ä  # a path\r\n"),
        ("active_goal:\nbudget:\n  max_hours: 1\n", "active_goal: goals/ä\nbudget:\n  max_hours: 1\n"),
        ("# ü\nbudget:\n  max_hours: 1\n", "# ü\nactive_goal: goals/ä\nbudget:\n  max_hours: 1\n"),
    ],
)
def test_naming_the_active_goal_keeps_the_config(before, after):
    assert set_active_goal(CONFIG, before.encode(), "goals/ä").decode() == after
