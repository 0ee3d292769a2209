"""Ancestry among listed commits, and merges that git makes in one call."""

import random

from activemd.repo import merges
from activemd.repo.git import Git
from activemd.repo.history import Ancestry, Commit

from support import CART, IN_SCOPE, OUT_OF_SCOPE


def test_ancestry_agrees_with_following_the_parents():
    for seed in range(50):
        chance, commits, has = random.Random(seed), [], {"base": set()}
        for name in map(str, range(15)):
            parents = chance.sample(list(has)[-4:], min(len(has), chance.choice([1, 1, 2, 3])))
            has[name] = {name}.union(*map(has.get, parents))
            commits.append(Commit(name, "", tuple(parents), None, None, None))
        ancestry, tips = Ancestry(commits), chance.sample(list(has), 2)
        one, other = map(has.get, tips)
        assert {commit.id for commit in commits if ancestry.contains(tips, commit.id)} == one | other
        assert {commit.id for start, stop in ancestry.spans(tips) for commit in commits[start:stop]} == one | other
        assert set(ancestry.not_shared(tips)) == one ^ other


def test_merges_in_one_call_are_those_made_one_by_one(project):
    start, tips = project.git("rev-parse", "HEAD"), []
    for files in (IN_SCOPE, OUT_OF_SCOPE | {"a b": "1\n"}, dict.fromkeys([*CART, "a b"], "2\n")):
        project.git("switch", "-q", "--detach", start)
        tips.append(project.commit(files))
    wanted = [tips[1:], tips[:2], tips, tips[:1], tips[:0:-1], tips[::2]]
    with Git(project.path) as git:
        results = list(merges.automatic_merges(git, wanted))
        assert results == [merges.automatic_merge(git, parents) for parents in wanted]
    assert results[0][1] == {*CART, "a b"}
