"""Writes the text of a new task and of its checkpoint."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress

from activemd.policy.contract import Contract, Track
from activemd.policy.edit.escape import cell_text, line_text, one_line, paragraph_text
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.paths import PathList
from activemd.policy.reader.entries.entry import read_entry
from activemd.policy.reader.task import read_task
from activemd.policy.rule_lines import same_rules
from activemd.policy.task_files import task_contract
from activemd.policy.wording import clip, printable
from activemd.policy.words import editing as editing_words

_NOWHERE = Source("")


def quoted_pattern(pattern: str) -> str:
    """A pattern in backticks, spelt so that it is read back as just that. Raises CannotJudge if no spelling is."""
    sign, path = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    wanted = _as_list([pattern])
    for text in (pattern, f"{sign}./{path}") if printable(pattern) == pattern else ():
        entry = read_entry(f"`{text}`")
        with suppress(CannotJudge):
            if _as_list([*entry.paths, *(f"!{each}" for each in entry.excepted)]) == wanted:
                return f"`{text}`"
    message = f"the path {clip(pattern)} would not be read back from a list as it is"
    raise CannotJudge(Problem(message, "name its folder, or write ? for each unusual character"))


def new_task(name: str, goal: str, patterns: Sequence[str], is_german: bool, origin: str = "") -> bytes:
    """A task's file, whose only rules are these allowed files. Raises CannotJudge if it would say anything else.

    `origin` is the line that names its plan.
    """
    path, (title, goal_label, allowed_label) = task_contract(name), editing_words.NEW_TASK[is_german]
    log_label, *columns = editing_words.NEW_LOG[is_german]
    listed = "".join(f"- {quoted_pattern(pattern)}\n" for pattern in patterns)
    wanted = Contract(path, allowed=(_as_list(patterns),), tracks=(Track(),))
    goal, head = goal.strip(), "\n\n".join(filter(None, (f"# {title}", one_line(origin))))
    under_heading = f"## {goal_label}\n{paragraph_text(goal)}" if goal else f"## {goal_label}"
    # After a label, no word of the goal can be taken for a label of its own.
    for stated in (under_heading, f"{goal_label}: {line_text(goal)}"):
        text = f"{head}\n\n{stated}\n\n## {allowed_label}\n{listed}\n## {log_label}\n{_table(columns)}"
        data = text.encode(errors="replace")
        with suppress(CannotJudge):
            task = read_task(path, data)
            if same_rules(task, wanted) and not (task.not_enforced or task.next_step) and len(task.logs) == 1:
                return data
    message = "the task would not be read back with just this goal and these paths, so nothing was written"
    raise CannotJudge(Problem(message, "word the goal more plainly, or name the paths' folders"))


def new_checkpoint(name: str, fields: Mapping[str, str], is_german: bool) -> bytes:
    """A task's first checkpoint, with these fields and a next action."""
    title, *columns = editing_words.NEW_CHECKPOINT[is_german]
    rows = {**fields, "next_action": editing_words.FIRST_ACTION[is_german].format(task_contract(name))}
    body = "".join(f"| {field} | {cell_text(value)} |\n" for field, value in rows.items())
    return f"# {title}\n\n{_table(columns)}{body}".encode(errors="replace")


def _as_list(patterns: Sequence[str]) -> PathList:
    return PathList.of(patterns, _NOWHERE)


def _table(columns: Sequence[str]) -> str:
    return f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|\n"
