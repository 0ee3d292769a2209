"""Tells whether a change adds nothing to a setup file but what connects us. Only then is the file free of `scope`."""

from __future__ import annotations

import hashlib
import json
import re
import shlex
from collections.abc import Iterator
from itertools import islice

from activemd.policy.config_values import as_list, as_mapping, flat_text
from activemd.policy.host_settings import OurHook, agent_hooks, without_comments
from activemd.policy.hosts import HOOK_COMMAND, HOSTS
from activemd.policy.pre_commit import ACTIVEMD_CALL, RUNNER_CALL

_ARGUMENTS = r"(?: [^;&|<>`()]*)?"
_LAUNCHER = (
    r"(?:exec )?(?:(?:uvx|pipx run|uv run|poetry run)(?: --(?:from|spec) [\w+:/@.=\"'-]+)? |python3? -m |[\w./-]*/)?"
)
_CALL = rf"{_LAUNCHER}(?:{ACTIVEMD_CALL.pattern}|{RUNNER_CALL}){_ARGUMENTS}(?: \|\| exit \S{{1,2}}| ; exit 0)?"
_PACKAGE = (
    r"""["']?(?:(?:pre-commit|prek|activemd)(?:==[\w.]+)?|[\w+:/@.~%-]*/activemd(?:\.git)?(?:@[\w./+-]+)?)["']?"""
)
_PREPARATION = (
    rf"(?:python3? -m pip|pip[3x]?|uv tool|uv pip) install(?: -[qU]| --(?:quiet|upgrade|user|system)| {_PACKAGE})+"
    r"""|git fetch(?: --(?:unshallow|tags|no-tags)| ["']?[\w+$][\w+$/*:.-]*["']?)*"""
    r"""|set -[eu]+|\. "\$\(dirname (?:-- )?"\$0"\)/_/husky\.sh"|#!/(?:usr/)?bin/(?:env )?(?:ba)?sh|#(?!!).*|"""
)
_COMMAND_KEYS = ("run", "entry", "command", "script", "before_script")
# What makes a mapping our entry, beside a command. This frees a file, so it accepts less than `wiring` guards.
_OUR_VALUES = {"id": r"activemd[\w-]*", "uses": r"[\w.-]+/activemd@[\w./-]+"}
# The keys that may stand in our entry beside the call, each with a pattern for every scalar below it.
_IN_OUR_ENTRY = {
    **dict.fromkeys(("name", "description", "id", "alias", "repo", "rev", "args", "files", "stages", "verbose"), ".*"),
    **dict.fromkeys(
        ("always_run", "require_serial", "pass_filenames", "use_stdin", "default_stages", "priority"), ".*"
    ),
    **dict.fromkeys(("matcher", "timeout", "loop_limit", "runs-on", "timeout-minutes", "if", "rules", "stage"), ".*"),
    "on": r"(?!pull_request_target|workflow_run).*",
    "language": "system|unsupported",
    "type": "command",
    "permissions": "contents|read|read-all",
    "image": r"python:[\w.-]+",
}
# The same for the keys that may also be added outside of our entry.
_ANYWHERE = {
    "default_install_hook_types": "pre-commit|commit-msg|pre-push",
    "version": "1",
    "uses": rf"actions/(?:checkout|setup-python)@[\w.]+|{_OUR_VALUES['uses']}",
    "with": r"fetch-depth|python-version|[\dx.]+",
    "fetch-depth": "0",
    "variables": "GIT_DEPTH|0",
    "GIT_DEPTH": "0",
}
_LONGEST_COMMAND = 1_000
_MOST_VALUES = 50_000
_BLOCK = r"(?s)<!-- activemd:start -->((?:(?!<!-- activemd:start -->).)*?)<!-- activemd:end -->"
# The texts that `init` writes, by `digest`. Those of earlier releases stay, since an audit meets them in old commits.
_OUR_TEXTS = {
    "f1456d2617dc0cd774ab55a2",
    "79f888da664c32b548872161",
    "53b4ede556db8450d93c7e4e",
    "acb856df328588fb765c9719",
    "73520ee5f4d2afaa7df7f123",
    "2f3f3258ed1677e9d872a51f",
    "55ec26c1892ac4360e5dfeb8",
    "73cf59276efed964d304124a",
}


