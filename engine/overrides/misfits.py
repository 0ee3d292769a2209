"""Says why an approval that a person has given does not fit here. Only a refusal comes here."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from activemd.engine.overrides import grants
from activemd.engine.overrides.grants import Grant
from activemd.engine.overrides.holders import SHARED_STATE_NAME
from activemd.policy.change import FileChange
from activemd.policy.errors import CannotJudge
from activemd.policy.finding import Finding
from activemd.policy.ok import Ok, bound_files
from activemd.policy.wording import short_list
from activemd.repo import checkouts
from activemd.repo.git import Git

_MOST_NOTES = 3


class _Known(NamedTuple):
    """A stored grant. `elsewhere` says where it holds, if that is not here."""

    grant: Grant
    elsewhere: str | None


def of_line(git: Git, written: Ok, files: Sequence[FileChange]) -> str | None:
    """Why no grant accepts a written OK, as in `approved, but ...`. None if a person has approved nothing like it."""
    known = _all_known(git)
    same = [each for each in known if each.grant.ok.reason.casefold() == written.reason.casefold()]
    same.sort(key=lambda each: each.grant.ok != written)
    alike = (each for each in known if any(map(each.grant.ok.names, written.rules)) and _is_about(each, written, files))
    if (found := next(iter(same), None) or next(alike, None)) is None:
        return None
    granted = found.grant.ok
    if obstacle := _obstacle(git, found):
        return obstacle
    if (written.commit or "")[:7] != (granted.commit or "")[:7]:
        return f"approved for the commit {granted.commit[:7]}" if granted.commit else "approved for a new commit only"
    if not all(map(granted.names, written.rules)):
        return _other_rules(granted)
    return _changed(found.grant, files) or "approved, but with another reason or other tags"


def of_signature(git: Git, written: Ok, files: Sequence[FileChange]) -> str | None:
    """What has changed since a person signed this OK, if they did that in this repository."""
    signed = (each.grant for each in _all_known(git) if each.grant.ok == written)
    return next((_changed(grant, files) for grant in signed), None)


def of_findings(git: Git, findings: Sequence[Finding], files: Sequence[FileChange] | None) -> list[str]:
    """Why the grants that come near to these findings do not waive them. `files` is None for an edit."""
    notes: dict[str, None] = {}
    left = list(findings)
    known = [each for each in _all_known(git) if not each.grant.ok.commit] if left else []
    for each in known:
        if covered := _meant_findings(each, left, files):
            left = [finding for finding in left if finding not in covered]
            notes[f"{_subject(each.grant.ok)} was {_obstacle(git, each) or _unfit(each.grant, files)}"] = None
    for each in known:
        if (other := _near_miss(each.grant, left, files)) and not _obstacle(git, each):
            notes[other] = None
    return list(notes)[:_MOST_NOTES]


def _all_known(git: Git) -> list[_Known]:
    """The grants of every worktree and branch. Open ones come first, then those that hold here, then the newest."""
    known = [_Known(grant, None) for grant in grants.stored_in(git.git_dir)]
    for grant in grants.stored_in(git.common_dir, SHARED_STATE_NAME):
        if holder := grant.holder:
            place = f"for the branch {holder.branch}" if holder.branch else f"in another worktree ({holder.worktree})"
            known.append(_Known(grant, None if holder.is_here(git) else place))
    for checkout in checkouts.existing(git) if (git.common_dir / "worktrees").is_dir() else ():
        if checkout.root != str(git.root):
            with suppress(CannotJudge, OSError):
                place = f"in another worktree ({checkout.root})"
                known += [_Known(grant, place) for grant in grants.stored_in(checkout.git_dir)]
    known.reverse()
    return sorted(known, key=lambda each: (bool(each.grant.ended), bool(each.elsewhere)))


def _obstacle(git: Git, known: _Known) -> str | None:
    """Why the grant can be used for no change here."""
    ended = known.grant.ended or grants.used_by(git, known.grant)
    if ended == grants.WITHDRAWN:
        return "approved, but the approval has been withdrawn"
    if ended:
        return f"approved, but already used by commit {ended[:7]}"
    return known.elsewhere and f"approved {known.elsewhere}"


def _is_about(known: _Known, written: Ok, files: Sequence[FileChange]) -> bool:
    """Whether an open grant is for the same commit as a written OK, or for some of the same paths."""
    if known.grant.ended or written.commit or known.grant.ok.commit:
        return bool(written.commit and written.commit[:7] == (known.grant.ok.commit or "")[:7])
    as_findings = [Finding(rule, "", "", file.path) for rule in written.rules for file in files]
    return bool(_meant_findings(known, as_findings, files))


def _meant_findings(known: _Known, findings: Iterable[Finding], files: Sequence[FileChange] | None) -> set[Finding]:
    """The findings that the person had in mind when they gave the grant."""
    grant = known.grant
    covered = grant.ok.covered(findings)
    if not covered or grant.digest is None or (files is not None and grant.fits(files)):
        return covered
    is_current = not (grant.ended or known.elsewhere)
    if grant.content is None or grant.content.files is None:
        return covered if is_current else set()
    listed = grant.content.paths
    is_same_work = is_current and any(file.path in listed for file in files or ())
    return {finding for finding in covered if is_same_work or finding.path in listed}


def _unfit(grant: Grant, files: Sequence[FileChange] | None) -> str:
    """Why a grant that is open here, and that names the findings, does not waive them."""
    if files is None:
        return "approved for the change as it was then, and not for more edits"
    return _changed(grant, files) or "approved without a signature, which the contract asks for"


def _near_miss(grant: Grant, findings: Sequence[Finding], files: Sequence[FileChange] | None) -> str | None:
    """What the grant is for, if it has the findings' rule or their change, but not both."""
    ok = grant.ok
    if ok.covered(findings) or not findings:
        return None
    if ok.paths and any(ok.names(finding.rule) for finding in findings):
        return f"{', '.join(ok.rules)} was approved for other paths: {short_list(ok.paths)}"
    is_same = ok._replace(rules=("all",)).covered(findings) if ok.paths else files is not None and grant.fits(files)
    return f"this was {_other_rules(ok)}" if is_same else None


def _other_rules(granted: Ok) -> str:
    return f"approved for other rules: {', '.join(granted.rules)}"


def _subject(ok: Ok) -> str:
    return ", ".join(ok.rules) + (f" for {short_list(ok.paths, 3)}" if ok.paths else "")


def _changed(grant: Grant, files: Sequence[FileChange]) -> str | None:
    """How a change differs from the one that was approved. None if it does not."""
    if grant.fits(files):
        return None
    if grant.content is None or grant.content.files is None:
        return "approved, but some of the files have changed since"
    then, now = ({file.path: file for file in each} for each in (grant.content.files, bound_files(grant.ok, files)))
    paths = sorted(path for path in then.keys() | now.keys() if then.get(path) != now.get(path))
    named = [path + (" (added)" if path not in then else " (dropped)" if path not in now else "") for path in paths]
    return f"approved, but {short_list(named, 5)} {'has' if len(named) == 1 else 'have'} changed since"
