"""The public Python interface, described in docs/api.md. Every other module is internal.

Each function gives the verdict of the command of the same name, prints nothing and changes no file. `folder` is any
folder in the repository, and other paths start from there. `contract` names the contract, as `--contract` does.
Input that cannot be judged raises `CannotJudge`.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from activemd.engine import uncommitted
from activemd.engine.audit import ci
from activemd.engine.audit.verdict import audit_range
from activemd.engine.explain import explain_paths
from activemd.engine.report import Report, Waived
from activemd.engine.repository import Repository
from activemd.engine.scan import scan_tree
from activemd.engine.workspace import Workspace
from activemd.policy.agent import agent_variable
from activemd.policy.contract import Contract, Gate, Phase, Pointer, Scope, Settings, Task, Track
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.finding import Finding
from activemd.policy.message import read_message
from activemd.policy.paths import PathList
from activemd.policy.reader import contract as reader
from activemd.policy.rules import CONTENT_RULES, RULES
from activemd.repo import changes, history
from activemd.repo.git import Git

__all__ = [
    "CannotJudge",
    "Contract",
    "Finding",
    "Gate",
    "PathList",
    "Phase",
    "Problem",
    "Report",
    "Scope",
    "Settings",
    "Source",
    "Task",
    "Track",
    "Waived",
    "audit",
    "check",
    "explain",
    "parse_contract",
    "read_contract",
    "scan",
]

_Path = str | os.PathLike[str]


def read_contract(*, folder: _Path = ".", contract: _Path | None = None) -> Contract:
    """The contract in force, with the open task. Its `scope` has the lists of the current track and phase."""
    with _open(folder, contract) as repository:
        return Workspace(repository, agent_variable(os.environ)).contract


def parse_contract(content: str | bytes, path: str = "ACTIVE.md") -> Contract:
    """Read a contract from its text, without a repository. `path` is its name in errors. Its `scope` is empty."""
    read = reader.read_contract(path, content.encode(errors="surrogateescape") if isinstance(content, str) else content)
    if isinstance(read, Pointer):
        raise CannotJudge(Problem(f"this file only points to {read.targets[0]}", "read that file", read.source))
    return read


def check(
    message: str | None = None,
    *,
    rules: Iterable[str] | None = None,
    folder: _Path = ".",
    contract: _Path | None = None,
) -> Report:
    """Judge what is staged, as `git commit -m message` would. Without a message, the title and OKs are not judged."""
    chosen = _chosen(rules, RULES)
    with _open(folder, contract) as repository:
        head = history.head(repository.git)
        change = changes.staged(repository.git, head, None if message is None else read_message(message))
        report = uncommitted.verdict(repository, head, change, chosen, agent_variable(os.environ))
    if message is None and "title" in chosen:
        report.note(["there is no message, so the title and the overrides were not judged"])
    return report


def audit(
    commits: str | None = None,
    *,
    rules: Iterable[str] | None = None,
    folder: _Path = ".",
    contract: _Path | None = None,
) -> Report:
    """Judge `A..B` or one commit. Without `commits`: the CI job's range, or what no trunk has."""
    chosen = _chosen(rules, RULES)
    with _open(folder, contract) as repository:
        return audit_range(repository, ci.range_to_audit(repository, commits, os.environ), chosen)


def explain(
    path: _Path, *more_paths: _Path, phase: str | None = None, folder: _Path = ".", contract: _Path | None = None
) -> Report:
    """Say whether paths may change. One that may not gets a finding, and one that may gets a notice that says why."""
    with _open(folder, contract) as repository:
        workspace = Workspace(repository, agent_variable(os.environ))
        return explain_paths(workspace, [os.path.join(folder, each) for each in (path, *more_paths)], phase)


def scan(*, rules: Iterable[str] | None = None, folder: _Path = ".", contract: _Path | None = None) -> Report:
    """Run the content rules over every tracked file. It needs no contract."""
    chosen = _chosen(rules, CONTENT_RULES)
    with _open(folder, contract) as repository:
        return scan_tree(repository, chosen)


@contextmanager
def _open(folder: _Path, contract: _Path | None) -> Iterator[Repository]:
    with Git(Path(folder)) as git:
        start = folder if git.has_work_tree else ""
        yield Repository(git, None if contract is None else os.path.join(start, contract))


def _chosen(rules: Iterable[str] | None, known: Collection[str]) -> tuple[str, ...]:
    """The rules to run. No rule, or a misspelt one, would pass every change, so those raise ValueError."""
    chosen = tuple(known if rules is None else rules)
    if not chosen or any(rule not in known for rule in chosen):
        raise ValueError(f"rules must be a list of some of {', '.join(known)}, but is {rules!r}")
    return chosen
