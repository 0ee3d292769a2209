"""A fact that a rule needs cannot be forgotten silently."""

import re
from dataclasses import MISSING, fields

import pytest

from activemd.engine import judge
from activemd.policy.context import Context
from activemd.policy.contract import Contract
from activemd.repo import changes, history
from activemd.repo.git import Git

from support import OUT_OF_SCOPE, ROOT


def test_no_fact_has_a_default():
    assert [f.name for f in fields(Context) if (f.default, f.default_factory) != (MISSING, MISSING)] == []


def test_contexts_are_built_in_two_places():
    files = (
        file
        for layer in ("policy", "checks", "repo", "engine", "agents", "cli")
        for file in (ROOT / layer).rglob("*.py")
    )
    builders = {
        file.relative_to(ROOT).as_posix() for file in files if re.search(r"\bContext\(", file.read_text("utf-8"))
    }
    assert builders == {"engine/context.py", "policy/context.py"}


def test_a_change_without_a_context_is_not_judged(project):
    project.stage(OUT_OF_SCOPE)
    with Git(project.path) as git:
        change = changes.staged(git, history.head(git))
        with pytest.raises(ValueError, match="no context"):
            judge.apply_rules(Contract("ACTIVE.md"), change, ["scope"])
        with pytest.raises(ValueError, match="no context"):
            judge.judge_change(Contract("ACTIVE.md"), change, judge.JudgeOptions(), judge.Undo(frozenset({"a"})))
