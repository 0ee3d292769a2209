"""Writes the advice below a refusal. A person learns how to give an OK, and an agent is told to stop and ask."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from activemd.engine.report import Report
from activemd.policy import active_phase, title
from activemd.policy.agent import agent_variable
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding
from activemd.policy.ok import Ok
from activemd.policy.wording import shell_word
from activemd.repo import history
from activemd.repo.git import Git

if TYPE_CHECKING:
    from activemd.cli.retry import RefusedCommit

_REASON = "<reason>"
_MOST_COMMITS = 5
_TO_AGENT = "Apply the fixes above and try again. If the task needs this change as it is, stop and ask the user."
_TO_AGENT_AFTERWARDS = "Apply the fixes above in a new commit. If that cannot clear a finding, stop and ask the user."


def for_uncommitted(report: Report, change: Change, message: tuple[Path, str] | None = None) -> list[str]:
    """The advice for a refused commit. `message` is the file that git gave the hook, and its text."""
    if not report.broken or report.contract is None:
        return []
    if agent_variable(os.environ):
        return _for_agent(report, report.granted, "the commit message", _TO_AGENT)
    from activemd.cli.retry import RefusedCommit

    settings, rules, commit = report.contract.settings, _rules(report.broken), RefusedCommit(change, message)
    if not rules:
        return _kept_message(commit)
    if settings.override == "signed":
        return _how_to_sign(rules, commit)
    return _how_to_add(Ok(rules, _REASON).line(settings.override_trailer), report, commit)


def for_commits(report: Report, git: Git | None = None) -> list[str]:
    """The advice for an audit's findings. With `git`, each OK in it also names its commit by content."""
    oks = _oks_by_commit(report.broken)
    if not oks or report.contract is None:
        return []
    if agent_variable(os.environ):
        from activemd.engine.overrides import grants

        granted = grants.lines_for_commits(git, report.broken) if git else []
        return _for_agent(report, granted, "the message of a new commit, which may be empty,", _TO_AGENT_AFTERWARDS)
    settings = report.contract.settings
    lines = ["A new commit that undoes a path or content finding clears it. To approve instead, with your own reason:"]
    if any(finding.rule in ("frozen", "words") for finding in report.broken):
        lines.insert(0, "Undoing leaves the content in the history. If it is a secret, rewrite that commit instead.")
    if settings.override == "signed":
        lines += [f"  activemd ok {' '.join(ok.rules)} @{ok.commit} --reason '{_REASON}'" for ok in oks.values()]
        return [*lines, "and put the line that it prints into the message of a new commit."]
    from activemd.repo import change_names

    names = change_names.names(git, history.commits(git, "--no-walk", *oks)) if git else {}
    trailers = [ok._replace(change=names.get(commit)).line(settings.override_trailer) for commit, ok in oks.items()]
    trailers += [f"{key}: <value>" for key in settings.required_trailers]
    # `--only` keeps what is staged out of this commit.
    command = [f"  git commit --allow-empty --only -m {shell_word(_title(report.contract))}"]
    command += [f"    --trailer {shell_word(trailer)}" for trailer in trailers]
    return [*lines, *(f"{line} \\" for line in command[:-1]), command[-1]]


def _for_agent(report: Report, granted: list[str], where: str, otherwise: str) -> list[str]:
    """The lines that a person has granted, and `otherwise` for the findings that they leave."""
    if not granted:
        return [otherwise]
    from activemd.engine.overrides import grants

    left = grants.not_granted(report.broken, granted)
    lines = [f"A person has approved {'a part of this' if left else 'this'}. End {where}{_place(report)} with:"]
    return [*lines, *(f"  {line}" for line in granted), *([otherwise] if left else [])]


def _how_to_add(trailer: str, report: Report, commit: RefusedCommit) -> list[str]:
    lines = [
        f"If this is meant, add this line to the commit message{_place(report)}, with your own reason:",
        f"  {trailer}",
    ]
    needs_edit = any(finding.rule in ("title", "override") for finding in report.broken)
    again = commit.again("-e" if needs_edit else f"--trailer {shell_word(trailer)}")
    return [*lines, "To reuse the message that you just wrote:", f"  {again}"] if again else lines


def _place(report: Report) -> str:
    """Where an OK must stand so that git still sees the required trailers."""
    required = report.contract.settings.required_trailers if report.contract else ()
    return f" (in one paragraph with {required[0]})" if required else ""


def _how_to_sign(rules: tuple[str, ...], commit: RefusedCommit) -> list[str]:
    staging, chosen = commit.for_ok()
    lines = [
        "If this is meant, an approver signs it and the message gets the line that this prints:",
        *(f"  {command}" for command in staging),
        f"  activemd ok {' '.join(rules)} --reason '{_REASON}'{chosen}",
    ]
    if commit.amends:
        lines.append("The signature is for this change alone, so it needs a commit of its own, and not an amend.")
    return [*lines, *_kept_message(commit, as_signed=True)]


def _kept_message(commit: RefusedCommit, *, as_signed: bool = False) -> list[str]:
    again = commit.again("-e", as_signed=as_signed)
    return [f"Your message is kept: {again}"] if again else []


def _oks_by_commit(findings: list[Finding]) -> dict[str, Ok]:
    """For the first few commits, by id, the OK that would waive their findings."""
    by_commit: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.commit:
            by_commit.setdefault(finding.commit, []).append(finding)
    first = list(by_commit.items())[:_MOST_COMMITS]
    return {commit: Ok(_rules(each) or ("override",), _REASON, commit=commit[:12]) for commit, each in first}


def _rules(findings: list[Finding]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(finding.rule for finding in findings if finding.rule != "override"))


def _title(contract: Contract) -> str:
    return (
        title.example(active_phase.select_on_track(contract, contract.tracks[0]), "approve earlier work") or "<title>"
    )
