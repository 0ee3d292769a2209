"""What an adapter does, with the reply forms that most hosts share."""

from __future__ import annotations

import json


class Adapter:
    """Words the replies for one host. Each reply is the text to print, and is empty if nothing is to be printed.

    A host's adapter derives from this class, never from another host's, and overrides what differs.
    """

    def standard_payload(self, payload: dict[str, object]) -> dict[str, object]:
        """The payload with the field names that `payload.py` reads, for a host that uses others."""
        return payload

    def no_objection(self, kind: str) -> str:
        """Let an event of this kind go ahead. It is not "allow", which would skip the user's own permission prompt."""
        return ""

    def add_context(self, event: str, text: str) -> str:
        """Give the model a text, at the start or with a tool's result."""
        return json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})

    def note(self, text: str) -> str:
        """Let a tool run, with a remark."""
        return self.add_context("PreToolUse", text)

    def deny(self, reason: str) -> str:
        """Keep a tool from running."""
        # With one more key, Codex runs the tool.
        verdict = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
        return json.dumps({"hookSpecificOutput": verdict})

    def refuse_stop(self, reason: str) -> str:
        """Send the agent back to work."""
        return json.dumps({"decision": "block", "reason": reason})

    def before_compaction(self, text: str) -> str:
        """Tell the summariser what to keep, where the host has a way to."""
        return ""
