"""What the words around a path make of it: a time, a place in the file, a sentence or a practice."""

import pytest

from reading import ALLOWED, read, refusal, scope


@pytest.mark.parametrize(
    "text",
    [
        "\nAdd `b.py` only later if the design calls for it.",
        "\nIn a follow-up, add `b.py`.",
        "\nDeferred to T-9:\n- `b.py`",
        "\n`b.py` erst später anfassen.",
        "### Follow-up\n- `b.py`",
        "- Follow-up: `b.py`",
        "- Next PR: `b.py`",
        "- `b.py`, deferred to ticket 9",
        "- `b.py` — the rounding, deferred to SHOP-9",
        "- `b.py` (postponed until the audit is over)",
        "- `b.py` (in a follow-up PR)",
        "- `b.py` - left for a future release",
        "- `b.py` comes in a separate ticket",
        "- `b.py` (not until the migration has landed)",
        "- `b.py` (not now)",
        "- `b.py` (not in this PR)",
        "- `b.py` (moved to ticket 9)",
        "- `b.py` (vorerst nicht)",
        "- `b.py`\n  - Status: deferred",
        "- `b.py`: on hold",
        "- `b.py` (later, once the API is stable)",
        "- `b.py`. Deferred to ticket 9.",
        "- `b.py`; postponed",
        "- `b.py` (deferred to #9, see `c.md`)",
        "- `b.py` (erst später, falls nötig)",
        "- `b.py` – verschoben auf Ticket 9",
        "- `b.py` (auf SHOP-9 verschoben)",
        "- `b.py` erst nach dem Release",
        "- `b.py` (kommt im nächsten Sprint)",
        "\n| File | When |\n|-|-|\n| `b.py` | deferred to the next milestone |",
    ],
)
def test_a_path_that_is_put_off_is_listed_and_not_allowed(text):
    contract = f"## Allowed files\n- `a/`\n{text}\n"
    assert (scope(contract), "b.py" in str(read(contract).not_enforced)) == ("a/", True)


@pytest.mark.parametrize(
    "entry",
    [
        *("`b.py` (deferred imports)", "`b.py` — used later by the cart", "`b.py` (will be removed later)"),
        *("`b.py` — prepare for future tenants", "`b.py` (later steps depend on it)", "`b.py` now, `c.py` later"),
        *("`b.py` §2 line 7 (the number)", "`b.py` lines 10–20", "`b.py` L12-L30", "`b.py` around line 40"),
        *("`b.py` § Usage", "`b.py` Zeile 7", "`b.py` Abschnitt Aufbau", "`b.py` function `load()`", "line 7 of b.py"),
        *("`b.py` timeout constant", "the helper `b.py`", "The pool (`b.py`) timeout"),
        *("The helpers (`b.py`) only to pass the new flag on", "The pool (`b.py`) — wait longer (30 s) than before"),
        *("`b.py` — follow-up to #12", "`b.py` — separate tasks for each queue", "`b.py` (not yet in git)"),
        "Die Helfer (`b.py`) nur für den neuen Schalter",
    ],
)
def test_words_beside_a_path_leave_it_allowed(entry):
    assert scope(f"## Allowed files\n- `a/`\n- {entry}\n") == "a/ b.py"


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("- `b.py` line 7 and `c.py` §2", "a/ b.py c.py"),
        ("\nThe helpers (`b.py`, `c.py`) only to pass the flag on.", "a/ b.py c.py"),
        ("- The helpers (`b.py`) are another team's", "a/"),
        ("- The helpers (`b.py`) show how it is done", "a/"),
        ("- The helpers (`b.py`) only with approval", "a/"),
        ("- `b.py` line 7 is the cause", "a/"),
    ],
)
def test_a_statement_beside_a_path_is_no_entry(entry, expected):
    assert scope(f"## Allowed files\n- `a/`\n{entry}\n") == expected


