"""The walk over a contract's blocks, which hands each one to the code for its kind."""

from __future__ import annotations

from activemd.policy.errors import CannotJudge
from activemd.policy.reader.entries.listing import Doubt, Listing, Place
from activemd.policy.reader.markdown.blocks import Block, Document, is_section
from activemd.policy.reader.sections.classify import (
    effect_in_list,
    hints_at_a_rule,
    holds_markdown,
    is_empty_yaml_list,
    is_named_entry,
    is_only_a_heading,
    is_out_of_force,
    is_title,
    meaning_of,
    opens_section,
    says_per_phase,
)
from activemd.policy.reader.sections.divisions import Division, division_of
from activemd.policy.reader.sections.markers import is_marker, read_marker, state_below_marker, status_marker
from activemd.policy.reader.sections.records import PhaseNote, Scan, ScanState
from activemd.policy.reader.sections.settings import misspelling, setting_line
from activemd.policy.reader.text.labels import (
    FROZEN_UNLESS_ALLOWED,
    NAMES_A_PATH,
    VAGUE,
    Meaning,
    Rank,
    looks_like_path,
    meaning,
)
from activemd.policy.reader.text.marks import mark_in
from activemd.policy.reader.text.plain import is_struck
from activemd.policy.reader.text.references import PhaseReference, onwards, told_apart

_SECTION_DOUBT = {"notes": Doubt.IN_NOTES, "goal": Doubt.IN_GOAL, "next_step": Doubt.IN_GOAL}
_SECTION_EXPECTS = {"tracks": "track", "phases": "phase"}


def scan_document(document: Document) -> Scan:
    """Note what each block of a contract states, and in which track and phase."""
    scan = Scan(document)
    Scanner(scan).visit_document()
    return scan


