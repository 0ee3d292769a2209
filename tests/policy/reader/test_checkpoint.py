import pytest

from activemd.policy.reader.checkpoint import read_checkpoint


def read(text):
    return read_checkpoint("SESSION_CHECKPOINT.md", text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "| Field | Value |\n|-|-|\n| `branch` | `fix/ä` (pushed) |\n| updated | 2026-03-02 |\n| deploy | — |\n"
        "| **next_action** | Fold ß |\n",
        "| branch | fix/ä |\n|-|-|\n| updated | 2026-03-02 |\n| next_action | Fold ß |\n",
        "| Branch | Updated | Next step |\n|-|-|-|\n| fix/ä | 2026-03-02 | Fold ß |\n",
        "# Stand\n\n**Branch:** fix/ä — pushed\n**Stand:** 02.03.2026\n**Nächster Schritt:** Fold ß\n",
        "# Checkpoint 2026-03-02\n## Branch\nfix/ä\n## Exact next action\n- [x] Measure\n- [ ] Fold ß\n",
        "---\nbranch: fix/ä\nupdated: 2026-03-02 # today\nnext_action: >\n  Fold\n  ß\n---\n",
        "- Date: 2025-01-01\n- Last updated: Mar 2, 2026\n- Branch: fix/ä\n- Next: Fold ß\n"
        "## Archive\n- Next step: x\n",
        "```\nbranch: fix/ä\nupdated: 2026-03-02\nnext_action: Fold ß\n```\n",
    ],
)
def test_forms(text):
    found = read(text)
    assert (found.branch, f"{found.updated.time:%F}", found.updated.bare_date) == ("fix/ä", "2026-03-02", True)
    assert (found.fields["next_action"].text, "deploy" in found.fields, found.problems) == ("Fold ß", False, ())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("updated: 2026-10-18T14:00:05.123Z", "2026-10-18T14:00:05+00:00"),
        ("updated: 2026-10-18T14:00-05:00", "2026-10-18T14:00:00-05:00"),
        ("updated: 2026-10-18 14:00 +0530 (after gate 2)", "2026-10-18T14:00:00+05:30"),
        ("updated: 2026-10-18 14:00 - 3 tests left", "2026-10-18T14:00:00"),
        ("updated_at_utc: 2026-10-18 14:00", "2026-10-18T14:00:00+00:00"),
        ("Stand: 18.10.2026, 14:00 Uhr MESZ", "2026-10-18T14:00:00+02:00"),
        ("Stand: 3. März 2026", "2026-03-03T00:00:00"),
        ("Date: Sunday, October 18th, 2026 at 2:05 PM UTC+2", "2026-10-18T14:05:00+02:00"),
        ("Date: 18/10/2026", "2026-10-18T00:00:00"),
        ("Date: 10/18/2026", "2026-10-18T00:00:00"),
        ("updated: Sun Oct 18 14:00:00 UTC 2026", "2026-10-18T14:00:00+00:00"),
    ],
)
def test_dates(line, expected):
    assert read(line).updated.time.isoformat() == expected


@pytest.mark.parametrize(
    ("value", "cause"), [("03/04/2026", "is ambiguous"), ("2026-02-30", "is no day"), ("gestern", "holds no date")]
)
def test_a_date_that_cannot_be_trusted(value, cause):
    found = read(f"# Checkpoint\nupdated: {value}\n")
    assert (found.updated, [(cause in each.message, each.source.line) for each in found.problems]) == (
        None,
        [(True, 2)],
    )


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("Waiting for the user to pick a name", "waiting"),
        ("Auf Freigabe warten", "waiting"),
        ("Nothing left.", "finished"),
        ("None — all merged", "finished"),
        ("keep debugging when there is time", "vague"),
        ("Continue", "vague"),
        ("Make the pool wait for user input", ""),
        ("Wait for CI, then tag", ""),
        ("Done with a.py; next fix b.py", ""),
    ],
)
def test_what_the_next_action_says(action, expected):
    found = read(f"Next step: {action}")
    assert "".join(name for name in ("waiting", "finished", "vague") if getattr(found, name)) == expected


@pytest.mark.parametrize("value", ["—", "n/a", "none", "<branch>", "detached HEAD", "not created yet"])
def test_no_branch(value):
    assert read(f"Branch: {value}").branch is None


@pytest.mark.parametrize(
    "text",
    [
        "_Last updated 2026-03-02 by Zoë_\n\nAls Nächstes: ship\n",
        "## Session 2026-03-01\nNext step: plan\n## Session 2026-03-02\nNext step: ship\n",
        "~~Updated: 2026-03-01~~\n\n- Updated: 2026-03-02 · Next step: ship\n",
    ],
)
def test_the_state_in_force(text):
    found = read_checkpoint("C.md", text.encode())
    assert (found.updated.time.day, found.fields["next_action"].text) == (2, "ship")


