"""Works out which commits to audit, outside CI. `ci` does it for the CI providers."""

from typing import NamedTuple

from activemd.engine.repository import Repository
from activemd.policy import discovery
from activemd.policy.errors import CannotJudge, Problem
from activemd.repo import changes, diffs, history, refs
from activemd.repo.git import Git
from activemd.repo.refs import DefaultBranch

FETCH_ALL_HISTORY = (
    "fetch the whole history: `fetch-depth: 0` on actions/checkout, `GIT_DEPTH: 0` in GitLab CI, "
    "or `git fetch --unshallow`"
)


class CommitRange(NamedTuple):
    """The commits of `tip` that none of `excluded` has, and what is known of where they are going.

    `label` describes the range in a message.
    """

    tip: str
    excluded: tuple[str, ...]
    label: str
    default: DefaultBranch | None = None
    branch: str | None = None
    """The branch of the pull request or of the push. Without it, the `branch` rule is skipped."""
    checkout: str | None = None
    """The checked-out branch, if the range is its own. It only tells whether the contract applies."""
    target: str | None = None
    """The tip of the branch that a pull request goes into."""
    landing: bool = False
    """Whether the hosting provider is putting these commits on the default branch."""
    by_hand: bool = False
    """Whether a person named the range."""

    @property
    def deciding_branch(self) -> str | None:
        """The branch that decides whether the contract applies, and which track is meant."""
        return self.branch or self.checkout


def from_text(git: Git, text: str) -> CommitRange:
    """The range that `A..B`, `A...B` or one commit names."""
    start, dots, end = text.partition("..")
    tip = commit_named(git, (end.removeprefix(".") if dots else start) or "HEAD")
    base = commit_named(git, start or "HEAD") if dots else None
    excluded = (base,) if base else (f"{tip}^@",)
    checkout = refs.current_branch(git) if tip == history.resolve(git, "HEAD") else None
    return CommitRange(tip, excluded, text, refs.default_branch(git), checkout=checkout, target=base, by_hand=True)


def not_on_default(repository: Repository, tip: str, default: DefaultBranch | None) -> CommitRange:
    """The commits that the default branch lacks.

    If there are none: the last commit where there is a remote, and all since adoption where there is not.
    """
    git = repository.git
    if default and not any(history.contains(git, each, tip) for each in default.tips):
        return CommitRange(tip, default.tips, f"not on {default.label}", default, target=default.tips[0])
    if default is None and history.shallow_commits(git):
        raise CannotJudge(
            Problem("this shallow clone lacks the default branch, so the range is unknown", FETCH_ALL_HISTORY)
        )
    if refs.remotes(git):
        return CommitRange(tip, (f"{tip}^@",), "the last commit", default)
    return since_adoption(repository, tip, default)


def since_adoption(repository: Repository, tip: str, default: DefaultBranch | None) -> CommitRange:
    """The commits after the first one that added a contract, so that deleting and adding it again hides nothing."""
    git = repository.git
    if history.shallow_commits(git):
        raise CannotJudge(Problem("this shallow clone hides the commit that added the contract", FETCH_ALL_HISTORY))
    wanted = (lambda path: path == repository.loader.named) if repository.loader.named else discovery.is_contract
    additions = _additions(git, tip, repository.loader.named)
    for matches in (wanted, discovery.is_document):
        if first := next((commit for commit, paths in additions if any(map(matches, paths))), None):
            return CommitRange(tip, (first,), "since the contract was added", default)
    return CommitRange(tip, (f"{tip}^@",), "the last commit", default)


def of_push(repository: Repository, old: str | None, new: str, ref: str | None, known: list[str]) -> CommitRange:
    """The commits that a push of `ref` from `old` to `new` adds. `known` are the tips that the receiving side has."""
    default, branch = refs.default_branch(repository.git), refs.branch_of(ref)
    if not (old or known):
        return since_adoption(repository, new, default)._replace(checkout=branch)
    # A branch that merged the default branch, or was rebased on it, is not judged for that branch's commits.
    landed = default.tips if default and default.name != branch and set(default.tips) <= set(known) else ()
    excluded = (old, *landed) if old else tuple(known)
    return CommitRange(
        new, excluded, f"pushed to {branch or ref}", default, branch, target=landed[0] if landed else None
    )


def commit_named(git: Git, name: str) -> str:
    """The id of the commit that a name stands for. Raises CannotJudge if there is none."""
    commit_id = history.resolve(git, name)
    if commit_id is None:
        fix = FETCH_ALL_HISTORY if history.shallow_commits(git) else "check the name with `git log`, or `git fetch` it"
        raise CannotJudge(Problem(f"there is no commit {name} here", fix))
    return commit_id


def _additions(git: Git, tip: str, named: str | None) -> list[tuple[str, list[str]]]:
    """The commits that added a contract or a checkpoint, oldest first, with the paths that they added."""
    names = [f"{folder}{name}" for folder in ("", "docs/**/") for name in discovery.NAMES]
    paths = [f":(top,literal){named}"] if named else [f":(top,icase,glob){name}" for name in names]
    paths.append(f":(top,literal){discovery.GOAL_CONFIG}")
    edits = history.commits(git, "--topo-order", "--reverse", "--no-merges", "--full-history", tip, paths=paths)
    outputs = changes.each_diff(git, edits, (*diffs.RAW, "--diff-filter=A", "--", *paths))
    added = ([record.path for record in diffs.read_records(output)[0]] for output in outputs)
    return list(zip((commit.id for commit in edits), added, strict=False))
