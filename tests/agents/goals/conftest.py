"""A repository with a running goal."""

import pytest

from goal_support import start_goal


@pytest.fixture
def running(blank):
    return start_goal(blank)