def adds_only_our_wiring(path: str, before: str, after: str) -> bool:
    """Whether the text of a wiring file gains our entry, with what that needs to run, and is otherwise the same."""
    if any(host.plugin and host.settings_path == path for host in HOSTS.values()):
        return not before and digest(after) in _OUR_TEXTS
    if not path.endswith((".json", ".toml", ".yml", ".yaml")):
        return _script_gains_only_calls(before.splitlines(), after.splitlines())
    try:
        old, new = _parse(path, before), _parse(path, after)
        return _comments(before) <= _comments(after) and _only_gains(old, new, "")
    except (ValueError, RecursionError):
        return False


def changes_only_our_hooks(before: str, after: str) -> bool:
    """Whether a host's settings differ only in our hooks, and these run nothing but what ours ran before."""
    try:
        old, new = (as_mapping(_parse(".json", text)) for text in (before, after))
    except (ValueError, RecursionError):
        return False
    (had, rest_before), (has, rest_after) = _split_settings(old), _split_settings(new)
    known = [hook.options | {"matcher": None, "command": hook.current_command} for hook in had]
    commands = [options["command"] for options in known]

    def is_harmless(hook: OurHook) -> bool:
        plain = hook.options | ({"command": HOOK_COMMAND} if hook.command in commands else {})
        return hook.options | {"matcher": None} in known or _is_ours("hooks", plain, in_entry=False)

    is_rest_kept = rest_before == rest_after and _comments(before) <= _comments(after)
    return old != new and is_rest_kept and all(map(is_harmless, has))


def adds_only_our_instructions(path: str, before: str, after: str) -> bool:
    """Whether an instruction file gains a text or an import that `init` writes, and is otherwise the same."""
    for file in (file for host in HOSTS.values() for file in (host.goal_command, host.rule_file) if file):
        if file.path == path:
            body = after.replace("\r\n", "\n").removeprefix(file.header).removesuffix(file.footer)
            return not before and digest(body) in _OUR_TEXTS
    (ours_before, rest_before), (ours_after, rest_after) = _split_instructions(before), _split_instructions(after)
    return ours_before < ours_after and rest_before == rest_after


def digest(text: str) -> str:
    """A short name for a text, whatever its line ends."""
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:24]


def _split_instructions(text: str) -> tuple[set[str], list[str]]:
    """Our blocks and imports in a text, and its other lines that are not blank."""
    blocks = {found[0] for found in re.finditer(_BLOCK, text) if digest(found[1]) in _OUR_TEXTS}
    lines = re.sub(_BLOCK, lambda found: "" if found[0] in blocks else found[0], text).splitlines()
    imports = {host.import_line for host in HOSTS.values() if host.import_line}.intersection(lines)
    return blocks | imports, [line for line in lines if line.strip() and line not in imports]


def _split_settings(settings: dict[str, object]) -> tuple[list[OurHook], list[object]]:
    """Our hooks in a host's settings, and all else that they hold."""
    ours, rest = list[OurHook](), list[object]([settings | {"hooks": None}])
    for event, groups in as_mapping(settings.get("hooks")).items():
        ours += agent_hooks(groups)
        for group in groups if isinstance(groups, list) else [groups]:
            hooks = as_list(as_mapping(group).get("hooks")) or [group]
            shared = as_mapping(group) | {"hooks": None}
            rest += [(event, shared, hook) for hook in hooks if not agent_hooks([hook])]
    return ours, rest


def _script_gains_only_calls(old: list[str], new: list[str]) -> bool:
    waiting = old[::-1]
    for line in new:
        if waiting and line == waiting[-1]:
            waiting.pop()
        elif not _is_our_command(line) or (waiting and re.search(r"^\s*exec |; exit", line)):
            # A call that ends the script would switch off the lines below it.
            return False
    return not waiting


def _is_our_command(script: str) -> bool:
    """Whether a shell script does nothing but install us, fetch the history and call us."""
    commands = (" ".join(command.split()) for command in re.split(r"[\r\n]|&&", script))
    return all(_is_whole(command) and re.fullmatch(f"{_CALL}|{_PREPARATION}", command) for command in commands)


def _is_whole(command: str) -> bool:
    """Whether a line is short, and has no open quote or backslash that would join the next line to it."""
    if len(command) > _LONGEST_COMMAND:
        return False
    try:
        shlex.split("" if command.startswith("#") else command)
    except ValueError:
        return False
    return True


