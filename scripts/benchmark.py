"""Time whole processes beside their peers, and print the ratios. It needs Linux or macOS, Python 3.11+ and npm.

It installs this checkout and the peers into a scratch folder, which `--keep FOLDER` lets the next run use again.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import bench_histories as histories
import bench_repos as repos
from environment import ROOT

PYTHON_PEERS = ("gitlint-core==0.19.1", "conventional-pre-commit==4.4.0")
NODE_PEERS = ("@commitlint/cli@20.5.3", "@commitlint/config-conventional@20.5.3")
CHECK = "activemd check --message-file .git/message"
BARE = "python -c pass"
AUDIT = "activemd audit start..HEAD"


class Job(NamedTuple):
    command: str
    folder: Path
    stdin: str = ""
    env: tuple[tuple[str, str], ...] = ()
    cold: bool = False
    """The cache of compiled files is removed before each run."""
    exit_code: int = 0


def install(scratch: Path) -> None:
    if not (scratch / "venv").exists():
        venv.create(scratch / "venv", with_pip=True)
    pip = [scratch / "venv/bin/pip", "install", "--quiet", "--disable-pip-version-check"]
    # From a copy, so that the build leaves nothing in the checkout.
    shutil.rmtree(scratch / "source", ignore_errors=True)
    source = shutil.copytree(ROOT, scratch / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    subprocess.run([*pip, source, "pre-commit", *PYTHON_PEERS], check=True)
    subprocess.run(["npm", "install", "--silent", "--prefix", scratch, *NODE_PEERS], check=True)
    (scratch / "commitlint.config.cjs").write_text("module.exports = {extends: ['@commitlint/config-conventional']};")
    (scratch / "gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n")
    kept = {name: os.environ[name] for name in ("HOME", "LANG") if name in os.environ}
    path = os.pathsep.join([str(scratch / "venv/bin"), str(scratch / "node_modules/.bin"), os.environ["PATH"]])
    os.environ.clear()
    os.environ.update(kept, PATH=path, GIT_CONFIG_GLOBAL=str(scratch / "gitconfig"))


def once(job: Job) -> float:
    """Seconds. A run with another exit code than the job's ends the benchmark."""
    if job.cold:
        shutil.rmtree(job.folder / ".git/activemd/compiled", ignore_errors=True)
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as output:
        stdin.write(job.stdin.encode())
        stdin.seek(0)
        streams, env = {"stdin": stdin, "stdout": output, "stderr": output}, os.environ | dict(job.env)
        start = time.perf_counter()
        process = subprocess.Popen(job.command.split(), cwd=job.folder, env=env, **streams)
        process.wait()
        seconds = time.perf_counter() - start
        if process.returncode != job.exit_code:
            output.seek(0)
            sys.exit(f"`{job.command}` failed in {job.folder}:\n{output.read().decode()[:2000]}")
    return seconds


def megabytes(job: Job) -> float:
    """Measured from a small parent, since a child's peak starts at the size of the process that forked it."""
    probe = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True);"
    probe += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    peak = int(
        subprocess.check_output(
            [sys.executable, "-c", probe, *job.command.split()], cwd=job.folder, input=job.stdin.encode()
        )
    )
    return peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def compare(name: str, ours: Job, other: Job, limit: float | None, runs: int, memory: bool = False) -> None:
    """The two take turns, so that a change in the machine's load reaches both."""
    times = [(once(ours), once(other)) for _ in range(runs + 1)][1:]
    mine, theirs = (statistics.median(column) for column in zip(*times, strict=True))
    peak = f", {megabytes(ours):.0f} MB" if memory else ""
    ratio = f"{mine / theirs:.2f}{' (missed)' if limit and mine / theirs > limit else ''}"
    print(f"| {name} | {mine * 1000:,.0f} ms{peak} | {theirs * 1000:,.0f} ms | {ratio} | {limit or ''} |", flush=True)


def five_files(folder: Path) -> Path:
    return repos.stage(folder, repos.modules(range(4), 1) | repos.modules([999_999]))


def tool_call(folder: Path, event: str, tool: str, **given: str) -> Job:
    payload = {"hook_event_name": event, "session_id": "s", "cwd": str(folder), "tool_name": tool, "tool_input": given}
    return Job("activemd agent-hook --host claude", folder, json.dumps(payload))


def commits(work: Path) -> None:
    small, in_task = five_files(repos.build(work / "small")), five_files(repos.in_task(repos.build(work / "task")))
    check, bare = Job(CHECK, small), Job(BARE, small)
    gitlint = Job("gitlint --msg-filename .git/message", small)
    conventional = Job("conventional-pre-commit .git/message", small)
    compare("`check`, to gitlint", check, gitlint, 0.8, 40)
    compare("`check`, to conventional-pre-commit", check, conventional, 1.4, 40)
    compare("`check` in a task, to gitlint", Job(CHECK, in_task), gitlint, 0.8, 40)
    compare("`check` in a task, to conventional-pre-commit", Job(CHECK, in_task), conventional, 1.4, 40)
    compare(
        "`check` with an empty cache, to conventional-pre-commit", check._replace(cold=True), conventional, None, 20
    )
    huge = five_files(repos.build(work / "huge", files=100_000))
    compare("`check` among 100,000 files, to 200", Job(CHECK, huge), check, 2, 15, memory=True)
    once(Job("pre-commit install -t pre-commit -t commit-msg", small))
    deferring = Job("activemd hook", small, env=(("GIT_INDEX_FILE", ".git/index"),))
    compare("The pre-commit stage when it defers, to a bare Python", deferring, bare, 4, 40)


