"""The steps of a plan: which ones a block opens, and which ones `--phase` means."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.text.plain import plain
from activemd.policy.reader.text.references import canonical_id, phases_at_start
from activemd.policy.wording import clip, short_list

# `2.`, `2.1`, or `T012` as Spec Kit counts, and then its tags: `[P] [US1]`.
_START = re.compile(
    r"(?:[*_]*(\d{1,3}(?:\.\d{1,3})*[a-z]?|[A-Z]{1,2}-?\d{1,4}[a-z]?)[*_]*[.):]?[*_]*(?: +|$))?"
    r"((?:\[[\w ?-]{1,12}\](?!\() *)*)"
)
# A step under a word that the reader does not know, as in `Tarea 2: …`.
_OTHER_WORD = r"([^\W\d]+) (\d{1,3}(?:\.\d{1,3})*)(?:[:.](?!\d)| [—–-]|$)"
# What is added to the depth of a step whose heading may be that of a mere chapter, and of a table's row.
_UNKNOWN_WORD, _NUMBERED_HEADING, _ROW = 50, 100, 200


class PlanStep(NamedTuple):
    """A step as the plan names it. Of several with one id, that of the lowest `rank` is meant."""

    word: str
    id: str
    rank: int

    @property
    def is_certain(self) -> bool:
        """Whether the plan calls it a task, a phase or the like."""
        return bool(self.word) and self.rank < _UNKNOWN_WORD


def steps_opened_by(block: Block, depth: int) -> tuple[PlanStep, ...]:
    if block.kind == "key":
        return tuple(PlanStep("", each.text, depth) for each in block.children if each.label == "id")
    if block.kind == "row":
        return tuple(PlanStep(each.word, each.id, _ROW) for cell in block.cells[:1] for each in phases_at_start(cell))
    is_heading = block.kind == "heading"
    found = [PlanStep(each.word, each.id, depth) for each in phases_at_start(block.raw) if each.word]
    if is_heading and not found and (other := re.match(_OTHER_WORD, plain(block.raw))):
        found.append(PlanStep(other[1].casefold(), other[2], depth + _UNKNOWN_WORD))
    if (is_heading or block.checked is not None) and (start := _START.match(block.raw)):
        ids = filter(None, [start[1], *re.findall(r"\[(\w+\d)\]", start[2])])
        found += [PlanStep("", each, depth + _NUMBERED_HEADING * is_heading) for each in ids]
    return tuple(found)


def without_id(text: str) -> str:
    """The text of a heading or a check box, without its number and tags."""
    return _START.sub("", text, count=1)


def steps_named(all_steps: Iterable[PlanStep], typed: str, source: Source) -> set[PlanStep]:
    """The steps that are meant: `2` is Task 2 and not the Step 2 of each task, and it includes `2.1`."""
    steps = list(dict.fromkeys(all_steps))
    word, wanted = next(((each.word, each.id) for each in phases_at_start(typed) if each.word), ("", typed.strip()))
    found = [each for each in steps if canonical_id(each.id) == canonical_id(wanted) and word in ("", each.word)]
    if not found:
        raise CannotJudge(Problem(f"the plan has no step {clip(typed)}", _choices(steps), source))
    best = min(found, key=lambda each: each.rank)
    return {each for each in steps if _is_part_of(each, best)}


def _is_part_of(step: PlanStep, whole: PlanStep) -> bool:
    """Whether the step is that one, perhaps in a summary or in another file, or is numbered below it."""
    if step.id.startswith(f"{whole.id}."):
        return step.word in ("", whole.word)
    return (step.word, step.id) == (whole.word, whole.id) and (bool(whole.word) or step.rank == whole.rank)


def _choices(steps: Sequence[PlanStep]) -> str:
    top = min((each.rank for each in steps), default=0)
    known = short_list(dict.fromkeys(each.id for each in steps if each.rank == top), 20)
    return f"name one of {known}, or leave out --phase" if steps else "leave out --phase"
