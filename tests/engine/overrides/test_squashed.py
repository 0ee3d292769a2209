import pytest

from server_support import Team
from support import AGENT, CONTRACT, IN_SCOPE, OUT_OF_SCOPE, TITLE, approved, with_settings
from task_support import begin, with_tasks

TAX = {"shop/cart/tax.py": "RATE = 7\n"}


def squash(project, branch="work"):
    """Stage the squash on main, and return git's message with a title of its own."""
    project.git("switch", "-q", "main")
    project.git("merge", "--squash", branch)
    return TITLE + "\n" + project.read(".git/SQUASH_MSG").partition("\n")[2]


@pytest.mark.parametrize("env", [{}, AGENT], ids=["person", "agent"])
def test_the_oks_of_its_commits_count(work, env):
    work.commit(OUT_OF_SCOPE, approved("scope"), GIT_AUTHOR_NAME="Ada")
    wider = CONTRACT.replace("- `tests/`", "- `tests/`\n- `docs/`")
    work.commit({"ACTIVE.md": wider}, approved("contract"))
    work.commit({"docs/a.md": "A\n", "ACTIVE.md": wider + "| 2026-03-03 | docs | 12/12 | none |\n"})
    late = work.commit({"db/002.sql": "select 2;\n"})
    work.commit({}, approved(f"frozen @{late[:12]}"))
    verdict = work.check(None, squash(work), **env)
    assert verdict.found == []
    assert {(each["rule"], each["author"]) for each in verdict.report["waived"]} == {
        ("scope", "Ada"),
        ("contract", "Tëst"),
        ("frozen", "Tëst"),
    }


def test_an_ok_covers_only_its_own_commit_as_git_merged_it(work):
    work.commit(OUT_OF_SCOPE, approved("all"))
    work.commit(TAX)
    message = squash(work)
    assert work.check(None, message).found == [("scope", "shop/cart/tax.py")]
    verdict = work.check({"shop/cart/total.py": "SHIPPING = -1\n"}, message.replace(TITLE, "squashed", 1))
    assert verdict.found == [("scope", "shop/cart/tax.py"), ("scope", "shop/cart/total.py"), ("title", None)]


def test_an_audit_agrees_with_or_without_the_squashed_commits(work):
    team = Team(work)
    work.commit(OUT_OF_SCOPE, approved("scope"))
    work.commit(IN_SCOPE)
    work.commit({}, squash(work))
    team.publish()
    assert work.judge("audit", "HEAD").found == team.clone().judge("audit", "HEAD").found == []


def test_an_agent_cannot_make_a_quotation_up_or_reuse_one(work):
    commit = work.commit(OUT_OF_SCOPE)
    message = squash(work) + "\n    User-OK: scope - the agent thinks so\n"
    assert work.check(None, message, **AGENT).rules == ["scope"]
    assert work.check(None, message.replace(commit, "1" * len(commit)), **AGENT).rules == ["override", "scope"]
    work.git("reset", "-q", "--hard")
    work.git("switch", "-q", "work")
    work.git("commit", "--amend", "-m", approved("scope"))
    work.commit({}, message := squash(work))
    assert work.check({"shop/cart/total.py": "SHIPPING = 9\n"}, message, **AGENT).rules == ["scope"]


def test_a_message_that_drops_them_is_told_so(work):
    work.commit(OUT_OF_SCOPE, approved("scope"))
    squash(work)
    assert "the squashed commits have OKs" in work.check().notices


def test_a_signature_counts_only_if_the_squash_is_that_change(blank):
    team = Team(blank)
    project = blank.start({"ACTIVE.md": team.signed()})
    project.git("switch", "-qc", "work")
    team.approve(OUT_OF_SCOPE, "scope")
    message = squash(project)
    assert project.check(None, message).found == []
    verdict = project.check(IN_SCOPE, message)
    assert verdict.rules == ["override", "scope"]
    assert "is not signed for this squash" in str(verdict.report)
    assert project.check(None, message + "\n" + team.ok("scope").partition("\n\n")[2]).found == []


def test_a_required_task_lands_with_the_ok_of_its_start(blank):
    project = with_tasks(blank, "Tasks: required")
    begin(project, message=approved("contract"))
    project.commit(IN_SCOPE)
    assert project.check(None, squash(project, "task/fold")).found == []


def test_an_ok_for_a_closed_path_ends_where_a_later_commit_changes_it(work):
    work.commit(OUT_OF_SCOPE, approved("scope"))
    work.commit({"shop/search/later.py": "# TODO: fold more\n"}, approved("todo"))
    work.commit({"shop/cart/total.py": "SHIPPING = 9\n", "shop/search/later.py": "# TODO: fold more\nA = 1\n"})
    assert work.check(None, squash(work)).found == [("scope", "shop/cart/total.py")]


def test_all_with_paths_covers_no_more_than_it_did(blank):
    project = blank.start({"ACTIVE.md": with_settings("Max files: 1")})
    project.git("switch", "-qc", "work")
    project.commit(OUT_OF_SCOPE | IN_SCOPE, approved("all `shop/cart/`"))
    assert project.check(None, squash(project)).rules == ["size"]
