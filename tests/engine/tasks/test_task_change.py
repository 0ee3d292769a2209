"""A task only narrows, and its file is guarded as the contract is."""

import pytest

from server_support import MERGE, keep_both_sides
from support import AGENT, IN_SCOPE, OUT_OF_SCOPE, approved, checkpoint, hours_ago
from task_support import (
    FOLD,
    FOLD_CHECKPOINT,
    LOG,
    PHASES,
    STANDING,
    TYPO,
    begin,
    edited,
    task_files,
    task_text,
    with_tasks,
)

CART = [("scope", "shop/cart/total.py")]
RULES = [("contract", FOLD)]
ROW = "| 2026-03-03 | more | 2/2 | none |\n"
STALE = checkpoint(updated=f"{hours_ago(90):%Y-%m-%d %H:%M}")


@pytest.fixture
def shop(blank):
    shop = with_tasks(blank)
    begin(shop)
    return shop


def widened(shop):
    return edited(shop, FOLD, "`shop/search/`", "`shop/`")


def both(shop, files, *message, **env):
    """The findings of the hook, which the audit of the branch must repeat."""
    found = shop.check(files, *message, **env).found
    shop.commit({}, *message)
    assert shop.judge("audit").found == found
    return found


def sources(verdict):
    return {finding["path"]: finding["source"] for finding in verdict.report["findings"]}


def test_each_finding_names_the_file_that_decided(blank):
    shop = with_tasks(blank)
    begin(shop, text=task_text("**", "!README.md", more="\n## Frozen scope\n- `shop/cart/`\n"))
    verdict = shop.check(OUT_OF_SCOPE | TYPO | {"db/002.sql": "", "deploy.sh": "", ".tasks/fold/notes.txt": ""})
    assert sources(verdict) == {
        ".tasks/fold/notes.txt": "ACTIVE.md:6",
        "README.md": f"{FOLD}:8",
        "db/002.sql": "ACTIVE.md:4",
        "deploy.sh": "ACTIVE.md:6",
        "shop/cart/total.py": f"{FOLD}:11",
    }


@pytest.mark.parametrize(
    "text", [STANDING + "- Off: scope\n", STANDING.replace("\n\n", "\n\nCurrent phase: done\n\n", 1)]
)
def test_a_task_holds_where_the_standing_scope_rests(blank, text):
    shop = with_tasks(blank, files={"ACTIVE.md": text})
    begin(shop, text=task_text("tools/"))
    assert both(shop, OUT_OF_SCOPE | {"tools/a.sh": "true\n"}) == CART


def test_naming_a_plan_in_a_task_does_not_excuse_it(blank):
    shop = with_tasks(blank)
    begin(shop, text=task_text("shop/plan-v2.md"))
    assert shop.check({"shop/plan-v2.md": "# Plan\n\n- [ ] a\n- [ ] b\n"}).rules == ["sprawl"]


def test_an_approved_change_to_the_standing_rules_does_not_lift_the_task(shop):
    wider = edited(shop, "ACTIVE.md", "`tests/`", "`tests/`, `tools/`")
    assert both(shop, wider | OUT_OF_SCOPE, approved("contract")) == CART


def test_prose_and_log_rows_are_free_and_lost_rows_are_not(shop):
    assert both(shop, {FOLD: shop.read(FOLD).replace("Fold accents", "Fold all") + ROW}) == []
    assert both(shop, edited(shop, FOLD, "| a start |", "| all |")) == [("log", FOLD)]
    shop.commit({FOLD: shop.read(FOLD) + LOG.splitlines(True)[-1]})
    assert shop.judge("audit").found == []


def test_reverting_a_commit_takes_its_log_row_along(shop):
    shop.commit(IN_SCOPE | {FOLD: shop.read(FOLD) + ROW})
    shop.git("revert", "-n", "HEAD")
    assert both(shop, {}) == []


def test_widening_takes_an_ok_and_then_holds_for_its_own_commit(shop):
    assert shop.check(widened(shop) | OUT_OF_SCOPE).found == [*RULES, *CART]
    assert both(shop, {}, approved("contract")) == []
    assert both(shop, {"shop/cart/total.py": "SHIPPING = 2\n"}) == []


@pytest.mark.parametrize(
    "change", [widened, lambda _: {FOLD: None}, lambda _: {FOLD: "# Empty\n"}], ids=["wider", "gone", "broken"]
)
def test_a_refused_change_never_holds_and_the_printed_fix_clears_it(shop, change):
    shop.commit(change(shop))
    shop.commit(OUT_OF_SCOPE)
    verdict = shop.judge("audit")
    assert verdict.found == [*RULES, *CART]
    fix = next(finding["fix"] for finding in verdict.report["findings"] if finding["rule"] == "contract")
    assert shop.run("bash", "-c", fix).code == 0
    assert shop.check(**AGENT).found == []
    shop.commit({})
    assert shop.judge("audit").found == CART


def test_a_refused_change_may_be_taken_back_by_hand_beside_a_new_row(shop):
    text = shop.read(FOLD)
    shop.commit(widened(shop))
    assert both(shop, {FOLD: text + ROW}) == []
    assert both(shop, widened(shop)) == RULES


