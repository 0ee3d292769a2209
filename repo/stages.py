"""Works out which stage pre-commit is running us at, and whether it will run us again at commit-msg.

This runs on every commit before anything heavy is imported, so it stays small.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping

from activemd.repo import process

_MESSAGE_FILES = ("COMMIT_EDITMSG", "MERGE_MSG")
_DEFAULT_CONFIG = ".pre-commit-config.yaml"
INSTALL = "pre-commit install -t pre-commit -t commit-msg -t pre-push"


def in_commit() -> bool:
    """Whether a commit's hook is running.

    Git sets GIT_INDEX_FILE only for those hooks, but a push that one of them starts inherits it.
    """
    return "GIT_INDEX_FILE" in os.environ and not os.environ.keys() & {"PRE_COMMIT_TO_REF", "PRE_COMMIT_REMOTE_BRANCH"}


def parent_arguments() -> list[str]:
    """The parent process's arguments, or nothing where they cannot be had.

    pre-commit has no variable for the stage, and a top-level `files:` or `exclude:` can drop the message file
    from our own arguments. Its command line has both.
    """
    try:
        with open(f"/proc/{os.getppid()}/cmdline", "rb") as file:
            return os.fsdecode(file.read()).split("\0")[:-1]
    except OSError:
        if sys.platform == "win32":
            return []
    import subprocess

    try:
        return os.fsdecode(subprocess.check_output(["ps", "-ww", "-o", "args=", "-p", str(os.getppid())])).split()
    except (OSError, subprocess.CalledProcessError):
        return []


def option(words: list[str], name: str) -> str | None:
    """The value of an option in a list of arguments."""
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word == name or word.startswith(f"{name}="):
            return word.partition("=")[2] or following
    return None


def message_file(arguments: list[str], parent: list[str]) -> str | None:
    """The path of the commit message, if this is the commit-msg stage."""
    if named := option(parent, "--commit-msg-filename"):
        return named
    if option(parent, "--hook-type") == "commit-msg":
        return parent[-1] if os.path.isfile(parent[-1]) else _git_path(os.path.basename(parent[-1]))
    for path in (path for path in arguments if os.path.basename(path) in _MESSAGE_FILES):
        if os.path.realpath(path) == os.path.realpath(_git_path(os.path.basename(path))):
            return path
    return None


def why_not_at_commit_msg(hook_id: str, parent: list[str]) -> str | None:
    """Say why this hook may not run again at commit-msg, with the fix. None if it is certain to."""
    script = read_script(os.path.join(_git_path("hooks"), "commit-msg"))
    config = option(parent, "--config") or option(parent, "-c") or _DEFAULT_CONFIG
    if script is None or config_of(script, "commit-msg") != os.path.normpath(config):
        return f"pre-commit's commit-msg hook is not installed; run `{INSTALL}`"
    text = _read(config)
    knows_stage = option(parent, "--hook-type") is not None
    # An escape of YAML could spell one of the words.
    if text and knows_stage and not re.search(r"stages|always_run|local|\\[xuU\n]", text):
        return None
    return _obstacle_in_config(hook_id, config, text or "", knows_stage)


def read_script(path: str) -> str | None:
    """The text of a hook script, if it is one that git would run."""
    return _read(path) if os.access(path, os.X_OK) else None


def config_of(script: str, hook_type: str) -> str | None:
    """The configuration that a hook script hands to pre-commit or prek, if that is what it does."""
    code = re.sub(r"(?m)^\s*#.*", "", script)
    if "hook-impl" not in code or not re.search(rf"--hook-type[= ]{hook_type}\b", code) or "\nexit" in code:
        return None
    named = re.search(r"""'--config=([^']+)'|--config=(?:"([^"]+)"|([^\s)]+))""", code)
    return os.path.normpath(next(filter(None, named.groups()))) if named else _DEFAULT_CONFIG


def _obstacle_in_config(hook_id: str, path: str, text: str, knows_stage: bool) -> str | None:
    """Say what in pre-commit's configuration keeps this hook from the message, if anything does."""
    from activemd.policy import pre_commit

    config = pre_commit.load_yaml(text)
    ours = [(repo, hook) for repo, hook in pre_commit.our_hooks(config) if _is_active(hook_id, repo, hook)]
    later = [hook for repo, hook in ours if pre_commit.runs_at("commit-msg", config, repo, hook)]
    calls = list(map(_call, later))
    if not later or any(_call(hook) not in calls for _, hook in ours):
        return f"{path} keeps {hook_id} from the commit-msg stage; remove `stages` and `always_run` from its entry"
    messages = list(map(_git_path, _MESSAGE_FILES))
    if not (knows_stage or all(pre_commit.passes_file(file, config, hook) for file in messages for hook in later)):
        return f"a filter in {path} hides the commit-msg file; let `files` and `exclude` pass {messages[0]}"
    return None


def _is_active(hook_id: str, repo: str, hook: Mapping[str, object]) -> bool:
    """Whether an entry of the configuration may be the running hook, and is not named in SKIP."""
    skipped = {name.strip() for name in os.environ.get("SKIP", "").split(",")}
    names = {str(hook.get("id")), str(hook.get("alias"))}
    return (repo == "local" or hook.get("id") == hook_id) and names.isdisjoint(skipped)


def _call(hook: Mapping[str, object]) -> tuple[object, object]:
    return hook.get("entry"), hook.get("args")


def _git_path(name: str) -> str:
    return process.ask("rev-parse", "--git-path", name) or os.devnull


def _read(path: str) -> str | None:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return None
