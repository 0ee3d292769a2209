"""Reads a GOAL.md, and the checklist of one of its phases."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from activemd.policy.contract import SourceText
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.goal.config import read_number
from activemd.policy.goal.model import STATUSES, Criterion, Goal, GoalPhase, is_reference
from activemd.policy.reader.markdown.blocks import Block, Document, Level
from activemd.policy.reader.markdown.document import read_document
from activemd.policy.reader.markdown.yaml_keys import read_yaml
from activemd.policy.reader.text import values
from activemd.policy.reader.text.lookup import look_up
from activemd.policy.reader.text.plain import CODE, plain, says_nothing, words_of
from activemd.policy.wording import clip
from activemd.policy.words import entries as w
from activemd.policy.words import goal as goal_words
from activemd.policy.words import phases

_CRITERION_ID = re.compile(r"(?:\d{1,3}[.)] +)?[*_`]{0,3}[Cc](\d{1,4}[a-z]?)\b[*_`]{0,3} ?[:.)—–-]?[*_]{0,3}\s*")
_BETWEEN_COMMANDS = re.compile(rf"\s*(?:[,;+]|&&?|{goal_words.BETWEEN_COMMANDS}|<br ?/?>)?\s*")


def read_goal(path: str, data: bytes) -> Goal:
    """Read a GOAL.md. Raises CannotJudge if it has no known status, a bad number or a criterion twice."""
    document = read_document(path, data)
    front = _front_matter(document)

    def text(key: str) -> str:
        return front[key].text if key in front else ""

    def number(key: str, *, whole: bool = True) -> float:
        return (read_number(key, text(key), front[key].source, whole=whole) if key in front else None) or 0

    status = _status(path, front.get("status"))
    return Goal(
        path=path,
        id=text("goal_id") or path.split("/")[-2],
        title=text("title"),
        status=status,
        iteration=int(number("iteration")),
        max_iterations=int(number("max_iterations")) or None,
        max_hours=number("max_hours", whole=False) or None,
        current_phase=text("current_phase"),
        blocker="" if " ".join(words_of(text("blocker"))) in goal_words.NO_BLOCKER else text("blocker"),
        criteria=_criteria(document),
        phases=tuple(_phases(document)),
        steps=tuple(_unticked(document, _section_blocks(document, "plan"))),
        lines={key: remark.source.line for key, remark in front.items()},
    )


def read_steps(path: str, data: bytes) -> tuple[SourceText, ...]:
    """The unticked steps of a phase file."""
    document = read_document(path, data)
    return tuple(_unticked(document, _section_blocks(document, "plan") or list(document.root.walk())))


def _status(path: str, written: SourceText | None) -> str:
    fix = f"write one of: {', '.join(STATUSES)}"
    if written is None:
        raise CannotJudge(Problem("the goal has no `status` in its front matter", fix, Source(path, 1)))
    if written.text.upper() not in STATUSES:
        raise CannotJudge(Problem(f'"{clip(written.text, 60)}" is not a status of a goal', fix, written.source))
    return written.text.upper()


def _front_matter(document: Document) -> dict[str, SourceText]:
    """The keys of the front matter.

    The skill reads it line by line, so it writes some that is no YAML, such as quotes inside a title's quotes. That
    is read line by line here too, and its YAML errors do not count.
    """
    loose = None if document.front else re.match(r"---\r?\n(.*?)\n---", document.decoded.text, re.DOTALL)
    _raise_problems_below(document, loose[0].count("\n") + 1 if loose else 0)
    if loose:
        return _read_line_by_line(document.path, loose[1])
    return {block.label: SourceText(block.text, document.source(block)) for block in document.front}


def _raise_problems_below(document: Document, line: int) -> None:
    if problems := [problem for problem in document.problems if not problem.source or problem.source.line > line]:
        raise CannotJudge(*problems)


def _read_line_by_line(path: str, text: str) -> dict[str, SourceText]:
    front: dict[str, SourceText] = {}
    for number, line in enumerate(text.split("\n"), 2):
        key, colon, value = line.partition(":")
        source = Source(path, number)
        if key in front:
            raise CannotJudge(Problem(f"the key `{clip(key)}` stands twice", "keep one of them", source))
        if colon and re.fullmatch(r"\w+", key):
            try:
                front[key] = SourceText(read_yaml(f"{key}: {value}", source)[0].text, source)
            except CannotJudge:
                front[key] = SourceText(values.literal_value(value), source)
    return front


def _section_blocks(document: Document, name: str) -> list[Block]:
    """All the blocks of a section."""
    sections = (block for block in document.root.walk() if block.level > Level.TITLE and block.kind == "heading")
    found = (
        each for section in sections if look_up(section.raw, goal_words.SECTIONS) == name for each in section.walk()
    )
    return list({(block.line, block.kind): block for block in found}.values())


def _criteria(document: Document) -> tuple[Criterion, ...]:
    commands: dict[str, list[SourceText]] = {}
    for name, command in _evidence(document):
        commands.setdefault(name, []).append(command)
    found: dict[str, Criterion] = {}
    for item in _criterion_items(document):
        named, source = _CRITERION_ID.match(item.raw), document.source(item)
        name, text = (f"C{named[1]}", item.raw[named.end() :]) if named else (f"C{len(found) + 1}", item.raw)
        if name in found:
            message = f"the criterion {name} already stands on line {found[name].source.line}"
            raise CannotJudge(Problem(message, "give each criterion its own number", source))
        text = " ".join(text.split()).strip("* ")
        found[name] = Criterion(name, text, bool(item.checked), source, tuple(commands.get(name, ())))
    return tuple(found.values())


def _criterion_items(document: Document) -> Iterator[Block]:
    """The list items that start with an id such as `C1`, or have a box and are not nested in another box."""
    items = [block for block in _section_blocks(document, "criteria") if block.kind == "item"]
    nested = {child.line for item in items if item.checked is not None for child in item.children}
    for item in items:
        if _CRITERION_ID.match(item.raw) or (item.checked is not None and item.line not in nested):
            yield item


def _rows(document: Document, section: str, columns: Sequence[tuple[str, ...]]) -> Iterator[tuple[list[str], Source]]:
    """The cells of these columns in each row of a section's tables."""
    for table in (block for block in _section_blocks(document, section) if block.kind == "table"):
        places = [_column_of(table, names, usual) for usual, names in enumerate(columns)]
        for row in table.children:
            yield [row.cells[place] if place < len(row.cells) else "" for place in places], document.source(row)


