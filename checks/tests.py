"""With `Protect tests: yes`: no new unconditional skip, xfail or focus, and no removed or weaker assertion.

Passes: `assert wait() == 5` becomes `assert wait() == 30`, and a new `@pytest.mark.skipif(WINDOWS, ...)`.
Fails: `assert wait() == 30` becomes `assert wait() is not None`, and a new `it.skip(...)`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from activemd.checks.code.paths import SCRIPT_SUFFIXES, is_among_tests, is_fixture_or_artifact, name_of, suffix_of
from activemd.policy.change import Change, FileChange
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding, Notice
from activemd.policy.words import tests as vocabulary


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    files = [file for file in change.work if _is_test_file(file.path)]
    if any(file.new for file in files) and any(map(_gives_cause, files)):
        from activemd.checks.code.suites.findings import findings

        yield from findings(change, files, contract.settings.sources.get("protect_tests"))


def _is_test_file(path: str) -> bool:
    if suffix_of(path) not in ("py", *SCRIPT_SUFFIXES) or is_fixture_or_artifact(path):
        return False
    return is_among_tests(path) or bool(re.search(vocabulary.OTHER_TEST_NAME, name_of(path)))


def _gives_cause(file: FileChange) -> bool:
    """Whether the changed lines may mark a test or take from it. Most that only add tests need no parser."""
    if file.diff.too_large or file.diff.removed_text or re.search(vocabulary.MAY_MARK, file.diff.added_text):
        return True
    return bool((file.old or file.moved_from) and re.search(vocabulary.MAY_DISARM, file.diff.added_text))
