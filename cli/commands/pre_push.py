"""Audit what is being pushed. In an agent's shell it also applies `Agent may push: no`.

As a plain pre-push hook:

  activemd pre-push "$@"
"""

from __future__ import annotations

import argparse
import os
import sys
from functools import partial

from activemd.cli import advice, output
from activemd.cli.arguments import add_contract, add_format, open_repository
from activemd.engine.audit import entry_points
from activemd.engine.overrides.push_grant import judge_agents_push
from activemd.policy.agent import agent_variable


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("remote", nargs="?", help="the remote's name, as git passes it")
    parser.add_argument("url", nargs="?", help="the remote's address, as git passes it")
    add_contract(parser)
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    with open_repository(args) as repository:
        updates = entry_points.read_updates(sys.stdin.buffer.read(), entry_points.PRE_PUSH_COLUMNS)
        audit = partial(entry_points.audit_push, repository, updates, entry_points.tips_of_remotes(repository.git))
        sends = any(update.old != update.new for update in updates)
        report = judge_agents_push(repository, audit, sends=sends) if agent_variable(os.environ) else audit()
    return output.show(report, args.format or "text", advice.for_commits(report, repository.git), quiet=True)
