"""The files beside a GOAL.md: `.cursor/goal.config.yml` and `time-log.json`."""

from __future__ import annotations

import posixpath
import re

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.goal.model import GOAL_FILE, GoalConfig, Verifier
from activemd.policy.paths import PathList
from activemd.policy.reader.blocks import Block
from activemd.policy.reader.yaml_blocks import read_yaml
from activemd.policy.text import Decoded, decode
from activemd.policy.wording import clip

RESTORE = "repair it, or take its last good version from git"


def read_config(path: str, data: bytes) -> GoalConfig:
    keys = _flat(read_yaml(decode_text(path, data).text, Source(path, 1)))

    def number(key: str, *, whole: bool = False) -> float | None:
        return read_number(key, keys[key].text, Source(path, keys[key].line), whole=whole) if key in keys else None

    def is_on(key: str) -> bool:
        return key not in keys or keys[key].text.casefold() not in ("false", "no", "off")

    verifiers = tuple(
        Verifier(block.label, command.text, is_on(f"{key}.required"), number(f"{key}.timeout_seconds"), source)
        for block in (keys["verify"].children if "verify" in keys else ())
        for key, source in [(f"verify.{block.label}", Source(path, block.line))]
        if (command := keys.get(f"{key}.command", block)).text
    )
    usual, iterations = GoalConfig(), number("budget.max_iterations", whole=True)
    loops = number("hooks.max_continue_loops", whole=True)
    return GoalConfig(
        _folder(path, keys.get("active_goal")),
        verifiers,
        int(iterations) if iterations else None,
        number("budget.max_hours") or None,
        int(number("execution.max_steps_per_session", whole=True) or usual.steps_per_session),
        _drift(path, keys.get("drift.allowed_paths")),
        usual.max_continue_loops if loops is None else int(loops),
        is_on("hooks.auto_continue_on_stop"),
        {key: block.line for key, block in keys.items()},
    )


def read_number(key: str, text: str, source: Source, *, whole: bool = False) -> float | None:
    if text.casefold() in ("", "null", "none"):
        return None
    if not re.fullmatch(r"[0-9]{1,9}" if whole else r"[0-9]{1,6}(?:\.[0-9]{1,9})?", text):
        fix = f"write {'a whole number' if whole else 'a number'}, or null"
        raise CannotJudge(Problem(f'{key} cannot be "{clip(text, 40)}"', fix, source))
    return float(text)


def decode_text(path: str, data: bytes) -> Decoded:
    if (found := decode(data)) is None:
        raise CannotJudge(Problem("this is not a text file", RESTORE, Source(path, 1)))
    return found


def _flat(blocks: list[Block], prefix: str = "") -> dict[str, Block]:
    found = {}
    for block in (block for block in blocks if block.label):
        found[prefix + block.label] = block
        found |= _flat(block.children, f"{prefix}{block.label}.")
    return found


def _folder(path: str, block: Block | None) -> str | None:
    if block is None or (block.text.casefold() in ("", "null", "none") and not block.children):
        return None
    folder = posixpath.normpath(block.text.replace("\\", "/")).removesuffix(f"/{GOAL_FILE}")
    if re.match(r"\.\.?(?:/|$)|/|[A-Za-z]:|~", folder):
        message = f'active_goal "{clip(block.text, 60)}" is no folder inside the repository'
        raise CannotJudge(Problem(message, "write it as goals/ID, or null", Source(path, block.line)))
    return folder if "/" in folder else f"goals/{folder}"


def _drift(path: str, block: Block | None) -> PathList | None:
    if block is None:
        return None
    prefixes = [each.text for each in block.children or [block] if each.text]
    return PathList.of(prefixes, Source(path, block.line)) if prefixes else None
