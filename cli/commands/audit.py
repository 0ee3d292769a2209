"""Judge commits, each by the contract that was in force before it.

Without a range: the CI provider's range, else the commits that no trunk has. If there are none: all since the
contract was added, in CI and where no remote has the trunk, and else the last commit.
"""

from __future__ import annotations

import argparse
import os

from activemd.cli import advice, job_summary, output, progress
from activemd.cli.arguments import add_contract, add_format, add_rules, open_repository
from activemd.engine.audit import ci
from activemd.engine.audit.verdict import audit_range
from activemd.policy.rules import RULES


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("range", nargs="?", metavar="A..B", help="the commits of B that A lacks, or one commit")
    add_rules(parser)
    add_contract(parser)
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    with open_repository(args) as repository:
        commit_range = ci.range_to_audit(repository, args.range, os.environ)
        report = audit_range(repository, commit_range, args.rule or RULES, progress.count_commits)
        block = job_summary.block(repository, report, args.rule or RULES, args.format)
    return output.show(report, args.format, advice.for_commits(report, repository.git), block=block)
