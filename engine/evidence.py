"""Records how each gate or goal command last ran in this worktree, and on which content.

Bookkeeping does not count as content. Nor do a command's products: the untracked files that it leaves behind.
"""

import re
import time
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from activemd.checks.frozen import frozen_by
from activemd.checks.scope import allowed_by, allowed_manifest
from activemd.policy import active_phase
from activemd.policy.change import Change
from activemd.policy.contract import Contract
from activemd.policy.task_files import is_task_file
from activemd.policy.tree import Entry
from activemd.repo import changes, history, refs, scratch_index, snapshots, state
from activemd.repo.git import Git
from activemd.repo.trees import StoredTree

_STATE = "evidence"
_MAX_COMMANDS = 500
# Running the tests by hand leaves these too, so they are products even if no recorded command made them.
_CACHE = r"(^|/)(__pycache__|node_modules|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.coverage|\.DS_Store)(/|$)"
_CODE = r"\.(py|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|scala|swift|rb|php|cs|c|cc|cpp|h|hpp|exs?|dart|lua|sh|sql)$"

Colour = Literal["green", "red", "stale", "never run"]


class RunResult(Protocol):
    """What `EvidenceStore.record` needs to know of a finished command."""

    @property
    def passed(self) -> bool: ...

    @property
    def summary(self) -> str: ...


_R = TypeVar("_R", bound=RunResult)


class RecordedRun(NamedTuple):
    """A command's last run.

    `tree` is the content at its start, `when` its start in Unix time, and `edited` the paths that changed while it ran.
    """

    passed: bool
    summary: str
    tree: str
    when: float
    edited: tuple[str, ...] = ()


class CommandStatus(NamedTuple):
    """How a command stands for some content. `changed` are the paths that make it stale, where they are known."""

    colour: Colour
    run: RecordedRun | None = None
    changed: tuple[str, ...] = ()

    @property
    def green(self) -> bool:
        return self.colour == "green"


