"""Setting a checkpoint's fields in each form that it may have."""

import pytest

from activemd.policy.edit.checkpoint import set_checkpoint_fields
from activemd.policy.errors import CannotJudge

from edit_support import edits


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
    "text",
    [
        "## Next step\n{}\n\nA note.\n\n### Detail\nMore.\n",
        "- Branch: main · Next step: {}\n",
        "```yaml\nnext_action: {}\n```\n",
    ],
)
def test_a_new_value_leaves_the_notes_around_it(text):
    edits(set_checkpoint_fields, text.format("old"), text.format("new"), {"next_action": "new"})


@pytest.mark.parametrize(
    ("text", "old"),
    [
        ("Last activity: {} — plan written\n", "2026-01-01"),
        ("Last session: plan written, {}\n", "Jan 1, 2026 at 2:05 PM (UTC+2)"),
        ("Last session: #14 on {}\n", "2026-01-01"),
        ("Last session: {} #14\n", "2026-01-01"),
        ("Last session: 14, {} — plan written\n", "Thu, 1 Jan 2026"),
        ("*Last updated {}*\n", "January 1, 2026"),
        ("Last session: 2025-12-01\nLast activity: {}\n", "2026-01-01"),
        ("| Feld | Beschreibung | Stand |\n|-|-|-|\n| updated | letzte Pflege | {} |\n", "2026-01-01"),
        ("Last updated: {}\n", "Thursday, 1 January 2026"),
        ("> **Live notes** · Last Updated: {} · Newest only.\n", "2026-01-01 14:00 CET"),
        ("_Live notes (last updated {})_\n", "2026-01-01"),
        ("# S\n## Last session ({})\n- fixed 3 bugs\n", "2026-01-01"),
        ("## Last session\n{}: fixed 3 bugs\n- and a typo\n", "2026-01-01"),
        ("Last updated: End of round 3\nDate: {}\n", "2026-01-01"),
        ('---\nlast_activity: "{} — plan written"\n---\n', "2026-01-01"),
        ("| Feld | Zweck | Wert |\n|-|-|-|\n| updated | letzte Pflege | {} |\n", "2026-01-01"),
    ],
)
def test_a_new_date_leaves_the_words_beside_it(text, old):
    new = "2026-03-02T14:00+02:00"
    edits(set_checkpoint_fields, text.format(old), text.format(new), {"updated": new})


def test_a_next_action_in_mid_line_is_replaced():
    text = "Notes · Next action: {} · Newest only.\n"
    edits(set_checkpoint_fields, text.format("old"), text.format("new"), {"next_action": "new"})


@pytest.mark.parametrize(
    "text",
    [
        "## Next Priority Actions\n1. a\n2. b\n3. c\n",
        "Last activity: 2026-01-01\n\n## Open items for next session\n- a\n- b\n\nA note.\n",
        "Recommended next moves:\n- a\n- b\n",
        "## Open items for next session\n- a\n",
        "Open items for next session: a, b and c\n",
        "## In progress / next\n- a\n",
        "| Field | Value |\n|-|-|\n| Next priority actions | a; b |\n",
        "## Next priority actions\n| # | Action |\n|-|-|\n| 1 | a |\n| 2 | b |\n",
    ],
)
def test_a_list_of_work_stays_beside_a_new_next_action(text):
    first = set_checkpoint_fields("C.md", text.encode(), {"next_action": "one"})
    assert set(text.splitlines()) < set(first.decode().splitlines())
    assert set_checkpoint_fields("C.md", first, {"next_action": "two"}) == first.replace(b"one", b"two")


def test_a_new_row_has_its_value_in_the_value_column():
    table = "| Field | Purpose | Value |\n|-|-|-|\n| deploy | where it runs | — |\n"
    edits(set_checkpoint_fields, table, f"{table}| branch |  | main |\n", {"branch": "main"})