def test_reverting_the_start_is_deleting_the_task(shop):
    shop.git("revert", "-n", "HEAD")
    assert both(shop, {}) == RULES


def test_an_approved_deletion_ends_the_task(shop):
    assert both(shop, dict.fromkeys(task_files()), approved("contract")) == []
    assert both(shop, OUT_OF_SCOPE) == []


def test_the_task_below_is_guarded_too(shop):
    begin(shop, "cart", task_text("shop/cart/"), approved("contract"))
    assert both(shop, widened(shop)) == RULES


def test_done_is_free_allows_only_bookkeeping_and_can_be_undone(shop):
    assert both(shop, IN_SCOPE | edited(shop, FOLD, "# Task\n", "# Task\n\nCurrent phase: done\n")) == []
    assert both(shop, {FOLD: shop.read(FOLD) + ROW}) == []
    verdict = shop.check({"shop/search/tokens.py": "A = 1\n"})
    assert sources(verdict) == {"shop/search/tokens.py": f"{FOLD}:3"}
    assert "task fold, which is done" in verdict.report["findings"][0]["message"]
    shop.git("reset", "-q", "--hard")
    assert both(shop, edited(shop, FOLD, "Current phase: done\n", "")) == []
    assert both(shop, {"shop/search/tokens.py": "A = 2\n"}) == []


@pytest.mark.parametrize(("settings", "found"), [((), RULES), (("Phase advance: gates",), [])])
def test_green_gates_advance_a_task_by_one_phase_if_the_standing_contract_says_so(blank, settings, found):
    shop = with_tasks(blank, *settings)
    begin(shop, text=f"{PHASES}\n## Gate order\n1. unit: `true`\n")
    assert shop.check(edited(shop, FOLD, "phase: 1", "phase: 2")).found == RULES
    assert shop.activemd("gate", "run").code == 0
    assert shop.check(edited(shop, FOLD, "phase: 2", "phase: 3")).found == RULES
    assert both(shop, edited(shop, FOLD, "phase: 3", "phase: 2")) == found


def test_reordering_a_tasks_phases_is_a_change_to_its_rules(blank):
    shop = with_tasks(blank)
    begin(shop, text=PHASES)
    head, last = PHASES.split("### Phase 3")
    assert shop.check({FOLD: head.replace("### Phase 2", f"### Phase 3{last}### Phase 2")}).found == RULES


def test_a_tasks_gate_does_not_advance_the_standing_phase(blank):
    text = f"{PHASES}\n## Commit contract\n- Phase advance: gates\n"
    shop = with_tasks(blank, files={"ACTIVE.md": text})
    begin(shop, text=task_text(more="\n## Gate order\n1. unit: `true`\n"))
    assert shop.activemd("gate", "run").code == 0
    assert both(shop, edited(shop, "ACTIVE.md", "phase: 1", "phase: 2")) == [("contract", "ACTIVE.md")]


def test_a_merge_keeps_both_sides_rules_and_rows(shop):
    shop.git("switch", "-qc", "side")
    shop.commit({FOLD: widened(shop)[FOLD] + ROW}, approved("contract"))
    shop.git("switch", "-q", "task/fold")
    shop.commit({FOLD: shop.read(FOLD) + ROW.replace("more", "less")})
    ours = shop.read(FOLD)
    shop.run("git", "merge", "side")
    keep_both_sides(shop)
    merged = shop.read(FOLD)
    assert shop.check({FOLD: ours}, MERGE).found == [*RULES, ("log", FOLD)]
    assert both(shop, {FOLD: merged}, MERGE) == []
    assert both(shop, OUT_OF_SCOPE) == []


def test_a_refused_change_does_not_come_into_force_through_a_merge(shop):
    shop.git("switch", "-qc", "side")
    shop.commit(widened(shop))
    shop.git("switch", "-q", "task/fold")
    shop.git("merge", "-q", "--no-ff", "-m", MERGE, "side")
    shop.commit(OUT_OF_SCOPE)
    assert shop.judge("audit").found == [*RULES, *CART]


def test_merging_a_wider_task_of_the_same_name_takes_an_ok(shop):
    shop.git("switch", "-qc", "side", "main")
    shop.commit(task_files(text=task_text("**")))
    shop.git("switch", "-q", "task/fold")
    shop.git("merge", "-q", "--no-commit", "-Xtheirs", "side")
    assert both(shop, {}, MERGE) == RULES


def test_a_merge_starts_no_task(shop):
    shop.git("switch", "-qc", "side", "main")
    shop.commit(TYPO)
    shop.git("switch", "-q", "task/fold")
    shop.git("merge", "-q", "--no-commit", "side")
    assert both(shop, task_files("all", task_text("**")), MERGE) == [("contract", ".tasks/all/ACTIVE.md")]


