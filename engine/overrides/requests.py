"""Lists what agents were refused and still wait for."""

from activemd.engine.overrides import request_store
from activemd.engine.overrides.request_store import Request
from activemd.engine.repository import Repository

__all__ = ["Request", "grant_command", "pending"]


def pending(repository: Repository) -> list[Request]:
    """The requests of all worktrees that are still needed, the oldest first."""
    return request_store.load(repository.git)


def grant_command(request: Request) -> str:
    """The command with which a person grants the request. It is never for an agent's eyes."""
    return f"activemd ok --request {request.id} --reason '<reason>'"
