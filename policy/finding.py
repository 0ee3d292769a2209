"""What a rule reports."""

from typing import Literal, NamedTuple

from activemd.policy.errors import Source


class Finding(NamedTuple):
    """One broken rule at one place.

    `message` is a whole sentence that makes sense without the other fields. Text output groups the findings
    that share a `topic` under one heading, such as `2 files are <topic>`, and prints `details` once below them.
    `key` identifies the violation wherever it stands, so that an audit can tell a moved one from an undone one.
    """

    rule: str
    message: str
    fix: str
    path: str | None = None
    line: int | None = None
    source: Source | None = None
    severity: Literal["error", "warning"] = "error"
    commit: str | None = None
    topic: str = ""
    details: tuple[str, ...] = ()
    key: str = ""


class Notice(NamedTuple):
    """Something that was not judged, or that the reader should know. It never changes the verdict."""

    message: str
