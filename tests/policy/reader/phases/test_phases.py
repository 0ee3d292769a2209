"""Ways to write phases and tracks, and which of them is current."""

import pytest

from reading import ALLOWED, read, refusal, scope

TWO = "### Phase 1: Messen\n- `a/`\n### Phase 2: Fix\n- `b/`\n"
LISTS = f"## Allowed files\n{TWO}"
IN_PHASE_TWO = {
    "front matter": f"---\ncurrent_phase: 2\n---\n{LISTS}",
    "heading": f"## Current phase\n\nPhase 2: Fix\n\n{LISTS}",
    "heading with value": f"## Current phase: 2\n\n{LISTS}",
    "table row": f"| Field | Value |\n|-|-|\n| **Aktuelle Phase** | `2` |\n\n{LISTS}",
    "sentence": f"Current phase: phase 1 is done, we are now in phase 2.\n\n{LISTS}",
    "out of": f"> **Current phase:** 2 of 3 (after phase 1)\n\n{LISTS}",
    "name": f"- Current phase: Fix\n\n{LISTS}",
    "above a rule": f"Current phase: 2\n---\n{LISTS}",
    "among fields": f"**Owner:** Zoë · **Current phase:** 2\n\n{LISTS}",
    "another kind of marker": f"Current phase: 2\nCurrent step: 1\n\n{LISTS}",
    "arrow": LISTS.replace("Fix", "Fix ← current"),
    "aktiv": LISTS.replace("Fix", "Fix – **aktiv**").replace("Messen", "Messen ✅"),
    "roadmap": f"## Plan\n| Phase | Status |\n|-|-|\n| 1 | ✅ fertig |\n| 2 | 🔄 in Arbeit |\n\n{LISTS}",
    "status line": "## Step A\nStatus: done\nAllowed files: `a/`\n## Step B\nStatus: in progress\n"
    "Allowed files: `b/`\n",
    "items": "Current phase: 2\n\n## Allowed files\n- Phase 1: `a/`\n- **Phase 2** (Fix):\n  - `b/`\n",
    "label lines": "Current phase: 2\n\n**Allowed files**\n\n**Phase 1**\n- `a/`\n\nPhase 2 — Fix\n- `b/`\n",
    "label lines outside": "Current phase: 2\n\n**Phase 1**\n\nAllowed files:\n- `a/`\n\n"
    "**Phase 2**\n\nAllowed files:\n- `b/`\n",
    "qualified labels": "Current phase: 2\n## Allowed files (Phase 1)\n- `a/`\n## Phase 2: Allowed files\n- `b/`\n",
    "whole tokens": "Current phase: 1\n## Allowed files\n### Wave 10\n- `a/`\n### Wave 1\n- `b/`\n",
    "ids": "Current task: task-02\n## task-01\nAllowed: `a/`\n## task-02\nAllowed: `b/`\n",
    "tickets": "Current phase: SHOP-17\n## SHOP-1 Messen\nAllowed files: `a/`\n## SHOP-17 Fix\nAllowed files: `b/`\n",
    "letters": "Current phase: 17c\n## Allowed files\n### PR 17B\n- `a/`\n### PR 17C\n- `b/`\n",
    "names only": "Current phase: Fix\n## Allowed files\n### Messen\n- `a/`\n### Fix\n- `b/`\n",
    "numbers only": "Current phase: 2\n## Allowed files\n### 1. Messen\n- `a/`\n### 2. Fix\n- `b/`\n",
    "a range": "Current phase: 2\n\n| Phase | Allowed files |\n|-|-|\n| 0 | `a/` |\n| 1–3 | `b/` |\n",
    "one entry of one phase": "Current phase: 2\n## Allowed files\n- `a/` (phase 1 only)\n- `b/` (nur Phase 2)\n",
    "yaml list": "---\ncurrentPhase: 2\nphases:\n  - id: 1\n    allowed: [a/]\n  - id: 2\n"
    "    allowed_paths:\n      - b/\n---\n",
    "yaml map": "```yaml\ncurrent_phase: 1.10\nallowed_paths:\n  1.1: [a/]\n  1.10: [b/]\n```\n",
    "an entry of another phase": "Current phase: 2\n## Allowed files\n- `a/` (phase 3)\n- `b/`\n",
    "columns": "## Allowed files\n| Phase 1 | Phase 2 (current) |\n|-|-|\n| `a/` | `b/` |\n",
    "ticked": "| Phase | Current | Allowed files |\n|-|-|-|\n| 1 | | `a/` |\n| 2 | ✅ | `b/` |\n",
    "borrowed": f"Current phase: 3\n{LISTS}### Phase 3\n- Same as phase 2\n",
    "a last phase with only a name": f"Current phase: 2\n{LISTS}### Cleanup\n- `c/`\n",
    "every phase": f"Current phase: 3\n{LISTS}### Phase 3\nNone\n### In jeder Phase\n- `b/`\n",
    "a later phase is open": f"Current phase: 2\n{LISTS}### Phase 3\n- TBD\n",
    "archive": f"Current phase: 2\n{LISTS}## Archive\n### Phase 2 (active)\nAllowed files: `c/`\n",
    "next phase": "## Current phase: 2\n### Allowed files\n- `b/`\n## Next phase\n### Allowed files\n- `c/`\n",
    "prose": f"Current phase: 2\n## Goal\nAllowed files: `c/`\n{LISTS}## Next step\n"
    "Current phase: 1\n\nDo not touch: `b/`\n",
}