@pytest.mark.parametrize(
    "text",
    [
        *("Last activity: 2026-03-02 — plan written", "**Last session:** 2026-03-02", "Letzte Sitzung: 02.03.2026"),
        *("Zuletzt bearbeitet am 02.03.2026", "Generated: Mar 2, 2026", "- Last worked on: 2026-03-02"),
        *("## Last session\n2026-03-02: fixed 3 bugs", "## Last session (2026-03-02)\n- fixed 3 bugs"),
        *("---\nlast_activity: 2026-03-02\n---", "| Field | Value |\n|-|-|\n| Last checkpoint | 2026-03-02 |"),
        "> **Live notes** · Last Updated: 2026-03-02 · Newest only.",
        *("Live notes | **Last updated:** 2026-03-02", "Live notes (last updated 2026-03-02)"),
        *("Kept by hand. Updated: 2026-03-02.", "_Notizen — Stand: 02.03.2026_", "## State (as of 2026-03-02)"),
        *("Branch: main · Last activity: 2026-03-02", "- Owner: Zoë, updated: 2026-03-02"),
        *("Date: 2026-03-02\nLast updated: End of round 3", "Last updated: End of round 3\nDate: 2026-03-02"),
        *("Last updated: today\nLast session: 2026-03-02", "Last session: 2026-01-01\nDate: 2026-03-02"),
        "Notes, updated: 2026-01-01\n\nDate: 2026-03-02",
        *("*Last updated March 2, 2026*", "Notes (last updated Monday, Mar 2nd, 2026)", "Stand Montag, 02.03.2026"),
        *("Last session: 2026-01-01\nLast activity: 2026-03-02", "Last activity: 2026-03-02\nLast session: 2026-01-01"),
        "Last modified: 2026-01-01\nLast updated: 2026-03-02",
        "## Last session\n2026-01-01\n## Last activity\n2026-03-02",
        "Date: 2026-03-02\n## Release\nDate: 2026-06-01",
        "| Feld | Beschreibung | Stand |\n|-|-|-|\n| updated | letzte Pflege | 2026-03-02 |",
        "| Field | Description | Status |\n|-|-|-|\n| updated | 2026-03-02 | ok |",
        "| Feld | Zweck | Wert |\n|-|-|-|\n| updated | letzte Pflege | 2026-03-02 |",
        "| Field | Description | Current value |\n|-|-|-|\n| updated | such as 2020-01-01 | 2026-03-02 |",
        "| # | Field | Meaning | Now |\n|-|-|-|-|\n| 1 | updated | last edit | 2026-03-02 |",
        "| Field | Value | Purpose |\n|-|-|-|\n| updated | 2026-03-02 | last edit |",
    ],
)
def test_the_date_is_found(text):
    found = read(text if text.startswith("---") else f"# State\n\n{text}\n")
    assert (found.updated and f"{found.updated.time:%F}", found.problems) == ("2026-03-02", ())


@pytest.mark.parametrize("line", ["Last session: 2026-01-01", "Last updated: after round 3"])
def test_a_date_in_the_title_counts_before_a_vague_or_missing_one(line):
    found = read(f"# State 2026-03-02\n\n{line}\n")
    assert (found.updated.time.day, found.problems) == (2, ())


@pytest.mark.parametrize(
    "text",
    [
        *("## Last session\nFixed 3 bugs.", "The footer says `· Updated: 2020-01-01`.", "Created: 2020-01-01"),
        *("## Archive\nNotes · Updated: 2020-01-01", "Notes · ~~Updated: 2020-01-01~~", "- Updated 3 files"),
    ],
)
def test_what_is_not_the_date(text):
    found = read(f"# State\n\n{text}\n")
    assert (found.updated, found.problems) == (None, ())


@pytest.mark.parametrize(
    "label",
    [
        *("## Next Priority Actions\n1.", "## Open items for next session\n-", "## 4. Recommended next moves\n-"),
        *("## In progress / next\n-", "**Up next:**", "## 🎯 What to do next (in order)\n-", "Notes · Next action:"),
        *("## Offene Punkte für die nächste Sitzung\n-", "Empfohlene nächste Schritte:", "## Start here\n"),
        "Next priorities: plan\n\nNext step:",
    ],
)
def test_the_next_action_is_found(label):
    assert read(f"# State\n\n{label} ship\n").fields["next_action"].text == "ship"
