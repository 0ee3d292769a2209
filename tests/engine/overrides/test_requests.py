"""What an agent is refused becomes a request, until it is no longer needed."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from activemd.engine import api
from activemd.engine.overrides import request_store, requests
from activemd.repo.git import Git

from request_support import TOTAL, asked, cursor_shell, edit, pending, shell, worktree
from support import AGENT, CART, CONTRACT, IN_SCOPE, OUT_OF_SCOPE, TITLE, approved, with_settings

SCOPE = [(1, "work", "scope", TOTAL)]
STATE = ".git/activemd/requests.json"


def test_once_for_each_branch_rule_and_paths_and_never_shown_to_the_agent(project):
    one, two = worktree(project, "one"), worktree(project, "two")
    shown = [edit(one), edit(two), edit(one, "db/002.sql"), edit(one)]
    assert all(shown) and "--request" not in "".join(shown)
    assert asked(two) == [(1, "one", "scope", TOTAL), (2, "two", "scope", TOTAL), (3, "one", "frozen", "db/002.sql")]
    first = pending(project)[0]
    assert (first.worktree, first.source) == (str(one.path), "ACTIVE.md:16")
    assert first.message.startswith(f"{TOTAL} is outside")
    assert requests.grant_command(first) == "activemd ok --request 1 --reason '<reason>'"


def test_what_makes_no_request(work, monkeypatch):
    assert work.check(OUT_OF_SCOPE).rules == ["scope"]
    assert work.activemd("explain", TOTAL, **AGENT).code == 1
    assert shell(work, "git commit --no-verify -m x") and shell(work, "activemd ok scope")
    monkeypatch.setenv("AI_AGENT", "1")
    assert api.check(TITLE, folder=work.path).broken
    assert work.check(CART | IN_SCOPE, approved("scope")).rules == ["override"]
    assert not (work.path / STATE).exists()


def test_a_denied_edit_outlasts_other_work_and_goes_once_the_path_is_allowed(work):
    edit(work)
    assert work.check(IN_SCOPE, **AGENT).rules == []
    work.commit({})
    assert asked(work) == SCOPE
    work.commit({"ACTIVE.md": CONTRACT.replace("- `tests/`", "- `shop/cart/`")}, approved("contract"))
    work.git("switch", "-q", "main")
    assert asked(work) == []
    edit(work)
    assert asked(work) == [(2, "main", "scope", TOTAL)]


def test_a_refused_path_stays_as_long_as_its_change_is_kept(work):
    assert work.check(IN_SCOPE | OUT_OF_SCOPE, "oops", **AGENT).rules == ["scope", "title"]
    assert asked(work) == [*SCOPE, (2, "work", "title")]
    work.git("restore", "--staged", TOTAL)
    assert work.check(**AGENT).rules == []
    assert asked(work) == SCOPE
    work.git("commit", "-qm", TITLE)
    work.git("stash")
    assert asked(work) == SCOPE
    work.git("stash", "drop")
    assert asked(work) == []


def test_a_mended_file_ends_its_request(work):
    assert work.check({"tests/a.py": "# TODO: write it\n"}, **AGENT).rules == ["todo"]
    assert asked(work) == [(1, "work", "todo", "tests/a.py")]
    assert work.check({"tests/a.py": "N = 1\n"}, **AGENT).rules == []
    assert asked(work) == []


def test_a_refused_commit_that_is_given_up_leaves_the_denied_edit(work):
    edit(work)
    work.check(OUT_OF_SCOPE, **AGENT)
    work.git("reset", "-q", "--hard")
    assert [(each.id, each.kind) for each in pending(work)] == [(1, "edit")]


def test_a_commit_that_is_judged_from_its_command_line(work):
    assert cursor_shell(work, f"git rm {TOTAL} && git commit -m '{TITLE}'")
    assert asked(work) == SCOPE


def test_a_plain_ok_ends_the_request_for_good(work):
    edit(work)
    work.activemd("ok", "--path", "shop/cart", "--reason", "Versand gehört dazu")
    work.activemd("ok", "--withdraw")
    assert asked(work) == []


@pytest.mark.parametrize("ending", ["branch -D work", "merge work", "merge --squash work"])
def test_a_branch_that_is_deleted_or_has_landed(work, ending):
    edit(work)
    work.commit(IN_SCOPE)
    work.git("switch", "-q", "main")
    assert asked(work) == SCOPE
    work.git(*ending.split())
    work.commit({})
    assert asked(work) == []


def test_a_squash_has_landed_though_the_trunk_has_edited_the_file_since(project):
    path, lines = "shop/search/long.py", "A = 1\nB = 1\nC = 1\nD = 1\n"
    project.commit({path: lines})
    agent = worktree(project, "work")
    edit(agent)
    agent.commit({path: lines.replace("A = 1", "A = 2")})
    project.commit({path: lines.replace("A = 1", "A = 2").replace("D = 1", "D = 2")}, "fix(search): a squash and more")
    assert asked(project) == []


def test_catching_up_with_others_changes_to_the_path_is_no_landing(project):
    agent = worktree(project, "work")
    edit(agent)
    project.commit(OUT_OF_SCOPE)
    agent.git("merge", "main")
    assert asked(project) == SCOPE


def test_a_contract_that_cannot_be_read_keeps_the_request(blank):
    blank.start({"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None}).write({"ACTIVE.md": CONTRACT})
    edit(blank)
    blank.write({"ACTIVE.md": with_settings("Max files: many")})
    assert asked(blank) == [(1, "main", "scope", TOTAL)]


@pytest.mark.parametrize("damage", [{".git/activemd": "no folder"}, {STATE: '{"version": 9}'}])
def test_state_that_cannot_be_written_changes_no_answer(project, damage):
    project.stage(OUT_OF_SCOPE)
    answers = edit(project), project.activemd("check", **AGENT)
    (project.path / ".git/activemd").rename(project.path / ".git/earlier")
    project.write(damage)
    assert (edit(project), project.activemd("check", **AGENT)) == answers


def test_damaged_records_are_skipped(work):
    edit(work)
    stored = json.loads(work.read(STATE))
    good = stored["requests"][0]
    stored["requests"] += [7, {}, good | {"id": 2, "paths": 3}, good | {"id": 3, "rule": "new"}]
    work.write({STATE: json.dumps(stored)})
    assert asked(work) == SCOPE


def test_parallel_writers_lose_nothing_and_a_noisy_branch_pushes_out_only_its_own(work):
    edit(work)
    [first] = pending(work)
    with Git(work.path) as git, ThreadPoolExecutor(4) as pool:
        noise = [first._replace(branch="noisy", paths=(str(number),), when=first.when + 1) for number in range(120)]
        list(pool.map(lambda start: request_store.update(git, noise[start : start + 10]), range(0, 120, 10)))
        stored = request_store.load(git)
        assert (len({each.id for each in stored}), stored[0], request_store.last_id(git)) == (100, first, 121)


def test_a_request_for_other_rules_is_another_request(project):
    for pattern in ("web/", "web/", "**"):
        project.check({"ACTIVE.md": CONTRACT.replace("`NEWS.md`", f"`{pattern}`")}, **AGENT)
    assert asked(project) == [(2, "main", "contract", "ACTIVE.md")]
    assert "after: Allowed: **" in project.activemd("report").out
