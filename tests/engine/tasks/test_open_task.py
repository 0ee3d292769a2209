"""Which task holds: it follows history, and ends by landing."""

import pytest

from request_support import edit
from server_support import MERGE, Team
from support import AGENT, IN_SCOPE, OUT_OF_SCOPE, approved, checkpoint, hours_ago
from task_support import FOLD, FOLD_CHECKPOINT, PHASES, TYPO, begin, edited, standing, task_files, task_text, with_tasks

CART = [("scope", "shop/cart/total.py")]
STALE = checkpoint(updated=f"{hours_ago(90):%Y-%m-%d %H:%M}")


@pytest.fixture
def shop(blank):
    return with_tasks(blank)


def land(project, how, branch="task/fold"):
    project.git("switch", "-q", "main")
    project.git("merge", "-q", how, "-m", MERGE, branch)
    if how == "--squash":
        assert project.check().found == []
        project.commit({})


@pytest.mark.parametrize("switch", [("-c", "agent/7"), ("--detach",), ("task/fold",)])
def test_a_task_holds_under_any_name_in_every_layer(shop, switch):
    begin(shop)
    shop.git("switch", "-q", *switch)
    assert shop.judge("explain", "shop/cart/total.py").found == CART
    verdict = shop.check(IN_SCOPE | OUT_OF_SCOPE)
    assert verdict.found == CART
    (finding,) = verdict.report["findings"]
    assert (finding["message"], finding["source"]) == ("shop/cart/total.py is outside task fold", f"{FOLD}:6")
    shop.commit({})
    assert shop.judge("audit").found == shop.judge("audit", "HEAD").found == CART


def test_a_task_holds_where_the_contract_does_not_apply_by_its_branches(blank):
    shop = with_tasks(blank, "Branches: `agent/*`")
    begin(shop)
    assert shop.check(OUT_OF_SCOPE).found == CART


@pytest.mark.parametrize("how", ["--no-ff", "--ff-only", "--squash"])
def test_a_landed_task_binds_nobody_and_may_be_changed(shop, how):
    before = shop.git("rev-parse", "HEAD")
    begin(shop)
    shop.commit(IN_SCOPE)
    land(shop, how)
    for branch in ("main", "task/fold"):
        shop.git("switch", "-q", branch)
        assert shop.check(TYPO | {FOLD: "no contract any more\n"}).found == []
        shop.commit({})
        assert shop.check({FOLD: None}).found == []
        shop.commit({})
        assert shop.judge("audit", f"{before}..{branch}").found == []


def test_a_task_stays_landed_after_it_is_pruned(shop):
    begin(shop)
    land(shop, "--squash")
    shop.git("branch", "early")
    shop.commit(dict.fromkeys(task_files()))
    for branch in ("task/fold", "early"):
        shop.git("switch", "-q", branch)
        assert shop.check(TYPO | {FOLD: None}).found == []
        shop.git("reset", "-q", "--hard")


def test_the_name_of_a_pruned_task_can_be_used_again(shop):
    shop.commit(task_files())
    shop.commit(dict.fromkeys(task_files()))
    begin(shop)
    assert shop.check(OUT_OF_SCOPE).found == CART


def test_adding_a_landed_task_does_not_replace_the_open_one(shop):
    shop.git("branch", "early")
    shop.commit(task_files("old"))
    shop.git("switch", "-q", "early")
    begin(shop)
    shop.commit(task_files("old", task_text("**")))
    assert shop.check(OUT_OF_SCOPE).found == CART
    shop.commit({})
    assert shop.judge("audit").found == CART


def test_a_merge_keeps_its_first_parents_task(shop):
    begin(shop, "cart", task_text("shop/cart/"))
    shop.commit(OUT_OF_SCOPE)
    shop.git("switch", "-q", "main")
    begin(shop)
    shop.git("merge", "-q", "-m", MERGE, "task/cart")
    assert shop.judge("audit").found == []
    assert shop.check(IN_SCOPE | {"shop/cart/total.py": "SHIPPING = 1\n"}).found == CART
    shop.commit({})
    assert shop.judge("audit").found == CART


