"""Adding a row to the status log in each form that it may have."""

import pytest

from activemd.policy.edit.log import add_log_row

from edit_support import edits

ROW = {"date": "2026-03-02", "built": "ä|b\nc", "tests": "3/4", "debt": ""}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## Status log\n| Date | Built | Tests | Debt |\n|-|-|-|-|", "{}\n| 2026-03-02 | ä\\|b c | 3/4 | — |"),
        (
            "## Status-Log\n| Was | Datum |\n|-|-|\n| b | 01.03.2026 |\n| a | 28.02.2026 |\n",
            "## Status-Log\n| Was | Datum |\n|-|-|\n| ä\\|b c; tests: 3/4 | 02.03.2026 |\n"
            "| b | 01.03.2026 |\n| a | 28.02.2026 |\n",
        ),
        ("## Status log\n* 2026-03-01: a\n", "{}* 2026-03-02: ä|b c; Tests: 3/4\n"),
        (
            "## Gesamtziel\nx\n",
            "{}\n## Status-Log\n| Datum | Gebaut | Tests | Restschuld |\n|---|---|---|---|\n"
            "| 2026-03-02 | ä\\|b c | 3/4 | — |\n",
        ),
    ],
)
def test_add_log_row(before, after):
    edits(add_log_row, before, after.format(before), ROW)
