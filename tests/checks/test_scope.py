import pytest

from support import CART, CONTRACT, IN_SCOPE, OUT_OF_SCOPE, approved, with_settings

TRACKS = """# ACTIVE

## Parallel tracks
### Track Search
Branch: `search/*`

Allowed files: `shop/search/`
### Track Cart
Branch: `cart/*`

Allowed files: `shop/cart/`
"""


def test_only_the_current_phase_and_all_phases_count(project):
    files = IN_SCOPE | OUT_OF_SCOPE | {"NEWS.md": "ä\n", "bench/run.sh": "true\n", "web/NEWS.md": "x\n"}
    assert project.check(files).found == [
        ("scope", "bench/run.sh"),
        ("scope", "shop/cart/total.py"),
        ("scope", "web/NEWS.md"),
    ]


def test_a_finding_has_its_line_and_a_fix_that_works(project):
    (finding,) = project.check(IN_SCOPE | {"shop/cart/größe *.py": "A = 1\n"}).report["findings"]
    assert finding["source"] == f"ACTIVE.md:{CONTRACT.splitlines().index('### Phase 2: Fold accents') + 1}"
    assert project.run("bash", "-c", finding["fix"]).code == 0
    assert project.check().found == []
    assert project.git("diff", "--cached", "--name-only") == "shop/search/tokens.py"


@pytest.mark.parametrize(
    ("files", "outside"),
    [
        ({"shop/cart/total.py": None}, "shop/cart/total.py"),
        ({"shop/cart/total.py": None, "shop/search/total.py": CART["shop/cart/total.py"]}, "shop/cart/total.py"),
        ({"shop/search/__init__.py": None, "shop/cart/__init__.py": ""}, "shop/cart/__init__.py"),
    ],
)
def test_deletions_and_both_ends_of_a_rename_count(project, files, outside):
    assert project.check(files).found == [("scope", outside)]


def test_bookkeeping_is_always_in_scope(blank):
    project = blank.start({"ACTIVE.md": "## Allowed files\nNone\n\n## Frozen scope\n- `*.md`\n"})
    edits = {name: project.read(name) + "\n## Notes\nSpäter.\n" for name in ("ACTIVE.md", "SESSION_CHECKPOINT.md")}
    assert project.check(edits).found == []
    assert project.check(IN_SCOPE).found == [("scope", "shop/search/tokens.py")]


def test_finished_work_rests_with_a_notice(blank):
    project = blank.start({"ACTIVE.md": CONTRACT.replace("Current phase: 2", "Current phase: done")})
    verdict = project.check(OUT_OF_SCOPE | {"db/002.sql": "select 2;\n"})
    assert verdict.found == [("frozen", "db/002.sql")]
    assert "the work is done" in verdict.notices


@pytest.mark.parametrize("setting", ["Off: scope", "Warn only: scope", "Exempt from scope: `shop/cart/`"])
def test_gradual_adoption(blank, setting):
    verdict = blank.start({"ACTIVE.md": with_settings(setting)}).check(OUT_OF_SCOPE)
    assert verdict.found == []
    assert [f["severity"] for f in verdict.report["findings"]] == ["warning"] * setting.startswith("Warn")


def test_the_branch_picks_the_track(blank):
    project = blank.start({"ACTIVE.md": TRACKS})
    assert project.check(IN_SCOPE | OUT_OF_SCOPE).rules == ["scope", "scope"]
    project.git("switch", "-qc", "cart/free-shipping")
    assert project.check().found == [("scope", "shop/search/tokens.py")]


def test_an_audit_without_a_branch_takes_the_track_that_fits(blank):
    project = blank.start({"ACTIVE.md": TRACKS})
    project.commit(IN_SCOPE)
    project.commit(OUT_OF_SCOPE)
    assert project.judge("audit").found == []
    project.commit({"shop/search/a.py": "A = 1\n", "shop/cart/a.py": "B = 1\n"})
    assert project.judge("audit").rules == ["scope"]


def test_an_ok_can_be_narrowed_to_paths(project):
    files = OUT_OF_SCOPE | {"web/app.js": "let a;\n"}
    assert project.check(files, approved("scope `shop/cart/`")).found == [("scope", "web/app.js")]
