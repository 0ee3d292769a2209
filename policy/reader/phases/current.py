"""Which phase is current: what a marker's value names, and what follows from all markers and marks together."""

import re
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.phases.drafts import PhaseDraft
from activemd.policy.reader.sections.records import MarkerDoubt, PhaseMarker
from activemd.policy.reader.text.lookup import lookup_key
from activemd.policy.reader.text.marks import has_symbol, mark_in, word_mark
from activemd.policy.reader.text.plain import first_part, parts, plain, says_nothing, words_of
from activemd.policy.reader.text.references import (
    PhaseReference,
    canonical_id,
    id_without_part,
    phases_named,
    phases_within,
)
from activemd.policy.wording import clip, short_list
from activemd.policy.words.grammar import AND_OR, COPULAS, EVERYTHING
from activemd.policy.words.phases import NEXT, PHASE, PHASES

_T = TypeVar("_T")
DONE = "done"
_SEVERAL_IDS = rf"(?i)(?<=\d) ?(?:→|->|{AND_OR}) ?(?:{PHASE} ?)?(?=\d)"
_BESIDE_DONE = PHASES | EVERYTHING | COPULAS


class CurrentPhase(NamedTuple):
    """The current phase, and the line that says so. `phase` is None if there are none, or if the work is `done`."""

    phase: PhaseDraft | None = None
    line: int = 0
    done: bool = False


def says_done(text: str) -> bool:
    """Whether a marker's value says that all work is done. `Phase 1 done` and "done, now phase 2" do not."""
    first, *rest = parts(plain(text)) or [""]
    if first[:1].isdigit() or phases_within(first) or first.endswith("?") or any(map(_says_current, rest)):
        return False
    return word_mark(" ".join(word for word in words_of(first) if word not in _BESIDE_DONE)) == "finished"


def _says_current(part: str) -> bool:
    return bool(phases_within(part)) and "current" in map(word_mark, words_of(part))


def phases_meant_by(text: str, drafts: Sequence[PhaseDraft], word: str = PHASE) -> list[PhaseDraft]:
    """The phases that a value such as `2`, `Fix` or "phase 1 is done, now in phase 2" could mean."""
    references = _references(text, word)
    ids = {canonical_id(reference.id) for reference in references}
    by_id = first_found(
        drafts,
        lambda draft: draft.id.casefold() in (plain(text).casefold(), canonical_id(plain(text))),
        lambda draft: canonical_id(draft.id) in ids,
        lambda draft: canonical_id(draft.id) == canonical_id(first_part(plain(text))),
        lambda draft: id_without_part(draft.id) in ids,
    )
    if by_id or any(re.match(r"\d", each) for each in ids):
        words = {reference.word for reference in references}
        return first_found(by_id, lambda draft: draft.word in words) or by_id
    names = {lookup_key(first_part(plain(text))), lookup_key(text)} - {""}
    tickets = set(map(canonical_id, plain(text).casefold().split()))
    return first_found(
        drafts,
        lambda draft: {lookup_key(draft.name), lookup_key(draft.id)} & names,
        lambda draft: not draft.word and canonical_id(draft.id) in tickets,
    )


def first_found(candidates: Sequence[_T], *tests: Callable[[_T], object]) -> list[_T]:
    """The candidates that pass the first test which any of them passes."""
    return next(filter(None, (list(filter(test, candidates)) for test in tests)), [])


def _references(text: str, word: str) -> list[PhaseReference]:
    """The phases that a value names. A leading id decides. One called finished or next counts only if no other does."""
    text = re.sub(_SEVERAL_IDS, " & ", text)
    clauses = re.split(r"[,;()—→]|\.\s|\s[-–]\s|->", text[:1000])
    leading = _leading_ids(text, word)
    if leading and not _is_past_or_future(clauses[0]):
        return leading
    named = [leading or list(phases_within(clauses[0])), *(_named_in(clause, word) for clause in clauses[1:])]
    present = [found for clause, found in zip(clauses, named, strict=True) if not _is_past_or_future(clause)]
    return [*chain(*present)] or [*chain(*named)]


def _leading_ids(text: str, word: str) -> list[PhaseReference]:
    return [each for each in phases_named(text, word) if re.fullmatch(r"\S*\d\S*|\w{1,3}", each.id[:40])]


def _named_in(clause: str, word: str) -> list[PhaseReference]:
    """The phases in a later clause. A bare number counts only with its mark, as in `2 active`."""
    is_marked = clause.strip()[:1].isdigit() and word_mark(clause) == "current"
    return list(phases_named(clause, word) if is_marked else phases_within(clause))


def _is_past_or_future(clause: str) -> bool:
    marked = any(word_mark(word) in ("finished", "open") or word in NEXT for word in words_of(clause))
    return marked or has_symbol(clause, "finished")


