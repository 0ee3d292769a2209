"""A refusal judges earlier commits only if it may undo one."""

import pytest

from support import CONTRACT, IN_SCOPE, checkpoint, with_settings

PATH = "shop/cart/total.py"


@pytest.mark.parametrize(
    ("files", "found", "is_judged"),
    [
        ({PATH: "A = 1\nSHIPPING = 5\nB = 2\nC = 3\n"}, [("scope", PATH)], False),
        ({"ACTIVE.md": with_settings("Off: scope")}, [("contract", "ACTIVE.md")], False),
        ({PATH: "SHIPPING = 5\nB = 2\n"}, [], True),
    ],
)
def test_earlier_commits_are_judged_only_for_what_may_undo_them(project, tmp_path, files, found, is_judged):
    project.commit(IN_SCOPE)
    project.git("switch", "-qc", "work")
    project.commit({PATH: "A = 1\nSHIPPING = 5\n", "SESSION_CHECKPOINT.md": checkpoint(next_action="Fold ö in a.py")})
    project.commit({PATH: "A = 1\nSHIPPING = 5\nB = 2\n", "ACTIVE.md": CONTRACT.replace("tokenizer", "index")})
    trace = tmp_path / "trace"
    assert project.check(files, GIT_TRACE=str(trace)).found == found
    assert any("diff-tree --stdin" in line and " -p " in line for line in trace.read_text().splitlines()) == is_judged
