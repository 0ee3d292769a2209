"""The repositories that one hook call touches. Each path is judged by the contract of its own repository."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from activemd.agents.hooks import known_scope
from activemd.agents.hooks.conversation import Conversation, ConversationStore, digest
from activemd.agents.hooks.payload import HookCall, UnreadableCall
from activemd.engine.loader import ContractLoader
from activemd.engine.repository import Repository
from activemd.engine.workspace import Workspace
from activemd.policy.checkpoint import Checkpoint
from activemd.policy.contract import Contract, LogRow
from activemd.policy.errors import CannotJudge
from activemd.repo import history, locate
from activemd.repo.git import Git
from activemd.repo.trees import tree_of_commit

if TYPE_CHECKING:
    from activemd.engine.evidence import EvidenceStore

_LOG_ROWS_IN_BASELINE = 30


class HookRepository(Repository):
    """One checkout: its contract, checkpoint and gate evidence, and what it stores about the calling conversation."""

    def __init__(self, git: Git, conversation: str) -> None:
        super().__init__(git, cached=True)
        self.conversation = ConversationStore(git, conversation)
        self.scope_key = b""
        """For an edit, the key of `known_scope` from before the contract was read."""

    @property
    def has_contract(self) -> bool:
        """Whether a contract applies on this branch, or would if it could be read."""
        if isinstance(self._workspace_or_error, CannotJudge):
            return self._workspace_or_error.problems != self.loader.missing_error().problems
        return self._workspace_or_error.applies and not self._workspace_or_error.in_force.is_idle

    @property
    def workspace(self) -> Workspace:
        """The contract as it holds for the working tree. Raises CannotJudge if it cannot be read."""
        if isinstance(self._workspace_or_error, CannotJudge):
            raise self._workspace_or_error
        return self._workspace_or_error

    @cached_property
    def _workspace_or_error(self) -> Workspace | CannotJudge:
        try:
            return Workspace(self, agent="hook")
        except CannotJudge as error:
            return error

    @cached_property
    def evidence(self) -> EvidenceStore:
        """The recorded gate runs, and the content that they are compared with."""
        from activemd.agents import gates

        return gates.evidence_records(self.workspace)

    @property
    def latest_contract(self) -> Contract:
        """The contract whose goal, next step and log count: the working copy if it is readable, or else HEAD's."""
        return self.workspace.working_copy.contract or self.workspace.in_force

    @cached_property
    def checkpoint(self) -> Checkpoint | None:
        """The checkpoint in the working tree. None also if it cannot be read, which the commit hook reports."""
        with suppress(CannotJudge):
            return self.workspace.checkpoint
        return None

    @property
    def checkpoint_digest(self) -> str:
        """A digest that changes when the checkpoint is updated. It leaves out `last_gate`, which `gate run` writes."""
        return _checkpoint_digest(self.checkpoint)

    @property
    def task_name(self) -> str:
        task = self.workspace.in_force.task
        return task.name if task else ""

    @property
    def is_done(self) -> bool:
        """Whether the work is done. A task is as soon as its file says so, since committing that needs no OK."""
        task = self.latest_contract.task
        return self.workspace.contract.scope.done or bool(task and task.rules.tracks[0].done)

    @property
    def next_action(self) -> str:
        """The checkpoint's next action, or without a checkpoint the contract's next step. Empty if none is open."""
        checkpoint = self.checkpoint
        if checkpoint and "next_action" in checkpoint.fields:
            return "" if checkpoint.finished else checkpoint.fields["next_action"].text
        from activemd.policy.reader.text.plain import says_nothing

        step = self.latest_contract.next_step
        return "" if checkpoint or step is None or says_nothing(step.text) else step.text

    def outer_log_rows(self, most: int) -> list[LogRow]:
        """The first and the last `most` rows of the status log, which may grow at either end."""
        return _outer_log_rows(self.latest_contract, most)

    def baseline(self) -> Conversation:
        """The stored record. If the task is another by now, it gets the checkpoint and log that the agent found."""
        stored, head, task = self.conversation.read(), self.workspace.head, self.workspace.in_force.task
        if not (stored.tree and head) or stored.task == self.task_name:
            return stored
        from activemd.engine.tasks.files import TaskLoader

        made = history.commits_made(self.git, stored.since, stored.head or None)
        trees = (tree_of_commit(self.git, commit.parents[0]) for commit in reversed(made) if commit.parents)
        found = next((tree for tree in trees if not task or tree.entry(task.rules.path)), self.workspace.tree)
        loader: ContractLoader = TaskLoader(task.name) if task else self.loader
        contract, path = loader.read(found).contract, self.workspace.checkpoint_path
        rows = _outer_log_rows(contract, _LOG_ROWS_IN_BASELINE) if contract else []
        checkpoint = _checkpoint_digest(self.loader.checkpoint(found, path) if path else None)
        return stored._replace(checkpoint=checkpoint, log_rows=tuple(digest(row.cells) for row in rows))

    def record_baseline(self) -> None:
        """Store the present state. What changes from here on is this conversation's work."""
        head, started = self.workspace.head, time.time()
        self.conversation.update(
            tree=self.evidence.content.tree,
            head=head.id if head else "",
            since=started,
            checkpoint=self.checkpoint_digest,
            log_rows=[digest(row.cells) for row in self.outer_log_rows(_LOG_ROWS_IN_BASELINE)],
            resting=True,
            denied_at=0.0,
            continuations=0,
            held_at="",
            task=self.task_name,
        )

    def ensure_baseline(self) -> None:
        """Record a baseline if there is none: the hooks may be new, or the repository outside the host's folders."""
        if not self.conversation.read().tree:
            self.record_baseline()

    def record_denial(self) -> None:
        """Store that the agent was just denied something. If the state cannot be written, the denial still holds."""
        with suppress(CannotJudge):
            self.ensure_baseline()
            self.conversation.update(denied_at=time.time())