def editors(work: Path) -> None:
    small, huge = five_files(repos.build(work / "edited")), five_files(repos.build(work / "looked", files=100_000))
    bare, allowed, denied = Job(BARE, small), str(small / "src/app/new.py"), str(small / "migrations/1.sql")
    compare("An ignored tool call, to a bare Python", tool_call(small, "PreToolUse", "Read"), bare, 4, 40)
    edit = tool_call(small, "PreToolUse", "Write", file_path=allowed)
    compare("A judged edit, to a bare Python", edit, bare, 5, 40)
    compare("The same with an empty cache", edit._replace(cold=True), bare, None, 20)
    compare(
        "A denied edit, to a bare Python", tool_call(small, "PreToolUse", "Write", file_path=denied), bare, None, 20
    )
    look, among_many = (tool_call(folder, "PostToolUse", "Bash", command="make test") for folder in (small, huge))
    compare("The look after a command that changed nothing, to a bare Python", look, bare, 5, 40)
    compare("The same among 100,000 files", among_many, bare, None, 10)
    compare("The same, to `git status` there", among_many, Job("git status --porcelain -uall", huge), None, 10)


def audits(work: Path) -> None:
    linear, merged = repos.build(work / "linear", commits=repos.history(1000)), histories.merges(work / "merged", 1000)
    for name, folder in (("`audit` of 1,000 commits", linear), ("The same, where every fourth is a merge", merged)):
        commitlint = Job(f"commitlint --config {work.parent}/commitlint.config.cjs --from start", folder)
        compare(f"{name}, to commitlint", Job(AUDIT, folder), commitlint, 1, 7)
        compare(f"{name}, to `git log -p -U0`", Job(AUDIT, folder), Job("git log -p -U0 start..HEAD", folder), 6, 7)


def tenfold(work: Path, name: str, size: int, job: Callable[[Path, int], Job]) -> None:
    """Compare a job at ten times the size with itself. `name` has a place for that size."""
    with tempfile.TemporaryDirectory(dir=work) as folder:
        large, small = (job(Path(folder, str(each)), each) for each in (10 * size, size))
        compare(name.format(f"{10 * size:,}") + f", to {size:,}", large, small, 12, 3, memory=True)


def growth(work: Path) -> None:
    def audit_of(build: Callable[[Path, int], Path]) -> Callable[[Path, int], Job]:
        return lambda folder, size: Job(AUDIT, build(folder, size))

    def along(commits: Callable[[int], Iterable[repos.Files]]) -> Callable[[Path, int], Job]:
        return audit_of(lambda folder, size: repos.build(folder, commits=commits(size)))

    def tags(folder: Path, size: int) -> Job:
        push = histories.push(folder, size, "annotated tags")
        return Job("activemd pre-receive", push.server, push.pre_receive)

    def staged(folder: Path, size: int) -> Job:
        return Job(CHECK, repos.stage(repos.build(folder), repos.modules(range(200, 200 + size))))

    def new_row(folder: Path, size: int) -> Job:
        return Job(CHECK, repos.stage(repos.build(folder, rows=size), repos.contract(size + 1)), cold=True)

    tenfold(work, "`audit` of {} commits", 1000, along(repos.history))
    tenfold(work, "{}, every fourth a merge", 1000, audit_of(histories.merges))
    tenfold(work, "{}, every fifth with a log row", 1000, along(partial(repos.history, logging=True)))
    tenfold(work, "{} that each add a file to one folder", 1000, along(repos.growing_folder))
    tenfold(work, "{} that each edit the next step and add a log row", 100, audit_of(histories.next_steps))
    for how in ("at once", "one by one"):
        undone = audit_of(partial(histories.violations, undone=how))
        tenfold(work, f"{{}} violations of one file, undone {how}", 300, undone)
    tenfold(work, "`pre-receive` of {} tags", 10, tags)
    tenfold(work, "`check` of {} staged files", 1000, staged)
    tenfold(work, "`check` of a new row in a log of {}", 1000, new_row)


def surroundings(work: Path) -> None:
    for branch, where in (("main", "a trunk"), ("work", "a branch")):
        after, usual = (histories.refusal_after_import(work / f"{branch}{n}", n, branch) for n in (6000, 5))
        name = f"A refusal after a commit of 6,000 files on {where}, to one of 5"
        compare(name, Job(CHECK, after, exit_code=1), Job(CHECK, usual, exit_code=1), None, 15, memory=True)
    many, none = (five_files(histories.landed_tasks(work / f"tasks{n}", n, is_open=True)) for n in (1000, 0))
    compare("`check` in a task beside 1,000 landed ones, to none", Job(CHECK, many), Job(CHECK, none), None, 30)


def main() -> None:
    parts = {part.__name__: part for part in (commits, editors, audits, growth, surroundings)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="activemd-bench-") as temporary:
        scratch = (args.keep or Path(temporary)).resolve()
        shutil.rmtree(scratch / "work", ignore_errors=True)
        (scratch / "work").mkdir(parents=True)
        install(scratch)
        print("| Comparison | activemd | Other | Ratio | Target |\n|---|---|---|---|---|")
        for name in args.only or parts:
            parts[name](scratch / "work")


if __name__ == "__main__":
    main()
