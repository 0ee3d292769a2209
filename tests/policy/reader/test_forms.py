"""Ways to write a scope, and what each one compiles to."""

import pytest

from activemd.policy.errors import CannotJudge
from activemd.policy.focus import focus
from activemd.policy.reader.contract import read_contract


def read(text):
    return read_contract("docs/ACTIVE.md", text.encode())


def scope(text, branch=None):
    """The allowed patterns, then the frozen ones with a minus before them."""
    found = focus(read(text), branch).scope
    allowed = [pattern for paths in found.allowed for pattern in paths.patterns()]
    return " ".join(allowed + [f"-{pattern}" for paths in found.frozen for pattern in paths.patterns()])


def refusal(text):
    with pytest.raises(CannotJudge) as caught:
        read(text)
    return [f"{problem.source.line}: {problem.message} / {problem.fix}" for problem in caught.value.problems]


@pytest.mark.parametrize(
    "label",
    [
        *("## Files allowed", "## 3. Allowed paths (strict)", "### ✅ ALLOWED AREAS", "Allowed edits\n---"),
        *("**Allowed scope:**", "**Editable scope**:", "- __Write scope__", "Files in scope:", "`may_touch`:"),
        *("## Files you may touch", "Files you can change:\n", "## 4) Erlaubte Dateien", "## Scope — allowed files"),
        *("## Allowed files/domains", "## Allowed files for the reviewer", "> Allowed\xa0files:", "# Allowed files"),
        *("<details><summary>Allowed files</summary>\n", "## Files to change", "Do not touch anything outside:"),
    ],
)
def test_labels_that_allow(label):
    assert scope(f"{label}\n  - `shop/`\n  - `NEWS.md`\n") == "shop/ NEWS.md"


