"""Writes a file so that it is either whole or untouched."""

from __future__ import annotations

import os
from pathlib import Path

from activemd.policy.errors import CannotJudge, Problem, Source


def write_atomically(file: Path, data: bytes) -> None:
    """Replace a file's content in one step. It keeps the file's mode, and writes through a link."""
    target = file.resolve()
    scratch = target.with_name(f".{target.name}.{os.urandom(6).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("xb") as stream:
            stream.write(data)
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        os.replace(scratch, target)
    except OSError as error:
        fix = "check the folder's permissions and the free space"
        raise CannotJudge(Problem(f"the file cannot be written: {error.strerror}", fix, Source(str(file)))) from None
    finally:
        if scratch.exists():
            scratch.unlink()
