"""Judge what is staged, by the contract in the last commit.

Without a message, the title and the overrides are not judged. As a plain commit-msg hook:

  activemd check --message-file "$1"
"""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from activemd.cli import output
from activemd.cli.arguments import add_contract, add_format, add_rules, open_repository
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.policy.agent import agent_variable
from activemd.policy.rules import RULES
from activemd.repo import changes, history, refs

if TYPE_CHECKING:
    import argparse


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--message-file", metavar="FILE", help="the commit message")
    add_rules(parser)
    add_contract(parser)
    add_format(parser)


def usual_arguments(words: Sequence[str]) -> dict[str, object] | None:
    is_usual = len(words) == 2 and words[0] == "--message-file" and not words[1].startswith("-")
    return {"message_file": words[1]} if is_usual else None


def run(args: argparse.Namespace) -> int:
    with open_repository(args, cached=True) as repository:
        report, lines = check_staged(repository, args.rule or RULES, args.message_file)
    if args.message_file is None and "title" in (args.rule or RULES):
        report.note(["there is no --message-file, so the title and the overrides were not judged"])
    return output.show(report, args.format, lines, quiet="GIT_INDEX_FILE" in os.environ)


def check_staged(
    repository: Repository, rules: Collection[str], message_file: str | os.PathLike[str] | None
) -> tuple[Report, list[str]]:
    """Judge what is staged. Returns the report, and the advice to print below it."""
    git = repository.git
    message = None if message_file is None else (message_file, changes.read_message_file(message_file))
    cleaned = changes.cleaned_message_later(git, message[1]) if message else lambda: None
    git.start_early(history.HEAD_QUERY, changes.AUTHOR_QUERY, *refs.BRANCH_QUERIES)
    git.object_reader()
    # Git answers while the engine loads.
    from activemd.engine import uncommitted

    head = history.head(git)
    change = changes.staged(git, head, cleaned())
    agent = agent_variable(os.environ)
    report = uncommitted.verdict(repository, head, change, rules, agent)
    if agent:
        from activemd.engine.overrides import refusals

        refusals.record_commit(repository, change, report, rules)
    if not report.broken:
        return report, []
    from pathlib import Path

    from activemd.cli import advice

    return report, advice.for_uncommitted(report, change, message and (Path(message[0]), message[1]))
