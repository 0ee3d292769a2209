"""Which files make up a plan, and which ones its planning tool writes as the work goes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator

from activemd.policy.plans import gsd
from activemd.policy.plans.statements import Statement, markdown_statements
from activemd.policy.reader.markdown.blocks import Document
from activemd.policy.reader.markdown.document import read_document

_OPENSPEC_CHANGE = r"(?:.*/)?openspec/changes/(?:archive/)?[^/]+/"
_OPENSPEC_PARTS = ("proposal.md", "tasks.md")
_OPENSPEC_DESIGN = "design.md"
_BMAD_STATUS = "sprint-status.yaml"
_MARKDOWN = ("", "md", "markdown", "text")
# A fence holds the whole plan if it has this share of the text, and this many characters.
_LEAST_SHARE, _LEAST_LENGTH = 0.8, 400


def parts_of(path: str, is_file: Callable[[str], bool]) -> list[str]:
    """The files of the plan at this path. Of a folder, that is its `tasks.md`; OpenSpec has up to three."""
    folder = f"{path}/" if not is_file(path) else path[: path.rfind("/") + 1]
    if re.fullmatch(_OPENSPEC_CHANGE, folder):
        names = [path, *(folder + name for name in (*_OPENSPEC_PARTS, _OPENSPEC_DESIGN))]
    else:
        names = [path if is_file(path) else folder + "tasks.md"]
    return list(filter(is_file, dict.fromkeys(names)))


def own_place(path: str) -> str:
    """The folder that holds all documents of the plan's feature, or the plan itself if it has no such folder."""
    folder, _, name = path.rpartition("/")
    return folder if folder and name in _OPENSPEC_PARTS else path


def plan_document(path: str, data: bytes) -> Document:
    """Parse a plan. One that was pasted whole into a fence is read as if it had none."""
    document = read_document(path, data)
    least = max(_LEAST_SHARE * len(document.decoded.text), _LEAST_LENGTH)
    fences = (each for each in document.root.walk() if each.kind == "fence" and each.language in _MARKDOWN)
    if not (fence := next((each for each in fences if len(each.text) > least), None)):
        return document
    return read_document(path, ("\n" * (fence.line - 1) + fence.text).encode(errors="replace"))


def statements_of(document: Document) -> Iterator[Statement]:
    if re.fullmatch(_OPENSPEC_CHANGE + re.escape(_OPENSPEC_DESIGN), document.path):
        # A design also weighs what will not be done, so only its lists of changes count.
        return (each for each in markdown_statements(document) if each.section == "list")
    return gsd.statements_of(document) if gsd.is_plan(document) else markdown_statements(document)


def written_files(document: Document, is_file: Callable[[str], bool]) -> list[str]:
    """What the tool writes besides the plan. Ticks, front matter and a story's File List go into the plan itself."""
    if change := re.match(_OPENSPEC_CHANGE, document.path):
        return [change[0]]
    if gsd.is_plan(document):
        return gsd.written_files(document)
    folder = posixpath.dirname(document.path)
    return list(filter(is_file, (posixpath.join(each, _BMAD_STATUS) for each in (folder, posixpath.dirname(folder)))))
