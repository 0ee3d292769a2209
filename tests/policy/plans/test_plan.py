"""Which paths are taken from a plan, in each format and each way of wording a step."""

import random

import pytest

from activemd.policy.errors import CannotJudge
from activemd.policy.plans import formats
from activemd.policy.plans.plan import goal_of, read_plan

FOLD, INDEX, TOTAL = "shop/search/fold.py", "shop/search/index.py", "shop/cart/total.py"
NEW, TEST = "shop/search/accents.py", "tests/test_fold.py"
FILES = [FOLD, INDEX, TOTAL, TEST, "README.md", "docs/README.md", "shop/search/util.py", "shop/cart/util.py"]
FILES += [".gitignore", ".old/notes.txt", "docs/plans/spec.md", "web/app/[id]/page.tsx"]


def read(text, step=None, path="docs/plans/fold.md"):
    return read_plan([formats.plan_document(path, text.encode())], FILES, step)


def taken(text, step=None, **options):
    return {each.path for each in read(text, step, **options).taken}


SUPERPOWERS = f"""# Accents Implementation Plan

**Goal:** Search ignores accents.

**Architecture:** `{INDEX}` calls the folding, as `{TOTAL}` calls the rounding.

### Task 1: Fold

**Files:**
- Create: `{NEW}`
- Modify: `{FOLD}:12-45`
- Test: `{TEST}`

- [ ] **Step 1: Write the failing test**

```python
import shop.cart.total  # {TOTAL}
```

- [ ] **Step 2: Run it**

Run: `pytest tests/test_all.py -v`
Expected: FAIL, since `{INDEX}` has no such function

### Task 2: Read-only mode for the manual

**Files:**
- Modify: `README.md`
"""
SPEC_KIT = f"""# Tasks: Accents

**Prerequisites**: plan.md, spec.md

## Path Conventions
- **Single project**: `shop/`, `tests/`

## Phase 1: Setup
- [x] T001 Review the tokens in {INDEX}
- [ ] T002 [P] Create the Accent model in {NEW}

## Phase 2: User Story 1 - Find (Priority: P1)
- [ ] T003 [P] [US1] Contract test for GET /api/search in {TEST}
- [ ] T004 [US2] Harden folding in {FOLD} (depends on T002)

## Dependencies & Execution Order
- {TOTAL} is not needed
"""
KIRO = f"""# Implementation Plan

- [ ] 1. Prepare
  - Create `{NEW}`, following the pattern in `{TOTAL}`
  - _Requirements: 1.1_
- [ ] 2. Fold
- [ ] 2.1 Call it
  - Update `fold.py` to use `{NEW}`
- [ ] 2.2 Write unit tests
- [ ] 20. Extend `README.md`
"""
GSD = f"""---
phase: 02-search
files_modified: [{FOLD}, "{TEST}"]
must_haves:
  truths: "a" and: b
---
<context>
@{TOTAL}
</context>
<task type="auto">
  <name>Task 1: Fold</name>
  <read_first>{INDEX}</read_first>
  <files>{FOLD}, {NEW}</files>
  <action>Change it as in {TOTAL}</action>
</task>
<task type="auto">
  <files>
    {TEST}
  </files>
</task>
"""
BMAD = f"""# Story 2.1: Accents

## Acceptance Criteria
1. `{TOTAL}` rounds as before

## Tasks / Subtasks
- [ ] Task 1: Fold (AC: 1)
  - [ ] Add `fold()` to `{FOLD}`

## Dev Notes
### Previous Story Insights
- Created `{INDEX}`
### File Locations
```
my-shop/
└── shop/search/
    └── accents.py   # new
```
### Testing
#### Test File Location
- `{TEST}`
"""
CURSOR = f"""---
name: Accents
todos:
  - id: fold
    content: Add the folding to fold.py
  - id: docs
    content: Update README.md
---
# Accents

## Current state
[index.py](../../{INDEX}) compares bytes.

## 1. Module
**File:** [accents.py]({NEW})

## Summary
| Action | File |
|---|---|
| Modify | [test_fold.py](/Users/a/shop/{TEST}) |
| No change | `{TOTAL}` |
"""
TASK = f"""# T7

Current phase: 1

## Required reading
- `{TOTAL}`

## Allowed files
### All phases
- `{TEST}`
### Phase 1
- `{FOLD}`
### Phase 2
- `web/**/*.tsx`

## Steps
1. Update `{INDEX}`, if the owner agrees.
"""


