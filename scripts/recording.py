"""Records what one version of activemd does, for `compare_release.py`. It uses only the release's import paths.

As a pytest plug-in, it records each test's commands and the documents that it reads. As a script, it reads those
documents again and records their values.
"""

from __future__ import annotations

import dataclasses
import enum
import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest

RESULTS = Path(os.environ["RECORDING_FOLDER"])
READERS = ("contract", "checkpoint", "handoff", "goal")


def reader(kind: str) -> Callable[..., Any]:
    return getattr(import_module(f"activemd.policy.reader.{kind}"), f"read_{kind}")


def pytest_configure() -> None:
    for kind in READERS:
        setattr(sys.modules[reader(kind).__module__], reader(kind).__name__, saving(kind, reader(kind)))


def saving(kind: str, read: Callable[..., Any]) -> Callable[..., Any]:
    def read_and_save(path: str, data: bytes, *more: Any) -> Any:
        document = json.dumps([kind, path, data.decode("latin-1")])
        (RESULTS / f"document-{digest(document)}.json").write_text(document)
        return read(path, data, *more)

    read_and_save.__module__, read_and_save.__name__ = read.__module__, read.__name__
    return read_and_save


@pytest.fixture(autouse=True)
def _record_commands(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    project, commands = import_module("support").Project, []

    def recording(run: Callable[..., Any]) -> Callable[..., Any]:
        def run_and_record(self: Any, *args: Any, **options: Any) -> Any:
            done = run(self, *args, **options)
            if run.__name__ == "activemd" or args[0] == "activemd":
                commands.append([" ".join(map(str, args)), f"exit {done.code}", done.out, done.err])
            return done

        return run_and_record

    for method in ("activemd", "run"):
        monkeypatch.setattr(project, method, recording(getattr(project, method)))
    yield
    if commands:
        (RESULTS / f"test-{digest(request.node.nodeid)}.json").write_text(json.dumps([request.node.nodeid, commands]))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def documents(folder: Path) -> Iterator[tuple[str, str, str, bytes]]:
    """The name, kind, path and content of each saved document, and of each example as every kind."""
    for file in sorted(folder.glob("document-*.json")):
        kind, path, text = json.loads(file.read_bytes())
        yield file.name, kind, path, text.encode("latin-1")
    for file in sorted(Path("examples").rglob("*.md")):
        yield from ((f"{file} as a {kind}", kind, str(file), file.read_bytes()) for kind in READERS)


def values(kind: str, path: str, data: bytes) -> Any:
    try:
        read = reader(kind)(path, data)
    except import_module("activemd.policy.errors").CannotJudge as error:
        return plain(error.problems)
    is_contract = type(read).__name__ == "Contract"
    return plain([read, import_module("activemd.policy.compiled").rule_lines(read) if is_contract else None])


def plain(value: Any) -> Any:
    """A value as JSON holds it, whatever its classes are called."""
    if isinstance(value, enum.Enum):
        return value.value
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if type(value).__name__ == "PathList":
        return plain([value.entries, value.exceptions, value.source])
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset | tuple | list):
        return [plain(item) for item in (sorted(value) if isinstance(value, set | frozenset) else value)]
    return value if value is None or isinstance(value, str | int | float) else repr(value)


if __name__ == "__main__":
    recorded = {name: values(*document) for name, *document in documents(Path(sys.argv[1]))}
    (RESULTS / "documents.json").write_text(json.dumps(recorded))