@pytest.mark.parametrize(
    ("sentence", "frozen"),
    [
        ("The package `a/b/` stays as it is.", "a/b/"),
        ("Billing is finished. It lives in `a/b/` and nobody needs to look at it.", "a/b/"),
        ("We keep the ledger in `a/b/` and the rates in `a/c.py` stable.", "a/b/ a/c.py"),
        ("You may not rework `a/b/`.", "a/b/"),
        ("Nothing in the package `a/b/` changes.", "a/b/"),
        ("Nobody may touch the ledger in `a/b/`.", "a/b/"),
        ("Das Paket `a/b/` bleibt, wie es ist.", "a/b/"),
        ("Am Paket `a/b/` wird nichts geändert.", "a/b/"),
        ("- Billing is finished. It lives in `a/b/`.", "a/b/"),
        ("The package `a/b/` stays as it is, but `a/c/` is open for work.", "a/b/"),
        ("Leave `a/b/` alone. New migrations go in `a/c/`.", "a/b/"),
        ("- `a/b/`. Its tests are in `a/c/`.", "a/b/"),
        ("The package `a/b/` may be refactored freely.", ""),
        ("The package `a/b/` may change.", ""),
        ("The package `a/b/` is not frozen.", ""),
        ("The ledger in `a/b/` is no longer frozen.", ""),
        ("The package `a/b/` stays as it is while the rest may change.", "a/b/"),
        ("- `a/b/` can be changed only with approval", "a/b/"),
        ("We will not work on `a/b/`.", "a/b/"),
        ("The package `a/b/` is old, but it may be changed.", ""),
        ("Work happens in `a/c/`, and the package `a/b/` stays as it is.", "a/b/"),
        ("The package `a/b/` stays as it is:\nit was audited.", "a/b/"),
        ("Add new code to `a/b/`.", ""),
        ("Das Paket `a/b/` darf erweitert werden.", ""),
        ("For the reasons, see `a/why.md`.", ""),
        ("The reasons are explained in `a/why.md`.", ""),
        ("No new files in `a/b/`.", ""),
    ],
)
def test_a_sentence_under_a_frozen_label(sentence, frozen):
    assert scope(f"{ALLOWED}## Frozen scope\n{sentence}\n").replace("-", "").split()[1:] == frozen.split()


@pytest.mark.parametrize(
    "text",
    [
        *("Forbidden: import shims in `a/b/`", "- **Not allowed:** `print()` calls under `a/b/`"),
        *("Verboten: Import-Shims in `a/b/`", "Prohibited: importing from `a/b/`", "Banned: new files in `a/b/`"),
        *("### Forbidden\n- wildcard imports inside `a/b/`", "Forbidden in `a/b/`: import shims"),
        *("Import shims are forbidden in `a/b/`.", "Nicht erlaubt: Mocks unter `a/b/`"),
        *("Forbidden: adding wrappers to `a/b/`", "Forbidden: any use of eval in `a/b/`"),
        *("Forbidden: tests without assertions in `a/b/`", "Forbidden: dead code in `a/b/`, change the callers"),
    ],
)
@pytest.mark.parametrize("heading", ["## Engineering\n", ""])
def test_a_practice_that_is_banned_in_a_folder_does_not_freeze_it(heading, text):
    contract = f"{ALLOWED}{heading}{text}\n"
    assert (scope(contract), len(read(contract).not_enforced)) == ("a/", 1)


@pytest.mark.parametrize(
    "text",
    [
        *("Forbidden: `a/b/`", "Forbidden: `a/b/`, import shims in `a/c/`", "Forbidden: any change in `a/b/`"),
        *("Forbidden: editing the ledger in `a/b/`", "Forbidden: generated files under `a/b/`"),
        *("Forbidden files: migrations in `a/b/`", "Frozen: the ledger in `a/b/`", "Verboten: alles unter `a/b/`"),
        *("## Forbidden\n- Ledger: `a/b/`", "## Forbidden\n- `a/b/` — the new ledger lives in it"),
    ],
)
def test_a_ban_on_files_freezes_them(text):
    assert scope(f"{ALLOWED}{text}\n") == "a/ -a/b/"


def test_stars_and_a_slash_name_no_file():
    assert [each.text for each in read(f"{ALLOWED}- `**/`\n").not_enforced] == ["`**/`"]
    assert "has no usable path" in refusal("## Allowed files\n- `./**/`\n")[0]
    assert "names no file / write `**`" in refusal(f"{ALLOWED}## Commit contract\n- Exempt from todo: `**/`\n")[0]


