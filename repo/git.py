"""Runs git's plumbing commands in one repository, through plain pipes. `porcelain` has the others."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, TYPE_CHECKING

from activemd.policy.cache import WeightedCache
from activemd.policy.errors import CannotJudge, Problem
from activemd.repo.process import start_git

if TYPE_CHECKING:
    from pathlib import Path

    from activemd.policy.tree import Entry

# These overrule the variables that would make git show something other than what is stored.
_FIXED_VARIABLES = {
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
_CHUNK = 1 << 20


def as_text(data: bytes) -> str:
    """Decode git's output. Bytes that are not UTF-8 survive, and `as_bytes` gives them back."""
    return data.decode("utf-8", "surrogateescape")


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


class Git:
    """The git repository around a folder. Use it in a `with`, which ends the process that reads objects.

    `quick` has no effect, and is accepted for the programs that pass it.
    """

    def __init__(self, folder: Path | str | None = None, *, quick: bool = False) -> None:
        self._folder = os.path.realpath(folder or os.getcwd())
        self.environment = dict(_FIXED_VARIABLES)
        """The variables that every git command here gets."""
        self._objects: ObjectReader | None = None
        self._early: dict[Sequence[str], Popen[bytes]] = {}
        self.folders: WeightedCache[str, Mapping[str, Entry]] = WeightedCache(_CACHED_ENTRIES)
        """Tree objects that were read lately, by id."""
        options = ("--absolute-git-dir", "--show-object-format", "--is-inside-work-tree", "--show-cdup")
        status, output, stderr = self._execute(("rev-parse", *options))
        if status:
            raise CannotJudge(_no_repository(self._folder, stderr))
        git_dir, hash_name, inside, up = re.split(r"\n(sha\d+)\n(true|false)\n", os.fsdecode(output), maxsplit=1)
        self.own_folder = git_dir
        """`git_dir` as text, for the hooks that do without importing `pathlib`."""
        self.empty_tree = _EMPTY_TREES[hash_name]
        self.has_work_tree = inside == "true"
        self.in_subfolder = self.has_work_tree and bool(up.strip())
        if self.in_subfolder:
            self._folder = os.path.realpath(os.path.join(self._folder, up.strip()))
            if "GIT_DIR" in os.environ:
                self.environment |= {"GIT_DIR": git_dir, "GIT_WORK_TREE": self._folder}

    def __enter__(self) -> Git:
        return self

    def __exit__(self, *_: object) -> None:
        if self._objects:
            self._objects.close()
        self._objects = None
        while self._early:
            with self._early.popitem()[1] as unused:
                unused.kill()

    @cached_property
    def root(self) -> Path:
        """The top of the working tree. Raises CannotJudge in a bare repository."""
        if not self.has_work_tree:
            raise CannotJudge(Problem("there is no working tree here", "run this command inside a checkout"))
        return _as_path(self._folder)

    @cached_property
    def git_dir(self) -> Path:
        """This worktree's own git folder."""
        return _as_path(self.own_folder)

    @cached_property
    def common_dir(self) -> Path:
        """The git folder that all worktrees share."""
        return _as_path(self.common_folder)

    @cached_property
    def common_folder(self) -> str:
        """`common_dir` as text."""
        link = self.own_file("commondir")
        return os.path.join(self.own_folder, link.strip()) if link else self.own_folder

    def own_file(self, name: str) -> str | None:
        """The text of a file in `git_dir`, or None if there is no such file."""
        try:
            with open(os.path.join(self.own_folder, name), "rb") as file:
                return os.fsdecode(file.read())
        except (FileNotFoundError, NotADirectoryError):
            return None

    def run(
        self, *args: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None, worst: int = 0
    ) -> bytes:
        """Run a command and return its output. An exit code above `worst` raises CannotJudge."""
        status, output, stderr = self._execute(args, stdin, env)
        if not 0 <= status <= worst:
            raise command_failed(args, stderr)
        return output

    def ask(self, *args: str) -> str | None:
        """Run a command and return its output as text without the last line end, or None if it fails."""
        return self.ask_later(*args)()

    def ask_later(self, *args: str) -> Callable[[], str | None]:
        """Start a command, so that it runs beside other work. Call the result once, to get what `ask` would."""
        process = self._start(args, DEVNULL)

        def answer() -> str | None:
            with process:
                output, _ = process.communicate()
            return None if process.returncode else as_text(output).removesuffix("\n")

        return answer

    def start_early(self, *commands: tuple[str, ...]) -> None:
        """Start commands that only read, and that will be asked for soon. The next call of each gets that process."""
        self._early.update({args: self._start(args, DEVNULL) for args in commands})

    def lines(self, *args: str, stdin: bytes) -> Iterator[bytes]:
        """Run a command and yield its output line by line, so that a long history need not fit into memory."""
        import tempfile
        import threading

        stderr_lines: list[bytes] = []
        with tempfile.TemporaryFile() as source:
            source.write(stdin)
            source.seek(0)
            process = self._start(args, source)
        with process:
            # Unread warnings would fill their pipe and stall git.
            drain = threading.Thread(target=stderr_lines.extend, args=(process.stderr,), daemon=True)
            drain.start()
            try:
                yield from process.stdout or ()
            except BaseException:
                process.kill()
                raise
            finally:
                drain.join()
        if process.returncode:
            raise command_failed(args, as_text(b"".join(stderr_lines)))

    def read(self, object_id: str, most: int | None = None) -> bytes:
        """An object's content, or only its first `most` bytes."""
        return self.object_reader().read(object_id, most)

    def size(self, object_id: str) -> int:
        return self.object_reader().size(object_id)

    def object_reader(self) -> ObjectReader:
        """The process that reads objects, started on first use. Calling this early lets it start beside other work."""
        self._objects = self._objects or ObjectReader(self._start(("cat-file", "--batch-command"), PIPE))
        return self._objects

    def _execute(
        self, args: Sequence[str], stdin: bytes | None = None, env: Mapping[str, str] | None = None
    ) -> tuple[int, bytes, str]:
        with self._start(args, DEVNULL if stdin is None else PIPE, env) as process:
            output, stderr = process.communicate(stdin)
        return process.returncode, output, as_text(stderr)

    def _start(self, args: Sequence[str], stdin: int | IO[bytes], env: Mapping[str, str] | None = None) -> Popen[bytes]:
        if args in self._early and stdin == DEVNULL and not env:
            return self._early.pop(args)
        try:
            return start_git(("-C", self._folder, *args), {**self.environment, **(env or {})}, stdin)
        except FileNotFoundError:
            raise CannotJudge(Problem("git was not found on PATH", "install git 2.38 or newer")) from None


