"""The rows of status logs and decision logs."""

from activemd.policy.edit.log_order import newest_row

from reading import read_with_scope


def test_log_rows_ignore_their_layout():
    tight = "## Status-Log\n|Datum|Gebaut|Restschuld|\n|-|-|-|\n|2026-03-02|a \\| b|keine|\n|2026-03-01|c|Umlaute|"
    wide = tight.replace("|c|", "|  c  |").replace("keine|\n", "keine|\n\n").replace("\n", "\r\n")
    for text in (tight, wide):
        (log,) = read_with_scope(text).logs
        assert [(row.cells, row.debt) for row in log.rows] == [
            (("2026-03-02", "a | b", "keine"), ""),
            (("2026-03-01", "c", "Umlaute"), "Umlaute"),
        ]
        assert newest_row(log) == log.rows[0]


def test_logs_as_lists():
    status, decisions = read_with_scope(
        "## Status log\nNewest last.\n- 03-01: a. Debt: b\n- c\n## Decision log\n1. d\n   e\n"
    ).logs
    assert [(row.cells, row.debt) for row in status.rows] == [(("03-01: a. Debt: b",), "b"), (("c",), "")]
    assert (newest_row(status).cells, decisions.kind, decisions.rows[0].cells) == (("c",), "decision", ("d e",))


def test_a_long_log():
    rows = "".join(f"| 2026-03-02 | Zeile {number} |\n" for number in range(10_000))
    (log,) = read_with_scope(f"## Status log\n| Date | Built |\n|-|-|\n{rows}").logs
    assert (len(log.rows), log.rows[-1].cells[1], log.rows[-1].line) == (10_000, "Zeile 9999", 10_005)
