"""Finds the OKs that later commits give to an earlier one, as in `User-OK: scope @1a2b3c4 - reason`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from activemd.engine.overrides.trailers import MAX_OKS, AcceptedOk, accept
from activemd.policy.change import Change
from activemd.policy.contract import Settings
from activemd.policy.ok import well_formed_oks
from activemd.repo.history import Ancestry, Commit

_SHORT_ID = re.compile(r"@([0-9a-fA-F]{7})")


class LaterOks:
    """An index of the commits in a range, by the commit ids that their messages mention."""

    def __init__(self, commits: Sequence[Commit], ancestry: Ancestry) -> None:
        self._ancestry = ancestry
        self._mentions: dict[str, list[Commit]] = {}
        for commit in commits:
            for short in set(_SHORT_ID.findall("\n".join(commit.message.body))):
                self._mentions.setdefault(short.lower(), []).append(commit)

    def oks_for(self, change: Change, settings: Settings) -> Iterator[AcceptedOk]:
        """The OKs from this commit's descendants that count for it.

        One that does not count is a finding of the commit that carries it, and not of this one.
        """
        commit_id = change.commit or ""
        for later in self._mentions.get(commit_id[:7], ()):
            texts = later.message.trailers(settings.override_trailer)
            if len(texts) > MAX_OKS or not self._ancestry.contains(later.parents, commit_id):
                continue
            for ok in well_formed_oks(texts):
                if ok.commit and commit_id.startswith(ok.commit):
                    result = accept(ok, later.author.name, change.files, settings)
                    yield from [result] if isinstance(result, AcceptedOk) else []
