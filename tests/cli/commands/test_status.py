"""`status` and `explain`."""

from support import CONTRACT, checkpoint, with_settings


def test_status_shows_what_holds_and_what_does_not(blank):
    contract = with_settings("Max files: 3", "Keep diffs small").replace("`shop/search/`", "`shop/serach/`\n- `cart/`")
    project = blank.start({"ACTIVE.md": contract, "SESSION_CHECKPOINT.md": checkpoint(updated="2020-01-01")})
    project.write({"ACTIVE.md": contract.replace("Max files: 3", "Max files: 30")})
    status = project.judge("status").report
    rows = {
        name: [(row["text"], row["source"]) for row in status[name]] for name in ("frozen", "not_enforced", "unmatched")
    }
    assert (status["phase"], rows["frozen"]) == ("2", [("db/", "ACTIVE.md:9")])
    assert [source for _, source in rows["not_enforced"]] == ["ACTIVE.md:23"]
    assert ("shop/serach/ (did you mean shop/search/?)", "ACTIVE.md:17") in rows["unmatched"]
    assert ("cart/ (did you mean shop/cart/?)", "ACTIVE.md:18") in rows["unmatched"]
    assert [row["text"] for row in status["pending"]] == ["- Max files: 3", "+ Max files: 30"]
    page = project.activemd("status", cwd="shop").out
    assert page.startswith('ACTIVE.md: phase 2 "Fold accents"\n')
    assert "stale, the limit is 24 hours" in page
    assert "note: git runs no commit-msg hook here" in page


def test_status_names_a_working_copy_that_cannot_be_read(project):
    project.write({"ACTIVE.md": CONTRACT.replace("phase: 2", "phase: 7")})
    assert "unreadable: ACTIVE.md:3" in project.activemd("status").out


def test_explain(project):
    verdict = project.judge("explain", "search/new.py", "../ACTIVE.md", "search", cwd="shop")
    assert (verdict.found, verdict.report["notices"]) == (
        [],
        [
            "shop/search/new.py may change: `shop/search/` allows it (ACTIVE.md:17)",
            "ACTIVE.md may change: it is bookkeeping, which is always in scope",
            "shop/search may change: `shop/search/` allows it (ACTIVE.md:17)",
        ],
    )
    assert project.judge("explain", "shop", project.path / "db/002.sql").found == [
        ("frozen", "db/002.sql"),
        ("scope", "shop/cart/total.py"),
    ]
    assert "outside the repository" in project.judge("explain", "../x").error


def test_explain_another_phase(project):
    assert project.judge("explain", "--phase", "1", "bench/a", "tests/a").found == [("scope", "tests/a")]
    assert "1, 2" in project.judge("explain", "--phase", "10", "bench/a").error
