"""Programs that were written against the release's engine. Each runs in a process of its own, as a user's would."""

import sys
import textwrap

import pytest

from support import OUT_OF_SCOPE, approved

START = """
from activemd.engine.library import Library
from activemd.repo import changes, history
from activemd.repo.git import Git
git = Git(quick=True)
library, head = Library(git=git, named=None), history.head(git)
"""
PROGRAMS = {
    "a verdict, with the old keywords": """
        from activemd.engine import pending
        report = pending.verdict(library=library, head=head, change=changes.staged(git, head))
        assert [finding.rule for finding in report.broken] == ["frozen"]
    """,
    "the methods of Library": """
        from activemd.engine.library import Stated
        from activemd.repo.worktree import DiskTree
        stated = library.read(DiskTree(git.root), found=None)
        assert isinstance(stated, Stated) and stated.found == {"ACTIVE.md", "SESSION_CHECKPOINT.md"}
        assert library.in_full(stated, None) is stated and library.named is None
        assert stated._replace(watched=frozenset()).watched == frozenset() == Stated(rows=None).found
        assert "there is no contract" in str(library.missing())
        library.named = "RULES.md"
        assert library.read(DiskTree(git.root)).contract is None
        from activemd.engine import library as module
        assert {"Library", "Stated", "is_written"} <= set(dir(module))
    """,
    "a rule on a change with no context, and with a partial one": """
        from dataclasses import replace
        from activemd.engine import judge
        from activemd.engine.current import Current
        from activemd.policy.change import Context
        current, change = Current(library=library), changes.staged(git, head)
        assert isinstance(change.context, Context) and isinstance(Context(), Context)
        assert current.library is library and len(change.work) == 1
        assert len(judge.run_rules(current.contract, change, ["frozen"])[0]) == 1
        assert judge.judge(current.in_force, change, judge.Terms(place="main")).report.verdict == "broken"
        undone = replace(change, context=Context(undone=frozenset({"db/001.sql"})))
        assert judge.run_rules(current.contract, undone, ["frozen"]) == ([], [])
    """,
    "a context, step by step": """
        from activemd.engine import case, pending, ranges, trail
        from activemd.engine.standing import trusted
        change, contract, notices = pending.prepare(library, head, changes.staged(git, head))
        sides = case.sides_of(library, change, [trusted(library, head.id)])
        context = case.context_of(library, change, sides, contract)
        assert context.bookkeeping == change.context.bookkeeping and context.checkpoint_written() is None
        checkpoints = trail.CheckpointTrail(git, span=ranges.given(git, "HEAD"))
        assert checkpoints.completed(context, change, contract, trail.Mark(head.id)).checkpoint_written()[1] == 1
    """,
    "the members of classes that it never imports": """
        from activemd.engine import ranges
        from activemd.engine.walk import Walk
        walk = Walk(library, span=ranges.given(git, "HEAD"), commits=[head])
        (step,) = walk.steps()
        assert step.oks[0].approval.rules == ("scope",) and len(step.outcome.report.waived) == 1
        assert walk.standing.is_clean and walk.ledger.undone == set()
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_an_old_program_still_works(project, name):
    project.commit(OUT_OF_SCOPE, approved("scope"))
    project.stage({"db/001.sql": "select 2;\n"})
    done = project.run(sys.executable, "-c", START + textwrap.dedent(PROGRAMS[name]))
    assert (done.code, done.text) == (0, "")
