import pytest

from support import AGENT, CART, CONTRACT, IN_SCOPE, OUT_OF_SCOPE, TOKENS, approved, checkpoint, with_settings

WIDER = {"ACTIVE.md": CONTRACT.replace("`shop/search/`", "`shop/`")}
BROKEN = {"ACTIVE.md": CONTRACT.replace("Current phase: 2", "Current phase: 7")}
SAME = {"ACTIVE.md": CONTRACT}
MARKED = {"shop/search/tokens.py": TOKENS + "# TODO: fold ß\n"}
SHIM = "from shop.search.tokens import *\n"
HISTORIES = {
    "a skipped hook": ([OUT_OF_SCOPE, IN_SCOPE], ["scope"]),
    "a path put back": ([OUT_OF_SCOPE, {"shop/cart/total.py": "X = 1\n"}, IN_SCOPE, CART], []),
    "a path put back halfway": ([OUT_OF_SCOPE, {"shop/cart/total.py": "X = 1\n"}, OUT_OF_SCOPE], ["scope"]),
    "put back, then changed again": ([OUT_OF_SCOPE, CART, OUT_OF_SCOPE], ["scope"]),
    "unapproved rules never hold": ([WIDER, OUT_OF_SCOPE], ["contract", "scope"]),
    "widened and narrowed again": ([WIDER, OUT_OF_SCOPE, SAME], ["scope"]),
    "prose on top of unapproved rules": (
        [WIDER, {"ACTIVE.md": WIDER["ACTIVE.md"] + "\nx\n"}, OUT_OF_SCOPE],
        ["contract", "scope"],
    ),
    "a broken contract": ([BROKEN, OUT_OF_SCOPE], ["contract", "scope"]),
    "a repaired contract": ([BROKEN, IN_SCOPE, SAME], []),
    "a second contract": ([{"docs/ACTIVE.md": CONTRACT}], ["contract"]),
    "a second checkpoint": (
        [{"docs/SESSION_CHECKPOINT.md": "next_action: x y\n"}, {"docs/SESSION_CHECKPOINT.md": None}],
        [],
    ),
    "deleted and added wider": ([{"ACTIVE.md": None}, WIDER, OUT_OF_SCOPE], ["contract", "contract", "scope"]),
    "deleted and put back": ([{"ACTIVE.md": None}, SAME], []),
    "the checkpoint deleted and put back": (
        [{"SESSION_CHECKPOINT.md": None}, {"SESSION_CHECKPOINT.md": checkpoint(deploy="again")}],
        [],
    ),
    "a marker removed": ([MARKED, IN_SCOPE], []),
    "a marker reworded": ([MARKED, {"shop/search/tokens.py": TOKENS + "# TODO: fold ßs\n"}], ["todo"]),
    "a marker reworded, in a renamed file": (
        [MARKED, {"shop/search/tokens.py": None, "shop/search/words.py": TOKENS + "# TODO: fold ßs\n"}],
        ["todo"],
    ),
    "a marker moved": ([MARKED, IN_SCOPE | {"tests/a.py": "# TODO: fold ß\n"}], ["todo"]),
    "one of two markers removed": ([MARKED | {"tests/a.py": "# XXX b\n"}, IN_SCOPE], ["todo"]),
    "a shim removed": ([{"tests/old.py": SHIM}, {"tests/old.py": None}], []),
    "a shim renamed": ([{"tests/old.py": SHIM}, {"tests/old.py": None, "tests/older.py": SHIM}], ["shim"]),
    "a mix ended from its other side": (
        [{"shop/search/tokens/__init__.py": "A = 1\n"}, {"shop/search/tokens.py": None}],
        [],
    ),
}


@pytest.mark.parametrize("name", HISTORIES)
def test_history(project, name):
    commits, expected = HISTORIES[name]
    for files in commits:
        project.commit(files)
    verdict = project.judge("audit")
    assert verdict.rules == expected
    assert f"judged {len(commits)} commit" in verdict.notices


def test_each_commit_answers_to_the_rules_of_its_day(project):
    bad = project.commit(OUT_OF_SCOPE)
    project.commit(WIDER, approved("contract"))
    project.commit({"shop/cart/total.py": "X = 1\n"})
    assert [finding["commit"] for finding in project.judge("audit").report["findings"]] == [bad]


