"""`task allow`, and `phase --commit` on a task's file."""

import pytest

from activemd.engine.phase_commit import PhaseRequest, commit_phase
from activemd.engine.repository import Repository
from activemd.policy.edit.phase import set_phase
from activemd.repo.git import Git

from support import AGENT, IN_SCOPE, OUT_OF_SCOPE
from task_command_support import WHY, hook, last_message, other_worktree, refused, state
from task_support import FOLD, PHASES, TYPO, begin, edited, task_text, with_tasks

ROW = "| 2026-03-03 | more | 2/2 | none |\n"


@pytest.fixture
def shop(blank):
    begin(with_tasks(blank))
    return blank


def allow(project, *args, **env):
    return project.activemd("task", "allow", *(args or ["shop/cart/"]), *WHY, **env)


def test_one_approved_commit_through_the_hooks(shop):
    hook(shop, "commit-msg", 'cp "$1" ../seen')
    assert "ask the user" in refused(shop, lambda: allow(shop, **AGENT))
    assert allow(shop, "cart/", "search/tokens.py", cwd="shop").code == 0
    assert (shop.read(FOLD), shop.git("status", "-s")) == (task_text("shop/search/", "shop/cart/"), "")
    assert "User-OK: contract - the cart shows results" in shop.read("../seen")
    shop.commit(OUT_OF_SCOPE)
    assert shop.judge("audit").found == []


def test_all_that_is_uncommitted_in_another_worktree_stays_so(shop):
    shop.git("switch", "-q", "main")
    agent = other_worktree(shop, "task/fold")
    agent.stage(IN_SCOPE | {FOLD: task_text() + ROW})
    agent.write({FOLD: task_text("shop/search/", "README.md") + ROW, "shop/search/__init__.py": "A = 1\n"})
    status = agent.git("status", "-s")
    hook(shop, "pre-commit", "exit 1")
    refused(agent, lambda: allow(shop))
    hook(shop, "pre-commit", "git add -u")
    assert "a git hook added" in refused(agent, lambda: allow(shop))
    hook(shop, "pre-commit", "true")
    assert allow(shop).code == 0
    wider = task_text("shop/search/", "shop/cart/")
    assert [agent.git("show", f"{at}:{FOLD}") + "\n" for at in ("HEAD", "")] == [wider, wider + ROW]
    assert agent.read(FOLD) == task_text("shop/search/", "README.md", "shop/cart/") + ROW
    assert (agent.git("status", "-s"), agent.git("show", "--name-only", "--format=")) == (status, FOLD)


def test_an_edit_that_makes_the_file_unreadable_stays_too(shop):
    shop.write({FOLD: task_text() + "\n## Commit contract\n- Off: scope\n"})
    assert allow(shop).code == 0
    assert shop.read(FOLD) == task_text("shop/search/", "shop/cart/") + "\n## Commit contract\n- Off: scope\n"


def test_a_branch_that_is_checked_out_nowhere(shop):
    shop.git("branch", "copy")
    shop.git("switch", "-q", "main")
    hook(shop, "commit-msg", "exit 1")
    refused(shop, lambda: allow(shop))
    hook(shop, "commit-msg", f"grep -q cart {FOLD}")
    (_, *rest), files = state(shop)
    assert "also open on copy" in allow(shop).out
    assert (state(shop)[0][1:], state(shop)[1]) == (rest, files)
    assert ["User-OK" in last_message(shop, branch) for branch in ("task/fold", "copy")] == [True, False]


def test_which_task_is_meant(shop):
    shop.git("switch", "-q", "main")
    begin(shop, "docs", task_text("README.md"))
    shop.git("switch", "-q", "--detach")
    assert "docs now allows" in allow(shop).out
    shop.git("switch", "-q", "main")
    assert "docs (on task/docs), fold (on task/fold)" in refused(shop, lambda: allow(shop))
    assert "name one of: docs" in allow(shop, "tests/", "--task", "none").err
    assert "fold now allows" in allow(shop, "tests/", "--task", "fold").out
    shop.git("merge", "-q", "task/fold")
    assert "has landed" in allow(shop, "NEWS.md", "--task", "fold").err


def test_what_makes_no_commit(shop):
    before = state(shop)
    assert "already" in allow(shop, "shop/search/*.py").out
    assert [allow(shop, path).code for path in ("db/", "web/a.js", "!shop/search/a.py")] == [2, 2, 2]
    assert "ACTIVE.md:4" in allow(shop, "tests/", "db/").err
    assert state(shop) == before
    shop.commit({FOLD: PHASES.replace("phase: 1", "phase: done")})
    assert "is done" in refused(shop, lambda: allow(shop))


def test_a_rebase_in_the_other_worktree(shop):
    shop.git("switch", "-q", "main")
    other_worktree(shop, "task/fold").run("git", "rebase", "--exec", "false", "main")
    assert "git rebase --abort" in refused(shop, lambda: allow(shop))


def test_a_phase_is_widened_and_moved_with_an_ok_and_finished_without(blank):
    def move(phase):
        with Git(blank.path) as git:
            request = PhaseRequest(phase, None, None, None)
            commit_phase(Repository(git), FOLD, lambda data: set_phase(FOLD, data, phase, None), request)
        return "User-OK" in last_message(blank)

    begin(with_tasks(blank), text=PHASES)
    assert "in phase 1" in allow(blank, "README.md").out
    blank.commit(TYPO)
    assert [move("2"), blank.judge("explain", "README.md").rules] == [True, ["scope"]]
    blank.write(edited(blank, FOLD, "`tests/`", "`**`"))
    with pytest.raises(Exception, match="other rule changes"):
        move("done")
    blank.git("restore", FOLD)
    assert [move("done"), blank.git("status", "-s"), blank.judge("audit").found] == [False, "", []]
