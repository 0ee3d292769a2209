"""The error for input that cannot be judged, with its place, cause and fix."""

from typing import NamedTuple


class Source(NamedTuple):
    """A line of a user's file, or the whole file if `line` is 0."""

    path: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


class Problem(NamedTuple):
    """One thing that is wrong with the input, and how to fix it."""

    message: str
    fix: str
    source: Source | None = None

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else self.message


class CannotJudge(Exception):
    """Bad input. It carries every problem found, and ends a command with exit 2."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "; ".join(map(str, self.problems))
