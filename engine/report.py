"""The result of judging."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from activemd.policy.contract import Contract
from activemd.policy.errors import Problem
from activemd.policy.finding import Finding
from activemd.policy.records import dataclass, field

if TYPE_CHECKING:
    from activemd.engine.audit.ranges import CommitRange


class Waived(NamedTuple):
    """A finding that an OK has waived. `verified` means that `author` signed the OK."""

    finding: Finding
    reason: str
    author: str
    verified: bool


@dataclass(eq=False)
class Report:
    """Everything that judging found. `errors` are what kept it from judging."""

    findings: list[Finding] = field(default_factory=list)
    waived: list[Waived] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    contract: Contract | None = field(default=None, repr=False)
    """The contract in force. The output uses it to tell a person how to write an OK."""
    granted: list[str] = field(default_factory=list)
    """The OKs that a person has granted with `activemd ok` and that the message does not carry yet."""
    audited: CommitRange | None = field(default=None, repr=False)
    """The range that an audit has judged, or the first of several."""

    @property
    def broken(self) -> list[Finding]:
        """The findings that are errors, and not only warnings."""
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def verdict(self) -> Literal["kept", "broken", "error"]:
        """`kept`, `broken`, or `error` if it could not judge."""
        return "error" if self.errors else "broken" if self.broken else "kept"

    @property
    def exit_code(self) -> int:
        """0, 1 or 2, in the order of the verdicts."""
        return ("kept", "broken", "error").index(self.verdict)

    def note(self, notices: Iterable[str]) -> None:
        """Add notices, each once."""
        self.notices = list(dict.fromkeys([*self.notices, *notices]))

    def absorb(self, other: Report) -> None:
        """Add what another report has found."""
        self.findings = list(dict.fromkeys([*self.findings, *other.findings]))
        self.waived = list(dict.fromkeys([*self.waived, *other.waived]))
        self.errors = list(dict.fromkeys([*self.errors, *other.errors]))
        self.note(other.notices)
        self.contract = self.contract or other.contract
        self.audited = self.audited or other.audited
