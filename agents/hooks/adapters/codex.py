"""Replies for Codex."""

from __future__ import annotations

from activemd.agents.hooks.adapters.base import Adapter


class CodexAdapter(Adapter):
    """Codex takes the shared forms as they are."""


ADAPTER = CodexAdapter()
