"""A GOAL.md, and the checklist of one of its phases."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from activemd.policy.contract import Remark
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.goal.config import read_number
from activemd.policy.goal.model import STATUSES, Criterion, Goal, GoalPhase, is_reference
from activemd.policy.reader import values
from activemd.policy.reader import words as w
from activemd.policy.reader.blocks import CODE, Block, Document
from activemd.policy.reader.labels import look_up, plain, says_nothing, tokens
from activemd.policy.reader.markdown import read_document
from activemd.policy.reader.yaml_blocks import read_yaml
from activemd.policy.wording import clip

_SECTIONS = {
    "criteria": "Completion criteria, Abschlusskriterien",
    "evidence": "Evidence required, Evidence, Nachweise",
    "phases": "Master plan",
    "plan": "Plan",
}
_COMPLETE = {"complete", "completed", "done", "finished", "abgeschlossen", "erledigt", "fertig"}
_NAMED = re.compile(r"(?:\d{1,3}[.)] +)?[*_`]{0,3}[Cc](\d{1,4}[a-z]?)\b[*_`]{0,3} ?[:.)—–-]?[*_]{0,3}\s*")
_JOINT = re.compile(r"\s*(?:[,;+]|&&?|and|then|und|<br ?/?>)?\s*")


def read_goal(path: str, data: bytes) -> Goal:
    document = read_document(path, data)
    front = _front(document)

    def text(key: str) -> str:
        return front[key].text if key in front else ""

    def number(key: str, *, whole: bool = True) -> float:
        return (read_number(key, text(key), front[key].source, whole=whole) if key in front else None) or 0

    if text("status").upper() not in STATUSES:
        message = f'"{clip(text("status"), 60)}" is not a status of a goal'
        message = message if "status" in front else "the goal has no `status` in its front matter"
        source = front["status"].source if "status" in front else Source(path, 1)
        raise CannotJudge(Problem(message, f"write one of: {', '.join(STATUSES)}", source))
    return Goal(
        path,
        text("goal_id") or path.split("/")[-2],
        text("title"),
        text("status").upper(),
        int(number("iteration")),
        int(number("max_iterations")) or None,
        number("max_hours", whole=False) or None,
        text("current_phase"),
        "" if _is_blank(text("blocker")) else text("blocker"),
        _criteria(document),
        tuple(_phases(document)),
        tuple(_unticked(document, _below(document, "plan"))),
        {key: remark.source.line for key, remark in front.items()},
    )


def read_steps(path: str, data: bytes) -> tuple[Remark, ...]:
    """The unticked steps of a phase file."""
    document = read_document(path, data)
    return tuple(_unticked(document, _below(document, "plan") or list(document.root.walk())))


def _is_blank(text: str) -> bool:
    return " ".join(tokens(text)) in ("", "none", "null", "n a", "tbd", "todo")


def _front(document: Document) -> dict[str, Remark]:
    """The skill reads front matter line by line, so it writes some that is no YAML: quotes inside a title's quotes."""
    found = None if document.front else re.match(r"---\r?\n(.*?)\n---", document.decoded.text, re.DOTALL)
    last = found[0].count("\n") + 1 if found else 0
    if problems := [problem for problem in document.problems if not problem.source or problem.source.line > last]:
        raise CannotJudge(*problems)
    front = {block.label: Remark(block.text, document.source(block)) for block in document.front}
    for number, line in enumerate(found[1].split("\n") if found else (), 2):
        key, colon, value = line.partition(":")
        source = Source(document.path, number)
        if key in front:
            raise CannotJudge(Problem(f"the key `{clip(key)}` stands twice", "keep one of them", source))
        if colon and re.fullmatch(r"\w+", key):
            try:
                front[key] = Remark(read_yaml(f"{key}: {value}", source)[0].text, source)
            except CannotJudge:
                front[key] = Remark(values.literal(value), source)
    return front


