"""Judging a conversation's own changes to the working tree, as the commit hook would."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from activemd.agents.hooks.messages import warning
from activemd.agents.hooks.repositories import HookRepository
from activemd.agents.hooks.writes import ignored_files, look, report
from activemd.engine import uncommitted
from activemd.engine.overrides import grants
from activemd.policy.change import Change
from activemd.policy.errors import CannotJudge, Problem
from activemd.policy.finding import Finding
from activemd.policy.records import replace
from activemd.policy.rules import CONTENT_RULES, RULES
from activemd.policy.tree import SUBMODULE
from activemd.repo import changes, diffs, history, take_back
from activemd.repo.git import Git
from activemd.repo.trees import StoredTree

_RULES = [name for name, rule in RULES.items() if rule.judges in ("path", "content")]
_PATH_CHARACTERS = 2000
"""How long the paths in one message may be, together. The others wait for the next."""


def new_violations(repository: HookRepository, folder: str, *, warnings: bool) -> str | None:
    """The message about what the conversation has written since it was last judged. Raises CannotJudge.

    `folder` is where the agent would run a fix.
    """
    name = repository.conversation.name
    # If judging fails, the record stays as it was.
    with look.editing(str(repository.git.root)) as record:
        if record.fingerprint == look.PAST_LIMIT:
            cause = f"more than {look.MAX_UNCOMMITTED:,} files are uncommitted"
            raise CannotJudge(Problem(cause, "have git ignore the generated ones, or commit"))
        written = record.unjudged.pop(name, {})
        found = list(_new_findings(repository, own)) if (own := _own_work(repository, written)) else []
        if watched := sorted(written.keys() & record.watched.keys()):
            found += (each for each in ignored_files.findings(repository, watched) if _is_untold(repository, each))
        if later := _paths_for_later(found):
            record.unjudged[name] = {path: written[path] for path in later}
    found = [finding for finding in found if finding.path not in later]
    repository.conversation.mention(_identity(finding) for finding in found if finding.rule not in CONTENT_RULES)
    errors = [finding for finding in found if finding.severity == "error"]
    notes = (warning(finding) for finding in found[:10] if warnings and finding.severity == "warning")
    lines = report.lines(errors, repository.git.root, folder) if errors else []
    return "\n".join([*lines, *filter(repository.conversation.is_first_mention, notes)]) or None


def _own_work(repository: HookRepository, written: dict[str, str]) -> dict[str, str]:
    """Leave out what is as the turn found it, a test run's products, other checkouts, and what git is replaying."""
    if not written:
        return {}
    git, evidence = repository.git, repository.evidence
    differing = evidence.changed_since(repository.conversation.read().tree or repository.workspace.tree.id)
    paths = set(written).intersection(written if differing is None else differing)
    now = StoredTree(git, evidence.content.tree)
    paths -= {path for path in paths & evidence.content.untracked if (e := now.entry(path)) and e.mode == SUBMODULE}
    return {path: written[path] for path in paths - _replayed_paths(git)}


def _replayed_paths(git: Git) -> set[str]:
    """The paths of the commit at which a rebase or a cherry-pick has stopped. Its message may hold their OKs."""
    is_rebase = any((git.git_dir / name).exists() for name in ("rebase-merge", "rebase-apply"))
    commit = history.find(git, "REBASE_HEAD" if is_rebase else "CHERRY_PICK_HEAD")
    return diffs.changed_paths(git, commit.parents[0], commit.id) if commit and commit.parents else set()


def _new_findings(repository: HookRepository, written: dict[str, str]) -> Iterator[Finding]:
    """The findings for the written paths, each of which comes with the tree from before it was written.

    Content that was refused before is somebody else's, or has been reported. A refused path is reported once.
    """
    git, head, now = repository.git, repository.workspace.head, repository.evidence.content.tree
    change = changes.up_to_tree(git, head, now)
    undo = take_back.from_snapshots(git, change, written, now)
    found = [finding for finding in _findings(repository, replace(change, take_back=undo)) if finding.path in written]
    known: Counter[str] = Counter()
    paths = {finding.path or "" for finding in found}
    for tree in {written[p] for p in paths if StoredTree(git, written[p]).entry(p) != change.before.entry(p)}:
        before = _findings(repository, changes.up_to_tree(git, head, tree))
        known.update(_identity(finding) for finding in before if written.get(finding.path or "") == tree)
    for finding in found:
        known[_identity(finding)] -= 1
        if known[_identity(finding)] < 0 or (finding.rule not in CONTENT_RULES and _is_untold(repository, finding)):
            yield finding


def _findings(repository: HookRepository, change: Change) -> list[Finding]:
    judged = uncommitted.verdict(repository, repository.workspace.head, change, _RULES, "hook")
    return grants.not_granted(judged.findings, judged.granted)


def _paths_for_later(found: list[Finding]) -> set[str]:
    paths = list(dict.fromkeys(finding.path or "" for finding in found))
    starts = accumulate((len(path) + 3 for path in paths), initial=0)
    return {path for path, start in zip(paths, starts, strict=False) if start > _PATH_CHARACTERS}


def _is_untold(repository: HookRepository, finding: Finding) -> bool:
    return not repository.conversation.was_told(_identity(finding))


def _identity(finding: Finding) -> str:
    return ascii((finding.rule, finding.path, finding.key))
