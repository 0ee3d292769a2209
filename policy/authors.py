"""Recognises exempt authors, whose commits answer only to `frozen` and `contract`."""

from __future__ import annotations

import re

from activemd.policy.change import Change
from activemd.policy.contract import Settings

_BOTS = {
    "dependabot": ("dependabot[bot]", "dependabot-preview[bot]", "support@dependabot.com"),
    "renovate": ("renovate[bot]", "renovate bot", "renovate-bot", "bot@renovateapp.com"),
    "pre-commit.ci": ("pre-commit-ci[bot]",),
}
_AGENTS = (
    r"(?i)anthropic\.com|openai\.com|cursor\.(com|sh)|cursoragent|\b(codex|copilot|gemini|aider|devin-ai)\b"
    r"|^claude( (code|opus|sonnet|haiku)\b|\[bot\]| *<|$)|^cursor\b"
)


def is_exempt(change: Change, settings: Settings) -> bool:
    """Whether the author is exempt, and no coding agent is a co-author."""
    listed = settings.exempt_authors
    if listed is None:
        listed = () if settings.override == "signed" else tuple(_BOTS)
    name, email = change.author.name.casefold(), change.author.email.casefold()
    known = {alias for entry in map(str.casefold, listed) for alias in (entry, *_BOTS.get(entry, ()))}
    if known.isdisjoint((name, email, f"{name} <{email}>")):
        return False
    co_authors = change.message.trailers("Co-authored-by") if change.message else []
    return not any(re.search(_AGENTS, co_author) for co_author in co_authors)
