"""Shows a running command's output, and that it is still running."""

from __future__ import annotations

import codecs
import sys

from activemd.agents.runner import Watcher
from activemd.cli import output


def watcher(name: str) -> Watcher:
    """A watcher that prints to the terminal. `name` starts its reminders during a silence."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def show(data: bytes) -> None:
        print(decoder.decode(data), end="", flush=True)

    def waiting(seconds: float) -> None:
        output.say(f"{name}: still running after {seconds:.0f} s", stream=sys.stderr)

    sys.stdout.flush()
    return Watcher(show, waiting)
