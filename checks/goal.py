"""goal: a goal is complete only by evidence, and its terms hold once work has begun.

COMPLETE passes after `activemd goal verify` was green on this content. With a criterion unticked it fails, and so does
swapping a criterion's command for `true`.
"""

from __future__ import annotations

from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING

from activemd.policy.discovery import GOAL_CONFIG
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.finding import Finding, Notice
from activemd.policy.wording import clip, some, span

if TYPE_CHECKING:
    from activemd.policy.change import Change
    from activemd.policy.contract import Contract
    from activemd.policy.goal.model import Goal, GoalConfig, GoalFiles
    from activemd.policy.tree import Tree

_SHOWN = 8
_VERIFY = "run `activemd goal verify` after the last edit and stage all that it tested; while it fails, write CONTINUE"
_END = "end the goal with `status: FAILED`, or ask a person to raise the budget"
_RELEASE = "to go on without the goal, a person sets `active_goal: null`, with an OK for the rule goal"


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    if GOAL_CONFIG not in change.context.documents and GOAL_CONFIG not in change.by_path:
        return
    from activemd.policy.goal.loading import load_goal

    now = load_goal(change.after)
    own = [path for path in change.by_path if path == GOAL_CONFIG or path.startswith(("goals/", f"{now.folder}/"))]
    results = min((list(_judged(change, base, now)) for base in change.bases(own)), key=len)
    deleted = any(isinstance(result, Finding) and result.key == "deleted" for result in results)
    if (change.work or (own and not change.is_proposal)) and not deleted:
        yield from _unreadable(change, now.problems)
    yield from results


def _unreadable(change: Change, problems: tuple[Problem, ...]) -> Iterator[Finding]:
    if problems and change.commit is None:
        raise CannotJudge(*problems)
    yield from (_finding(message, fix, source or Source(GOAL_CONFIG)) for message, fix, source in problems)


def _finding(message: str, fix: str, place: Source) -> Finding:
    return Finding("goal", message, fix, place.path, place.line or None)


def _judged(change: Change, base: Tree, now: GoalFiles) -> Iterator[Finding | Notice]:
    from activemd.policy.goal.loading import load_goal
    from activemd.policy.goal.model import goal_folder

    was = load_goal(base)
    if not change.is_proposal:
        edited = (goal_folder(file.path) for file in change.files if was.config and file.new and not file.moved_from)
        for folder in dict.fromkeys(filter(None, (was.folder, now.folder, *edited))):
            old = was if folder == was.folder else load_goal(base, folder)
            new = now if folder == now.folder else load_goal(change.after, folder)
            if folder != now.folder and old.goal and change.after.entry(old.goal.path):
                yield from _unreadable(
                    change, tuple(each for each in new.problems if each not in (*old.problems, *now.problems))
                )
            yield from _terms(change, old, new, is_active=folder == was.folder)
            if new.goal and new.goal != old.goal:
                yield from _status(change, old.goal, new, new.goal)
    # The commit that repairs a goal is judged by what it makes of it.
    in_force = now if was.problems and not (was.goal and was.config) else was
    if in_force.goal and in_force.goal.status != "COMPLETE":
        yield from _work(change, in_force, in_force.goal, now if now.folder == in_force.folder else in_force)


def _terms(change: Change, old: GoalFiles, new: GoalFiles, *, is_active: bool) -> Iterator[Finding]:
    if old.goal is None or not old.goal.begun:
        return
    # Only COMPLETE takes proof. If FAILED released a goal too, two commits would shed any budget or drift limit.
    was_complete = old.goal.status == "COMPLETE"
    complete = was_complete or (new.goal is not None and new.goal.status == "COMPLETE")
    released = complete and not (new.config and new.config.active == old.folder)
    gone = [path for path in (old.goal.path, GOAL_CONFIG) if not change.after.entry(path)]
    if gone and is_active and not released:
        message = f"the change deletes the goal {old.goal.id}, on which work has begun"
        yield from (Finding("goal", message, change.take_back(path), path, key="deleted") for path in gone)
    if new.goal:
        yield from _altered(change, old.goal.path, _goal_terms(old.goal), _goal_terms(new.goal))
        if new.goal.iteration < old.goal.iteration:
            message = f"the change sets the iteration back from {old.goal.iteration} to {new.goal.iteration}"
            yield _finding(message, f"set it to {old.goal.iteration} or more", new.goal.source("iteration"))
    if is_active and old.config and new.config and not (released and was_complete):
        config = new.config._replace(active=old.folder) if released else new.config
        yield from _altered(change, GOAL_CONFIG, _config_terms(old.config), _config_terms(config))
    if new.goal and old.log and new.log and new.log.closed < old.log.closed:
        path = f"{old.folder}/time-log.json"
        message = f"the change takes time off the log: {span(old.log.closed)} before, {span(new.log.closed)} after"
        yield Finding("goal", message, change.take_back(path), path)


def _goal_terms(goal: Goal) -> dict[str, Source]:
    terms = {f"{each.id}: {each.text}": each.source for each in goal.criteria}
    terms |= {f"{each.id} runs `{run.text}`": run.source for each in goal.criteria for run in each.commands}
    budget = {"max_iterations": goal.max_iterations, "max_hours": goal.max_hours}
    return terms | {f"{key}: {value:g}": goal.source(key) for key, value in budget.items() if value}


