"""Replaces a file in one step, and takes locks. Every editor hook needs it, so it does without `pathlib`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from activemd.policy.errors import CannotJudge, Problem, Source

StrPath = str | os.PathLike[str]


def write_atomically(file: StrPath, data: bytes) -> None:
    """Replace a file's content in one step, whatever it holds. It keeps the file's mode, and writes through a link."""
    target = os.path.realpath(file)
    with reporting(str(file)), prepared(target, data, f"-{os.urandom(6).hex()}") as new:
        os.replace(new, target)


@contextmanager
def prepared(target: StrPath, data: bytes, suffix: str = "", *, flush: bool = False) -> Iterator[str]:
    """A temporary file with this content and the target's mode, to be renamed to the target.

    It is `.activemd-tmpSUFFIX/.git/new` beside the target. So it is on the same file system, and git never lists or
    adds it, even if we are killed: git skips every `.git`, and a folder with nothing else in it.
    """
    folder = os.path.join(os.path.dirname(target), f".activemd-tmp{suffix}")
    inner, new = os.path.join(folder, ".git"), os.path.join(folder, ".git", "new")

    def clear() -> None:
        for remove, path in ((os.unlink, new), (os.rmdir, inner), (os.rmdir, folder)):
            with suppress(OSError):
                remove(path)

    clear()
    try:
        os.makedirs(folder)
        os.mkdir(inner)
        with open(new, "xb") as stream:
            with suppress(FileNotFoundError):
                os.chmod(new, os.stat(target).st_mode)
            stream.write(data)
            if flush:
                # Otherwise the rename waits for the disk, after the last look at the target.
                stream.flush()
                os.fsync(stream.fileno())
        yield new
    finally:
        clear()


@contextmanager
def locked(path: StrPath, *, wait: bool = True) -> Iterator[bool]:
    """Lock a folder, or a file that is created if need be. Yields False if it is taken and `wait` is off.

    The lock ends with the process, however that ends, and no child inherits it.
    """
    descriptor = os.open(path, os.O_RDONLY if os.path.isdir(path) else os.O_WRONLY | os.O_CREAT, 0o666)
    try:
        yield _acquire(descriptor, wait)
    finally:
        os.close(descriptor)


def _acquire(descriptor: int, wait: bool) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except (BlockingIOError, PermissionError):
        if wait:
            raise
        return False
    return True


@contextmanager
def reporting(path: str) -> Iterator[None]:
    """Turn a failure to write into CannotJudge."""
    try:
        yield
    except OSError as error:
        fix = "check its permissions and its folder's, and the free space"
        raise CannotJudge(Problem(f"the file cannot be written: {error.strerror}", fix, Source(path))) from None
