"""`Agent may push: no`: a push, or a merge into a protected branch, needs a person's grant."""

from __future__ import annotations

import time
from collections.abc import Sequence

from activemd.agents.hooks.conversation import digest
from activemd.agents.hooks.payload import HookCall
from activemd.agents.hooks.repositories import HookRepository
from activemd.agents.hooks.shell.git_command import GitCommand
from activemd.engine.overrides import push_grant
from activemd.policy import branches
from activemd.policy.errors import Source
from activemd.policy.wording import printable
from activemd.repo import hook_commands, refs, runner_call

_SAME_CALL_SECONDS = 60


def reason_to_deny(repository: HookRepository, what: str, call: HookCall, *, merges: bool = False) -> str | None:
    """Why the agent may not do `what`, or None if a person has granted a push. That grant is then used up.

    `merges` is whether the command merges, here or on the remote. A grant that is used for a merge gives no push.
    """
    if _repeats_granted_call(repository, call):
        repository.conversation.update(push="")
        return None
    push = None if merges else _push_identity(repository, call)
    may_repeat = call.host.runs_git_hooks and _pre_commit_sees_pushes(repository)
    if push_grant.take_in_editor(repository.git, push, may_repeat=may_repeat):
        repository.conversation.update(push=f"{digest(call.command)} {call.event} {int(time.time())}")
        return None
    message, source = _ban(repository, what)
    return printable(
        f"activemd denied this command: {message} ({source}). "
        "Stop and ask the user, who can allow it once with `activemd ok push` in their own terminal."
    )


def record_request(repository: HookRepository, what: str, into: str | None, commands: Sequence[GitCommand]) -> None:
    """Record a denial for a person to grant. `into` is the protected branch that the commands would merge into."""
    from activemd.engine.overrides import refusals

    message, source = _ban(repository, what)
    merged = [git.operands[-1] for git in commands if git.name == "merge" and git.operands]
    if into is None:
        refusals.record_push(repository, message, source)
    else:
        revision = merged[-1] if merged and merged[-1].isprintable() else "HEAD"
        refusals.record_push(repository, message, source, revision, f"refs/heads/{into}")


def merged_protected_branch(repository: HookRepository, commands: Sequence[GitCommand]) -> str | None:
    """The protected branch that these commands would merge into. Merging its own remote branch does not count."""
    branch, protected = repository.workspace.branch, repository.workspace.in_force.settings.protected_branches
    for git in commands:
        branch = checked_out_after(repository, git, branch)
        if git.name in ("merge", "pull") and branch and branches.matches(protected, branch):
            own = {branch, "@{u}", "@{upstream}", *(f"{remote}/{branch}" for remote in refs.remotes(repository.git))}
            merged = git.operands[1:] if git.name == "pull" else git.operands
            if not own.issuperset(merged):
                return branch
    return None


def checked_out_after(repository: HookRepository, git: GitCommand, branch: str | None) -> str | None:
    """The branch that is checked out after this command, if `branch` was before it."""
    if git.new_branch:
        return git.new_branch
    if git.name not in ("checkout", "switch") or len(git.operands) != 1 or "--" in git.arguments:
        return branch
    if (target := git.operands[0]) == "-":
        return repository.git.ask("rev-parse", "--abbrev-ref", "@{-1}")
    is_branch = git.name == "switch" or (target.isprintable() and refs.tips_named(repository.git, target))
    return target if is_branch else branch


def _ban(repository: HookRepository, what: str) -> tuple[str, Source | None]:
    """What the contract forbids, in words, and the line that does."""
    source = repository.workspace.in_force.settings.sources.get("agent_may_push")
    return f"the contract does not let an agent {what}", source


def _push_identity(repository: HookRepository, call: HookCall) -> str:
    """A digest of this command, which changes once a push or a fetch moves a remote's branch."""
    return digest(f"{call.command} {refs.tips(repository.git, 'refs/remotes/')}")


def _pre_commit_sees_pushes(repository: HookRepository) -> bool:
    """Whether pre-commit is the pre-push hook. It does not run us for a push with no commits, which costs no grant."""
    commands = hook_commands.at_event("pre-push", str(repository.git.root))
    return any(each.runs and runner_call.in_script(each.text, "pre-push") for each in commands)


def _repeats_granted_call(repository: HookRepository, call: HookCall) -> bool:
    """Whether this command has just used a grant under another event. Cursor asks twice about each command."""
    command, event, when = [*repository.conversation.read().push.split(), "", "", ""][:3]
    is_same = command == digest(call.command) and event != call.event
    return is_same and when.isdigit() and time.time() - int(when) < _SAME_CALL_SECONDS
