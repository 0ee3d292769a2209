"""override: an OK is well formed, and the override mode accepts it.

`User-OK: scope - the client shares the timeout` passes. `User-OK: scope` fails, and so does any OK that an agent
typed in `human` mode or that nobody signed in `signed` mode.
"""

from __future__ import annotations

from collections.abc import Iterator

from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding, Notice
from activemd.policy.ok import UNUSED, LostCommit, UnusedOk


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    settings = contract.settings
    for problem in change.context.refused_oks:
        message = f"the {settings.override_trailer} line {problem.message}"
        if isinstance(problem, LostCommit) and change.commit:
            yield Notice(message)
        else:
            key = UNUSED if isinstance(problem, UnusedOk) else ""
            yield Finding("override", message, problem.fix, source=problem.source, key=key)
