"""Lets a person grant a request, as `activemd ok --request` does."""

import re

from activemd.engine.overrides import give, grants, holders, request_store, requests
from activemd.engine.overrides.holders import Holder
from activemd.engine.overrides.request_store import Request
from activemd.engine.overrides.still_needed import Asker, Askers
from activemd.engine.overrides.trailers import files_of
from activemd.engine.repository import Repository
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.ok import Content, Ok, bound_files, statement_for
from activemd.policy.paths import PathList
from activemd.policy.wording import clip, count, printable, short_list
from activemd.repo import refs, signing
from activemd.repo.git import Git

_SEE_REPORT = "run `activemd report`, which lists the open requests with the command for each"


def grant(repository: Repository, number: str, reason: str, key: str | None) -> tuple[str | None, list[str]]:
    """Grant a request and drop it. Returns its trailer, or None for a push, and what to tell the person."""
    git, request = repository.git, _find(repository, number)
    with Askers(repository) as askers:
        if (asker := askers.of(request)) is None:
            raise CannotJudge(Problem(f"the branch of request {request.id} is gone", _SEE_REPORT))
        holder = _holder(git, asker)
        whom = f"the branch {asker.branch}" if asker.branch else f"the detached HEAD in {request.worktree}"
        if request.kind == "push":
            holders.store_push(git, holder)
            line, remarks = None, [f"Approved one push, or one merge into a protected branch, for {whom}."]
        else:
            line, what = _give_ok(git, asker, holder, request, reason, key)
            remarks = [f"Approved {request.rule} for {whom}: {what}. The hooks give the agent this line:"]
            if request.kind == "edit" and asker.settings.override == "signed":
                remarks.insert(0, "This lets the edit through. Its commit will make a request that you can sign.")
    request_store.update(git, is_over=lambda each: each.id == request.id)
    return line, remarks


def _find(repository: Repository, number: str) -> Request:
    if not re.fullmatch("[0-9]{1,18}", number):
        raise CannotJudge(Problem(f'"{clip(number, 40)}" is no request id, which is a number', _SEE_REPORT))
    if found := next((each for each in requests.pending(repository) if each.id == int(number)), None):
        return found
    if 0 < int(number) <= request_store.last_id(repository.git):
        raise CannotJudge(Problem(f"request {number} has been granted, or is no longer needed", _SEE_REPORT))
    raise CannotJudge(Problem(f"there is no request {number}", _SEE_REPORT))


def _holder(git: Git, asker: Asker) -> Holder:
    worktree = str(asker.repository.git.root) if asker.is_checked_out else None
    existing = [ref.removeprefix("refs/heads/") for ref in refs.tips(git, "refs/heads/")] if worktree else []
    return Holder(asker.branch, worktree, asker.head, existing, str(git.root if git.has_work_tree else git.git_dir))


def _give_ok(git: Git, asker: Asker, holder: Holder, request: Request, reason: str, key: str | None) -> tuple[str, str]:
    """Store the grant. Returns its trailer, and what it is for."""
    settings, content = asker.settings, asker.content_left(request)
    paths = tuple(map(_as_pattern, request.paths)) if request.kind == "edit" else ()
    ok = give.with_nonce(give.with_person(git, give.validated(Ok((request.rule,), reason, paths))))
    what = f"edits of {short_list(paths)}" if content is None else f"the refused change, {_described(content)}"
    if commit := request.commit:
        ok, what = give.with_commit(git, ok, commit), f"the commit {commit[:7]}"
        content = Content.of(bound_files(ok, files_of(git, commit)))
    if content and settings.override == "signed":
        ok = ok._replace(signature=signing.sign(git, statement_for(ok, content), settings.approvers, key))
    grants.store_content(git, ok, settings.override_trailer, content, holder)
    return ok.line(settings.override_trailer), what


def _described(content: Content) -> str:
    if content.files is None:
        return "with all of its files"
    return f"with {count(len(content.files), 'file')} ({short_list(sorted(content.paths)) or 'none'})"


def _as_pattern(path: str) -> str:
    """The path, if an OK would read it as just that path. An agent chose it, so it must not act as a wildcard."""
    try:
        if printable(path) == path and not re.search("[*?`]", path) and PathList.of([path], Source(path)).names(path):
            return path
    except CannotJudge:
        pass
    fix = "have the agent use another name, or make the edit yourself"
    raise CannotJudge(Problem(f"{path} is not a path that an OK can name", fix))
