"""What one entry of a list says about paths. A path that it only mentions is never taken."""

from collections.abc import Callable
from itertools import chain, filterfalse, pairwise
from typing import Literal, NamedTuple

from activemd.policy.reader.entries.folders import MOST_FOLDERS, bare_names_below, exception_paths
from activemd.policy.reader.entries.groups import (
    BRACKET,
    PathGroup,
    PathRole,
    groups_of,
    known_words_before,
    phrases_of,
    sentences_of,
    words_in,
)
from activemd.policy.reader.entries.remarks import (
    PathRemarks,
    forbids_in_other_words,
    has_unnamed_exception,
    only_describes,
    puts_off,
)
from activemd.policy.reader.entries.roles import (
    allowed_role,
    continues_list,
    frozen_role,
    is_bare_negation,
    is_in_comment,
    is_move_target,
    is_refused_inside,
    join_with_folder,
    may_be_entry,
    outside_role,
    role_in_brackets,
)
from activemd.policy.reader.entries.tokens import Token, path_tokens
from activemd.policy.reader.text.labels import FORBIDDEN, list_meaning
from activemd.policy.words.entries import MOVES, RELATES
from activemd.policy.words.grammar import EXCEPTS, OTHERS, OUTSIDE
from activemd.policy.words.lists import AREAS, LIST_WORDS

EntryStyle = Literal["item", "prose", "literal"]
_LONGEST_NAME = 4


class ParsedEntry(NamedTuple):
    """The paths of one entry, by their `PathRole`. `paths` are its own.

    With `unless_allowed`, what it freezes leaves out the allowed entries inside it, as in "other files in src/".
    `unclear` means that an exception to a folder names no path.
    """

    paths: tuple[str, ...] = ()
    excepted: tuple[str, ...] = ()
    banned: tuple[str, ...] = ()
    boundary: tuple[str, ...] = ()
    mentioned: tuple[str, ...] = ()
    unless_allowed: bool = False
    unclear: bool = False
    implied: bool = False
    """Other words lead up to its paths, as in "the retry logic in `a.py`"."""
    places: tuple[str, ...] = ()
    """Those of its paths that only say where something is done, as in "import shims in `src/`"."""

    @property
    def patterns(self) -> tuple[str, ...]:
        return (*self.paths, *self.excepted, *self.banned, *self.boundary)


def read_entry(text: str, folder: str = "", *, style: EntryStyle = "item", freezing: bool = False) -> ParsedEntry:
    """Read one entry. `folder` holds the document. `freezing` says that the entry stands in a frozen list."""
    reader = _EntryReader(prose=style == "prose", freezing=freezing)
    for index, sentence in enumerate(sentences_of(path_tokens(text, folder, literal=style == "literal"))):
        reader.read(sentence, first=not index)
    return reader.entry()


