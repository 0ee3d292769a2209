"""Show how each worktree and each unlanded local branch stands, with what waits for a person first.

It changes no file and runs no gate. In a CI job it describes the job's range.
Exit 0 if it could report, even on a broken branch.
"""

from __future__ import annotations

import argparse
import os

from activemd.cli import output
from activemd.cli.arguments import add_contract, add_format, open_repository
from activemd.cli.formats import branches_json, branches_markdown, branches_text
from activemd.engine.overview import branches
from activemd.engine.overview.since import read_since


def arguments(parser: argparse.ArgumentParser) -> None:
    text = 'only what happened since then: 12h, 2d, yesterday, "2 days ago" or a date'
    parser.add_argument("--since", metavar="WHEN", help=text)
    add_contract(parser)
    add_format(parser, ("text", "json", "markdown"))


def run(args: argparse.Namespace) -> int:
    with open_repository(args) as repository:
        since = None if args.since is None else read_since(repository.git, args.since)
        states = branches.gather(repository, os.environ, since)
    if args.format == "json":
        output.say_json(branches_json.document(states, since))
    elif args.format == "markdown":
        output.say(*branches_markdown.document(states, since))
    else:
        output.say(*branches_text.lines(states, since))
    return 0
