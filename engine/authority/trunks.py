"""Finds the trunks: the default branch, and the branches that its contract names in `Trunk branches`."""

from __future__ import annotations

from functools import cached_property

from activemd.engine.in_force import in_force_at
from activemd.engine.repository import Repository
from activemd.policy import branches
from activemd.policy.contract import Settings
from activemd.repo import history
from activemd.repo.refs import BranchList, DefaultBranch

_USUAL_TRUNKS = ("develop",)


class Trunks:
    """The branches where work lands. There are none without a default branch. `listed` spares reading the refs."""

    def __init__(self, repository: Repository, default: DefaultBranch | None, listed: BranchList | None = None) -> None:
        self._repository, self._git, self.default, self._given = repository, repository.git, default, listed
        self._having: dict[str, list[str]] = {}

    def includes(self, branch: str | None) -> bool:
        """Whether a branch of this name is a trunk, or would be."""
        if branch is None or self.default is None:
            return False
        return branch == self.default.name or branches.matches(trunk_patterns(self._settings), branch)

    @cached_property
    def all(self) -> tuple[DefaultBranch, ...]:
        """The trunks that exist, the default branch first."""
        if self.default is None:
            return ()
        return self.default, *self._listed.beside(self.default, self.includes)

    @cached_property
    def tips(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(tip for trunk in self.all for tip in trunk.tips))

    def local_tips(self) -> tuple[str, ...]:
        """The tips of the trunks' local branches, which may have commits that are not pushed yet."""
        return tuple(tip for trunk in self.all for tip in self._listed.local(trunk.name))

    def tips_of(self, branch: str | None) -> tuple[str, ...]:
        """The tips of the trunk with this name, if there is one."""
        return next((trunk.tips for trunk in self.all if trunk.name == branch), ())

    def having(self, commit_id: str) -> list[str]:
        """The tips that have this commit."""
        if commit_id not in self._having:
            tips = (tip for tip in self.tips if tip == commit_id or history.contains(self._git, tip, commit_id))
            self._having[commit_id] = list(tips)
        return self._having[commit_id]

    def nearest(self, commit_id: str, branch: str | None = None) -> str | None:
        """The tip that a commit on this branch is going into: the branch's own, else the one that lacks the least.

        Of those that lack the same, it is the one that has moved on the least.
        """
        tips = self.tips_of(branch) or self.tips
        if len(tips) < 2:
            return next(iter(tips), None)
        return min(tips, key=lambda tip: history.ahead_and_behind(self._git, commit_id, tip))

    @property
    def is_signed(self) -> bool:
        return self._settings.override == "signed"

    @cached_property
    def _listed(self) -> BranchList:
        return self._given or BranchList(self._git)

    @cached_property
    def _settings(self) -> Settings:
        contract = in_force_at(self._repository, self.default.tips[0]).contract if self.default else None
        return contract.settings if contract else Settings()


def trunk_patterns(settings: Settings) -> tuple[str, ...]:
    """The patterns of the trunks beside the default branch."""
    named = settings.trunk_branches
    return named if named is not None else () if settings.override == "signed" else _USUAL_TRUNKS


def trunks_here(repository: Repository) -> Trunks:
    """The trunks, as this clone knows them."""
    listed = BranchList(repository.git)
    return Trunks(repository, listed.default(), listed)
