"""Keeps what a hook has compiled for its next run, which then need not load the reader.

An entry is named after its key and the installed reader. It holds a checksum and JSON.
Whoever can write in the git folder can forge one, so only the commit hook and the editor hook use the cache.
"""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.util import source_hash
from typing import Any

from activemd import policy
from activemd.policy.errors import CannotJudge
from activemd.repo.git import Git

_MOST_ENTRIES = 32
_MOST_WRITES = 8
"""For one run, so that a search through many old versions does not push out those that are in use."""


class DiskCache:
    """The cache of one repository, which all its worktrees share. An entry that cannot be used counts as missing."""

    def __init__(self, git: Git) -> None:
        self._folder = os.path.join(git.common_folder, "activemd", "compiled")
        # Root, as in a container, would make a state folder that the repository's owner cannot write.
        is_owner = sys.platform == "win32" or os.stat(git.common_folder).st_uid == os.geteuid()
        self._writes_left = _MOST_WRITES if is_owner else 0

    def get(self, key: bytes) -> Any:
        """The JSON value that was stored under the key, or None."""
        entry = os.path.join(self._folder, name := _name(key))
        with suppress(OSError, ValueError, RecursionError), open(entry, "rb") as file:
            checksum, _, stored = file.read().partition(b"\n")
            if checksum == _checksum(name, stored):
                with suppress(OSError):
                    os.utime(entry)
                return json.loads(stored)
        return None

    def put(self, key: bytes, value: object) -> None:
        """Store a value if that is possible, and remove the entries that were used the longest ago."""
        if not self._writes_left:
            return
        from pathlib import Path

        from activemd.repo.atomic import write_atomically

        self._writes_left -= 1
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        name, stored = _name(key), text.encode(errors="surrogatepass")
        with suppress(OSError, CannotJudge):
            Path(self._folder, name).unlink(missing_ok=True)  # A link in its place would be written through.
            write_atomically(Path(self._folder, name), _checksum(name, stored) + b"\n" + stored)
            for old in sorted(Path(self._folder).glob("*.entry"), key=os.path.getmtime)[:-_MOST_ENTRIES]:
                old.unlink()


def _name(key: bytes) -> str:
    # Python's own hash for cached files. `hashlib` takes a quarter of a Python start to import.
    return f"{source_hash(_installed_code() + key).hex()}.entry"


def _checksum(name: str, stored: bytes) -> bytes:
    return source_hash(name.encode() + stored).hex().encode()


@cache
def _installed_code() -> bytes:
    """A mark that changes with the reader's files. The version number does not: pre-commit installs any commit."""
    folders, stamps = list(policy.__path__), []
    for folder in folders:
        with os.scandir(folder) as children:
            for child in children:
                if child.name.endswith(".py"):
                    stamps.append((child.path, child.stat().st_size, child.stat().st_mtime_ns))
                elif child.name != "__pycache__" and child.is_dir():
                    folders.append(child.path)
    return source_hash(ascii(sorted(stamps)).encode())
