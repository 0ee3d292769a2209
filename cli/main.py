"""The entry point and the one error boundary. It imports only the command that was asked for."""

from __future__ import annotations

import gc
import os
import sys

COMMAND_GROUPS = {
    "everyday": {
        "status": "show the rules in force, and what is not enforced",
        "explain": "say whether paths may change, and by which line",
        "check": "judge what is staged",
        "audit": "judge commits, including those that skipped the hooks",
        "ok": "approve an exception, as a person",
        "task": "start, widen or prune a piece of work with rules of its own",
        "report": "show how each branch stands, and what waits for a person",
        "phase": "move the contract to another phase",
        "checkpoint": "bring the checkpoint up to date",
        "log": "add a row to the status log",
        "gate": "run the gates, or show how they stand",
        "handoff": "pass work between a designer, a reviewer and an implementer",
        "goal": "work towards a goal whose end is proven by commands",
    },
    "set-up": {
        "init": "set this repository up: a contract, a checkpoint and the hooks",
        "doctor": "prove that a commit would really be judged",
        "scan": "list the debt in all tracked files",
    },
    "called by hooks": {
        "hook": "the entry point for pre-commit and prek",
        "agent-hook": "the entry point for an editor's or an agent's hooks",
        "pre-push": "the entry point for a plain pre-push hook",
        "pre-receive": "the entry point for a server's pre-receive hook",
    },
}
COMMANDS = {name: summary for group in COMMAND_GROUPS.values() for name, summary in group.items()}
# Called so often that they get a first look at the arguments, before the parser and the libraries are imported.
_SHORTCUTS = {"hook": "activemd.cli.hook_shortcut", "agent-hook": "activemd.cli.agent_hook_shortcut"}


def run() -> None:
    """The console script. It skips the interpreter's clean-up, which would take a tenth of a hook's time."""
    # Never import from the judged repository, even where PYTHONPATH has `.` or an empty entry.
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != os.getcwd()]
    # Nor run a program from it, as Windows would.
    if sys.platform == "win32":
        os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112
    gc.set_threshold(100_000, 20, 20)
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    code = main(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except (OSError, AttributeError):
            code = code or 2
    os._exit(code)


def main(argv: list[str]) -> int:
    """Run a command and return its exit code. 0: kept. 1: broken. 2: could not judge."""
    wanted_format = None
    try:
        if argv and argv[0] in _SHORTCUTS:
            early: int | None = __import__(_SHORTCUTS[argv[0]], fromlist=["shortcut"]).shortcut(argv[1:])
            if early is not None:
                return early
        from activemd.cli.arguments import parse

        args = parse(argv, COMMANDS, COMMAND_GROUPS)
        wanted_format = getattr(args, "format", None)
        if argv[0] in ("hook", "check") and (token := os.environ.get("ACTIVEMD_PROBE")):
            from activemd.cli import probe

            return probe.answer(args, token)
        code: int = args.run(args)
        return code
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 2
    except Exception as error:
        from activemd.cli.output import show_failure

        return show_failure(error, wanted_format)
