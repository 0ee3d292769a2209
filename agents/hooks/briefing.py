"""The briefing: what an agent is told at the start and after compaction. The most important comes first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from activemd.agents import gates, workflows
from activemd.agents.hooks.messages import ASK_USER, cannot_judge
from activemd.agents.hooks.repositories import HookRepository
from activemd.engine import task_advice
from activemd.policy import title
from activemd.policy.contract import Contract
from activemd.policy.edit.log_order import newest_row
from activemd.policy.errors import CannotJudge
from activemd.policy.paths import PathList
from activemd.policy.wording import clip, printable

MAX_BYTES = 9500
"""Hosts cut at 10,000 characters, and do not all count them alike."""
_MOST_PARTS = 60
_CUT = " ... (cut; `activemd status` shows all)"


def sections_for(repository: HookRepository, *, named: bool = False) -> list[str]:
    """The briefing for one repository. `named` adds its path, for a host that has several open."""
    where = f"the repository {repository.git.root}" if named else "this repository"
    try:
        contract = repository.workspace.in_force
        task = f", and to the task {contract.task.name} in {contract.task.rules.path}" if contract.task else ""
        found = [f"activemd holds {where} to {contract.path}{task}.", *_sections(repository)]
    except CannotJudge as error:
        return [f"activemd holds {where} to a contract.", cannot_judge(error)]
    return ["\n".join(map(printable, section.split("\n"))) for section in found if section]


def compaction_reminder(repository: HookRepository) -> str:
    """What the summariser is asked to keep. The rules are left out, since the briefing gives them again."""
    action = repository.next_action
    return (
        "Keep in the summary: the exact next action, which files were edited, the last gate results, any open debt, "
        "and any decision that waits for the user. After compaction, bring the checkpoint up to date first."
        + (f" The recorded next action is: {clip(printable(action), 1000)}" if action else "")
    )


def join_within_limit(parts: Iterable[str]) -> str:
    """Join the parts into at most `MAX_BYTES`. The longest are cut first, so that each keeps its start."""
    encoded = [part.encode(errors="replace") for part in parts][:_MOST_PARTS]
    room, share = MAX_BYTES - len(encoded), MAX_BYTES
    for done, size in enumerate(sorted(map(len, encoded))):
        if size > (share := room // (len(encoded) - done)):
            break
        room -= size
    cut = (part if len(part) <= share else part[: share - len(_CUT)] + _CUT.encode() for part in encoded)
    return "\n".join(part.decode(errors="ignore") for part in cut)


def _sections(repository: HookRepository) -> Iterator[str]:
    """Every section in its order. One that has nothing to say is empty."""
    workspace, action = repository.workspace, repository.next_action
    workflow = "\n".join(workflows.summary_lines(workspace))
    if action or not (workflow or workspace.in_force.needs_task):
        yield f"Next action: {action}" if action else "No next action is open."
    yield from _paths(repository)
    yield _stop_rule(repository)
    yield _bullets(
        "Gates (`activemd gate run`):",
        gates.status_lines(workspace, gates.gate_statuses(workspace, repository.evidence)),
    )
    yield workflow
    yield _checkpoint(repository, action)
    latest = repository.latest_contract
    yield _newest_log_row(latest)
    if latest.next_step and latest.next_step.text != action:
        yield f"Next step in the {'task' if latest.task else 'contract'}: {latest.next_step.text}"
    yield latest.goal and f"Goal: {latest.goal}"
    yield _commit_rules(workspace.contract)
    yield _uncommitted_contract(repository)


def _paths(repository: HookRepository) -> Iterator[str]:
    contract = repository.workspace.contract
    scope = contract.scope
    bookkeeping = ", ".join(sorted(repository.workspace.bookkeeping))
    if contract.needs_task:
        yield f"Change nothing yet: {task_advice.lacks_task(contract)}. First {task_advice.how_to_start('hook')}."
    elif contract.task and scope.done:
        yield f"The task {contract.task.name} is done ({scope.source}), so only bookkeeping may change: {bookkeeping}"
    elif scope.done:
        yield "The work is done: scope and the stop rule rest until a new phase starts."
    elif not contract.scope_rests:
        now = f"Current: {contract.scope_label}. " if scope.phase or scope.track.name else ""
        yield f"{now}Change only: {_patterns(scope.allowed)}{_lockfiles(contract)}"
        if (standing := contract.standing_scope) and not standing.done:
            yield f"A path must also be allowed by {contract.path}: {_patterns(standing.allowed)}"
        yield f"Always allowed: {bookkeeping}"
    if not contract.is_narrowed and task_advice.uses_tasks(contract, repository.workspace.tree):
        yield f"No task is open. Begin each piece of work with `{task_advice.START_TASK}`."
    if scope.frozen and "frozen" not in contract.settings.off:
        yield f"Frozen, never change: {_patterns(scope.frozen)}"
    yield f"If the task needs any other path or another rule, {ASK_USER}. Never switch the hooks off."


def _lockfiles(contract: Contract) -> str:
    return "" if contract.settings.lockfiles == "listed" else ", and the lockfiles of manifests among them"


def _stop_rule(repository: HookRepository) -> str:
    if repository.is_done:
        return ""
    rule = "Stop only when you need the user's decision, or "
    if repository.workspace.in_force.implied:
        rule += "no next action or step of a goal is open."
    else:
        rule += (
            "the required gates are green and no next action is open, "
            "or you have written the open debt into the status log (`activemd log`)."
        )
    update = " After edits, first update the checkpoint (`activemd checkpoint --set next_action=...`)."
    return rule + update if repository.checkpoint else rule


def _checkpoint(repository: HookRepository, action: str) -> str:
    """The checkpoint's fields, except the next action, which has come first."""
    if not (checkpoint := repository.checkpoint):
        return ""
    fields = (f"{name}: {clip(value.text, 500)}" for name, value in checkpoint.fields.items() if value.text != action)
    return _bullets(f"Checkpoint ({checkpoint.path}):", fields)


