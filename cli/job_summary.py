"""Describes an audited range for the job summary of GitHub Actions."""

from __future__ import annotations

import os
from collections.abc import Collection

from activemd.cli import output
from activemd.engine.report import Report
from activemd.engine.repository import Repository


def block(repository: Repository, report: Report, rules: Collection[str], wanted: str | None) -> list[str]:
    """The report's block for the audited range, as Markdown. It is empty if no summary is written, or on a failure.

    A run without `scope` and `frozen` gets none, since it cannot say which files were allowed.
    """
    is_written = output.chosen_format(wanted) == "github" and os.environ.get("GITHUB_STEP_SUMMARY")
    if not (is_written and report.audited and "scope" in rules and "frozen" in rules):
        return []
    try:
        from activemd.cli.formats import branches_markdown
        from activemd.engine.overview import branches

        return list(branches_markdown.block(branches.of_audit(repository, report.audited, report)))
    except Exception as error:
        # The verdict is known, and a description of it must not change it.
        report.note([f"the job summary lacks the description of the range: {error}"])
        return []