@pytest.mark.parametrize(
    ("text", "step", "expected"),
    [
        (SUPERPOWERS, None, {NEW, FOLD, TEST, "README.md"}),
        (SUPERPOWERS, "1", {NEW, FOLD, TEST}),
        (SUPERPOWERS, "Task 2", {"README.md"}),
        (SUPERPOWERS, "2", {"README.md"}),
        (f"````markdown\n{SUPERPOWERS}````\n", "2", {"README.md"}),
        (SPEC_KIT, None, {NEW, TEST, FOLD}),
        (SPEC_KIT, "2", {TEST, FOLD}),
        (SPEC_KIT, "T002", {NEW}),
        (SPEC_KIT, "us1", {TEST}),
        (KIRO, None, {NEW, FOLD, "README.md"}),
        (KIRO, "2", {FOLD}),
        (KIRO, "2.1", {FOLD}),
        (GSD, None, {FOLD, TEST, NEW}),
        (GSD, "2", {TEST}),
        (f"We need to change `{FOLD}`.\n\nThe sum in `{TOTAL}` must be rounded.", None, {FOLD, TOTAL}),
        (f"## Zu ändernde Dateien\n- `{FOLD}`\n- `docs/new page.adoc`", None, {FOLD, "docs/new page.adoc"}),
        ("## Dev Notes\n### Testing\nTests go in `tests/test_new.py`.", None, {"tests/test_new.py"}),
        (f"**Files:** Create `{NEW}`; test `{TEST}`", None, {NEW, TEST}),
        ("## Files\n- `.gitignore`: added `dist/`, `.env`", None, {".gitignore"}),
        (f"## Files\n- `{FOLD}` - NextAuth.js\n- Create: `{NEW}` - Fuse.js", None, {FOLD, NEW}),
        ("## Files\nAll in `search/`:\n```\nshop/search/\n  accents.py  # add GET /web/app\n```", None, {NEW}),
        (GSD.replace("\n", "\r"), None, {FOLD, TEST, NEW}),
        (BMAD, None, {FOLD, NEW, TEST}),
        (CURSOR, None, {FOLD, "README.md", NEW, TEST}),
        (CURSOR, "docs", {"README.md"}),
        (TASK, None, {TEST, FOLD, "web/**/*.tsx"}),
        (TASK, "1", {TEST, FOLD}),
        (f"### Задача 1: Поиск\n- Изменить: `{FOLD}`\n### Задача 2: Итог\n- Изменить: `{TOTAL}`\n", "1", {FOLD}),
        (f"| Step | File | Change |\n|-|-|-|\n| Step 1 | `{FOLD}` | a |\n| Step 2 | `{TOTAL}` | b |\n", "2", {TOTAL}),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_formats(text, step, expected):
    assert taken(text, step) == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (f"In `{FOLD}`, call `{TOTAL}`", {FOLD}),
        (f"Move `fold()` from `{FOLD}` to `{NEW}`", {FOLD, NEW}),
        (f"Rename `{FOLD}` → `{NEW}`", {FOLD, NEW}),
        (f"Add a flag to `{FOLD}` and its test to `{TEST}`", {FOLD, TEST}),
        (f"Read `{TOTAL}`, then change `{FOLD}`", {FOLD}),
        (f"Review `{FOLD}` and fix its loop", {FOLD}),
        (f"Run the steps from `{TOTAL}` and document the results", set()),
        (f"Add a cache with the singleton pattern in {FOLD}", {FOLD}),
        (f"Add a cache using the pattern in {FOLD}", set()),
        ("Create `/sensor/src/README.md` and update `/home/a/x/README.md`", {"sensor/src/README.md", "README.md"}),
        (f"Modify `{FOLD}` (for `/web/app`), `{TOTAL}` (the sum)", {FOLD, TOTAL}),
        (f"No modificar `{TOTAL}`. Não modificar `{INDEX}`. Ne pas modifier `{TEST}`. Не изменить `{FOLD}`", set()),
        (f"Copy the sum from `{TOTAL}` to `{FOLD}`", {FOLD}),
        (f"Integration test of a search: type a word, verify the hits in {TEST}", {TEST}),
        ("Update the docs README.md", {"docs/README.md"}),
        (f"Change `{FOLD}` and deploy `shop/dist/`", {FOLD}),
        (f"Set the build to include `shop/html/*.html` files in `{FOLD}`", {FOLD}),
        (f"Já existem: `{TOTAL}`", set()),
        (f"Start the server (`{INDEX}`)", set()),
        (f"Add a report: list the words with accents in `{FOLD}`", {FOLD}),
        (f"Create and run a check in {TEST}", {TEST}),
        (f"Verify the folding in tests/test_new.py, not in {TEST}", {"tests/test_new.py"}),
        (f"Create `{NEW}` based on `{TOTAL}`", {NEW}),
        (f"Create `{NEW}` that imports the rate defined in `{TOTAL}`", {NEW}),
        (f"Update `{FOLD}` (see `{TOTAL}`)", {FOLD}),
        (f"Update `{FOLD}` without touching `{TOTAL}`", {FOLD}),
        (f"Update `{FOLD}`, but do not touch `{TOTAL}`", {FOLD}),
        (f"Update `{FOLD}` and keep its signature unchanged", {FOLD}),
        (f"Update `{FOLD}`; do not create `{NEW}`", {FOLD}),
        (f"Update `{FOLD}`. `{TOTAL}` stays as it is", {FOLD}),
        (f"Leave `{TOTAL}` alone", set()),
        (f"Add `{NEW}` only later if it is slow", set()),
        (f"Change `{TOTAL}` (deferred to ticket 9)", set()),
        (f"~~Change `{TOTAL}`~~", set()),
        (f"Copy `{TOTAL}` to `{NEW}`", {NEW}),
        ("Add `.env` to `.gitignore`", {".gitignore"}),
        ("Add Chart.js, `response.json()`, `os.path` and `/api/v1/search` support", set()),
        ("Write `~/.shop/config.toml`, `/etc/shop/README.md` and `../other/shop/cart/total.py`", set()),
        ("Update the views in `shop/`", set()),
        ("Delete `shop/cart/`", {"shop/cart/"}),
        ("Create `shop/tax/`", {"shop/tax/"}),
        ("Create `shop/tax/` with `rate.py`. Create `rate.py` in `shop/tax/`", {"shop/tax/rate.py"}),
        ("Update README.md and create `ruff.toml`", {"README.md", "ruff.toml"}),
        ("Update search/util.py and `app/[id]/page.tsx`", {"shop/search/util.py", "web/app/[id]/page.tsx"}),
        ("Create `search/stems.py`", {"shop/search/stems.py"}),
        (f"Update `{TOTAL}` and `util.py`", {TOTAL, "shop/cart/util.py"}),
        (f"Test that it returns only words; and is quick in {TEST} — after T1", {TEST}),
        ("Create a sample project with several kinds (README.md, a.json) and explain `util.py`", set()),
        ("Create `main.py` at the project root", {"main.py"}),
        (f"Update `{FOLD}` to use a table while keeping its results unchanged", {FOLD}),
        (f"Create the module for accents: `{FOLD}` with a table", {FOLD}),
        ("Create `new/search/stems.py`", {"new/search/stems.py"}),
        (f"Modify: `{FOLD}` (no API changes)", {FOLD}),
        (f"Add deferred loading to `{FOLD}`", {FOLD}),
        (f"Replace the call to `{TOTAL}` in `{FOLD}`", {FOLD}),
        ("Update `notes.txt`", set()),
        (f"Timeout in `{FOLD}` anpassen", {FOLD}),
        (f"`{FOLD}`に関数を追加する。`{TOTAL}`を参照", {FOLD}),
    ],
)
def test_wordings_of_a_step(step, expected):
    assert taken(f"## Tasks\n- [ ] {step}\n") == expected


