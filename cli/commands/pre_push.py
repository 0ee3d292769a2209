"""Audit what is being pushed.

As a plain pre-push hook:

  activemd pre-push "$@"
"""

from __future__ import annotations

import argparse
import sys

from activemd.cli import advice, output
from activemd.cli.arguments import add_contract, add_format, open_repository
from activemd.engine.audit import entry_points


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("remote", nargs="?", help="the remote's name, as git passes it")
    parser.add_argument("url", nargs="?", help="the remote's address, as git passes it")
    add_contract(parser)
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    with open_repository(args) as repository:
        updates = entry_points.read_updates(sys.stdin.buffer.read(), entry_points.PRE_PUSH_COLUMNS)
        report = entry_points.audit_push(repository, updates, entry_points.tips_of_remotes(repository.git))
    return output.show(report, args.format or "text", advice.for_commits(report), quiet=True)
