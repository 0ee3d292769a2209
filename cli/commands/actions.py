"""The second word of a command, as in `gate run`."""

from __future__ import annotations

import argparse


def add_action(
    actions: argparse._SubParsersAction[argparse.ArgumentParser], name: str, summary: str
) -> argparse.ArgumentParser:
    """Add an action whose summary is in the command's help, and heads its own."""
    return actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
