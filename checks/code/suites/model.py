"""One model of a test, which the readers of both languages fill."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Relation = Literal["nothing", "present", "truthy", "differs", "type", "one of", "bound", "holds", "equals", "unknown"]
MarkKind = Literal["skip", "xfail", "focus", "todo"]


class Claim(NamedTuple):
    """What an assertion says, whatever its style: `wait()`, `equals`, `30`. The code in it is `compact`."""

    subject: str
    relation: Relation
    expected: str = ""
    tolerance: float = 0


class Assertion(NamedTuple):
    """A claim in a test. `step` counts the other statements before it, and `text` is the source."""

    claim: Claim
    line: int
    text: str
    step: int
    origin: str
    """The subject, with the value that the test has assigned in the place of its variable."""
    condition: str = ""
    """That of the innermost `if` around it, or `EITHER_WAY` if that has an `else`."""


class Mark(NamedTuple):
    """A skip, an expected failure or a focus that holds under every condition."""

    kind: MarkKind
    line: int
    text: str


@dataclass(eq=False)
class Case:
    """A test. `name` starts with its classes or suites, and `marks` has theirs too.

    The code outside a file's tests is one more case, with no name. `steps` are the statements that assert nothing.
    """

    path: str
    name: tuple[str, ...] = ()
    line: int = 1
    marks: list[Mark] = field(default_factory=list)
    source: str = ""
    read_body: Callable[[], None] | None = None
    """Adds the assertions and steps. That is slow, and of no use if `source` has not changed."""
    assertions: list[Assertion] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    branches: list[tuple[range, str]] = field(default_factory=list)
    """The lines and the condition of each `if` that has been read."""
    _values: dict[str, str] = field(default_factory=dict)

    def add_step(self, code: str) -> None:
        self.steps.append(step := compact(code))
        if assigned := re.fullmatch(ASSIGNMENT, step):
            self._values[assigned[1]] = assigned[2]

    def add_claims(self, claims: list[Claim], line: int, text: str, fault: str = "") -> None:
        """Add what one assertion claims. `fault` says why it cannot fail, if it cannot."""
        text = " ".join(text.split()) + (f" ({fault})" if fault else "")
        condition = next((code for lines, code in reversed(self.branches) if line in lines), "")
        for claim in claims:
            origin = re.sub(r"^\w+", lambda name: self._values.get(name[0], name[0]), claim.subject)
            said = Claim(claim.subject, "nothing") if fault else claim
            self.assertions.append(Assertion(said, line, text, len(self.steps), origin, condition))

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(each.claim for each in self.assertions)


SWALLOWED = "its failure is caught"
UNREACHED = "never reached"
EITHER_WAY = "else"
ASSIGNMENT = r"(?:const |let |var )?(\w+)=(?!=)(.*)"


def compact(code: str) -> str:
    """Code without what a formatter or a type checker changes: layout, kinds of quotes, `await`, `?.` and `!.`."""
    code = re.sub(r"[\"`]", "'", re.sub(r"\bawait\b|[?!](?=\.)|;", "", " ".join(code.split())))
    return re.sub(r"(?<!\w) | (?!\w)|, ?(?=[)\]}])", "", code)


def words_in(code: str) -> set[str]:
    """The names, numbers and words of strings in some code."""
    return set(re.findall(r"\w+", code))