def _config_terms(config: GoalConfig) -> dict[str, Source]:
    terms = {f"active_goal: {config.active or 'null'}": config.source("active_goal")}
    terms |= {
        f"verify.{v.name} runs `{v.command}`{'' if v.required else ' (optional)'}": v.source for v in config.verifiers
    }
    terms |= {f"drift allows {p}": config.drift.source for p in config.drift.patterns()} if config.drift else {}
    budget = {"budget.max_iterations": config.max_iterations, "budget.max_hours": config.max_hours}
    return terms | {f"{key}: {value:g}": config.source(key) for key, value in budget.items() if value}


def _altered(change: Change, path: str, before: dict[str, Source], after: dict[str, Source]) -> Iterator[Finding]:
    removed, added = [term for term in before if term not in after], [term for term in after if term not in before]
    if removed or added:
        sides = (("before", removed), ("after", added))
        details = tuple(f"{label}: {clip(term, 160)}" for label, terms in sides for term in terms[:_SHOWN])
        yield Finding(
            "goal",
            f"the change alters the terms of a goal on which work has begun: {'; '.join(details)}",
            change.take_back(path),
            path,
            after[added[0]].line or None if added else None,
            topic="changing the terms of a goal on which work has begun",
            details=details,
        )


def _status(change: Change, old: Goal | None, new: GoalFiles, goal: Goal) -> Iterator[Finding | Notice]:
    from activemd.policy.goal.model import ENDED, PLANNING, RUNNING

    moved = old is None or old.status != goal.status
    if old and moved and (old.status in ENDED or (old.status not in PLANNING and goal.status in PLANNING)):
        fix = f"leave it at {old.status}; going back is for a person to decide, with an OK for the rule goal"
        yield _finding(f"the goal goes back from {old.status} to {goal.status}", fix, goal.source())
    if goal.status == "BLOCKED" and not goal.blocker:
        fix = "say in `blocker:` what a person has to decide or provide"
        yield _finding("the goal is BLOCKED and names no blocker", fix, goal.source("blocker"))
    if goal.status in RUNNING:
        yield from (_finding(m, f, s or goal.source())._replace(severity="warning") for m, f, s in new.unverifiable())
    if goal.status == "COMPLETE" and moved:
        if old is None and (change.context.adopting or not change.parents):
            yield Notice(f"unverified: the goal {goal.id} was COMPLETE before there was a contract")
        else:
            yield from _complete(change, old, new, goal)


def _complete(change: Change, old: Goal | None, new: GoalFiles, goal: Goal) -> Iterator[Finding | Notice]:
    passed = change.context.evidence
    for message, fix, source in new.unverifiable():
        yield _finding(f"the goal is COMPLETE, but {message}", fix, source or goal.source())
    for criterion in goal.criteria:
        waiting = [command for command in new.commands(criterion) if passed and not passed(command)]
        if not criterion.ticked:
            yield _finding(f"the goal is COMPLETE, but {criterion.id} is not ticked", _VERIFY, criterion.source)
        elif waiting:
            message = (
                f"the goal is COMPLETE, but {criterion.id} has no green run of `{clip(waiting[0])}` on this content"
            )
            yield _finding(message, _VERIFY, criterion.source)
    for phase in (phase for phase in goal.phases if not phase.complete):
        fix = "finish it and set its Status to complete, or write CONTINUE"
        yield _finding(f"the goal is COMPLETE, but phase {phase.id} is not", fix, phase.source)
    listed = {phase.id for phase in goal.phases}
    if dropped := [phase.id for phase in (old.phases if old else ()) if not (phase.complete or phase.id in listed)]:
        message = f"the goal is COMPLETE, but the change drops unfinished phases from its plan: {some(dropped)}"
        yield _finding(message, "put them back and finish them, or write CONTINUE", goal.source())
    if passed is None:
        yield Notice(f"unverified: the goal {goal.id} became COMPLETE, and its evidence is not in the history")


def _work(change: Change, terms: GoalFiles, goal: Goal, now: GoalFiles) -> Iterator[Finding]:
    # The step that this change records as iteration N was begun after N - 1.
    done = max(goal.iteration, now.goal.iteration - 1 if now.goal else 0)
    logs = [log for log in (now.log, terms.log and terms.log._replace(open_since=None)) if log]
    spent = terms.spent(done, max((log.elapsed(change.author.when) for log in logs), default=timedelta()))
    drift = terms.config.drift if terms.config else None
    for path in (file.path for file in change.work if file.path not in change.conflicts):
        if spent:
            topic, source = f"work past the budget of the goal {goal.id}", spent.source
            way_on = _RELEASE if goal.status == "FAILED" else _END
            details: tuple[str, ...] = (spent.text, way_on)
        elif drift and not drift.match(path):
            topic, source = f"outside drift.allowed_paths of the goal {goal.id}", drift.source
            details = (f"allowed: {some(drift.patterns(), 12)}",)
        else:
            continue
        message = f"{path} is {topic}" + (f": {spent.text}" if spent else "")
        yield Finding("goal", message, change.take_back(path), path, source=source, topic=topic, details=details)
