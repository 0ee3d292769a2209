"""Our hooks in a `.pre-commit-config.yaml`, and the stages that they run at."""

from __future__ import annotations

import re
from collections.abc import Iterator

from activemd.policy.config_values import as_list, as_mapping, flat_text

PRE_COMMIT_CONFIGS = (".pre-commit-config.yaml", ".pre-commit-config.yml")
HOOK_TYPES = ("pre-commit", "commit-msg", "pre-push")
ACTIVEMD_CALL = re.compile(r"\bactivemd\s+(?:check|audit|scan|hook|agent-hook|pre-push|pre-receive|gate|goal)\b")
"""A call of one of our judging commands, in a script or a hook's `entry`."""
RUNNER_CALL = r"\b(?:pre-commit|prek) run\b"
"""A call that runs the hooks of the configuration, as a CI job does."""
_OLD_STAGE_NAMES = {"commit": "pre-commit", "push": "pre-push"}


def load_yaml(text: str) -> dict[str, object]:
    """Another tool's YAML, read as that tool reads it. Empty if it is broken."""
    import yaml

    try:
        return as_mapping(yaml.safe_load(text))
    except (yaml.YAMLError, ValueError, RecursionError):
        return {}


def our_hooks(config: dict[str, object]) -> Iterator[tuple[str, dict[str, object]]]:
    """Each of our hooks, with the repository that it comes from."""
    for repository in map(as_mapping, as_list(config.get("repos"))):
        for hook in map(as_mapping, as_list(repository.get("hooks"))):
            if flat_text(hook.get("id")).startswith("activemd") or ACTIVEMD_CALL.search(flat_text(hook.get("entry"))):
                yield flat_text(repository.get("repo")), hook


def runs_at(stage: str, config: dict[str, object], repository: str, hook: dict[str, object]) -> bool:
    """Whether pre-commit always runs a hook at this stage.

    Our manifest names its stages, so `default_stages` applies only to a local hook or an emptied list.
    """
    inherits = repository == "local" or "stages" in hook
    stages = as_list(hook.get("stages")) or (as_list(config.get("default_stages")) if inherits else [])
    named = not stages or stage in [_OLD_STAGE_NAMES.get(flat_text(each), each) for each in stages]
    return named and hook.get("always_run", repository != "local") is True


def passes_file(path: str, config: dict[str, object], hook: dict[str, object]) -> bool:
    """Whether pre-commit's filters let this path through to the hook's arguments."""
    if hook.get("pass_filenames") is False or hook.keys() & {"types", "types_or", "exclude_types"}:
        return False
    try:
        return all(
            re.search(flat_text(level.get("files", "")), path)
            and not re.search(flat_text(level.get("exclude", "^$")), path)
            for level in (config, hook)
        )
    except re.error:
        return False
