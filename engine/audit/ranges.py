"""Works out which commits to audit, outside CI. `ci` does it for the CI providers."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from activemd.engine.audit.providers import ANY_FULL_HISTORY, provider_of
from activemd.engine.authority.trunks import Trunks, trunks_here
from activemd.engine.repository import Repository
from activemd.policy import discovery
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.wording import shell_word
from activemd.repo import changes, diffs, history, refs
from activemd.repo.git import Git
from activemd.repo.refs import DefaultBranch

FETCH_ALL_HISTORY = f"fetch the whole history: {ANY_FULL_HISTORY}, or `git fetch --unshallow`"
LAST_COMMIT = "the last commit"
SINCE_ADOPTION = "since the contract was added"


class MissingHistory(CannotJudge):
    """The checkout lacks commits or branches that the range needs."""


class RequestTitle(NamedTuple):
    """The title of a pull request, or None if its provider does not say it. `author` is a login, or empty."""

    text: str | None
    author: str
    provider: str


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
    """The tip of the trunk that the commits are going into. Without it, `range_target` works that out."""
    landing: bool = False
    """Whether the hosting provider is putting these commits on a trunk."""
    by_hand: bool = False
    """Whether a person named the range."""
    target_branch: str | None = None
    """The target's name, if a request, a push or a person has named it."""
    replaces_target: bool = False
    """Whether a push is making `tip` the target's new tip."""
    trunks: Trunks | None = None
    """The trunks, once they have been looked for."""
    made_on_trunk: frozenset[str] = frozenset()
    """The commits that are known to have been made on the trunk itself, so that all before each one had landed."""
    pushed_trunks: tuple[str, ...] | None = None
    """The tips that the same push gives to trunks. None unless a push is being judged."""
    request: RequestTitle | None = None
    """None unless these are the commits of a pull request."""

    def trunks_in(self, repository: Repository) -> Trunks:
        return self.trunks or Trunks(repository, self.default)

    @property
    def all_trunks(self) -> tuple[DefaultBranch, ...]:
        return self.trunks.all if self.trunks else (self.default,) if self.default else ()

    @property
    def is_on_a_work_branch(self) -> bool:
        """Whether its branch is known and is no trunk. A trunk's commits were made on many branches."""
        branch = self.deciding_branch
        return branch not in (None, self.target_branch, *(trunk.name for trunk in self.all_trunks))

    @property
    def deciding_branch(self) -> str | None:
        """The branch that decides whether the contract applies, and which track is meant."""
        return self.branch or self.checkout


def from_text(git: Git, text: str) -> CommitRange:
    """The range that `A..B`, `A...B` or one commit names."""
    start, dots, end = text.partition("..")
    last, default = (end.removeprefix(".") if dots else start) or "HEAD", refs.default_branch(git)
    tip = commit_named(git, last)
    checkout = refs.branch_named(git, last) or (
        refs.current_branch(git) if tip == history.resolve(git, "HEAD") else None
    )
    found = CommitRange(tip, (f"{tip}^@",), text, default, checkout=checkout, by_hand=True)
    if not dots:
        return found
    base = commit_named(git, start or "HEAD")
    into = refs.branch_named(git, start or "HEAD") or (default.name if default and base in default.tips else None)
    return found._replace(excluded=(base,), target=base, target_branch=into)


def not_on_default(repository: Repository, tip: str, default: DefaultBranch | None) -> CommitRange:
    """The commits that no trunk has.

    If there are none: the last commit where the trunks are a remote's, and all since adoption where they are not.
    """
    git, trunks = repository.git, Trunks(repository, default)
    if default is None and (refs.remotes(git) or history.shallow_commits(git)):
        message = "this clone lacks the default branch, so the range is unknown"
        raise MissingHistory(Problem(message, fetch_command(git)))
    if trunks.all and not trunks.having(tip):
        return CommitRange(tip, trunks.tips, f"not on {' or '.join(each.label for each in trunks.all[:3])}", default)
    return last_commit(tip, default) if default and default.is_remote else since_adoption(repository, tip, default)


def last_commit(tip: str, default: DefaultBranch | None) -> CommitRange:
    return CommitRange(tip, (f"{tip}^@",), LAST_COMMIT, default)


def since_adoption(repository: Repository, tip: str, default: DefaultBranch | None) -> CommitRange:
    """The commits after the first one that added a contract, so that deleting and adding it again hides nothing."""
    if history.shallow_commits(repository.git):
        raise MissingHistory(Problem("this shallow clone hides the commit that added the contract", unshallow_advice()))
    if (first := adoption_of(repository, tip)) is None:
        return last_commit(tip, default)
    # Only a reflog tells a commit that was made on a trunk from one that a fast-forward has brought.
    made = history.made_on(repository.git, default.name) if default and not default.is_remote else frozenset()
    return CommitRange(tip, (first,), SINCE_ADOPTION, default, target=first, made_on_trunk=made)


