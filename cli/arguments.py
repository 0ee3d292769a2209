"""Parses the command line, and holds the options that several commands share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from types import SimpleNamespace
from typing import TYPE_CHECKING, NoReturn, cast

from activemd.policy.rules import RULES

if TYPE_CHECKING:
    import argparse

    from activemd.engine.repository import Repository

FORMATS = ("text", "json", "github", "sarif")
_HELP_WIDTH = 80
_Groups = Mapping[str, Mapping[str, str]]


def parse(argv: Sequence[str], commands: Mapping[str, str], groups: _Groups | None = None) -> argparse.Namespace:
    """Parse the arguments, importing only the module of the command that they name. `groups` are for `--help`."""
    if not argv or argv[0] not in commands:
        _show_overview(argv, groups or {"commands": commands})
    module = import_module(f"activemd.cli.commands.{argv[0].replace('-', '_')}")
    # The arguments that git's hooks pass are read without argparse, which takes a twentieth of their time.
    if hasattr(module, "usual_arguments") and (usual := module.usual_arguments(argv[1:])):
        return cast(
            "argparse.Namespace", SimpleNamespace(run=module.run, rule=None, contract=None, format=None, **usual)
        )
    import argparse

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
    import argparse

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


def _show_overview(argv: Sequence[str], groups: _Groups) -> NoReturn:
    """Print the help or the version, or say that there is no such command, and exit."""
    import argparse
    from importlib import metadata

    from activemd.policy.wording import closest, printable

    lists = (
        "\n".join([f"{title}:", *(f"  {name:<13}{summary}" for name, summary in commands.items())])
        for title, commands in groups.items()
    )
    parser = argparse.ArgumentParser(
        "activemd",
        usage="activemd COMMAND [--help]",
        description="\n\n".join(
            ["Holds coding agents to this repository's ACTIVE.md. Start with `activemd init`.", *lists]
        ),
        epilog="Exit 0: the contract is kept. 1: it is broken. 2: could not judge.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"activemd {metadata.version('activemd')}")
    parser.parse_known_args(argv[:1] or ["--help"])
    near = closest(argv[0], (name for commands in groups.values() for name in commands))
    way_on = f"did you mean `activemd {near}`?" if near else "`activemd --help` lists them"
    parser.error(f"there is no command `{printable(argv[0])}`; {way_on}")
