"""Replies for Cursor."""

from __future__ import annotations

import json

from activemd.agents.hooks.adapters.base import Adapter


class CursorAdapter(Adapter):
    """Cursor has its own form for every reply, and expects one even where there is no objection."""

    def no_objection(self, kind: str) -> str:
        return {"before": '{"permission": "allow"}', "prompt": '{"continue": true}'}.get(kind, "")

    def add_context(self, event: str, text: str) -> str:
        return json.dumps({"additional_context": text})

    def note(self, text: str) -> str:
        return json.dumps({"permission": "allow", "user_message": text, "agent_message": text})

    def deny(self, reason: str) -> str:
        return json.dumps({"permission": "deny", "user_message": reason, "agent_message": reason})

    def refuse_stop(self, reason: str) -> str:
        return json.dumps({"followup_message": reason})

    def before_compaction(self, text: str) -> str:
        """Nothing reaches the summariser, so the user is told what happens next."""
        shown = "activemd: the agent gets the contract and the checkpoint again after compaction."
        return json.dumps({"user_message": shown})


ADAPTER = CursorAdapter()
