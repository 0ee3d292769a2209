"""The programs that a script would start, also behind `env`, `sudo` and `bash -c`, each with its folder."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterator

from activemd.agents.hooks.payload import native_path
from activemd.agents.hooks.shell.parser import Script, SimpleCommand, Word, read_script

_KEYWORDS = ("!", "{", "}", "if", "then", "else", "elif", "do", "while", "until")
# The programs that start another one, each with its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("command", "builtin", "exec", "nohup", "time", "setsid", "stdbuf", "winpty"), ()),
    "env": ("-u", "--unset", "-C", "--chdir"),
    "sudo": ("-u", "-g", "-D"),
    "nice": ("-n",),
    "timeout": ("-k", "-s", "--kill-after", "--signal"),
    "xargs": ("-I", "-n", "-P", "-L", "-d", "-a"),
    **dict.fromkeys(("uvx", "uv", "pipx", "poetry", "pdm", "hatch", "pipenv", "pixi"), ("--from", "--with", "--spec")),
}
_WRAPPER_ARGUMENT = r"-.*|[\d.]+[smhd]?|run|tool"
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd")
_CHANGES_FOLDER = ("cd", "pushd", "set-location")
_CHANGES_VARIABLES = ("", "export", "declare", "set", "unset")
_DEPTH_OF_INNER_SCRIPT = 8
"""`sh -c` and `eval` parse their text again, so each counts as this many levels of nesting."""
_MOST_VARIABLES = 200
_LONGEST_FOLDER = 4096

ALL_VARIABLES = "*"
"""The key in `Invocation.variables` that says that `env -i` has removed them all."""


class Invocation:
    """One start of a program. `variables` are those that the script has set for it; one that it removed is empty."""

    def __init__(self, words: list[Word], folder: str, variables: dict[str, str], command: SimpleCommand) -> None:
        self.program = _program_name(words[0]) if words else ""
        self.arguments, self.folder, self.variables, self.command = words[1:], folder, variables, command


def invocations(text: str, folder: str) -> Iterator[Invocation]:
    """The programs that a script starts, in order, if it runs in this folder."""
    return _walk(read_script(text), folder, {}, 0)


def resolve_path(folder: str, target: Word) -> str:
    """The path that a word names from a folder. If that cannot be known, the folder itself."""
    known = target.exact and target != "-" and len(folder) < _LONGEST_FOLDER
    return os.path.normpath(os.path.join(folder, native_path(target))) if known else folder


def _walk(script: Script, folder: str, variables: dict[str, str], depth: int) -> Iterator[Invocation]:
    for item in script:
        if isinstance(item, list):
            yield from _walk(item, folder, variables, depth + 1)
            continue
        found = _without_prefixes(item, folder, dict(variables))
        if found.program in _CHANGES_FOLDER:
            folder = next((resolve_path(folder, target) for target in _operands(found)), folder)
        elif found.program in _CHANGES_VARIABLES:
            _apply_assignments(found)
            variables = dict(found.variables)
        elif (inner := _inner_script(found)) is not None:
            deeper = depth + _DEPTH_OF_INNER_SCRIPT
            yield from _walk(read_script(inner, deeper), found.folder, found.variables, deeper)
        yield found


def _operands(invocation: Invocation) -> list[Word]:
    return [each for each in invocation.arguments if each == "-" or not each.startswith("-")]


def _apply_assignments(invocation: Invocation) -> None:
    """Put what `export`, `unset` and the like do into the invocation's variables."""
    for name, sign, value in (each.partition("=") for each in _operands(invocation)):
        if sign or invocation.program == "unset":
            _set(invocation.variables, name, value)


def _without_prefixes(command: SimpleCommand, folder: str, variables: dict[str, str]) -> Invocation:
    """The program that follows a command's assignments, keywords and wrappers, with their effects applied."""
    rest = deque(command.words)
    while rest:
        word = rest.popleft()
        name = _program_name(word)
        if _take_assignment(word, rest, variables):
            continue
        if name in _WRAPPERS:
            folder = _take_wrapper_options(name, rest, folder, variables)
        elif name.startswith("python") and rest and rest[0] == "-m":
            rest.popleft()
        elif word not in _KEYWORDS:
            return Invocation([word, *rest], folder, variables, command)
    return Invocation([], folder, variables, command)


def _take_assignment(word: Word, rest: deque[Word], variables: dict[str, str]) -> bool:
    """Apply `NAME=value`, or PowerShell's `$env:NAME = value`. Returns whether the word starts one of them."""
    if assigned := re.match(r"(?s)(?:\$env:)?([A-Za-z_]\w*)=(.*)", word):
        _set(variables, assigned[1], assigned[2])
        return True
    if word.startswith("$env:") and rest and rest[0] == "=":
        rest.popleft()
        _set(variables, word.removeprefix("$env:"), rest.popleft() if rest else "")
        return True
    return False


def _take_wrapper_options(wrapper: str, rest: deque[Word], folder: str, variables: dict[str, str]) -> str:
    """Take a wrapper's own arguments from `rest`, and return the folder in which it starts its program."""
    while rest and re.fullmatch(_WRAPPER_ARGUMENT, rest[0]):
        argument = rest.popleft()
        option, _, value = argument.partition("=")
        if argument in _WRAPPERS[wrapper] and rest:
            value = target = rest.popleft()
            folder = resolve_path(folder, target) if option in ("-C", "--chdir") else folder
        if wrapper == "env":
            _apply_env_option(option, value, variables)
    return folder


def _apply_env_option(option: str, value: str, variables: dict[str, str]) -> None:
    if option.startswith(("-u", "--unset")):
        _set(variables, value or option[2:], "")
    elif option in ("-", "-i", "--ignore-environment"):
        _set(variables, ALL_VARIABLES, "")


def _inner_script(invocation: Invocation) -> str | None:
    """The script that `eval` or a shell is given to run."""
    arguments = invocation.arguments
    if invocation.program == "eval":
        return " ".join(arguments)
    if invocation.program not in _SHELLS:
        return None
    for at, option in enumerate(arguments):
        if option.lower() in ("-command", "/c"):
            return " ".join(arguments[at + 1 :])
        if re.fullmatch(r"-[a-z]{1,9}", option) and "c" in option:
            return _first_non_option(arguments[at + 1 :])
    return invocation.command.input if _first_non_option(arguments) is None else None


def _first_non_option(arguments: list[Word]) -> Word | None:
    return next((each for each in arguments if not each.startswith("-")), None)


def _set(variables: dict[str, str], name: str, value: str) -> None:
    variables[name] = value
    if len(variables) > _MOST_VARIABLES:
        del variables[next(iter(variables))]


def _program_name(text: str) -> str:
    return text.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
