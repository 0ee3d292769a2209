"""Works out what a change does to tasks, and which task it passes on."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from activemd.engine.in_force import BeforeAndAfter, InForce, before_and_after, in_force_at, merge_base_contract
from activemd.engine.judge import Judgement
from activemd.engine.loader import is_written
from activemd.engine.tasks.files import stated_rules
from activemd.engine.tasks.landing import Start
from activemd.engine.tasks.open_task import LastTask, Tasks
from activemd.policy.change import Change
from activemd.policy.checkpoint import Checkpoint
from activemd.policy.context import NO_TASKS, TaskEdit, TaskFacts
from activemd.policy.contract import Contract, SourceText, Task
from activemd.policy.errors import Problem, Source
from activemd.policy.rule_merge import rules_of
from activemd.policy.task_files import TASK_FOLDER, task_checkpoint, task_contract, task_folder, task_named_by
from activemd.policy.tasks import combined, with_earlier_phases
from activemd.repo import changes, history, worktree
from activemd.repo.git import Git


class TaskChange(NamedTuple):
    """The tasks around one change. `contract` judges it: the standing one, combined with the open task."""

    contract: Contract
    facts: TaskFacts = NO_TASKS
    before: LastTask | None = None
    started: LastTask | None = None
    files: Mapping[str, BeforeAndAfter] = {}
    """By name, the file of each task that has not landed and that the change may have edited."""

    @property
    def with_start(self) -> Contract:
        """The contract if the task that the change starts is allowed to open. It names the checkpoint."""
        return combined(self.contract, self.facts.started) if self.facts.started else self.contract

    @property
    def problems(self) -> list[Problem]:
        """What makes a task unreadable after the change."""
        stated = {self.before.name: self.before.rules.stated} if self.before and self.before.rules else {}
        stated.update((name, file.after) for name, file in self.files.items())
        return [problem for each in stated.values() for problem in each.problems]


def around(
    tasks: Tasks,
    change: Change,
    contracts: BeforeAndAfter,
    standing: Contract,
    before: LastTask | None,
    fork: Callable[[], str | None],
    by_agent: bool = False,
) -> TaskChange:
    """What a change does to tasks. `before` is its first parent's task, and `fork` gives where it left the trunk."""
    if not is_written(standing):
        return TaskChange(standing)
    binds_agent = by_agent and standing.settings.tasks == "agents"
    needs_task, current = (
        binds_agent or tasks.landing.is_required(standing),
        before if before and before.rules else None,
    )
    names = _touched(change, contracts, current)
    if not (names or before):
        return TaskChange(combined(standing, None, needs_task))
    # What an agent adds on a local trunk would be an open task on any branch that is made from there.
    guarded = (
        n for n in names if (binds_agent and _is_added(change, n)) or _is_unlanded(tasks, change, n, before, standing)
    )
    files = {name: _file(tasks, change, name, current) for name in guarded}
    started = _started(tasks, change, files, [] if current else names)
    first = current or started
    edits = tuple(
        _edit(tasks, change, name, file, _objection(change, name, first and first.name, standing, needs_task))
        for name, file in files.items()
    )
    facts = _facts(tasks, change, edits, started, started or before, fork, standing)
    return TaskChange(combined(standing, _task(tasks.git, change, before), needs_task), facts, before, started, files)


def passed_on(
    tasks: Tasks, change: Change, found: TaskChange, judgement: Judgement, is_clean: Callable[[str], bool]
) -> LastTask | None:
    """The task of a commit's children. `is_clean` says whether a task's folder has no refused change that is left.

    No change to a task takes effect while it has one, so that an OK for something else does not bring that into force.
    """
    before, started = found.before, found.started
    if started and (started.rules is None or (judgement.task and judgement.task.name == started.name)):
        return started
    if before is None or before.rules is None or before.name not in found.files:
        return before
    stated = found.files[before.name].after
    if _is_pruned(tasks, change, before.name):
        return None
    if stated.problems or not is_clean(task_folder(before.name)):
        return before._replace(rules=InForce(stated, before.rules.contract))
    if stated.contract:
        return before._replace(rules=InForce(stated, stated.contract))
    below = tasks.at(change.commit or "", found.contract.standing)
    return below if below and is_clean(task_folder(below.name)) else None


def _touched(change: Change, contracts: BeforeAndAfter, current: LastTask | None) -> list[str]:
    """The tasks whose file the change edits. A merge may also bring edits of the open one."""
    paths = [path for path in change.by_path if path.startswith(TASK_FOLDER)]
    own = contracts.before.inputs | contracts.after.inputs if paths else frozenset()
    names = [name for path in paths if path not in own and (name := task_named_by(path))]
    return list(dict.fromkeys([*names, *([current.name] if current and change.is_merge else [])]))


def _is_unlanded(tasks: Tasks, change: Change, name: str, before: LastTask | None, standing: Contract) -> bool:
    if before and before.name == name:
        return before.rules is not None
    return tasks.is_unlanded(name, change.own_parents, standing, _start_of(change) if _is_added(change, name) else None)


