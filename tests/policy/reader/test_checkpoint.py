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
