"""A compiled SESSION_CHECKPOINT.md."""

from collections.abc import Mapping
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from activemd.policy.contract import SourceText
from activemd.policy.errors import Problem


class Timestamp(NamedTuple):
    """A time as written in a file. `time` is naive if it names no zone, and midnight if it is a bare date."""

    time: datetime
    bare_date: bool = False

    def earliest(self, zone: tzinfo | None) -> datetime:
        """The earliest moment that it can mean. `zone` is for a time that names none."""
        return self.time if self.time.tzinfo else self.time.replace(tzinfo=zone)

    def latest(self, zone: tzinfo | None) -> datetime:
        """The latest moment that it can mean. A bare date lasts to the end of its day."""
        return self.earliest(zone) + timedelta(days=self.bare_date)


class Checkpoint(NamedTuple):
    """A checkpoint, as read from its file.

    `fields` is keyed by the names of the full form, such as `next_action`, and leaves out empty values. `branch` is the
    bare name. `problems` are values that could not be read, such as an ambiguous date. `waiting` means that the next
    action waits for a person, `finished` that it says nothing is left, and `vague` that it names nothing to do.
    """

    path: str
    fields: Mapping[str, SourceText]
    updated: Timestamp | None = None
    branch: str | None = None
    problems: tuple[Problem, ...] = ()
    waiting: bool = False
    finished: bool = False
    vague: bool = False
