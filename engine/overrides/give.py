"""Lets a person give an OK, as `activemd ok` does."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from activemd.engine import uncommitted
from activemd.engine.audit import ranges
from activemd.engine.overrides import grants
from activemd.engine.overrides.trailers import files_of
from activemd.engine.repository import Repository
from activemd.policy.agent import agent_variable
from activemd.policy.change import FileChange
from activemd.policy.contract import Settings
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.ok import MalformedOk, Ok, read_ok, signed_statement, validate, written_name
from activemd.policy.rules import RULES
from activemd.policy.wording import printable, short_list
from activemd.repo import change_names, changes, history, scratch_index, signing, worktree
from activemd.repo.git import Git
from activemd.repo.history import Commit


class OkRequest(NamedTuple):
    """What the person asked for. `paths` are as they typed them, and `key` is the SSH key for a signed OK."""

    rules: tuple[str, ...]
    reason: str
    paths: Sequence[str] = ()
    commit: str | None = None
    key: str | None = None
    only: Sequence[str] = ()
    """The pathspecs of a `git commit PATH...`, if the OK is for that and not for what is staged."""


class _Subject(NamedTuple):
    """What an OK is for. `files` is None if it is given ahead of the edit."""

    ok: Ok
    files: Sequence[FileChange] | None
    description: str


def require_person(environment: Mapping[str, str], command: str) -> None:
    """Raise CannotJudge if this is an agent's shell."""
    if variable := agent_variable(environment):
        message = f"`{command}` is for a person, and this is an agent's shell ({variable} is set)"
        raise CannotJudge(Problem(message, "stop, and ask the user to decide in their own terminal"))


def give_ok(repository: Repository, request: OkRequest) -> tuple[str, list[str]]:
    """Store the OK as a grant. Returns its trailer, and what to tell the person about it."""
    git = repository.git
    head = history.head(git)
    staged = _to_be_committed(git, head, request.only)
    settings = uncommitted.prepare(repository, head, changes.proposal(git, head, ())).contract.settings
    ok = validated(Ok(request.rules, request.reason, tuple(_from_root(git, path) for path in request.paths)))
    if request.commit:
        ok, files, what = _for_commit(git, head, ok, request.commit)
    else:
        ok, files, what = _for_next_commit(ok, staged, "these files as they are" if request.only else "what is staged")
    remarks = [f"Approved {what}. One commit message may end with:"]
    ok = with_person(git, ok) if files is None else signed(git, ok, files, settings, request.key)
    if files is None and settings.override == "signed":
        remarks.insert(0, "This lets the edit through. Once it is staged, run `activemd ok` without --path to sign it.")
    grants.store(git, ok, settings.override_trailer, files)
    return ok.line(settings.override_trailer), remarks


def validated(ok: Ok) -> Ok:
    """The OK as it will be read back from its trailer. Raises CannotJudge if it would be refused or read otherwise."""
    ok = ok._replace(rules=tuple(dict.fromkeys(ok.rules)), reason=printable(" ".join(ok.reason.split())))
    try:
        validate(ok)
        if read_ok(ok.line("").removeprefix(":")) != ok:
            raise MalformedOk("cannot be written as a trailer")
    except MalformedOk as fault:
        fix = f"give a reason in your own words, and rules out of: all, {', '.join(RULES)}"
        raise CannotJudge(Problem(f"this OK {fault}", fix)) from None
    return ok


def signed(git: Git, ok: Ok, files: Sequence[FileChange], settings: Settings, key: str | None) -> Ok:
    """The OK with the person's name, and with a signature if the override mode asks for one."""
    ok = with_person(git, ok)
    if settings.override != "signed":
        return ok
    ok = with_nonce(ok)
    return ok._replace(signature=signing.sign(git, signed_statement(ok, files), settings.approvers, key))


def _to_be_committed(git: Git, head: Commit | None, only: Sequence[str]) -> Sequence[FileChange]:
    if not only:
        return changes.staged(git, head).files
    with scratch_index.copied_index(git):
        scratch_index.keep_only(git, os.getcwd(), only)
        files = changes.staged(git, head).files
    if not files:
        raise CannotJudge(Problem(f"nothing has changed in {short_list(only)}", "name tracked files that have changed"))
    return files


def with_person(git: Git, ok: Ok) -> Ok:
    """The OK with this person's name."""
    return ok._replace(person=written_name(person_name(git)))


def person_name(git: Git) -> str:
    """The name that git would give this person's commits. They need no address for that."""
    return history.read_identity(git.ask("-c", "user.email=none", "var", "GIT_AUTHOR_IDENT") or "").name


def with_nonce(ok: Ok) -> Ok:
    """The OK with a random tag, which tells it from others that say the same."""
    return ok._replace(nonce=os.urandom(4).hex())


def with_commit(git: Git, ok: Ok, commit_id: str) -> Ok:
    """The OK for an earlier commit, which it names by its id and by its content."""
    name = change_names.names(git, history.commits(git, "-1", commit_id)).get(commit_id)
    return ok._replace(commit=commit_id[:12], change=name)


def _for_commit(git: Git, head: Commit | None, ok: Ok, name: str) -> _Subject:
    commit_id = ranges.commit_named(git, name)
    if head is None or not history.contains(git, head.id, commit_id):
        raise CannotJudge(Problem(f"{name} is no commit of this branch", "switch to its branch first"))
    return _Subject(with_commit(git, ok, commit_id), files_of(git, commit_id), f"the commit {commit_id[:7]}")


def _for_next_commit(ok: Ok, staged: Sequence[FileChange], what: str) -> _Subject:
    if ok.paths:
        return _Subject(ok, None, f"edits of {short_list(ok.paths)}")
    if staged or {"title", "branch"} & set(ok.rules):
        return _Subject(ok, staged, f"{what}: {short_list(file.path for file in staged) or 'nothing'}")
    raise CannotJudge(Problem("nothing is staged", "stage the change first, or approve ahead with --path PATH"))


def _from_root(git: Git, given: str) -> str:
    path = worktree.relative(git, given)
    if not path or printable(path) != path:
        raise CannotJudge(Problem(f"{given} is not a path that an OK can name", "name a path inside the repository"))
    return path
