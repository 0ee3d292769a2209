"""`--phase` stands in for a contract's missing marker."""

from support import CONTRACT


def test_the_option_needs_no_marker_and_phase_sets_the_first(blank):
    project = blank.start({"ACTIVE.md": CONTRACT.replace("Current phase: 2\n", "")})
    path = "shop/search/new.py"
    assert project.judge("explain", "--phase", "Phase 2", path).found == []
    assert project.judge("explain", "--phase", "1", path).found == [("scope", path)]
    assert project.judge("status", "--phase", "fold accents").report["phase"] == "2"
    assert "name one of: 1, 2" in project.judge("status", "--phase", "7").error
    assert "no phase is marked as current" in project.judge("explain", path).error
    project.activemd("phase", "2")
    assert "Current phase: 2\n" in project.read("ACTIVE.md")


def test_status_names_the_setting_that_would_enforce_a_sentence(blank):
    rules = "\n## Session rules\n- At most 8 files per commit\n- Never push\n\nAgent may push: no\n"
    status = blank.start({"ACTIVE.md": CONTRACT + rules}).judge("status").report
    assert [row["text"] for row in status["not_enforced"]] == [
        "At most 8 files per commit (to enforce it, add `Max files: 8` to the commit contract)",
        "Never push",
    ]