def test_a_second_task_takes_an_ok_and_then_replaces_the_first(shop):
    begin(shop)
    second = task_files("cart", task_text("shop/cart/"))
    assert shop.check(second | OUT_OF_SCOPE).found == [("contract", ".tasks/cart/ACTIVE.md"), *CART]
    assert shop.check(message=approved("contract")).found == []
    shop.commit({}, approved("contract"))
    assert shop.check(IN_SCOPE).found == [("scope", "shop/search/tokens.py")]
    shop.commit({})
    assert shop.judge("audit").found == [("scope", "shop/search/tokens.py")]


def test_a_refused_second_task_opens_nothing_and_is_undone_for_free(shop):
    begin(shop)
    second = shop.commit(task_files("all", task_text("**")))
    shop.commit(OUT_OF_SCOPE)
    assert shop.judge("audit").rules == ["contract", "scope"]
    shop.git("revert", "-n", second)
    assert shop.check().found == []
    shop.commit({})
    assert shop.judge("audit").found == CART
    assert shop.check(TYPO).rules == ["scope"]


def test_the_commit_that_adds_a_task_answers_to_it_with_all_phases_so_far(shop):
    shop.git("switch", "-qc", "work")
    at_two = task_files(text=PHASES.replace("phase: 1", "phase: 2"))
    assert shop.check(at_two | IN_SCOPE | TYPO | {"tests/a.py": "A = 1\n"}).found == [("scope", "README.md")]
    assert shop.check(edited(shop, FOLD, "phase: 2", "phase: done")).found == []


def test_a_task_that_only_the_local_trunk_has_holds_on_its_own_branch_alone(shop):
    Team(shop).publish()
    begin(shop)
    land(shop, "--ff-only")
    assert shop.check(TYPO).found == []
    shop.git("switch", "-qc", "next")
    assert shop.check(task_files("docs", task_text("README.md")), **AGENT).found == []
    shop.commit({})
    assert shop.judge("audit").found == []
    shop.git("switch", "-q", "task/fold")
    assert shop.check(OUT_OF_SCOPE).found == CART


def test_a_clone_without_the_trunk_is_still_held_to_its_task(shop):
    team = Team(shop)
    shop.commit(task_files("zebra", task_text("**")))
    begin(shop)
    team.publish("task/fold")
    for options in ((), ("--depth", "1")):
        clone = team.clone("--single-branch", "-b", "task/fold", *options)
        assert clone.check(OUT_OF_SCOPE).found == CART
        clone.git("switch", "-qc", "other")
        assert "git fetch" in clone.check().error


def test_a_job_on_a_trial_merge_runs_the_gates_of_the_requests_task(shop):
    tip = begin(shop, text=task_text(more="\n## Gate order\n1. unit: `false`\n"))
    shop.git("switch", "-q", "--detach", "main")
    shop.git("merge", "-q", "--no-ff", "-m", MERGE, tip)
    job = {"GITHUB_ACTIONS": "true", "GITHUB_BASE_REF": "main", "GITHUB_REF": "refs/pull/7/merge"}
    assert shop.activemd("gate", "run").code == 2
    assert "unit: red" in shop.activemd("gate", "run", **job).out
    assert "red" in shop.activemd("report", "--format", "markdown", **job).out


def test_the_server_holds_a_branch_to_its_task_and_a_trunk_to_the_standing_contract(blank):
    shop = with_tasks(blank, files={"SESSION_CHECKPOINT.md": STALE})
    team = Team(shop)
    team.publish()
    begin(shop)
    assert team.push("refs/heads/task/fold").found == []
    shop.commit(OUT_OF_SCOPE)
    assert team.push("refs/heads/task/fold").found == CART
    assert team.push().found == []
    assert shop.judge("audit").found == []
    assert shop.check(TYPO).rules == ["checkpoint"]


def test_a_tag_that_is_pushed_with_its_trunk_is_judged_as_the_trunk_is(shop):
    team, old = Team(shop), shop.git("rev-parse", "HEAD")
    team.publish()
    shop.commit(task_files())
    new = shop.commit(TYPO)
    shop.git("push", "-q", "origin", "HEAD:refs/offered/last")
    tag = f"{'0' * len(new)} {new} refs/tags/v1\n"
    assert team.server.judge("pre-receive", stdin=tag).rules == ["scope"]
    assert team.server.judge("pre-receive", stdin=f"{tag}{old} {new} refs/heads/main\n").found == []


