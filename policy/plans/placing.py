"""Finds the place of each path that a plan mentions, with the help of the paths around it."""

import re
from collections.abc import Collection, Iterator, Sequence
from posixpath import dirname, join
from typing import NamedTuple

from activemd.policy.errors import Source
from activemd.policy.plans.locations import Locations
from activemd.policy.plans.mentions import CHANGES, Mention, mentions_in
from activemd.policy.plans.sections import CLOSED
from activemd.policy.plans.statements import Statement
from activemd.policy.plans.steps import PlanStep
from activemd.policy.words.entries import USUAL_FOLDERS

_ROOT = "./"


class Placed(NamedTuple):
    """A mention and the paths that it may mean. A folder `has_entries` if files are listed below it."""

    mention: Mention
    places: list[str]
    has_entries: bool = False

    @property
    def path(self) -> str:
        """The one path that it means, or nothing."""
        return self.places[0] if len(self.places) == 1 else ""

    @property
    def source(self) -> Source:
        return self.mention.statement.source

    @property
    def is_frozen(self) -> bool:
        """Whether it is an entry of the whole plan's forbidden files, with no more said about it."""
        statement = self.mention.statement
        return statement.section == "forbidden" and self.mention.is_entry and not statement.steps

    def holds_in(self, steps: Collection[PlanStep]) -> bool:
        """Whether it belongs to one of the steps, or says of all steps what is allowed or closed."""
        own = self.mention.statement.steps
        is_general = self.mention.role in CLOSED or self.mention.statement.for_all_steps
        return any(step in steps for step in own) if own else is_general


def place_mentions(statements: Sequence[Statement], locations: Locations) -> list[Placed]:
    """Each mention with its places. A first pass learns the new paths, since the plan may name them in part before."""
    mentions = [found for statement in statements for found in _mentions(statement, locations)]
    for each in list(_placed(mentions, locations)):
        is_spelt_out = "/" in each.mention.name or each.mention.statement.literal
        if each.path and is_spelt_out and each.mention.role in (*CHANGES, "if new"):
            locations.remember(each.path)
    return list(_placed(mentions, locations))


def _mentions(statement: Statement, locations: Locations) -> Iterator[Mention]:
    text = locations.with_links_as_paths(statement.text, statement.source.path)
    entries = re.split(r", *", text.replace("`", "")) if statement.section in ("only", "list") else []
    # An entry of a list may be a new file of any kind, with spaces in its name.
    exact = {each for each in entries if re.fullmatch(r"\w[\w.-]*/[^:~]*\.\w+", each)}
    return mentions_in(statement, text, lambda name: name in exact or locations.is_path(name))


def _placed(mentions: Sequence[Mention], locations: Locations) -> Iterator[Placed]:
    named_tops = {
        each.name.partition("/")[0] for each in mentions if "/" in each.name and not each.statement.literal
    } | USUAL_FOLDERS
    parents = {id(each.statement.parent) for each in mentions if each.is_entry}
    first_paths: dict[int, str] = {}
    for mention in mentions:
        statement, name = mention.statement, mention.name
        above = [path for each in _ancestors(statement) if (path := first_paths.get(id(each)))]
        has_entries = id(statement) in parents
        if _is_in_drawn_folder(mention, above, locations):
            places = [above[0].removeprefix(_ROOT) + name]
        elif statement.literal and has_entries and _is_project_name(name, named_tops, locations):
            first_paths.setdefault(id(statement), _ROOT)
            continue
        else:
            places = _places(mention, above, locations)
        placed = Placed(mention, places, has_entries)
        first_paths.setdefault(id(statement), placed.path)
        yield placed


def _is_in_drawn_folder(mention: Mention, above: list[str], locations: Locations) -> bool:
    """Whether it is a line of a drawn tree, below a folder. The tree's top may spell out a folder that exists."""
    statement = mention.statement
    if not (statement.literal and mention.is_entry and above and above[0].endswith("/")):
        return False
    is_top = not (statement.parent and statement.parent.literal)
    return not (is_top and "/" in mention.name[:-1] and any(map(locations.exists, locations.places_of(mention.name))))


def _places(mention: Mention, above: list[str], locations: Locations) -> list[str]:
    """The places of a mention outside a drawn tree. `above` are the paths that its headings and parents name."""
    if mention.is_at_root:
        return [mention.name]
    if locations.exists(in_named_folder := f"{mention.word_before}/{mention.name}"):
        return [in_named_folder]
    beside = (locations.places_of(name, above) for name in mention.near if "/" in name)
    near = [*(found[0] for found in beside if len(found) == 1), *above]
    found = locations.places_of(mention.name, near)
    if mention.is_listed:
        return _listed_places(mention, found, near, locations)
    # Each feature of Spec Kit has a `quickstart.md` beside its plan.
    beside_plan = join(dirname(mention.statement.source.path), mention.name)
    return [beside_plan] if len(found) > 1 and beside_plan in found else found


def _listed_places(mention: Mention, found: list[str], near: list[str], locations: Locations) -> list[str]:
    """The places of a list's entry, which spells its path out, but for the second name in "`src/a.py`, `b.py`"."""
    name = mention.name
    is_exact = locations.exists(name) or name.startswith("*") or (mention.role == "only" and len(found) != 1)
    if is_exact and not near:
        return [name]
    if found or "/" in name:
        return found
    if near:
        return [join(dirname(near[0]), name)]
    return [] if any("/" in each for each in mention.near) else [name]


def _is_project_name(name: str, named_tops: Collection[str], locations: Locations) -> bool:
    """Whether the top of a drawn tree is the repository itself: a folder that is neither there nor named again."""
    top, _, rest = name.partition("/")
    return not rest and top not in named_tops and locations.places_of(name) == [name] and not locations.exists(name)


def _ancestors(statement: Statement) -> Iterator[Statement]:
    while statement.parent:
        yield (statement := statement.parent)
