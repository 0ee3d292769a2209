"""Whole contracts: what they compile to, and what is refused."""

import pytest

from activemd.policy.errors import CannotJudge

from reading import ALLOWED, PHASES, read, read_with_scope, scope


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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Status: Phase 2 in progress\n{PHASES}", "b/"),
        (f"Current phase: Phase 1 ✅ → Phase 2\n{PHASES}", "b/"),
        (f"Current phase: 1 done, 2 active\n{PHASES}", "b/"),
        (f"~~Current phase: 1~~\n\nCurrent phase: ~~1~~ 2\n{PHASES}### Ab Phase 3\n- `c/`\n", "b/"),
        ("Aktuelle Phase: 2\n## Erlaubte Dateien\n### 1. Phase\n- `a/`\n### 2. Phase: Fix\n- `b/`\n", "b/"),
        (f"Current phase: 2\n{PHASES}- Phase 1 plus `c/`\n", "b/ c/ a/"),
        (f"Current phase: 2\n{PHASES}## Frozen\n- Phase 1 (done): `b/x/`\n- `b/y/` (phase 1 only)\n", "b/ -b/x/"),
        (f"Current phase: 2\n{PHASES.replace('a/', 'b/x/')}\nRead-only: `b/x/`\n", "b/ -b/x/"),
        ("## Allowed files (all else is read-only)\n- `a/`\n", "a/"),
        (f"{ALLOWED}## Logo\n![](data:image/png;base64,{'A' * 100_001})\n", "a/"),
    ],
    ids=lambda text: text[:30],
)
def test_wording_in_whole_documents(text, expected):
    assert scope(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- `b/*.py` except the generated ones", "without naming a path"),
        ("- `b/` except `c.py` and the generated code", "without naming a path"),
        ("## Frozen\n- `../b/`", "write `b`"),
        ("## Frozen\n- `/home/zoë/shop/db/`", "lies outside the repository"),
        ("<<<<<<< HEAD\n- `b/`\n=======\n- `c/`\n>>>>>>> main", "a merge conflict is not resolved"),
        ("## Commit contract\n- Max files:", "write a whole number"),
        ("## Current phase\nDone (phase 1), now phase 2\n" + PHASES, "names several phases"),
        ("x" * 100_001, "limit of 100,000 characters"),
        ("x\n" * 20_000, "limit of 20,000 lines"),
        ("".join(f"### From phase {n}\n- `b{n}/`\n" for n in range(1, 202)), "limit of 20,000 patterns"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals(text, expected):
    with pytest.raises(CannotJudge) as caught:
        read(f"{ALLOWED}{text}\n")
    assert [expected in f"{problem.message} {problem.fix}" for problem in caught.value.problems] == [True]


@pytest.mark.parametrize(
    ("line", "targets"),
    [
        ("Contract: `tasks/T12.md`", ("tasks/T12.md", "docs/tasks/T12.md")),
        ("- **Vertrag:** [T12](../plans/T12.md)", ("plans/T12.md", "docs/plans/T12.md")),
    ],
)
def test_a_pointer(line, targets):
    assert read(f"# ACTIVE\n\n{line}\n").targets == targets


def test_goal_and_next_step():
    contract = read_with_scope(
        "## Gesamtziel\nÄpfel\nfinden.\n\n**Nächster Schritt:** x\n## Next step\n- [x] a\n- [ ] b\n"
    )
    assert (contract.goal.startswith("Äpfel finden."), contract.next_step.text) == (True, "b")
