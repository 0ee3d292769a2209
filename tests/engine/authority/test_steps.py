"""Undoing many steps costs the same for each."""

from activemd.engine.authority.steps import Steps
from activemd.engine.authority.versions import RuleVersions
from activemd.repo.history import Ancestry, Commit

COUNT = 200


class CountingAncestry(Ancestry):
    asked = 0

    def contains(self, tips, commit_id):
        self.asked += 1
        return super().contains(tips, commit_id)


def test_undoing_one_by_one_does_not_go_through_what_is_undone():
    ancestry = CountingAncestry([Commit(str(n), "", (str(n - 1),), None, None, None) for n in range(2 * COUNT + 1)])
    steps, versions = Steps(ancestry, RuleVersions()), [frozenset([str(n)]) for n in range(COUNT + 1)]
    for number in range(COUNT):
        steps.add(str(number), versions[number], versions[number + 1], None, [])
    for commit, number in enumerate(reversed(range(COUNT)), COUNT):
        edit = versions[number + 1], versions[number]
        assert [step.number for step in steps.close(steps.undone_by(*edit, [str(commit)], True))] == [number]
        steps.add(str(commit), *edit, number, None)
    assert ancestry.asked < 5 * COUNT
    assert steps.undone_by(versions[0], versions[COUNT // 2], [str(2 * COUNT)], False) == []
