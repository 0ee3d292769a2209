"""Sees from the diff alone that a commit only added rows to the log.

Otherwise an audit would read a log that grows with every commit again each time, which takes quadratic time.
"""

from __future__ import annotations

import re

from activemd.policy.change import FileChange
from activemd.policy.contract import Contract
from activemd.policy.rule_lines import rule_lines

# No comment, strike-through or odd line end, which could reach past the row.
_PLAIN_ROW = re.compile(r"\|(?:(?!<!--|~~)[^\r\n])*")


def last_log_rows(contract: Contract) -> range | None:
    """The lines of the last log's rows. None unless it is a table with no rule below it, whose line would move."""
    log = max(contract.logs, key=lambda each: each.source.line, default=None)
    if log is None or not log.columns or not log.rows:
        return None
    rows = range(log.rows[0].line, log.rows[-1].line + 1)
    last_rule = max((source.line for source in rule_lines(contract).values() if source), default=0)
    return rows if len(rows) == len(log.rows) and last_rule < rows.start else None


def rows_after(rows: range, file: FileChange) -> range | None:
    """The lines of the rows after the change, or None if it does anything but add rows among them."""
    if not (file.old and file.new and file.new.is_file and file.old.is_file) or file.diff.removed_text:
        return None
    added = file.diff.added
    after = range(rows.start, rows.stop + len(added))
    only_rows = len(added) == file.diff.size and all(n in after and _PLAIN_ROW.fullmatch(text) for n, text in added)
    return after if added and only_rows else None
