"""The examples' READMEs, run line by line."""

import re
import shutil

import pytest

from support import ROOT, Project

pytestmark = pytest.mark.skipif(not all(map(shutil.which, ("sh", "perl"))), reason="the READMEs use sh and perl")


def follow(name, tmp_path):
    """The README, and all that its commands print. Each ends with the exit code that its comment gives, or 0."""
    project = Project(shutil.copytree(ROOT / "examples" / name, tmp_path / name))
    readme, printed = project.read("README.md"), ""
    for line in re.search(r"```sh\n(.*?)```", readme, re.DOTALL)[1].splitlines():
        done = project.run("sh", "-c", line)
        assert done.code == int("# exit 1" in line), line + done.text
        printed += done.text
    return readme, printed


def test_handoff(tmp_path):
    readme, printed = follow("handoff", tmp_path)
    moves = re.search(r"```text\n(.*?)```", readme, re.DOTALL)[1].splitlines()
    assert re.findall(r"committed: (.*) \(", printed) == moves


def test_goal(tmp_path):
    _, printed = follow("goal", tmp_path)
    assert "C1 has no green run" in printed and printed.endswith("the contract is kept\n")
