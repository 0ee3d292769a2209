"""Stores requests, in state that all worktrees share."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from activemd.policy.ok import Content
from activemd.policy.rules import RULES
from activemd.repo import state
from activemd.repo.git import Git

STATE_NAME = "requests"
PUSH = "push"
"""The `rule` of a request for a push or a merge."""
MOST_REQUESTS = 100


class Request(NamedTuple):
    """Something that an agent was refused, and that a person could approve."""

    id: int
    rule: str
    paths: tuple[str, ...]
    branch: str | None
    """None on a detached HEAD."""
    worktree: str
    """The absolute root folder in which the agent asked."""
    message: str
    source: str | None
    when: float
    kind: Literal["edit", "commit", "earlier commit", "push"] = "edit"
    head: str | None = None
    """The branch's tip at the time."""
    trunk_tips: tuple[str, ...] = ()
    contract: str | None = None
    """The path that `--contract` gave."""
    content: Content | None = None
    """The change of a refused commit."""
    is_planned: bool = False
    """The refused command would itself have made a part of the change, which is therefore not on disk."""
    was_denied: bool = False
    """An edit of the same paths was denied too."""
    commit: str | None = None
    """The earlier commit that needs an OK, or the commit to push or merge."""
    into: str | None = None
    """The refs that a push or a merge would bring `commit` to, as a pattern for `git for-each-ref`."""

    @property
    def place(self) -> tuple[str | None, str | None]:
        """The branch, or without one the worktree."""
        return self.branch, None if self.branch else self.worktree

    @property
    def is_about_paths(self) -> bool:
        """Whether its paths were refused, and not the commit as a whole."""
        return bool(self.paths) and RULES[self.rule].judges in ("path", "content")

    @property
    def is_for_its_paths(self) -> bool:
        """Whether its rule and paths say all that a person decides. Otherwise they must read its message too."""
        return self.rule in ("scope", "frozen")

    @property
    def key(self) -> tuple[object, ...]:
        """What a repeat has in common with the first request."""
        return self.place, self.rule, self.paths, self.commit if self.kind == "earlier commit" else None


def load(git: Git) -> list[Request]:
    """All stored requests, the oldest first."""
    return _requests_in(state.load(git.common_dir, STATE_NAME))


def last_id(git: Git) -> int:
    """The id of the newest request that there has been, or 0."""
    return _last_id_in(state.load(git.common_dir, STATE_NAME))


def update(git: Git, new: Sequence[Request] = (), is_over: Callable[[Request], bool] = lambda _: False) -> None:
    """Drop the requests that are over, and add new ones, which get their ids here. A repeat keeps its id."""
    with state.editing(git.common_dir, STATE_NAME) as stored:
        known = {each.key: each for each in _requests_in(stored)}
        newest = _last_id_in(stored)
        kept = {key: each for key, each in known.items() if not is_over(each)}
        for request in new:
            if (first := known.get(request.key)) and _asks_the_same(first, request):
                was_denied = request.was_denied or first.was_denied
                kept[request.key] = request._replace(id=first.id, was_denied=was_denied)
            else:
                newest += 1
                kept[request.key] = request._replace(id=newest)
        stored.update(last_id=newest, requests=[each._asdict() for each in _bounded(kept.values())])


def _asks_the_same(first: Request, repeat: Request) -> bool:
    """Whether a person who has read the first request knows what they grant. Otherwise the repeat gets a new id."""
    if repeat.is_for_its_paths or repeat.rule == PUSH:
        return True
    return first.message == repeat.message and (repeat.rule != "contract" or first.content == repeat.content)


def _bounded(requests: Iterable[Request]) -> list[Request]:
    """The requests that fit the limit. The branch with the most loses its oldest, so no agent pushes out another's."""
    kept = sorted(requests, key=lambda each: each.when)
    while len(kept) > MOST_REQUESTS:
        [(fullest, _)] = Counter(each.place for each in kept).most_common(1)
        kept.remove(next(each for each in kept if each.place == fullest))
    return kept


def _last_id_in(stored: dict[str, Any]) -> int:
    counted = stored.get("last_id")
    return max([counted if isinstance(counted, int) else 0, *(each.id for each in _requests_in(stored))])


def _requests_in(stored: dict[str, Any]) -> list[Request]:
    records = stored.get("requests")
    return sorted(filter(None, map(_from_record, records if isinstance(records, list) else ())), key=lambda r: r.id)


def _from_record(record: Any) -> Request | None:
    """The request, or None if its record is damaged."""
    with suppress(TypeError, ValueError, AttributeError):
        read = Request(**{name: value for name, value in record.items() if name in Request._fields})
        read = read._replace(paths=tuple(read.paths), trunk_tips=tuple(read.trunk_tips))
        optional = filter(None, (read.branch, read.source, read.head, read.contract, read.commit, read.into))
        texts = (read.rule, read.worktree, read.message, *read.paths, *read.trunk_tips, *optional)
        if all(isinstance(text, str) for text in texts) and (read.rule in RULES or read.kind == PUSH):
            return read._replace(id=int(read.id), when=float(read.when), content=Content.read(read.content))
    return None
