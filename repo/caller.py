"""Reads the command line of the `git commit` or `git push` that runs this hook, which git does not pass on.

It needs `/proc`. The output of `ps` would not show where an argument ends, so a message could pass for an option.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_GLOBAL_WITH_VALUE = ("-C", "-c", "--config-env", "--git-dir", "--work-tree", "--namespace")
_WITH_VALUE = {
    "commit": "-m -F -C -c -t --message --file --reuse-message --reedit-message --template --author --date --fixup "
    "--squash --cleanup --trailer --pathspec-from-file",
    "push": "-o --push-option --repo --receive-pack --exec --recurse-submodules",
}
_WITH_ATTACHED_VALUE = {"commit": "Su", "push": ""}


class CallingGit(NamedTuple):
    """A running git command. `process` tells it from every other run."""

    process: str
    options: list[tuple[str, str]]
    """Each option as it was typed, with its value or an empty string."""
    operands: list[str]

    def value(self, *names: str) -> str | None:
        """The value of the option with these names, or None if it is not given. A long name may be abbreviated."""
        for option, value in reversed(self.options):
            if any(_stands_for(option.replace("--no-", "--", 1), name) for name in names):
                return None if option.startswith("--no-") else value
        return None

    def has(self, *names: str) -> bool:
        return self.value(*names) is not None


def calling_git(command: str) -> CallingGit | None:
    """The nearest git process above this one, if it can be seen and runs `command`, which is `commit` or `push`."""
    pid = os.getppid()
    try:
        while pid:
            program, *arguments = os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).removesuffix("\0").split("\0")
            status = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
            if os.path.basename(program) == "git":
                return _read(f"{pid} {int(status[19])}", iter(arguments), command)
            pid = int(status[1])
    except OSError:
        pass
    return None


def _read(process: str, words: Iterator[str], command: str) -> CallingGit | None:
    for word in words:
        if word in _GLOBAL_WITH_VALUE:
            next(words, "")
        elif not word.startswith("-"):
            return _read_arguments(CallingGit(process, [], []), words, command) if word == command else None
    return None


def _read_arguments(call: CallingGit, words: Iterator[str], command: str) -> CallingGit:
    with_value = _WITH_VALUE[command].split()
    for word in words:
        if word == "--":
            call.operands.extend(words)
        elif word.startswith("--"):
            name, sign, value = word.partition("=")
            takes_next = not sign and any(_stands_for(name, each) for each in with_value)
            call.options.append((name, next(words, "") if takes_next else value))
        elif word.startswith("-"):
            for end, name in enumerate((f"-{letter}" for letter in word[1:]), 2):
                if name in with_value or name[1] in _WITH_ATTACHED_VALUE[command]:
                    call.options.append((name, word[end:] or (next(words, "") if name in with_value else "")))
                    break
                call.options.append((name, ""))
        else:
            call.operands.append(word)
    return call


def _stands_for(typed: str, name: str) -> bool:
    return typed == name or (typed.startswith("--") and name.startswith(typed))
