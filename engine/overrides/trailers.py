"""Decides which of the OKs in a commit message count."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from activemd.policy.change import Change, FileChange
from activemd.policy.contract import Settings
from activemd.policy.errors import Problem
from activemd.policy.ok import MalformedOk, Ok, read_ok, signed_statement
from activemd.policy.wording import clip
from activemd.repo import changes, history
from activemd.repo.git import Git

MAX_OKS = 200
_ASK = "remove that line, then stop and ask a person"


class AcceptedOk(NamedTuple):
    """An OK that counts. `signer` is the approver who signed it."""

    ok: Ok
    author: str
    signer: str | None = None


class RefusedOk(NamedTuple):
    """An OK that does not count: its text, and why not."""

    text: str
    problem: Problem
    well_formed: bool


class AgentShell(NamedTuple):
    """An agent's shell. `variable` marks it, and `granted` looks up what a person has granted of an OK."""

    variable: str
    granted: Callable[[Ok, Sequence[FileChange]], Ok | None]


def read_oks(
    git: Git, change: Change, settings: Settings, shell: AgentShell | None = None
) -> tuple[list[AcceptedOk], list[RefusedOk]]:
    """Sort the OKs in a change's message into those that count and those that do not."""
    accepted, refused = [], []
    texts = change.message.trailers(settings.override_trailer) if change.message else []
    if len(texts) > MAX_OKS:
        message = f"is one of {len(texts):,} in this message, past the limit of {MAX_OKS}, so none of them counts"
        return [], [RefusedOk(texts[-1], Problem(message, "spread them over several commits"), False)]
    for text in texts:
        ok = None
        try:
            ok = read_ok(text)
            result = _accept_in_change(git, change, ok, settings, shell)
        except MalformedOk as fault:
            fix = f"write it as `{settings.override_trailer}: RULE - why this is needed`"
            result = Problem(f'"{clip(text, 60)}" {fault}', fix)
        if isinstance(result, AcceptedOk):
            accepted.append(result)
        else:
            refused.append(RefusedOk(text, result._replace(fix=_ASK) if shell else result, ok is not None))
    return accepted, refused


def accept(ok: Ok, author: str, files: Sequence[FileChange], settings: Settings) -> AcceptedOk | Problem:
    """Accept an OK for these files. In `signed` mode it needs an approver's signature."""
    if settings.override != "signed":
        return AcceptedOk(ok, author)
    source = settings.sources.get("override")
    fix = "an approver runs `activemd ok` and supplies the line that it prints"
    if ok.signature is None:
        return Problem("is not signed, and the contract asks for signed OKs", fix, source)
    from activemd.repo import signing

    if signer := signing.signer(signed_statement(ok, files), ok.signature, settings.approvers):
        return AcceptedOk(ok, author, signer)
    return Problem("has a signature that no approver in force made for this change", fix, source)


def files_of(git: Git, commit_id: str) -> tuple[FileChange, ...]:
    """The files that a commit changed."""
    return next(changes.committed(git, history.commits(git, "-1", commit_id))).files


def _accept_in_change(
    git: Git, change: Change, ok: Ok, settings: Settings, shell: AgentShell | None
) -> AcceptedOk | Problem:
    files: Sequence[FileChange] = change.files
    if ok.commit:
        target = _earlier_commit(git, change, ok.commit)
        if target is None:
            return Problem(f"names @{ok.commit}, which is no earlier commit here", "take the id from `git log`")
        files = files_of(git, target) if shell or settings.override == "signed" else ()
    if shell and settings.override == "human":
        granted = shell.granted(ok, files)
        if granted is None:
            message = f"was written in an agent's shell ({shell.variable} is set), and no person has approved it"
            return Problem(message, _ASK, settings.sources.get("override"))
        ok = granted
    return accept(ok, change.author.name, files, settings)


def _earlier_commit(git: Git, change: Change, short_id: str) -> str | None:
    """The full id of the change's ancestor that starts with `short_id`. A branch of that name does not count."""
    target = history.resolve(git, short_id)
    if target and target.startswith(short_id) and any(history.contains(git, p, target) for p in change.parents):
        return target
    return None
