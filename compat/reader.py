"""The reader's names whose parameters or members have changed since release c4f615a, in their old form."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from activemd.compat.members import OldStyleClass
from activemd.policy.handoff.design import listed_and_forbidden
from activemd.policy.paths import PathList
from activemd.policy.reader.entries.lists import ListReader
from activemd.policy.reader.markdown import blocks
from activemd.policy.reader.sections.records import Scan, ScanState
from activemd.policy.reader.sections.scan import Scanner


class Block(blocks.Block, metaclass=OldStyleClass):
    """A block that is made with `info`, which goes to the field that now has its meaning."""

    __slots__ = ()
    _today = blocks.Block

    def __new__(
        cls,
        kind: blocks.Kind,
        raw: str,
        label: str,
        text: str,
        line: int,
        end: int,
        start: int,
        stop: int,
        children: list[blocks.Block],
        level: int = 0,
        cells: tuple[str, ...] = (),
        checked: bool | None = None,
        info: str = "",
        offsets: tuple[int, ...] = (),
    ) -> Block:
        field = {"fence": "language", "key": "opening"}.get(kind, "column")
        named: dict[str, Any] = {field: info, "literal": info == "literal", "is_status": info == "status"}
        same = (kind, raw, label, text, line, end, start, stop, children, level, cells, checked)
        return super().__new__(cls, *same, offsets=offsets, **named)


class Survey(Scan):
    """A Scan that fills itself."""

    @property
    def gatherer(self) -> ListReader:
        return self.lists

    def whole(self) -> Survey:
        Scanner(self).visit_document()
        return self

    def visit_all(self, blocks: list[blocks.Block], where: ScanState) -> None:
        Scanner(self).visit_all(blocks, where)


def design_files(path: str, sections: Sequence[blocks.Block]) -> tuple[PathList, ...]:
    return listed_and_forbidden(path, sections)[0]
