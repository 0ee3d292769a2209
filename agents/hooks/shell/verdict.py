"""Deciding whether a shell command may run, from its effects and the contracts of the repositories that it touches."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress

from activemd.agents.hooks.messages import ASK_USER, bypass_denied, cannot_judge, finding_lines, warning
from activemd.agents.hooks.repositories import HookRepository, HookRun
from activemd.agents.hooks.shell import pushes
from activemd.agents.hooks.shell.bypasses import HookSwitch
from activemd.agents.hooks.shell.effects import CommandEffects
from activemd.agents.hooks.shell.git_command import GitCommand
from activemd.policy.errors import CannotJudge

_GitCommands = dict[HookRepository, list[GitCommand]]
_KEEP_WIRING = f"To change other lines of the file, use your editing tool. If the task needs more, {ASK_USER}."


def reason_to_deny(run: HookRun, effects: CommandEffects) -> str | None:
    """The first reason to deny the command. Pushes come last, so that a command denied anyway uses up no grant."""
    for path, what in effects.bypasses:
        if (repository := run.repository_at(path)) and not _switches_hooks_on(repository, what):
            return bypass_denied(what)
    if denial := next(_wiring_denials(run, effects), None):
        return denial
    for repository in run.repositories_at(effects.ok_folders):
        repository.record_denial()
        cause = f"only a person may run `{effects.persons_command}`"
        return f"activemd denied this command: {cause}. Say what you need, then {ASK_USER}."
    commands: _GitCommands = {}
    for git in effects.git:
        if found := run.repository_at(git.folder):
            commands.setdefault(found, []).append(git)
    reason = None if run.host.runs_git_hooks else next(_commit_denials(run, commands), None)
    return reason or next(_push_denials(run, effects, commands), None)


def _switches_hooks_on(repository: HookRepository, what: str) -> bool:
    if isinstance(what, HookSwitch):
        from activemd.agents.hooks.shell import hook_wiring

        with suppress(CannotJudge):
            return hook_wiring.switches_on(repository, what)
    return False


def _wiring_denials(run: HookRun, effects: CommandEffects) -> Iterator[str]:
    """Judge each change to a file that may run us. Under `Warn only`, a finding becomes a note."""
    for change, path in ((each, path) for each in effects.wiring_changes for path in each.paths):
        if not (repository := run.repository_at(os.path.dirname(path))):
            continue
        from activemd.agents.hooks.shell import hook_wiring
        from activemd.engine.overrides import refusals

        with suppress(CannotJudge):
            found = hook_wiring.disarmed(repository, change, path)
            if any(finding.severity == "error" for finding in found):
                repository.record_denial()
                refusals.record_edit(repository, found)
                yield "\n".join(["activemd denied this command.", *finding_lines(found, fixes=False), _KEEP_WIRING])
            run.notes += [(repository, warning(finding)) for finding in found]


def _commit_denials(run: HookRun, commands: _GitCommands) -> Iterator[str]:
    """Judge the first commit in each repository. A second one builds on it, so it is audited afterwards."""
    for repository, own in commands.items():
        with suppress(CannotJudge):
            repository.ensure_baseline()
        if (at := next((at for at, git in enumerate(own) if git.name == "commit"), None)) is not None:
            from activemd.agents.hooks.shell import commits

            if reason := commits.reason_to_deny(repository, own[at], own[:at], run.host.shell_variable):
                yield reason


def _push_denials(run: HookRun, effects: CommandEffects, commands: _GitCommands) -> Iterator[str]:
    pushed = run.repositories_at(effects.push_folders)
    for repository in dict.fromkeys([*pushed, *commands]):
        if not _forbids_pushing(run, repository):
            continue
        own = commands.get(repository, ())
        branch = pushes.merged_protected_branch(repository, own)
        if not (branch or repository in pushed):
            continue
        what = f"merge into {branch}" if branch else "push, or merge on the remote"
        if reason := pushes.reason_to_deny(repository, what, run.call, merges=bool(branch) or effects.merges_on_remote):
            repository.record_denial()
            pushes.record_request(repository, what, branch, own)
            yield reason


def _forbids_pushing(run: HookRun, repository: HookRepository) -> bool:
    """Whether the contract says `Agent may push: no`. One that cannot be read forbids nothing, and earns a note."""
    try:
        return not repository.workspace.in_force.settings.agent_may_push
    except CannotJudge as error:
        run.notes.append((repository, cannot_judge(error)))
        return False
