"""Reads a plan of GSD, which lists its files in `files_modified` and in the `<files>` of each `<task>`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from activemd.policy.errors import Source
from activemd.policy.plans.statements import Statement
from activemd.policy.plans.steps import PlanStep
from activemd.policy.reader.markdown.blocks import Document

_ALL_FILES = r"(?m)^files_(?:modified|created|deleted):(.*(?:\n[ \t-]+[^-\s].*)*)"
_TAG = r"<task\b[^<>]*>|<files>([^<]*)</files>"
_SUMMARY = r"\.planning/[\w./-]*SUMMARY\.md"
_SHARED_FILES = ("STATE.md", "ROADMAP.md", "REQUIREMENTS.md")


def is_plan(document: Document) -> bool:
    return bool(re.search(r"(?m)^files_modified:|^\s*<files>", _text(document)))


def statements_of(document: Document) -> Iterator[Statement]:
    """One statement for each line of the lists. The tasks count from 1."""
    text, task = _text(document), 0
    for listed in re.finditer(_ALL_FILES, text):
        yield from _lines(document, listed, ())
    for tag in re.finditer(_TAG, text):
        task += tag[1] is None
        if task:
            yield from _lines(document, tag, (PlanStep("task", str(task), 0),))


def written_files(document: Document) -> list[str]:
    """The summary that the plan orders or implies, and the files in which GSD tracks all plans."""
    output = "".join(re.findall(r"<output>([^<]*)", _text(document)))
    own, found = re.subn(r"PLAN\.md$", "SUMMARY.md", document.path)
    top = document.path[: max(document.path.find(".planning/"), 0)]
    summaries = [top + each for each in re.findall(_SUMMARY, output)] or [own] * found
    return [*summaries, *(f"{top}.planning/{name}" for name in _SHARED_FILES)]


def _lines(document: Document, found: re.Match[str], steps: tuple[PlanStep, ...]) -> Iterator[Statement]:
    first = found.string.count("\n", 0, found.start()) + 1
    for number, line in enumerate((found[1] or "").split("\n"), first):
        entry = re.sub(r"^\[(.*)\]$|^- ", r"\1", line.strip()).replace('"', "").replace("'", "")
        yield Statement(entry, "only", Source(document.path, number), steps, literal=True)


def _text(document: Document) -> str:
    return re.sub(r"\r\n?", "\n", document.decoded.text)
