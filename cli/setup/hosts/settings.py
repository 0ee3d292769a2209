"""Adding our hooks to a host's settings."""

from __future__ import annotations

from activemd.cli.setup.hosts import json_editing
from activemd.policy.host_settings import OurHook, our_hooks
from activemd.policy.hosts import Host

_TIMEOUT_SECONDS = 60


def with_our_hooks(host: Host, text: str) -> str:
    """The settings with our hook added to each event that lacks it. Raises CannotJudge if they cannot be read."""
    if host.plugin:
        return text or host.plugin
    path = host.settings_path
    settings = json_editing.parse(path, text)
    for key, value in {**host.required_settings, "hooks": {}}.items():
        if key not in settings:
            text = json_editing.add(text, (), value, key)
    hooks = json_editing.require_type(path, settings.get("hooks", {}), dict, '"hooks"')
    for event in host.events:
        if event not in hooks:
            text = json_editing.add(text, ("hooks",), [_new_entry(host, event)], event)
        elif not agent_hooks(json_editing.require_type(path, hooks[event], list, f'"{event}"')):
            text = json_editing.add(text, ("hooks", event), _new_entry(host, event))
    return text


def agent_hooks(groups: object) -> list[OurHook]:
    """The hooks that run `activemd agent-hook`, in the list that the settings give for one event."""
    return [hook for hook in our_hooks(groups) if hook.is_agent_hook]


def matched_tools(host: Host, event: str) -> list[str]:
    """The tools that our hook's matcher names for an event. Empty if it needs no matcher."""
    return list(host.tools) if host.has_matchers and host.events[event] in ("before", "after") else []


def timeout(host: Host) -> int:
    """Our hook's time-out, in the host's unit."""
    return _TIMEOUT_SECONDS * (1000 if host.timeout_in_milliseconds else 1)


def _new_entry(host: Host, event: str) -> dict[str, object]:
    hook = {"command": host.hook_command, "timeout": timeout(host), **host.hook_options.get(event, {})}
    if not host.has_matchers:
        return hook
    matcher = {"matcher": "|".join(tools)} if (tools := matched_tools(host, event)) else {}
    return {**matcher, "hooks": [{"type": "command", **hook}]}
