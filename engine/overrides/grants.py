"""Stores the OKs that a person gives with `activemd ok`, for an agent to use once.

A grant is spent when a commit made since carries its trailer. So a commit that another hook refuses does not spend it.
A grant is stored in the worktree where it was given. One for a request has a `Holder`, and all worktrees share it.
"""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from activemd.engine.overrides.holders import SHARED_STATE_NAME, Holder, holders_of_pushes, take_push
from activemd.policy.change import FileChange
from activemd.policy.finding import Finding
from activemd.policy.ok import (
    Content,
    MalformedOk,
    Ok,
    bound_files,
    read_ok,
    statement_for,
    valid_statements,
    well_formed_oks,
)
from activemd.repo import history, refs, state
from activemd.repo.git import Git

STATE_NAME = "approvals"
WITHDRAWN = "withdrawn"
_MOST_ENDED = 20


class Grant(NamedTuple):
    """A stored OK. `trailer` is its key, and `tips` are the branch tips at the time that it was given.

    `digest` binds it to one change. Without one, it was given ahead of the edit, and only its paths bind it.
    """

    ok: Ok
    digest: str | None
    trailer: str
    tips: tuple[str, ...]
    content: Content | None = None
    """The change that it is for. Older versions did not store it."""
    holder: Holder | None = None
    ended: str | None = None
    """`WITHDRAWN`, or the commit that has used it. An ended grant is kept only to say so."""

    @property
    def line(self) -> str:
        return self.ok.line(self.trailer)

    def fits(self, files: Sequence[FileChange]) -> bool:
        """Whether the grant may be used for a change of these files."""
        return self.digest is None or self.digest in map(_digest, valid_statements(self.ok, files))

    def is_for(self, content: Content | None) -> bool:
        """Whether the grant may be used for a stored change, or with None, for an edit."""
        return self.digest in (None, content and _digest(statement_for(self.ok, content)))


def store(git: Git, ok: Ok, trailer: str, files: Sequence[FileChange] | None) -> None:
    """Store a grant for the change of these files, or with None, for a later edit of the OK's paths."""
    store_content(git, ok, trailer, None if files is None else Content.of(bound_files(ok, files)))


def store_content(git: Git, ok: Ok, trailer: str, content: Content | None, holder: Holder | None = None) -> None:
    """Store a grant for this content. With a `holder` it is for that branch, and not for this worktree."""
    heads = [history.resolve(git, "HEAD"), holder and holder.head]
    tips = {*refs.tips(git, "refs/heads", "refs/remotes").values(), *(head for head in heads if head)}
    digest = None if content is None else _digest(statement_for(ok, content))
    grant = Grant(ok, digest, trailer, tuple(sorted(tips)), content, holder)
    own, shared = _stores(git)
    with state.editing(*(shared if holder else own)) as stored:
        earlier = (each._replace(ended=each.ended or used_by(git, each)) for each in _grants_in(stored))
        _put(stored, [*(each for each in earlier if not _is_replaced(each, grant)), grant])


def stored_in(git_dir: Path, name: str = STATE_NAME) -> list[Grant]:
    """The grants in one state file, the oldest first, whether or not they can still be used."""
    return _grants_in(state.load(git_dir, name))


def unspent(git: Git) -> list[Grant]:
    """The grants that can be used in this worktree."""
    own = [grant for grant in stored_in(git.git_dir) if _is_open(git, grant)]
    return own + unspent_shared(git, lambda holder: holder.is_here(git))


def unspent_shared(git: Git, is_wanted: Callable[[Holder], bool]) -> list[Grant]:
    """The open grants of some holders."""
    shared = stored_in(git.common_dir, SHARED_STATE_NAME)
    return [
        each for each in shared if not each.ended and each.holder and is_wanted(each.holder) and _is_open(git, each)
    ]


def matching(git: Git, written: Ok, files: Sequence[FileChange]) -> Ok | None:
    """The written OK, narrowed to the granted paths, if a person has granted it for these files."""
    for grant in sorted(unspent(git), key=lambda each: each.ok.paths != written.paths):
        if _is_use_of(written, grant) and _keeps_tags(written, grant.ok) and _is_for(grant, written, files):
            return written._replace(paths=grant.ok.paths or written.paths)
    return None


def lines_for(git: Git, files: Sequence[FileChange], broken: Sequence[Finding], signed: bool) -> list[str]:
    """The granted trailers that would waive some of these findings."""
    usable = (grant for grant in unspent(git) if not grant.ok.commit and grant.fits(files))
    return [grant.line for grant in usable if grant.ok.covered(broken) and (grant.ok.signature or not signed)]


def lines_for_commits(git: Git, broken: Sequence[Finding]) -> list[str]:
    """The granted `@commit` trailers that would waive some of an audit's findings."""
    return [grant.line for grant in unspent(git) if grant.ok.commit and _waived_by(grant.ok, broken)]


def not_granted(broken: Sequence[Finding], lines: Iterable[str]) -> list[Finding]:
    """The findings that a person could approve, and that none of these trailers would waive."""
    oks = well_formed_oks(line.partition(":")[2] for line in lines)
    waived = {finding for ok in oks for finding in _waived_by(ok, broken)}
    return [finding for finding in broken if finding.rule != "override" and finding not in waived]


def used_by(git: Git, grant: Grant) -> str | None:
    """The commit that has spent the grant."""
    options = ("--ignore-missing", "--branches", "HEAD", "-i", "-F", f"--grep={grant.trailer}")
    for commit in reversed(history.commits(git, *options, revisions=[f"^{tip}" for tip in grant.tips])):
        if any(_is_use_of(ok, grant) for ok in well_formed_oks(commit.message.trailers(grant.trailer))):
            return commit.id
    return None


