"""The release's `Module` still answers under its old member names."""

import pytest

from activemd.checks.code.modules import Module
from activemd.repo.worktree import DiskTree


@pytest.mark.parametrize(
    ("header", "expected"),
    [("Kept for compatibility.", (True, True)), ("Old name of `pools`.", (False, True)), ("Pools.", (False, False))],
)
def test_a_module_says_what_it_is(blank, header, expected):
    blank.write({"pool.py": f'"""{header}"""\nfrom pools import timeout\n'})
    module = Module(DiskTree(blank.path), "pool.py")
    assert (module.confesses, module.is_retired) == expected
