"""Works out which commits a CI job should audit, from the provider's variables and its event file."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from activemd.engine.audit import ranges
from activemd.engine.audit.ranges import CommitRange
from activemd.engine.authority.trunks import Trunks
from activemd.engine.repository import Repository
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.repo import history, refs
from activemd.repo.git import Git
from activemd.repo.refs import DefaultBranch

Environment = Mapping[str, str]
_MAX_LISTED_BY_GITHUB = 2048
# Azure Pipelines, Jenkins and TeamCity may not set `CI`.
_CI_VARIABLES = ("CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION")
_MERGE_REQUEST_VARIABLES = (
    *("TARGET_BRANCH_NAME", "TARGET_BRANCH_SHA", "SOURCE_BRANCH_NAME", "SOURCE_BRANCH_SHA", "DIFF_BASE_SHA"),
    *("PROJECT_ID", "SOURCE_PROJECT_ID"),
)


def range_to_audit(repository: Repository, named: str | None, env: Environment) -> CommitRange:
    """The range that a person named, such as `A..B`, or else the default one."""
    if named:
        return with_ci_branch(repository, ranges.from_text(repository.git, named), env)
    return default_range(repository, env)


def default_range(repository: Repository, env: Environment) -> CommitRange:
    """The range to audit if none is named: the CI provider's, or else the commits that no trunk has."""
    git = repository.git
    tip = ranges.commit_named(git, "HEAD")
    if env.get("GITHUB_ACTIONS") == "true":
        return _github(repository, env, tip)
    if env.get("GITLAB_CI") == "true":
        return _gitlab(repository, env, tip)
    default, branch = refs.default_branch(git), refs.current_branch(git)
    if any(env.get(name, "").lower() not in ("", "0", "false") for name in _CI_VARIABLES):
        return _without_event(repository, tip, default, branch)
    return ranges.not_on_default(repository, tip, default)._replace(checkout=branch)


def is_known_provider(env: Environment) -> bool:
    """Whether this is a job of a CI provider whose variables give its range."""
    return "true" in (env.get("GITHUB_ACTIONS"), env.get("GITLAB_CI"))


def with_ci_branch(repository: Repository, commit_range: CommitRange, env: Environment) -> CommitRange:
    """Add the CI job's branch to a range that was named by hand, if it ends where the job's own range does."""
    try:
        known = default_range(repository, env) if is_known_provider(env) else None
    except CannotJudge:
        return commit_range
    if known is None or commit_range.tip not in (known.tip, history.resolve(repository.git, "HEAD")):
        return commit_range
    found = commit_range._replace(tip=known.tip, branch=known.branch, checkout=known.checkout, landing=known.landing)
    return found._replace(target_branch=known.target_branch or found.target_branch)


def _github(repository: Repository, env: Environment, head: str) -> CommitRange:
    git, event = repository.git, _event(env.get("GITHUB_EVENT_PATH"))
    default = refs.default_branch(git, _field(event, "repository", "default_branch"))
    if found := _github_merge_queue(git, event, head, default) or _github_request(git, env, event, head, default):
        return found
    branch = refs.branch_of(env.get("GITHUB_REF") or _field(event, "ref"))
    if before := _field(event, "before"):
        listed = [_field(commit, "id") or "" for commit in event.get("commits") or ()]
        return _push(repository, head, before, branch, default, listed)
    return _without_event(repository, head, default, branch)


def _github_merge_queue(git: Git, event: object, head: str, default: DefaultBranch | None) -> CommitRange | None:
    base_sha = _field(event, "merge_group", "base_sha")
    if base_sha is None:
        return None
    tip = history.resolve(git, _field(event, "merge_group", "head_sha") or head) or head
    base = _base(git, None, base_sha)
    into = refs.branch_of(_field(event, "merge_group", "base_ref"))
    return CommitRange(tip, base, "in the merge queue", default, target=base[0], landing=True, target_branch=into)


def _github_request(
    git: Git, env: Environment, event: object, head: str, default: DefaultBranch | None
) -> CommitRange | None:
    base_name = env.get("GITHUB_BASE_REF") or _field(event, "pull_request", "base", "ref")
    base_sha = _field(event, "pull_request", "base", "sha")
    if not (base_name or base_sha):
        return None
    synthetic = env.get("GITHUB_REF", "").endswith("/merge")
    tip, merged_into = _request_tip(git, head, _field(event, "pull_request", "head", "sha"), synthetic)
    branch = env.get("GITHUB_HEAD_REF") or _field(event, "pull_request", "head", "ref")
    fork = _field(event, "pull_request", "head", "repo", "full_name") not in (None, env.get("GITHUB_REPOSITORY"))
    return _request(tip, _base(git, base_name, merged_into, base_sha), default, branch, base_name, fork)