def _checkpoint_digest(checkpoint: Checkpoint | None) -> str:
    fields = checkpoint.fields.items() if checkpoint else ()
    return digest(sorted((name, value.text) for name, value in fields if name != "last_gate"))


def _outer_log_rows(contract: Contract, most: int) -> list[LogRow]:
    from activemd.checks.gate import status_rows

    rows = list(status_rows(contract))
    return rows[:most] + rows[most:][-most:]


class HookRun:
    """One hook call while it is handled: the repositories opened for it, which `stack` closes, and its notes."""

    def __init__(self, call: HookCall, stack: ExitStack) -> None:
        self.call, self.host, self._stack = call, call.host, stack
        self._by_root: dict[str, HookRepository | None] = {}
        self.notes: list[tuple[HookRepository, str]] = []
        """What the agent is to be told once, though nothing is denied."""

    @property
    def open_repositories(self) -> list[HookRepository]:
        """The repositories under contract at the folders that the host has open."""
        return self.repositories_at(locate.roots_at(self.call.roots))

    def repositories_at(self, paths: Iterable[str]) -> list[HookRepository]:
        """The repositories under contract that hold these paths, each once."""
        return [found for found in dict.fromkeys(map(self.repository_at, dict.fromkeys(paths))) if found]

    def readable_at(self, roots: Iterable[str]) -> list[HookRepository]:
        """The same, less those that git refuses to open. A command that only names one is still judged."""
        found = []
        for root in roots:
            with suppress(UnreadableCall):
                found += self.repositories_at([root])
        return found

    def repository_at(self, path: str) -> HookRepository | None:
        """The repository that holds a path, or None if there is none or it has no contract."""
        root = locate.root_above(os.path.realpath(path)) if locate.is_path(path) else None
        if root and root not in self._by_root:
            self._by_root[root] = self._open(root)
        return self._by_root[root] if root else None

    def _open(self, root: str) -> HookRepository | None:
        try:
            git = self._stack.enter_context(Git(Path(root)))
        except CannotJudge as error:
            raise UnreadableCall(str(error)) from None
        repository = HookRepository(git, self.call.conversation)
        if self.call.kind == "before" and not self.call.command:
            repository.scope_key = known_scope.key_now(git)
        return repository if git.has_work_tree and repository.has_contract else None
