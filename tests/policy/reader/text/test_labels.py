"""The labels that open a list."""

import pytest

from reading import read, scope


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
    "label",
    [
        *("## Modify", "Touch:", "- **Edit:**", "Target files:", "## 5. Exclusive write scope", "## Affected files"),
        *("## Create / modify", "**Files impacted**", "## Write access", "Owns:", "## Scope\n### To change"),
        *("## Ändern", "Zieldateien:", "## Betroffene Dateien", "## Zu ändernde Dateien"),
    ],
)
def test_a_loose_label_counts_only_where_no_surer_one_does(label):
    text = f"# Task\n\n{label}\n  - `shop/`\n"
    assert (scope(text), scope(f"{text}\n## Allowed files\n- `a/`\n")) == ("shop/", "a/")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## New files\n- `a/`\n## Modify\n- `b/`\n## Do not modify\n- `c/`", "a/ b/ -c/"),
        ("Files:\n- `a/`\n\nCreate:\n- `b/`", "a/ b/"),
        ("Touch: `a/`, `b/`\nDon't touch: `c/`", "a/ b/ -c/"),
        ("---\ntarget_files: [a/, b/]\n---", "a/ b/"),
        ("**Files:**\n- Modify: `a/`\n  - `helper` is new\n- Test: `b/`", "a/ b/"),
        ("## Modify\n- `a/`\n## Target files (for reference)\n- `b/`\n## Target\n`c/`", "a/"),
        ("Current phase: Pool\n## Pool\nTouch:\n- `a/`\n## Tax\nTouch:\n- `b/`", "a/"),
        ("Current phase: Create\n## Create\nAllowed files: `a/`\n## Update\nAllowed files: `b/`", "a/"),
    ],
)
def test_loose_labels_among_others(text, expected):
    assert scope(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(("Avoid: `a/b.py`", "a/ -a/b.py"), ("## Avoid\n- `a/b/`", "a/ -a/b/"), ("Meiden: `a/b/`", "a/ -a/b/")),
        *(("Skip: `a/b/`", "a/"), ("Keep: `a/b/`", "a/"), ("## Avoid\n- `a/b/`\n- long functions in `a/c/`", "a/")),
    ],
)
def test_paths_to_avoid_are_frozen_or_listed(text, expected):
    contract = f"Touch: `a/`\n{text}\n"
    assert (scope(contract), bool(read(contract).not_enforced)) == (expected, expected == "a/")


@pytest.mark.parametrize(
    "text",
    [
        *("## Scope\nTouch: `a/`\nAvoid: `a/b.py`", "## Scope\n- Touch: `a/`\n- Avoid: `a/b.py`"),
        *("## Files\n- Touch: `a/`\n- Avoid:\n  - `a/b.py`", "## Allowed files\n- `a/`\n### Avoid\n- `a/b.py`"),
        *("Touch: `a/`. Avoid: `a/b.py`", "Touch: `a/`; avoid: `a/b.py`"),
    ],
)
def test_paths_to_avoid_are_frozen_inside_an_allowed_list(text):
    assert scope(f"{text}\n") == "a/ -a/b.py"


@pytest.mark.parametrize(("label", "expected"), [("Skip", "a/"), ("Auslassen", "a/"), ("Skip links", "a/ b.py")])
def test_a_path_to_skip_is_not_allowed(label, expected):
    assert scope(f"## Allowed files\n- `a/`\n- {label}: `b.py`\n") == expected
