"""The entry point that `.pre-commit-hooks.yaml` names. It works out the situation by itself.

commit-msg stage     the full verdict
pre-commit stage     nothing if commit-msg is certain to follow, else the verdict without the message
pre-push, --from-ref an audit of that range
pre-commit run       the uncommitted changes to tracked files, and an audit
"""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING

from activemd.cli import output
from activemd.cli.arguments import add_contract, add_format, add_rules, open_repository
from activemd.cli.commands.check import check_staged
from activemd.cli.hook_shortcut import hook_id
from activemd.engine.report import Report
from activemd.engine.repository import Repository
from activemd.policy.agent import agent_variable
from activemd.policy.rules import CONTENT_RULES, RULES
from activemd.repo import stages

if TYPE_CHECKING:
    import argparse

RULES_OF_HOOK = {
    "scope": ("scope", "frozen", "contract", "size", "override"),
    **{rule: (rule,) for rule in ("todo", "shim", "layout", "title", "checkpoint")},
    "scan": CONTENT_RULES,
}
_PUSH_VARIABLES = tuple(f"PRE_COMMIT_{name}" for name in ("REMOTE_URL", "REMOTE_BRANCH", "FROM_REF", "TO_REF"))


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="what pre-commit passes; only a message is read")
    parser.add_argument("--only", choices=RULES_OF_HOOK, help="act as the hook activemd-NAME")
    add_rules(parser)
    add_contract(parser)
    add_format(parser)


def usual_arguments(words: Sequence[str]) -> dict[str, object] | None:
    return None if any(word.startswith("-") for word in words) else {"files": list(words), "only": None}


def run(args: argparse.Namespace) -> int:
    rules = args.rule or RULES_OF_HOOK.get(args.only, RULES)
    parent, block = stages.parent_arguments(), list[str]()
    message = stages.message_file(args.files, parent)
    in_commit = bool(message) or stages.in_commit(parent)
    with open_repository(args, cached=in_commit) as repository:
        if args.only == "scan":
            from activemd.engine.scan import scan_tree

            report, lines = scan_tree(repository, [rule for rule in rules if rule in CONTENT_RULES]), list[str]()
        elif message:
            report, lines = check_staged(repository, rules, message)
        elif in_commit:
            report, _ = check_staged(repository, rules, None)
            reason = stages.why_not_at_commit_msg(hook_id(args.only), parent)
            lines = [f"Titles and overrides cannot be judged: {reason}."]
        else:
            from activemd.cli import advice, job_summary

            report = _outside_a_commit(repository, rules)
            block = job_summary.block(repository, report, rules, args.format)
            lines = advice.for_commits(report, repository.git)
    return output.show(report, args.format, lines, quiet=True, block=block)


def _outside_a_commit(repository: Repository, rules: Collection[str]) -> Report:
    from activemd.engine.audit import entry_points

    audit = partial(entry_points.audit_for_pre_commit, repository, rules, os.environ)
    if not (os.environ.get("PRE_COMMIT_REMOTE_BRANCH") and agent_variable(os.environ)):
        return audit()
    from activemd.engine.overrides.push_grant import judge_agents_push

    push = " ".join(os.environ.get(name, "") for name in _PUSH_VARIABLES)
    return judge_agents_push(repository, audit, sends=True, push=push)
