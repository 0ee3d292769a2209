"""Works out what git makes of a merge by itself, and which of a merge's parents belong to another project."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache, partial

from activemd.policy import discovery
from activemd.policy.errors import CannotJudge
from activemd.repo import diffs, history
from activemd.repo.git import Git, as_text
from activemd.repo.history import Commit
from activemd.repo.trees import tree_of_commit

_FIXED_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "activemd"), ("EMAIL", "activemd@invalid"), ("DATE", "@0 +0000"))
}
_MERGE_TREE = ("merge-tree", "--write-tree", "--allow-unrelated-histories", "--name-only", "--no-messages", "-z")
_RESULT = r"[01]\0(\w+)\0((?:[^\0]+\0)*)\0"
_MERGES_PER_CALL = 500
"""Git frees no memory between the merges of one call."""


def merge_heads(git: Git) -> list[str]:
    """The commits that are being merged into HEAD."""
    if (listed := git.own_file("MERGE_HEAD")) is not None:
        named = listed.split()
    else:
        # The pre-merge-commit hook runs before that file is written.
        named = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    # For an annotated tag, git names the tag's own object.
    return [history.resolve(git, each) or each for each in named]


def automatic_merge(git: Git, parents: Sequence[str]) -> tuple[str, frozenset[str]]:
    """The tree that git makes of a merge by itself, and its conflicted paths. An octopus is merged pair by pair."""
    ours, conflicts = parents[0], set[str]()
    tree = history.tree_of(git, ours)
    for number, theirs in enumerate(parents[1:], 2):
        tree, *paths = as_text(git.run(*_MERGE_TREE, ours, theirs, worst=1)).split("\0")
        conflicts.update(filter(None, paths))
        if number < len(parents):
            step = git.run(
                "commit-tree", "--no-gpg-sign", "-m", "step", "-p", ours, "-p", theirs, tree, env=_FIXED_IDENTITY
            )
            ours = step.decode().strip()
    return tree, frozenset(conflicts)


def automatic_merges(git: Git, merges: Sequence[Sequence[str]]) -> Iterator[tuple[str, frozenset[str]]]:
    """The `automatic_merge` of each list of parents. From git 2.39 on, one call merges many pairs."""
    for start in range(0, len(merges), _MERGES_PER_CALL):
        batch = merges[start : start + _MERGES_PER_CALL]
        pairs = [" ".join(parents) for parents in batch if len(parents) == 2]
        known = dict(zip(pairs, _merged_pairs(git, pairs), strict=False))
        yield from (known.get(" ".join(parents)) or automatic_merge(git, parents) for parents in batch)


def _merged_pairs(git: Git, pairs: Sequence[str]) -> list[tuple[str, frozenset[str]]]:
    """The result for each pair of commits, or for none if git fails."""
    try:
        output = git.run(*_MERGE_TREE, "--stdin", stdin="".join(f"{p}\n" for p in pairs).encode()) if pairs else b""
    except CannotJudge:
        return []
    results = [(tree, frozenset(paths.split("\0")[:-1])) for tree, paths in re.findall(_RESULT, as_text(output))]
    return results if len(results) == len(pairs) else []


def merged_text(git: Git, base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """The three-way merge of one file's versions. None if they conflict or are binary."""
    import tempfile
    from pathlib import Path

    if ours in (base, theirs) or theirs == base:
        return theirs if ours == base else ours
    with tempfile.TemporaryDirectory(prefix="activemd-") as folder:
        files = [Path(folder, name) for name in ("ours", "base", "theirs")]
        for file, data in zip(files, (ours, base, theirs), strict=True):
            file.write_bytes(data)
        return None if git.ask("merge-file", "--quiet", *map(str, files)) is None else files[0].read_bytes()


def foreign_parents(git: Git, commits: Sequence[Commit]) -> dict[str, frozenset[str]]:
    """For each merge among the commits, by id, those of its parents that `foreign_among` finds."""
    merges = [commit for commit in commits if len(commit.parents) > 1]
    if not merges or len(_roots(git, tuple(parent for merge in merges for parent in merge.parents))) < 2:
        return {}
    return {
        merge.id: foreign_among(git, merge.parents, partial(diffs.changed_paths, git, merge.parents[0], merge.id))
        for merge in merges
    }


def without_foreign(git: Git, commits: Sequence[Commit]) -> list[Commit]:
    """The commits, parents first, without those that only a foreign parent leads to."""
    foreign = foreign_parents(git, commits)
    if not foreign:
        return list(commits)
    own = {commit.id for commit in commits} - {parent for commit in commits for parent in commit.parents}
    for commit in reversed(commits):
        own |= set(commit.parents) - foreign.get(commit.id, frozenset()) if commit.id in own else set()
    return [commit for commit in commits if commit.id in own]


def foreign_among(git: Git, parents: Sequence[str], arriving: Callable[[], Collection[str]]) -> frozenset[str]:
    """The parents that belong to another project, as a subtree's do. What they bring is judged where it lands.

    Such a parent starts from another first commit, and either shares no history or has its changes put elsewhere.
    `arriving` gives the paths in which the merge differs from its first parent.
    """
    first, *others = parents
    if len(_roots(git, tuple(parents))) < 2:
        return frozenset()
    of_other_root = (other for other in others if _roots(git, (other,)) != _roots(git, (first,)))
    return frozenset(other for other in of_other_root if _is_foreign(git, first, other, arriving))


def _is_foreign(git: Git, first: str, other: str, arriving: Callable[[], Collection[str]]) -> bool:
    if base := history.merge_base(git, first, other):
        return diffs.changed_paths(git, base, other).isdisjoint(arriving())
    # A history that merges ours in is the other project itself.
    return has_contract(git, first) or not has_contract(git, other)


def has_contract(git: Git, commit_id: str) -> bool:
    """Whether a commit has a file with a contract's name."""
    return any(map(discovery.is_contract, discovery.documents(tree_of_commit(git, commit_id))))


@lru_cache(maxsize=64)
def _roots(git: Git, tips: tuple[str, ...]) -> frozenset[str]:
    """The commits where the tips' lines of first parents start."""
    return frozenset(root.id for root in history.commits(git, "--first-parent", "--max-parents=0", revisions=tips))


def adds_nothing(git: Git, trunk: str, tip: str, apart_from: Collection[str] = ()) -> bool:
    """Whether merging the tip into the trunk would change no file, `apart_from` these."""
    tree, conflicts = automatic_merge(git, [trunk, tip])
    if not apart_from:
        return not conflicts and tree == history.tree_of(git, trunk)
    return conflicts.union(diffs.changed_paths(git, trunk, tree)) <= set(apart_from)
