"""scope: only the current phase's allowed files may change.

With `src/auth/` allowed, a change to `src/auth/pool.py` passes and one to `src/billing/tax.py` fails.
In a task, a path must pass the standing contract and the task.
"""

from __future__ import annotations

from collections.abc import Iterator

from activemd.checks.frozen import frozen_by
from activemd.policy.change import Change
from activemd.policy.contract import Contract, Scope
from activemd.policy.finding import Finding, Notice
from activemd.policy.paths import PathEntry
from activemd.policy.wiring import first_wired, newly_connected
from activemd.policy.wording import short_list

_HOW_TO_START = "work needs a task here, which a person starts: activemd task start NAME --allow PATH..."
_HOW_TO_REOPEN = "to go on, first commit that line as it was before, which takes no OK"


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    if contract.scope.done and not contract.is_narrowed:
        yield Notice("the work is done, so scope and checkpoint rest until a new phase starts")
        return
    outside = [file.path for file in change.work if _is_outside(contract, change, file.path)]
    if not outside:
        return
    from activemd.checks.log import log_archives, takes_log_rows

    wired = first_wired(change).intersection(outside)
    if wired:
        yield Notice(f"scope lets this change connect activemd in {short_list(sorted(wired))}")
    free = wired.union(*map(log_archives, change.per_contract))
    refused = [path for path in outside if path not in free]
    if mixed := newly_connected(change).intersection(refused):
        yield Notice(f"only what connects activemd is free of scope, and more changes in {short_list(sorted(mixed))}")
    if mixed := frozenset(refused).intersection(p for each in change.per_contract for p in takes_log_rows(each)):
        yield Notice(f"only the moved log rows are free of scope, and more changes in {short_list(sorted(mixed))}")
    yield from (_finding(contract, change, path) for path in refused)


def _is_outside(contract: Contract, change: Change, path: str) -> bool:
    """Whether the path is out of scope. A frozen one is left to the rule `frozen`."""
    is_free = allowed_by(contract, path) or frozen_by(contract, path) or path in change.conflicts
    return not (is_free or allowed_manifest(contract, change, path))


def _finding(contract: Contract, change: Change, path: str) -> Finding:
    standing = closed_by_standing(contract, path)
    scope, label = (standing, standing.label) if standing else (contract.scope, contract.scope_label)
    exception = next(filter(None, (paths.excepted(path) for paths in scope.allowed)), None)
    allowed = short_list((pattern for paths in scope.allowed for pattern in paths.patterns()), 12) or "nothing"
    way_on = _HOW_TO_START if contract.needs_task else _HOW_TO_REOPEN if scope.done else ""
    detail = way_on if way_on and not standing else f"allowed: {allowed}"
    source, topic = exception.source if exception else scope.source, f"outside {label}"
    return Finding(
        "scope", f"{path} is {topic}", change.take_back(path), path, source=source, topic=topic, details=(detail,)
    )


def allowed_by(contract: Contract, path: str) -> PathEntry | None:
    """The entry that allows the path, if any. In a task it is the task's."""
    return None if closed_by_standing(contract, path) else _entry(contract.scope, path)


def closed_by_standing(contract: Contract, path: str) -> Scope | None:
    """The standing contract's scope, if it does not allow the path whatever a task says."""
    scope = contract.standing_scope
    return scope if scope and not scope.done and not _entry(scope, path) else None


def allowed_manifest(contract: Contract, change: Change, path: str) -> str | None:
    """A manifest that may change, if the path is its lockfile and the contract lets those come along."""
    if contract.settings.lockfiles == "listed":
        return None
    from activemd.policy.lockfiles import manifests_locked_by

    for manifest in manifests_locked_by(path, change):
        entry = None if frozen_by(contract, manifest) else allowed_by(contract, manifest)
        # A wildcard that would cover a manifest does not say that there is to be one.
        if entry and (entry.pattern == manifest or manifest in change.by_path or change.before.entry(manifest)):
            return manifest
    return None


def _entry(scope: Scope, path: str) -> PathEntry | None:
    return next(filter(None, (paths.match(path) for paths in scope.allowed)), None)