@pytest.mark.parametrize(
    "section",
    [
        "## Out of scope\n### Files to modify\n- `{}`",
        "## Future work\n- [ ] Update `{}`",
        "## Phase 3: Totals (deferred)\n- [ ] Update `{}`",
        "## Files unaffected\n| File | Change |\n|-|-|\n| `{}` | none |",
        "## Files to read\n- `{}`",
        "## Key files\n- `{}`: the total",
        "## Why\nWe once had to change `{}`.",
        "## Verification\n- [ ] Confirm the sum in `{}`",
        "- `{}` (read-only)",
        "- `{}` — already right, no changes needed",
        "- `{}`: the sum. No changes needed.",
        "## Don't\n- Change `{}`",
        "## Not in this PR\n- Update `{}`",
        "### Task 2 (deferred): Sum\n- Modify: `{}`",
        "### Task 2: Sum\n**Status:** skipped\n\n**Files:**\n- Modify: `{}`",
        "## Steps\n- [ ] T2 [DEFERRED] Round the sum in {}",
        "## Steps\n- [ ] 1. Fold\n  - _Leverage: {}, shop/a.py_",
        "## Changes\n### `{}`\nNo changes needed.",
        "\n| Action | File |\n|-|-|\n| Review | `{0}` |\n| Skip | `{0}` |\n| — | `{0}` |",
        "- `{}`: none",
        "## Fuera de alcance\n- Modificar `{}`",
        "## 対象外\n- `{}`を修正",
        "- `{}` (기존 함수 재사용)",
        "## Task\n- **Design doc**: `docs/ideas/new.md`",
        "- Ändere `{0}` nicht\n- Ändere nicht `{0}`",
        "- Reference: `{}`",
        "<!-- - `{}` -->",
        "```python\n{}\n```",
        "## Steps\n- [ ] Update `{0}`\n## Do not touch\n- `{0}`",
    ],
)
def test_what_is_only_read_forbidden_or_put_off_is_not_taken(section):
    assert taken(f"## Files to change\n- `{FOLD}`\n{section.format(TOTAL)}\n") == {FOLD}


