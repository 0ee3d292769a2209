import pytest

from support import AGENT, IN_SCOPE, OUT_OF_SCOPE, TITLE, approved, with_settings

SCISSORS = "# ------------------------ >8 ------------------------"
COUNTS = [
    "User-OK: scope - Versand gehört dazu",
    "user-ok: SIZE, Scope — needed for the fix\n\nAnother paragraph.",
    "User-OK: all -- needed for the fix",
    "User-OK: scope `shop/cart/*.py`: needed for the fix",
    "User-OK: scope -\n  the reason is wrapped",
]
IGNORED = [
    "# User-OK: scope - in a comment",
    f"{SCISSORS}\nUser-OK: scope - below the scissors",
    "See User-OK: scope - in a sentence",
    "User-OK: todo - another rule",
    "User-OK: scope `web/` - another path",
]
MALFORMED = [
    "User-OK:",
    "User-OK: - no rule",
    "User-OK: scope",
    "User-OK: scoep - a typo",
    "User-OK: scope because it is needed",
    "User-OK: scope - <reason>",
    "User-OK: scope - TBD",
    "User-OK: scope - ...",
    "User-OK: scope `../x` - a bad path",
    "User-OK: scope @12 - a short id",
    "User-OK: scope @1234567 - an unknown commit",
]


def test_which_lines_count(project):
    project.stage(OUT_OF_SCOPE)
    expected = dict.fromkeys(COUNTS, ()) | dict.fromkeys(IGNORED, ("scope",))
    expected |= dict.fromkeys(MALFORMED, ("override", "scope"))
    assert {line: tuple(project.check(None, f"{TITLE}\n\n{line}\n").rules) for line in expected} == expected


def test_a_waived_finding_is_still_reported(project):
    (waived,) = project.check(OUT_OF_SCOPE, approved("scope")).report["waived"]
    assert (waived["path"], waived["author"], waived["verified"]) == ("shop/cart/total.py", "Tëst", False)


@pytest.mark.parametrize(
    "variable", ["CLAUDE_CODE_CHILD_SESSION", "AI_AGENT", "CODEX_THREAD_ID", "GEMINI_CLI", "CURSOR_AGENT"]
)
def test_an_agents_own_ok_is_refused_by_name(project, variable):
    verdict = project.check(OUT_OF_SCOPE, approved("scope"), **{variable: "1"})
    assert verdict.rules == ["override", "scope"]
    assert variable in verdict.report["findings"][-1]["message"]


def test_a_persons_ide_terminal_is_no_agent(project):
    assert project.check(OUT_OF_SCOPE, approved("scope"), CLAUDECODE="1").rules == []


def test_anyone_mode_and_another_trailer(blank):
    project = blank.start({"ACTIVE.md": with_settings("Override: anyone", "Override trailer: Freigabe")})
    assert project.check(OUT_OF_SCOPE, approved("scope"), **AGENT).rules == ["scope"]
    assert project.check(None, approved("scope").replace("User-OK", "Freigabe"), **AGENT).rules == []


def test_an_agent_may_amend_an_approved_commit_but_not_widen_it(project):
    project.commit(OUT_OF_SCOPE, approved("scope"))
    assert project.check(IN_SCOPE, approved("scope"), **AGENT).rules == []
    assert project.check({"web/a.js": "let a;\n"}, approved("scope"), **AGENT).rules == ["override", "scope"]


def test_bots_answer_only_to_frozen_and_contract(project):
    bot = {"GIT_AUTHOR_NAME": "renovate[bot]"}
    verdict = project.check(OUT_OF_SCOPE | {"db/002.sql": "select 2;\n"}, "Update dependency x", **bot)
    assert (verdict.rules, "exempt" in verdict.notices) == (["frozen"], True)
    assert project.check(None, TITLE, **bot, **AGENT).rules == ["frozen", "scope"]
    assisted = f"{TITLE}\n\nCo-authored-by: Claude <noreply@anthropic.com>\n"
    assert project.check(None, assisted, **bot).rules == ["frozen", "scope"]


def test_past_the_limit_no_ok_counts(project):
    line = "User-OK: scope - shipping is part of the search result\n"
    assert project.check(OUT_OF_SCOPE, f"{TITLE}\n\n{line * 200}").rules == []
    verdict = project.check(None, f"{TITLE}\n\n{line * 201}")
    assert verdict.rules == ["override", "scope"]
    assert "limit of 200" in verdict.report["findings"][1]["message"]


def test_tests_in_backticks_is_the_folder_and_not_the_rule(project):
    assert project.check(OUT_OF_SCOPE, approved("`tests` scope")).rules == ["scope"]
