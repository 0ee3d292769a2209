"""Reads a SESSION_CHECKPOINT.md, whether it is a table, label lines, headings or front matter."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from activemd.policy.checkpoint import Checkpoint, Timestamp
from activemd.policy.contract import SourceText
from activemd.policy.errors import Problem
from activemd.policy.reader.fields.dates import read_stamp
from activemd.policy.reader.markdown.blocks import Block, Document, Level
from activemd.policy.reader.markdown.document import read_document
from activemd.policy.reader.markdown.tables import table_fields
from activemd.policy.reader.text.labels import meaning
from activemd.policy.reader.text.lookup import look_up
from activemd.policy.reader.text.marks import says_not_in_force
from activemd.policy.reader.text.plain import (
    is_not_applicable,
    is_struck,
    one_line,
    parts,
    plain,
    says_nothing,
    unstruck,
    words_of,
)
from activemd.policy.reader.text.values import code_spans, literal_value, uncommented
from activemd.policy.wording import clip
from activemd.policy.words.checkpoint import (
    AFTER_DATE_LABEL,
    FINISHED,
    LOOSE_LABELS,
    NO_BRANCH,
    USUAL_BRANCHES,
    UTC,
    VAGUE,
    WAITING,
)
from activemd.policy.words.labels import CHECKPOINT_FIELDS
from activemd.policy.words.phases import NEXT

_DATE_FIX = "write it as 2026-10-18 14:00, or run `activemd checkpoint`"
_LANGUAGES_WITH_FIELDS = ("yaml", "yml", "text", "txt", "")


def read_checkpoint(path: str, data: bytes) -> Checkpoint:
    """A checkpoint's fields, with faults in `problems`. Raises CannotJudge for a binary file or one past a limit."""
    document = read_document(path, data)
    blocks = field_blocks(document)
    texts = {name: SourceText(field_text(block), document.source(block)) for name, block in blocks.items()}
    found = {name: remark for name, remark in texts.items() if not _is_empty(remark.text)}
    problems = list(document.problems)
    updated = None
    if "updated" in found:
        updated = _stamp(found["updated"], UTC in words_of(blocks["updated"].label), problems, stated=True)
    elif title := dated_title(document):
        updated = _stamp(SourceText(title.raw, document.source(title)), False, problems, stated=False)
    branch = _branch(found["branch"].text) if "branch" in found else None
    action = found["next_action"].text[:500] if "next_action" in found else ""
    return _with_action_read(Checkpoint(path, found, updated, branch, tuple(problems)), action)


def _with_action_read(checkpoint: Checkpoint, action: str) -> Checkpoint:
    """Note whether the next action waits for a person, says that nothing is left, or is vague."""
    clauses = [" ".join(words_of(each)) for each in parts(re.sub(r"\.\s", ";", action))]
    goes_on = any(NEXT.intersection(clause.split()) for clause in clauses[1:])
    return checkpoint._replace(
        waiting=any(re.search(WAITING, clause) for clause in clauses[:2]),
        finished=bool(clauses and re.search(FINISHED, clauses[0])) and not goes_on,
        vague=bool(re.search(VAGUE, " ".join(words_of(action)))),
    )


def field_blocks(document: Document) -> dict[str, Block]:
    """The block that states each field: one with a value, under the most specific label, and of those the first."""
    best: dict[str, tuple[tuple[bool, bool, bool], Block]] = {}
    for name, block, nested in labelled_fields(document):
        loose = bool(look_up(block.label, LOOSE_LABELS))
        rank = (_is_empty(field_text(block)), loose, nested)
        if name == "updated" and loose and not re.search(r"\d", field_text(block)):
            continue
        if name not in best or rank < best[name][0]:
            best[name] = (rank, block)
    return {name: block for name, (_, block) in best.items()}


def labelled_fields(document: Document) -> Iterator[tuple[str, Block, bool]]:
    """Every block whose label names a field, and whether it stands inside the text of another."""
    yield from _labelled([*document.front, *document.root.children], nested=False)


def _labelled(blocks: Sequence[Block], *, nested: bool) -> Iterator[tuple[str, Block, bool]]:
    for block in map(_with_date_label, _newest_first(blocks)):
        if block.kind == "table":
            yield from _labelled(list(table_fields(block)), nested=nested)
        elif block.kind == "fence":
            yield from _labelled(_lines_of(block), nested=True)
        elif not is_struck(block.raw) and (name := look_up(block.label, CHECKPOINT_FIELDS)):
            yield name, block, nested
            for inner_name, inner, is_inside in _labelled(block.children, nested=nested):
                yield inner_name, inner, is_inside or inner.kind != "heading"
        elif _may_hold_fields(block):
            yield from _labelled(block.children, nested=nested)


