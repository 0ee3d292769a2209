"""Works out whether a request is still needed, from the state that the asking branch is in now."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from activemd.engine import uncommitted
from activemd.engine.audit import entry_points
from activemd.engine.authority.trunks import Trunks, trunks_here
from activemd.engine.judge import JudgeOptions, judge_change
from activemd.engine.overrides import grants
from activemd.engine.overrides.grants import Grant
from activemd.engine.overrides.refusals import ON_A_REMOTE
from activemd.engine.overrides.request_store import Request
from activemd.engine.repository import Repository
from activemd.engine.workspace import RULES_BEFORE_EDIT
from activemd.policy.contract import Settings
from activemd.policy.finding import Finding
from activemd.policy.ok import ChangedFile, Content
from activemd.policy.records import replace
from activemd.repo import changes, checkouts, diffs, history, merges, refs, worktree
from activemd.repo.git import Git
from activemd.repo.history import Commit
from activemd.repo.trees import tree_of_commit

_MOST_STASHES = 20
_SOME_AGENT = "AI_AGENT"


class Askers(ExitStack):
    """Finds who made each request. Use it in a `with`, which closes the worktrees that it has opened."""

    def __init__(self, repository: Repository) -> None:
        super().__init__()
        self._git = repository.git
        self._checkouts = {each.root: each.branch for each in checkouts.existing(self._git)}
        self._found: dict[tuple[object, ...], Asker | None] = {}

    def of(self, request: Request) -> Asker | None:
        """None if the branch is deleted, or if the worktree has left the detached HEAD's commits."""
        key = (request.branch, request.worktree, request.contract, None if request.branch else request.head)
        if key not in self._found:
            self._found[key] = self._on_branch(request) if request.branch else self._detached(request)
        return self._found[key]

    def _on_branch(self, request: Request) -> Asker | None:
        roots = [request.worktree, *(root for root, branch in self._checkouts.items() if branch == request.branch)]
        opened = [git for git in map(self._open, dict.fromkeys(roots)) if git]
        own = next((git for git in opened if refs.current_branch(git) == request.branch), None)
        tip = history.find(self._git, f"refs/heads/{request.branch}")
        if not (tip or own):
            return None
        return Asker(_repository(own or self._git, request), request.branch, tip, own is not None, opened)

    def _detached(self, request: Request) -> Asker | None:
        git = self._open(request.worktree)
        if git is None or not (request.head and history.contains(git, "HEAD", request.head)):
            return None
        return Asker(_repository(git, request), refs.current_branch(git), history.head(git), True, [git])

    def _open(self, root: str) -> Git | None:
        return self.enter_context(Git(Path(root))) if root in self._checkouts else None