def test_only_the_lists_of_changes_count_in_a_design_of_openspec():
    change = "openspec/changes/fold"
    files = [f"{change}/{name}.md" for name in ("proposal", "tasks", "design")]
    assert formats.parts_of(change, files.__contains__) == files
    design = f"## Decisions\nWe could change `{TOTAL}`.\n\n- Update `{INDEX}`\n## File Changes\n- `{FOLD}` (modified)"
    assert taken(design, path=files[-1]) == {FOLD}


def test_each_path_that_is_left_out_has_its_reason_and_line():
    steps = ["Update `util.py`", "Create `Card.tsx`", f"Read `{INDEX}`", f"Never edit `{TOTAL}`", "Work in `shop/`"]
    found = read("".join(f"- [ ] {step}\n" for step in steps))
    assert [(each.path, each.source.line, each.reason) for each in found.left_out] == [
        ("util.py", 1, "it could be shop/search/util.py, shop/cart/util.py"),
        ("Card.tsx", 2, "its folder is not given"),
        (INDEX, 3, "only to be read"),
        (TOTAL, 4, "not to be changed"),
        ("shop/", 5, "a whole folder"),
    ]
    assert found.closed == [INDEX, TOTAL]


def test_a_step_that_does_not_exist_names_those_that_do():
    with pytest.raises(CannotJudge) as error:
        read(SUPERPOWERS, "7")
    assert [(str(each), each.fix) for each in error.value.problems] == [
        ("docs/plans/fold.md: the plan has no step 7", "name one of 1, 2, or leave out --phase")
    ]


@pytest.mark.parametrize(("text", "goal"), [(SUPERPOWERS, "Search ignores accents."), (BMAD, "Story 2.1: Accents")])
def test_goal(text, goal):
    assert goal_of(formats.plan_document("plan.md", text.encode())) == goal


@pytest.mark.parametrize("seed", range(20))
def test_a_garbled_plan_is_read_and_gives_no_path_that_it_does_not_name(seed):
    rng = random.Random(seed)
    lines = "".join((SUPERPOWERS, SPEC_KIT, KIRO, BMAD, CURSOR, TASK)).replace(INDEX, "x").replace("index", "x")
    pieces = rng.sample(lines.split("\n"), 60)
    text = "\n".join(line[rng.choice((0, 0, 0, 3, 9)) :] + rng.choice(("", "", "`", "(", "|", ":")) for line in pieces)
    assert not {INDEX, "shop/", "**", ""} & taken(text)