def _parse(path: str, text: str) -> object:
    """A file's values. YAML is read as plain strings, so that another tool's tags are no obstacle."""
    if path.endswith(".json"):
        return json.loads(without_comments(text).strip() or "{}")
    if path.endswith(".toml"):
        import tomli

        return tomli.loads(text)
    import yaml

    try:
        documents = list(yaml.load_all(text, yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ValueError from error
    if any(True for _ in islice(_scalars(documents), _MOST_VALUES, None)):
        raise ValueError("aliases multiply its values past the limit")
    return documents


def _comments(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines() if line.lstrip().startswith(("#", "//"))}


def _only_gains(old: object, new: object, key: str) -> bool:
    """Whether `new` is `old` with only our entries added, at any depth. `key` is the nearest key above them."""
    if old == new:
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() <= new.keys() and all(
            _only_gains(old[name], value, name) if name in old else _may_join(old, name, value)
            for name, value in new.items()
        )
    if isinstance(old, list) and isinstance(new, list):
        return _list_only_gains(old, new, key)
    if isinstance(old, str) and isinstance(new, str) and key in _COMMAND_KEYS:
        return _script_gains_only_calls(old.splitlines(), new.splitlines())
    return old in (None, "", "~", "null") and _is_ours(key, new, in_entry=False)


def _list_only_gains(old: list[object], new: list[object], key: str) -> bool:
    waiting = old[::-1]
    for item in new:
        if waiting and _only_gains(waiting[-1], item, key):
            waiting.pop()
        elif not _is_ours(key, item, in_entry=False):
            return False
    return not waiting


def _may_join(mapping: dict[str, object], key: str, value: object) -> bool:
    """Whether a key may be added to a mapping that was there before."""
    if key == "default_stages":
        # It must keep pre-commit's other hooks at the stages where they ran.
        return all(
            kind in as_list(value) for kind in as_list(mapping.get("default_install_hook_types", ["pre-commit"]))
        )
    # A command of ours would take the place of the one that another tool's hook has by default.
    return key != "entry" and _is_ours(key, value, in_entry=False)


def _is_ours(key: str, value: object, *, in_entry: bool) -> bool:
    """Whether a new value is our entry or something that it needs. `in_entry` says that it stands beside our call."""
    if value and isinstance(value, list) and key not in _IN_OUR_ENTRY:
        return all(_is_ours(key, item, in_entry=False) for item in value)
    if key in _COMMAND_KEYS and isinstance(value, str):
        return _is_our_command(value)
    if pattern := _ANYWHERE.get(key) or (in_entry and _IN_OUR_ENTRY.get(key)):
        return all(re.fullmatch(pattern, each, re.DOTALL) for each in _scalars(value))
    if not (isinstance(value, dict) and (key == "steps" or _calls_us(key, value))):
        return False
    entry = as_mapping(value)
    if _has_only_our_inputs(entry):
        entry = {name: each for name, each in entry.items() if name != "with"}
    return all(_is_ours(name, each, in_entry=True) for name, each in entry.items())


def _has_only_our_inputs(step: dict[str, object]) -> bool:
    """Whether a step uses our action, and gives it nothing but its own inputs as plain words, so no secret."""
    inputs = (f"{name}={flat_text(each)}" for name, each in as_mapping(step.get("with")).items())
    is_ours = re.fullmatch(_OUR_VALUES["uses"], flat_text(step.get("uses")))
    return bool(is_ours) and all(re.fullmatch(r"(?:range|rules|contract|python)=[\w ,./~^-]*", each) for each in inputs)


def _calls_us(key: str, value: object) -> bool:
    if isinstance(value, dict):
        return any(_calls_us(name, each) for name, each in value.items())
    if isinstance(value, list):
        return any(_calls_us(key, item) for item in value)
    if key in _COMMAND_KEYS:
        return bool(re.search(rf"{ACTIVEMD_CALL.pattern}|{RUNNER_CALL}", str(value)))
    return key in _OUR_VALUES and bool(re.fullmatch(_OUR_VALUES[key], str(value)))


def _scalars(value: object) -> Iterator[str]:
    """Every key and scalar in a value, as text. An empty list or mapping counts as a scalar."""
    if value and isinstance(value, dict | list):
        for each in (*value, *as_mapping(value).values()):
            yield from _scalars(each)
    else:
        yield str(value)
