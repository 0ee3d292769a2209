"""Judging a commit from its command line before it runs, for hosts in whose shell git's hooks do not run.

The script's `git add`, `rm`, `mv` and `reset` are repeated on a copy of the index, and the result is judged.
"""

from __future__ import annotations

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from activemd.agents.hooks.messages import ASK_USER, finding_lines
from activemd.agents.hooks.repositories import HookRepository
from activemd.agents.hooks.shell.git_command import GitCommand
from activemd.agents.hooks.shell.invocations import resolve_path, with_slashes
from activemd.agents.hooks.shell.pushes import checked_out_after
from activemd.agents.hooks.shell.syntax import Word
from activemd.engine import uncommitted
from activemd.engine.overrides import grants, refusals
from activemd.engine.report import Report
from activemd.policy.change import Change
from activemd.policy.errors import CannotJudge
from activemd.policy.message import Message, read_message
from activemd.policy.records import replace
from activemd.policy.rules import RULES
from activemd.policy.wording import printable
from activemd.repo import changes, history, locate, scratch_index

# Options with which nothing is committed or staged, or only running the command would tell what.
_UNJUDGED_COMMIT = ("--dry-run", "--short", "--porcelain", "-p", "--patch", "--interactive", "--pathspec-from-file")
_UNKNOWN_STAGING = ("-p", "--patch", "-i", "--interactive", "-e", "--edit", "--pathspec-from-file")
_NO_STAGING = ("-n", "--dry-run", "-N", "--intent-to-add")
_MESSAGE_FROM_COMMIT = ("--fixup", "--squash", "-C", "-c", "--reuse-message", "--reedit-message")
_ADD_OPTIONS = ("-A", "--all", "-u", "--update", "-f", "--force")
_KNOWN_EFFECT = ("add", "stage", "rm", "restore", "reset", "mv", "status", "diff", "log")
"""The git commands whose effect on the index we can repeat, or that have none."""
_MOST_STEPS = 200
_MOST_NOTICES = 5
_MAX_MESSAGE_BYTES = 1 << 20


def reason_to_deny(
    repository: HookRepository, commit: GitCommand, earlier: Sequence[GitCommand], agent: str
) -> str | None:
    """Why the commit is denied, or None.

    `earlier` are the git commands that the script runs in this repository first. `agent` is the host's shell variable.
    """
    if commit.has(*_UNJUDGED_COMMIT) or not _has_known_paths(commit):
        return None
    git, head = repository.git, history.head(repository.git)
    with scratch_index.copied_index(git):
        for step in earlier[:_MOST_STEPS]:
            _repeat_on_index(repository, step)
        _stage_commit_paths(repository, commit)
        try:
            change = changes.staged(git, head, _message(repository, commit))
            if _commits_nothing(change, commit):
                return None
            change = _adjusted_for_script(repository, change, commit, earlier)
            report = uncommitted.verdict(repository, head, change, RULES, agent, amends=commit.has("--amend"))
        except CannotJudge as error:
            causes = [f"{problem}\n  fix: {problem.fix}" for problem in error.problems[:5]]
            return "\n".join(["activemd denied this commit, because it cannot be judged.", *causes])
    is_planned = any(step.name in ("rm", "mv") for step in earlier)
    refusals.record_commit(repository, change, report, RULES, is_planned=is_planned)
    return _denial_message(report, commit, earlier) if report.broken else None


def _commits_nothing(change: Change, commit: GitCommand) -> bool:
    return not (change.files or change.is_merge or commit.has("--allow-empty", "--amend"))


def _denial_message(report: Report, commit: GitCommand, earlier: Sequence[GitCommand]) -> str:
    lines = ["activemd denied this commit. Nothing in the command has run.", *finding_lines(report.broken, fixes=True)]
    lines += [f"note: {printable(notice)}" for notice in report.notices[:_MOST_NOTICES]]
    if report.granted:
        left = grants.not_granted(report.broken, report.granted)
        lines += [f"A person has approved {'a part of this' if left else 'this'}. End the commit message with:"]
        lines += report.granted
        if not left:
            return "\n".join(lines)
    if not commit.alone or any(step.name not in _KNOWN_EFFECT for step in earlier):
        lines.append("The files were judged as they are now. If an earlier step changes them, run that step by itself.")
    return "\n".join([*lines, f"Apply the fixes and try again. If the task needs this change as it is, {ASK_USER}."])


