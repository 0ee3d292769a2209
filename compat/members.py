"""The members that classes of release c4f615a have lost. `lookup` copies each group onto the class that it names."""

from __future__ import annotations

from dataclasses import replace
from typing import Any


class OldStyleClass(type):
    """The metaclass of an old-style class. `isinstance` also accepts instances of the class in its `_today`."""

    _today: type

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, cls._today) or super().__instancecheck__(instance)


class _Library:
    @property
    def named(self: Any) -> Any:
        return self.loader.named

    @named.setter
    def named(self: Any, path: Any) -> None:
        self.loader.named = path

    def read(self: Any, tree: Any, found: Any = None) -> Any:
        return self.loader.read(tree, found)

    def after(self: Any, before: Any, change: Any) -> Any:
        return self.loader.after(before, change)

    def in_full(self: Any, stated: Any, tree: Any) -> Any:
        return self.loader.with_log_rows(stated, tree)

    def checkpoint(self: Any, tree: Any, path: str) -> Any:
        return self.loader.checkpoint(tree, path)

    def missing(self: Any) -> Any:
        return self.loader.missing_error()


class _Site:
    @property
    def library(self: Any) -> Any:
        from activemd.engine.repository import Repository

        # Not `self`, whose `checkpoint` is another thing than the method of that name.
        return vars(self).setdefault("_library", Repository(self.git))


class _CheckpointTrail:
    def completed(self: Any, context: Any, change: Any, contract: Any, mark: Any) -> Any:
        path, _, written, wrote = self.facts(change, contract, context.checkpoint_path, mark)
        return replace(context, checkpoint_path=path, checkpoint_written=written, wrote_checkpoint=wrote)


class _Walk:
    @property
    def ledger(self: Any) -> Any:
        from activemd.compat.audit import ledger_of

        return ledger_of(self)

    def steps(self: Any) -> Any:
        from activemd.compat.audit import steps_of

        return steps_of(self)


class _Hosting:
    def branch_of(self: Any, commit: Any) -> Any:
        return self._range.branch if self.is_own(commit.id) else None


class _Block:
    @property
    def info(self: Any) -> Any:
        if self.is_status:
            return "status"
        return "literal" if self.literal else self.language or self.column or self.opening


LOST_MEMBERS: dict[str, type] = {
    "agents.hooks.repositories:HookRepository": _Site,
    "engine.audit.checkpoints:CheckpointHistory": _CheckpointTrail,
    "engine.audit.squashes:CommitOrigins": _Hosting,
    "engine.audit.walk:Walk": _Walk,
    "engine.repository:Repository": _Library,
    "policy.reader.markdown.blocks:Block": _Block,
}
