"""Reads commits: their authors, their messages and their ancestry."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta, timezone
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from activemd.policy.change import Identity
from activemd.policy.context import LastWritten
from activemd.policy.message import Message, read_message
from activemd.repo.git import Git, as_text

_FIELDS = ("%H", "%T", "%P", "%an <%ae> %ad", "%cn <%ce> %cd", "%B")
_LAYOUT = ("--no-commit-header", "--encoding=UTF-8", "--date=raw", "--format=%x00" + "%x00".join(_FIELDS))
_ONLY_HEAD = ("-1", "--ignore-missing", "HEAD")
HEAD_QUERY = ("rev-list", *_LAYOUT, *_ONLY_HEAD, "--")
"""The command that `head` runs."""
_MAX_REFLOG_ENTRIES = 500
_IDENTITY = re.compile(r"(.*?) ?<([^<>]*)> (?:(-?\d+) ([+-])(\d\d)(\d\d))?")


class Commit(NamedTuple):
    id: str
    tree: str
    parents: tuple[str, ...]
    author: Identity
    committer: Identity
    message: Message


class Ancestry:
    """Answers ancestry questions without git, among commits that are listed parents first.

    Git lists each line of commits in one piece, so a commit's ancestors fill only a few spans of that list.
    """

    def __init__(self, commits: Sequence[Commit]) -> None:
        self._commits = commits
        self.place = {commit.id: number for number, commit in enumerate(commits)}
        """Each commit's index in the list."""

    def contains(self, tips: Iterable[str], commit_id: str) -> bool:
        """Whether the commit is one of the tips or an ancestor of one."""
        from bisect import bisect_right

        place = self.place[commit_id]
        # A place lies in a span if an odd number of starts and stops come before it.
        return any(bisect_right(self._bounds.get(tip, ()), place) % 2 for tip in tips)

    def spans(self, tips: Iterable[str]) -> list[tuple[int, int]]:
        """Where the tips and their ancestors are in the list: the start and the stop of each span, in order."""
        bounds = _united([self._bounds.get(tip, ()) for tip in tips])
        return list(zip(bounds[::2], bounds[1::2], strict=True))

    def not_shared(self, tips: Sequence[str]) -> Iterator[str]:
        """The commits that some of the tips have, but not all of them."""
        bounds = sorted({bound for tip in tips for bound in self._bounds.get(tip, ())})
        for start, stop in pairwise(bounds):
            if len({self.contains([tip], self._commits[start].id) for tip in tips}) > 1:
                yield from (commit.id for commit in self._commits[start:stop])

    @cached_property
    def _bounds(self) -> dict[str, Sequence[int]]:
        """For each commit, the starts and stops of its spans by turns."""
        bounds: dict[str, Sequence[int]] = {}
        for place, commit in enumerate(self._commits):
            below = _united([bounds.get(parent, ()) for parent in commit.parents])
            extends_last_span = bool(below) and below[-1] == place
            bounds[commit.id] = (*below[:-1], place + 1) if extends_last_span else (*below, place, place + 1)
        return bounds


def _united(sides: Sequence[Sequence[int]]) -> Sequence[int]:
    """The starts and stops of the spans that cover all of the sides' spans."""
    if len(sides) == 1:
        return sides[0]
    bounds: list[int] = []
    for start, stop in sorted(span for side in sides for span in zip(side[::2], side[1::2], strict=True)):
        if bounds and start <= bounds[-1]:
            bounds[-1] = max(bounds[-1], stop)
        else:
            bounds += start, stop
    return bounds


def commits(git: Git, *arguments: str, revisions: Sequence[str] = (), paths: Sequence[str] = ()) -> list[Commit]:
    """The commits that `git rev-list` selects. `revisions` go through standard input, so there may be any number."""
    options = (*_LAYOUT, *(["--stdin"] if revisions else []))
    stdin = "".join(f"{revision}\n" for revision in revisions).encode(errors="surrogateescape")
    fields = as_text(git.run("rev-list", *options, *arguments, "--", *paths, stdin=stdin or None)).split("\0")[1:]
    return [_commit(*fields[start : start + len(_FIELDS)]) for start in range(0, len(fields), len(_FIELDS))]


def between(git: Git, tip: str, excluded: Sequence[str], more_tips: Sequence[str] = ()) -> list[Commit]:
    """The commits of `tip` that none of `excluded` has, parents before their children."""
    return commits(git, "--topo-order", "--reverse", revisions=[tip, *more_tips, *(f"^{base}" for base in excluded)])


def find(git: Git, revision: str) -> Commit | None:
    commit_id = resolve(git, revision)
    return commits(git, "-1", commit_id)[0] if commit_id else None


def head(git: Git) -> Commit | None:
    """The commit at HEAD, or None before the first commit."""
    return next(iter(commits(git, *_ONLY_HEAD)), None)


def resolve(git: Git, revision: str) -> str | None:
    """The id of the commit that a revision names, or None."""
    return git.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")


def tree_of(git: Git, commit_id: str) -> str:
    return git.read(commit_id).split(b"\n", 1)[0].removeprefix(b"tree ").decode()


