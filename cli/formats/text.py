"""A report for people and agents: short, grouped by rule, and capped."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from activemd.engine.report import Report, Waived
from activemd.policy.commands import joined
from activemd.policy.finding import Finding
from activemd.policy.rules import RULES
from activemd.policy.wording import clip, count, short_list

_MOST_ITEMS = 10
_MOST_GROUPS = 5
_MOST_NOTICES = 20
_RED, _YELLOW, _GREEN = "1;31", "1;33", "32"


class OutputLine(NamedTuple):
    """One line of output. `label` is ours and may be coloured. `text` may hold anything that a user wrote."""

    text: str
    label: str = ""
    colour: str = ""


def lines(report: Report, advice: Sequence[str], quiet: bool) -> Iterator[OutputLine]:
    """The report as lines, with the advice below it."""
    for problem in report.errors:
        yield OutputLine(f" {problem}", "error:", _RED)
        yield OutputLine(f"  fix: {problem.fix}")
    for rule in RULES:
        yield from _rule([finding for finding in report.findings if finding.rule == rule])
    yield from _waived(report.waived)
    yield from (OutputLine(f" {notice}", "note:") for notice in report.notices[:_MOST_NOTICES])
    yield from _more(len(report.notices) - _MOST_NOTICES, "")
    if advice:
        yield OutputLine("")
        yield from map(OutputLine, advice)
    if report.verdict == "kept" and not quiet:
        yield OutputLine("", "the contract is kept", _GREEN)


def place(finding: Finding) -> str:
    """Where a finding is: its commit, path and line."""
    path = finding.path and (f"{finding.path}:{finding.line}" if finding.line else finding.path)
    return " ".join(filter(None, (finding.commit and finding.commit[:7], path)))


def _rule(findings: list[Finding]) -> Iterator[OutputLine]:
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        key = (finding.topic, finding.source, finding.details) if finding.topic else None
        groups.setdefault((finding.severity, key), []).append(finding)
    ordered = sorted(groups.values(), key=lambda group: group[0].severity)
    for group in ordered[:_MOST_GROUPS]:
        first = group[0]
        label = (f"{first.rule}:", _RED) if first.severity == "error" else (f"{first.rule} (warning):", _YELLOW)
        heading, *body = _by_topic(group) if first.topic else _one_by_one(group)
        yield OutputLine(f" {heading}", *label)
        yield from (OutputLine(f"  {line}") for line in body)
        yield from _more(len(group) - _MOST_ITEMS, "  ")
    yield from _more(sum(map(len, ordered[_MOST_GROUPS:])), "  ")


def _by_topic(group: list[Finding]) -> Iterator[str]:
    files = len({finding.path for finding in group})
    yield f"{count(files, 'file')} {'is' if files == 1 else 'are'} {group[0].topic}{_source_suffix(group[0])}"
    yield from map(place, group[:_MOST_ITEMS])
    yield from group[0].details
    yield from _fixes(group[:_MOST_ITEMS])


def _one_by_one(group: list[Finding]) -> Iterator[str]:
    shown = group[:_MOST_ITEMS]
    shared = len({(finding.fix, finding.details) for finding in shown}) == 1
    if len(group) > 1:
        yield count(len(group), "finding")
    for finding in shown:
        yield ": ".join(filter(None, (place(finding), finding.message))) + _source_suffix(finding)
        if not shared:
            yield from (f"  {line}" for line in (*finding.details, f"fix: {finding.fix}"))
    if shared:
        yield from (*shown[0].details, f"fix: {shown[0].fix}")


def _source_suffix(finding: Finding) -> str:
    return f" ({finding.source})" if finding.source else ""


def _fixes(findings: list[Finding]) -> Iterator[str]:
    """The fixes, with git commands that differ only in their paths joined into one."""
    return (f"fix: {fix}" for fix in joined(finding.fix for finding in findings)[:_MOST_ITEMS])


def _waived(waived: list[Waived]) -> Iterator[OutputLine]:
    groups: dict[tuple[str, str, str], list[str]] = {}
    for finding, reason, author, _ in waived:
        groups.setdefault((finding.rule, author, reason), []).append(place(finding))
    for (rule, author, reason), places in list(groups.items())[:_MOST_ITEMS]:
        what = " ".join(filter(None, (rule, short_list(filter(None, places), 3))))
        yield OutputLine(f" {what} ({author}: {clip(reason)})", "waived:", _YELLOW)
    yield from _more(len(groups) - _MOST_ITEMS, "")


def _more(number: int, indent: str) -> Iterator[OutputLine]:
    if number > 0:
        yield OutputLine(f"{indent}and {number:,} more; --format json lists all")
