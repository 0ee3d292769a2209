"""Reads a SESSION_CHECKPOINT.md, whether it is a table, label lines, headings or front matter."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from activemd.policy.checkpoint import Checkpoint, Timestamp
from activemd.policy.contract import SourceText
from activemd.policy.errors import Problem
from activemd.policy.reader.fields.dates import date_span, read_stamp
from activemd.policy.reader.markdown.blocks import Block, Document, Level, open_text
from activemd.policy.reader.markdown.document import read_document
from activemd.policy.reader.markdown.tables import table_fields
from activemd.policy.reader.text.labels import meaning
from activemd.policy.reader.text.lookup import is_one_of, look_up
from activemd.policy.reader.text.marks import says_not_in_force
from activemd.policy.reader.text.plain import (
    STRUCK,
    is_not_applicable,
    is_struck,
    one_line,
    parts,
    plain,
    says_nothing,
    unnumbered,
    with_code_hidden,
    words_of,
)
from activemd.policy.reader.text.values import code_spans, literal_value, uncommented
from activemd.policy.wording import clip
from activemd.policy.words.checkpoint import (
    AFTER_DATE_LABEL,
    FINISHED,
    LAST_RESORT_LABELS,
    LAST_RESORT_WORDS,
    LOOSE_LABELS,
    MAY_WAIT,
    NO_BRANCH,
    USUAL_BRANCHES,
    UTC,
    VAGUE,
    WAITING,
    WEEKDAY,
)
from activemd.policy.words.labels import CHECKPOINT_FIELDS, LAST_SESSION_LABELS
from activemd.policy.words.phases import NEXT

_DATE_FIX = "write it as 2026-10-18 14:00, or run `activemd checkpoint`"
_LANGUAGES_WITH_FIELDS = ("yaml", "yml", "text", "txt", "")
LAST_RESORT = 2
_MONTH_FIRST = r"[^\W\d_]{3,9}\.? \d\d?[a-z]{0,2},? \d{4}"
# A label at the start of a line or after punctuation, up to its value.
_LABEL_IN_LINE = (
    r"(?:^|(?<=[·•|(—–;,.\n])|(?<= -))[^\w\n]{0,6}_{0,2}(?P<label>[^\W\d_]+(?:[ _][^\W\d_]+){0,3}?)"
    rf"(?: (?:{AFTER_DATE_LABEL}))?[*_]{{0,2}}(?::[*_]{{0,2}} *| [(—–-]? ?(?=(?:{WEEKDAY})?(?:\d|{_MONTH_FIRST})))"
)


def read_checkpoint(path: str, data: bytes) -> Checkpoint:
    """A checkpoint's fields, with faults in `problems`. Raises CannotJudge for a binary file or one past a limit."""
    document = read_document(path, data)
    blocks = {name: block for name, block in field_blocks(document).items() if not _is_empty(field_text(block))}
    found = {name: SourceText(field_text(block), document.source(block)) for name, block in blocks.items()}
    updated, problems = _updated(document, blocks.get("updated"))
    branch = _branch(found["branch"].text) if "branch" in found else None
    action = found["next_action"].text[:500] if "next_action" in found else ""
    return _with_action_read(Checkpoint(path, found, updated, branch, (*document.problems, *problems)), action)


def _with_action_read(checkpoint: Checkpoint, action: str) -> Checkpoint:
    """Note whether the next action waits for a person, says that nothing is left, or is vague."""
    clauses = [" ".join(words_of(each)) for each in parts(re.sub(r"\.\s", ";", action))]
    goes_on = any(NEXT.intersection(clause.split()) for clause in clauses[1:])
    return checkpoint._replace(
        waiting=any(re.search(WAITING, clause) for clause in clauses[:2] if re.search(MAY_WAIT, clause)),
        finished=bool(clauses and re.search(FINISHED, clauses[0])) and not goes_on,
        vague=bool(re.search(VAGUE, " ".join(words_of(action)))),
    )