def _lines_of(fence: Block) -> list[Block]:
    from activemd.policy.reader.markdown.fences import fence_lines

    return fence_lines(fence) if fence.language in _LANGUAGES_WITH_FIELDS else []


def _may_hold_fields(block: Block) -> bool:
    """Whether the block has children, and is no log or archive."""
    if not block.children:
        return False
    is_log = meaning(block.label).role in ("status_log", "decision_log")
    return block.level == Level.TITLE or not (is_log or says_not_in_force(block.label))


def _newest_first(blocks: Sequence[Block]) -> Sequence[Block]:
    """The blocks, with their dated headings reversed if the file grows at its end."""
    dated = list(filter(_is_dated_heading, blocks))
    if len(dated) < 2 or not _is_older(dated[0], dated[-1]):
        return blocks
    lines = {block.line for block in dated}
    return [dated.pop() if block.line in lines else block for block in blocks]


def _is_dated_heading(block: Block) -> bool:
    return block.kind == "heading" and bool(re.search(r"\d{4}", block.raw))


def _is_older(heading: Block, other: Block) -> bool:
    try:
        first, last = read_stamp(heading.raw), read_stamp(other.raw)
    except ValueError:
        return False
    return bool(first and last and first.time.replace(tzinfo=None) < last.time.replace(tzinfo=None))


def _with_date_label(block: Block) -> Block:
    """Split a line such as `Last updated 2026-10-18`, which has no colon, into its label and its value."""
    found = re.match(r"([*_]{0,2})([^\W\d_][^\W\d]*(?: [^\W\d]+){0,2}) (?=\d)", block.raw)
    if not found or block.kind != "line" or block.end > block.line or look_up(block.label, CHECKPOINT_FIELDS):
        return block
    label = found[2]
    for word in AFTER_DATE_LABEL:
        label = label.removesuffix(f" {word}")
    if look_up(label, CHECKPOINT_FIELDS) != "updated" or block.text not in ("", block.raw):
        return block
    text, start = block.raw[found.end() :].removesuffix(found[1]), block.stop - len(block.raw) + found.end()
    return block._replace(label=label, text=text, start=start, stop=start + len(text))


def dated_title(document: Document) -> Block | None:
    """The first heading, or the newest of several dated ones, if it holds a year."""
    title = next((block for block in _newest_first(document.root.children) if block.kind == "heading"), None)
    return title if title and _is_dated_heading(title) else None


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
    below = [each for child in value_blocks(block) for each in child.walk() if not each.checked]
    own = literal_value(block.text) if block.literal and block.text[:1] in "\"'" else block.text
    text = " ".join([own, *(each.raw for each in below)])
    return one_line(re.sub(r"<br ?/?>", " ", unstruck(text)))


def _is_empty(text: str) -> bool:
    """Whether a value is a dash, `n/a` or a template's placeholder. `None` is an answer."""
    return (
        not any(map(str.isalnum, text))
        or is_not_applicable(words_of(text[:20]))
        or bool(re.fullmatch(r"`?(?:<[^<>]*>|\[[^\[\]]*\]|YYYY-MM-DD.*)`?", text))
    )


def _stamp(remark: SourceText, utc: bool, problems: list[Problem], *, stated: bool) -> Timestamp | None:
    """The date in the text. Its lack is a problem only where it is `stated` as the date, and not in a title."""
    try:
        found = read_stamp(remark.text, utc=utc)
        cause = "" if found or not stated else "holds no date"
    except ValueError as error:
        found, cause = None, str(error)
    if cause:
        problems.append(
            Problem(f'the checkpoint\'s date "{clip(plain(remark.text))}" {cause}', _DATE_FIX, remark.source)
        )
    return found


def _branch(text: str) -> str | None:
    """The bare name of the branch, or None if the value is a sentence or names none."""
    link = re.match(r"\[([^\]]+)\]\(", text)
    text = uncommented(link[1] if link else text)
    first, *rest = code_spans(text)[:1] or text.strip("*").split() or [""]
    name = first.rstrip(",;:").strip("*\"'").replace("\\_", "_").removeprefix("refs/heads/")
    return name if _is_branch_name(name) and not says_nothing(text) and not _starts_a_sentence(first, rest) else None


def _is_branch_name(name: str) -> bool:
    return bool(name) and name.casefold() not in NO_BRANCH and not re.search(r"[\s<>()]", name)


def _starts_a_sentence(first: str, rest: list[str]) -> bool:
    return bool(rest) and rest[0][0].isalpha() and first.isalpha() and first not in USUAL_BRANCHES
