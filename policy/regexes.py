"""Runs the regular expressions that users wrote, within limits, so that none can hang a commit."""

from __future__ import annotations

from activemd.policy.errors import CannotJudge, Problem, Source

TIME_LIMIT = 0.25


def why_unusable(pattern: str) -> str | None:
    """Say why a pattern cannot be used, or None if it can."""
    import re

    # `regex` unrolls counted repeats when it compiles, so nested counts would exhaust memory.
    repeats = 1
    for number in re.findall(r"\{(\d{1,20})(?:,\d*)?\}", pattern):
        repeats *= max(int(number), 1)
    if len(pattern) > 2000 or repeats > 100_000:
        return "it is past the limit of 2,000 characters and 100,000 counted repeats"
    import regex

    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
        return str(error)
    return None


def matches(pattern: str, text: str, source: Source | None, *, whole: bool = False) -> bool:
    """Whether the pattern is found in the text, or with `whole`, matches all of it. Raises CannotJudge if too slow."""
    # Unlike `re`, this library can give up on runaway backtracking.
    import regex

    try:
        return bool((regex.fullmatch if whole else regex.search)(pattern, text, timeout=TIME_LIMIT))
    except TimeoutError:
        message = f"the pattern ran past the limit of {TIME_LIMIT} s for one match"
        raise CannotJudge(Problem(message, "remove nested repeats such as (a+)+ from it", source)) from None
