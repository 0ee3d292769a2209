"""The histories whose cost must grow no faster than their length. Each builder makes `folder`, with the tag `start`."""

from __future__ import annotations

import subprocess
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import bench_repos as repos
from bench_repos import Edits, Files

VIOLATED = {"scope": "lib/billing.py", "frozen": "migrations/001.py", "todo": "src/app/notes.py"}
"""By rule, the file that `violations` breaks it in."""
Undoing = Literal["at once", "one by one", "never"]
_START = "refs/tags/start^0"
_NO_ID = "0" * 40
_TASK = """# Pool

## Goal
The pool no longer runs dry.

## Allowed files
- `src/app/`

## Status log
| Date | Built | Tests | Open debt |
|---|---|---|---|
"""


class Push(NamedTuple):
    """A push from `clone` to the bare `server`, which has its objects, and the standard input of each side's hook."""

    clone: Path
    server: Path
    pre_push: str
    pre_receive: str


def violations(folder: Path, count: int, rule: str = "scope", undone: Undoing = "at once", lines: int = 20) -> Path:
    """Each of `count` commits on the branch `work` breaks a rule of `VIOLATED` with a new first line in its file.

    The file keeps the newest `lines` of them, since one that grows makes every commit more work. It keeps all TODOs.
    """
    path, remark = VIOLATED[rule], "  # TODO: check step {}" if rule == "todo" else ""
    texts = [f"step_{n} = {n}{remark.format(n)}\n" for n in reversed(range(count))]

    def version(added: int) -> Files:
        return {path: "".join(texts[count - added :][: min(added, count if remark else lines)]) + repos.module(0)}

    back = {"at once": [0], "one by one": range(count - 1, -1, -1), "never": []}[undone]
    _extend(repos.build(folder), [version(0)])
    repos.git(folder, "update-ref", "refs/tags/start", "main")
    return _extend(folder, map(version, [*range(1, count + 1), *back]), "work")


def push(
    folder: Path, count: int, kind: Literal["old tags", "new tags", "annotated tags", "branches", "stack"]
) -> Push:
    """A push of `count` refs, with five commits to each.

    `old tags` are on commits that the server has. `new tags` and `annotated tags` come with the commits of `main`.
    `branches` all start from `main`, and in a `stack` each starts from the one before.
    """
    folder.mkdir()
    clone, server, records, refs = repos.build(folder / "clone"), folder / "server.git", [], []
    for number, files in enumerate(_work(5 * count), 1):
        name = f"v{(number + 4) // 5}"
        is_first = number == 1 or (kind == "branches" and number % 5 == 1)
        parent = _START if is_first else f":{number - 1}"
        records.append(repos.commit(files, "main" if "tags" in kind else name, [parent], number))
        if number % 5 == 0:
            records += [_tag(name, number, kind == "annotated tags")] if "tags" in kind else []
            refs.append(f"refs/{'tags' if 'tags' in kind else 'heads'}/{name}")
    repos.write(clone, records)
    repos.git(folder, "clone", "-q", "--bare", str(clone), str(server))
    old = _ids(clone, ["main" if kind == "old tags" else "start"])[0]
    moves = f"update refs/heads/main {old}\n" + "".join(f"delete {ref}\n" for ref in refs)
    subprocess.run(["git", "update-ref", "--stdin"], cwd=server, input=moves.encode(), check=True)
    repos.git(clone, "remote", "add", "origin", str(server))
    repos.git(clone, "update-ref", "refs/remotes/origin/main", old)
    refs = ["refs/heads/main", *refs] if kind in ("new tags", "annotated tags") else refs
    rows = [
        (ref, old if ref == "refs/heads/main" else _NO_ID, new)
        for ref, new in zip(refs, _ids(clone, refs), strict=True)
    ]
    pre_push = "".join(f"{ref} {new} {ref} {was}\n" for ref, was, new in rows)
    return Push(clone, server, pre_push, "".join(f"{was} {new} {ref}\n" for ref, was, new in rows))


