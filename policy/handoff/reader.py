"""A handoff file: its leading fields, and what its sections say."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from activemd.policy.contract import Remark
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.handoff.design import design_files, design_text
from activemd.policy.handoff.model import STAGES, Handoff
from activemd.policy.reader import values
from activemd.policy.reader.blocks import Block, Document
from activemd.policy.reader.labels import STRUCK, look_up, parts, plain, says_nothing, tokens
from activemd.policy.reader.logs import read_log
from activemd.policy.reader.markdown import read_document
from activemd.policy.reader.tables import fields
from activemd.policy.wording import clip

_FIELDS = {
    "id": "ID, Handoff ID",
    "status": "Status",
    "owner": "Owner now, Owner, Current owner, Aktueller Owner, Zuständig",
    "next_owner": "Next owner, Nächster Owner",
    "branch": "Branch, Zweig",
}
_SECTIONS = {
    "design": "Design, Entwurf",
    "review": "Review, Reviews, Design review, Implementation review, Impl review, Code review, Prüfung",
    "verification": "Verification, Verifikation, Verifizierung",
    "decisions": "Decision log, Decisions, Entscheidungslog, Entscheidungsprotokoll",
    "prose": "Goal, Non-goals, Implementation notes, Ziel, Nicht-Ziele",
}
_PARTS = {
    "blocking": "Blocking, Blocker, Blockers, Blocking issues, Blocking findings, Blocking points, Blockierend",
    "other": "Non-blocking, Non-blocking issues, Non-blocking findings, Nicht blockierend, Nits, Suggestions, Verdict",
    "result": "Last result, Result, Latest result, Letztes Ergebnis, Ergebnis",
}
_SETTLED = (
    r"(?:all )?(?:resolved|fixed|addressed|erledigt|behoben)|none (?:found|remaining|left|open|so far|yet)"
    r"|no (?:open |remaining )?(?:blocking(?: \w+)?|blockers?|issues|findings)(?: found| remain\w*)?"
)
_UNRECORDED = r"(?:not (?:yet )?(?:run|verified|tested)|not yet|pending|tbd|todo|unknown|ausstehend|offen|noch nicht)\b"


def read_handoff(path: str, data: bytes) -> Handoff | None:
    """None for a note: a file with no Status, or with a status of its own and nothing else of a handoff."""
    try:
        document = read_document(path, data)
    except CannotJudge:
        return None
    head: dict[str, Block] = {}
    sections: dict[str, list[Block]] = {name: [] for name in _SECTIONS}
    _sort([*document.front, *_untitled(document.root.children)], head, sections)
    said = {name: _word(block) for name, block in head.items()}
    status = "-".join(tokens(said.get("status", "")))
    is_ours = status in STAGES or "next_owner" in head or ("owner" in head and bool("id" in head or sections["design"]))
    if "status" not in head or not is_ours:
        return None
    lines = {name: block.line for name, block in head.items()}
    lines |= {name: blocks[0].line for name, blocks in sections.items() if blocks}
    return Handoff(
        path,
        said.get("id") or path.rpartition("/")[2][:-3],
        status if status in STAGES else "",
        said.get("owner", ""),
        said.get("next_owner", ""),
        _branch(head["branch"]) if "branch" in head else "",
        design_text(sections["design"]),
        design_files(path, sections["design"]),
        tuple(Remark(_text(b), document.source(b)) for section in sections["review"] for b in _blocking([section])),
        _result(sections["verification"]),
        tuple(row for section in sections["decisions"] for row in read_log(path, "decision", section).rows),
        lines,
        _problems(document, status, said["status"], lines["status"]),
    )


def _untitled(blocks: Sequence[Block]) -> Sequence[Block]:
    """A title such as `# Design: the pool` names no section."""
    if sum(block.level == 1 for block in blocks) != 1:
        return blocks
    return [each for block in blocks for each in (block.children if block.level == 1 else [block])]


def _sort(blocks: Sequence[Block], head: dict[str, Block], sections: dict[str, list[Block]]) -> None:
    for block in blocks:
        may_be_section = block.kind == "heading" or (block.kind == "line" and bool(block.children))
        if may_be_section and (name := look_up(block.label, _SECTIONS)):
            sections[name].append(block)
        elif block.kind == "table":
            _sort(list(fields(block)), head, sections)
        else:
            if name := look_up(block.label, _FIELDS):
                head.setdefault(name, block)
            _sort(block.children, head, sections)


def _word(block: Block) -> str:
    text = values.uncommented(plain(STRUCK.sub("", block.value().text.partition("\n")[0]))).lstrip("→ ")
    return "" if says_nothing(text) else text


def _branch(block: Block) -> str:
    text = values.literal(values.uncommented(block.value().text)).strip("*").replace("\\", "")
    return "" if not tokens(text) or text.casefold() in ("none", "n/a") else text.split()[0].removeprefix("refs/heads/")


def _problems(document: Document, status: str, written: str, line: int) -> tuple[Problem, ...]:
    if status in STAGES:
        return () if status == "done" else tuple(document.problems)
    message = f'"{clip(written, 60)}" is not a status of a handoff'
    return (Problem(message, f"write one of: {', '.join(STAGES)}", Source(document.path, line)), *document.problems)


def _text(block: Block) -> str:
    return " ".join((block.text if look_up(block.label, _PARTS) else block.raw).split())


def _blocking(blocks: Sequence[Block], *, inside: bool = False) -> Iterator[Block]:
    """The open points. A label with nothing after or below it heads the blocks beside it."""
    heading = inside
    for block in blocks:
        part = look_up(block.label, _PARTS)
        if part:
            heading = part == "blocking" and not block.text and not block.children
            if part == "blocking" and _is_open(block):
                yield block
            if part == "blocking" and not block.checked:
                yield from _blocking(block.children, inside=True)
        elif block.kind in ("heading", "table") or (block.children and block.kind == "line"):
            yield from _blocking(block.children, inside=heading)
        elif not heading:
            yield from _blocking(block.children)
        elif block.kind != "fence" and _is_open(block):
            yield block


def _is_open(block: Block) -> bool:
    text = plain(STRUCK.sub("", _text(block)))
    if block.checked or _text(block).startswith("~~") or says_nothing(text):
        return False
    remarks = [" ".join(tokens(part)) for part in parts(text.replace(". ", "; "))] or [""]
    return not any(re.fullmatch(_SETTLED, remark) for remark in (remarks[0], remarks[-1]))


def _result(sections: Sequence[Block]) -> str:
    below = (each for section in sections for each in section.walk())
    for block in (field for each in below for field in (fields(each) if each.kind == "table" else [each])):
        if look_up(block.label, _PARTS) == "result":
            text = plain(block.text or " ".join(each.raw for child in block.children for each in child.walk()))
            if not (says_nothing(text) or re.match(_UNRECORDED, " ".join(tokens(text))) or re.fullmatch("<.*>", text)):
                return text
    return ""