@pytest.mark.parametrize("name", IN_PHASE_TWO)
def test_the_current_phase(name):
    assert scope(IN_PHASE_TWO[name]) == "b/"


@pytest.mark.parametrize(
    "text",
    [
        f"Current phase: done\n{LISTS}",
        f"Aktuelle Phase: abgeschlossen (2026-03-02)\n{LISTS}",
        LISTS.replace("Fix", "Fix (done)").replace("Messen", "Messen ✅"),
        "Current phase: done\n## Allowed files\n- `a/`\n",
    ],
)
def test_finished_work(text):
    assert [(track.done, track.current) for track in read(text).tracks] == [(True, None)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (LISTS, "2: no phase is marked as current; there are 1 (line 2), 2 (line 4) / add the line `Current phase: 1`"),
        (f"Current phase: 10\n{LISTS}", '1: the current phase "10" is not one of the phases'),
        (f"Current phase: 1 and 2\n{LISTS}", "names several phases"),
        (f"Current phase: 1\n{LISTS}".replace("Fix", "Fix (active)"), "line 1 says 1, line 5 says 2"),
        (f"Current phase: 1\n{LISTS}".replace("Messen", "Messen (done)"), "line 3 says that it is finished"),
        (f"Current phase: 3\n{LISTS}### Phase 3\n", "7: phase 3 lists no allowed files"),
        ("## Anna\nAllowed files: `a/`\n## Ben\nAllowed files: `b/`\n", "no phase is marked as current"),
        ("## Allowed files\n- the search code\n", "2: this list of allowed files has no usable path"),
        ("## Allowed files\n\n## Goal\nx\n", "1: this section lists no allowed files"),
        (
            "## Allowed files\n- `a/` except the billing code\n",
            "2: this entry makes an exception without naming a path",
        ),
        ("## Allowed files\n- `../a/`\n", "2: the pattern `../a/` lies outside"),
        ("## Sandbox\n- `a/`\n", "0: the contract has no section of allowed files"),
        ("## Allowed files\n- `a/`\n## Frozen scpoe\n- `a/b`\n", "3: `Frozen scpoe` is no label"),
        ("## Frozen scope\n- `a/`\n## Allowed files\n- `a/b/`\n", "on line 1 denies everything that line 4 allows"),
        ("## Allowed files\n- `a/`\n<!--\n## Frozen\n", "3: this comment is never closed"),
        ("## Allowed files\n- `a/`\n```\n## Frozen\n", "3: this fence is never closed"),
        ("Contract: `b.md`\n## Allowed files\n- `a/`\n", "the rules on line 2 would not count"),
    ],
)
def test_where_a_careful_reader_would_ask(text, expected):
    (problem,) = refusal(text)
    assert expected in problem


