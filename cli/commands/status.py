"""Show the rules in force with their lines, what is not enforced, and edits to the rules that do not hold yet."""

import argparse
import os
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from activemd.agents import gates, workflows
from activemd.cli import output
from activemd.cli.arguments import add_contract, add_format, open_repository
from activemd.engine import status, task_advice
from activemd.engine.overrides import grants
from activemd.engine.workspace import Workspace
from activemd.policy import active_phase, title
from activemd.policy.agent import agent_variable
from activemd.policy.contract import Contract, Track
from activemd.policy.errors import Source
from activemd.policy.paths import PathList
from activemd.policy.prose_rules import settings_for
from activemd.policy.reader.text.plain import words_of
from activemd.policy.rule_lines import setting_lines
from activemd.policy.wording import clip, duration
from activemd.repo import hook_commands

_HEADINGS = {
    "allowed": "Allowed",
    "standing_allowed": "A path must also be allowed by the standing contract",
    "closed": "Listed in the task, but closed by the standing contract",
    "frozen": "Frozen",
    "phases": "Phases",
    "settings": "Commit contract",
    "checkpoint": "Checkpoint",
    "gates": "Gates",
    "workflows": "Handoff and goal",
    "approvals": "Approved, and not used yet",
    "not_enforced": "Not enforced",
    "unmatched": "Matches no file",
    "pending": "Edits that hold only once they are committed",
}
_MOST_ROWS = 40
_WIDEST = 60


class Row(NamedTuple):
    text: str
    source: Source | None = None


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--phase", metavar="ID", help="show this phase instead of the current one")
    add_contract(parser)
    add_format(parser, ("text", "json"))


def run(args: argparse.Namespace) -> int:
    with open_repository(args, args.phase) as repository:
        workspace = Workspace(repository, agent_variable(os.environ))
        contract = active_phase.select(workspace.in_force, workspace.branch, args.phase)
        sections = _sections(workspace, contract)
        uses_tasks = task_advice.uses_tasks(contract, workspace.tree)
        has_hook = any(hook.runs for hook in hook_commands.at_event("commit-msg", str(repository.git.root)))
    notices = [
        *workspace.notices,
        *([] if workspace.applies else [f"the contract does not apply on {workspace.branch}"]),
        *([f"to begin, {task_advice.how_to_start(workspace.agent)}"] if contract.needs_task else []),
        *([] if has_hook else ["git runs no commit-msg hook here; `activemd doctor` says how to install it"]),
    ]
    scope = contract.scope
    if args.format == "json":
        facts = {"contract": contract.path, "track": scope.track.name or None, "phase": scope.phase and scope.phase.id}
        facts["task"] = contract.task and contract.task.name
        listed = {
            name: [{"text": r.text, "source": r.source and str(r.source)} for r in rows]
            for name, rows in sections.items()
        }
        output.say_json(
            {"version": 1, "verdict": "kept", **facts, "done": scope.done, **listed, "notices": notices, "errors": []}
        )
        return 0
    output.say(_headline(contract, uses_tasks), *(f"note: {notice}" for notice in notices))
    for name, rows in sections.items():
        output.say(*_table(_HEADINGS[name], rows))
    return 0


def _sections(workspace: Workspace, contract: Contract) -> dict[str, list[Row]]:
    scope = contract.scope
    return {
        "allowed": [*_paths(scope.allowed), *(Row(f"{path} (bookkeeping)") for path in sorted(workspace.bookkeeping))],
        "standing_allowed": list(_standing_allowed(contract)),
        "closed": [Row(*each) for each in status.closed_entries(workspace)],
        "frozen": list(_paths(scope.frozen)),
        "phases": list(_phases(contract)),
        "settings": list(_settings(contract)),
        "checkpoint": list(_checkpoint(workspace)),
        "gates": [
            Row(line, gate.source if contract.task else None)
            for line, gate in zip(gates.summary_lines(workspace), contract.gates, strict=True)
        ],
        "workflows": list(map(Row, workflows.summary_lines(workspace))),
        "approvals": [
            Row(grant.ok._replace(signature=None).line(grant.trailer)) for grant in grants.unspent(workspace.git)
        ]
        + [Row("one push")] * grants.has_push(workspace.git),
        "not_enforced": list(_not_enforced(contract)),
        "unmatched": [
            Row(entry.pattern + (f" (did you mean {near}?)" if near else ""), entry.source)
            for entry, near in status.unmatched_entries(workspace)
        ],
        "pending": [Row(*each) for each in status.pending_rules(workspace)],
    }


