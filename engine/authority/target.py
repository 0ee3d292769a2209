"""The target of a change or a range: the tip of the trunk that it is going into, as the receiving side has it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial

from activemd.engine.authority.trunks import Trunks
from activemd.engine.in_force import in_force_at
from activemd.engine.loader import is_written
from activemd.engine.repository import Repository
from activemd.policy import active_phase
from activemd.policy.contract import Contract
from activemd.policy.rule_merge import Rules, rules_of
from activemd.repo import history
from activemd.repo.trees import tree_of_commit


class Target:
    """A target, or with `tip` None the lack of one.

    `landed` gives the tips whose commits have landed. `branch` is the target's name, if a request, a push or a person
    has named it. `is_dropped` says that a forced push is taking commits off it.
    """

    def __init__(
        self,
        repository: Repository,
        tip: str | None,
        landed: Callable[[], Sequence[str]] = tuple,
        branch: str | None = None,
        is_dropped: bool = False,
    ) -> None:
        self._repository, self._git, self._landed = repository, repository.git, landed
        self.tip, self.branch, self.is_dropped = tip, branch, is_dropped
        self.contract_at = cache(self._contract_at)
        """Gives the contract that is written in a commit, or None."""
        self.tree_at = cache(partial(tree_of_commit, self._git))
        """Gives the tree of a commit, such as one of the `versions`."""
        self.fork = cache(self._fork)
        """Gives the newest commit that the target shares with some commits, or None."""

    @property
    def contract(self) -> Contract | None:
        return self.contract_at(self.tip)

    @cached_property
    def rules(self) -> Rules:
        return rules_of(self.contract)

    @property
    def is_signed(self) -> bool:
        return self.contract is not None and self.contract.settings.override == "signed"

    @property
    def is_covered(self) -> bool:
        """Whether the contract applies on the target's own branch. If so, all that is going there is judged."""
        return bool(self.contract and self.branch and active_phase.applies(self.contract, self.branch))

    def binds(self, branch: str | None) -> bool:
        """Whether the target has a contract that holds for work on this branch."""
        return self.contract is not None and (self.is_covered or active_phase.applies(self.contract, branch))

    def tips(self) -> tuple[str, ...]:
        """The target's tip, if there is one. A signature that its history holds is spent."""
        return (self.tip,) if self.tip else ()

    @cached_property
    def landed(self) -> tuple[str, ...]:
        """The tips whose commits have landed."""
        return tuple(self._landed())

    def versions(self, fork: str | None) -> list[str]:
        """The commits whose version of a path or of the rules is "as the target has it", for work with this fork.

        The fork counts, since merging a path that is as it was there leaves the target's own version.
        """
        return list(dict.fromkeys(filter(None, (None if self.is_dropped else self.tip, fork))))

    def _contract_at(self, commit_id: str | None) -> Contract | None:
        contract = in_force_at(self._repository, commit_id).contract if commit_id else None
        return contract if is_written(contract) else None

    def _fork(self, *commits: str) -> str | None:
        if self.tip is None or not commits:
            return None
        return self.tip if self.tip in commits else history.merge_base(self._git, self.tip, *commits)


def of_checkout(repository: Repository, trunks: Trunks, head: str | None, branch: str | None) -> Target:
    """The target of the next commit in a checkout."""
    # With no trunk, nothing tells what has landed, so all has.
    tip = (trunks.nearest(head, branch) or head) if head else None
    return Target(repository, tip, lambda: trunks.tips or ([head] if head else []))
