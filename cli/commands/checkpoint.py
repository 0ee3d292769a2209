"""Bring the checkpoint up to date, in its own form. Git supplies branch, updated and uncommitted.

  activemd checkpoint --set next_action="Raise the pool timeout" --set last_gate="unit: 38/40"

In a task, it is the task's own. A checkpoint that does not exist yet is created.
"""

from __future__ import annotations

import argparse

from activemd.agents import checkpoint
from activemd.cli import output
from activemd.cli.arguments import add_assignments, add_contract, open_repository
from activemd.cli.setup import new_documents
from activemd.policy.reader.checkpoint import read_checkpoint


def arguments(parser: argparse.ArgumentParser) -> None:
    add_assignments(parser, "FIELD", "set a field, such as next_action")
    add_contract(parser)


def run(args: argparse.Namespace) -> int:
    with open_repository(args) as repository:
        git, path = repository.git, checkpoint.path_to_write(repository)
        values = checkpoint.fields_from_git(git, path) | dict(args.set)
        template = new_documents.checkpoint("en", checkpoint.EMPTY_FIELD)
        data = checkpoint.write_fields(git.root, path, values, template)
    action = read_checkpoint(path, data).fields.get("next_action")
    output.say(f"Updated {path}.", f"Next action: {action.text if action else 'none yet; add --set next_action=...'}")
    return 0
