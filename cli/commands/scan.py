"""Run the content rules over every tracked file, to list the debt that exists.

It needs no contract. If there is one, its settings for these rules hold.
"""

from __future__ import annotations

import argparse

from activemd.cli import output
from activemd.cli.arguments import add_contract, add_format, add_rules, open_repository
from activemd.engine.scan import scan_tree
from activemd.policy.rules import CONTENT_RULES


def arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser, CONTENT_RULES)
    add_contract(parser)
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    with open_repository(args) as repository:
        report = scan_tree(repository, args.rule or CONTENT_RULES)
    return output.show(report, args.format)