def _repeat_on_index(repository: HookRepository, step: GitCommand) -> None:
    """Do to the copied index what this command would do to the real one."""
    if step.has(*_UNKNOWN_STAGING, *_NO_STAGING) or not _has_known_paths(step):
        return
    paths = _paths(step)
    if step.name == "mv" and len(paths) > 1:
        scratch_index.move(repository.git, step.folder, paths[:-1], paths[-1])
    elif arguments := _index_only_arguments(step):
        if step.name == "reset":
            paths = [path for path in paths if path != "HEAD"] or [":/"]
        scratch_index.stage(repository.git, step.folder, arguments, paths)


def _index_only_arguments(step: GitCommand) -> tuple[str, ...]:
    """The git command that has this one's effect on the index and no other. Empty if there is none.

    Only options that we know go to git, since nobody has allowed the agent's command to run yet.
    """
    if step.name in ("add", "stage"):
        return ("add", *(option for option, _ in step.options if option in _ADD_OPTIONS))
    if step.name == "rm":
        return ("rm", "--cached", "-r", "-f", "-q")
    restores = step.name == "restore" and step.has("-S", "--staged") and not step.has("-s", "--source")
    resets = step.name == "reset" and not step.has("--soft")
    return ("restore", "--staged") if restores or resets else ()


def _stage_commit_paths(repository: HookRepository, commit: GitCommand) -> None:
    """Apply `--all`, `--include`, `--only` and the commit's own paths to the copied index."""
    paths = _paths(commit)
    if commit.has("-a", "--all") or (paths and commit.has("-i", "--include")):
        scratch_index.stage(repository.git, commit.folder, ("add", "--update"), paths)
    elif commit.operands or commit.has("-o", "--only"):
        scratch_index.keep_only(repository.git, commit.folder, paths)


def _adjusted_for_script(
    repository: HookRepository, change: Change, commit: GitCommand, earlier: Sequence[GitCommand]
) -> Change:
    """The change on the branch that the script switches to, with fixes that fit files which are not staged yet."""
    for step in earlier:
        change = replace(change, branch=checked_out_after(repository, step, change.branch))
    if earlier or commit.operands or commit.has("-a", "--all"):
        return replace(change, take_back=lambda path: f"leave {path} out of the commit")
    return change


def _has_known_paths(git: GitCommand) -> bool:
    return all(each.exact and locate.is_path(each) for each in git.operands) and os.path.isdir(git.folder)


def _paths(git: GitCommand) -> list[str]:
    """The operands, with wildcards expanded as the shell would."""
    found: list[str] = []
    for each in git.operands:
        path = with_slashes(git.folder, each)
        found += (glob.glob(path, root_dir=git.folder) if each.bare_wildcard else []) or [path]
    return found


def _message(repository: HookRepository, commit: GitCommand) -> Message | None:
    """The commit's message with its trailers, or None if only running the command would tell."""
    paragraphs: list[Word] = commit.values("-m", "--message")
    if commit.has(*_MESSAGE_FROM_COMMIT) or not all(each.exact for each in (*paragraphs, *commit.values("--trailer"))):
        return None
    text = "\n\n".join(paragraphs) or _message_file_text(commit)
    if text is None:
        text = _amended_text(repository, commit)
    if text is None:
        return None
    comment_sign = "#" if "strip" in commit.values("--cleanup") else None
    return read_message(read_message(text, comment_sign).with_trailers(_added_trailers(commit)).text)


def _message_file_text(commit: GitCommand) -> str | None:
    if commit.given_message is not None:
        return commit.given_message if commit.given_message.exact else None
    file = resolve_path(commit.folder, commit.message_file) if commit.message_file else ""
    readable = os.path.isfile(file) and os.path.getsize(file) < _MAX_MESSAGE_BYTES and os.access(file, os.R_OK)
    return changes.read_message_file(Path(file)) if readable else None


def _amended_text(repository: HookRepository, commit: GitCommand) -> str | None:
    head = history.head(repository.git) if commit.has("--amend") and not commit.message_file else None
    return head.message.text if head else None


def _added_trailers(commit: GitCommand) -> list[str]:
    given = commit.values("--trailer")
    trailers = [each if ":" in each.partition("=")[0] else each.replace("=", ": ", 1) for each in given]
    return [*trailers, "Signed-off-by: the committer"] if commit.has("-s", "--signoff") else trailers
