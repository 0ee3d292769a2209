"""Replies for Gemini CLI."""

from __future__ import annotations

import json

from activemd.agents.hooks.adapters.base import Adapter


class GeminiAdapter(Adapter):
    """Gemini has its own forms before a tool. A note there is shown to the user only."""

    def note(self, text: str) -> str:
        return json.dumps({"systemMessage": text})

    def deny(self, reason: str) -> str:
        return json.dumps({"decision": "deny", "reason": reason})


ADAPTER = GeminiAdapter()