def contains(git: Git, tip: str, commit_id: str) -> bool:
    """Whether the commit is the tip or an ancestor of it."""
    return git.ask("merge-base", "--is-ancestor", commit_id, tip) is not None


def merge_base(git: Git, one: str, other: str, *more: str) -> str | None:
    """The newest commit that `one` shares with `other`, or with a merge of `other` and `more`."""
    return git.ask("merge-base", one, other, *more)


def ahead_and_behind(git: Git, tip: str, base: str) -> tuple[int, int]:
    """How many commits only `tip` has, and how many only `base` has."""
    ahead, behind = git.run("rev-list", "--count", "--left-right", f"{tip}...{base}", "--").split()
    return int(ahead), int(behind)


def shallow_commits(git: Git) -> frozenset[str]:
    """The commits whose parents a shallow clone lacks."""
    try:
        return frozenset((git.common_dir / "shallow").read_text("ascii").split())
    except FileNotFoundError:
        return frozenset()


def last_change(git: Git, tip: str, path: str, excluded: Sequence[str] = ()) -> Commit | None:
    """The last commit that changed a path, along first parents. None also if one of `excluded` has that commit."""
    revisions = (tip, *(f"^{each}" for each in excluded))
    return next(iter(commits(git, "-1", "--first-parent", *revisions, paths=[f":(top,literal){path}"])), None)


def additions(
    git: Git, tip: str, excluded: Sequence[str], glob: str, first_parents: bool
) -> Iterator[tuple[str, str | None, str]]:
    """Each path of a glob that a commit other than a merge has added, with the commit and its parent, newest first."""
    options = ("--no-merges", "--topo-order", "--root", "--no-renames", "--diff-filter=A", "--name-only", "-z")
    unconfigured = ("--no-show-signature", "--no-follow", "--no-notes", "--no-color", "--format=%x00%H %P")
    revisions = (
        *(["--first-parent"] if first_parents else ["--full-history"]),
        tip,
        *(f"^{each}" for each in excluded),
    )
    listed = as_text(git.run("log", *options, *unconfigured, *revisions, "--", f":(top,glob){glob}"))
    for header, _, paths in (record.partition("\0\n") for record in f"\0{listed}".split("\0\0")):
        commit, _, parent = header.partition(" ")
        yield from ((commit, parent or None, path) for path in paths.split("\0") if path)


def last_written(git: Git, tip: str, path: str) -> LastWritten | None:
    """When a path was last changed, and how many commits other than merges have followed."""
    last = last_change(git, tip, path)
    if last is None:
        return None
    since = git.run("rev-list", "--count", "--first-parent", "--no-merges", tip, f"^{last.id}", "--")
    return LastWritten(last.author.when, int(since))


def commits_made(git: Git, since: float, start: str | None) -> list[Commit]:
    """The commits after `start` that were made in this worktree since a Unix time, the newest first.

    Commits that were fetched or checked out do not count.
    """
    made = _made_in_reflog(git, since, start)
    if not made:
        return []
    tips = ["HEAD", *([f"^{start}"] if start else [])]
    listed = commits(git, "--ignore-missing", "--first-parent", f"-{_MAX_REFLOG_ENTRIES}", *tips)
    return [commit for commit in listed if commit.id in made]


def made_on(git: Git, branch: str) -> frozenset[str]:
    """The commits that a local branch's reflog shows to have been made on it, merges aside."""
    listed = git.ask("log", "-g", "--no-show-signature", "--format=%H %gs", f"refs/heads/{branch}", "--") or ""
    return frozenset(re.findall(r"(?m)^(\w+) (?:commit|commit \(amend\)|revert):", listed))


def _made_in_reflog(git: Git, since: float, start: str | None) -> set[str]:
    options = ("-g", f"-{_MAX_REFLOG_ENTRIES}", "--no-show-signature", "--date=unix", "--format=%H %gd %gs")
    entries = re.findall(r"(?m)^(\w+) HEAD@\{(\d+)\} (.*)", git.ask("log", *options, "HEAD", "--") or "")
    # The reflog counts in whole seconds, so the entry that led to `start` tells what came before.
    at_start = (at for at, (commit, when, _) in enumerate(entries) if commit == start and int(when) <= since)
    return {
        commit
        for commit, when, action in entries[: next(at_start, None)]
        if int(when) >= int(since) and re.match(r"commit|revert|cherry-pick|am:|.*: Merge made", action)
    }


@lru_cache(maxsize=16)
def read_identity(text: str) -> Identity:
    """Read `Name <address> 1700000000 +0100`. A date that no calendar holds counts as the epoch."""
    found = _IDENTITY.match(text)
    name, email, seconds, sign, hours, minutes = found.groups("0") if found else ("", "", "0", "+", "0", "0")
    offset = timedelta(hours=int(hours), minutes=int(minutes))
    try:
        return Identity(name, email, datetime.fromtimestamp(int(seconds), timezone(-offset if sign == "-" else offset)))
    except (ValueError, OverflowError, OSError):
        return Identity(name, email, datetime.fromtimestamp(0, timezone.utc))


def _commit(commit_id: str, tree: str, parents: str, author: str, committer: str, message: str) -> Commit:
    return Commit(
        commit_id, tree, tuple(parents.split()), read_identity(author), read_identity(committer), read_message(message)
    )
