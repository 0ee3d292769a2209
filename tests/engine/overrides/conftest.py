"""A repository on a work branch."""

import pytest


@pytest.fixture
def work(project):
    project.git("switch", "-qc", "work")
    return project