@pytest.mark.parametrize(
    ("more", "line", "words"),
    [
        ("\n## Commit contract\n- Max files: 3\n- Off: scope\n", 11, "this is `Off`"),
        ("\nOverride trailer: Fine\n", 9, "this is `Override trailer`"),
        ("\n## Commit contract\n- Exempt from todo: `shop/`\n", 10, "this is `Exempt from`"),
        ("\n## Track A: Search\nAllowed: `shop/`\n## Track B: Cart\nAllowed: `tests/`\n", 9, "no parallel tracks"),
    ],
)
def test_what_only_the_standing_contract_may_hold_is_an_error_with_its_line(shop, more, line, words):
    error = shop.check({FOLD: task_text(more=more)}).error
    assert f"{FOLD}:{line}" in error
    assert words in error


@pytest.mark.parametrize("text", ["Contract: `ACTIVE.md`\n", "# Task\n", b"\0\1"])
def test_an_unreadable_task_is_never_passed(blank, text):
    shop = with_tasks(blank)
    begin(shop, text=text)
    shop.commit(IN_SCOPE)
    assert FOLD in shop.check(TYPO).error
    assert FOLD in shop.judge("audit", "HEAD").error
    assert shop.judge("audit").found == RULES
    shop.git("reset", "-q", "--hard")
    assert both(shop, task_files()) == []
    assert both(shop, OUT_OF_SCOPE) == CART


def test_the_tasks_checkpoint_takes_the_place_of_the_standing_one(blank):
    shop = with_tasks(blank, files={"SESSION_CHECKPOINT.md": STALE})
    begin(shop)
    assert both(shop, IN_SCOPE | {FOLD_CHECKPOINT: checkpoint(branch="another")}) == []
    assert shop.check({"shop/search/a.py": "A = 1\n", FOLD_CHECKPOINT: STALE}).found == [
        ("checkpoint", FOLD_CHECKPOINT)
    ]
    for path in (FOLD_CHECKPOINT, "SESSION_CHECKPOINT.md"):
        shop.git("reset", "-q", "--hard")
        assert shop.check({path: None}).found == [("checkpoint", path)]


def test_a_task_without_a_checkpoint_answers_to_the_standing_one(blank):
    shop = with_tasks(blank, files={"SESSION_CHECKPOINT.md": STALE})
    shop.git("switch", "-qc", "work")
    shop.commit({FOLD: task_text()})
    assert both(shop, IN_SCOPE) == [("checkpoint", "SESSION_CHECKPOINT.md")]


def test_a_tasks_limits_count_the_whole_task_and_not_the_trunk_or_the_task_below(shop):
    shop.commit(IN_SCOPE)
    limited = task_text("tests/", more="\n## Commit contract\n- Max files: 2\n- Max lines: 5\n")
    begin(shop, "tests", limited, approved("contract"))
    shop.git("switch", "-q", "main")
    shop.commit(TYPO | OUT_OF_SCOPE)
    shop.git("switch", "-q", "task/tests")
    assert both(shop, {"tests/a.py": "A = 1\n"}) == []
    shop.git("merge", "-q", "-m", MERGE, "main")
    shop.commit({"docs/handoffs/2026-03-02-old.md": "Status: done\n"}, approved("all"))
    assert both(shop, {"tests/b.py": "B = 1\n"}) == []
    verdict = shop.check({"tests/c.py": "C = 1\n"})
    assert sources(verdict) == {None: ".tasks/tests/ACTIVE.md:10"}
    assert "has changed 3 files; the limit is 2 files" in verdict.report["findings"][0]["message"]
    assert both(shop, {}, approved("size")) == []
    assert both(shop, {"tests/c.py": "C = 1\nD = 1\nE = 1\n"}) == []
    assert both(shop, {"tests/a.py": "A = 1\nF = 1\n"}) == [("size", None)]


def test_an_ok_for_something_else_does_not_bring_a_refused_change_into_force(shop):
    shop.commit(edited(shop, FOLD, "- `shop/search/`\n", "- `shop/search/`\n- `shop/cart/`\n"))
    refusal = shop.activemd("task", "allow", "README.md", "--reason", "it names the search")
    assert (refusal.code, "has no OK" in refusal.err) == (2, True)
    shop.commit(edited(shop, FOLD, "- `shop/search/`\n", "- `README.md`\n- `shop/search/`\n"), approved("contract"))
    shop.commit(OUT_OF_SCOPE)
    shop.commit(edited(shop, FOLD, "- `shop/cart/`\n", ""))
    shop.commit(TYPO)
    assert shop.judge("audit").found == CART


def test_merging_two_branches_of_a_task_counts_towards_its_limit(blank):
    shop = with_tasks(blank)
    start = begin(shop, text=task_text("tests/", more="\n## Commit contract\n- Max files: 1\n"))
    shop.commit({"tests/a.py": "A = 1\n"})
    shop.git("switch", "-qc", "side", start)
    shop.commit({"tests/b.py": "B = 1\n"})
    shop.git("merge", "-q", "--no-commit", "task/fold")
    assert both(shop, {}, MERGE) == [("size", None)]


def test_a_frozen_folder_of_that_name_stays_frozen(blank):
    shop = with_tasks(blank, files={"ACTIVE.md": STANDING.replace("- `db/`", "- `.tasks/`"), FOLD: "other\n"})
    assert shop.check({FOLD: "changed\n"}).found == [("frozen", FOLD)]
