"""The programs that a script would start, also behind `env`, `sudo` and `bash -c`, each with its folder."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterator

from activemd.agents.hooks.payload import native_path
from activemd.agents.hooks.shell import powershell
from activemd.agents.hooks.shell.parser import read_script
from activemd.agents.hooks.shell.syntax import Script, SimpleCommand, Word, make_word
from activemd.agents.hooks.shell.variables import UNKNOWN, Expander
from activemd.repo import locate

_KEYWORDS = ("!", "if", "then", "else", "elif", "do", "while", "until")
# The programs that start another one, each with its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("command", "builtin", "exec", "nohup", "time", "setsid", "stdbuf", "winpty", "npx", "bunx"), ()),
    "env": ("-u", "--unset", "-C", "--chdir"),
    "sudo": ("-u", "-g", "-D"),
    "nice": ("-n",),
    "timeout": ("-k", "-s", "--kill-after", "--signal"),
    "xargs": ("-I", "-n", "-P", "-L", "-d", "-a"),
    **dict.fromkeys(("uvx", "uv", "pipx", "poetry", "pdm", "hatch", "pipenv", "pixi"), ("--from", "--with", "--spec")),
}
_WRAPPER_ARGUMENT = r"-.*|[\d.]+[smhd]?|run|tool"
_POWERSHELLS = ("pwsh", "powershell")
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "cmd", *_POWERSHELLS)
_PUSHES_FOLDER = ("pushd", "push-location")
_CHANGES_FOLDER = ("cd", "chdir", "set-location", *_PUSHES_FOLDER)
_CHANGES_VARIABLES = ("", "export", "declare", "local", "readonly", "set", "unset", "read", "for")
_DEPTH_OF_INNER_SCRIPT = 8
"""`sh -c` and `eval` parse their text again, so each counts as this many levels of nesting."""
_MOST_VARIABLES = 200
_LONGEST_FOLDER = 4096
_DEEPEST_FOLDER = 64
_UNKNOWN_FOLDER = os.path.abspath(f"{os.sep}$unknown")
"""Stands for a folder that only running the script would tell. It is in no repository."""

ALL_VARIABLES = "*"
"""The key in `Invocation.variables` that says that `env -i` has removed them all."""


class Invocation:
    """One start of a program. `variables` are those that the script has set for it; one that it removed is empty."""

    def __init__(self, words: list[Word], folder: str, variables: dict[str, str], command: SimpleCommand) -> None:
        self.program, self.arguments = powershell.as_posix(_program_name(words[0]) if words else "", words[1:], command)
        self.folder, self.variables, self.command = folder, variables, command


def invocations(text: str, folder: str, *, powershell: bool = False) -> Iterator[Invocation]:
    """The programs that a script starts, in order, if it runs in this folder."""
    return _walk(read_script(text, powershell=powershell), folder, {}, 0, Expander(_root(folder)))


def resolve_path(folder: str, target: Word) -> str:
    """The path that a word names from a folder. If it starts with an unknown value, one in no repository."""
    if target == "-" or len(folder) >= _LONGEST_FOLDER:
        return folder
    start = _UNKNOWN_FOLDER if not target.exact and target.startswith("$") else folder
    return os.path.normpath(os.path.join(start, native_path(with_slashes(folder, target))))


def with_slashes(folder: str, path: str) -> str:
    """The path with slashes for Windows' backslashes. They stay in a file's own name, and where they quote a `[`."""
    is_posix = "\\" not in path or "\\[" in path.partition("/")[2] or os.path.lexists(os.path.join(folder, path))
    return path if is_posix else path.replace("\\", "/")


def _walk(script: Script, folder: str, variables: dict[str, str], depth: int, values: Expander) -> Iterator[Invocation]:
    pushed: list[str] = []
    for item in script:
        if isinstance(item, list):
            yield from _walk(item, folder, variables, depth + 1, values)
            continue
        values.expand(item, folder, variables)
        found = _without_prefixes(item, folder, dict(variables))
        item.printed_path = _printed_path(found)
        if found.program in _CHANGES_FOLDER:
            pushed += [folder] if found.program in _PUSHES_FOLDER else []
            folder, variables = _folder_after(found), {**variables, "OLDPWD": folder}
        elif found.program in ("popd", "pop-location") and pushed:
            folder = pushed.pop()
        elif _apply_assignments(found):
            variables = dict(found.variables)
        elif (inner := _inner_script(found)) is not None:
            deeper = depth + _DEPTH_OF_INNER_SCRIPT
            parsed = read_script(inner, deeper, powershell=found.program in _POWERSHELLS)
            yield from _walk(parsed, found.folder, found.variables, deeper, values)
        yield found


def _root(folder: str) -> str:
    return (folder.count(os.sep) < _DEEPEST_FOLDER and locate.root_above(folder)) or folder


def _folder_after(cd: Invocation) -> str:
    target = next(iter(_operands(cd)), make_word("~" if cd.program == "cd" else "."))
    return cd.variables.get("OLDPWD", cd.folder) if target == "-" else resolve_path(cd.folder, target)


def _printed_path(invocation: Invocation) -> str | None:
    """The path that a program such as `pwd` prints."""
    program, folder, operands = invocation.program, invocation.folder, _operands(invocation)
    if program in ("pwd", "get-location"):
        return folder
    if program == "git" and operands[-1:] == ["rev-parse"]:
        root = _root(resolve_path(folder, operands[0]) if invocation.arguments[0] == "-C" else folder)
        below = {"--show-toplevel": "", "--show-cdup": "", "--git-dir": "/.git", "--git-common-dir": "/.git"}
        return next((root + below[each] for each in invocation.arguments if each in below), None)
    if program not in ("dirname", "realpath", "readlink", "resolve-path") or not operands:
        return None
    path = resolve_path(folder, operands[0])
    return os.path.dirname(path) if program == "dirname" else path


def _operands(invocation: Invocation) -> list[Word]:
    return [each for each in invocation.arguments if each == "-" or not each.startswith("-")]


def _apply_assignments(invocation: Invocation) -> bool:
    """Put what `export`, `unset`, `$name =` and the like do into the invocation's variables. False if it is none."""
    program, variables, operands = invocation.program, invocation.variables, _operands(invocation)
    if invocation.command.assigned:
        _assign_output(invocation.command, variables)
    elif program == "rm" and operands and operands[0].lower().startswith("env:"):
        _set(variables, operands[0][4:].lstrip("\\/").upper(), "")
    elif program in ("unset", "read", "for"):
        for name in operands[:1] if program == "for" else operands:
            _set(variables, name, "" if program == "unset" else UNKNOWN)
    elif program in _CHANGES_VARIABLES:
        for word in operands:
            _take_assignment(word, variables)
    else:
        return False
    return True