def test_a_requests_target_is_a_trunk_and_a_named_base_is_not(shop):
    begin(shop)
    shop.git("branch", "release/1")
    shop.git("switch", "-qc", "more")
    shop.commit(TYPO)
    assert shop.judge("audit", GITHUB_ACTIONS="true", GITHUB_BASE_REF="release/1", GITHUB_HEAD_REF="more").rules == []
    assert shop.judge("audit", "release/1..more").rules == ["scope"]


def test_a_standing_contract_that_lies_among_the_tasks_is_no_task(blank):
    shop = blank.start({"SESSION_CHECKPOINT.md": None})
    shop.git("switch", "-qc", "work")
    shop.commit({"ACTIVE.md": f"Contract: `{FOLD}`\n", FOLD: standing()}, approved("all"))
    assert shop.check(TYPO).found == []
    shop.commit({})
    assert shop.judge("audit").found == []


def test_a_landed_task_excuses_a_stale_standing_checkpoint_only_with_a_fresh_one(blank):
    shop = with_tasks(blank, files={"SESSION_CHECKPOINT.md": STALE})
    assert shop.check(IN_SCOPE | {FOLD: "junk\n"}).rules == ["checkpoint"]
    assert shop.check({FOLD_CHECKPOINT: STALE}).rules == ["checkpoint"]
    assert shop.check(task_files()).rules == []


def test_a_task_that_is_older_than_the_contract_does_not_hold(blank):
    blank.start({"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None})
    begin(blank, text=task_text("**"))
    blank.git("switch", "-q", "main")
    blank.commit({"ACTIVE.md": standing("Tasks: required")})
    blank.git("switch", "-q", "task/fold")
    blank.git("merge", "-q", "-m", MERGE, "main")
    assert blank.check(TYPO).rules == ["scope"]


def test_the_hook_says_when_the_branchs_task_has_landed(shop):
    begin(shop)
    land(shop, "--squash")
    shop.commit(dict.fromkeys(task_files()))
    shop.git("switch", "-q", "task/fold")
    assert "that task has landed" in shop.check(TYPO).notices


def test_a_shallow_clone_does_not_guess_between_stacked_tasks(shop):
    team = Team(shop)
    team.publish()
    begin(shop, "all", task_text("**"))
    begin(shop, message=approved("contract"))
    team.publish("feature")
    assert "--unshallow" in team.clone("--depth=1", "--no-single-branch", "-b", "feature").check(TYPO).error


def test_the_commit_that_adds_a_task_gets_nothing_that_every_phase_so_far_refuses(shop):
    text = PHASES.replace("phase: 1", "phase: 2").replace(
        "- `shop/search/`", "- `shop/`\n\nFrozen: `shop/cart/`, `tests/`\n"
    )
    shop.git("switch", "-qc", "work")
    assert shop.check(task_files(text=text) | OUT_OF_SCOPE | IN_SCOPE | {"tests/a.py": "A = 1\n"}).found == CART


def test_pre_push_takes_only_what_the_receiving_side_has_for_landed(shop):
    team = Team(shop)
    team.publish()
    begin(shop)
    land(shop, "--ff-only")
    new = begin(shop, "docs", task_text("README.md"))
    update = f"refs/heads/task/docs {new} refs/heads/task/docs {'0' * len(new)}\n"
    assert "not been pushed" in shop.activemd("pre-push", "origin", stdin=update).out
    shop.git("push", "-q", "origin", "main")
    assert shop.judge("pre-push", "origin", stdin=update).found == []


def test_a_limit_does_not_count_what_the_local_trunk_has_not_pushed(shop):
    Team(shop).publish()
    begin(shop, text=task_text(more="\n## Commit contract\n- Max files: 1\n"))
    shop.git("switch", "-q", "main")
    shop.commit(TYPO)
    shop.git("switch", "-q", "task/fold")
    shop.git("merge", "-q", "-m", MERGE, "main")
    assert shop.check(IN_SCOPE).found == []


def test_printed_commands_name_paths_from_the_current_folder(shop):
    begin(shop)
    assert edit(shop, "README.md")
    for command in (("report",), ("explain", "../README.md")):
        assert "task allow ../README.md " in shop.activemd(*command, cwd="shop").out


def test_prune_warns_in_a_task_and_start_refuses_a_comma_list(shop):
    shop.commit(task_files("old"))
    assert "several paths" in shop.activemd("task", "start", "a", "--allow", "shop/,tests/").err
    begin(shop)
    assert "prune on a trunk instead" in shop.activemd("task", "prune").out
