"""The verdict on an edit that is about to be made."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from activemd.agents.hooks.payload import GUARDED, Call, Target
from activemd.agents.hooks.phrases import ASK, bypass, finding_lines, trouble
from activemd.agents.hooks.site import Site
from activemd.agents.hooks.unwiring import unwired
from activemd.agents.hooks.visit import Visit
from activemd.engine import grants
from activemd.policy import discovery
from activemd.policy.errors import CannotJudge
from activemd.policy.finding import Finding
from activemd.policy.rule_lines import same_rules
from activemd.repo import activity, locate, worktree


def denial(visit: Visit, targets: list[Target]) -> str | None:
    judged = [(site, paths) for root, paths in _by_repository(targets).items() if (site := visit.site(root))]
    reasons = {site: reason for site, paths in judged if (reason := _reason(visit, site, paths))}
    for site in reasons:
        site.note_denial()
    for site, paths in () if reasons else judged:
        with suppress(CannotJudge):
            site.begin_if_unseen()
            if work := [path for path in paths if path not in site.current.bookkeeping]:
                site.memory.note_edits(work)
    return "\n".join(reasons.values()) or None


def _reason(visit: Visit, site: Site, paths: dict[str, bool]) -> str | None:
    if guarded := next((path for path in paths if re.search(GUARDED, path)), None):
        return bypass(f"changing {guarded}")
    try:
        found = _findings(site, paths, visit.call)
    except CannotJudge as error:
        visit.notes.append((site, trouble(error)))
        return None
    if not (broken := [finding for finding in found if finding.severity == "error"]):
        visit.notes += [(site, f"activemd warns: {finding_lines([each], fixes=False)[0]}") for each in found[:10]]
        return None
    lines = ["activemd denied this edit.", *finding_lines(broken, fixes=False)]
    if not same_rules(site.current.working_copy.contract, site.current.in_force):
        lines.append("The edits to the contract's rules do not hold until a person has approved their commit.")
    return "\n".join([*lines, f"Do not make this change by other means. If the task needs it, {ASK}."])


def _real_paths(target: Target) -> list[str]:
    """Where the edit lands. Behind a link `..` has two meanings, and hosts differ in which they take."""
    readings = filter(locate.is_path, (target.path, os.path.normpath(target.path)))
    if not target.deleted:
        return list(dict.fromkeys(map(os.path.realpath, readings)))
    folders_and_names = map(os.path.split, readings)
    return list(dict.fromkeys(os.path.normpath(f"{os.path.realpath(f)}/{name}") for f, name in folders_and_names))


def _by_repository(targets: Iterable[Target]) -> dict[str, dict[str, bool]]:
    """For each checkout's root, the paths below it and whether they are deleted."""
    found: dict[str, dict[str, bool]] = {}
    for target in targets:
        for path in _real_paths(target):
            if root := locate.root_above(os.path.dirname(path)):
                inside = os.path.relpath(path, root).replace(os.sep, "/")
                paths = found.setdefault(root, {})
                paths[inside] = target.deleted and paths.get(inside, True)
    return found


def _findings(site: Site, paths: dict[str, bool], call: Call) -> list[Finding]:
    """Without those that a person has approved ahead."""
    current = site.current
    files = [file for path in paths if not path.startswith(".git/") for file in _files(site, path)]
    found = current.may_change(files).findings
    found = _not_excused(site, found, paths) if found else []
    found += [finding for path in files for finding in unwired(site, path, call)]
    for grant in grants.unspent(site.git) if found else ():
        if grant.approval.paths and not grant.approval.commit:
            covered = grant.approval.covered(found)
            found = [finding for finding in found if finding not in covered]
    return found


def _files(site: Site, path: str) -> list[str]:
    """A folder stands for what is committed in it."""
    entry = site.current.tree.entry(path)
    return sorted(discovery.files_below(site.current.tree, path)) if entry and entry.is_folder else [path]


def _not_excused(site: Site, found: list[Finding], paths: dict[str, bool]) -> list[Finding]:
    """What no commit would be refused for answers only to `frozen`."""
    current, named = site.current, {finding.path for finding in found if finding.path}
    ignored = worktree.ignored(site.git, named)
    deleted = (path for path in named - ignored if paths.get(path))
    cleared = {path for path in deleted if current.disk.entry(path) and not current.tree.entry(path)}
    excused = ignored | activity.conflicted(site.git)
    if current.in_force.settings.checkpoint is None and not site.checkpoint:
        excused.update(filter(discovery.is_checkpoint, named))
    return [f for f in found if f.path not in cleared and (f.rule == "frozen" or f.path not in excused)]