def test_the_fix_that_it_prints_turns_it_green(project):
    project.commit(OUT_OF_SCOPE | {"web/new.js": "let a;\n", "db/001.sql": None})
    project.commit({"shop/cart/total.py": "X = 1\n"})
    for line in project.activemd("audit").out.splitlines():
        if line.startswith("  fix: "):
            assert project.run("bash", "-c", line.removeprefix("  fix: ")).code == 0
    project.commit({})
    assert project.judge("audit").found == []


def test_the_base_is_trusted_but_its_violation_may_be_undone(project):
    project.commit(WIDER | {"db/002.sql": "select 2;\n"})
    project.commit(OUT_OF_SCOPE)
    assert project.judge("audit", "HEAD~1..HEAD").rules == []
    project.git("reset", "-q", "--hard", "HEAD~1")
    project.commit(SAME | {"db/002.sql": None})
    assert project.judge("audit", "HEAD~1..HEAD").rules == []


def test_approving_afterwards_with_the_printed_command(project):
    project.commit(WIDER, "widen")
    project.commit(OUT_OF_SCOPE)
    project.commit({}, "fix(a): b\n\nUser-OK: oops")
    advice = project.activemd("audit").out.partition("  git commit")[2].replace("<reason>", "agreed in review")
    assert project.run("bash", "-c", f"git commit{advice}").code == 0
    verdict = project.judge("audit", **AGENT)
    assert verdict.rules == []
    assert [waived["rule"] for waived in verdict.report["waived"]] == ["contract", "title", "override"]
    assert "override by Tëst, unverified: User-OK: contract, title @" in verdict.notices


def test_an_ok_for_one_commit_waives_nothing_else(project):
    bad = project.commit(OUT_OF_SCOPE)
    other = project.commit({"web/a.js": "let a;\n"}, approved(f"scope @{bad[:7]}"))
    assert [finding["commit"] for finding in project.judge("audit").report["findings"]] == [other]


def test_size_and_title_cannot_be_undone(blank):
    project = blank.start({"ACTIVE.md": with_settings("Max files: 1")})
    project.commit({"tests/a.py": "A = 1\n", "tests/b.py": "B = 2\n"}, "two files")
    project.git("revert", "--no-edit", "HEAD")
    assert project.judge("audit").rules == ["size", "title"]


def test_a_branch_answers_to_what_its_base_has_frozen_since(project):
    project.git("switch", "-qc", "work")
    project.commit(IN_SCOPE)
    project.commit(
        {"ACTIVE.md": CONTRACT.replace("- `db/`", "- `old/`").replace("`tests/`", "`db/`")}, approved("contract")
    )
    project.commit({"db/002.sql": "select 2;\n"})
    project.git("switch", "-q", "main")
    project.commit(
        {"ACTIVE.md": CONTRACT.replace("- `db/`", "- `db/`\n- `shop/search/tokens.py`")}, approved("contract")
    )
    project.git("switch", "-q", "work")
    assert project.judge("audit").found == [("frozen", "shop/search/tokens.py")]
    project.commit({"shop/search/tokens.py": TOKENS})
    assert project.judge("audit").found == []


def test_commits_older_than_the_contract_answer_only_to_frozen(blank):
    project = blank.start({"ACTIVE.md": None, "SESSION_CHECKPOINT.md": None})
    project.git("branch", "old")
    project.commit(SAME)
    project.git("switch", "-q", "old")
    project.commit(OUT_OF_SCOPE | {"db/002.sql": "select 2;\n"}, "whatever")
    verdict = project.judge("audit")
    assert (verdict.rules, "older than the contract" in verdict.notices) == (["frozen"], True)


def test_a_contract_that_was_broken_before_the_range_is_no_pass(project):
    project.commit(BROKEN)
    project.commit(IN_SCOPE)
    assert "ACTIVE.md:3" in project.judge("audit", "HEAD~1..").error


def test_an_unknown_revision(project):
    assert "no commit nowhere" in project.judge("audit", "nowhere..HEAD").error
    assert "no commit --all" in project.judge("audit", "HEAD..--all").error
