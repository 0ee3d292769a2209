"""Ways to write an entry. No wording may widen the scope or drop a rule unseen."""

import pytest

from reading import ALLOWED, read, scope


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


def test_what_yields_no_path_is_listed():
    text = "## Allowed files\n- `a/`\n- the tests\n## Frozen\n- public APIs\n## Commit contract\n- Note: be brief\n"
    found = [(remark.text, remark.source.line) for remark in read(text).not_enforced]
    assert found == [("the tests", 3), ("public APIs", 5), ("Note: be brief", 7)]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("- `a/` bis auf `a/b/`\n- `c/` (`c/d/` ausgenommen)", "a/ c/ !a/b/ !c/d/"),
        ("- `a/` excl. `a/b/`\n- `c/` — Exceptions: `c/d/`", "a/ c/ !a/b/ !c/d/"),
        ("- `a/*.py` except `b.py`", "a/*.py !a/**/b.py"),
        ("- `a/` except:\n  - `a/b.py`\n  - `a/c/`", "a/ !a/b.py !a/c/"),
        ("- `a/`\n  - not `b.py`", "a/ !b.py !a/**/b.py"),
        ("- `a/` (do not touch `b.py`)", "a/ -b.py -a/**/b.py"),
        ("- Everything except `a/`", "** !a/"),
        ("- `a/` (`b.py` only)\n- `c/`: `d.py`, `e.py`\n- `f/` (e.g. `g.py`)", "a/b.py c/d.py c/e.py f/"),
        ("- rename `a.py` to `b.py`\n- move `c.py` into `d/`", "a.py b.py c.py d/"),
        ("- `a/`\n- `b/` (proposed)\n- `c/`?\n- `d/`: no\n- `e/` (if approved)\n- `f/` (approved)", "a/ f/"),
        ("- `a/`\n- `b/` (next phase)\n- ~`c/`~\n- `d/a.py` (or b.py)", "a/ d/a.py"),
        ("- `a/` unit tests\n- `b/` is ours\n- add a flag to `c.py`", "a/ c.py"),
        ("- src, tests, docs\n- `a.py b.py`\n- `c/<x|y>.svg`", "src tests docs a.py b.py c/{x,y}.svg"),
        ("- Settings: `a.py`\n- Log: `b/`\n- Notes: `c.md`", "a.py b/"),
        ("Changes are limited to `a/`.", "a/"),
        ("In dieser Phase dürfen nur `a/` und `b/` geändert werden.", "a/ b/"),
        ("- `a/`\n\nStay out of `a/b/`.\n### Notes\n- Do not modify `a/c/`.", "a/ -a/b/ -a/c/"),
        ("| Path | Access |\n|-|-|\n| `a/` | RW |\n| `b/` | RO |\n| `c/` | ❌ |", "a/ -b/ -c/"),
        ("| Path | Except | Note |\n|-|-|-|\n| `a/` | `a/b/` | |\n| `c/` | — | only `c/d.py` |", "a/ c/d.py !a/b/"),
        ("```\n# Allowed\na/\n# Do not touch\na/b/\n```", "a/ -a/b/"),
        ('```\n["a/", "b/"]\n```\n```\ngit diff -- c/\n```', "a/ b/"),
        ("```yaml\nallowed_paths:\n  - path: a/\n  - path: b/\n    mode: read-only\n```", "a/ -b/"),
        ("None while the review runs.", ""),
        ("No files may be changed.", ""),
    ],
)
def test_allowed_entries(entries, expected):
    assert scope(f"## Allowed files\n{entries}\n") == expected


@pytest.mark.parametrize(
    ("text", "frozen"),
    [
        ("## Frozen\n- Public API: `a/b.py`\n- DB (`a/c/`), queue (`a/d/`)", "a/b.py a/c/ a/d/"),
        ("## Frozen\n- Settings: `a/b.py`\n- Examples: `a/c/`\n### Done\n- `a/d/`", "a/b.py a/c/ a/d/"),
        ("## Frozen\n- neither `a/b/` nor `a/c/`\n- `a/d/` and the generated `a/e.py`", "a/b/ a/c/ a/d/ a/e.py"),
        ("## Frozen\n- `a/b/`, input/output files\n- `a/c/` — use `a/d.py`", "a/b/ a/c/"),
        ("## Frozen\n- `a/b/` (shipped)\n  - `c.sql` above all", "a/b/"),
        ("## Frozen\n- `a/b/` (phase 1)\n- `a/c/` (seit Phase 2)", "a/b/ a/c/"),
        ("## Frozen\n- `../lib/` (another repository)\n- `/a/b/`", "a/b/"),
        ("## Frozen components\n- `a/b/`\n## Eingefrorener Scope (abgeschlossen)\n- `a/c/`", "a/b/ a/c/"),
        ("## Excluded\n- `a/b/`\n## Files to avoid\n- `a/c/`", "a/b/ a/c/"),
        ("## Out of scope\n- The retry logic in `a/b.py`\n- `a/c.py`", "a/c.py"),
        ("## Gate order\n1. unit: `pytest`\n\n**Frozen:** `a/b/`", "a/b/"),
        ("## Rules\n- Keep `a/b/` untouched\n\n~~Frozen: `a/c/`~~", "a/b/"),
    ],
)
def test_frozen_entries(text, frozen):
    assert sorted(scope(f"{ALLOWED}{text}\n").replace("-", "").split()[1:]) == frozen.split()


@pytest.mark.parametrize(
    "text",
    [
        "## Forbidden imports\n- `a/b/`",
        "## Frozen\n- `a/b/` including `c.py`",
        "## Rules\nIf the build fails, do not touch `a/b/`.",
        "## Commits\n- Title: `<ticket>: <summary>`",
    ],
)
def test_what_looks_like_a_rule_is_listed(text):
    assert len(read(f"{ALLOWED}{text}\n").not_enforced) == 1
