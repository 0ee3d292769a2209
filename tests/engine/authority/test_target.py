"""The target's rules bind, whatever way a change takes."""

import pytest

from server_support import FREEZING_TOKENS, LOOSE, MERGE, Team, keep_both_sides
from support import CART, CONTRACT, IN_SCOPE, OUT_OF_SCOPE, TITLE, approved, with_settings

FROZEN = {"db/001.sql": "select 2;\n"}
TOKENS, TOTAL = "shop/search/tokens.py", "shop/cart/total.py"
ROW = "| 2026-03-0{} | {} | 12/12 | none |\n"
LINES = "".join(f"line_{number} = 0\n" for number in range(12))


def left_behind(blank, before, after):
    """The branch `work` sets out under the contract `before`. Then main gets `after`, which may be a function."""
    team = Team(blank.start({"ACTIVE.md": before}))
    blank.git("branch", "work")
    blank.commit({"ACTIVE.md": after(team) if callable(after) else after}, approved("contract"))
    team.publish()
    blank.git("switch", "-q", "work")
    return team


def everywhere(team, files, message=TITLE):
    """The findings for a new commit, after making sure that the hook, the audit and the server agree."""
    found = team.project.check(files, message).found
    team.project.commit({}, message)
    assert team.project.judge("audit").found == team.push("refs/heads/work").found == found
    return found


def test_older_rules_answer_to_what_the_target_has_frozen_in_every_layer(blank):
    team = left_behind(blank, CONTRACT, FREEZING_TOKENS)
    assert "on the target branch" in blank.activemd("explain", TOKENS).out
    assert everywhere(team, IN_SCOPE) == [("frozen", TOKENS)]


def test_an_ok_covers_what_the_target_has_frozen(blank):
    assert everywhere(left_behind(blank, CONTRACT, FREEZING_TOKENS), IN_SCOPE, approved("frozen")) == []


@pytest.mark.parametrize(("signed", "expected"), [(False, []), (True, [("scope", TOTAL)])])
def test_only_a_signed_target_holds_older_work_to_its_scope(blank, signed, expected):
    team = left_behind(blank, LOOSE, Team.signed if signed else CONTRACT)
    assert everywhere(team, OUT_OF_SCOPE) == expected


@pytest.mark.parametrize("files", [FROZEN, {"ACTIVE.md": LOOSE}], ids=["path", "rules"])
def test_a_signed_target_takes_no_typed_ok_from_older_rules(blank, files):
    team = left_behind(blank, CONTRACT, Team.signed)
    assert [path for _, path in everywhere(team, files, approved("all"))] == list(files)


@pytest.mark.parametrize("weak", ["Off: contract", "Warn only: contract", "Branches: main"])
def test_older_settings_do_not_free_a_rule_change(blank, weak):
    team = left_behind(blank, with_settings(weak), CONTRACT)
    assert everywhere(team, {"ACTIVE.md": with_settings(weak, contract=LOOSE)}) == [("contract", "ACTIVE.md")]


def test_an_approved_widening_survives_other_changes_of_the_targets_rules(blank):
    team = Team(blank)
    blank.start({"ACTIVE.md": team.signed()}).git("branch", "work")
    team.approve({"ACTIVE.md": with_settings("Max files: 9", contract=team.signed())}, "contract")
    team.publish()
    blank.git("switch", "-q", "work")
    team.approve({"ACTIVE.md": team.signed(LOOSE)}, "contract")
    assert team.push("refs/heads/work").found == []
    assert everywhere(team, FROZEN | OUT_OF_SCOPE) == []


def test_a_first_contract_is_free_only_if_the_target_has_none(blank):
    team = left_behind(blank, None, CONTRACT)
    assert everywhere(team, {"ACTIVE.md": LOOSE}) == [("contract", "ACTIVE.md")]
    blank.commit(FROZEN)
    assert blank.judge("audit").rules == ["contract", "frozen"]


def test_copying_the_targets_contract_frees_nothing_else(blank):
    team = left_behind(blank, None, Team.signed)
    files = {"ACTIVE.md": team.signed(), ".github/workflows/deploy.yml": "on: push\n"}
    assert everywhere(team, files) == [("scope", ".github/workflows/deploy.yml")]


