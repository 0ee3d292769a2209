"""Whether notes wait for a conversation's next tool result. It is asked after every tool, so it does not start git."""

from __future__ import annotations

import json

from activemd.repo import locate

STATE_NAME = "unsaid"
"""The state file in which `ConversationStore.queue_note` keeps them."""


def are_waiting(conversation: str, folders: list[str]) -> bool:
    """Whether a repository at one of these folders has a note for the conversation."""
    key = json.dumps(conversation).encode() + b":"
    return any(key in locate.state_bytes(root, STATE_NAME) for root in locate.roots_at(folders))
