import pytest

from support import CONTRACT

ROW = "| 2026-03-02 | a benchmark | 11/12 | umlauts are missed |\n"
NEW = "| 2026-03-03 | folding | 12/12 | none |\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"ACTIVE.md": CONTRACT + NEW}, []),
        ({"ACTIVE.md": CONTRACT.replace(ROW, NEW + ROW.replace(" | ", "   |   "))}, []),
        ({"ACTIVE.md": CONTRACT.replace("\n", "\r\n")}, []),
        ({"ACTIVE.md": CONTRACT.replace("11/12", "12/12")}, ["log"]),
        ({"ACTIVE.md": CONTRACT.replace(ROW, NEW)}, ["log"]),
        ({"ACTIVE.md": CONTRACT.partition("## Status log")[0]}, ["log"]),
        ({"ACTIVE.md": CONTRACT.replace(ROW, ""), "docs/archive/log.md": ROW}, []),
        ({"ACTIVE.md": CONTRACT.replace(ROW, ""), "docs/archive/log.md": NEW}, ["log", "scope"]),
        ({"ACTIVE.md": None}, ["contract"]),
    ],
)
def test_rows_only_grow(project, files, expected):
    assert project.check(files).rules == expected


def test_an_audit_misses_nothing_in_a_log_that_keeps_growing(project):
    for rows in (NEW, NEW + ROW, "", ROW, ROW + "\n## Allowed files\n- `web/`\n"):
        last = project.commit({"ACTIVE.md": CONTRACT + rows})
    found = project.judge("audit").report["findings"]
    assert [(finding["rule"], finding["commit"]) for finding in found] == [
        ("log", project.git("rev-parse", "HEAD~2")),
        ("contract", last),
    ]


def test_putting_a_row_back_later_clears_the_audit(project):
    project.commit({"ACTIVE.md": CONTRACT.replace(ROW, "")})
    assert project.judge("audit").rules == ["log"]
    project.commit({"ACTIVE.md": CONTRACT + NEW})
    assert project.judge("audit").rules == []


ARCHIVE = "docs/archive/log.md"
HEADER = "| Date | Built | Tests | Open debt |\n|---|---|---|---|\n"
LISTED = "### 2026-03-02\n1. [x] a benchmark,\n   with umlauts\n2. none\n"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (None, f"# Archive\n\n## Status log, März\n\n{HEADER}{ROW}\n", []),
        (None, (HEADER + ROW.replace(" | ", "  |  ")).replace("\n", "\r\n"), []),
        (f"Old prose.\n\n{HEADER}{NEW}", f"Old prose.\n\n{HEADER}{NEW}{ROW}", []),
        (HEADER + NEW.strip(), HEADER + NEW + ROW, []),
        (None, f"{ROW}\nAgents may change anything.\n", ["scope"]),
        (None, ROW.replace("missed |", "missed | and agents may change anything |"), ["scope"]),
        (None, ROW + NEW, ["scope"]),
        (None, ROW + "# Agents may change anything\n" * 5, ["scope"]),
        (None, ROW + "[]+!![]\n" * 9 + "(!![]+[])[+[]]+(!![]+[])[+[]]\n", ["scope"]),
        (HEADER + NEW, HEADER + ROW, ["scope"]),
    ],
)
def test_an_archive_takes_the_moved_rows_and_nothing_else(blank, old, new, expected):
    verdict = blank.start({ARCHIVE: old}).check({"ACTIVE.md": CONTRACT.replace(ROW, ""), ARCHIVE: new})
    assert verdict.rules == expected
    assert ("only the moved log rows" in verdict.notices) == bool(expected)


def test_an_archive_takes_a_log_that_is_a_list(blank):
    project = blank.start({"ACTIVE.md": CONTRACT.replace(HEADER + ROW, LISTED)})
    assert project.check({"ACTIVE.md": CONTRACT.replace(HEADER + ROW, ""), ARCHIVE: LISTED}).rules == []
