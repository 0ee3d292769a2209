"""Replies for Claude Code."""

from __future__ import annotations

from activemd.agents.hooks.adapters.base import Adapter


class ClaudeAdapter(Adapter):
    """The shared forms, and plain text for the summariser, where JSON would fail."""

    def before_compaction(self, text: str) -> str:
        return text


ADAPTER = ClaudeAdapter()
