"""A merge answers for what its author changed beyond git's automatic result."""

import pytest

from support import CART, CONTRACT, IN_SCOPE, OUT_OF_SCOPE, approved, checkpoint

MERGE = "Merge branch 'other'"
ROW = "| 2026-03-0{} | {} | 12/12 | none |\n"


@pytest.fixture
def merging(project):
    def start(theirs, ours, *options):
        project.git("switch", "-qc", "other")
        project.commit(theirs, approved("all"))
        project.git("switch", "-q", "main")
        project.commit(ours, approved("all"))
        project.run("git", "merge", "--no-commit", *options, "other")
        return project

    return start


def verdict(project, files=None):
    """The hook's findings, after making sure that an audit of the merge agrees."""
    found = project.check(files, MERGE).found
    project.git("commit", "-qm", MERGE)
    assert project.judge("audit", "HEAD").found == project.judge("audit").found == found
    return found


def test_incoming_files_are_free_and_hidden_edits_are_not(merging):
    assert verdict(merging(OUT_OF_SCOPE, IN_SCOPE), {"web/a.js": "let a;\n"}) == [("scope", "web/a.js")]


def test_dropping_work_that_has_not_landed_is_free(merging):
    assert verdict(merging(OUT_OF_SCOPE, IN_SCOPE, "-s", "ours")) == []


def test_dropping_what_has_landed_is_an_edit(project):
    project.git("branch", "work")
    project.commit(OUT_OF_SCOPE, approved("scope"))
    project.git("switch", "-q", "work")
    project.git("merge", "--no-ff", "--no-commit", "-s", "ours", "main")
    assert verdict(project) == [("scope", "shop/cart/total.py")]


def test_resolving_a_conflict_is_free_of_scope_but_not_of_content_rules(merging):
    project = merging(OUT_OF_SCOPE, {"shop/cart/total.py": "SHIPPING = 9\n"})
    assert "unresolved conflicts in shop/cart/total.py" in project.check(None, MERGE).error
    assert project.check(CART, MERGE).found == []
    assert verdict(project, {"shop/cart/total.py": "SHIPPING = 7  # HACK\n"}) == [("todo", "shop/cart/total.py")]


@pytest.mark.parametrize(("pattern", "expected"), [("shop/", []), ("web/", []), ("**", [("contract", "ACTIVE.md")])])
def test_either_parents_rules_need_no_ok(merging, pattern, expected):
    sides = ({"ACTIVE.md": CONTRACT.replace("shop/search/", side)} for side in ("shop/", "web/"))
    assert verdict(merging(*sides), {"ACTIVE.md": CONTRACT.replace("shop/search/", pattern)}) == expected


def test_both_parents_rule_changes_together_need_no_ok(merging):
    theirs, ours = CONTRACT.replace("`db/`", "`data/`"), CONTRACT.replace("shop/search/", "shop/")
    project = merging({"ACTIVE.md": theirs + ROW.format(3, "theirs")}, {"ACTIVE.md": ours + ROW.format(4, "ours")})
    both = ours.replace("`db/`", "`data/`") + ROW.format(3, "theirs") + ROW.format(4, "ours")
    assert verdict(project, {"ACTIVE.md": both}) == []
    project.commit({"data/a.csv": "1\n"} | OUT_OF_SCOPE)
    assert project.judge("audit").found == [("frozen", "data/a.csv")]


def test_unapproved_rules_do_not_take_effect_through_a_merge(project):
    project.git("switch", "-qc", "other")
    project.commit({"ACTIVE.md": CONTRACT.replace("shop/search/", "shop/")})
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--no-ff", "-m", MERGE, "other")
    project.commit(OUT_OF_SCOPE)
    assert project.judge("audit").rules == ["contract", "scope"]


def test_an_octopus(project):
    for name in ("a", "b"):
        project.git("switch", "-qc", name, "main")
        project.commit({f"web/{name}.js": f"let {name};\n"}, approved("scope"))
    project.git("switch", "-q", "main")
    project.commit(IN_SCOPE)
    project.git("merge", "--no-commit", "a", "b")
    assert verdict(project, OUT_OF_SCOPE) == [("scope", "shop/cart/total.py")]


def test_an_amended_merge_keeps_its_title(merging):
    project = merging(OUT_OF_SCOPE, IN_SCOPE)
    project.git("commit", "-qm", MERGE)
    assert project.check({"NEWS.md": "x\n"}, MERGE).rules == []
    assert project.check(None, "Merge something else").rules == ["title"]


def test_undoing_on_a_parallel_branch_clears_nothing(project):
    project.git("switch", "-qc", "other")
    project.commit(OUT_OF_SCOPE, "fix(cart): theirs")
    project.commit(CART)
    project.git("switch", "-q", "main")
    bad = project.commit(OUT_OF_SCOPE)
    project.git("merge", "-q", "-m", MERGE, "other")
    assert [finding["commit"] for finding in project.judge("audit").report["findings"]] == [bad]


def test_a_conflict_may_keep_the_other_sides_approved_deletion_of_the_checkpoint(project):
    project.git("branch", "work")
    project.commit({"SESSION_CHECKPOINT.md": None}, approved("checkpoint"))
    project.git("switch", "-q", "work")
    project.commit({"SESSION_CHECKPOINT.md": checkpoint(next_action="Fold ö in tokens.py")})
    assert project.run("git", "merge", "main").code == 1
    assert project.check({"SESSION_CHECKPOINT.md": None}).found == []
