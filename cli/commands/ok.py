"""Approve an exception, as a person in your own terminal. It prints the line for the commit message.

An agent may then use that line once, for that change only:

  activemd ok scope --reason "the client shares the timeout"     what is staged
  activemd ok scope --only src/client.py --reason "..."          what `git commit src/client.py` would commit
  activemd ok scope --path src/client.py --reason "..."          paths, ahead of the edit
  activemd ok scope @1a2b3c4 --reason "..."                      an earlier commit
  activemd ok push                                               one push, or one merge into a protected branch
  activemd ok --request 3 --reason "..."                         what an agent was refused; `report` has the id
"""

from __future__ import annotations

import argparse
import os
import sys
from contextlib import suppress

from activemd.cli import output
from activemd.cli.arguments import add_contract, open_repository
from activemd.engine.overrides import give, give_request, grants, requests
from activemd.policy.errors import CannotJudge, Problem


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rules", nargs="*", metavar="RULE", help="rule ids, `all` or `push`; @ID names a commit")
    parser.add_argument("--reason", metavar="TEXT", help="why, for the commit message")
    target = parser.add_mutually_exclusive_group()
    target.add_argument("--path", action="extend", nargs="+", default=[], help="approve these paths ahead of the edit")
    target.add_argument("--commit", metavar="ID", help="approve this earlier commit")
    target.add_argument("--only", nargs="+", metavar="PATH", help="approve what `git commit PATH...` would commit")
    parser.add_argument("--request", metavar="ID", help="grant this request of an agent's, from any worktree")
    parser.add_argument("--key", metavar="FILE", help="the SSH key for `Override: signed`, if it is not found")
    parser.add_argument("--withdraw", action="store_true", help="withdraw every approval that is not used yet")
    add_contract(parser)


def run(args: argparse.Namespace) -> int:
    give.require_person(os.environ, "activemd ok")
    words = [word for each in args.rules for word in each.replace(",", " ").split()]
    with open_repository(args) as repository:
        if args.request is not None:
            _require_request_alone(words, args)
            _show(*give_request.grant(repository, args.request, _reason(args), args.key))
        elif args.withdraw:
            grants.withdraw_all(repository.git)
            output.say("No approval is open now.")
        elif words == ["push"]:
            grants.store_push(repository.git)
            output.say("The agent may push once, or merge once into a protected branch.")
        else:
            _show(*give.give_ok(repository, _request(words, args)))
        # This drops the requests that the approval covers, which would come back once it is used.
        with suppress(CannotJudge):
            requests.pending(repository)
    return 0


def _show(line: str | None, remarks: list[str]) -> None:
    """A trailer stands alone on the standard output."""
    output.say(*remarks, stream=sys.stderr if line else sys.stdout)
    if line:
        print(line)


def _require_request_alone(words: list[str], args: argparse.Namespace) -> None:
    options = [f"--{name}" for name in ("path", "commit", "only", "withdraw") if getattr(args, name)]
    if extra := " and ".join([*words, *options]):
        raise CannotJudge(Problem("a request says by itself what is approved", f"leave out {extra}, or else --request"))


def _reason(args: argparse.Namespace) -> str:
    if args.reason is None:
        raise CannotJudge(Problem("an OK needs a reason", "add --reason 'why this is needed'"))
    return str(args.reason)


def _request(words: list[str], args: argparse.Namespace) -> give.OkRequest:
    """`words` are rule ids, and perhaps a commit as `@ID`."""
    commit = args.commit or next((word[1:] for word in words if word.startswith("@")), None)
    rules = tuple(word.lower() for word in words if not word.startswith("@"))
    rules = ("scope",) if args.path and not rules else rules
    return give.OkRequest(rules, _reason(args), args.path, commit, args.key, args.only or ())
