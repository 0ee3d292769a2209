"""title: the title fits the schema, and the message has its required trailers.

By default `fix(auth): raise the timeout` passes and `raised the timeout` fails.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from activemd.policy import title as schema
from activemd.policy.change import Change
from activemd.policy.contract import Contract, Settings
from activemd.policy.finding import Finding
from activemd.policy.wording import clip

if TYPE_CHECKING:
    from activemd.policy.message import Message

_WRITTEN_BY_GIT = re.compile(r'(?:Revert|Reapply) ".+"|(?:fixup|squash|amend)! \S.*')
_PULL_REQUEST_NUMBER = re.compile(r" \(#\d+\)$")


def check(contract: Contract, change: Change) -> Iterator[Finding]:
    message = change.message
    if message is None or change.is_merge:
        return
    title = _PULL_REQUEST_NUMBER.sub("", message.title)
    if _WRITTEN_BY_GIT.fullmatch(title):
        return
    findings = list(_too_long(contract.settings, title))
    if contract.settings.title != "off" and not (schema.fits(title, contract) or schema.fits(message.title, contract)):
        findings.append(_off_schema(contract, title))
    findings += _missing_trailers(contract.settings, message)
    if findings and message.title != change.context.previous_title():
        yield from findings


def _too_long(settings: Settings, title: str) -> Iterator[Finding]:
    """With `Title: off`, only a limit that the contract states holds."""
    limit = settings.max_title_length
    if len(title) > limit and (settings.title != "off" or "max_title_length" in settings.sources):
        message = f"the title has {len(title):,} characters; the limit is {limit}"
        fix = "shorten the title and move the rest into the body"
        yield Finding("title", message, fix, source=settings.sources.get("max_title_length"))


def _missing_trailers(settings: Settings, message: Message) -> Iterator[Finding]:
    for key in settings.required_trailers:
        if not any(message.trailers(key)):
            fix = f"end the message with a line `{key}: ...`"
            source = settings.sources.get("required_trailers")
            yield Finding("title", f"the message has no {key} trailer", fix, source=source)


def _off_schema(contract: Contract, title: str) -> Finding:
    settings, expected = contract.settings, schema.expected(contract)
    name = "the schema" if settings.title else "Conventional Commits"
    return Finding(
        "title",
        f'the title "{clip(title)}" does not fit {name}',
        f"write the title as {expected}" + ("" if settings.title else ", with or without the scope"),
        source=settings.sources.get("title") or settings.sources.get("types"),
        details=(f"types: {', '.join(settings.types)}",) if "<type>" in expected else (),
    )
