"""Connects the hook runner to us for `init`: our entry in its configuration, and its git hooks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from activemd.cli import output
from activemd.cli.setup import hook_faults, pre_commit_config
from activemd.cli.setup.installed_hooks import InstalledHook, InstalledHooks
from activemd.cli.setup.results import PlannedFile
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.pre_commit import HOOK_TYPES, PRE_COMMIT_CONFIGS, PREK_CONFIG, is_toml
from activemd.policy.wording import short_list
from activemd.repo import hooks, porcelain, runner_call, stages
from activemd.repo.git import Git

# Git copies no hooks, so this file is where a colleague who has only cloned finds out what to do.
_FOR_COLLEAGUES = "# In each clone: install {programs}, then run `{runner} install`.\n"


def config_path(git: Git) -> str:
    """The path of the configuration that the installed hooks read, or else of the one that prek would pick."""
    in_use = Path(InstalledHooks(git).config_path)
    is_here = not in_use.is_absolute() and ".." not in in_use.parts and (git.root / in_use).is_file()
    return in_use.as_posix() if is_here else runner_call.found_by_prek(str(git.root))


def planned_config(git: Git, path: str, repo: str | None, rev: str | None) -> Iterator[PlannedFile]:
    """The configuration with our entry, unless it has one. Also a `prek.toml` that hides it from prek's users."""
    ours = pre_commit_config.our_entry(repo, rev)
    is_hidden = path in PRE_COMMIT_CONFIGS and (git.root / PREK_CONFIG).is_file()
    for name in (path, PREK_CONFIG) if is_hidden else (path,):
        file, update = git.root / name, partial(_with_entry, name, ours=ours)
        before = file.read_bytes() if file.exists() else None
        if (after := update(before)) != before:
            needs = ", which needs `activemd` on PATH in every clone" if b"activemd hook" in after else ""
            yield PlannedFile(name, after, f"the activemd hook{needs}", update)


def _with_entry(path: str, data: bytes | None, ours: dict[str, object]) -> bytes:
    """The configuration with our entry. A new one starts by saying what each clone must install."""
    runner = "prek" if is_toml(path) else "pre-commit"
    programs = f"activemd and {runner}" if ours["repo"] == "local" else runner
    header = _FOR_COLLEAGUES.format(programs=programs, runner=runner) if data is None else ""
    return header.encode() + pre_commit_config.with_entry(path, data, ours)


def install_git_hooks(git: Git, config_path: str, dry_run: bool) -> bool:
    """Install the git hooks that are missing. Returns whether there were any, or one that is switched off."""
    installed = InstalledHooks(git)
    present = {kind: _present(git, installed, kind, config_path) for kind in HOOK_TYPES}
    off = {kind: found[0] for kind, found in present.items() if found and not any(h.command.runs for h in found)}
    for kind, hook in off.items():
        fault = hook_faults.not_run(git, kind, hook.command)
        output.say(f"Left as it is: {fault.text}", f"  fix: {fault.fix}")
    # Beside a commit-msg hook that calls us itself, a runner's pre-commit hook would refuse every OK.
    is_direct = any(hook.calls_us for hook in present["commit-msg"])
    missing = [kind for kind in HOOK_TYPES if not present[kind] and not (is_direct and kind == "pre-commit")]
    if missing and dry_run:
        output.say(f"Would install the git hooks {short_list(missing)}")
    elif missing:
        _install(git, missing, config_path, "prek" if is_toml(config_path) else installed.runner)
        output.say(f"Installed the git hooks {short_list(missing)}")
    return bool(missing or off)


def _present(git: Git, installed: InstalledHooks, kind: str, config: str) -> list[InstalledHook]:
    """The hooks of a type beside which ours would be a second copy. That includes one that a setting turns off."""
    ours = (hook for hook in installed.ours[kind] if hook.calls_us or hook.config == config)
    return [hook for hook in ours if hook.command.runs or (hook.command.name and hook_faults.has_config_hooks(git))]


def _install(git: Git, kinds: list[str], config: str, runner: str | None) -> None:
    if redirection := porcelain.hooks_path(git):
        message = f"the git hooks were not installed, because core.hooksPath is set to {redirection[1] or 'nothing'}"
        raise CannotJudge(Problem(message, "run `activemd doctor`, which says what to add or to unset"))
    command = hooks.framework(runner == "prek") or []
    found = runner_call.runner_of([*command, "install"])
    if not found or (is_toml(config) and found != "prek"):
        message = f"the git hooks were not installed, because {runner or 'pre-commit'} is not on PATH"
        raise CannotJudge(Problem(message, f"install {runner or 'pre-commit'}, then run `activemd init` again"))
    if (ran := hooks.install(git, command, kinds, config)).code:
        message = f"{found} could not install the git hooks: {' '.join(ran.output.split())}"
        raise CannotJudge(Problem(message, f"correct that, then run `{stages.install_command(found)}`"))
