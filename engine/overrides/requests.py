"""Lists what agents were refused and still wait for.

Whether a request is still needed is worked out here, when a person looks, so that the hooks stay quick.
"""

from contextlib import suppress

from activemd.engine.overrides import request_store
from activemd.engine.overrides.request_store import Request
from activemd.engine.overrides.still_needed import Askers
from activemd.engine.repository import Repository
from activemd.policy.errors import CannotJudge

__all__ = ["Request", "grant_command", "pending"]


def pending(repository: Repository) -> list[Request]:
    """The requests of all worktrees that are still needed, the oldest first. The others are dropped for good."""
    stored = request_store.load(repository.git)
    if not stored:
        return []
    with Askers(repository) as askers:
        results = {request: _if_needed(askers, request) for request in stored}
    if over := {request for request, needed in results.items() if needed is None}:
        with suppress(CannotJudge):
            request_store.update(repository.git, is_over=over.__contains__)
    return [needed for needed in results.values() if needed]


def grant_command(request: Request) -> str:
    """The command with which a person grants the request. It is never for an agent's eyes."""
    return f"activemd ok --request {request.id} --reason '<reason>'"


def _if_needed(askers: Askers, request: Request) -> Request | None:
    """What is left of the request. One that cannot be judged stays."""
    try:
        asker = askers.of(request)
        return asker.still_needed(request) if asker else None
    except (CannotJudge, OSError):
        return request