def _assign_output(command: SimpleCommand, variables: dict[str, str]) -> None:
    name = command.assigned.rstrip("+=").lower()
    text = "" if command.words == ["$null"] else command.printed_path or command.output
    is_known = text is not None and getattr(text, "exact", True) and not command.assigned.endswith("+=")
    value = make_word(text or "") if is_known else make_word(UNKNOWN, exact=False)
    value.is_text = True
    _set(variables, name.removeprefix("$env:").upper() if name.startswith("$env:") else name, value)


def _without_prefixes(command: SimpleCommand, folder: str, variables: dict[str, str]) -> Invocation:
    """The program that follows a command's assignments, keywords and wrappers, with their effects applied."""
    rest = deque(command.words)
    while rest:
        word = rest.popleft()
        name = _program_name(word)
        if _take_assignment(word, variables):
            continue
        if name in _WRAPPERS:
            folder = _take_wrapper_options(name, rest, folder, variables)
        elif name.startswith("python") and rest and rest[0] == "-m":
            rest.popleft()
        elif word not in _KEYWORDS:
            return Invocation([word, *rest], folder, variables, command)
    return Invocation([], folder, variables, command)


def _take_assignment(word: Word, variables: dict[str, str]) -> bool:
    """Apply `NAME=value`, and return whether the word is such an assignment."""
    if assigned := re.match(r"(?s)([A-Za-z_]\w*)(\+?)=(.*)", word):
        _set(variables, assigned[1], make_word(assigned[3], exact=word.exact and not assigned[2]))
    return bool(assigned)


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
    if invocation.program in ("eval", "invoke-expression", "iex"):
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
    name = text.replace("\\", "" if re.fullmatch(r"\w+\\\w+", text) else "/")  # `gi\t` is no Windows path
    return name.rpartition("/")[2].lower().removesuffix(".exe").removesuffix(".cmd")
