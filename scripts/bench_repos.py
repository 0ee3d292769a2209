"""The repositories that the benchmark judges, written through `git fast-import`."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

TITLE = "fix(auth): raise the pool timeout"
MESSAGE = f"{TITLE}\n\nThe pool ran dry under load, so logins timed out.\n"
CONTRACT = """# ACTIVE

Current phase: 2

## Goal
Logins no longer time out under load.

## Frozen scope
- `migrations/`

## Allowed files
### All phases
- `CHANGELOG.md`
### Phase 1: Reproduce
- `tests/auth/`
### Phase 2: Fix
- `src/**`
- `tests/auth/`

## Commit contract
- Title: `<type>(<scope>): <summary>`
- Max files: 20000
- Max lines: 2000000
- Banned words in `src/`: Mustermann

## Status log
| Date | Built | Tests | Open debt |
|---|---|---|---|
"""
CONFIG = "repos:\n- repo: https://example.invalid/activemd\n  rev: v1\n  hooks:\n  - id: activemd\n"
Files = dict[str, str]
Edits = Mapping[str, str | None]
"""The files that a commit writes. None deletes one."""


def module(number: int, version: int = 0) -> str:
    functions = (f"def step_{number}_{n}(path):\n    return os.path.join(path, '{n + version}')\n" for n in range(5))
    return "import os\n\n\n" + "\n\n".join(functions)


def modules(numbers: Iterable[int], version: int = 0) -> Files:
    return {f"src/app/part{number // 100}/unit{number}.py": module(number, version) for number in numbers}


def contract(rows: int) -> Files:
    return {
        "ACTIVE.md": CONTRACT + "".join(f"| 2026-03-02 | step {n} of the fix | 38/40 | none |\n" for n in range(rows))
    }


def checkpoint(step: int = 0) -> Files:
    now = time.strftime("%Y-%m-%dT%H:%MZ", time.gmtime())
    rows = f"| branch | main |\n| updated | {now} |\n| next_action | Raise the timeout in unit{step}.py |\n"
    return {"SESSION_CHECKPOINT.md": f"| Field | Value |\n|---|---|\n{rows}"}


def history(length: int, logging: bool = False) -> Iterator[Files]:
    """Each commit edits three modules. Every fifth adds a module and refreshes the checkpoint."""
    for number in range(1, length + 1):
        files = modules(((number * 3 + offset) % 200 for offset in range(3)), number)
        if number % 5 == 0:
            files |= modules([200 + number]) | checkpoint(number) | (contract(10 + number // 5) if logging else {})
        yield files


def growing_folder(length: int) -> Iterator[Files]:
    """Each commit adds a module to the same folder."""
    return ({f"src/app/step{number}.py": module(number)} for number in range(length))


def build(folder: Path, files: int = 200, rows: int = 10, commits: Iterable[Edits] = ()) -> Path:
    """The first commit has the tag `start`."""
    folder.mkdir()
    git(folder, "init", "-q", "-b", "main")
    first = contract(rows) | checkpoint() | modules(range(files)) | {".pre-commit-config.yaml": CONFIG}
    write(folder, [commit(first), "reset refs/tags/start\nfrom refs/heads/main\n\n", *map(commit, commits)])
    (folder / ".git/message").write_text(MESSAGE, "ascii")
    return folder


def in_task(folder: Path) -> Path:
    """Gives the repository a remote, and three commits in a task that the remote's default branch has moved past."""
    git(folder, "clone", "-q", "--bare", ".", f"{folder}.git")
    git(folder, "remote", "add", "origin", f"{folder}.git")
    git(stage(folder, modules([49], 1)), "commit", "-qm", TITLE)
    git(folder, "push", "-q", "origin", "main")
    git(folder, "reset", "-q", "--hard", "start")
    subprocess.run(
        ["activemd", "task", "start", "pool", "--allow", "src/"], cwd=folder, check=True, capture_output=True
    )
    for number in range(50, 53):
        git(stage(folder, modules([number], 1)), "commit", "-qm", TITLE)
    return folder


def stage(folder: Path, files: Files) -> Path:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "ascii")
    git(folder, "add", "-A")
    return folder


def git(folder: Path, *args: str) -> None:
    subprocess.run(["git", *args], cwd=folder, check=True)


def write(folder: Path, records: Iterable[str]) -> None:
    """Import the records, and check out HEAD."""
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input="".join(records).encode(), check=True)
    git(folder, "reset", "-q", "--hard")


def commit(files: Edits, branch: str = "main", parents: Sequence[str] = (), mark: int | None = None) -> str:
    """The record of a commit. Without `parents` it follows the branch's last record. `:MARK` names it later."""
    head = f"commit refs/heads/{branch}\n" + (f"mark :{mark}\n" if mark else "")
    head += f"committer Bench <bench@example.invalid> {int(time.time())} +0000\ndata {len(MESSAGE)}\n{MESSAGE}\n"
    head += "".join(f"{'merge' if number else 'from'} {parent}\n" for number, parent in enumerate(parents))
    edits = (
        f"D {path}\n" if text is None else f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"
        for path, text in files.items()
    )
    return f"{head}{''.join(edits)}\n"
