"""Running git in one repository."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, TYPE_CHECKING, Any

from activemd.policy.cache import WeightedCache
from activemd.policy.errors import CannotJudge, Problem
from activemd.repo.objects import Objects

if TYPE_CHECKING:
    from activemd.policy.tree import Entry

# What a user's shell could set to make git show us something other than what is stored.
_NEUTRAL = {
    "LC_ALL": "C",
    "LANGUAGE": "C",
    "GIT_DIFF_OPTS": "",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "0",
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_NOGLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
}
_EMPTY_TREES = {
    "sha1": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}
_CACHED_ENTRIES = 150_000


def as_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


class Git:
    """The repository around a folder. Use it in a `with`, which ends the processes that it keeps.

    Git is started through GitPython's command wrapper. Importing that takes a third of all the time that a commit
    hook or an editor hook has, so those and the audit ask for a `quick` one, which starts git through `subprocess`.
    """

    def __init__(self, folder: Path | None = None, *, quick: bool = False) -> None:
        self._quick = quick
        self._folder = (folder or Path.cwd()).resolve()
        self._env = dict(_NEUTRAL)
        self._objects: Objects | None = None
        self.folders: WeightedCache[str, Mapping[str, Entry]] = WeightedCache(_CACHED_ENTRIES)
        """Tree objects that were read lately, by id."""
        questions = ("--absolute-git-dir", "--show-object-format", "--is-inside-work-tree", "--show-cdup")
        status, output, complaint = self._execute(("rev-parse", *questions))
        if status:
            raise CannotJudge(_no_repository(self._folder, complaint))
        git_dir, hash_name, inside, up = re.split(r"\n(sha\d+)\n(true|false)\n", os.fsdecode(output), maxsplit=1)
        self.git_dir = Path(git_dir)
        self.empty_tree = _EMPTY_TREES[hash_name]
        self.has_work_tree = inside == "true"
        self.in_subfolder = self.has_work_tree and bool(up.strip())
        if self.in_subfolder:
            self._folder = (self._folder / up.strip()).resolve()
            if "GIT_DIR" in os.environ:
                self._env |= {"GIT_DIR": git_dir, "GIT_WORK_TREE": str(self._folder)}

    def __enter__(self) -> Git:
        return self

    def __exit__(self, *_: object) -> None:
        if self._objects:
            self._objects.close()
        self._objects = None

    @property
    def root(self) -> Path:
        if not self.has_work_tree:
            raise CannotJudge(Problem("there is no working tree here", "run this command inside a checkout"))
        return self._folder

    @cached_property
    def common_dir(self) -> Path:
        """The git folder that all worktrees share."""
        link = self.git_dir / "commondir"
        return self.git_dir / os.fsdecode(link.read_bytes()).strip() if link.exists() else self.git_dir

    def run(
        self, *args: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None, worst: int = 0
    ) -> bytes:
        """Git's whole output. An exit code above `worst` is an error."""
        status, output, complaint = self._execute(args, stdin, env)
        if not 0 <= status <= worst:
            raise _failure(args, complaint)
        return output

    def ask(self, *args: str) -> str | None:
        """A short answer without its line end, or None if git says no."""
        status, output, _ = self._execute(args)
        return None if status else as_text(output).removesuffix("\n")

    def lines(self, *args: str, stdin: bytes) -> Iterator[bytes]:
        """Git's output as it comes, so that a long history need not fit into memory."""
        import tempfile
        import threading

        complaints: list[bytes] = []
        with tempfile.TemporaryFile() as source:
            source.write(stdin)
            source.seek(0)
            process = self._start(args, source)
        with process:
            # Unread warnings would fill their pipe and stall git.
            drain = threading.Thread(target=complaints.extend, args=(process.stderr,), daemon=True)
            drain.start()
            try:
                yield from process.stdout or ()
            except BaseException:
                process.kill()
                raise
            finally:
                drain.join()
        if process.returncode:
            raise _failure(args, as_text(b"".join(complaints)))

    def read(self, object_id: str, most: int | None = None) -> bytes:
        """An object's content, or only its start."""
        return self._cat_file().read(object_id, most)

    def size(self, object_id: str) -> int:
        return self._cat_file().size(object_id)

    def _cat_file(self) -> Objects:
        self._objects = self._objects or Objects(self._start(("cat-file", "--batch-command"), PIPE))
        return self._objects

    def _execute(
        self, args: Sequence[str], stdin: bytes | None = None, env: Mapping[str, str] | None = None
    ) -> tuple[int, bytes, str]:
        with self._start(args, DEVNULL if stdin is None else PIPE, env) as process:
            output, complaint = process.communicate(stdin)
        return process.returncode, output, as_text(complaint)

    def _start(self, args: Sequence[str], stdin: int | IO[bytes], env: Mapping[str, str] | None = None) -> Popen[bytes]:
        command, settings = ["git", "-C", str(self._folder), *args], {**self._env, **(env or {})}
        try:
            if self._quick:
                return Popen(command, stdin=stdin, stdout=PIPE, stderr=PIPE, env={**os.environ, **settings})
            return _through_wrapper(command, stdin, settings)
        except FileNotFoundError:
            raise CannotJudge(Problem("git was not found on PATH", "install git 2.38 or newer")) from None


def _through_wrapper(command: list[str], stdin: int | IO[bytes], env: dict[str, str]) -> Popen[bytes]:
    try:
        import git
    except ImportError as error:
        # GitPython looks for git as it is imported.
        raise FileNotFoundError if "git executable" in str(error) else error from None
    wrapper: Any = git.Git()
    try:
        running = wrapper.execute(command, istream=stdin, as_process=True, env=env)
    except git.GitCommandNotFound:
        raise FileNotFoundError from None
    # The wrapper would end the process as soon as it is dropped.
    process: Popen[bytes] = running.proc
    running.proc = None
    return process


def _no_repository(folder: Path, complaint: str) -> Problem:
    if "not a git repository" in complaint:
        return Problem(f"{folder} is not in a git repository", "change into the repository, or run `git init`")
    return Problem(f"git cannot open this repository: {' '.join(complaint.split())}", "follow git's advice")


def _failure(args: Sequence[str], complaint: str) -> CannotJudge:
    command = next(arg for arg in args if arg != "-c" and "=" not in arg)
    said = " ".join(complaint.split())[:400]
    return CannotJudge(Problem(f"git {command} failed: {said}", "repair what git names; we need git 2.38 or newer"))
