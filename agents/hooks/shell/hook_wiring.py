"""Whether a command would switch our hooks on or disarm them, which only the repository's files can tell."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path

from activemd.agents.hooks.payload import native_path
from activemd.agents.hooks.repositories import HookRepository
from activemd.agents.hooks.shell.bypasses import HookSwitch
from activemd.agents.hooks.shell.file_changes import APPENDS, REMOVES, STOPS_RUNNING, PlannedChange
from activemd.agents.hooks.shell.syntax import make_word
from activemd.engine import judge
from activemd.engine.overrides.grants import without_granted
from activemd.policy import pre_commit, wiring
from activemd.policy.finding import Finding
from activemd.policy.host_settings import text_disables_all_hooks
from activemd.policy.hosts import HOSTS
from activemd.repo.hook_commands import read_text

_TRACKED_HOOK_FOLDERS = (".githooks", ".husky")
_HOST_SETTINGS = [path for host in HOSTS.values() for path in (host.settings_path, *host.other_settings_paths)]
_RUNNER_CALLS = {
    rf"{pre_commit.RUNNER_CALL}|\bhook-impl\b": pre_commit.RUNNER_CONFIGS,
    r"\blefthook\b": pre_commit.LEFTHOOK_CONFIGS,
}


def switches_on(repository: HookRepository, switch: HookSwitch) -> bool:
    """Whether the hooks that the switch puts in force run us, and do so wherever the present ones do.

    Unsetting `core.hooksPath` only has to lose nothing, since `pre-commit install` cannot come before it.
    """
    root = repository.git.root
    if switch.copied:
        return _are_committed_hooks(repository, switch.copied)
    folder = root / native_path(switch.folder or _folder_without(repository, switch.unset_scope))
    if switch.folder and not any(_runs_us(repository, folder / kind) for kind in pre_commit.HOOK_TYPES):
        return False
    after = _running_kinds(repository, folder)
    after |= {"pre-commit"} if "commit-msg" in after else set()
    return _running_kinds(repository, _hooks_folder(repository)) <= after


def disarmed(repository: HookRepository, change: PlannedChange, path: str) -> list[Finding]:
    """A finding for each file at or below `path` that runs us and would no longer, unless a person has allowed that."""
    names = _disarmed_files(repository, change, Path(os.path.realpath(os.path.dirname(path)), Path(path).name))
    if not names:
        return []
    found = [Finding("contract", f"{change.action} {name} would switch activemd off", "", name) for name in names]
    workspace = repository.workspace
    counted = judge.after_settings(found, "contract", workspace.proposal(names), workspace.in_force.settings)
    return without_granted(repository.git, counted)


def _disarmed_files(repository: HookRepository, change: PlannedChange, changed: Path) -> list[str]:
    """The files at or below `changed` that would no longer run us, as paths from the root."""
    root, scripts = repository.git.root, set(_hook_scripts(repository))
    files = [file for file in sorted({*scripts, *_settings_files(repository)}) if file.is_relative_to(changed)]
    lost = [file for file in files if file.is_relative_to(root) and _disarms(repository, change, file, file in scripts)]
    if changed in (root / path for path in _HOST_SETTINGS) and text_disables_all_hooks(change.text or ""):
        lost = [changed]
    return [file.relative_to(root).as_posix() for file in lost]


def _disarms(repository: HookRepository, change: PlannedChange, file: Path, is_script: bool) -> bool:
    """Whether the change keeps a file from running us. Settings with unseen content are judged after the tool."""
    if change.action in (REMOVES, APPENDS):
        return change.action == REMOVES
    if change.action == STOPS_RUNNING:
        return is_script and os.access(file, os.X_OK)
    text = make_word("") if change.source == os.devnull else change.text
    if text is not None and (_calls_us(repository, text) if is_script else "activemd" in text):
        return False
    return is_script or (text is not None and text.exact)


def _settings_files(repository: HookRepository) -> Iterator[Path]:
    paths = (*pre_commit.RUNNER_CONFIGS, *pre_commit.LEFTHOOK_CONFIGS, *_HOST_SETTINGS)
    return (repository.git.root / path for path in paths if _has_our_entries(repository, path))


def _hook_scripts(repository: HookRepository) -> Iterator[Path]:
    """The scripts that run us: those in force, and the committed ones in the usual folders."""
    root, folder = repository.git.root, _hooks_folder(repository)
    for kind in _running_kinds(repository, folder):
        yield from (folder / kind, *((folder / "h", folder.parent / kind) if folder.name == "_" else ()))
    for name in _TRACKED_HOOK_FOLDERS:
        committed = (root / name / each for each in repository.workspace.tree.names(name))
        yield from (file for file in committed if _runs_us(repository, file))


def _are_committed_hooks(repository: HookRepository, pattern: str) -> bool:
    """Whether the files are as committed, and one of them runs us."""
    root, workspace = repository.git.root, repository.workspace
    files = [Path(os.path.realpath(each)) for each in glob.glob(pattern)]
    paths = [file.relative_to(root).as_posix() for file in files if file.is_relative_to(root)]
    is_committed = len(paths) == len(files) and all(workspace.tree.read(p) == workspace.disk.read(p) for p in paths)
    return is_committed and any(_runs_us(repository, file) for file in files)


def _hooks_folder(repository: HookRepository) -> Path:
    return Path(os.path.realpath(repository.git.root / (repository.git.ask("rev-parse", "--git-path", "hooks") or "")))


def _folder_without(repository: HookRepository, scope: str) -> str:
    """The hooks folder once `core.hooksPath` is unset in this scope of git's configuration."""
    listed = repository.git.ask("config", "--show-scope", "--get-all", "core.hooksPath") or ""
    left = [value for own, _, value in (line.partition("\t") for line in listed.splitlines()) if own != scope]
    return left[-1] if left else str(repository.git.common_dir / "hooks")


def _running_kinds(repository: HookRepository, folder: Path) -> set[str]:
    executable = (kind for kind in pre_commit.HOOK_TYPES if os.access(folder / kind, os.X_OK))
    return {kind for kind in executable if _runs_us(repository, folder / kind)}


def _runs_us(repository: HookRepository, script: Path) -> bool:
    """Whether a hook calls us. One in husky's `_` hands over to the script of its name in the folder above."""
    files = [script, script.parent.parent / script.name] if script.parent.name == "_" else [script]
    return any(_calls_us(repository, read_text(str(file)) or "") for file in files if os.path.isfile(file))


def _calls_us(repository: HookRepository, script: str) -> bool:
    code = re.sub(r"(?m)^[ \t]*#.*", "", script)
    configs = (path for call, paths in _RUNNER_CALLS.items() if re.search(call, code) for path in paths)
    return bool(pre_commit.ACTIVEMD_CALL.search(code)) or any(_has_our_entries(repository, path) for path in configs)


def _has_our_entries(repository: HookRepository, path: str) -> bool:
    return bool(repository.workspace.disk.entry(path) and wiring.our_entries(repository.workspace.disk, path))