def _gitlab(repository: Repository, env: Environment, head: str) -> CommitRange:
    git = repository.git
    default = refs.default_branch(git, env.get("CI_DEFAULT_BRANCH"))
    request = {name: env.get(f"CI_MERGE_REQUEST_{name}") or None for name in _MERGE_REQUEST_VARIABLES}
    target = request["TARGET_BRANCH_NAME"]
    if target or request["DIFF_BASE_SHA"]:
        tip, _ = _request_tip(git, head, request["SOURCE_BRANCH_SHA"], synthetic=False)
        fork = request["SOURCE_PROJECT_ID"] != request["PROJECT_ID"]
        # A pipeline that runs in the fork has the fork's branches, which are not where the request is going.
        in_fork = fork and env.get("CI_PROJECT_ID") != request["PROJECT_ID"]
        base = _base(git, None if in_fork else target, request["TARGET_BRANCH_SHA"], request["DIFF_BASE_SHA"])
        return _request(tip, base, None if in_fork else default, request["SOURCE_BRANCH_NAME"], target, fork)
    branch, before = env.get("CI_COMMIT_BRANCH") or None, env.get("CI_COMMIT_BEFORE_SHA")
    # Scheduled and manual pipelines also have an all-zero "before".
    if before and (before.strip("0") or env.get("CI_PIPELINE_SOURCE", "push") == "push"):
        return _push(repository, head, before, branch, default, [])
    return _without_event(repository, head, default, branch)


def _request(
    tip: str, base: tuple[str, ...], default: DefaultBranch | None, branch: str | None, into: str | None, fork: bool
) -> CommitRange:
    """The range of a pull request or a merge request."""
    label = f"of the pull request into {into}" if into else "of the pull request"
    # A fork's `main` is not the protected `main` here.
    own_branch = None if fork or branch == into else branch
    return CommitRange(tip, base, label, default, own_branch, checkout=branch, target=base[0], target_branch=into)


def _request_tip(git: Git, head: str, named: str | None, synthetic: bool) -> tuple[str, str | None]:
    """The request's own last commit and, if HEAD is the provider's trial merge, the commit that it was merged into."""
    parents = history.commits(git, "-1", head)[0].parents
    if len(parents) == 2 and (parents[1] == named or (synthetic and not named)):
        return parents[1], parents[0]
    if named and history.resolve(git, named) is None:
        raise CannotJudge(
            Problem(f"this checkout lacks the pull request's commit {named[:12]}", ranges.FETCH_ALL_HISTORY)
        )
    return ranges.commit_named(git, named or head), None


def _base(git: Git, branch: str | None, *commit_ids: str | None) -> tuple[str, ...]:
    """Every version of a request's base that this checkout has, the newest first, or else the local branch."""
    on_remote = [f"refs/remotes/{remote}/{branch}" for remote in refs.remotes(git)[:1] if branch]
    found = _existing(git, *on_remote, *commit_ids) or _existing(git, branch and f"refs/heads/{branch}")
    if not found:
        wanted = branch or next(filter(None, commit_ids), "")
        message = f"this checkout lacks the base {wanted}, so the range is unknown"
        raise CannotJudge(Problem(message, ranges.fetch_command(git)))
    return found


def _existing(git: Git, *revisions: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (history.resolve(git, name) for name in revisions if name))))


def _push(
    repository: Repository, tip: str, before: str, branch: str | None, default: DefaultBranch | None, listed: list[str]
) -> CommitRange:
    """The range of a push event. `listed` are the commits that the event names."""
    git, trunks = repository.git, Trunks(repository, default)
    on_trunk = trunks.includes(branch)
    old = history.resolve(git, before) if before.strip("0") else None
    if old and old != tip:
        found = ranges.moved_from(old, tip, branch, trunks, trunks.tips)
    elif not on_trunk:
        found = ranges.not_on_default(repository, tip, default)
    else:
        # The trunk is new or was force-pushed, and nothing says where it stood before.
        found = _listed(git, tip, listed, default) or ranges.since_adoption(repository, tip, default)
    is_own = found != ranges.last_commit(tip, default)
    return found._replace(branch=branch if is_own else None, checkout=branch, landing=on_trunk)


def _without_event(repository: Repository, tip: str, default: DefaultBranch | None, branch: str | None) -> CommitRange:
    """The range of a job that is not told what is new. On a trunk, any commit since adoption may be."""
    found = ranges.not_on_default(repository, tip, default)
    if found == ranges.last_commit(tip, default) and (branch is None or Trunks(repository, default).includes(branch)):
        found = ranges.since_adoption(repository, tip, default)
    return found._replace(checkout=branch)


def _listed(git: Git, tip: str, ids: list[str], default: DefaultBranch | None) -> CommitRange | None:
    """The commits that the push event lists, unless the provider cut the list short."""
    if tip not in ids or len(ids) >= _MAX_LISTED_BY_GITHUB or not all(map(str.isalnum, ids)):
        return None
    commits = history.commits(git, "--no-walk", "--ignore-missing", revisions=ids)
    outside = {parent for commit in commits for parent in commit.parents} - set(ids)
    return CommitRange(tip, tuple(sorted(outside)), "listed in the push event", default) if outside else None


def _event(path: str | None) -> dict[str, Any]:
    if not path:
        return {}
    try:
        event = json.loads(Path(path).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        fix = "repair GITHUB_EVENT_PATH, or name the range: activemd audit A..B"
        raise CannotJudge(Problem(f"the event file cannot be read: {error}", fix, Source(path))) from None
    return event if isinstance(event, dict) else {}


def _field(value: object, *keys: str) -> str | None:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) and value else None
