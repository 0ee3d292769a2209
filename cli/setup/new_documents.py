"""The text of a first contract and a first checkpoint that fit the repository."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from importlib import resources
from string import Template

from activemd.agents.goals import detect_commands
from activemd.cli.setup import title_style
from activemd.cli.setup.results import PlannedFile
from activemd.cli.setup.title_style import ChosenSetting
from activemd.policy import discovery, wiring
from activemd.policy.hosts import HOSTS
from activemd.policy.lockfiles import is_lockfile
from activemd.policy.task_files import TASK_FOLDER
from activemd.policy.wording import printable
from activemd.repo import worktree
from activemd.repo.git import Git

LANGUAGES = ("en", "de")
# Keyed by the field of Settings, with one label for each of the languages.
_SETTING_LABELS = {
    "title": ("Title", "Titel-Schema"),
    "types": ("Types", "Typen"),
    "max_title_length": ("Max title length", "Max Titellänge"),
    "warn_only": ("Warn only", "Nur warnen"),
    "lockfiles": ("Lockfiles", "Lockdateien"),
}
_GATE_HEADINGS = {"en": "Gate order", "de": "Gate-Reihenfolge"}
_NEXT_ACTION = {
    "en": "Check the goal and the allowed files in {}, then commit it",
    "de": "Gesamtziel und erlaubte Dateien in {} prüfen, dann committen",
}
_MOST_ROOT_FILES = 25
_FOR_NEW_REPOSITORY = ("src/", "tests/", "docs/", "README.md")
_TOOL_FOLDERS = (".husky/", ".githooks/", *(f"{folder}/" for host in HOSTS.values() for folder in host.folders))


def planned_contract(git: Git, language: str, config_path: str, standing: bool) -> PlannedFile:
    """A new ACTIVE.md that allows what the repository has today, with its title style and its test commands.

    A `standing` one is for work in tasks, and has no phase, goal, next step or log. The notes say what was chosen.
    """
    paths = worktree.unignored_files(git)
    names = {path.rpartition("/")[2] for path in paths}
    env_examples = sorted(
        {".env.example", *(name for name in names if re.fullmatch(r"\.env[\w.-]+", name))} - {".env.local"}
    )
    lists = {
        "frozen": [".env*", *(f"!**/{name}" for name in env_examples)],
        "always": [config_path],
        "allowed": _allowed_patterns(paths) or _FOR_NEW_REPOSITORY,
    }
    lines, notes = _settings(git, language, paths)
    commands = detect_commands.project_commands(worktree.DiskTree(git.root))
    gates = _gate_section(commands, _GATE_HEADINGS[language])
    if commands:
        guessed = ", ".join(f"`{command}`" for command in commands.values())
        notes += (f"Gates: {guessed} - guessed from the project's files. `activemd gate run` runs them.",)
    template = f"{'STANDING' if standing else 'ACTIVE'}.{language}.md"
    text = _template(template, settings=lines, gates=gates, **{name: _bullets(lists[name]) for name in lists})
    what = "a contract that allows what the repository has today"
    return PlannedFile("ACTIVE.md", text.rstrip() + b"\n", what, notes=notes)


def checkpoint(language: str, contract_path: str) -> bytes:
    """A new checkpoint, whose next action is to review the contract."""
    return _template(f"SESSION_CHECKPOINT.{language}.md", next_action=_NEXT_ACTION[language].format(contract_path))


def _template(name: str, **values: str) -> bytes:
    text = resources.files(__package__).joinpath("templates").joinpath(name).read_text("utf-8")
    return Template(text).substitute(values).encode()


def _bullets(patterns: Sequence[str]) -> str:
    return "\n".join(f"- `{pattern}`" for pattern in patterns)


def _settings(git: Git, language: str, paths: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """The lines of the settings that depend on the repository, and a note with the reason for each."""
    chosen = title_style.choose(git)
    if lockfile := min(filter(is_lockfile, paths), key=lambda path: (path.count("/"), path), default=None):
        why = f"{printable(lockfile)} may change wherever its manifest may. Delete the line if it must be listed."
        chosen.append(ChosenSetting("lockfiles", "with their manifest", why))
    lines = [f"{_SETTING_LABELS[each.name][LANGUAGES.index(language)]}: {each.value}" for each in chosen]
    notes = tuple(f"{line} - {each.why}" for line, each in zip(lines, chosen, strict=True))
    return "\n".join(f"- {line}" for line in lines), notes


def _gate_section(commands: Mapping[str, str], heading: str) -> str:
    lines = "".join(f"{number}. {name}: `{commands[name]}`\n" for number, name in enumerate(commands, 1))
    return lines and f"\n## {heading}\n{lines}"


def _allowed_patterns(paths: Sequence[str]) -> list[str]:
    """The top-level folders and files that hold the project's work. Many files become the one pattern `/*`."""
    entries = sorted(filter(_is_project_entry, {"".join(path.partition("/")[:2]) for path in paths}))
    folders = [_as_pattern(entry) for entry in entries if entry.endswith("/")]
    files = [_as_pattern(entry) for entry in entries if not entry.endswith("/")]
    return [*folders, *(files if len(files) <= _MOST_ROOT_FILES else ["/*"])]


def _is_project_entry(entry: str) -> bool:
    is_not_work = entry in (*_TOOL_FOLDERS, ".env", f"{TASK_FOLDER}/")
    return not (is_not_work or wiring.is_setup(entry) or discovery.is_document(entry))


def _as_pattern(name: str) -> str:
    """A pattern for a top-level name. A character that a pattern cannot hold literally becomes `?`."""
    odd = re.sub(r"[*?`{}<>\\]|^[!~ ]| $", "?", "".join(c if printable(c) == c else "?" for c in name))
    return f"/{odd}" if "?" in odd and "/" not in odd else odd
