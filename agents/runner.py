"""Runs one command with a log and a time-out, and leaves no process behind when it is cut short."""

import itertools
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.repo import atomic

QUIET_SECONDS = 15.0
_POLL_SECONDS = 0.05
_GRACE_SECONDS = 2.0
_CHUNK = 1 << 16


class Watcher(NamedTuple):
    """Callbacks for a running command. `output` gets what it prints; `waiting` the seconds so far, after a silence."""

    output: Callable[[bytes], None] = lambda _data: None
    waiting: Callable[[float], None] = lambda _seconds: None


class CommandResult(NamedTuple):
    """How a command ended. `code` is None after a time-out, and negative if a signal ended the command."""

    code: int | None
    seconds: float
    log: Path

    @property
    def passed(self) -> bool:
        return self.code == 0

    @property
    def summary(self) -> str:
        if self.code is None:
            return f"timed out after {self.seconds:.0f} s"
        ending = f"ended by signal {-self.code}" if self.code < 0 else f"exit {self.code}"
        return f"{ending} after {self.seconds:.1f} s"


def run(
    command: str | Sequence[str],
    folder: Path,
    log: Path,
    timeout: float | None = None,
    watcher: Watcher | None = None,
    environment: Mapping[str, str] | None = None,
) -> CommandResult:
    """Run a command in `folder`, with its output going to `log`, or to one beside it while another run uses that.

    A string goes to a shell and a list does not. `environment` adds to ours. Standard input is empty.
    A time-out ends the whole process group. So do Ctrl-C, SIGTERM and SIGHUP, which then raise KeyboardInterrupt.
    A command that ends by itself may leave a server running for the next one.
    """
    started = time.monotonic()
    with _catching_signals() as caught, _new_log(log) as (log, sink), log.open("rb") as source:
        process = _start(command, folder, sink, environment or {})
        code = None
        try:
            code = _wait_and_show(process, source, timeout, watcher or Watcher(), caught)
        finally:
            if code is None:
                _kill_process_group(process)
    if caught:
        raise KeyboardInterrupt
    return CommandResult(code, time.monotonic() - started, log)


def find_program(name: str, folder: Path, endings: Sequence[str] | None = None) -> str | None:
    """The file that a program's name stands for: on PATH, or from `folder` if the name is a path.

    `endings` are tried as Windows does, where they are PATHEXT's by default. It would also search the current folder,
    in which an agent may have written.
    """
    if endings is None:
        is_windows = sys.platform == "win32"
        endings = (os.environ.get("PATHEXT") or ".COM;.EXE;.BAT;.CMD").lower().split(";") if is_windows else ()
    endings = tuple(filter(None, endings))
    # Beside `codex.cmd`, npm puts a shell script `codex`, which Windows cannot start.
    names = [name + ending for ending in endings] if endings and not name.lower().endswith(endings) else [name]
    places = [folder] if os.path.dirname(name) else [folder / each for each in os.get_exec_path() if each]
    candidates = (place / each for place in places for each in names)
    return next((str(file) for file in candidates if os.path.isfile(file) and os.access(file, os.X_OK)), None)


def batch_command_line(words: Sequence[str]) -> str:
    """The command line that makes cmd.exe start a `.cmd` or `.bat` file, and pass it each argument as plain text.

    cmd.exe has no way to pass a line break, and does not know the escape for `"` that programs do. So they become a
    space and `'`.
    """

    def quoted(word: str) -> str:
        text = re.sub(r"[\r\n]+", " ", word).replace('"', "'")
        # Quotes do not stop %NAME%. This puts an empty slice of a variable after each percent sign, which does.
        return '"' + re.sub(r"(\\+)\Z", r"\1\1", text).replace("%", "%%cd:~,%") + '"'

    shell = os.environ.get("COMSPEC") or "cmd.exe"
    return f'"{shell}" /d /e:on /v:off /s /c "{" ".join(map(quoted, words))}"'


@contextmanager
def _new_log(wanted: Path) -> Iterator[tuple[Path, IO[bytes]]]:
    """Open an empty log for the command to write to: the first of `NAME.log`, `NAME.2.log`, ... that no run is using.

    A pipe would stay open as long as any server that the command starts.
    """
    with ExitStack() as held:
        try:
            wanted.parent.mkdir(parents=True, exist_ok=True)
            for number in itertools.count(1):
                log = wanted.with_suffix(f".{number}{wanted.suffix}") if number > 1 else wanted
                with ExitStack() as attempt:
                    if attempt.enter_context(atomic.locked(log.with_name(f".{log.name}.lock"), wait=False)):
                        held.push(attempt.pop_all())
                        break
            log.unlink(missing_ok=True)
            sink = held.enter_context(log.open("ab"))
        except OSError as error:
            message = f"the log cannot be written: {error.strerror}"
            raise CannotJudge(Problem(message, "make its folder writable", Source(str(wanted)))) from None
        yield log, sink


def _start(
    command: str | Sequence[str], folder: Path, sink: IO[bytes], environment: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    shell = isinstance(command, str)
    if isinstance(command, str) and "\n" in command and sys.platform != "win32":
        # Otherwise only the last line would count.
        command = f"set -e; {command}"
    is_batch = sys.platform == "win32" and not shell and command[0].lower().endswith((".cmd", ".bat"))
    try:
        return subprocess.Popen(
            batch_command_line(command) if is_batch else command,
            shell=shell,
            # People write `source` and `[[`, which a plain sh lacks.
            executable=shutil.which("bash") if shell and sys.platform != "win32" else None,
            cwd=folder,
            env={"PYTHONUNBUFFERED": "1", **os.environ, **environment},
            stdin=subprocess.DEVNULL,
            stdout=sink,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        name = "the shell" if shell else command[0]
        cause = getattr(error, "strerror", None) or error
        raise CannotJudge(Problem(f"{name} cannot be started: {cause}", "install it, or correct the command")) from None


def _wait_and_show(
    process: subprocess.Popen[bytes], source: IO[bytes], timeout: float | None, watcher: Watcher, caught: list[int]
) -> int | None:
    """Pass the log on to the watcher until the command ends. Its exit code, or None after a time-out or a signal."""
    started = last_output = time.monotonic()
    while not caught:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
        now = time.monotonic()
        unread = os.fstat(source.fileno()).st_size - source.tell()
        for _ in range(0, unread, _CHUNK):
            watcher.output(source.read(_CHUNK))
            last_output = now
            if process.returncode is None and (caught or time.monotonic() - now > 1):
                break
        if process.returncode is not None:
            return process.returncode
        if timeout is not None and now - started >= timeout:
            break
        if now - last_output >= QUIET_SECONDS:
            watcher.waiting(now - started)
            last_output = now
    return None


def _kill_process_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        deadline = time.monotonic() + _GRACE_SECONDS
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGTERM)
            while time.monotonic() < deadline:
                process.poll()
                os.killpg(process.pid, 0)
                time.sleep(_POLL_SECONDS / 5)
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@contextmanager
def _catching_signals() -> Iterator[list[int]]:
    """Collect signals in a list and do not act on them, so that a second Ctrl-C cannot cut the clean-up short."""
    caught: list[int] = []
    names = ("SIGINT", "SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    # Under `nohup`, a hang-up is meant to be ignored.
    numbers = [n for n in numbers if n == signal.SIGINT or signal.getsignal(n) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda number, _: caught.append(number)) for number in numbers}
    try:
        yield caught
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