def adoption_of(repository: Repository, tip: str) -> str | None:
    """The first commit that added a contract, or else a checkpoint, a goal or a handoff."""
    wanted = (lambda path: path == repository.loader.named) if repository.loader.named else discovery.is_contract
    additions = _additions(repository.git, tip, repository.loader.named)
    tests = (wanted, discovery.is_document)
    return next((commit for matches in tests for commit, paths in additions if any(map(matches, paths))), None)


def of_push(
    repository: Repository, old: str | None, new: str, ref: str | None, known: list[str], trunks: Trunks | None = None
) -> CommitRange:
    """The commits that a push of `ref` from `old` to `new` adds. `known` are the tips that the receiving side has."""
    trunks, branch = trunks or trunks_here(repository), refs.branch_of(ref)
    default, label = trunks.default, f"pushed to {branch or ref}"
    if not (old or known):
        return since_adoption(repository, new, default)._replace(checkout=branch)
    landed = [tip for tip in trunks.tips if tip in known]
    old = old or next((tip for tip in trunks.tips_of(branch) if tip in landed), None)
    if old:
        return moved_from(old, new, branch, trunks, landed)._replace(label=label)
    # A new trunk answers for all that the other trunks lack, wherever else it has been pushed.
    excluded = landed if landed and trunks.includes(branch) else known
    return CommitRange(new, tuple(excluded), label, default, branch)


def moved_from(old: str, new: str, branch: str | None, trunks: Trunks, landed: Sequence[str]) -> CommitRange:
    """The range of a push that moves a branch. `landed` are the trunks' tips on the receiving side.

    A branch that has caught up with a trunk does not answer for that trunk's commits. The default branch does, and in
    `signed` mode every trunk does, since a trunk's history also holds violations that were undone before they landed.
    """
    default, label = trunks.default, f"pushed to {branch}" if branch else "pushed"
    if default is None or not trunks.includes(branch):
        return CommitRange(new, (old, *landed), label, default, branch)
    caught_up = () if branch == default.name or trunks.is_signed else [tip for tip in default.tips if tip in landed]
    found = CommitRange(new, (old, *caught_up), label, default, branch)
    return found._replace(target=old, target_branch=branch, replaces_target=True)


def unshallow_advice() -> str:
    """The fix for a shallow clone, in the words of the CI provider that is running us."""
    return FETCH_ALL_HISTORY.replace(ANY_FULL_HISTORY, _full_history_setting())


def fetch_command(git: Git) -> str:
    """The fix for a clone that lacks a branch."""
    remote = next(iter(refs.remotes(git)), "origin")
    unusual = f"if the default branch has an unusual name, also run git remote set-head {shell_word(remote)} --auto"
    return _fetch_with_branches(git, remote, [], unusual)


def request_fetch_command(git: Git, ref: str) -> str:
    """The fix for a clone that lacks a request's commits, as under `pull_request_target`, which checks out the base."""
    remote = next(iter(refs.remotes(git)), "origin")
    return _fetch_with_branches(
        git, remote, [ref], "the audit only reads these commits, so leave the checkout as it is"
    )


def _fetch_with_branches(git: Git, remote: str, more: list[str], remark: str) -> str:
    """A command that fetches all branches and `more`, with a shell comment after it."""
    wanted = " ".join(map(shell_word, [remote, f"+refs/heads/*:refs/remotes/{remote}/*", *more]))
    if not history.shallow_commits(git):
        return f"git fetch {wanted} # {remark}"
    return f"git fetch --unshallow {wanted} # CI gets the whole history with {_full_history_setting()}; {remark}"


def _full_history_setting() -> str:
    provider = provider_of(os.environ)
    return provider.full_history if provider else ANY_FULL_HISTORY


def commit_named(git: Git, name: str) -> str:
    """The id of the commit that a name stands for. Raises CannotJudge if there is none."""
    commit_id = history.resolve(git, name)
    if commit_id is None:
        fix = unshallow_advice() if history.shallow_commits(git) else "check the name with `git log`, or `git fetch` it"
        raise CannotJudge(Problem(f"there is no commit {name} here", fix))
    return commit_id


def _additions(git: Git, tip: str, named: str | None) -> list[tuple[str, list[str]]]:
    """The commits that added a contract or what implies one, oldest first, with the paths that they added."""
    names = [f"{folder}{name}" for folder in ("", "docs/**/") for name in discovery.NAMES]
    paths = [f":(top,literal){named}"] if named else [f":(top,icase,glob){name}" for name in names]
    paths += (f":(top,literal){path}" for path in (discovery.GOAL_CONFIG, discovery.HANDOFF_FOLDER))
    edits = history.commits(git, "--topo-order", "--reverse", "--no-merges", "--full-history", tip, paths=paths)
    outputs = changes.each_diff(git, edits, (*diffs.RAW, "--diff-filter=A", "--", *paths))
    added = ([record.path for record in diffs.read_records(output)[0]] for output in outputs)
    return list(zip((commit.id for commit in edits), added, strict=False))
