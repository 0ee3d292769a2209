"""sprawl: no second plan beside the contract, and no throwaway script.

Passes: `docs/query-plan.md`, `docs/archive/plan-v1.md`.
Fails: `docs/plan-v2.md`, `tmp/try_login.py`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from activemd.checks.code.moves import Origins
from activemd.checks.code.paths import MARKDOWN_SUFFIXES, is_fixture_or_artifact, name_of, stem_of, suffix_of
from activemd.checks.code.plans import is_plan, is_single_term
from activemd.checks.code.sources import SkippedFiles, UnreadableSource, read_source
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.discovery import is_archived
from activemd.policy.finding import Finding, Notice
from activemd.policy.tree import Tree
from activemd.policy.wording import pathspec_word
from activemd.policy.words import content as vocabulary

_SCRIPT_SUFFIX = r"[cm]?[jt]sx?|py|ipynb|sh|bash|zsh|fish|ps1|bat|cmd|rb|pl|php|lua|r|sql|go"
_HANDOFF_OR_GOAL = r"(?:^|/)(?:docs/handoffs|goals/[^/]+)/"
_PACKAGE_FILES = ("__init__.py", "package.json", "index.js", "index.ts")


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    skipped, origins = SkippedFiles("sprawl"), Origins(change)
    for file in change.work:
        if file.old or not (file.new and file.new.is_file):
            continue
        try:
            kind = _kind(change.after, file.path)
            if not kind or _is_allowed_by_name(contract, file.path):
                continue
            if not any(_kind(change.before, origin) == kind for origin in origins.of(file)):
                yield _finding(contract, kind, file.path)
        except UnreadableSource as cause:
            skipped.add(file.path, cause)
    yield from skipped.notices()


def _kind(tree: Tree, path: str) -> str | None:
    """`plan` or `script` for a file that this rule is about."""
    kind = "plan" if _is_plan(tree, path) else "script" if _is_throwaway(tree, path) else None
    return (
        None
        if not kind or is_fixture_or_artifact(path) or is_archived(path) or re.search(_HANDOFF_OR_GOAL, path)
        else kind
    )


def _is_plan(tree: Tree, path: str) -> bool:
    if suffix_of(path) not in MARKDOWN_SUFFIXES or re.search(vocabulary.INSTRUCTION_FOLDERS, path):
        return False
    if re.search(vocabulary.MANUAL_FOLDERS, path) and is_single_term(stem_of(path)):
        return False
    return is_plan(stem_of(path), "/plans/" in f"/{path}", lambda: read_source(tree, path))


def _is_throwaway(tree: Tree, path: str) -> bool:
    folder = re.search(vocabulary.TEMPORARY_FOLDERS, path)
    if not folder:
        return False
    nested = folder[0].count("/") > 1
    if nested and any(name in tree.names(folder[0][:-1]) for name in _PACKAGE_FILES):
        return False
    if "." in name_of(path):
        return bool(re.fullmatch(_SCRIPT_SUFFIX, suffix_of(path)))
    return read_source(tree, path).startswith("#!")


def _is_allowed_by_name(contract: Contract, path: str) -> bool:
    """Whether the standing contract names the file. A task only narrows, so naming it there excuses nothing."""
    return any(paths.names(path) for paths in (contract.standing_scope or contract.scope).allowed)


def _finding(contract: Contract, kind: str, path: str) -> Finding:
    unstage = f"git rm --cached -- {pathspec_word(path)}"
    if kind == "script":
        fix = f"keep it out of the repository ({unstage}), or move it to where lasting scripts live"
        return Finding("sprawl", "this is a throwaway script in a temporary folder", fix, path)
    home = (
        contract.task.rules.path if contract.task else contract.path if contract.files else "the one operating document"
    )
    fix = f"put what still matters into {home}, then delete this file or move it to an archive folder"
    return Finding("sprawl", "this is a separate file of plans or working notes", fix, path)