class Scanner:
    """Fills a Scan. Each `_as_…` method reads a block and all below it, or returns False if it is of another kind."""

    def __init__(self, scan: Scan) -> None:
        self.scan, self.document, self.lists = scan, scan.document, scan.lists

    def visit_document(self) -> None:
        if self.document.front:
            from activemd.policy.reader.sections.yaml_keys import outlined_keys

            self.visit_all(outlined_keys(self.document.front), ScanState(in_front=True))
        self.visit_all(self.document.root.children, ScanState())

    def visit_all(self, blocks: list[Block], state: ScanState) -> None:
        for block in blocks:
            if block.kind == "table":
                from activemd.policy.reader.sections.tables import table_blocks

                self.visit_all(list(table_blocks(block, in_list=bool(state.listing))), state)
            elif block.kind == "fence":
                self._fence(block, state)
            elif block.kind == "heading":
                doubt = Doubt.NONE if meaning(block.raw).role else min(state.doubt, Doubt.IN_NOTES)
                self._visit(block, state._replace(doubt=doubt, base=""))
            else:
                self._visit(block, state)

    def _fence(self, fence: Block, state: ScanState) -> None:
        from activemd.policy.reader.markdown.fences import fence_lines
        from activemd.policy.reader.sections.yaml_keys import fence_keys, is_settings_fence

        if is_settings_fence(fence) or (state.in_settings and fence.language in ("yaml", "yml")):
            try:
                self.visit_all(fence_keys(self.document, fence), state._replace(in_fence=not state.listing))
            except CannotJudge as error:
                self.scan.problems += [] if state.doubt else error.problems
        elif state.listing and not holds_markdown(fence):
            self.visit_all(fence_lines(fence, headed=True), state)
        else:
            self.scan.not_enforced(fence, state._replace(in_rules=False))

    def _visit(self, block: Block, state: ScanState) -> None:
        """Read a block as the first kind that fits it."""
        titled = is_title(self.document, block)
        found = meaning_of(block, is_title=titled, around=state.list_meaning)
        if not is_struck(block.raw) and (self._as_setting(block, state) or self._as_marker(block, found, state)):
            return
        if self._as_division(block, found, state) or self._as_known_label(block, found, state, titled=titled):
            return
        source = self.document.source(block)
        problem = misspelling(block, source, in_settings=state.in_settings, in_front=state.in_front)
        if problem and not state.doubt:
            self.scan.problems.append(problem)
        elif state.listing:
            self._in_list(block, state.listing, state)
        else:
            self._prose(block, state)

    def _as_setting(self, block: Block, state: ScanState) -> bool:
        line = None if state.doubt else setting_line(block, state.in_settings, state.in_front)
        if not line:
            return False
        if line.meant or state.place.is_general:
            self.scan.settings.append(line)
        else:
            self.scan.add_unread(block)
        return True

    def _as_marker(self, block: Block, found: Meaning, state: ScanState) -> bool:
        if found.role == "current_phase" and is_marker(block, found, state):
            if marker := read_marker(block, found, state):
                self.scan.markers.append(marker)
                state = state_below_marker(block, marker, state)
            self.visit_all(block.children, state)
            return True
        if marker := status_marker(block, state):
            self.scan.markers.append(marker)
        return bool(marker)

    def _as_division(self, block: Block, found: Meaning, state: ScanState) -> bool:
        division = division_of(self.document, block, found, state.place, state.expects)
        if not division:
            return False
        inner = self._enter_division(block, division, state)
        if division.meaning.role:
            self._list(block, division.meaning, inner)
            return True
        if inner.listing and block.kind != "row" and NAMES_A_PATH.search(division.rest):
            self.lists.read(block, division.rest, inner.listing)
        elif block.kind in ("line", "item") and not block.children and state.in_settings:
            self.scan.not_enforced(block, state)
        self.visit_all(block.children, inner)
        return True

    def _enter_division(self, block: Block, division: Division, state: ScanState) -> ScanState:
        place = state.place._replace(group=None)
        if division.track:
            self.scan.add_track(division.track, block)
            place = place._replace(track=division.track.casefold())
        if division.phases is not None:
            place = self._note_phases(block, division.phases, place, state)
        expects = "phase" if division.track and state.expects == "phase" else ""
        return self.scan.enter(block, place, state)._replace(expects=expects)

    def _note_phases(self, block: Block, phases: tuple[PhaseReference, ...], place: Place, state: ScanState) -> Place:
        """Note that the block opens these phases, and return the place of what stands below it."""
        phases = told_apart(phases, block.label, self.document.decoded.text)
        mark = "finished" if block.checked else mark_in(block.raw)
        if not state.doubt:
            declared = bool(state.listing) or block.kind in ("heading", "row")
            self.scan.phases += [PhaseNote(place.track, each, block, mark, declared) for each in phases]
        stays_frozen = state.freezing and mark == "finished" and block.kind != "heading"
        return place._replace(phases=onwards(phases) if stays_frozen else phases)

    def _as_known_label(self, block: Block, found: Meaning, state: ScanState, *, titled: bool) -> bool:
        if state.listing and is_named_entry(block, found, freezing=state.freezing):
            self._entry(block, state.listing, state)
        elif not titled and is_out_of_force(block, freezing=state.freezing):
            self.scan.not_enforced(block, state)
        elif found.is_list:
            self._list(block, found, state)
        elif titled and found.role == "goal":
            # The whole document stands below this heading, and is not just a goal.
            self.scan.sections["goal"].append((block, state))
            self.visit_all(block.children, state)
        elif opens_section(found, in_list=bool(state.listing)):
            self._section(block, found.role, state)
        else:
            return False
        return True

    def _list(self, block: Block, found: Meaning, state: ScanState) -> None:
        listing = state.listing
        if not (listing and listing.goes_on_at(found, heading=block.kind == "heading")):
            listing = self._open_list(block, found, state)
            expects = "phase" if says_per_phase(block.label) else ""
            state = state._replace(listing=listing, expects=expects, excepting=False, in_settings=False)
        listing.says_none |= is_empty_yaml_list(block)
        if block.kind == "cell" or (block.text and (block.kind != "heading" or NAMES_A_PATH.search(block.text))):
            self.lists.read(block, block.text, listing, excepting=state.excepting)
        self.visit_all(block.children, state)

    def _open_list(self, block: Block, found: Meaning, state: ScanState) -> Listing:
        # A fence may be an example, and `Allowed scope` in the commit contract may be about titles.
        if state.in_fence or (state.in_settings and found.rank < Rank.CERTAIN):
            found = found._replace(rank=min(found.rank, Rank.LIKELY))
            if state.in_settings and not NAMES_A_PATH.search(block.text):
                self.scan.not_enforced(block, state)
        return self.lists.open(found, self.document.source(block), state.place, state.doubt)

    def _section(self, block: Block, role: str, state: ScanState) -> None:
        self.scan.sections[role].append((block, state))
        outside = ScanState(state.place, doubt=state.doubt, in_fence=state.in_fence)
        if role in ("status_log", "decision_log", "gates"):
            self.visit_all([each for each in block.children if is_section(each, or_line=role == "gates")], outside)
        elif role == "exceptions" and state.listing:
            self.lists.read(block, block.text, state.listing, excepting=True)
            self.visit_all(block.children, state._replace(excepting=True))
        elif role == "exceptions":
            self._prose(block, state)
        elif role in _SECTION_EXPECTS:
            self.visit_all(block.children, state._replace(expects=_SECTION_EXPECTS[role], in_front=False))
        elif role == "settings":
            self.visit_all(block.children, outside._replace(in_settings=not state.doubt))
        else:
            self._text_section(block, role, state)
            doubt = max(state.doubt, _SECTION_DOUBT.get(role, Doubt.NONE))
            self.visit_all(block.children, outside._replace(doubt=doubt))

    def _text_section(self, block: Block, role: str, state: ScanState) -> None:
        """Read the own line of a section such as `Goal`, `Notes` or `Status`. In a list, it may forbid paths."""
        is_used = role == "current_track" or (role in ("branch", "status") and not state.place.is_general)
        if block.kind != "heading" and not is_used:
            self.scan.not_enforced(block, state)
        if state.listing:
            remarks = block.children if role == "notes" else []
            self.lists.read_comment(block._replace(raw=block.text, children=remarks), state.listing)

    def _prose(self, block: Block, state: ScanState) -> None:
        is_read = not state.doubt and self.lists.read_ban(block, state.place)
        if not (is_read or state.doubt or state.in_settings) and hints_at_a_rule(block):
            self.scan.add_unread(block)
        if is_only_a_heading(block):
            state = self.scan.enter_group(block, state)
        elif not is_read:
            self.scan.not_enforced(block, state)
        self.visit_all(block.children, state._replace(in_front=False))

    def _in_list(self, block: Block, listing: Listing, state: ScanState) -> None:
        """Read a block in a list that has no known label: an entry, or the heading of some entries."""
        if state.expects == "phase" and block.label and not looks_like_path(block.label):
            self._heading_in_list(block, "group", listing, state)
        elif is_only_a_heading(block) and not self.lists.names_paths(block, listing):
            self._heading_in_list(block, effect_in_list(block, freezing=listing.freezes), listing, state)
        else:
            self._entry(block, listing, state)

    def _heading_in_list(self, block: Block, effect: str, listing: Listing, state: ScanState) -> None:
        if effect == "frozen" and not listing.freezes:
            self._list(block, FROZEN_UNLESS_ALLOWED, state)
        elif listing.meaning == VAGUE and block.kind == "heading":
            self._prose(block, state._replace(listing=None))
        elif effect == "aside":
            for each in block.walk():
                self.scan.not_enforced(each, state)
        else:
            inner = self.scan.enter_group(block, state)
            if inner.listing and block.text and block.kind != "heading":
                self.lists.read(block, block.text, inner.listing)
            self.visit_all(block.children, inner)

    def _entry(self, block: Block, listing: Listing, state: ScanState) -> None:
        below, base = self.lists.read_nested(block, listing, state.base, excepting=state.excepting)
        self.visit_all(below, state._replace(base=base))
