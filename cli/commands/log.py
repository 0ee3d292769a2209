"""Add a row to the status log of the open task, or else of the contract, in the log's own form. The date is filled in.

  activemd log --built "raised the timeout" --tests 40/40 --debt none

A log that does not exist yet is created.
"""

from __future__ import annotations

import argparse
from datetime import date

from activemd.cli import output
from activemd.cli.arguments import add_assignments, add_contract, open_repository
from activemd.engine import task_advice, working_copy
from activemd.policy.edit.log import add_log_row
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.task_files import task_named_by
from activemd.repo.worktree import DiskTree


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", metavar="BUILT", help="the same as --built")
    parser.add_argument("--built", metavar="TEXT", help="what was built")
    parser.add_argument("--tests", metavar="TEXT", help="how the tests stand")
    parser.add_argument("--debt", metavar="TEXT", help="what is still open")
    add_assignments(parser, "COLUMN", "fill any other column")
    add_contract(parser)


def run(args: argparse.Namespace) -> int:
    given = {"built": args.built or args.text, "tests": args.tests, "debt": args.debt}
    values = {column: text for column, text in given.items() if text} | dict(args.set)
    if not values:
        raise CannotJudge(Problem("the row would be empty", "say what was built: activemd log --built '...'"))
    with open_repository(args) as repository:
        path, stated = working_copy.contract_file(repository)
        row = {"date": date.today().isoformat()} | values
        working_copy.edit(repository.git, path, lambda data: add_log_row(path, data, row))
        output.say(f"Added a row to the status log of {path}.")
        standing = None if task_named_by(path) else stated.contract
        if standing and not standing.logs and task_advice.uses_tasks(standing, DiskTree(repository.git.root)):
            output.say(f"note: no task is open here, so that began a log in {path}, which all branches share")
    return 0
