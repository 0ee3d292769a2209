"""Finds the OKs that later commits give to an earlier one, as in `User-OK: scope @1a2b3c4 - reason`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from activemd.engine.overrides.named_commits import NamedCommits
from activemd.engine.overrides.trailers import MAX_OKS, AcceptedOk, Landed, accept, unless_spent
from activemd.policy.change import Change
from activemd.policy.contract import Settings
from activemd.policy.ok import Ok, well_formed_oks
from activemd.repo.git import Git
from activemd.repo.history import Ancestry, Commit

_SHORT_ID = re.compile(r"@[0-9a-fA-F]{7}")


class LaterOks:
    """An index of the `@commit` OKs in a range, by the commit that each one approves.

    Without `git` it finds commits only by their ids, and takes no signature for spent.
    """

    def __init__(
        self, commits: Sequence[Commit], ancestry: Ancestry, landed: Landed = tuple, *, git: Git | None = None
    ) -> None:
        self._git, self.landed = git, landed
        self.named = NamedCommits(git, commits, ancestry)
        self._carriers = [commit for commit in commits if _SHORT_ID.search("\n".join(commit.message.body))]
        self._by_trailer: dict[str, dict[str, list[tuple[Commit, Ok]]]] = {}

    def oks_for(self, change: Change, settings: Settings) -> Iterator[AcceptedOk]:
        """The OKs from this commit's descendants that count for it.

        One that does not count is a finding of the commit that carries it, and not of this one.
        """
        for later, ok in self._index(settings.override_trailer).get(change.commit or "", ()):
            result = accept(ok, later.author.name, change.files, settings)
            if self._git and isinstance(result, AcceptedOk):
                result = unless_spent(self._git, result, change.files, settings, self.landed, later.id)
            if isinstance(result, AcceptedOk):
                yield result

    def _index(self, trailer: str) -> dict[str, list[tuple[Commit, Ok]]]:
        """The OKs with this trailer key, each with the commit that carries it, by the id of the commit it approves."""
        if trailer not in self._by_trailer:
            index = self._by_trailer[trailer] = {}
            for later in self._carriers:
                texts = later.message.trailers(trailer)
                oks = [ok for ok in well_formed_oks(texts if len(texts) <= MAX_OKS else ()) if ok.commit]
                # Of commits with the same content, the latest is found first, and is usually listed last.
                targets = {ok: self.named.find(ok, later.parents) for ok in reversed(oks)}
                for ok in oks:
                    if isinstance(target := targets[ok], str):
                        index.setdefault(target, []).append((later, ok))
        return self._by_trailer[trailer]
