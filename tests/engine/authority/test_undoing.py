"""What may be undone for free, in the hook and in the audit alike."""

import pytest

from server_support import FREEZING_TOKENS, LOOSE, MERGE, Team
from support import CART, CONTRACT, IN_SCOPE, OUT_OF_SCOPE, TITLE, approved

TOTAL = "shop/cart/total.py"


def total(**values):
    return {TOTAL: "".join(f"line_{number} = {values.get(f'at{number}', 0)}\n" for number in range(12))}


@pytest.fixture
def work(blank):
    blank.start(total()).git("switch", "-qc", "work")
    return blank


def commit(project, files):
    """The hook's findings for a commit, after making sure that an audit of it agrees."""
    found = project.check(files).rules
    project.commit({})
    assert project.judge("audit", "HEAD").rules == found
    return found


def main_changes(project, files, *how):
    project.git("switch", "-q", "main")
    project.commit(files, approved("all"))
    project.git("switch", "-q", "work")
    project.git("merge", "-m", MERGE, *how, "main")


@pytest.mark.parametrize("message", [TITLE, approved("scope")], ids=["a violation", "approved"])
def test_a_revert_across_later_work_in_the_same_file(work, message):
    work.commit(total(at1=1), message)
    work.commit(total(at1=1, at5=1), approved("scope"))
    main_changes(work, total(at9=1))
    assert commit(work, total(at5=1, at9=1)) == []
    assert work.judge("audit").found == []


def test_several_violations_are_reverted_in_one_commit(work):
    work.commit(total(at1=1))
    work.commit(total(at1=1, at5=1), approved("scope"))
    work.commit(total(at1=1, at5=1, at9=1))
    assert commit(work, total(at5=1)) == []
    assert work.judge("audit").found == []


def test_moving_a_line_is_no_revert(work):
    first, *rest = total()[TOTAL].splitlines(True)
    work.commit({TOTAL: "".join(rest)})
    assert commit(work, {TOTAL: "".join([*rest, first])}) == ["scope"]


def test_restoring_the_old_file_would_drop_what_main_has_changed(work):
    work.commit(total(at1=1))
    main_changes(work, total(at9=1))
    assert commit(work, total()) == ["scope"]


def test_taking_the_targets_version_after_a_conflict(work):
    work.commit(total(at1=1))
    main_changes(work, total(at1=2), "-X", "ours")
    assert commit(work, total(at1=2)) == []
    assert work.judge("audit").found == []
    work.git("branch", "-f", "main", "work")
    assert work.judge("audit").found == []


@pytest.mark.parametrize(("files", "back"), [(total(at1=1), total()), ({"ACTIVE.md": LOOSE}, {"ACTIVE.md": CONTRACT})])
@pytest.mark.parametrize("branch", ["work", "main"])
def test_undoing_the_undoing_of_a_violation_is_the_violation_again(work, branch, files, back):
    work.git("switch", "-q", branch)
    assert [bool(commit(work, each)) for each in (files, back, files, back)] == [True, False, True, False]
    assert work.judge("audit").found == []


def test_approved_work_may_be_undone_and_done_again_until_it_lands(work):
    work.commit(total(at1=1) | {"ACTIVE.md": FREEZING_TOKENS}, approved("all"))
    assert commit(work, total() | {"ACTIVE.md": CONTRACT}) == []
    assert commit(work, total(at1=1) | {"ACTIVE.md": FREEZING_TOKENS}) == []
    assert commit(work, IN_SCOPE) == ["frozen"]
    work.git("branch", "-f", "main", "work")
    assert commit(work, total() | {"ACTIVE.md": CONTRACT}) == ["contract", "scope"]


def test_half_of_an_approved_rule_change_is_not_undone_for_free(work):
    work.commit({"ACTIVE.md": FREEZING_TOKENS.replace("`tests/`", "`shop/`")}, approved("contract"))
    assert commit(work, {"ACTIVE.md": CONTRACT.replace("`tests/`", "`shop/`")}) == ["contract"]


def test_a_contract_or_a_checkpoint_that_has_not_landed_is_not_deleted_for_free(blank):
    blank.start({"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None}).git("switch", "-qc", "work")
    blank.commit({"ACTIVE.md": CONTRACT, "SESSION_CHECKPOINT.md": "next_action: fold the accents\n"})
    assert commit(blank, {"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None}) == ["checkpoint", "contract"]


def test_what_was_committed_on_a_local_trunk_had_landed(project):
    project.commit(OUT_OF_SCOPE, approved("scope"))
    project.commit(CART)
    assert project.judge("audit").rules == ["scope"]


def test_the_audit_says_when_a_fix_needs_an_ok(project):
    project.commit(OUT_OF_SCOPE)
    assert "have landed" not in project.judge("audit").notices
    project.commit(IN_SCOPE)
    assert "have landed" in project.judge("audit").notices
    project.commit(CART, approved("scope"))
    assert project.judge("audit").found == []


def test_a_signed_server_lets_the_last_commits_violation_be_undone_once(blank):
    team = Team(blank)
    blank.start({"ACTIVE.md": team.signed()}).commit(OUT_OF_SCOPE)
    team.publish()
    blank.commit(CART)
    assert team.push().found == []
    blank.commit(OUT_OF_SCOPE)
    assert team.push().rules == ["scope"]


def test_a_signed_server_is_not_misled_by_an_undoing_that_looks_like_a_violation(blank):
    team = Team(blank)
    blank.start({"ACTIVE.md": team.signed()})
    team.publish()
    for files in (OUT_OF_SCOPE, *[{}] * 21, CART):
        blank.commit(files)
    assert team.push().found == []
    blank.commit(OUT_OF_SCOPE)
    assert team.push().rules == ["scope"]
