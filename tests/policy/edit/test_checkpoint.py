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