class ObjectReader:
    """Reads objects through one `git cat-file --batch-command`. GitPython's reader refuses SHA-256 ids."""

    def __init__(self, process: Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._process, self._requests, self._replies = process, process.stdin, process.stdout

    def size(self, object_id: str) -> int:
        return self._request("info", object_id)

    def read(self, object_id: str, most: int | None) -> bytes:
        size = self._request("contents", object_id)
        data = self._replies.read(size if most is None else min(size, most))
        # The rest of the object, and the line end after it.
        left = size - len(data) + 1
        while left:
            skipped = len(self._replies.read(min(left, _CHUNK)))
            if not skipped:
                raise _unreadable(object_id)
            left -= skipped
        return data

    def close(self) -> None:
        self._process.kill()
        with suppress(BrokenPipeError), self._process:
            pass

    def _request(self, command: str, object_id: str) -> int:
        try:
            self._requests.write(f"{command} {object_id}\n".encode())
            self._requests.flush()
            return int(self._replies.readline().split()[2])
        except (BrokenPipeError, IndexError, ValueError):
            raise _unreadable(object_id) from None


def _as_path(text: str) -> Path:
    from pathlib import Path

    return Path(text)


def _unreadable(object_id: str) -> CannotJudge:
    fix = "run `git fetch`, then `git fsck`; we need git 2.38 or newer"
    return CannotJudge(Problem(f"git cannot read the object {object_id}", fix))


def _no_repository(folder: str, stderr: str) -> Problem:
    if "not a git repository" in stderr:
        return Problem(f"{folder} is not in a git repository", "change into the repository, or run `git init`")
    return Problem(f"git cannot open this repository: {' '.join(stderr.split())}", "follow git's advice")


def command_failed(args: Sequence[str], stderr: str) -> CannotJudge:
    """The error for a git command that failed, with git's own words."""
    command = next(arg for arg in args if arg != "-c" and "=" not in arg)
    reason = " ".join(stderr.split())[:400]
    return CannotJudge(Problem(f"git {command} failed: {reason}", "repair what git names; we need git 2.38 or newer"))