def store_push(git: Git) -> None:
    """Store the grant for one push, or one merge into a protected branch."""
    with state.editing(git.git_dir, STATE_NAME) as stored:
        stored.update(push=True, push_pass=None, push_seen=None)


def has_push(git: Git) -> bool:
    is_own = bool(state.load(git.git_dir, STATE_NAME).get("push"))
    return is_own or any(holder.is_here(git) for holder in holders_of_pushes(git))


def claim_push(git: Git) -> None:
    """Make a push that was granted to this branch on request the worktree's own grant, unless it has one."""
    if not state.load(git.git_dir, STATE_NAME).get("push") and take_push(git):
        store_push(git)


def spend_push(git: Git) -> bool:
    """Spend the grant for one push or merge, and return whether there was one."""
    claim_push(git)
    with state.editing(git.git_dir, STATE_NAME) as stored:
        stored.pop("push_seen", None)
        return bool(stored.pop("push", False))


def withdraw_all(git: Git) -> None:
    """Withdraw the grants that hold in this worktree, and those that were given from it."""

    def is_meant(holder: Holder | None) -> bool:
        return holder is None or holder.given_in == str(git.root) or holder.is_here(git)

    def withdrawn(grant: Grant) -> Grant:
        return (
            grant._replace(ended=grant.ended or used_by(git, grant) or WITHDRAWN) if is_meant(grant.holder) else grant
        )

    for place in _stores(git):
        with state.editing(*place) as stored:
            kept = [withdrawn(grant) for grant in _grants_in(stored)]
            pushes = [holder for holder in Holder.read_all(stored.get("pushes")) if not is_meant(holder)]
            stored.clear()
            stored["pushes"] = pushes
            _put(stored, kept)


def _stores(git: Git) -> list[tuple[Path, str]]:
    """The worktree's own state file, and the shared one."""
    return [(git.git_dir, STATE_NAME), (git.common_dir, SHARED_STATE_NAME)]


def _is_open(git: Git, grant: Grant) -> bool:
    return not (grant.ended or used_by(git, grant))


def _is_replaced(earlier: Grant, grant: Grant) -> bool:
    """Whether `grant` is for a newer version of the same files, or signs the edits that `earlier` has allowed.

    No commit would ever spend the earlier one.
    """
    if not (earlier.holder and grant.holder and grant.content) or earlier.ok.commit or grant.ok.commit:
        return False
    if earlier.ended or (earlier.holder.place, earlier.ok.rules) != (grant.holder.place, grant.ok.rules):
        return False
    if earlier.content:
        return earlier.content.paths == grant.content.paths
    return bool(grant.ok.signature) and grant.content.paths.issuperset(earlier.ok.paths)


def _waived_by(ok: Ok, findings: Iterable[Finding]) -> set[Finding]:
    return ok.covered(each for each in findings if (each.commit or "").startswith(ok.commit or ""))


def _is_use_of(written: Ok, grant: Grant) -> bool:
    """Whether a written OK is the granted one. Requests often get the same reason, so their nonces tell them apart."""
    granted = grant.ok
    return (
        written.reason.casefold() == granted.reason.casefold()
        and all(map(granted.names, written.rules))
        and (written.commit or "")[:7] == (granted.commit or "")[:7]
        and (grant.holder is None or written.nonce in (None, granted.nonce))
    )


def _keeps_tags(written: Ok, granted: Ok) -> bool:
    """Whether the written OK names no other person and no other change than the granted one."""
    return written.person in (None, granted.person) and written.change in (None, granted.change)


def _is_for(grant: Grant, written: Ok, files: Sequence[FileChange]) -> bool:
    """Whether the grant is for these files, or for an earlier commit that the written OK names in the same way."""
    return grant.fits(files) or bool(written.change and written.commit == grant.ok.commit)


def _digest(statement: bytes) -> str:
    import hashlib

    return hashlib.sha256(statement).hexdigest()


def _put(stored: dict[str, Any], grants: Sequence[Grant]) -> None:
    """Write the grants into a state. Ended ones go under a key of their own, where older versions do not look."""
    stored["grants"] = [_as_record(each) for each in grants if not each.ended]
    stored["ended"] = [_as_record(each._replace(tips=())) for each in grants if each.ended][-_MOST_ENDED:]


def _grants_in(stored: dict[str, Any]) -> list[Grant]:
    lists = (records for records in map(stored.get, ("ended", "grants")) if isinstance(records, list))
    return [grant for records in lists for grant in map(_from_record, records) if grant]


def _as_record(grant: Grant) -> dict[str, object]:
    return {"line": grant.line} | {
        name: getattr(grant, name) for name in ("digest", "tips", "content", "holder", "ended")
    }


def _from_record(record: Any) -> Grant | None:
    try:
        trailer, _, text = record["line"].partition(":")
        content, holder = Content.read(record.get("content")), record.get("holder")
        grant = Grant(read_ok(text), record["digest"], trailer, tuple(record["tips"]), content)
        return grant._replace(holder=Holder(*holder) if holder else None, ended=record.get("ended"))
    except (MalformedOk, KeyError, TypeError, AttributeError, ValueError):
        return None


def without_granted(git: Git, found: list[Finding]) -> list[Finding]:
    """Drop the findings for paths that a person has granted."""
    for grant in unspent(git):
        if grant.ok.paths and not grant.ok.commit:
            waived = grant.ok.covered(found)
            found = [finding for finding in found if finding not in waived]
    return found
