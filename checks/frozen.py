"""frozen: a frozen path may not change, even where it is allowed.

With `migrations/` frozen, a change to `src/db.py` passes and a new `migrations/002.sql` fails.
"""

from __future__ import annotations

from collections.abc import Iterator

from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding
from activemd.policy.paths import PathEntry


def check(contract: Contract, change: Change) -> Iterator[Finding]:
    for file in change.work:
        if entry := frozen_by(contract, file.path):
            topic = f"frozen by `{entry.pattern}`"
            fix = change.take_back(file.path)
            yield Finding("frozen", f"{file.path} is {topic}", fix, file.path, source=entry.source, topic=topic)


def frozen_by(contract: Contract, path: str) -> PathEntry | None:
    """The entry that freezes the path, if any."""
    for paths in contract.scope.frozen:
        if entry := paths.match(path):
            return entry
    return None
