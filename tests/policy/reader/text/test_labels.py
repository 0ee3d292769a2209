"""The labels that open a list."""

import pytest

from reading import scope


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
