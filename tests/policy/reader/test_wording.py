"""The words around a path, a phase or a setting: none may widen the scope or drop a rule unseen."""

import pytest

from activemd.policy.errors import CannotJudge
from activemd.policy.focus import focus
from activemd.policy.reader.contract import read_contract

ALLOWED = "## Allowed files\n- `a/`\n\n"
PHASES = "## Allowed files\n### Phase 1\n- `a/`\n### Phase 2\n- `b/`\n"


def read(text):
    return read_contract("docs/ACTIVE.md", text.encode())


def scope(text):
    found = focus(read(text), None).scope
    allowed = [pattern for paths in found.allowed for pattern in paths.patterns()]
    return " ".join(allowed + [f"-{pattern}" for paths in found.frozen for pattern in paths.patterns()])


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
def test_whole_documents(text, expected):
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
    ("line", "expected"),
    [
        ("Max files: 3; max lines: 40", {"max_files": 3, "max_lines": 40}),
        ("Max files: ~~5~~ 7\n- ~~Max lines: 5~~", {"max_files": 7, "max_lines": None}),
        ("Title: `{type}: {summary}`", {"title": "<type>: <summary>"}),
        ("Required trailers: `Refs: <ticket>`", {"required_trailers": ("Refs",)}),
        ("Branches: all except main", {"branches": ("!main",)}),
        ("Override: `User-OK: <reason>`", {"override": "human"}),
    ],
)
def test_settings(line, expected):
    settings = read(f"{ALLOWED}## Commit contract\n- {line}\n").settings
    assert {name: getattr(settings, name) for name in expected} == expected


def test_a_gate_has_all_of_its_commands_and_no_description():
    text = "## Gates\n- lint: `ruff` and `mypy .`\n\n| Gate | Proof |\n|-|-|\n| G1 | `unit` tests that cover it |\n"
    assert [gate.command for gate in read(ALLOWED + text).gates] == ["ruff && mypy .", ""]