def _newest_log_row(contract: Contract) -> str:
    for log in contract.logs:
        if log.kind == "status" and (row := newest_row(log)):
            names = log.columns if len(log.columns) == len(row.cells) else [""] * len(row.cells)
            cells = (f"{name}: {cell}" if name else cell for name, cell in zip(names, row.cells, strict=True))
            return f"Newest status-log row: {' | '.join(cells)}"
    return ""


def _commit_rules(contract: Contract) -> str:
    settings = contract.settings
    titled = settings.title != "off" and "title" not in settings.off
    rules = [f"Commit titles: {title.expected(contract)}."] if titled else []
    if settings.gates_before_commit:
        rules.append(f"Green before each commit: {', '.join(settings.gates_before_commit)}.")
    if not settings.agent_may_push:
        rules.append("Do not push, or merge into a protected branch, until the user allows it.")
    return " ".join(rules)


def _uncommitted_contract(repository: HookRepository) -> str:
    workspace = repository.workspace
    if problems := workspace.working_copy.problems:
        return f"The edited contract cannot be read, so the committed one holds: {problems[0]} (fix: {problems[0].fix})"
    if not workspace.has_other_rules_on_disk:
        return ""
    task = workspace.in_force.task if workspace.task_is_edited else None
    if task and repository.is_done and not workspace.contract.scope.done:
        return f"The working copy of {task.rules.path} says done. Commit that: it needs no OK."
    if task and workspace.in_force.settings.phase_advance == "gates":
        needs = "the next phase needs green gates, and any other change a person's approval"
        return f"The working copy of {task.rules.path} has other rules. They hold once they are committed: {needs}."
    edited = task.rules.path if task else "the contract"
    return f"The working copy of {edited} has other rules. They hold only once a person has approved the commit."


def _patterns(lists: Iterable[PathList]) -> str:
    return ", ".join(pattern for paths in lists for pattern in paths.patterns()) or "nothing"


def _bullets(heading: str, lines: Iterable[str]) -> str:
    items = "".join(f"\n- {line}" for line in lines)
    return items and heading + items
