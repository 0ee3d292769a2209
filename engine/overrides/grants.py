"""Stores the OKs that a person gives with `activemd ok`, for an agent to use once.

A grant is spent when a commit made since carries its trailer. So a commit that another hook refuses does not spend it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from activemd.policy.change import FileChange
from activemd.policy.finding import Finding
from activemd.policy.ok import MalformedOk, Ok, read_ok, signed_statement, well_formed_oks
from activemd.repo import history, refs, state
from activemd.repo.git import Git

STATE_NAME = "approvals"


class Grant(NamedTuple):
    """A stored OK. `trailer` is its key, and `tips` are the branch tips at the time that it was given.

    `digest` binds it to one change. Without one, it was given ahead of the edit, and only its paths bind it.
    """

    ok: Ok
    digest: str | None
    trailer: str
    tips: tuple[str, ...]

    def fits(self, files: Sequence[FileChange]) -> bool:
        """Whether the grant may be used for a change of these files."""
        return self.digest in (None, _digest(self.ok, files))


def store(git: Git, ok: Ok, trailer: str, files: Sequence[FileChange] | None) -> None:
    """Store a grant for the change of these files, or with None, for a later edit of the OK's paths."""
    tips = {*refs.tips(git, "refs/heads", "refs/remotes").values(), *filter(None, [history.resolve(git, "HEAD")])}
    grant = Grant(ok, None if files is None else _digest(ok, files), trailer, tuple(sorted(tips)))
    with state.editing(git.git_dir, STATE_NAME) as stored:
        stored["grants"] = [_as_record(each) for each in (*unspent(git), grant)]


def unspent(git: Git) -> list[Grant]:
    records = state.load(git.git_dir, STATE_NAME).get("grants")
    grants = filter(None, map(_from_record, records if isinstance(records, list) else ()))
    return [grant for grant in grants if not _is_spent(git, grant)]


def matching(git: Git, written: Ok, files: Sequence[FileChange]) -> Ok | None:
    """The written OK, narrowed to the granted paths, if a person has granted it for these files."""
    for grant in unspent(git):
        if _is_use_of(written, grant.ok) and _keeps_tags(written, grant.ok) and _is_for(grant, written, files):
            return written._replace(paths=grant.ok.paths or written.paths)
    return None


def lines_for(git: Git, files: Sequence[FileChange], broken: Sequence[Finding], signed: bool) -> list[str]:
    """The granted trailers that would waive some of these findings."""
    usable = (grant for grant in unspent(git) if grant.fits(files) and grant.ok.covered(broken))
    return [grant.ok.line(grant.trailer) for grant in usable if grant.ok.signature or not signed]


def store_push(git: Git) -> None:
    """Store the grant for one push, or one merge into a protected branch."""
    with state.editing(git.git_dir, STATE_NAME) as stored:
        stored.update(push=True, push_pass=None, push_seen=None)


def has_push(git: Git) -> bool:
    return bool(state.load(git.git_dir, STATE_NAME).get("push"))


def spend_push(git: Git) -> bool:
    """Spend the grant for one push or merge, and return whether there was one."""
    with state.editing(git.git_dir, STATE_NAME) as stored:
        stored.pop("push_seen", None)
        return bool(stored.pop("push", False))


def withdraw_all(git: Git) -> None:
    with state.editing(git.git_dir, STATE_NAME) as stored:
        stored.clear()


def _is_use_of(written: Ok, granted: Ok) -> bool:
    return (
        written.reason.casefold() == granted.reason.casefold()
        and all(map(granted.names, written.rules))
        and (written.commit or "")[:7] == (granted.commit or "")[:7]
    )


def _keeps_tags(written: Ok, granted: Ok) -> bool:
    """Whether the written OK names no other person and no other change than the granted one."""
    return written.person in (None, granted.person) and written.change in (None, granted.change)


def _is_for(grant: Grant, written: Ok, files: Sequence[FileChange]) -> bool:
    """Whether the grant is for these files, or for an earlier commit that the written OK names in the same way."""
    return grant.fits(files) or bool(written.change and written.commit == grant.ok.commit)


def _is_spent(git: Git, grant: Grant) -> bool:
    options = ("--ignore-missing", "--branches", "HEAD", "-i", "-F", f"--grep={grant.trailer}")
    commits = history.commits(git, *options, revisions=[f"^{tip}" for tip in grant.tips])
    written = well_formed_oks(text for commit in commits for text in commit.message.trailers(grant.trailer))
    return any(_is_use_of(ok, grant.ok) for ok in written)


def _digest(ok: Ok, files: Sequence[FileChange]) -> str:
    import hashlib

    return hashlib.sha256(signed_statement(ok, files)).hexdigest()


def _as_record(grant: Grant) -> dict[str, object]:
    return {"line": grant.ok.line(grant.trailer), "digest": grant.digest, "tips": grant.tips}


def _from_record(record: Any) -> Grant | None:
    try:
        trailer, _, text = record["line"].partition(":")
        return Grant(read_ok(text), record["digest"], trailer, tuple(record["tips"]))
    except (MalformedOk, KeyError, TypeError, AttributeError):
        return None