def _below(document: Document, name: str) -> list[Block]:
    """All the blocks of a section."""
    sections = (block for block in document.root.walk() if block.level > 1 and block.kind == "heading")
    found = (each for section in sections if look_up(section.raw, _SECTIONS) == name for each in section.walk())
    return list({(block.line, block.kind): block for block in found}.values())


def _criteria(document: Document) -> tuple[Criterion, ...]:
    items = [block for block in _below(document, "criteria") if block.kind == "item"]
    details = {each.line for item in items if item.checked is not None for each in item.children}
    commands: dict[str, list[Remark]] = {}
    for name, command in _evidence(document):
        commands.setdefault(name, []).append(command)
    found: dict[str, Criterion] = {}
    for item in items:
        named, source = _NAMED.match(item.raw), document.source(item)
        if not named and (item.checked is None or item.line in details):
            continue
        name = f"C{named[1] if named else len(found) + 1}"
        if name in found:
            message = f"the criterion {name} already stands on line {found[name].source.line}"
            raise CannotJudge(Problem(message, "give each criterion its own number", source))
        text = " ".join(item.raw[named.end() if named else 0 :].split()).strip("* ")
        found[name] = Criterion(name, text, bool(item.checked), source, tuple(commands.get(name, ())))
    return tuple(found.values())


def _rows(document: Document, section: str, *columns: tuple[str, ...]) -> Iterator[tuple[list[str], Source]]:
    """The wanted cells of each row. A column is found by a word in its header, else by its place."""
    for table in (block for block in _below(document, section) if block.kind == "table"):
        headers = [set(tokens(header)) for header in table.cells]
        places = [next((n for n, h in enumerate(headers) if h & set(c)), usual) for usual, c in enumerate(columns)]
        for row in table.children:
            yield [row.cells[place] if place < len(row.cells) else "" for place in places], document.source(row)


def _evidence(document: Document) -> Iterator[tuple[str, Remark]]:
    for (names, cell), source in _rows(document, "evidence", ("criterion", "kriterium"), ("command", "befehl")):
        for name in _criterion_ids(plain(names)):
            yield from ((name, Remark(command, source)) for command in _commands(cell))


def _criterion_ids(text: str) -> Iterator[str]:
    """`C1`, `2`, `C1, C3` or `C1–C3`, before any description."""
    for piece in re.split(r"\s*(?:[,/+&]|\band\b)\s*", text[:500]):
        found = re.match(r"[Cc]?(\d{1,4})([a-z]?)\b(?: ?(?:[–—-]|\.\.\.?|…) ?[Cc]?(\d{1,3})$)?", piece)
        if not found:
            return
        yield from (f"C{number}{found[2]}" for number in range(int(found[1]), int(found[3] or found[1]) + 1))
        if found.end() < len(piece):
            return


def _commands(cell: str) -> list[str]:
    """Code spans that follow one another. In "`make` prints `0 errors`" only the first is a command."""
    found: list[str] = []
    done = 0
    for code in CODE.finditer(cell):
        lead = cell[done : code.start()]
        if not (_JOINT.fullmatch(lead) if found else tokens(lead) in ([], ["run"], ["command"])):
            break
        found += values.spans(code[0])
        done = code.end()
    first = "".join(cell.split()[:1])
    is_bare = "`" not in cell and (first in w.COMMANDS or first.startswith("./") or is_reference(cell))
    return [cell] if is_bare else [command for command in found if command]


def _phases(document: Document) -> Iterator[GoalPhase]:
    for (number, name, status), source in _rows(document, "phases", ("phase",), ("name",), ("status",)):
        said = tokens(status)
        if says_nothing(number) and (says_nothing(name) or name.startswith("_")):
            continue
        complete = said[0] in _COMPLETE if said else any(sign in status for sign in w.SYMBOLS["finished"])
        yield GoalPhase(re.sub(r"(?i)^phase[ -]*", "", plain(number)), plain(name), complete, source)


def _unticked(document: Document, blocks: Sequence[Block]) -> Iterator[Remark]:
    return (Remark(" ".join(block.raw.split()), document.source(block)) for block in blocks if block.checked is False)
