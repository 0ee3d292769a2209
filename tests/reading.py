"""What the tests of the reader share."""

import pytest

from activemd.policy.active_phase import select
from activemd.policy.errors import CannotJudge
from activemd.policy.reader.contract import read_contract

SCOPE = "## Allowed files\n- `a/`\n"
ALLOWED = f"{SCOPE}\n"
PHASES = "## Allowed files\n### Phase 1\n- `a/`\n### Phase 2\n- `b/`\n"


def read(text):
    return read_contract("docs/ACTIVE.md", text.encode())


def scope(text, branch=None):
    """The allowed patterns, then the frozen ones with a minus before them."""
    found = select(read(text), branch).scope
    allowed = [pattern for paths in found.allowed for pattern in paths.patterns()]
    return " ".join(allowed + [f"-{pattern}" for paths in found.frozen for pattern in paths.patterns()])


def refusal(text):
    with pytest.raises(CannotJudge) as caught:
        read(text)
    return [f"{problem.source.line}: {problem.message} / {problem.fix}" for problem in caught.value.problems]


def read_with_scope(text):
    """Read the text below a list of allowed files, so that it need not have one."""
    return read_contract("ACTIVE.md", (SCOPE + text).encode())