class EvidenceStore:
    """One worktree's recorded runs. It takes one snapshot of the working tree, and a new one around each `record`."""

    def __init__(self, git: Git, contract: Contract, bookkeeping: Collection[str]) -> None:
        self._git, self._contract, self._bookkeeping = git, contract, bookkeeping
        self._stored = state.load(git.git_dir, _STATE)

    def record(self, command: str, run: Callable[[], _R]) -> _R:
        """Call `run`, which runs the command, and keep its result. Until it returns, the command counts as red."""
        self._store(command, RecordedRun(False, "it did not finish", "", time.time()), {})
        self.content = before = snapshots.take(self._git)
        started = time.time()
        try:
            result = run()
        finally:
            self.content = after = snapshots.take(self._git)
            changed = snapshots.differences(self._git, before.tree, after.tree) or {}
            made = {
                path: new.id if new else ""
                for path, new in changed.items()
                if self._is_made_by_command(path, before, after)
            }
            self._store(command, None, made)
        edited = tuple(path for path in changed if path not in made and not self._is_bookkeeping(path))
        self._store(command, RecordedRun(result.passed, result.summary, before.tree, started, edited), {})
        return result

    def status(self, command: str) -> CommandStatus:
        """How a command stands for the working tree."""
        return self._status(command, self.changed_since)

    def status_for(self, change: Change, command: str) -> CommandStatus:
        """How a command stands for the content that a change would commit."""
        return self._status(command, lambda tested: self._changed_in(change, tested))

    @cached_property
    def content(self) -> snapshots.Snapshot:
        return snapshots.take(self._git)

    def _status(self, command: str, compare: Callable[[str], list[str] | None]) -> CommandStatus:
        run = _read_run(_table(self._stored, "runs").get(command))
        if run is None:
            return CommandStatus("never run")
        if not run.tree:
            return CommandStatus("red", run)
        changed = compare(run.tree)
        if changed is None:
            return CommandStatus("stale", run, run.edited)
        work = tuple(path for path in changed if not self._is_bookkeeping(path))
        if not run.passed and set(work) <= set(run.edited):
            return CommandStatus("red", run)
        if work or run.edited:
            return CommandStatus("stale", run, work or run.edited)
        return CommandStatus("green", run)

    def changed_since(self, tested: str) -> list[str] | None:
        """The paths, products aside, in which the working tree differs from a tree. None if git has pruned that."""
        if not scratch_index.is_read_only(self._git):
            return self._changed_in_content(self.content, tested)
        with scratch_index.temporary_objects(self._git):
            return self._changed_in_content(snapshots.take(self._git), tested)

    def _changed_in_content(self, now: snapshots.Snapshot, tested: str) -> list[str] | None:
        changed = snapshots.differences(self._git, tested, now.tree)
        if changed is None:
            return None

        def is_left_behind(path: str, new: Entry | None) -> bool:
            is_untracked = path in now.untracked if new else self._head.entry(path) is None
            return is_untracked and self._is_product(path, new and new.id)

        return [path for path, new in changed.items() if not is_left_behind(path, new)]

    def _changed_in(self, change: Change, tested_id: str) -> list[str] | None:
        """The paths in which the content that a change would commit differs from a tested tree."""
        base = change.before.id if isinstance(change.before, StoredTree) else self._head.id
        beyond_base = snapshots.differences(self._git, base, tested_id)
        if beyond_base is None:
            return None
        changed = []
        for path in sorted({*beyond_base, *change.by_path}):
            old, file = change.before.entry(path), change.by_path.get(path)
            tested, committed = beyond_base.get(path, old), file.new if file else old
            if tested != committed and (old or committed or self._is_work(path, tested)):
                changed.append(path)
        return changed

    def _is_work(self, path: str, untracked: Entry | None) -> bool:
        """Whether an untracked file belongs in the commit, being in scope and no product."""
        return untracked is not None and not self._is_product(path, untracked.id) and self._may_be_committed(path)

    def _is_made_by_command(self, path: str, before: snapshots.Snapshot, after: snapshots.Snapshot) -> bool:
        """Whether a file that changed during a run is a product. A file that was work before, or new code, is not."""
        if path not in before.untracked:
            is_work = re.search(_CODE, path) and not re.search(_CACHE, path) and self._may_be_committed(path)
            return path in after.untracked and not is_work and StoredTree(self._git, before.tree).entry(path) is None
        old = StoredTree(self._git, before.tree).entry(path)
        return self._is_product(path, old and old.id) or not self._may_be_committed(path)

    def _is_product(self, path: str, blob: str | None) -> bool:
        """Whether a command left this version of the file behind. A product in scope becomes work once it is edited."""
        left = _table(self._stored, "products").get(path)
        if not isinstance(left, list):
            return bool(re.search(_CACHE, path))
        return not blob or blob in left or not self._may_be_committed(path) or bool(re.search(_CACHE, path))

    def _is_bookkeeping(self, path: str) -> bool:
        return path in self._bookkeeping or is_task_file(path)

    @cached_property
    def _head(self) -> StoredTree:
        return StoredTree(self._git, self._head_commit.tree if self._head_commit else self._git.empty_tree)

    @cached_property
    def _head_commit(self) -> history.Commit | None:
        return history.head(self._git)

    def _may_be_committed(self, path: str) -> bool:
        change = changes.proposal(self._git, self._head_commit, ())
        return any(
            each.scope_rests or allowed_by(each, path) or allowed_manifest(each, change, path)
            for each in self._on_each_track
            if not frozen_by(each, path)
        )

    @cached_property
    def _on_each_track(self) -> list[Contract]:
        tracks = active_phase.possible_tracks(self._contract, refs.current_branch(self._git))
        return [active_phase.select_on_track(self._contract, track) for track in tracks]

    def _store(self, command: str, run: RecordedRun | None, made: dict[str, str]) -> None:
        with state.editing(self._git.git_dir, _STATE) as stored:
            runs, products = _table(stored, "runs"), _table(stored, "products")
            if run and not _is_outdated(run, _read_run(runs.get(command))):
                runs.pop(command, None)
                runs[command] = run._asdict()
            for path, blob in made.items():
                # Older evidence holds the older versions.
                earlier = products.get(path)
                products[path] = [*(earlier[-20:] if isinstance(earlier, list) else ()), blob]
            stored.update(runs=dict(list(runs.items())[-_MAX_COMMANDS:]), products=products)
        # The caller reports on its own run, even if that is outdated.
        self._stored = stored | {"runs": runs | {command: run._asdict()}} if run else stored


def _is_outdated(run: RecordedRun, stored: RecordedRun | None) -> bool:
    """Whether another run of the command began after this one, and has finished."""
    return bool(stored and stored.tree and run.tree and run.when < stored.when <= time.time())


def _table(stored: dict[str, Any], name: str) -> dict[str, Any]:
    table = stored.get(name)
    return table if isinstance(table, dict) else {}


def _read_run(record: Any) -> RecordedRun | None:
    try:
        passed, summary, tree, when, edited = (record[field] for field in RecordedRun._fields)
        return RecordedRun(passed is True, str(summary), str(tree), float(when), tuple(map(str, edited)))
    except (KeyError, TypeError, ValueError):
        return None
