"""Reads `.cursor/goal.config.yml`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.goal.model import GOAL_FILE, GoalConfig, Verifier
from activemd.policy.paths import PathList
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.markdown.yaml_keys import read_yaml
from activemd.policy.text import Decoded, decode
from activemd.policy.wording import clip
from activemd.policy.words import goal as words

RESTORE = "repair it, or take its last good version from git"


def read_config(path: str, data: bytes) -> GoalConfig:
    """Read the config. Raises CannotJudge for a value that it cannot have."""
    keys, default = _ConfigKeys(path, read_yaml(decode_text(path, data).text, Source(path, 1))), GoalConfig()
    verifiers = tuple(_verifiers(keys))
    iterations = keys.number("budget.max_iterations", whole=True)
    loops = keys.number("hooks.max_continue_loops", whole=True)
    return GoalConfig(
        active=_active_folder(path, keys.blocks.get("active_goal")),
        verifiers=verifiers,
        max_iterations=int(iterations) if iterations else None,
        max_hours=keys.number("budget.max_hours") or None,
        steps_per_session=int(keys.number("execution.max_steps_per_session", whole=True) or default.steps_per_session),
        drift=_drift_paths(path, keys.blocks.get("drift.allowed_paths")),
        max_continue_loops=default.max_continue_loops if loops is None else int(loops),
        auto_continue=keys.is_on("hooks.auto_continue_on_stop"),
        lines={key: block.line for key, block in keys.blocks.items()},
    )


class _ConfigKeys:
    """The config's YAML keys, by dotted names such as `budget.max_hours`."""

    def __init__(self, path: str, blocks: list[Block]) -> None:
        self.path, self.blocks = path, _by_dotted_key(blocks)

    def number(self, key: str, *, whole: bool = False) -> float | None:
        block = self.blocks.get(key)
        return read_number(key, block.text, Source(self.path, block.line), whole=whole) if block else None

    def is_on(self, key: str) -> bool:
        """Whether a switch is on, as it is by default."""
        return key not in self.blocks or self.blocks[key].text.casefold() not in words.OFF


def _verifiers(keys: _ConfigKeys) -> Iterator[Verifier]:
    for block in keys.blocks["verify"].children if "verify" in keys.blocks else ():
        key = f"verify.{block.label}"
        if command := keys.blocks.get(f"{key}.command", block).text:
            required, timeout = keys.is_on(f"{key}.required"), keys.number(f"{key}.timeout_seconds")
            yield Verifier(block.label, command, required, timeout, Source(keys.path, block.line))


def read_number(key: str, text: str, source: Source, *, whole: bool = False) -> float | None:
    """The number that a key's value holds, or None for `null`. Raises CannotJudge for anything else."""
    if text.casefold() in words.NO_VALUE:
        return None
    if not re.fullmatch(r"[0-9]{1,9}" if whole else r"[0-9]{1,6}(?:\.[0-9]{1,9})?", text):
        fix = f"write {'a whole number' if whole else 'a number'}, or null"
        raise CannotJudge(Problem(f'{key} cannot be "{clip(text, 40)}"', fix, source))
    return float(text)


def decode_text(path: str, data: bytes) -> Decoded:
    """The text of one of a goal's files. Raises CannotJudge if it is binary."""
    if (found := decode(data)) is None:
        raise CannotJudge(Problem("this is not a text file", RESTORE, Source(path, 1)))
    return found


def _by_dotted_key(blocks: list[Block], prefix: str = "") -> dict[str, Block]:
    found = {}
    for block in (block for block in blocks if block.label):
        found[prefix + block.label] = block
        found |= _by_dotted_key(block.children, f"{prefix}{block.label}.")
    return found


def _active_folder(path: str, block: Block | None) -> str | None:
    if block is None or (block.text.casefold() in words.NO_VALUE and not block.children):
        return None
    folder = posixpath.normpath(block.text.replace("\\", "/")).removesuffix(f"/{GOAL_FILE}")
    if re.match(r"\.\.?(?:/|$)|/|[A-Za-z]:|~", folder):
        message = f'active_goal "{clip(block.text, 60)}" is no folder inside the repository'
        raise CannotJudge(Problem(message, "write it as goals/ID, or null", Source(path, block.line)))
    return folder if "/" in folder else f"goals/{folder}"


def _drift_paths(path: str, block: Block | None) -> PathList | None:
    if block is None:
        return None
    prefixes = [each.text for each in block.children or [block] if each.text]
    return PathList.of(prefixes, Source(path, block.line)) if prefixes else None
