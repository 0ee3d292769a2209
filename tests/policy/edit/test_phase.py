"""Setting the current phase in each form that a contract may have."""

import pytest

from activemd.policy.edit.phase import set_phase
from activemd.policy.errors import CannotJudge

from edit_support import edits

LISTS = "## Allowed files\n### Phase 1: Messen{}\n- `a/`\n### Phase 2: Fix{}\n- `b/`\n"
PLAIN = LISTS.format("", "")
TABLE = "| Phase | Status | Allowed |\n|-|-|-|\n| 1 | {} | `a/` |\n| 2 | {} | `b/` |\n"
TRACKS = (
    "Current phase: 1\n\n## Track A\n{}" + PLAIN.replace("## ", "### ") + "## Track B\n" + PLAIN.replace("## ", "### ")
)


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
