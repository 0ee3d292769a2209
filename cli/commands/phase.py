"""Move the open task, or else the contract, to another phase or to `done`, in the file's own form.

That is a rule change, so its commit needs an OK. In a person's terminal, --commit makes that commit too.
Setting a task to `done` needs no OK, and an agent may use --commit for that.
"""

from __future__ import annotations

import argparse
import os

from activemd.cli import output
from activemd.cli.arguments import add_contract, open_repository
from activemd.engine import phase_commit, working_copy
from activemd.engine.overrides import give
from activemd.engine.task_advice import uses_tasks
from activemd.policy import active_phase
from activemd.policy.agent import agent_variable
from activemd.policy.edit import phase
from activemd.repo import refs, worktree


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a phase of the task or contract, or `done`")
    parser.add_argument("--track", metavar="NAME", help="the track to move, if it is not the current one")
    parser.add_argument("--commit", action="store_true", help="commit that file alone, with your OK")
    parser.add_argument("--reason", metavar="TEXT", help="the reason in that OK")
    parser.add_argument("-m", "--message", metavar="TEXT", help="the message of that commit")
    parser.add_argument("--key", metavar="FILE", help="the SSH key for `Override: signed`, if it is not found")
    add_contract(parser)


def run(args: argparse.Namespace) -> int:
    agent = agent_variable(os.environ)
    with open_repository(args) as repository:
        git, task = repository.git, working_copy.open_task(repository)
        is_free = task is not None and args.id.casefold() == "done"
        if args.commit and not is_free:
            give.require_person(os.environ, "activemd phase --commit")
        path, stated = working_copy.contract_file(repository)
        standing = repository.loader.read(worktree.DiskTree(git.root)).contract if task else stated.contract
        tracks = active_phase.possible_tracks(stated.contract, refs.current_branch(git)) if stated.contract else ()
        track = args.track or (tracks[0].name if len(tracks) == 1 else None) or None

        def moved(data: bytes) -> bytes:
            return phase.set_phase(path, data, args.id, track)

        if args.commit:
            request = phase_commit.PhaseRequest(args.id, args.reason, args.message, args.key, agent)
            output.say(phase_commit.commit_phase(repository, path, moved, request))
        elif not working_copy.edit(git, path, moved):
            output.say(f"{path} is at phase {args.id} already.")
        elif is_free:
            output.say(
                f"{path} now says done. Commit it, with any work that is left: that needs no OK.",
                f"From then on, the task {task} allows only bookkeeping.",
            )
        elif standing and standing.settings.phase_advance == "gates":
            output.say(f"{path} now says phase {args.id}. It holds once it is committed, with green gates or an OK.")
        else:
            how = "Ask the user to approve it." if agent else "Add --commit to do that now."
            output.say(f"{path} now says phase {args.id}. It holds once it is committed with an OK. {how}")
        if standing and not task and uses_tasks(standing, worktree.DiskTree(git.root)):
            output.say("note: no task is open here, so this is the standing contract, which holds for all tasks")
    return 0
