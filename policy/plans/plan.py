"""Decides which of a plan's paths are taken, and says why the others are left out."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from posixpath import dirname
from typing import NamedTuple

from activemd.policy.errors import Source
from activemd.policy.plans import formats
from activemd.policy.plans.locations import Locations
from activemd.policy.plans.mentions import CHANGES, Role
from activemd.policy.plans.placing import Placed, place_mentions
from activemd.policy.plans.steps import steps_named
from activemd.policy.reader.markdown.blocks import Document, Level
from activemd.policy.reader.text.lookup import look_up
from activemd.policy.reader.text.plain import plain
from activemd.policy.wording import clip, short_list
from activemd.policy.words.labels import SECTIONS
from activemd.policy.words.plans import REMOVES

_OPENING_BLOCKS = 8
_CLOSED = {"forbidden": "not to be changed", "put off": "put off", "read": "only to be read"}
_NOT_ORDERED = "no change to it is ordered"


class PlanPath(NamedTuple):
    """A path and its line in the plan. One that is left out has a `reason`."""

    path: str
    source: Source
    reason: str = ""


class PlanPaths(NamedTuple):
    """What a plan says to change, and what else it names. `closed` are the paths that it says not to change."""

    taken: Sequence[PlanPath]
    left_out: Sequence[PlanPath]
    closed: Sequence[str]


def read_plan(documents: Sequence[Document], files: Iterable[str], step: str | None = None) -> PlanPaths:
    """The paths of a plan, or of one step. `files` are the repository's. Raises CannotJudge if it has no such step."""
    locations = Locations(files)
    statements = list(chain.from_iterable(map(formats.statements_of, documents)))
    placed = place_mentions(statements, locations)
    if step is not None:
        steps = steps_named((s for each in statements for s in each.steps), step, Source(documents[0].path))
        placed = [each for each in placed if each.holds_in(steps)]
    return _Decision(placed, locations).paths()


def goal_of(document: Document) -> str:
    """The goal that the plan states above its steps, or else its title."""
    blocks = list(islice(document.root.walk(), _OPENING_BLOCKS))
    stated = (each.value().text for each in blocks if each.label and look_up(each.label, SECTIONS) == "goal")
    titles = (each.raw for each in blocks if each.level == Level.TITLE)
    return clip(plain(next(chain(stated, titles), "")), 300)


class _Decision:
    """Weighs each mention against all that the plan says. One that orders a change is enough to take a path."""

    def __init__(self, placed: Sequence[Placed], locations: Locations) -> None:
        self.placed, self.locations = placed, locations
        self.roles: dict[str, set[Role]] = {}
        for each in placed:
            self.roles.setdefault(each.path, set()).add(each.mention.role)
        self.has_only_list = any("only" in roles for roles in self.roles.values())
        self.frozen = {each.path for each in placed if each.is_frozen}
        changed = (path for path, roles in self.roles.items() if not roles.isdisjoint((*CHANGES, "if new")))
        self.filled_folders = {
            path[: n + 1] for path in changed for n, sign in enumerate(path.removesuffix("**")[:-1]) if sign == "/"
        }

    def paths(self) -> PlanPaths:
        found = [PlanPath(each.path or each.mention.name, each.source, self._reason(each)) for each in self.placed]
        taken = _first_of_each(each for each in found if not each.reason)
        telling_first = sorted(found, key=lambda each: each.reason == _NOT_ORDERED)
        left_out = _first_of_each(each for each in telling_first if each.path not in taken)
        closed = [path for path, roles in self.roles.items() if path and path not in taken and roles & _CLOSED.keys()]
        return PlanPaths(list(taken.values()), list(left_out.values()), closed)

    def _reason(self, placed: Placed) -> str:
        """Why a mention does not take its path, or nothing if it does."""
        role, path = placed.mention.role, placed.path
        if role in _CLOSED:
            return _CLOSED[role]
        if not self._is_change(placed):
            return _NOT_ORDERED
        if not path:
            return f"it could be {short_list(placed.places, 3)}" if placed.places else "its folder is not given"
        is_weak = role in ("implied", "if new")
        if path in self.frozen or (is_weak and "forbidden" in self.roles[path]):
            return _CLOSED["forbidden"]
        if is_weak and "put off" in self.roles[path]:
            return _CLOSED["put off"]
        if role != "only" and self.has_only_list:
            return "not among the files that the plan allows"
        return "a whole folder" if path.endswith(("/", "/**")) and not self._is_meant_whole(placed) else ""

    def _is_change(self, placed: Placed) -> bool:
        role, path = placed.mention.role, placed.path
        if role not in ("implied", "if new") or not path:
            return role in CHANGES
        # A document beside the plan is its specification, its design or the like.
        if path.endswith(".md") and dirname(path) == dirname(placed.source.path) != "":
            return False
        if self.locations.exists(path):
            return role == "implied"
        return "/" in path and (role == "implied" or not (path.endswith("/") or "*" in path))

    def _is_meant_whole(self, placed: Placed) -> bool:
        """Whether all of a folder may change, and it is not just where the plan's files lie."""
        mention, path = placed.mention, placed.path.removesuffix("**")
        if mention.role == "only" or mention.verb in REMOVES:
            return not placed.has_entries
        if path in self.filled_folders:
            return False
        if mention.is_listed:
            return True
        return not self.locations.exists(path) and bool(mention.verb or ("/" in path[:-1] and mention.name == path))


def _first_of_each(paths: Iterable[PlanPath]) -> dict[str, PlanPath]:
    found: dict[str, PlanPath] = {}
    for each in paths:
        found.setdefault(each.path, each)
    return found