def _column_of(table: Block, names: tuple[str, ...], default: int) -> int:
    return next((at for at, header in enumerate(table.cells) if set(words_of(header)) & set(names)), default)


def _evidence(document: Document) -> Iterator[tuple[str, SourceText]]:
    """Each criterion's id with one of its commands, from the table under Evidence Required."""
    for (names, cell), source in _rows(document, "evidence", goal_words.EVIDENCE_COLUMNS):
        for name in _criterion_ids(plain(names)):
            yield from ((name, SourceText(command, source)) for command in _commands(cell))


def _criterion_ids(text: str) -> Iterator[str]:
    """The ids in `C1`, `2`, `C1, C3` or `C1–C3`, up to any description."""
    for piece in re.split(rf"\s*(?:[,/+&]|\b(?:{goal_words.BETWEEN_CRITERIA})\b)\s*", text[:500]):
        found = re.match(r"[Cc]?(\d{1,4})([a-z]?)\b(?: ?(?:[–—-]|\.\.\.?|…) ?[Cc]?(\d{1,3})$)?", piece)
        if not found:
            return
        yield from (f"C{number}{found[2]}" for number in range(int(found[1]), int(found[3] or found[1]) + 1))
        if found.end() < len(piece):
            return


def _commands(cell: str) -> list[str]:
    """The commands of a cell: its leading code spans. In "`make` prints `0 errors`" only the first is one."""
    found: list[str] = []
    done = 0
    for code in CODE.finditer(cell):
        lead = cell[done : code.start()]
        if not (_BETWEEN_COMMANDS.fullmatch(lead) if found else " ".join(words_of(lead)) in goal_words.BEFORE_COMMAND):
            break
        found += values.code_spans(code[0])
        done = code.end()
    first = "".join(cell.split()[:1])
    is_bare = "`" not in cell and (first in w.COMMANDS or first.startswith("./") or is_reference(cell))
    return [cell] if is_bare else [command for command in found if command]


def _phases(document: Document) -> Iterator[GoalPhase]:
    for (number, name, status), source in _rows(document, "phases", goal_words.PHASE_COLUMNS):
        status_words = words_of(status)
        if says_nothing(number) and (says_nothing(name) or name.startswith("_")):
            continue
        complete = (
            status_words[0] in goal_words.COMPLETE
            if status_words
            else any(sign in status for sign in phases.SYMBOLS["finished"])
        )
        phase_id = re.sub(rf"(?i)^(?:{goal_words.BEFORE_PHASE_ID})[ -]*", "", plain(number))
        yield GoalPhase(phase_id, plain(name), complete, source)


def _unticked(document: Document, blocks: Sequence[Block]) -> Iterator[SourceText]:
    return (
        SourceText(" ".join(block.raw.split()), document.source(block)) for block in blocks if block.checked is False
    )
