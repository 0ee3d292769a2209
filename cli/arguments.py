"""Parses the command line, and holds the options that several commands share."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from activemd.policy.rules import RULES

if TYPE_CHECKING:
    from activemd.engine.repository import Repository

FORMATS = ("text", "json", "github", "sarif")
_HELP_WIDTH = 80


def parse(argv: Sequence[str], commands: Mapping[str, str]) -> argparse.Namespace:
    """Parse the arguments, importing only the module of the command that they name."""
    if not argv or argv[0] not in commands:
        return _overview(commands).parse_args(argv or ["--help"])
    module = import_module(f"activemd.cli.commands.{argv[0].replace('-', '_')}")
    # Left to find the width itself, argparse imports three compression libraries on every run.
    formatter = partial(argparse.RawDescriptionHelpFormatter, width=_HELP_WIDTH)
    parser = argparse.ArgumentParser(f"activemd {argv[0]}", description=module.__doc__, formatter_class=formatter)
    parser.set_defaults(run=module.run)
    module.arguments(parser)
    return parser.parse_args(argv[1:])


def add_contract(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--contract", metavar="PATH", help="the contract, if it is not the one found")


def add_format(parser: argparse.ArgumentParser, formats: Sequence[str] = FORMATS) -> None:
    automatic = ", or github in GitHub Actions" if "github" in formats else ""
    parser.add_argument("--format", choices=formats, help=f"default: text{automatic}")


def add_rules(parser: argparse.ArgumentParser, rules: Sequence[str] = tuple(RULES)) -> None:
    text = f"run only this rule; may be repeated: {', '.join(rules)}"
    parser.add_argument("--rule", action="append", choices=rules, metavar="ID", help=text)


def add_assignments(parser: argparse.ArgumentParser, name: str, text: str) -> None:
    def pair(given: str) -> tuple[str, str]:
        key, equals, value = given.partition("=")
        if not (key.strip() and equals):
            raise argparse.ArgumentTypeError(f"write it as {name}=VALUE")
        return key.strip(), value

    parser.add_argument("--set", action="append", default=[], type=pair, metavar=f"{name}=VALUE", help=text)


@contextmanager
def open_repository(args: argparse.Namespace, phase: str | None = None, cached: bool = False) -> Iterator[Repository]:
    """Open the repository around the current folder, with the contract that `--contract` names.

    With the `phase` that a command is asked about, the contract need not mark a current one. `cached` is for
    the verdict on a commit that is being made.
    """
    from activemd.engine.repository import Repository
    from activemd.repo.git import Git

    with Git() as git:
        yield Repository(git, getattr(args, "contract", None), needs_marker=not phase, cached=cached)


def _overview(commands: Mapping[str, str]) -> argparse.ArgumentParser:
    from importlib import metadata

    parser = argparse.ArgumentParser(
        "activemd",
        description="Holds coding agents to this repository's ACTIVE.md. Start with `activemd init`.",
        epilog="Exit 0: the contract is kept. 1: it is broken. 2: could not judge.",
    )
    parser.add_argument("--version", action="version", version=f"activemd {metadata.version('activemd')}")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in commands.items():
        choices.add_parser(name, help=summary)
    return parser
