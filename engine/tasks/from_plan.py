"""Turns the plan that `task start --from` names into a task's goal and allowed files."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from activemd.policy.edit.new_task import quoted_pattern
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.paths import PathList
from activemd.policy.plans import formats
from activemd.policy.plans.plan import PlanPath, PlanPaths, goal_of, read_plan
from activemd.policy.reader.markdown.document import MAX_BYTES
from activemd.policy.reader.markdown.parser import past_file_limit
from activemd.policy.tree import Tree
from activemd.policy.wording import clip, count, short_list
from activemd.repo import worktree
from activemd.repo.git import Git

_NOWHERE = Source("")
_MOST_IN_ERROR = 5
_IGNORED = "git ignores it"


class ImportedPlan(NamedTuple):
    """A plan as a task needs it. `path` is from the root, or only its name if the plan lies elsewhere."""

    path: str
    goal: str
    paths: PlanPaths
    own: Sequence[PlanPath]
    """The plan's files, and those that its tool writes."""
    new_files: Mapping[str, bytes]
    """The plan's files that are to be committed."""
    notes: Sequence[str]


def import_plan(git: Git, head: Tree, typed: str, step: str | None) -> ImportedPlan:
    """Read a plan from the disk. Raises CannotJudge if it cannot be read, or has no such step."""
    inside, listed = worktree.relative(git, os.path.realpath(typed)), worktree.unignored_files(git)

    def is_file(path: str) -> bool:
        return (git.root / path).is_file()

    parts = formats.parts_of(Path(typed).resolve().as_posix() if inside is None else inside, is_file)
    if not parts:
        raise CannotJudge(Problem(f"there is no plan at {clip(typed)}", "name its Markdown file"))
    documents = [formats.plan_document(path, _read(git.root, path)) for path in parts]
    found, goal = read_plan(documents, listed, step), goal_of(documents[0])
    notes = [f"note: {problem}" for document in documents for problem in document.problems]
    if inside is None:
        notes.append("note: the plan lies outside the repository, so it is not committed")
        return ImportedPlan(Path(parts[0]).name, goal, found, (), {}, notes)
    new = [path for path in listed if (path in parts or path.startswith(f"{inside}/")) and not head.entry(path)]
    own = dict.fromkeys([*parts, *new, *formats.written_files(documents[0], is_file)])
    new_files = {path: _read(git.root, path) for path in new if is_file(path)}
    notes += _uncommitted(git, parts, new)
    return ImportedPlan(parts[0], goal, found, [PlanPath(path, Source(parts[0])) for path in own], new_files, notes)


def _uncommitted(git: Git, parts: Sequence[str], new: Sequence[str]) -> list[str]:
    """A note on the edits of a plan, and on the new files in its own folder, that the start does not commit."""
    changed = worktree.status(git, "--untracked-files=all", "--", f":(top,literal){formats.own_place(parts[0])}")
    left = [path for _, path in changed if path not in new]
    return [f"note: the changes in {short_list(left)} are not committed"] if left else []


def allowed_files(
    git: Git, plan: ImportedPlan, typed: Sequence[str], closed_by: Callable[[str], str]
) -> tuple[list[str], list[str]]:
    """The task's patterns, and the lines that say what was taken. `closed_by` tells why a path cannot be opened."""
    taken, own = (_checked(git, paths, closed_by) for paths in (plan.paths.taken, plan.own))
    refused = [each for each in (*taken, *own) if each.reason]
    if all(each.reason for each in taken) and all(each.startswith("!") for each in typed):
        raise _no_path(plan, [*refused, *plan.paths.left_out])
    patterns = _with_exceptions([*(each.path for each in (*taken, *own) if not each.reason), *typed], plan.paths.closed)
    allowed = PathList.of(patterns, _NOWHERE)
    left_out = [*refused, *(each for each in plan.paths.left_out if not allowed.match(each.path))]
    return patterns, _summary(patterns, left_out, is_plan_closed=any(each.reason not in ("", _IGNORED) for each in own))


def _checked(git: Git, paths: Sequence[PlanPath], closed_by: Callable[[str], str]) -> list[PlanPath]:
    """The paths, with a reason on each that cannot be opened."""
    checked = [each._replace(reason=_fault(each.path) or closed_by(each.path)) for each in paths]
    ignored = worktree.ignored(git, (each.path for each in checked if not each.reason))
    return [each._replace(reason=_IGNORED) if each.path in ignored else each for each in checked]


def _with_exceptions(patterns: Sequence[str], closed: Sequence[str]) -> list[str]:
    covered = PathList.of(patterns, _NOWHERE)
    return list(dict.fromkeys([*patterns, *(f"!{path}" for path in closed if _is_exception(path, covered))]))


def _read(root: Path, path: str) -> bytes:
    try:
        if (root / path).stat().st_size > MAX_BYTES:
            raise past_file_limit(f"{MAX_BYTES:,} bytes", Source(path))
        return (root / path).read_bytes()
    except OSError as error:
        problem = Problem(f"the file cannot be read: {error.strerror}", "check its permissions", Source(path))
        raise CannotJudge(problem) from None


def _fault(path: str) -> str:
    """Why the path cannot stand in a task, or nothing."""
    try:
        quoted_pattern(path)
    except CannotJudge:
        return "not a path that a task can list"
    return "inside git's own folder" if ".git" in path.lower().split("/") else ""


def _is_exception(path: str, covered: PathList) -> bool:
    """Whether a path that the plan keeps closed lies in an allowed folder, and holds no allowed entry."""
    if _fault(path) or not covered.match(path.rstrip("/")):
        return False
    own = PathList.of([path], _NOWHERE)
    return not any(own.match(entry.pattern) for entry in covered.entries)


def _no_path(plan: ImportedPlan, left_out: Sequence[PlanPath]) -> CannotJudge:
    others = f"; left out: {'; '.join(map(_described, left_out[:_MOST_IN_ERROR]))}" if left_out else ""
    fix = "name the files with --allow PATH..., or list them in the plan under `Files to change`"
    return CannotJudge(Problem(f"no path to change was found in the plan{others}", fix, Source(plan.path)))


def _summary(patterns: Sequence[str], left_out: Sequence[PlanPath], *, is_plan_closed: bool) -> list[str]:
    lines = [f"Allowed: {short_list(patterns, 20)}"]
    if left_out:
        lines += [f"Left out {count(len(left_out), 'path')}:", *(f"  {_described(each)}" for each in left_out)]
    if is_plan_closed:
        lines.append("note: ticking off the plan takes an OK, until the standing contract allows the plan's folder")
    return lines


def _described(left_out: PlanPath) -> str:
    return f"{left_out.path}: {left_out.reason} ({left_out.source})"
