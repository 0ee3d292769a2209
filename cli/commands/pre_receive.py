"""Audit a push on the server, where no --no-verify reaches.

As hooks/pre-receive of a bare repository:

  #!/bin/sh
  exec activemd pre-receive
"""

from __future__ import annotations

import argparse
import sys

from activemd.cli import advice, output
from activemd.cli.arguments import add_contract, add_format, open_repository
from activemd.engine.audit import entry_points
from activemd.repo import refs


def arguments(parser: argparse.ArgumentParser) -> None:
    add_contract(parser)
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    with open_repository(args) as repository:
        updates = entry_points.read_updates(sys.stdin.buffer.read(), entry_points.PRE_RECEIVE_COLUMNS)
        # Other refs are not audited, so a commit that only they hold has never been judged.
        report = entry_points.audit_push(
            repository, updates, list(refs.tips(repository.git, *entry_points.AUDITED_REFS).values())
        )
    return output.show(report, args.format or "text", advice.for_commits(report, repository.git), quiet=True)