@pytest.mark.parametrize(
    "label",
    [
        *("## Forbidden paths", "**Must not touch:**", "## 🚫 Don't touch", "## Read-only context", "## Tabu"),
        *("## Files you may read", "Protected files:", "## Nicht anfassen", "## Eingefrorener Scope", "### Off-limits"),
        *("## Out of scope", "## Files NOT allowed", "## Billing (do not touch)", "## Forbidden files and actions"),
    ],
)
def test_labels_that_freeze(label):
    assert scope(f"## Allowed files\n- `shop/`\n\n{label}\n- `shop/db/`\n") == "shop/ -shop/db/"


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("- `a/`, `b.py` and `c`", "a/ b.py c"),
        ("1. a/ä.py (NEW)\n2. [MODIFY] b.py\n3. Modified: `c.py`\n4. d.py # new", "a/ä.py b.py c.py d.py"),
        ("- [ ] `a.py`\n- [x] `b.py`", "a.py b.py"),
        ("- `a.py`,\n  `b.py`", "a.py b.py"),
        ("a.py - why\nb.py - how", "a.py b.py"),
        ("You may edit `a.py` and\n`b/`. See `c.py` for the style.", "a.py b/"),
        ("- `a.py` — mirrors `b.py`, `c.py`", "a.py"),
        ("- `a.py` (like `b.py`), `c.py`", "a.py c.py"),
        ("- `a.py`: `load()` and `save`\n  - follow `b.py`", "a.py"),
        ("- `a.py`\n- run `pytest tests/x`\n- on the branch `feat/x`\n- `make test`\n- `load()`", "a.py"),
        ("- `a.py`\n\n`b.py` is another team's. The rest is in `c/`.", "a.py"),
        ("- `a.py`\n- tests for `b.py`\n- as described in `c.md`\n- `d.py` (only with approval)", "a.py"),
        ("- `a.py`\n- input/output code and/or tests\n- `src/<name>/`\n- TBD\n- `path/to/x.py`", "a.py"),
        ("- `a.py`\n\nTreat these as fixed inputs:\n- `b.py`\n\nReference:\n- `c.py`", "a.py"),
        (
            "- Makefile\n- .github/\n- .gitignore\n- src/auth\n- docs/User Guide.md",
            "Makefile .github/ .gitignore src/auth docs/User Guide.md",
        ),
        ("- app/[id]/page.tsx\n- app/(shop)/a.tsx\n- web/{a,b}.ts", "app/[id]/page.tsx app/(shop)/a.tsx web/{a,b}.ts"),
        ("- ./src\n- lib\\auth\\\n- `a.py:151`\n- b.py#L3-L9\n- `c.py::load`", "src lib/auth/ a.py b.py c.py"),
        ("- [pool](../src/pool.py)\n- [`b.md`](b.md)\n- [src/c.py](src/c.py)", "src/pool.py docs/b.md src/c.py"),
        ("- a/\\*\\*\n- \\*.md\n- b/\\_\\_init\\_\\_.py\n- `c/`*\n- **d/e.py**", "a/** *.md b/__init__.py c/ d/e.py"),
        ("- a/**\n- **/b/**\n- __init__.py\n- **/*.py\n- *.md", "a/** **/b/** __init__.py **/*.py *.md"),
        ("- `a/` except `b.py`", "a/ !a/**/b.py"),
        ("- `a/` (but not `a/b/`, `a/c/`)\n- `!a/d/`\n- !a/e/", "a/ !a/b/ !a/c/ !a/d/ !a/e/"),
        ("- `a/`\n  - außer `a/b/`", "a/ !a/b/"),
        ("- `a/` except `a/b/`\n- `a/b/c.py`", "a/ !a/b/ a/b/c.py"),
        ("- `a/`\n\nExcept:\n- `a/b/`", "a/ !a/b/"),
        ("- `a/`\n- `a/b.py` (read-only)\n- `a/c.py` — do not touch", "a/ -a/b.py -a/c.py"),
        ("- `a/`\n\n`a/b.py` must not be modified. Changes to `a/c/` are forbidden.", "a/ -a/b.py -a/c/"),
        ("- `a.py` (do not change the API)\n- `b.py` — do not import `c.py`", "a.py b.py"),
        ("Do not touch anything outside `a/`.", "a/"),
        ("None except `a/`", "a/"),
        ("- `a/b/`\n\nDo not touch anything outside `a/`.", "a/b/"),
        ("- `a/b.py`\n\nDo not edit other files in `a/`.", "a/b.py -a/ -!a/b.py"),
        ("- `*.py` in `a/`\n- `b/` (only `b/c.py`)\n- new tests under `t/`", "a/*.py b/c.py t/"),
        ("- `a/`\n  - `b.py`\n  - `c/`", "a/b.py a/c/"),
        ("Under `a/`:\n- `b.py`", "a/b.py"),
        ("### Backend\n- `a/`\n### Tests\n- `b/`\n### Notes\n- `c/`\n### Old files (done)\n- `d/`", "a/ b/"),
        ("- Backend: `a/`\n- **Tests:**\n  - `b/`\n- Verify: `c.sh`", "a/ b/"),
        ("```\n# sources\nsrc\nb.py  # new\npytest -q\n```", "src b.py"),
        ("```\na/\n├── b.py\n└── c/\n    └── d.py\n```", "a/b.py a/c/d.py"),
        ("- `a/`\n\n```markdown\n## Allowed files\n- `b/`\n```", "a/"),
        ("- ~~`a/`~~ `b/`\n- ~~`c/`~~ (now `d/`)\n- `e/` <!-- `f/` -->", "b/ e/"),
        ("| File | Why |\n|-|-|\n| `a.py`<br>b/ | like `c.py` |\n| `d.py` | read-only |", "a.py b/ -d.py"),
        ("| Path | Allowed |\n|-|-|\n| `a/` | yes |\n| `b/` | no |", "a/ -b/"),
        ("- `a/`\nForbidden files:\n- `b/`", "a/ -b/"),
        ("• `a/`\n• `b/`", "a/ b/"),
        ("- `.`\n", "**"),
        ("**None.** This is a review.", ""),
        ("- keine", ""),
        ("- src\n- docs (the manual)\n- whatever", "src docs"),
        ("- `a/`\n\nUnder no circumstances edit `a/b.py`. Leave `a/c.py` alone.", "a/ -a/b.py -a/c.py"),
        ("- `a/`\n\nDo not change the signature in `a/b.py`. You need not edit `a/c.py`.", "a/"),
        ("- Inspect: `a.py`\n- Modify: `b.py`, small new tests under `t/`", "b.py t/"),
        ("- `a/`\n## Commit contract\n- Allowed scopes: `b`\n- Allowed scope: `c`", "a/"),
        ("- All of `a/` apart from `a/b/`\n- `c/` — but leave `c/d.py` alone", "a/ c/ !a/b/ !c/d.py"),
        ("- `a/`\n- `b/` (removed from scope)\n- `c/` — no longer allowed\n- `d/` (not yet)", "a/"),
        ("a/\ntests\nMakefile", "a/ tests Makefile"),
        ("- `a/`\n<details><summary>Archived</summary>\n\n## Allowed files\n- `b/`\n</details>", "a/"),
        ("- `a/`\n## Follow-up\nAllowed files: `b/`\n## Template for tasks\nAllowed files: `c/`", "a/"),
        ("- `a/`\n\nThese must on no account be modified:\n- `a/b/`", "a/ -a/b/"),
        ("- `a/`\n\nThe next ones belong to another team.\n\n- `b/`", "a/"),
        ("Only these may change, and nothing else at all:\n- `a/`", "a/"),
        ("- root `a.md`\n- `b.md` §7", "a.md b.md"),
    ],
)
def test_entries(entries, expected):
    assert scope(f"# Äpfel\n\n## Allowed files\n{entries}\n") == expected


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
    ("text", "expected"),
    [
        ("---\ntitle: Fix: it\nallowed_paths: [*.md, a]\nmust_not_touch:\n  - *.lock\n---\n", "*.md a -*.lock"),
        ("---\nallowed_paths:\n  - a/\n  - !a/b\n  - {c,d}/e\n---\n", "a/ {c,d}/e !a/b"),
        ("---\nallowed_paths: []\n---\n", ""),
        ("## Allowed files\n- `a/`\n\nExample:\n```yaml\nallowed_paths: [b/]\n```\n", "a/"),
        ("## Allowed files\n- `a/`\n## Design\nFiles:\n- `b/`\n", "a/"),
        ("## Allowed files\n- `a/b.py`\n## Read-only context\n- `a/`\n", "a/b.py -a/ -!a/b.py"),
        ("## Allowed files\n- `a/`\n## Rules\n- Never modify `a/b/`.\n- Never import `a/c/`.\n", "a/ -a/b/"),
        (
            "## Allowed files\n- `a/`\n## Frozen\n- Datenbank (`a/db/`)\n- The API of `a/b.py`\n- `~/.ssh/`\n",
            "a/ -a/db/",
        ),
        ("## Allowed files\n- `a/`\n## Frozen\n- Everything outside `a/`\n", "a/"),
        ("## Allowed files\n- `a/`\n## Frozen\n- `a/b/` except `a/b/c.py`\n", "a/ -a/b/ -!a/b/c.py"),
        ("## Goal\nFind „Äpfel“.\n\n**Allowed files:** `a/`\n**Forbidden:** `a/b/`\n", "a/ -a/b/"),
        ("| Allowed | Forbidden |\n|-|-|\n| `a/` | `a/b/` |\n| `c/` | |\n", "a/ c/ -a/b/"),
        ("| # | Item | Plan |\n|-|-|-|\n| 1 | Owner | Zoë |\n| 2 | Allowed files | `a/` |\n", "a/"),
        ("# Task 7: Read-only mode\n## Allowed files\n- `a/`\n## Rollout\n- `b/`\n", "a/"),
        ("## Phase 1: Examples\n- Allowed files: `a/`\n### Step 1\nAllowed files: `b/`\n", "a/ b/"),
    ],
)
def test_whole_documents(text, expected):
    assert scope(text) == expected


def test_what_yields_no_path_is_listed():
    text = "## Allowed files\n- `a/`\n- the tests\n## Frozen\n- public APIs\n## Commit contract\n- Note: be brief\n"
    found = [(remark.text, remark.source.line) for remark in read(text).not_enforced]
    assert found == [("the tests", 3), ("public APIs", 5), ("Note: be brief", 7)]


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
    ("line", "targets"),
    [
        ("Contract: `tasks/T12.md`", ("tasks/T12.md", "docs/tasks/T12.md")),
        ("- **Vertrag:** [T12](../plans/T12.md)", ("plans/T12.md", "docs/plans/T12.md")),
    ],
)
def test_a_pointer(line, targets):
    assert read(f"# ACTIVE\n\n{line}\n").targets == targets
