"""Finds the OKs that `git merge --squash` quotes, indented, from the commits that it combines."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

from activemd.engine.overrides.named_commits import NamedCommits
from activemd.policy.change import Change
from activemd.policy.discovery import is_document
from activemd.policy.message import Message, read_message
from activemd.policy.ok import Ok, well_formed_oks
from activemd.policy.rules import RULES
from activemd.policy.task_files import is_task_file
from activemd.repo import changes, history, merges
from activemd.repo.git import Git
from activemd.repo.history import Commit
from activemd.repo.trees import StoredTree

_QUOTED_COMMIT = r"(?m)^commit ([0-9a-f]{40,64})\n(?:Merge: .*\n)?Author: ([^<\n]*).*\nDate: .*\n((?:(?: {4}.*)?\n)*)"
_CARRIED_RULES = tuple(name for name, rule in RULES.items() if rule.judges != "message")


class QuotedOk(NamedTuple):
    """An OK as a squash quotes it from a commit.

    `paths` are those that it still covers. It is None if git no longer has the squashed commits.
    """

    commit: str
    author: str
    ok: Ok
    paths: frozenset[str] | None

    @property
    def for_the_squash(self) -> Ok:
        """The OK without its `@commit`, and without the rules of a message, since the squash has a new one."""
        if self.ok.paths:
            # Beside paths, `all` covers less than the names of all rules would, so there it stays.
            rules = tuple(rule for rule in ("all", *_CARRIED_RULES) if rule in self.ok.rules)
        else:
            rules = tuple(filter(self.ok.names, _CARRIED_RULES))
        return self.ok._replace(rules=rules, commit=None, limited_to=self.paths)


def quoted_oks(git: Git, change: Change, trailer: str) -> Iterator[QuotedOk]:
    """The well-formed OKs that a change's message quotes."""
    quoted = _quoted_commits(change.message)
    squash = _Squash(git, change, quoted[0][0] if quoted else "")
    for commit_id, author, text in quoted:
        for ok in _oks_in(text, trailer):
            yield QuotedOk(commit_id, author.strip(), ok, squash.covered_paths(commit_id, ok, trailer))


def dropped_oks(git: Git, message: Message, trailer: str) -> list[str]:
    """The notice for a message that has replaced git's own for a squash, if that quotes OKs."""
    file = git.git_dir / "SQUASH_MSG"
    if _quoted_commits(message) or not file.exists():
        return []
    quoted = _quoted_commits(read_message(changes.read_message_file(file)))
    notice = f"the squashed commits have OKs, which count if the message keeps git's own text below its title: {file}"
    return [notice] if any(_oks_in(text, trailer) for _, _, text in quoted) else []


def _quoted_commits(message: Message | None) -> Sequence[tuple[str, str, str]]:
    """The id, the author and the indented message of each commit that a message quotes, the newest first."""
    return re.findall(_QUOTED_COMMIT, "\n".join([*message.body, ""])) if message else []


def _oks_in(indented: str, trailer: str) -> list[Ok]:
    return list(well_formed_oks(read_message(re.sub(r"(?m)^ {4}", "", indented)).trailers(trailer)))


class _Squash:
    """A change that squashes the commits up to `tip`, which git may no longer have."""

    def __init__(self, git: Git, change: Change, tip: str) -> None:
        self._git, self._change, self._tip = git, change, tip

    def covered_paths(self, commit_id: str, ok: Ok, trailer: str) -> frozenset[str] | None:
        """The paths of the approved commit that the squash has as git merged them.

        An OK for a closed path ends where a later commit changes that path, since that takes another.
        """
        commit = next((each for each in self._commits if each.id == commit_id), None)
        if commit is None or ok not in well_formed_oks(commit.message.trailers(trailer)):
            return frozenset() if self._commits else None
        named = NamedCommits(self._git, self._commits, history.Ancestry(self._commits))
        approved = named.find(ok, commit.parents) if ok.commit else commit.id
        from_approved = [paths for _, paths in dropwhile(lambda each: each[0] != approved, self._paths)]
        own, *later = from_approved or [frozenset()]
        if ok.names("scope") or ok.names("frozen"):
            own -= {path for paths in later for path in paths if not (is_document(path) or is_task_file(path))}
        return own & self._as_merged

    @cached_property
    def _commits(self) -> list[Commit]:
        parents = self._change.parents
        return (
            history.between(self._git, self._tip, parents) if parents and history.resolve(self._git, self._tip) else []
        )

    @cached_property
    def _paths(self) -> list[tuple[str | None, frozenset[str]]]:
        return [(each.commit, frozenset(each.by_path)) for each in changes.committed(self._git, self._commits)]

    @cached_property
    def _as_merged(self) -> frozenset[str]:
        """The paths that are as git has merged them, or that had a conflict."""
        tree, conflicts = merges.automatic_merge(self._git, (self._change.parents[0], self._tip))
        merged = StoredTree(self._git, tree)
        return conflicts.union(file.path for file in self._change.files if file.new == merged.entry(file.path))