def _is_pruned(tasks: Tasks, change: Change, name: str) -> bool:
    """Whether a task is deleted on a trunk. That is free even if the range's base lacks it, as it allows no work."""
    return not change.after.entry(task_contract(name)) and tasks.landing.on_trunk()


def _start_of(change: Change) -> Start:
    return Start(change.commit, next(iter(change.parents), None))


def _is_added(change: Change, name: str) -> bool:
    file = change.by_path.get(task_contract(name))
    return bool(file and file.new and not file.old)


def _file(tasks: Tasks, change: Change, name: str, current: LastTask | None) -> BeforeAndAfter:
    repository, known = (
        tasks.repository_of(name),
        [current.rules] if current and current.rules and current.name == name else [],
    )
    parents = [*known, *(in_force_at(repository, parent) for parent in change.own_parents[len(known) :])]
    file = before_and_after(repository, change, parents)
    ours = rules_of(parents[0].stated.contract) if change.is_merge else None
    if ours and file.merged_rules not in (None, ours) and merge_base_contract(repository, change) is None:
        # The other side has started a task of the same name, which took no OK.
        return file._replace(merged_rules=ours)
    return file


def _started(
    tasks: Tasks, change: Change, files: Mapping[str, BeforeAndAfter], others: Sequence[str]
) -> LastTask | None:
    """The unlanded task that the change adds, readable or not, or else one of the `others`, which have landed."""
    new = (name for name, file in files.items() if file.adopting or (file.after.problems and not file.in_force))
    added = tasks.in_order(new) or [name for name in others if name not in files and _is_added(change, name)]
    if not added or change.is_merge:
        return None
    file = files.get(added[0])
    return LastTask(added[0], _start_of(change), file and InForce(file.after, file.after.contract))


def _facts(
    tasks: Tasks,
    change: Change,
    edits: tuple[TaskEdit, ...],
    started: LastTask | None,
    last: LastTask | None,
    fork: Callable[[], str | None],
    standing: Contract,
) -> TaskFacts:
    def of_landed_task() -> Checkpoint | None:
        if last is None or last.rules:
            return None
        return tasks.repository_of(last.name).loader.checkpoint(change.after, task_checkpoint(last.name))

    new_task = _task(tasks.git, change, started)
    all_work = partial(_all_work, tasks.git, change, cache(partial(_bases, tasks, change, last, fork, standing)))
    return TaskFacts(edits, new_task and with_earlier_phases(new_task), all_work, of_landed_task)


def _objection(
    change: Change, name: str, first: str | None, standing: Contract, needs_person: bool
) -> SourceText | None:
    """Why starting this task takes an OK. `first` is the open task, or else the first that the change starts."""
    if change.is_merge:
        return SourceText(f"the merge adds the task {name}, which neither side has", Source(task_contract(name)))
    if first and first != name:
        text = f"the change starts the task {name} on top of the task {first}, which has not landed or not been pushed"
        return SourceText(text, Source(task_contract(first)))
    source = standing.settings.sources.get("tasks") or Source(standing.path)
    return SourceText(f"the change starts the task {name}, which takes a person's OK", source) if needs_person else None


def _edit(tasks: Tasks, change: Change, name: str, file: BeforeAndAfter, objection: SourceText | None) -> TaskEdit:
    # An unreadable task is a finding of its own. For the rules it counts as unchanged.
    proposed, merged = (file.before.contract, None) if file.after.problems else (file.after.contract, file.merged_rules)
    rules = stated_rules(file.before) if merged is None else merged, stated_rules(file.after)
    in_force = None if file.adopting or _is_pruned(tasks, change, name) else file.in_force
    return TaskEdit(task_folder(name), in_force, file.before.contract, proposed, merged, rules, objection)


def _task(git: Git, change: Change, last: LastTask | None) -> Task | None:
    if not (last and last.rules and last.rules.contract):
        return None
    path = task_checkpoint(last.name)
    has_one = change.after.entry(path) or (change.before.entry(path) and change.after.entry(task_contract(last.name)))
    is_untracked = not (has_one or change.commit) and worktree.DiskTree(git.root).entry(path)
    return Task(last.name, last.rules.contract, path if has_one or is_untracked else None)


def _bases(
    tasks: Tasks, change: Change, last: LastTask | None, fork: Callable[[], str | None], standing: Contract
) -> list[str]:
    """The commits whose content is no work of the task: where it last caught up with a trunk, and where it started."""
    local = () if tasks.landing.is_required(standing) or not change.parents else tasks.landing.arriving()
    forks = (history.merge_base(tasks.git, tip, *change.own_parents) for tip in local)
    return list(dict.fromkeys(filter(None, (fork(), *forks, last and last.start.parent))))


def _all_work(git: Git, change: Change, bases: Callable[[], list[str]], with_change: bool) -> dict[str, float]:
    """The changed lines of each file that differs from all of the bases."""
    diffs = [
        {file.path: math.inf if file.diff.too_large else file.diff.size for file in files if not file.moved_to}
        for files in (changes.since(git, base, change, with_change) for base in bases())
    ]
    shared = (path for first in diffs[:1] for path in first if all(path in each for each in diffs))
    return {path: min(each[path] for each in diffs) for path in shared}
