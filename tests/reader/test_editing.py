import random

import pytest

from activemd.policy.edit.checkpoint import set_checkpoint_fields
from activemd.policy.edit.log import add_log_row
from activemd.policy.edit.phase import set_phase
from activemd.policy.errors import CannotJudge
from activemd.policy.reader.checkpoint import read_checkpoint
from activemd.policy.reader.contract import read_contract

LISTS = "## Allowed files\n### Phase 1: Messen{}\n- `a/`\n### Phase 2: Fix{}\n- `b/`\n"
PLAIN = LISTS.format("", "")
TABLE = "| Phase | Status | Allowed |\n|-|-|-|\n| 1 | {} | `a/` |\n| 2 | {} | `b/` |\n"
TRACKS = (
    "Current phase: 1\n\n## Track A\n{}" + PLAIN.replace("## ", "### ") + "## Track B\n" + PLAIN.replace("## ", "### ")
)
ROW = {"date": "2026-03-02", "built": "ä|b\nc", "tests": "3/4", "debt": ""}
SAVED = [lambda t: t.encode(), lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"), lambda t: t.encode("utf-16")]


def edits(function, before, after, *arguments):
    assert [function("A.md", save(before), *arguments) for save in SAVED] == [save(after) for save in SAVED]


@pytest.mark.parametrize(
    ("before", "phase", "after"),
    [
        (f"**Current phase:** `1`\n{PLAIN}", "2", f"**Current phase:** `2`\n{PLAIN}"),
        (f"**Current phase: Phase 1**\n{PLAIN}", "fix", f"**Current phase: Phase 2**\n{PLAIN}"),
        (f"Current phase: 9 (typo)\n{PLAIN}", "done", f"Current phase: done\n{PLAIN}"),
        (f"Current phase: done\n{PLAIN}", "1", f"Current phase: 1\n{PLAIN}"),
        (f"---\ncurrent_phase: 1 # ä\n---\n{PLAIN}", "2", f"---\ncurrent_phase: 2 # ä\n---\n{PLAIN}"),
        (f"## Aktuelle Phase\n1 – Messen\n{PLAIN}", "2", f"## Aktuelle Phase\n2\n{PLAIN}"),
        (
            f"| Key | Value |\n|-|-|\n| Current phase | 1 |\n{PLAIN}",
            "2",
            f"| Key | Value |\n|-|-|\n| Current phase | 2 |\n{PLAIN}",
        ),
        (f"# Ä\n{PLAIN}", "2", f"# Ä\n\nCurrent phase: 2\n\n{PLAIN}"),
        (LISTS.format(" ← current", ""), "2", LISTS.format("", " ← current")),
        (LISTS.format(" (done)", " (active)"), "1", LISTS.format(" (active)", "")),
        (LISTS.format(" (aktiv)", ""), "done", f"Current phase: done\n\n{PLAIN}"),
        ("Current phase: 2\n" + LISTS.format(" (active)", ""), "2", f"Current phase: 2\n{PLAIN}"),
        (TABLE.format("in progress", "planned"), "2", TABLE.format("done", "in progress")),
        (TABLE.format("done", "active"), "done", TABLE.format("done", "done")),
        ("Current phase: 1\n## Allowed files\n- `a/`\n", "2", "Current phase: 2\n## Allowed files\n- `a/`\n"),
    ],
)
def test_set_phase(before, phase, after):
    edits(set_phase, before, after, phase)


def test_set_the_phase_of_one_track():
    keys = "---\ntracks:\n  A:\n{}    allowed: [a/]\n  B:\n    allowed: [b/]\n---\n"
    edits(set_phase, keys.format(""), keys.format("    current_phase: done\n"), "done", "A")
    edits(set_phase, TRACKS.format(""), TRACKS.format("Current phase: 2\n"), "2", "a")


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [(PLAIN, ["7"], 'no phase "7"'), (TRACKS, ["2"], "several tracks"), (PLAIN, ["2", "x"], 'no track "x"')],
)
def test_set_phase_refuses(text, arguments, cause):
    with pytest.raises(CannotJudge, match=cause):
        set_phase("A.md", text.encode(), *arguments)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "| Field | Value |\n|-|-|\n| `next_action` | x |\n\nEnd",
            "| Field | Value |\n|-|-|\n| `next_action` | ä\\|b: c |\n| `branch` | main |\n\nEnd",
        ),
        ("- **Next step:** x\n  y\n", "- **Next step:** ä|b: c\n- **Branch:** main\n"),
        ("Nächster Schritt:\n- x\n- y\n", "Nächster Schritt: ä|b: c\nBranch: main\n"),
        (
            "# C\n## Next step\n\n1. x\n2. y\n## Notes\nz\n",
            "# C\n## Next step\n\n1. ä|b: c\n## Notes\nz\n\n## Branch\nmain\n",
        ),
        ("---\nnext_action:\n  - x\nid: 1\n---\n", '---\nnext_action: "ä|b: c"\nbranch: main\nid: 1\n---\n'),
        ("# C\n", "# C\n\n- next_action: ä|b: c\n- branch: main\n"),
    ],
)
def test_set_checkpoint_fields(before, after):
    edits(set_checkpoint_fields, before, after, {"Next step": "ä|b:\nc", "branch": "main"})


