"""Reads the changed test files before and after a change, compares them, and words the findings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from activemd.checks.code.paths import is_file, suffix_of
from activemd.checks.code.sources import SkippedFiles, UnreadableSource, read_source
from activemd.checks.code.suites.edits import Loss
from activemd.checks.code.suites.losses import losses
from activemd.checks.code.suites.marks import new_marks
from activemd.checks.code.suites.model import Case, Mark
from activemd.checks.code.suites.pairs import earlier_versions
from activemd.checks.code.suites.product import ProductEdit
from activemd.policy.change import Change, FileChange
from activemd.policy.errors import Source
from activemd.policy.finding import Finding, Notice
from activemd.policy.tree import Tree
from activemd.policy.wording import clip

_SWITCH_ON = "take the mark out and make the test pass; a skip that names its condition, such as a platform, is free"
_MARKS = {
    "skip": ("is now skipped", _SWITCH_ON),
    "todo": ("is now a todo", "give the test its body back, and make it pass"),
    "xfail": ("is now expected to fail", _SWITCH_ON),
    "focus": ("is now focused, so other tests do not run", "take the focus out, and choose tests on the command line"),
}


def findings(change: Change, files: Sequence[FileChange], source: Source | None) -> Iterator[Finding | Notice]:
    """The findings in a change's test files. `source` is the line of the setting."""
    skipped, unread = SkippedFiles("tests"), set[str]()
    product, by_base = ProductEdit(change, files), []
    # Where a merge had a conflict, only what is new against each parent is the merge's own.
    for base in change.bases(file.path for file in files):
        old, new = list[Case](), list[Case]()
        for file in files:
            try:
                _read_versions(file.path, base, change.after, old, new)
            except (UnreadableSource, RecursionError) as cause:
                unread.add(path := file.moved_to or file.path)
                skipped.add(path, cause if isinstance(cause, UnreadableSource) else "nested too deeply")
        earlier = earlier_versions(old, new)
        lost = losses(new, earlier, product)
        by_base.append([*(_of_mark(*each) for each in new_marks(old, new, earlier)), *map(_of_loss, lost)])
    places = set.intersection(*({(each.path, each.line) for each in found} for found in by_base))
    for finding in sorted(dict.fromkeys(by_base[0]), key=lambda each: (each.path, each.line)):
        if finding.path not in unread and (finding.path, finding.line) in places:
            yield finding._replace(source=source)
    yield from skipped.notices()


def _read_versions(path: str, before: Tree, after: Tree, old: list[Case], new: list[Case]) -> None:
    """Add a file's tests to `old` and `new`, with the bodies of those that differ. A body may add subtests."""
    versions = _read(before, path), _read(after, path)
    was, now = (Counter((case.name, case.source) for case in cases) for cases in versions)
    for case in chain(*versions):
        if was[case.name, case.source] == now[case.name, case.source] > 0:
            case.steps.append(case.source)
        elif case.read_body:
            case.read_body()
        case.read_body = None  # It holds the file's syntax tree, which a scan must not keep.
    old += versions[0]
    new += versions[1]


def _read(tree: Tree, path: str) -> list[Case]:
    if not is_file(tree, path):
        return []
    if suffix_of(path) == "py":
        from activemd.checks.code.suites.python_cases import read_cases
    else:
        from activemd.checks.code.suites.js_cases import read_cases
    return read_cases(path, read_source(tree, path))


def _label(case: Case) -> str:
    return f'"{clip(case.name[-1], 60)}"'


def _of_mark(mark: Mark, case: Case) -> Finding:
    what, fix = _MARKS[mark.kind]
    message = f"the test {_label(case)} {what}: {clip(' '.join(mark.text.split()), 80)}"
    return Finding("tests", message, fix, case.path, mark.line, key=f"{' > '.join(case.name)}: {mark.kind}")


def _of_loss(loss: Loss) -> Finding:
    case, old, new = loss
    message = f"the test {_label(case)} has lost an assertion: {clip(old.text, 160)}"
    if new:
        message = f"the test {_label(case)} has a weaker assertion: {clip(old.text, 160)} became {clip(new.text, 160)}"
    fix = "put the old assertion back and make it pass; if the behaviour has changed, assert the new value as strictly"
    key = f"{' > '.join(case.name)}: {old.text}"
    return Finding("tests", message, fix, case.path, new.line if new else case.line, key=key)
