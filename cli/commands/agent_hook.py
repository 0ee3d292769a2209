"""The entry point for the hooks of {hosts}. `init --host NAME` wires it up.

It reads the host's JSON on standard input, answers in the host's own form, and always exits 0.
"""

from __future__ import annotations

import argparse

from activemd.cli.agent_hook_shortcut import answer_call
from activemd.policy.hosts import HOSTS


def arguments(parser: argparse.ArgumentParser) -> None:
    *first, last = (host.title for host in HOSTS.values())
    parser.description = (parser.description or "").replace("{hosts}", f"{', '.join(first)} and {last}")
    parser.add_argument("--host", choices=HOSTS, help="default: the one that the payload shows")


def run(args: argparse.Namespace) -> int:
    return answer_call(args.host)