@pytest.mark.parametrize("named", [[], ["HEAD"], ["HEAD~1..HEAD"]])
def test_the_commit_that_adds_the_contract_is_the_start_of_every_range(blank, named):
    blank.start({"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None}).commit({"ACTIVE.md": CONTRACT} | OUT_OF_SCOPE, "x")
    assert blank.judge("audit", *named).found == []


@pytest.mark.parametrize("how", [("-s", "ours"), ("-X", "ours")])
def test_a_merge_does_not_roll_the_rules_back(blank, how):
    team = left_behind(blank, CONTRACT, FREEZING_TOKENS)
    blank.commit({"ACTIVE.md": CONTRACT.replace("- `db/`", "- `db/`\n- `data/`")}, approved("contract"))
    blank.git("merge", "--no-commit", *how, "main")
    assert everywhere(team, {}, MERGE) == [("contract", "ACTIVE.md")]
    blank.commit(IN_SCOPE)
    assert team.push().rules == ["contract", "frozen"]


def test_a_clean_merge_cannot_hide_the_targets_new_rule_in_a_comment(blank):
    spaced = CONTRACT + "\nOne.\n\nTwo.\n\nThree.\n\nFour.\n"
    team = left_behind(blank, spaced, spaced.replace("Two.\n", "Two.\n\n## Frozen\n- `tests/`\n"))
    blank.commit({"ACTIVE.md": spaced.replace("One.", "<!--").replace("Four.", "-->")})
    assert blank.judge("audit").found == [("contract", "ACTIVE.md")]
    blank.git("merge", "-m", MERGE, "main")
    assert team.push().found == [("contract", "ACTIVE.md")]


@pytest.mark.parametrize(("side", "expected"), [("--ours", ["log"]), ("--theirs", ["log"]), (None, [])])
def test_a_merge_keeps_both_sides_log_rows(blank, side, expected):
    team = left_behind(blank, CONTRACT, CONTRACT + ROW.format(3, "theirs"))
    blank.commit({"ACTIVE.md": CONTRACT + ROW.format(4, "ours")})
    assert blank.run("git", "merge", "main").code == 1
    blank.git("checkout", side, "ACTIVE.md") if side else keep_both_sides(blank)
    blank.stage({})
    assert [rule for rule, _ in everywhere(team, {}, MERGE)] == expected


@pytest.mark.parametrize("how", ["link", "pointer", "a pointer on the way"])
def test_a_hand_over_that_was_never_approved_frees_nothing(blank, how):
    usual = {"ACTIVE.md": "Contract: `rules.md`\n", "rules.md": CONTRACT}
    blank.start(usual).git("switch", "-qc", "work")
    blank.write({"ACTIVE.md": None, "db/x.md": usual["ACTIVE.md"] if how == "a pointer on the way" else CONTRACT})
    if how == "link":
        (blank.path / "ACTIVE.md").symlink_to("db/x.md")
    blank.stage({} if how == "link" else {"ACTIVE.md": "Contract: `db/x.md`\n"})
    assert ("frozen", "db/x.md") in blank.check().found
    blank.commit({})
    blank.write({"ACTIVE.md": None})
    blank.commit(usual)
    assert blank.judge("audit").found == [("frozen", "db/x.md")]


def test_an_approved_pointer_frees_its_file(project):
    files = {"ACTIVE.md": "Contract: `plans/now.md`\n", "plans/now.md": CONTRACT}
    assert project.check(files, approved("contract")).found == []


def test_a_goal_that_points_into_a_frozen_folder_frees_nothing(project):
    files = {".cursor/goal.config.yml": "active_goal: db/x\n", "db/x/phases/phase-1.md": "anything\n"}
    project.commit(files)
    assert ("frozen", "db/x/phases/phase-1.md") in project.judge("audit").found


@pytest.mark.parametrize(("folder", "expected"), [("tests/lib", []), ("db/lib", ["frozen"]), ("web/lib", ["scope"])])
@pytest.mark.parametrize("is_pull", [False, True], ids=["add", "pull"])
def test_a_subtree_is_judged_where_it_lands(project, folder, expected, is_pull):
    team = Team(project)
    team.library({"db/a.py": LINES, "ACTIVE.md": LOOSE} if is_pull else {"db/a.py": LINES})
    if is_pull:
        team.start_subtree(folder)
        project.commit({}, MERGE)
        team.library({"db/a.py": LINES + "more = 1\n"})
    team.publish()
    project.git("switch", "-qc", "work")
    assert team.start_subtree(folder).code == 0
    assert everywhere(team, {}, MERGE) == [(rule, f"{folder}/db/a.py") for rule in expected]


def test_an_edit_does_not_follow_a_rename_into_a_frozen_folder(blank):
    team = Team(blank.start({TOKENS: LINES}))
    blank.git("branch", "work")
    blank.commit({TOKENS: None, "db/tokens.py": LINES}, approved("frozen"))
    team.publish()
    blank.git("switch", "-q", "work")
    blank.commit({TOKENS: LINES + "more = 1\n"})
    assert blank.judge("audit").found == [("frozen", "db/tokens.py")]
    blank.git("merge", "-m", MERGE, "main")
    assert team.push().found == [("frozen", "db/tokens.py")]
    blank.commit({}, team.ok("frozen", "@HEAD"))
    assert team.push().found == []


@pytest.mark.parametrize("files", [FROZEN, {"ACTIVE.md": FREEZING_TOKENS}], ids=["path", "rules"])
def test_a_forced_push_does_not_drop_what_is_closed(project, files):
    team = Team(project)
    project.commit(files, approved("all"))
    team.publish()
    project.git("reset", "-q", "--hard", "HEAD~1")
    assert [path for _, path in team.push().found] == list(files)
    project.commit({}, approved("all"))
    assert team.push().found == []


@pytest.mark.parametrize("files", [IN_SCOPE, FROZEN], ids=["allowed work", "a violation"])
def test_a_forced_push_may_drop_the_rest(project, files):
    team = Team(project)
    project.commit(files)
    team.publish()
    project.git("reset", "-q", "--hard", "HEAD~1")
    assert team.push().found == []


def test_copying_the_targets_change_and_reverting_it_does_not_roll_it_back(project):
    team = Team(project)
    project.git("branch", "work")
    project.commit(OUT_OF_SCOPE, approved("scope"))
    team.publish()
    project.git("switch", "-q", "work")
    project.commit(OUT_OF_SCOPE)
    project.git("merge", "-m", MERGE, "main")
    project.commit(CART)
    assert team.push().found == [("scope", TOTAL)]


def test_a_branch_with_no_common_history_has_no_target(blank):
    team = Team(blank)
    blank.start({"ACTIVE.md": team.signed()})
    team.publish()
    blank.git("switch", "-q", "--orphan", "pages")
    blank.commit({"index.html": "ä\n"}, "publish")
    assert team.push("refs/heads/pages").found == []
    assert "scope" in team.push().rules


def test_a_branch_with_no_contract_is_told_to_catch_up(blank):
    left_behind(blank, None, CONTRACT)
    blank.git("rm", "-q", "SESSION_CHECKPOINT.md")
    blank.commit({})
    assert "its trunk has ACTIVE.md" in blank.check(IN_SCOPE).error


def test_an_unreadable_target_is_not_put_on_the_branch(blank):
    team = left_behind(blank, CONTRACT, CONTRACT.replace("phase: 2", "phase: 7"))
    assert everywhere(team, IN_SCOPE) == []


def test_a_clean_merge_puts_an_approved_entry_under_the_phases_new_name(blank):
    renamed = CONTRACT.replace("phase: 2", "phase: 3").replace("Phase 2", "Phase 3")
    team = left_behind(blank, CONTRACT, renamed)
    assert (
        everywhere(team, {"ACTIVE.md": CONTRACT.replace("`tests/`", "`tests/`\n- `web/`")}, approved("contract")) == []
    )
    blank.git("merge", "--no-commit", "main")
    assert everywhere(team, {}, MERGE) == []