@pytest.mark.parametrize(
    ("remark", "phases"),
    [
        *(("ab Phase 2", "2 10"), ("phase 2+", "2 10"), ("not before phase 2", "2 10"), ("after phase 2", "10")),
        *(("until phase 2", "1 2"), ("not in phase 2", "1 10"), ("from phase 2 until phase 9", "2")),
    ],
)
def test_a_range_of_phases(remark, phases):
    texts = {each: f"Current phase: {each}\n{ALLOWED}- `b/` ({remark})\n" for each in ("1", "2", "10")}
    assert [each for each, text in texts.items() if "b/" in scope(text)] == phases.split()


TRACKS = {
    "sections": "## Parallele Tracks\n### Track A: Suche\nBranch: `feat/a-*`\nCurrent phase: 2\n"
    "#### Allowed files\n- Phase 1: `x/`\n- Phase 2: `a/`\n### B\n- Branch: feat/b\n- Allowed files: `b/`\n",
    "table": "| Track | Branch | Allowed files |\n|-|-|-|\n| A | feat/a-* | `a/` |\n| B | `feat/b` | `b/` |\n",
    "table of phases": "| Track | Branch | Phase | Status | Allowed files |\n|-|-|-|-|-|\n"
    "| A | feat/a-* | 1 | done | `x/` |\n"
    "| | | 2 | active | `a/` |\n| B | feat/b | 1 | active | `b/` |\n",
    "apart": "## Tracks\n- Track A: Suche\n  - Branch: `feat/a-*`\n- Track B: Kasse\n"
    "  - Branch: `feat/b`\n\nCurrent phase: 2\n"
    "## Allowed files\n### Phase 1\n- `x/`\n### Phase 2\n- Track A: `a/`\n- Track B: `b/`\n",
    "yaml": "---\ntracks:\n  A:\n    branch: feat/a-*\n    allowed: [a/]\n  B:\n    branch: feat/b\n"
    "    allowed: [b/]\n---\n",
}


@pytest.mark.parametrize("name", TRACKS)
def test_tracks(name):
    text = TRACKS[name]
    assert (scope(text, "feat/a-1"), scope(text, "feat/b")) == ("a/", "b/")
    assert scope(f"{text}\n# State\nAktueller Track: b\n", "main") == "b/"
    assert "is not one of the tracks" in refusal(f"{text}\n# State\nCurrent track: C\n")[0]


def test_tracks_that_only_describe_the_work_are_prose():
    assert scope("## Parallel tracks\n- Track A: search\n- Track B: cart\n## Allowed files\n- `a/`\n") == "a/"


@pytest.mark.parametrize(
    "planned",
    [
        "## Track B: Kasse\nNot started.\n",
        "## Track B: Kasse\nAllowed files:\n- TBD\n",
        "## Track B: Kasse\n### Phase 1\nAllowed files: TBD\n### Phase 2\nAllowed files: None\n",
        "## Roadmap\n| Track | Status | Allowed files |\n|-|-|-|\n| B | planned | |\n",
    ],
)
def test_a_track_with_no_files_yet_is_an_error_only_if_it_is_current(planned):
    text = f"## Track A: Suche\nBranch: `feat/a`\nAllowed files: `a/`\n{planned}"
    assert (scope(f"Current track: A\n{text}"), scope(text, "feat/a")) == ("a/", "a/")
    assert refusal(f"Current track: B\n{text}")


@pytest.mark.parametrize("label", ["## Protected fields", "Allowed roles:", "Current stack: Python", "## Date order"])
def test_an_ordinary_word_is_no_typo_of_a_label(label):
    assert scope(f"{ALLOWED}{label}\n") == "a/"
