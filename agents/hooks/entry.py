"""Where each hook call starts. Most have nothing to judge and end here, before the engine or any library is loaded."""

from __future__ import annotations

from activemd.agents.hooks.payload import HookCall, UnreadableCall
from activemd.agents.hooks.shell import prefilter

TYPE_CHECKING = False  # `typing` alone would take a tenth of the time that an ignored call has
if TYPE_CHECKING:
    from activemd.agents.hooks.shell.effects import CommandEffects


def answer(call: HookCall) -> str:
    """The reply to print. Raises UnreadableCall if git cannot open the repository."""
    has_writes = False
    if call.may_write or call.kind not in ("before", "after"):
        from activemd.agents.hooks.writes import look

        has_writes = look.take_where_known(call)
    try:
        effects = prefilter.command_effects(call) if call.kind in ("before", "after") else None
        if not (_needs_handler(call, effects) or has_writes):
            return call.adapter.no_objection(call.kind)
    except UnreadableCall as error:
        if call.kind == "before":
            from activemd.agents.hooks import handlers

            return handlers.handle_unreadable(call, str(error))
        effects = None
    from activemd.agents.hooks import handlers

    return handlers.handle(call, effects)


def _needs_handler(call: HookCall, effects: CommandEffects | None) -> bool:
    if call.kind == "before":
        if call.edited_files:
            from activemd.agents.hooks import known_scope

            return not known_scope.lets_through(call)
        return bool(effects and effects.need_judging(git_hooks_run=call.host.runs_git_hooks))
    if call.kind == "after":
        from activemd.agents.hooks import queued_notes

        may_commit_unhooked = bool(effects and effects.may_commit and not call.host.runs_git_hooks)
        return may_commit_unhooked or queued_notes.are_waiting(call.conversation, call.roots)
    return bool(call.kind)
