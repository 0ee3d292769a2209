"""Writes the advice below a refusal. A person learns how to give an OK, and an agent is told to stop and ask."""

from __future__ import annotations

import os
from pathlib import Path

from activemd.engine.report import Report
from activemd.policy import active_phase, title
from activemd.policy.agent import agent_variable
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding
from activemd.policy.message import has_scissors, read_message
from activemd.policy.ok import Ok
from activemd.policy.wording import pathspec_word, shell_word

_REASON = "<reason>"
_MOST_COMMITS = 5
_TO_AGENT = "Apply the fixes above and try again. If the task needs this change as it is, stop and ask the user."


def for_uncommitted(report: Report, change: Change, message: tuple[Path, str] | None = None) -> list[str]:
    """The advice for a refused commit. `message` is the file that git gave the hook, and its text."""
    if not report.broken or report.contract is None:
        return []
    if agent_variable(os.environ):
        given = ["A person has approved this. End the commit message with:", *(f"  {x}" for x in report.granted)]
        return given if report.granted else [_TO_AGENT]
    settings, rules = report.contract.settings, _rules(report.broken)
    if rules and settings.override != "signed":
        return _how_to_add(Ok(rules, _REASON).line(settings.override_trailer), report, change, message)
    how_to_sign = [
        "If this is meant, an approver signs it and the message gets the line that this prints:",
        f"  activemd ok {' '.join(rules)} --reason '{_REASON}'",
    ]
    kept = [f"Your message is kept: {_reuse(change, message, '-e')}"] if message else []
    return [*how_to_sign, *kept] if rules else kept


def for_commits(report: Report) -> list[str]:
    """The advice for an audit's findings."""
    oks = _oks_by_commit(report.broken)[:_MOST_COMMITS]
    if not oks or report.contract is None:
        return []
    if agent_variable(os.environ):
        return ["Apply the fixes above in a new commit. If that cannot clear a finding, stop and ask the user."]
    settings = report.contract.settings
    lines = ["A new commit that undoes a path or content finding clears it. To approve instead, with your own reason:"]
    if settings.override == "signed":
        lines += [f"  activemd ok {' '.join(ok.rules)} @{ok.commit} --reason '{_REASON}'" for ok in oks]
        return [*lines, "and put the line that it prints into the message of a new commit."]
    lines.append(f"  git commit --allow-empty -m {shell_word(_title(report.contract))} \\")
    trailers = [f"    --trailer {shell_word(ok.line(settings.override_trailer))}" for ok in oks]
    return [*lines, *(f"{trailer} \\" for trailer in trailers[:-1]), trailers[-1]]


def _how_to_add(trailer: str, report: Report, change: Change, message: tuple[Path, str] | None) -> list[str]:
    lines = ["If this is meant, add this line to the commit message, with your own reason:", f"  {trailer}"]
    if message:
        needs_edit = any(finding.rule in ("title", "override") for finding in report.broken)
        options = "-e" if needs_edit else f"--trailer {shell_word(trailer)}"
        lines += ["To reuse the message that you just wrote:", f"  {_reuse(change, message, options)}"]
    return lines


def _oks_by_commit(findings: list[Finding]) -> list[Ok]:
    """For each commit, the OK that would waive its findings."""
    by_commit: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.commit:
            by_commit.setdefault(finding.commit[:12], []).append(finding)
    return [Ok(_rules(each) or ("override",), _REASON, commit=commit) for commit, each in by_commit.items()]


def _rules(findings: list[Finding]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(finding.rule for finding in findings if finding.rule != "override"))


def _title(contract: Contract) -> str:
    return (
        title.example(active_phase.select_on_track(contract, contract.tracks[0]), "approve earlier work") or "<title>"
    )


def _reuse(change: Change, message: tuple[Path, str], options: str = "") -> str:
    """The `git commit` command that tries again with the same message and files."""
    file, text = message
    words = ["git commit -F", shell_word(str(file.resolve() if os.environ.get("GIT_PREFIX") else file))]
    if read_message(text) != change.message or has_scissors(text):
        words += ["--cleanup=strip", "-v"] if has_scissors(text) else ["--cleanup=strip"]
    # The index that git hands to a hook shows how the files were chosen.
    index = os.path.basename(os.environ.get("GIT_INDEX_FILE", ""))
    words += ["-a"] if index == "index.lock" else []
    words += [options] if options else []
    if index.startswith("next-index"):
        words += ["--", *(pathspec_word(file.path) for file in change.files)]
    return " ".join(words)