class _EntryReader:
    """Gives each group of an entry its role. `owner` is the last group that an exception can be taken out of."""

    def __init__(self, *, prose: bool, freezing: bool) -> None:
        self.prose, self.freezing = prose, freezing
        self.groups: list[PathGroup] = []
        self.owner: PathGroup | None = None
        self.unless_allowed = self.unclear = False

    def entry(self) -> ParsedEntry:
        own, implied = self._paths(lambda group: group.is_own), bool(self._paths(lambda group: group.role == "implied"))
        negated = [path[1:] for path in own if path.startswith("!")]
        return ParsedEntry(
            paths=tuple(filterfalse(lambda path: path.startswith("!"), own)),
            excepted=(*self._paths(lambda group: group.role == "excepted"), *negated),
            banned=self._paths(lambda group: group.role == "banned"),
            boundary=self._paths(lambda group: group.role == "boundary"),
            mentioned=self._paths(lambda group: group.role == "mentioned" and group.sure),
            unless_allowed=self.unless_allowed or (self.freezing and implied),
            unclear=self.unclear,
            implied=implied,
            places=self._paths(lambda group: group.is_place_of_practice),
        )

    def _paths(self, wanted: Callable[[PathGroup], bool]) -> tuple[str, ...]:
        return tuple(chain.from_iterable(group.paths for group in filter(wanted, self.groups)))

    def read(self, sentence: list[Token], *, first: bool) -> None:
        groups = self._groups(sentence, first=first)
        for previous, group in zip([None, *groups], groups, strict=False):
            self._add(group, previous, first=first, last=group is groups[-1])
            self._read_notes(group)
        if not self.freezing and all(each.role == "mentioned" for each in groups):
            self._read_statement(sentence, groups)

    def _read_statement(self, sentence: list[Token], groups: list[PathGroup]) -> None:
        """Read a sentence that lists no path. It may ban those that it names, or put off the ones before it."""
        if forbids_in_other_words(sentence):
            for group in filter(lambda each: each.sure, groups):
                group.role, self.unless_allowed = "banned", True
        elif not groups and self.owner and self.owner.is_own and puts_off(words_in(sentence)):
            self.owner.role = "mentioned"

    def _groups(self, sentence: list[Token], *, first: bool) -> list[PathGroup]:
        """The groups that have paths. Brackets before the first one count as its notes."""
        start, *groups = groups_of(sentence)
        if not groups and first and start.notes:
            start, *groups = groups_of(self._without_brackets(start, sentence))
        if groups:
            groups[0].notes += start.notes
        return groups

    def _without_brackets(self, start: PathGroup, sentence: list[Token]) -> list[Token]:
        """`The pool: src/pool.py, only to wait` for `The pool (src/pool.py) only to wait`, and else the sentence."""
        at = [token.kind for token in sentence].index("open")
        if self.freezing or not only_describes(phrases_of(start.trail[at:])[0], prose=False):
            at = len(start.trail)
        notes = [token for note in start.notes for token in (*note, Token("comma"))]
        has_paths = notes[0].kind == "path" and len(groups_of(notes[len(start.notes[0]) :])) == 1
        # A name of any length counts only if a remark follows, and it relates to nothing else.
        name = start.trail[:at]
        is_name = len(start.trail) <= _LONGEST_NAME or (start.trail[at:] and RELATES.isdisjoint(words_in(name[1:])))
        return (
            [*name, BRACKET, *notes, *start.trail[at:]]
            if at and (self.freezing or (has_paths and is_name))
            else sentence
        )

    def _read_notes(self, group: PathGroup) -> None:
        for note in group.notes:
            for previous, inner in pairwise([group, *groups_of(note)[1:]]):
                self._add(inner, previous, first=False, last=True, opens_note=previous is group)

    def _add(
        self, group: PathGroup, previous: PathGroup | None, *, first: bool, last: bool, opens_note: bool = False
    ) -> None:
        """Decide the group's role. It is in the `first` sentence or not, and the `last` of its sentence or not."""
        self.groups.append(group)
        if self.freezing and group.is_beside_the_freeze:
            return
        group.role = self._reversed_role(group, opens_sentence=not previous) or (
            self._later_role(group, previous, opens_note) if previous else self._first_role(group, first)
        )
        self._resolve_exception(group, last=last)
        if group.role == "banned" and opens_note and previous:
            names = bare_names_below(previous.paths[:MOST_FOLDERS], group.paths)
            group.paths = list(dict.fromkeys([*group.paths, *names]))
        if self._heeds_remarks(group, opens_sentence=not previous):
            self._apply_remarks(group, PathRemarks(group, ends_sentence=last))
        if group.role in ("listed", "implied", "banned"):
            self.owner = group

    def _reversed_role(self, group: PathGroup, *, opens_sentence: bool) -> PathRole | None:
        """The role after words such as `except` and `do not touch`, which reverse the sense of the list."""
        said = set(known_words_before(group.lead))
        if said & (OUTSIDE | EXCEPTS) and not said & AREAS:
            return outside_role(said, opens_sentence=opens_sentence, freezing=self.freezing)
        if (found := list_meaning(said)).role == "frozen":
            self.unless_allowed |= found.unless_allowed
            is_practice = found == FORBIDDEN and group.is_place_of_practice
            return "mentioned" if is_practice else "listed" if self.freezing else "banned"
        return "excepted" if is_bare_negation(said) and not (opens_sentence and self.freezing) else None

    def _first_role(self, group: PathGroup, first_sentence: bool) -> PathRole:
        if not may_be_entry(group):
            return "mentioned"
        if not self.freezing:
            return allowed_role(group, first_sentence=first_sentence, prose=self.prose)
        self.unless_allowed |= not OTHERS.isdisjoint(group.lead_words)
        return frozen_role(group, first_sentence=first_sentence or not self.owner, prose=self.prose)

    def _later_role(self, group: PathGroup, previous: PathGroup, opens_note: bool) -> PathRole:
        if not (self.freezing or opens_note) and is_move_target(group, previous):
            # Both ends of a move change.
            if previous.role == "mentioned" and MOVES.issuperset(previous.words_before):
                previous.role = "listed"
            return previous.role
        if previous.role != "mentioned" and (role := join_with_folder(group, previous)):
            return role
        return role_in_brackets(group, previous) if opens_note else self._shared_role(group, previous)

    def _shared_role(self, group: PathGroup, previous: PathGroup) -> PathRole:
        if is_in_comment(group):
            return "mentioned"
        self.unless_allowed |= previous.role == "banned" and not OTHERS.isdisjoint(group.words_before)
        continues = continues_list(group, previous, freezing=self.freezing, prose=self.prose)
        return previous.role if continues else "mentioned"

    def _resolve_exception(self, group: PathGroup, *, last: bool) -> None:
        """Find an exception that is worded freely, and place any exception in the folders of its owner."""
        if not self.owner:
            return
        folders = self.owner.paths[:MOST_FOLDERS]
        owner_allows = not self.freezing and self.owner.role != "banned"
        if group.role == "mentioned" and owner_allows and is_refused_inside(group, folders):
            group.role = "excepted"
        if group.role == "excepted":
            group.paths = list(chain.from_iterable(exception_paths(folders, path) for path in group.paths))
            self.unclear |= last and not self.freezing and has_unnamed_exception(group.words_after)

    def _heeds_remarks(self, group: PathGroup, *, opens_sentence: bool) -> bool:
        """Whether what follows can change the role: of the entry's own paths, or of those in "`db/` is frozen"."""
        is_subject = opens_sentence and LIST_WORDS.issuperset(phrases_of(group.lead)[0])
        return is_subject or (self.freezing and self.prose) if group.role == "mentioned" else group.is_own

    def _apply_remarks(self, group: PathGroup, remarks: PathRemarks) -> None:
        if remarks.forbid:
            self.unless_allowed |= remarks.unless_allowed and self.freezing
            group.role = "mentioned" if not group.sure else "listed" if self.freezing else "banned"
        elif group.role == "mentioned":
            return
        elif (remarks.withdraw_frozen if self.freezing else remarks.withdraw_allowed)(prose=self.prose):
            group.role = "mentioned"
        elif remarks.make_exception:
            self.unless_allowed |= self.freezing
            self.unclear |= not self.freezing