def field_blocks(document: Document) -> dict[str, Block]:
    """The block that states each field: one with a value, under the most specific label, and of those the first.

    Of dates under equal labels it is the newest: in the first section, or anywhere if the labels are a last resort.
    """
    best: dict[str, tuple[tuple[float, ...], Block]] = {}
    sections: dict[int, int] = {}
    for name, block, place in labelled_fields(document):
        text, vagueness = field_text(block)[:500], place if place == LAST_RESORT else field_of(block.label)[1]
        rank: tuple[float, ...] = (_is_empty(text), vagueness, place)
        if name == "updated":
            if not _may_be_the_date(document, text, vagueness):
                continue
            heading = document.decoded.text.rfind("\n#", 0, block.start)
            section = 0 if vagueness == LAST_RESORT else sections.setdefault(heading, len(sections))
            rank = (_is_empty(text), not date_span(text), vagueness, place, section, -_seconds(text))
        best[name] = min(best.get(name, (rank, block)), (rank, block), key=lambda each: each[0])
    return {name: block for name, (_, block) in best.items()}


def _may_be_the_date(document: Document, text: str, vagueness: int) -> bool:
    """Whether a label's text is meant as the date. The vaguer the label, the more it must look like one."""
    if vagueness == LAST_RESORT:
        return bool(date_span(text)) and not dated_title(document)
    return not vagueness or bool(re.search(r"\d", text))


@lru_cache(maxsize=256)
def field_of(label: str) -> tuple[str, int]:
    """The field that a label names, if any, and how vague it is: `Updated` 0, `Date` 1, `Last activity` 2."""
    name = look_up(label, CHECKPOINT_FIELDS)
    said = words_of(re.sub(r"\(.*| [—–-] .*", "", unnumbered(label[:100])))
    if name in ("", "in_progress") and not LAST_RESORT_WORDS.isdisjoint(said):
        for field, pattern in LAST_RESORT_LABELS.items():
            if re.fullmatch(pattern, " ".join(said)):
                return field, LAST_RESORT
    return name, LAST_RESORT if is_one_of(" ".join(said), LAST_SESSION_LABELS) else bool(look_up(label, LOOSE_LABELS))


def labelled_fields(document: Document) -> Iterator[tuple[str, Block, int]]:
    """Every block whose label names a field, and where it stands: 1 in the text of another, 2 in mid-line, else 0."""
    yield from _labelled(document, [*document.front, *document.root.children], nested=False)


def _labelled(document: Document, blocks: Sequence[Block], *, nested: bool) -> Iterator[tuple[str, Block, int]]:
    for block in _newest_first(blocks):
        name = "" if is_struck(block.raw) else field_of(block.label)[0]
        if block.kind == "table":
            yield from _labelled(document, list(table_fields(block)), nested=nested)
        elif block.kind == "fence":
            yield from _labelled(document, _lines_of(block), nested=True)
        elif name:
            yield name, block, nested
            yield from () if block.text else _fields_in_line(document, block)
            for child in _newest_first(block.children):
                yield from _labelled(document, [child], nested=nested or child.kind != "heading")
        elif _may_hold_fields(block):
            yield from _fields_in_line(document, block)
            yield from _labelled(document, block.children, nested=nested)


def _fields_in_line(document: Document, block: Block) -> Iterator[tuple[str, Block, int]]:
    """The dates and next actions whose label is not the block's own: it stands in mid-line, or has no colon."""
    shown = with_code_hidden(STRUCK.sub(lambda old: "x" * len(old[0]), block.raw[:2000]))
    for found in re.finditer(_LABEL_IN_LINE, shown) if re.search(r"[:\d]", shown) else ():
        name = field_of(found["label"])[0]
        if name == "updated" or (name == "next_action" and ":" in found[0]):
            text = re.split(r"\n|\s[·•|]\s|[*_]*\s*$", block.raw[found.end() :])[0]
            start = document.decoded.text.find(found[0] + text, document.offsets[block.line - 1]) + len(found[0])
            field = block._replace(label=found["label"], text=text, start=start, stop=start + len(text), children=[])
            yield name, field, LAST_RESORT * bool(found.start() or block.kind != "line")


