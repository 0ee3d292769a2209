"""scope: only the current phase's allowed files may change.

With `src/auth/` allowed, a change to `src/auth/pool.py` passes and one to `src/billing/tax.py` fails.
"""

from __future__ import annotations

from collections.abc import Iterator

from activemd.checks.frozen import frozen_by
from activemd.checks.log import log_archives, takes_log_rows
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding, Notice
from activemd.policy.paths import PathEntry
from activemd.policy.wiring import first_wired, newly_connected
from activemd.policy.wording import short_list


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    if contract.scope.done:
        yield Notice("the work is done, so scope and checkpoint rest until a new phase starts")
        return
    outside = [file.path for file in change.work if _is_outside(contract, change, file.path)]
    if not outside:
        return
    wired = first_wired(change).intersection(outside)
    if wired:
        yield Notice(f"scope lets this change connect activemd in {short_list(sorted(wired))}")
    free = wired | log_archives(change)
    refused = [path for path in outside if path not in free]
    if mixed := newly_connected(change).intersection(refused):
        yield Notice(f"only what connects activemd is free of scope, and more changes in {short_list(sorted(mixed))}")
    if mixed := takes_log_rows(change).intersection(refused):
        yield Notice(f"only the moved log rows are free of scope, and more changes in {short_list(sorted(mixed))}")
    yield from _findings(contract, change, refused)


def _is_outside(contract: Contract, change: Change, path: str) -> bool:
    """Whether the path is out of scope. A frozen one is left to the rule `frozen`."""
    return not (allowed_by(contract, path) or frozen_by(contract, path) or path in change.conflicts)


def _findings(contract: Contract, change: Change, outside: list[str]) -> Iterator[Finding]:
    scope = contract.scope
    allowed = short_list((pattern for paths in scope.allowed for pattern in paths.patterns()), 12) or "nothing"
    for path in outside:
        exception = next(filter(None, (paths.excepted(path) for paths in scope.allowed)), None)
        yield Finding(
            "scope",
            f"{path} is outside {scope.label}",
            change.take_back(path),
            path,
            source=exception.source if exception else scope.source,
            topic=f"outside {scope.label}",
            details=(f"allowed: {allowed}",),
        )


def allowed_by(contract: Contract, path: str) -> PathEntry | None:
    """The entry that allows the path, if any."""
    for paths in contract.scope.allowed:
        if entry := paths.match(path):
            return entry
    return None
