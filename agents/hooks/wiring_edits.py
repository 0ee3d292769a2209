"""Judging an edit of a wiring file by its content, before it is made.

Hosts reload their settings at once, so the commit hook would come too late for an edit that removes our hooks.
"""

from __future__ import annotations

from pathlib import Path

from activemd.agents.hooks.edited_paths import OTHER_SETTINGS, may_hold_hooks
from activemd.agents.hooks.payload import HookCall
from activemd.agents.hooks.repositories import HookRepository
from activemd.engine import judge
from activemd.policy import wiring
from activemd.policy.finding import Finding
from activemd.policy.host_settings import text_disables_all_hooks
from activemd.policy.records import replace
from activemd.policy.text import decode
from activemd.policy.tree import Entry
from activemd.repo import worktree


def removed_hooks(repository: HookRepository, path: str, call: HookCall) -> list[Finding]:
    """The findings for an edit that would remove, change or switch off our hooks in this file."""
    if not may_hold_hooks(path):
        return []
    decoded = decode(repository.workspace.disk.read(path) or b"")
    old = decoded.text if decoded else ""
    new = call.text_after_edit(old, str(repository.git.root / path))
    if new is None:
        return []
    if path not in OTHER_SETTINGS:
        return _contract_findings(repository, path, new)
    switches_off = text_disables_all_hooks(new) and not text_disables_all_hooks(old)
    return [Finding("contract", f"{path} would switch all hooks off", "", path)] if switches_off else []


def _contract_findings(repository: HookRepository, path: str, text: str) -> list[Finding]:
    workspace = repository.workspace
    after = _TreeAfterEdit(repository.git.root, path, text, workspace.tree.entry(path))
    if not wiring.lost_entries(wiring.our_entries(workspace.disk, path), wiring.our_entries(after, path)):
        return []
    return judge.apply_rules(workspace.in_force, replace(workspace.proposal([path]), after=after), ["contract"])[0]


class _TreeAfterEdit(worktree.DiskTree):
    """The working tree, with another text in one file. That file has its committed mode, which no edit changes."""

    def __init__(self, root: Path, path: str, text: str, committed: Entry | None) -> None:
        super().__init__(root)
        self._path, self._data = path, text.encode(errors="replace")
        self._entry = Entry(committed.mode, "") if committed and committed.is_file else None

    def entry(self, path: str) -> Entry | None:
        return self._entry if self._entry and path == self._path else super().entry(path)

    def read(self, path: str) -> bytes | None:
        return self._data if path == self._path else super().read(path)