def _lines_of(fence: Block) -> list[Block]:
    from activemd.policy.reader.markdown.fences import fence_lines

    return fence_lines(fence) if fence.language in _LANGUAGES_WITH_FIELDS else []


def _may_hold_fields(block: Block) -> bool:
    """Whether the block is no log or archive."""
    is_log = meaning(block.label).role in ("status_log", "decision_log")
    return block.level == Level.TITLE or not (is_log or says_not_in_force(block.label))


def _newest_first(blocks: Sequence[Block]) -> Sequence[Block]:
    """The blocks, with their dated headings reversed if the file grows at its end."""
    dated = list(filter(_is_dated_heading, blocks))
    if len(dated) < 2 or not 0 < _seconds(dated[0].raw) < _seconds(dated[-1].raw):
        return blocks
    lines = {block.line for block in dated}
    return [dated.pop() if block.line in lines else block for block in blocks]


def _is_dated_heading(block: Block) -> bool:
    return block.kind == "heading" and bool(re.search(r"\d{4}", block.raw))


def _seconds(text: str) -> float:
    """The first date in the text as a number to sort by. It is 0 if there is none that can be trusted."""
    try:
        return stamp.time.timestamp() if (stamp := read_stamp(text)) else 0
    except (ValueError, OSError):
        return 0


def dated_title(document: Document) -> Block | None:
    """The first heading, or the newest of several dated ones, if it holds a date."""
    title = next((block for block in _newest_first(document.root.children) if block.kind == "heading"), None)
    return title if title and _is_dated_heading(title) and date_span(title.raw) else None


def value_blocks(block: Block) -> list[Block]:
    """What stands below a label and belongs to its value."""
    if block.text:
        return []
    found: list[Block] = []
    for child in block.children:
        if look_up(child.label, CHECKPOINT_FIELDS) and (found or child.kind == "heading"):
            break
        found.append(child)
    return found


def field_text(block: Block) -> str:
    """A field's value on one line, without what is ticked or struck out."""
    own = literal_value(block.text) if block.literal and block.text[:1] in "\"'" else block.text
    return one_line(re.sub(r"<br ?/?>", " ", open_text(own, value_blocks(block))))


def _is_empty(text: str) -> bool:
    """Whether a value is a dash, `n/a` or a template's placeholder. `None` is an answer."""
    is_blank = re.fullmatch(r"[\W_]*|`?(?:<[^<>]*>|\[[^\[\]]*\]|YYYY-MM-DD.*)`?", text)
    return bool(is_blank) or is_not_applicable(words_of(text[:20]))


def _updated(document: Document, field: Block | None) -> tuple[Timestamp | None, list[Problem]]:
    """The date in the field, or else in the title, and why it cannot be read."""
    if not (field and date_span(field_text(field)[:500])) and (title := dated_title(document)):
        field = title._replace(label="", text=title.raw)
    if not field:
        return None, []
    try:
        if found := read_stamp(field_text(field), utc=UTC in words_of(field.label)):
            return found, []
        cause = "holds no date"
    except ValueError as error:
        cause = str(error)
    message = f'the checkpoint\'s date "{clip(plain(field_text(field)))}" {cause}'
    return None, [Problem(message, _DATE_FIX, document.source(field))]


def _branch(text: str) -> str | None:
    """The bare name of the branch, or None if the value is a sentence or names none."""
    link = re.match(r"\[([^\]]+)\]\(", text)
    text = uncommented(link[1] if link else text)
    first, *rest = code_spans(text)[:1] or text.strip("*").split() or [""]
    name = first.rstrip(",;:").strip("*\"'").replace("\\_", "_").removeprefix("refs/heads/")
    return name if _is_branch_name(name) and not says_nothing(text) and not _starts_a_sentence(first, rest) else None


def _is_branch_name(name: str) -> bool:
    return name.casefold() not in NO_BRANCH and bool(re.fullmatch(r"[^\s<>()]+", name))


def _starts_a_sentence(first: str, rest: list[str]) -> bool:
    return bool(rest) and rest[0][0].isalpha() and first.isalpha() and first not in USUAL_BRANCHES