@pytest.mark.parametrize(
    "entry",
    [
        *("A new helper, modelled on the tax module (`b.py`)", "Tests for the tax module (`b.py`)"),
        *(
            "Docs about the new rate (`b.py`) only",
            "Tests für das alte Modul (`b.py`)",
            "The tax module (`b.py`) shows how",
        ),
        "Modelled on billing (`b.py`)",
        *("`b.py` needs no change", "`b.py` — no changes required", "`b.py` does not need to be changed"),
        *("`b.py` (keine Änderung nötig)", "`b.py`: keine Änderungen erforderlich", "`b.py` §2 for background"),
        *("`b.py` (background only)", "`b.py` zur Orientierung", "`b.py` — as background reading"),
    ],
)
def test_a_path_that_is_only_named_is_listed_and_not_allowed(entry):
    contract = f"## Allowed files\n- `a/`\n- {entry}\n"
    assert (scope(contract), len(read(contract).not_enforced)) == ("a/", 1)


@pytest.mark.parametrize(
    "entry",
    [
        *("`b.py` for background jobs", "`b.py` (background)", "`b.py` — no change to the API needed"),
        *("`b.py` (no tests needed)", "`b.py` needs a change", "The two small date helpers (`b.py`) only to log"),
    ],
)
def test_a_remark_that_is_like_those_leaves_the_path_allowed(entry):
    assert scope(f"## Allowed files\n- `a/`\n- {entry}\n") == "a/ b.py"


@pytest.mark.parametrize(
    "text",
    [
        *("Verboten: Anpassungen in", "Verboten: Eingriffe in", "Forbidden: commits in", "Forbidden: tinkering in"),
        *("Verboten: weitere Änderungen in", "Forbidden: add or edit files in", "Forbidden: new commits in"),
        *("Tabu: Arbeiten in", "Forbidden: the import code in"),
    ],
)
def test_a_ban_that_names_no_practice_freezes_the_folder(text):
    assert scope(f"{ALLOWED}## Rules\n- {text} `a/b/`\n") == "a/ -a/b/"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(("Forbidden: import shims (`a/`)", "a/"), ("Tabu: Shims in `a/`", "a/")),
        *(("Forbidden: breaking changes in `a/`", "a/"), ("Forbidden: the wrappers (`a/b/`)", "a/ -a/b/")),
        *(("Forbidden: mocks (`a/mocks/`)", "a/ -a/mocks/"), ("Forbidden: new ledger (`a/b/`)", "a/ -a/b/")),
        ("Tabu: `a/b/`", "a/ -a/b/"),
    ],
)
def test_a_practice_is_told_from_a_name_of_files(text, expected):
    assert scope(f"{ALLOWED}## Rules\n- {text}\n") == expected


@pytest.mark.parametrize(
    "sentence",
    [
        *("This task is only about `a/c/`.", "The focus is on `a/c/`.", "We only work in `a/c/`."),
        *("Es geht nur um `a/c/`.", "Die Aufgabe betrifft nur `a/c/`.", "These files are used by `a/c.py`."),
        *("It is called from the module `a/c.py`.", "Sie werden von `a/c.py` importiert.", "`a/c.py` imports it."),
        *("The public API of `a/c.py` stays as it is.", "Die Schnittstelle von `a/c.py` bleibt unverändert."),
        *("The package `a/b/` stays as it is, because `a/c.py` imports it.", "Keep it, as `a/c.py` needs it."),
        *("Das Paket `a/b/` bleibt, weil `a/c.py` es braucht.", "We keep `a/b/` as is and only fix `a/c.py`."),
        *("`a/c/` was frozen, but may change now", "- `a/c/` war eingefroren, darf aber jetzt geändert werden"),
        "No retries in `a/c/`.",
    ],
)
def test_a_path_beside_the_freeze_stays_open(sentence):
    assert set(scope(f"{ALLOWED}## Frozen scope\n- `a/b/`\n\n{sentence}\n").split()) == {"a/", "-a/b/"}


@pytest.mark.parametrize(
    "sentence",
    [
        *("This task is not about `a/b/`.", "For this task `a/b/` stays as it is.", "- Frozen since May: `a/b/`"),
        *("Since the audit `a/b/` is frozen.", "`a/b/` is used by `a/c.py`.", "- Public API: `a/b/`"),
        *("`a/b/` was frozen, but may change after the audit.", "`a/b/` was frozen, but the rest may change."),
        *("Because `a/c.py` imports it, `a/b/` stays as it is.", "- The public API (`a/b/`)"),
    ],
)
def test_a_sentence_that_is_like_those_still_freezes(sentence):
    assert scope(f"{ALLOWED}## Frozen scope\n{sentence}\n") == "a/ -a/b/"
