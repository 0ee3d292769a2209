"""Reads the paths that are typed for a task, and tells how much of each could change in it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from activemd.checks.frozen import frozen_by
from activemd.checks.scope import allowed_by, allowed_manifest
from activemd.engine import judge
from activemd.policy import active_phase
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.finding import Finding
from activemd.policy.path_samples import Glob, globs_of, overlaps, samples
from activemd.policy.paths import PathEntry, PathList, path_entry
from activemd.policy.records import replace
from activemd.policy.wording import clip
from activemd.repo import changes, worktree
from activemd.repo.git import Git
from activemd.repo.history import Commit


def from_root(git: Git, typed: Iterable[str]) -> list[str]:
    """The patterns as they were typed, made relative to the root. Raises CannotJudge for one that cannot be used."""
    return list(dict.fromkeys("!" * each.startswith("!") + _from_root(git, each.removeprefix("!")) for each in typed))


def _from_root(git: Git, typed: str) -> str:
    text = typed.replace("\\", "/").strip(" ")
    # In `/*.md` the slash stands for the root, as it does in the contract.
    path = text if not text or re.match(r"/[^/]*[*?]|~/", text) else worktree.relative(git, text)
    if path is None or ".git" in path.lower().split("/"):
        raise CannotJudge(Problem(f"{clip(typed)} is outside the repository's files", f"name a path below {git.root}"))
    if re.search(r",(?![^{]*})|/ ", text) and not os.path.lexists(text):
        raise CannotJudge(Problem(f"{clip(typed)} looks like several paths", "give each as a word of its own"))
    if text and not path:
        return "**"
    if text.endswith("/") or os.path.basename(text) in (".", ".."):
        path = path.rstrip("/") + "/"
    elif "/" not in path and (path.startswith("!") or ("/" in text and re.search(r"[*?]", path))):
        # Without a slash, a wildcard would match at any depth.
        path = f"/{path}"
    try:
        path_entry(path, Source(""))
    except CannotJudge as error:
        raise CannotJudge(*(problem._replace(source=None) for problem in error.problems)) from None
    return path


class Reach:
    """What patterns reach under a contract, with or without a task. `change` is prepared, and gives the context.

    It makes up paths inside a pattern and its overlaps with the lists, and asks the rules about those.
    """

    def __init__(self, git: Git, head: Commit, contract: Contract, change: Change) -> None:
        self._git, self._head, self._change, self._tree = git, head, change, change.before
        self._contract = active_phase.select(contract, change.branch)
        scope, standing = self._contract.scope, self._contract.standing_scope
        self._frozen = scope.frozen
        self._standing = (standing or scope).allowed

    def is_allowed(self, pattern: str) -> bool:
        """Whether all that the pattern covers is among the allowed files."""
        contract, globs = replace(self._contract, standing_scope=None), self._globs([pattern])
        paths = samples([*globs, *overlaps(globs, self._of_entries(_exceptions(contract.scope.allowed)))])
        return all(allowed_by(contract, path) or allowed_manifest(self._contract, self._change, path) for path in paths)

    def closing(self, pattern: str) -> Finding | None:
        """The finding that says why no path of the pattern may change, or None if one may."""
        paths = self._paths_inside(pattern)
        return self._closing(pattern, paths, self._refused(paths))

    def closed_parts(self, patterns: Iterable[str]) -> list[str]:
        """Notes on what stays closed of the patterns. Raises CannotJudge for those that are closed whole."""
        notes: list[str] = []
        problems: list[Problem] = []
        for pattern in (each for each in patterns if not each.startswith("!")):
            paths = self._paths_inside(pattern)
            refused = self._refused(paths)
            if finding := self._closing(pattern, paths, refused):
                problems.append(_closed(pattern, finding))
            else:
                notes += self._notes(pattern, refused.values())
        if problems:
            raise CannotJudge(*problems)
        return list(dict.fromkeys(notes))

    def _closing(self, pattern: str, paths: Sequence[str], refused: Mapping[str, Finding]) -> Finding | None:
        return refused[paths[0]] if refused.keys() >= set(paths) and not self._has_open_file(pattern) else None

    def _paths_inside(self, pattern: str) -> list[str]:
        """Made-up paths that the pattern covers, from each part of it that the lists may treat differently."""
        own, exempt = self._globs([pattern]), self._contract.settings.exempt
        excused = [entry for rule in ("scope", "frozen") if rule in exempt for entry in exempt[rule].entries]
        listed = [*own, *overlaps(own, self._of_entries([*_entries(self._standing), *excused]))]
        thawed = overlaps(listed, self._of_entries([*_exceptions(self._frozen), *excused]))
        closed = overlaps(own, self._of_entries([*_entries(self._frozen), *_exceptions(self._standing)]))
        covered = PathList.of([pattern], Source(""))
        return [path for path in samples([*listed, *thawed, *closed]) if covered.match(path)] or [pattern]

    def _has_open_file(self, pattern: str) -> bool:
        """Whether a committed file that the pattern covers may change, as a lockfile does that no list names."""
        paths = self._files(pattern)
        return len(self._refused(paths)) < len(paths)

    def _notes(self, pattern: str, refused: Iterable[Finding]) -> Iterator[str]:
        for finding in refused:
            entry = frozen_by(self._contract, finding.path or "") if finding.rule == "frozen" else None
            if entry is None:
                closed = f"what is {finding.topic} stays closed ({finding.source})"
                yield f"note: of `{pattern}`, {closed}{_details(finding)}"
            elif self._is_worth_naming(pattern, entry):
                yield f"note: `{entry.pattern}` stays frozen ({entry.source})"

    def _is_worth_naming(self, pattern: str, frozen: PathEntry) -> bool:
        """Whether to note a frozen entry. One for every folder, as `.env*` is, needs a file inside the pattern."""
        if not all(glob[0] == "**" for glob in self._globs([frozen.pattern])) or pattern.startswith("*"):
            return True
        return any(frozen_by(self._contract, path) == frozen for path in self._files(pattern))

    def _refused(self, paths: Sequence[str]) -> dict[str, Finding]:
        planned = replace(self._change, files=changes.proposal(self._git, self._head, paths).files, after=self._tree)
        findings, _ = judge.apply_rules(self._contract, planned, ("scope", "frozen"))
        return {finding.path or "": finding for finding in findings if finding.severity == "error"}

    def _files(self, pattern: str) -> list[str]:
        return list(filter(PathList.of([pattern], Source("")).match, self._tree.paths()))

    def _globs(self, patterns: Iterable[str]) -> list[Glob]:
        normal = (path_entry(pattern, Source("")).pattern for pattern in patterns)
        return [glob for pattern in dict.fromkeys(normal) for glob in globs_of(pattern, self._tree)]

    def _of_entries(self, entries: Iterable[PathEntry]) -> list[Glob]:
        return self._globs(entry.pattern for entry in entries)


def _entries(lists: Iterable[PathList]) -> list[PathEntry]:
    return [entry for paths in lists for entry in paths.entries]


def _exceptions(lists: Iterable[PathList]) -> list[PathEntry]:
    return [entry for paths in lists for entry in paths.exceptions]


def _details(finding: Finding) -> str:
    return "".join(f"; {detail}" for detail in finding.details)


def _closed(pattern: str, finding: Finding) -> Problem:
    fix = "leave it out, or have a person change that line with an OK; if the trunk has done so, merge the trunk"
    return Problem(f"{pattern} is {finding.topic}, so the task cannot open it{_details(finding)}", fix, finding.source)
