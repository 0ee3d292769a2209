"""What an agent is told at the start and after compaction. The most important comes first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from activemd.agents import gates, workflows
from activemd.agents.hooks.phrases import ASK, trouble
from activemd.agents.hooks.site import Site
from activemd.agents.hooks.stopping import next_action
from activemd.policy import title
from activemd.policy.errors import CannotJudge
from activemd.policy.log_order import newest_row
from activemd.policy.paths import PathList
from activemd.policy.rule_lines import same_rules
from activemd.policy.wording import clip, printable

MAX_BYTES = 9500
"""Hosts cut at 10,000 characters, and do not all count them alike."""
_CUT = " ... (cut; `activemd status` shows all)"


def sections(site: Site, *, named: bool = False) -> list[str]:
    """`named` says which repository this is, for a workspace that has several."""
    where = f"the repository {site.git.root}" if named else "this repository"
    try:
        found = [f"activemd holds {where} to {site.current.in_force.path}.", *_sections(site)]
    except CannotJudge as error:
        return [f"activemd holds {where} to a contract.", trouble(error)]
    return ["\n".join(map(printable, section.split("\n"))) for section in found if section]


def reminder(site: Site) -> str:
    """For the summariser. The rules need no room there, since they are given again."""
    action = next_action(site)
    return (
        "Keep in the summary: the exact next action, which files were edited, the last gate results, any open debt, "
        "and any decision that waits for the user. After compaction, bring the checkpoint up to date first."
        + (f" The recorded next action is: {clip(printable(action), 1000)}" if action else "")
    )


def fitted(parts: Iterable[str]) -> str:
    """The longest parts give way, so that each keeps its start."""
    encoded = [part.encode(errors="replace") for part in parts][:60]
    room, share = MAX_BYTES - len(encoded), MAX_BYTES
    for done, size in enumerate(sorted(map(len, encoded))):
        if size > (share := room // (len(encoded) - done)):
            break
        room -= size
    cut = (part if len(part) <= share else part[: share - len(_CUT)] + _CUT.encode() for part in encoded)
    return "\n".join(part.decode(errors="ignore") for part in cut)


def _sections(site: Site) -> Iterator[str]:
    current = site.current
    action = next_action(site)
    workflow = "\n".join(workflows.summary(current))
    yield f"Next action: {action}" if action else "" if workflow else "No next action is open."
    yield from _paths(site)
    yield _stop_rules(site)
    yield _listed("Gates (`activemd gate run`):", gates.lines(current, gates.statuses(current, site.evidence)))
    yield workflow
    if checkpoint := site.checkpoint:
        fields = (f"{name}: {clip(x.text, 500)}" for name, x in checkpoint.fields.items() if x.text != action)
        yield _listed(f"Checkpoint ({checkpoint.path}):", fields)
    for log in site.prose.logs:
        if log.kind == "status" and (row := newest_row(log)):
            names = log.columns if len(log.columns) == len(row.cells) else [""] * len(row.cells)
            cells = (f"{name}: {cell}" if name else cell for name, cell in zip(names, row.cells, strict=True))
            yield f"Newest status-log row: {' | '.join(cells)}"
            break
    if (step := site.prose.next_step) and step.text != action:
        yield f"Next step in the contract: {step.text}"
    yield site.prose.goal and f"Goal: {site.prose.goal}"
    yield _commits(site)
    if problems := current.working_copy.problems:
        yield f"The edited contract cannot be read, so the committed one holds: {problems[0]} (fix: {problems[0].fix})"
    elif not same_rules(current.working_copy.contract, current.in_force):
        yield "The working copy of the contract has other rules. They hold only once a person has approved the commit."


def _paths(site: Site) -> Iterator[str]:
    contract = site.current.contract
    scope = contract.scope
    if scope.done:
        yield "The work is done: scope and the stop rule rest until a new phase starts."
    elif "scope" not in contract.settings.off:
        now = f"Current: {scope.label}. " if scope.phase or scope.track.name else ""
        yield f"{now}Change only: {_patterns(scope.allowed) or 'nothing'}"
        yield f"Always allowed: {', '.join(sorted(site.current.bookkeeping))}"
    if scope.frozen and "frozen" not in contract.settings.off:
        yield f"Frozen, never change: {_patterns(scope.frozen) or 'nothing'}"
    yield f"If the task needs any other path or another rule, {ASK}. Never switch the hooks off."


def _stop_rules(site: Site) -> str:
    if site.current.contract.scope.done:
        return ""
    rule = "Stop only when you need the user's decision, or "
    if site.current.in_force.implied:
        rule += "no next action or step of a goal is open."
    else:
        rule += (
            "the required gates are green and no next action is open, "
            "or you have written the open debt into the status log (`activemd log`)."
        )
    update = " After edits, first update the checkpoint (`activemd checkpoint --set next_action=...`)."
    return rule + update if site.checkpoint else rule


def _commits(site: Site) -> str:
    contract = site.current.contract
    settings = contract.settings
    titled = settings.title != "off" and "title" not in settings.off
    rules = [f"Commit titles: {title.expected(contract)}."] if titled else []
    if settings.gates_before_commit:
        rules.append(f"Green before each commit: {', '.join(settings.gates_before_commit)}.")
    if not settings.agent_may_push:
        rules.append("Do not push, or merge into a protected branch, until the user allows it.")
    return " ".join(rules)


def _patterns(lists: Iterable[PathList]) -> str:
    return ", ".join(pattern for paths in lists for pattern in paths.patterns())


def _listed(heading: str, lines: Iterable[str]) -> str:
    items = "".join(f"\n- {line}" for line in lines)
    return items and heading + items