def next_steps(folder: Path, count: int, in_task: bool = False) -> Path:
    """Each of `count` commits on the branch `work` edits a module, rewrites the next step and adds a log row."""
    path, text = (".tasks/pool/ACTIVE.md", _TASK) if in_task else ("ACTIVE.md", repos.CONTRACT)

    def version(number: int) -> Files:
        step = f"## Next step\nRaise the timeout in `unit{number}.py`, and run the load test.\n\n## Status log"
        rows = repos.contract(10 + number)["ACTIVE.md"].removeprefix(repos.CONTRACT)
        return {path: text.replace("## Status log", step) + rows}

    commits = (version(number) | repos.modules([number % 200], number) for number in range(1, count + 1))
    return _extend(repos.build(folder), [version(0), *commits], "work")


def refusal_after_import(folder: Path, files: int, branch: str = "main") -> Path:
    """The branch's last commit adds `files` modules and edits a file out of scope. A new edit of it is staged."""
    path = VIOLATED["scope"]
    repos.build(folder, commits=[{path: "n = 0\nk = 0\n"}])
    _extend(folder, [repos.modules(range(200, 200 + files)) | {path: "n = 1\nk = 0\n"}], branch)
    return repos.stage(folder, {path: "n = 1\nk = 1\n"})


def landed_tasks(folder: Path, count: int, is_open: bool = False, commits: int = 0) -> Path:
    """`count` tasks landed before `start`. The branch `task/pool` has `commits` more, in a task if it `is_open`."""
    repos.build(folder, commits=({f".tasks/t{number}/ACTIVE.md": _TASK} for number in range(count)))
    repos.git(folder, "update-ref", "refs/tags/start", "main")
    first = {".tasks/pool/ACTIVE.md": _TASK} if is_open else repos.modules([199], 1)
    return _extend(folder, [first, *_work(commits)], "task/pool")


def merges(folder: Path, count: int, same_file: bool = False, logging: bool = False) -> Path:
    """Of `count` commits on `main`, every fourth merges a branch of two, after one commit on the trunk's side.

    With `same_file`, the two sides edit different lines of one file, which git has to merge. With `logging`, each
    branch adds a log row.
    """
    records, edits = [], repos.history(count)
    for base in range(0, count - 3, 4):
        start, ours, first, second = f":{base}" if base else _START, next(edits), next(edits), next(edits)
        second |= repos.contract(11 + base // 4) if logging else {}
        merged = first | second
        if same_file:
            ours, second, merged = (
                ours | _shared(base + 4, base),
                second | _shared(base, base + 4),
                merged | _shared(base + 4, base + 4),
            )
        records += [
            repos.commit(ours, "main", [start], base + 1),
            repos.commit(first, "side", [start], base + 2),
            repos.commit(second, "side", [f":{base + 2}"], base + 3),
            repos.commit(merged, "main", [f":{base + 1}", f":{base + 3}"], base + 4),
        ]
    repos.build(folder, commits=[_shared(0, 0)])
    repos.git(folder, "update-ref", "refs/tags/start", "main")
    repos.write(folder, records)
    return folder


def _work(length: int) -> Iterator[Files]:
    """`bench_repos.history` without the checkpoint, which names the branch `main`."""
    return ({path: text for path, text in files.items() if path.endswith(".py")} for files in repos.history(length))


def _shared(top: int, bottom: int) -> Files:
    return {"src/app/shared.py": f"TOP = {top}\n{repos.module(0)}BOTTOM = {bottom}\n"}


def _extend(folder: Path, commits: Iterable[Edits], branch: str = "main") -> Path:
    """Add commits to a branch that starts at `main`, and check it out."""
    repos.git(folder, "symbolic-ref", "HEAD", f"refs/heads/{branch}")
    repos.write(folder, _line(commits, branch))
    return folder


def _line(commits: Iterable[Edits], branch: str) -> Iterator[str]:
    for number, files in enumerate(commits):
        yield repos.commit(files, branch, [] if number else ["refs/heads/main^0"])


def _tag(name: str, mark: int, is_annotated: bool) -> str:
    if not is_annotated:
        return f"reset refs/tags/{name}\nfrom :{mark}\n\n"
    return f"tag {name}\nfrom :{mark}\ntagger Bench <bench@example.invalid> {int(time.time())} +0000\ndata 0\n"


def _ids(folder: Path, names: Iterable[str]) -> list[str]:
    return subprocess.check_output(["git", "rev-parse", *names], cwd=folder, text=True).split()
