"""Say whether paths may change now, and by which line of the contract or task. Exit 0 only if all of them may."""

from __future__ import annotations

import argparse
import os

from activemd.cli import output
from activemd.cli.arguments import add_contract, add_format, open_repository
from activemd.engine.explain import explain_paths
from activemd.engine.workspace import Workspace
from activemd.policy.agent import agent_variable


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file or a folder; it need not exist")
    parser.add_argument("--phase", metavar="ID", help="answer for this phase instead of the current one")
    add_contract(parser)
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    with open_repository(args, args.phase) as repository:
        report = explain_paths(Workspace(repository, agent_variable(os.environ)), args.paths, args.phase)
    return output.show(report, args.format, quiet=True)