def distinct_markers(markers: Sequence[PhaseMarker]) -> list[PhaseMarker]:
    """The first of each set of markers that say the same."""
    return sorted({(m.text, m.word): m for m in reversed(markers)}.values(), key=lambda marker: marker.value.line)


def markers_in_force(markers: Sequence[PhaseMarker], drafts: Sequence[PhaseDraft]) -> list[PhaseMarker]:
    """The markers that count. A doubtful one counts only where nothing else picks one of several phases."""
    fitting = _fitting_markers(markers, drafts)
    may_be_doubtful = len(drafts) > 1 and not any(draft.marked("current") for draft in drafts)
    least = min((marker.doubt for marker in fitting if may_be_doubtful), default=MarkerDoubt.NONE)
    return [marker for marker in fitting if marker.doubt == least]


def _fitting_markers(markers: Sequence[PhaseMarker], drafts: Sequence[PhaseDraft]) -> list[PhaseMarker]:
    """The markers that are about these phases. Beside `Phase 1`, a `Current step` is not, unless it names one."""
    words = {draft.word for draft in drafts}
    return first_found(
        markers,
        lambda marker: marker.word in words,
        lambda marker: marker.word == PHASE,
        lambda marker: phases_meant_by(marker.text, drafts, marker.word),
    )


def current_phase(
    drafts: Sequence[PhaseDraft],
    markers: Sequence[PhaseMarker],
    where: Source,
    track: str,
    *,
    needs_marker: bool = True,
) -> CurrentPhase:
    """The one phase that the markers and marks agree on. Raises CannotJudge if they disagree or name none."""
    claims = [_claim(marker, drafts, where.path) for marker in distinct_markers(markers)]
    claims += [CurrentPhase(draft, block.line) for draft in drafts if (block := draft.marked("current"))]
    _refuse_disagreement(claims, where)
    if done := _all_finished(drafts):
        return done
    if claims:
        _refuse_finished(claims[0], where)
        return claims[0]
    if len(drafts) > 1 and needs_marker:
        raise _none_is_current(drafts, where, track)
    return CurrentPhase(drafts[0], drafts[0].line) if len(drafts) == 1 else CurrentPhase()


def _claim(marker: PhaseMarker, drafts: Sequence[PhaseDraft], path: str) -> CurrentPhase:
    """What one marker says. Raises CannotJudge unless that is one phase, or `done`."""
    line = marker.value.line
    named = phases_meant_by(marker.text, drafts, marker.word)
    if says_done(marker.text) and not (named and mark_in(marker.text) != "finished"):
        return CurrentPhase(line=line, done=True)
    if len(named) == 1:
        return CurrentPhase(named[0], line)
    shown = clip(plain(marker.text))
    cause = "names several phases" if named else "names no phase" if says_nothing(shown) else "is not one of the phases"
    fix = f"write `Current phase: ID` with one of: {short_list([*(draft.id for draft in drafts), DONE], 20)}"
    raise CannotJudge(Problem(f'the current phase "{shown}" {cause}', fix, Source(path, line)))


def _refuse_disagreement(claims: list[CurrentPhase], where: Source) -> None:
    if len({id(claim.phase) for claim in claims}) > 1:
        by_line = sorted(claims, key=lambda claim: claim.line)
        said = short_list(f"line {claim.line} says {claim.phase.id if claim.phase else DONE}" for claim in by_line)
        fix = "keep one of them, or run `activemd phase ID`"
        raise CannotJudge(Problem(f"the current phase is not clear: {said}", fix, where._replace(line=claims[0].line)))


def _all_finished(drafts: Sequence[PhaseDraft]) -> CurrentPhase | None:
    lines = [block.line for draft in drafts if (block := draft.marked("finished")) and not draft.marked("current")]
    return CurrentPhase(line=max(lines), done=True) if drafts and len(lines) == len(drafts) else None


def _refuse_finished(claim: CurrentPhase, where: Source) -> None:
    if claim.phase and (block := claim.phase.marked("finished")):
        message = f"this line makes phase {claim.phase.id} current, but line {block.line} says that it is finished"
        fix = "take one of the two back, or run `activemd phase ID`"
        raise CannotJudge(Problem(message, fix, where._replace(line=claim.line)))


def _none_is_current(drafts: Sequence[PhaseDraft], where: Source, track: str) -> CannotJudge:
    first_open = next(draft for draft in drafts if not draft.marked("finished"))
    listed = short_list(f"{draft.id} (line {draft.line})" for draft in drafts)
    message = f"no phase{track and f' of track {track}'} is marked as current; there are {listed}"
    fix = f"add the line `Current phase: {first_open.id}`{track and ' to that track'}"
    return CannotJudge(Problem(message, fix, where._replace(line=drafts[0].line)))