class Asker:
    """The branch that made a request, as it is now. `repository` is its worktree if it `is_checked_out`.

    `worktrees` are those that may hold its uncommitted work: where it asked, and where it is now.
    """

    def __init__(
        self, repository: Repository, branch: str | None, tip: Commit | None, is_checked_out: bool, worktrees: list[Git]
    ) -> None:
        self.repository, self.branch, self.tip, self.is_checked_out = repository, branch, tip, is_checked_out
        self._git, self._worktrees = repository.git, worktrees
        self.head = tip.id if tip else None

    @property
    def settings(self) -> Settings:
        """The settings in force on the branch."""
        return self._next_change.contract.settings

    def still_needed(self, request: Request) -> Request | None:
        """What is left to ask for, or None."""
        if self._has_landed_since(request):
            return None
        if request.kind == "push":
            return request if self._needs_push(request) else None
        if request.kind == "earlier commit":
            return request if self._needs_later_ok(request) else None
        if request.kind == "commit" and self._needs_commit(request):
            return request
        as_edit = request._replace(kind="edit", content=None)
        return as_edit if request.was_denied and self._refused_paths(as_edit) else None

    def content_left(self, request: Request) -> Content | None:
        """A refused change, without the files that the branch has committed since."""
        if request.content is None or request.content.files is None or self.head in (None, request.head):
            return request.content
        tree, left = tree_of_commit(self._git, self.head or ""), []
        for file in request.content.files:
            now = ChangedFile(file.path, *(tree.entry(file.path) or ("", "")), file.new_mode, file.new_id)
            if (now == file or file.path in request.paths) and now.old_id + now.old_mode != now.new_id + now.new_mode:
                left.append(now)
        return Content.of(left)

    def _needs_push(self, request: Request) -> bool:
        has_arrived = request.commit and refs.tips(self._git, "--contains", request.commit, request.into or ON_A_REMOTE)
        return not (has_arrived or self.settings.agent_may_push or (self.is_checked_out and grants.has_push(self._git)))

    def _needs_later_ok(self, request: Request) -> bool:
        git, commit = self._git, request.commit or ""
        if self.head is None or not history.contains(git, self.head, commit):
            return False
        own = (grant.line for grant in self._grants if grant.ok.commit)
        if not grants.not_granted(_as_findings(request, request.paths), own):
            return False
        if self.head == request.head and not refs.tips(git, "--contains", commit, ON_A_REMOTE):
            return True
        update = entry_points.RefUpdate("0", self.head, f"refs/heads/{self.branch or 'HEAD'}")
        report = entry_points.audit_push(self.repository, [update], entry_points.tips_of_remotes(git))
        return any((finding.rule, finding.commit) == (request.rule, commit) for finding in report.broken)

    def _needs_commit(self, request: Request) -> bool:
        if request.is_about_paths:
            paths = self._refused_paths(request)
            return bool(paths) and self._is_kept(request, paths)
        if self.head != request.head or not self._not_granted(request, ()):
            return False
        files = list(request.content.paths) if request.content else []
        return not files or self._is_kept(request, files)

    def _refused_paths(self, request: Request) -> list[str]:
        """The request's paths that are not committed since, not granted and not allowed now."""
        committed = self._committed_since(request.head)
        paths = [path for path in request.paths if path not in committed]
        paths = [each.path for each in self._not_granted(request, paths) if each.path]
        # What `handoff` and `goal` find in a commit may depend on its content.
        if not paths or request.rule not in (RULES_BEFORE_EDIT if request.kind == "edit" else ("scope", "frozen")):
            return paths
        prepared, options = self._next_change, JudgeOptions((request.rule,), (), self.branch, in_agent_shell=True)
        change = replace(prepared.change, files=changes.proposal(self._git, self.tip, paths).files)
        on_target = prepared.older_rules.add_findings if prepared.older_rules else None
        broken = judge_change(prepared.contract, change, options, on_target=on_target).report.broken
        return [path for path in paths if any(finding.path == path for finding in broken)]

    def _not_granted(self, request: Request, paths: Sequence[str]) -> list[Finding]:
        content = self.content_left(request)
        usable = [grant for grant in self._grants if not grant.ok.commit and grant.is_for(content)]
        if usable and request.kind == "commit" and self.settings.override == "signed":
            usable = [grant for grant in usable if grant.ok.signature]
        return grants.not_granted(_as_findings(request, paths), (grant.line for grant in usable))

    def _is_kept(self, request: Request, paths: Sequence[str]) -> bool:
        """Whether the agent still has a change to one of the paths: in the index, on disk or in a stash."""
        if request.is_planned or not self._uncommitted.isdisjoint(paths):
            return True
        wanted = [file for file in (request.content and request.content.files) or () if file.path in paths]
        stashes = history.commits(self._git, "-g", f"-{_MOST_STASHES}", "--ignore-missing", "refs/stash")
        # A stash's third parent has the untracked files.
        trees = (tree_of_commit(self._git, each) for stash in stashes for each in (stash.id, *stash.parents[2:]))
        return any(tree.entry(file.path) == (file.new_mode, file.new_id) for tree in trees for file in wanted)

    def _has_landed_since(self, request: Request) -> bool:
        """Whether the branch had work that a trunk lacked, and now has none."""
        git, head = self._git, self.head
        if head is None or self._trunks.includes(self.branch) or not _has_landed(git, head, self._trunks.tips):
            return False
        if self.is_checked_out and request.kind != "push" and worktree.dirty_paths(git, each_file=True):
            return False
        if request.head and not _has_landed(git, request.head, request.trunk_tips):
            return True
        return head != request.head and self.branch is not None and head in history.made_on(git, self.branch)

    def _committed_since(self, start: str | None) -> set[str]:
        """The paths that the branch's own commits have changed since it was at `start`."""
        if self.head is None or start is None or start == self.head:
            return set()
        git = self._git
        if self.branch and self._trunks.includes(self.branch):
            made = history.made_on(git, self.branch)
            own = [each for each in history.between(git, self.head, [start]) if each.id in made]
        else:
            own = history.between(git, self.head, [start, *self._trunks.tips])
        outputs = changes.each_diff(git, own, diffs.RAW)
        # After a rebase, the older commits are among them too.
        changed = diffs.changed_paths(git, start, self.head)
        return {record.path for output in outputs for record in diffs.read_records(output)[0]} & changed

    @cached_property
    def _next_change(self) -> uncommitted.PreparedChange:
        empty = replace(changes.proposal(self._git, self.tip, ()), branch=self.branch)
        return uncommitted.prepare(self.repository, self.tip, empty, _SOME_AGENT)

    @cached_property
    def _grants(self) -> list[Grant]:
        if self.is_checked_out:
            return grants.unspent(self._git)
        return grants.unspent_shared(self._git, lambda holder: holder.branch == self.branch)

    @cached_property
    def _trunks(self) -> Trunks:
        return trunks_here(self.repository)

    @cached_property
    def _uncommitted(self) -> set[str]:
        return {path for git in self._worktrees for path in worktree.dirty_paths(git, each_file=True)}


def _repository(git: Git, request: Request) -> Repository:
    return Repository(git, request.contract and os.path.join(git.root, request.contract))


def _as_findings(request: Request, paths: Sequence[str]) -> list[Finding]:
    places: Sequence[str | None] = paths or [None]
    return [Finding(request.rule, "", "", path, commit=request.commit) for path in places]


def _has_landed(git: Git, commit: str, trunk_tips: Sequence[str]) -> bool:
    """Whether a trunk has the commit, or, as after a squash, all that the branch has changed."""
    for tip in trunk_tips:
        fork = history.merge_base(git, tip, commit)
        changed = diffs.changed_paths(git, fork, commit) if fork and fork != commit else set()
        if fork == commit or (changed and merges.adds_nothing(git, tip, commit)):
            return True
    return False