def test_a_utc_label_gets_utc():
    edits(
        set_checkpoint_fields,
        "updated_at_utc: x",
        "updated_at_utc: 2026-03-02T12:00:00Z",
        {"updated": "2026-03-02T14:00+02:00"},
    )


def test_what_cannot_be_written_is_refused():
    with pytest.raises(CannotJudge, match="no field"):
        set_checkpoint_fields("C.md", b"", {"nxt_action": "x"})
    with pytest.raises(CannotJudge, match="cp1252"):
        set_checkpoint_fields("C.md", "branch: ä".encode("cp1252"), {"branch": "→"})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## Status log\n| Date | Built | Tests | Debt |\n|-|-|-|-|", "{}\n| 2026-03-02 | ä\\|b c | 3/4 | — |"),
        (
            "## Status-Log\n| Was | Datum |\n|-|-|\n| b | 01.03.2026 |\n| a | 28.02.2026 |\n",
            "## Status-Log\n| Was | Datum |\n|-|-|\n| ä\\|b c; tests: 3/4 | 02.03.2026 |\n"
            "| b | 01.03.2026 |\n| a | 28.02.2026 |\n",
        ),
        ("## Status log\n* 2026-03-01: a\n", "{}* 2026-03-02: ä|b c; Tests: 3/4\n"),
        (
            "## Gesamtziel\nx\n",
            "{}\n## Status-Log\n| Datum | Gebaut | Tests | Restschuld |\n|---|---|---|---|\n"
            "| 2026-03-02 | ä\\|b c | 3/4 | — |\n",
        ),
    ],
)
def test_add_log_row(before, after):
    edits(add_log_row, before, after.format(before), ROW)


def test_any_value_stays_a_value():
    rng = random.Random(3)
    pieces = [
        "|",
        "\\",
        "`",
        "\n",
        "# ",
        "<!--",
        "-->",
        "~~",
        "- ",
        "1. ",
        "```",
        "ä",
        " ",
        '"',
        "---",
        " · Branch: x",
        "*",
    ]
    forms = ["| Field | Value |\n|-|-|\n| next_action | x |\n| branch | b |\n", "Next step: x\nBranch: b\n"]
    forms += ["## Next step\nx\n## Branch\nb\n", "---\nnext_action: x\nbranch: b\n---\n"]
    contract = f"Current phase: 1\n## Status log\n| Date | Built |\n|-|-|\n{PLAIN}".encode()
    for _ in range(150):
        value = "".join(rng.choices(pieces, k=rng.randint(1, 5))) + "ß"
        found = read_checkpoint(
            "C.md", set_checkpoint_fields("C.md", rng.choice(forms).encode(), {"next_action": value})
        )
        assert (found.fields["next_action"].text[-1], found.branch) == ("ß", "b"), value
        (log,) = read_contract("A.md", add_log_row("A.md", contract, {"built": value})).logs
        assert [(len(row.cells), row.cells[1][-1]) for row in log.rows] == [(2, "ß")], value


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Status: Phase 1 in progress\n" + PLAIN, "Status: Phase 2\n" + PLAIN),
        (
            "Current phase: 1\n## Allowed files\n- Phase 1: `a/`\n- [x] Phase 2: ~~`x/`~~ `b/`, `c/` (later)\n",
            "Current phase: 2\n## Allowed files\n- Phase 1: `a/`\n- [ ] Phase 2: ~~`x/`~~ `b/`, `c/` (later)\n",
        ),
        (TABLE.replace("Status", "Current").format("✅", "—"), TABLE.replace("Status", "Current").format("—", "✅")),
    ],
)
def test_a_move_leaves_the_rest_of_the_line(before, after):
    edits(set_phase, before, after, "2")


@pytest.mark.parametrize(
    "text",
    [
        "## Next step\n{}\n\nA note.\n\n### Detail\nMore.\n",
        "- Branch: main · Next step: {}\n",
        "```yaml\nnext_action: {}\n```\n",
    ],
)
def test_a_new_value_leaves_the_notes_around_it(text):
    edits(set_checkpoint_fields, text.format("old"), text.format("new"), {"next_action": "new"})
