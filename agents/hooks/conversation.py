"""What is stored about each conversation between hook calls, in the worktree's own state."""

import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from activemd.agents.hooks import queued_notes
from activemd.repo import state
from activemd.repo.git import Git

_STATE_NAME = "conversations"
_MOST_CONVERSATIONS = 100
_MOST_ITEMS = 300


class Conversation(NamedTuple):
    """The stored record of one conversation. The field names are the keys in the state file, so they must stay.

    The first five are the baseline: the state when its current piece of work began. Without `tree` there is none yet.
    """

    tree: str = ""
    head: str = ""
    since: float = 0.0
    checkpoint: str = ""
    log_rows: tuple[str, ...] = ()
    resting: bool = True
    """The agent is between two turns, so what changes now is not its work."""
    edited: tuple[str, ...] = ()
    """The paths that its editing tools were allowed to change."""
    edited_at: float = 0.0
    denied_at: float = 0.0
    """When it was denied an edit or a push, unless it has been allowed an edit since."""
    continuations: int = 0
    """How often its stop has been refused since the baseline."""
    held_at: str = ""
    """A digest of the repository's state when its stop was last refused."""
    told: tuple[str, ...] = ()
    """Digests of the notes and commits that it has been told about."""
    push: str = ""
    """The call that used up a person's `ok push`: the command's digest, the event and the time."""
    task: str = ""
    """The task that was open at the baseline."""
    planning: bool = False
    """The user's last prompt came in plan mode, and the agent has been allowed no edit since."""


class ConversationStore:
    """Reads and changes one conversation's record, and its queued notes."""

    def __init__(self, git: Git, name: str) -> None:
        self._git, self.name = git, name

    def read(self) -> Conversation:
        return _parse(self._load(_STATE_NAME).get(self.name))

    def update(self, **fields: Any) -> None:
        self._change(lambda old: old._replace(**fields))

    def record_edits(self, paths: list[str]) -> None:
        """Store that the agent was allowed to edit these paths."""

        def with_edits(old: Conversation) -> Conversation:
            edited = _extended(old.edited, paths)
            return old._replace(edited=edited, edited_at=time.time(), denied_at=0.0, resting=False, planning=False)

        self._change(with_edits)

    def edited_by_others(self, since: float) -> set[str]:
        """The paths edited by the other conversations that have made an edit since this time."""
        others = (record for name, record in self._load(_STATE_NAME).items() if name != self.name)
        return {path for other in map(_parse, others) if other.edited_at >= since for path in other.edited}

    def is_first_mention(self, text: str) -> bool:
        """Store that the agent is told this text, and return whether that is the first time."""
        return digest(text) not in self.mention([text])

    def was_told(self, text: str) -> bool:
        return digest(text) in self.read().told

    def mention(self, texts: Iterable[str]) -> tuple[str, ...]:
        """Store that the agent is told these texts, and return the digests of what it had been told before."""
        marks = list(map(digest, texts))
        return self._change(lambda old: old._replace(told=_extended(old.told, marks))).told if marks else ()

    def queue_note(self, text: str) -> None:
        """Keep a text until the conversation's next tool result."""
        with state.editing(self._git.own_folder, queued_notes.STATE_NAME) as stored:
            queues = _by_conversation(stored)
            queues[self.name] = list(dict.fromkeys([*_texts(queues.get(self.name)), text]))
            _store_newest(stored, queues)

    def take_queued_notes(self) -> list[str]:
        """Remove the queued notes, and return them."""
        if self.name not in self._load(queued_notes.STATE_NAME):
            return []
        with state.editing(self._git.own_folder, queued_notes.STATE_NAME) as stored:
            return list(_texts(_by_conversation(stored).pop(self.name, None)))

    def _load(self, state_name: str) -> dict[str, Any]:
        return _by_conversation(state.load(self._git.own_folder, state_name))

    def _change(self, changed: Callable[[Conversation], Conversation]) -> Conversation:
        """Replace the record under the state's lock, and return the old one."""
        with state.editing(self._git.own_folder, _STATE_NAME) as stored:
            records = _by_conversation(stored)
            old = _parse(records.pop(self.name, None))
            records[self.name] = changed(old)._asdict()
            _store_newest(stored, records)
        return old


def digest(*values: object) -> str:
    """A short hash, to tell later whether the values have changed."""
    import hashlib

    return hashlib.sha256(ascii(values).encode()).hexdigest()[:16]


def _by_conversation(stored: dict[str, Any]) -> dict[str, Any]:
    found = stored.get("conversations")
    return found if isinstance(found, dict) else {}


def _store_newest(stored: dict[str, Any], by_conversation: dict[str, Any]) -> None:
    stored["conversations"] = dict(list(by_conversation.items())[-_MOST_CONVERSATIONS:])


def _extended(items: tuple[str, ...], more: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*items, *more)))[-_MOST_ITEMS:]


def _texts(value: object) -> tuple[str, ...]:
    return tuple(each for each in value if isinstance(each, str)) if isinstance(value, list) else ()


def _parse(record: object) -> Conversation:
    """A stored record, with the default in place of each value that is missing or has the wrong type."""
    if not isinstance(record, dict):
        return Conversation()
    fields: dict[str, Any] = {}
    for name, default in Conversation._field_defaults.items():
        value = record.get(name)
        fields[name] = _texts(value) if default == () else value if type(value) is type(default) else default
    return Conversation(**fields)
