"""An edit that skips the engine gets the engine's verdict."""

import json
import shutil

import pytest

from activemd.agents.hooks import handlers, known_scope
from activemd.engine.workspace import RULES_BEFORE_EDIT

from goal_support import start_goal
from support import CONTRACT, Project, approved, with_settings

OPEN = "shop/search/new.py"
PATHS = (
    OPEN,
    "tests/a.py",
    "NEWS.md",
    "db/x.sql",
    "bench/a.py",
    "shop/search/old",
    "shop/search/old/keep.py",
    "ACTIVE.md",
)
NARROW = CONTRACT.replace("- `db/`", "- `db/`\n- `shop/search/old/keep.py`")
UNSCOPED = with_settings("Off: scope", contract=NARROW)
EXCEPTING = CONTRACT.replace("- `tests/`", "- `tests/`\n- `!tests/a.py`")


@pytest.fixture
def full_verdicts(monkeypatch):
    """The calls that have reached the engine."""
    calls, handle = [], handlers.handle
    monkeypatch.setattr(handlers, "handle", lambda call, effects: calls.append(call) or handle(call, effects))
    return calls


def edited(project):
    stored = json.loads(project.read(".git/activemd/conversations.json"))
    return next(iter(stored["conversations"].values()))["edited"]


def test_a_second_edit_skips_the_engine_and_is_recorded(project, editor, full_verdicts):
    agent = editor(project)
    assert [agent.edit(OPEN), agent.edit("tests/a.py"), len(full_verdicts)] == [None, None, 1]
    assert edited(project) == [OPEN, "tests/a.py"]


@pytest.mark.parametrize(
    ("contract", "in_task"),
    [(NARROW, False), (NARROW, True), (UNSCOPED, False), (UNSCOPED, True), (EXCEPTING, False)],
    ids=["plain", "task", "no scope", "task without a standing scope", "an exception"],
)
def test_the_stored_scope_changes_no_verdict(blank, editor, contract, in_task):
    project = blank.start({"ACTIVE.md": contract, "shop/search/old/keep.py": "N = 1\n"})
    if in_task:
        assert project.activemd("task", "start", "fold", "--allow", "shop/search/").code == 0
    agent, cold = editor(project), []
    for path in PATHS:
        shutil.rmtree(project.path / ".git/activemd/compiled", ignore_errors=True)
        cold.append(agent.edit(path))
    recorded = edited(project)
    assert agent.edit(OPEN) is None
    assert [agent.edit(path) for path in PATHS] == cold
    assert edited(project) == recorded
    assert {verdict is None for verdict in cold} == {True, False}


def test_a_commit_or_a_trunk_that_moves_ends_it(project, editor):
    agent = editor(project)
    project.git("switch", "-qc", "work")
    assert agent.edit(OPEN) is None
    project.git("switch", "-q", "main")
    project.commit({"ACTIVE.md": CONTRACT.replace("`db/`", "`shop/`")}, approved("contract"))
    assert "frozen" in agent.edit(OPEN)
    project.git("switch", "-q", "work")
    assert agent.edit("tests/a.py") is None
    assert "frozen" in agent.edit(OPEN)


def test_an_allowed_wiring_file_is_still_read(blank, editor):
    config = "repos:\n- repo: https://example.invalid/activemd\n  rev: v1\n  hooks:\n  - id: activemd\n"
    agent = editor(blank.start({"ACTIVE.md": "## Allowed files\n- `**`\n", ".pre-commit-config.yaml": config}))
    assert agent.edit(OPEN) is None
    assert "contract" in agent.edit(".pre-commit-config.yaml", "repos: []\n")
    assert agent.edit(".git/hooks/commit-msg")


def test_a_goal_keeps_the_full_verdict(blank, editor, full_verdicts):
    agent = editor(start_goal(blank))
    agent.edit(OPEN)
    agent.edit(OPEN)
    assert len(full_verdicts) == 2


def test_a_folder_is_judged_by_its_files_beside_a_path_inside_it(blank, editor):
    agent = editor(blank.start({"ACTIVE.md": NARROW, "shop/search/old/keep.py": "N = 1\n"}), "codex")
    assert agent.edit(OPEN) is None
    deletions = "*** Delete File: shop/search/old\n*** Delete File: shop/search/old/x.py\n"
    assert "frozen" in agent.tool("apply_patch", command=f"*** Begin Patch\n{deletions}*** End Patch\n")


def test_a_trunk_that_moves_during_a_verdict_leaves_no_old_scope(project, editor, monkeypatch):
    stricter = project.commit({"ACTIVE.md": CONTRACT.replace("`db/`", "`shop/`")}, approved("contract"))
    project.git("reset", "-q", "--hard", "HEAD~")
    project.git("switch", "-qc", "work")
    store = known_scope.store
    monkeypatch.setattr(
        known_scope, "store", lambda *given: (project.git("branch", "-f", "main", stricter), store(*given))
    )
    agent = editor(project)
    assert agent.edit(OPEN) is None
    assert "frozen" in agent.edit(OPEN)


def test_a_shallow_clone_keeps_the_full_verdict(project, editor, full_verdicts):
    project.commit({"NEWS.md": "ä\n"})
    project.git("clone", "-q", "--depth=1", project.path.as_uri(), project.path.parent / "clone")
    agent = editor(Project(project.path.parent / "clone"))
    assert [agent.edit(OPEN), agent.edit(OPEN), len(full_verdicts)] == [None, None, 2]


def test_the_stored_scope_knows_every_rule_that_judges_an_edit():
    """A new one needs its condition in `Workspace.only_scope_decides`."""
    assert RULES_BEFORE_EDIT == ("scope", "frozen", "handoff", "goal")