def _not_enforced(contract: Contract) -> Iterator[Row]:
    """The lines that are no rule, each with the settings that would enforce it and are not there yet."""
    stated = {line.casefold() for line, _ in setting_lines(contract.settings)}
    for text, source in contract.not_enforced:
        lines = " and ".join(f"`{line}`" for line in settings_for(words_of(text)) if line.casefold() not in stated)
        yield Row(" ".join(text.split()) + (lines and f" (to enforce it, add {lines} to the commit contract)"), source)


def _headline(contract: Contract, uses_tasks: bool) -> str:
    scope = contract.scope
    if contract.is_idle:
        return "There is no contract file, and no handoff is open."
    if contract.implied:
        return f"There is no contract file. {contract.path} runs every rule but scope on its defaults."
    if contract.task and scope.done:
        return f"{scope.source}: task {contract.task.name} is done, so it allows only bookkeeping"
    if contract.task:
        return f"{contract.task.rules.path}: {contract.scope_label}"
    if contract.needs_task:
        return f"{contract.path}: {task_advice.lacks_task(contract)}"
    if scope.done:
        return f"{contract.path}: the work is done, so scope and checkpoint rest"
    is_named = scope.phase or scope.track.name or scope.has_no_track
    facts = [*([scope.label] if is_named else []), *(["no task is open"] if uses_tasks else [])]
    return f"{contract.path}: {'; '.join(facts)}" if facts else contract.path


def _paths(lists: Iterable[PathList]) -> Iterator[Row]:
    for paths in lists:
        yield from (Row(entry.pattern, entry.source) for entry in paths.entries)
        yield from (Row(f"  except {entry.pattern}", entry.source) for entry in paths.exceptions)


def _standing_allowed(contract: Contract) -> Iterator[Row]:
    """The standing list that narrows a task, without what every task may change."""
    scope = contract.standing_scope
    if scope and not (scope.done or contract.scope.done):
        rows = list(_paths(paths for paths in scope.allowed if paths is not contract.settings.every_task_may_change))
        yield from rows or [Row("nothing", scope.source)]


def _phases(contract: Contract) -> Iterator[Row]:
    if contract.task:
        yield from _phases_of(contract.task.rules.tracks[0], f"task {contract.task.name}, ")
    for track in contract.tracks:
        yield from _phases_of(track, f"track {track.name}, " if track.name else "")


def _phases_of(track: Track, where: str) -> Iterator[Row]:
    for phase in track.phases:
        state = " (current)" if phase.id == track.current else " (finished)" if phase.finished else ""
        yield Row(f"{where}{phase.id}{phase.name and ' '}{phase.name}{state}", phase.source)


def _settings(contract: Contract) -> Iterator[Row]:
    settings = contract.settings
    schema = (
        "off" if settings.title == "off" else title.expected(contract) if settings.title else "Conventional Commits"
    )
    yield Row(f"Title: {schema}", settings.sources.get("title"))
    yield Row(f"Override: {settings.override}", settings.sources.get("override"))
    yield from (Row(*line) for line in setting_lines(settings) if not line[0].startswith(("Title:", "Override:")))
    if contract.task:
        limits = setting_lines(contract.task.rules.settings)
        yield from (Row(f"{line}, for the whole task", source) for line, source in limits)


def _checkpoint(workspace: Workspace) -> Iterator[Row]:
    checkpoint, limit = workspace.checkpoint, workspace.in_force.settings.checkpoint_max_age
    if checkpoint is None:
        yield Row("off" if workspace.in_force.settings.checkpoint == "off" else "there is none")
        return
    yield from (Row(problem.message, problem.source) for problem in checkpoint.problems)
    if checkpoint.updated:
        now = datetime.now().astimezone()
        age = now - checkpoint.updated.earliest(now.tzinfo)
        stale = limit is not None and now - checkpoint.updated.latest(now.tzinfo) > limit
        when = f"updated {duration(age)} ago" if age.days >= 0 else f"dated {duration(-age)} ahead"
        stated = checkpoint.fields.get("updated")
        yield Row(
            when + (f": stale, the limit is {duration(limit)}" if stale and limit else ""), stated and stated.source
        )
    action = checkpoint.fields.get("next_action")
    yield Row(f"next: {action.text}", action.source) if action else Row("no next_action", Source(checkpoint.path))


def _table(heading: str, rows: list[Row]) -> Iterator[str]:
    if rows:
        yield from ("", heading)
    texts = [clip(row.text, 160) for row in rows[:_MOST_ROWS]]
    width = max((len(text) for text in texts if len(text) <= _WIDEST), default=0)
    yield from (f"  {text:<{width}}  {row.source or ''}".rstrip() for text, row in zip(texts, rows, strict=False))
    if len(rows) > _MOST_ROWS:
        yield f"  and {len(rows) - _MOST_ROWS:,} more; --format json lists all"
