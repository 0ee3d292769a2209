"""Refuses a document that has too much of something."""

from activemd.policy.errors import CannotJudge, Problem, Source


def check_limit(count: int, most: int, message: str, fix: str, source: Source) -> None:
    """Raise CannotJudge if the count is above `most`. The message has `{}` for that number."""
    if count > most:
        raise CannotJudge(Problem(message.format(f"{most:,}"), fix, source))
