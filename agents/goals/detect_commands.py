"""Detects the test, lint and type-check commands that a repository already has."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from activemd.policy.text import decode
from activemd.policy.tree import Tree

_KINDS = ("test", "lint", "typecheck")
_PACKAGE_MANAGERS = (("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun"))


def project_commands(tree: Tree) -> dict[str, str]:
    """One command for each kind. What the project has named itself comes before what its language usually runs."""
    found: dict[str, str] = {}
    for kind, command in (*_make(tree), *_node(tree), *_python(tree), *_rust_and_go(tree)):
        found.setdefault(kind, command)
    return {kind: found[kind] for kind in _KINDS if kind in found}


def _text(tree: Tree, *paths: str) -> str:
    return "\n".join(decoded.text for path in paths if (decoded := decode(tree.read(path) or b"")))


def _make(tree: Tree) -> Iterator[tuple[str, str]]:
    for program, text in (("make", _text(tree, "Makefile")), ("just", _text(tree, "justfile", "Justfile"))):
        yield from ((kind, f"{program} {kind}") for kind in _KINDS if re.search(rf"(?m)^{kind} *:(?!=)", text))


def _node(tree: Tree) -> Iterator[tuple[str, str]]:
    try:
        scripts = dict(json.loads(_text(tree, "package.json"))["scripts"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return
    program = next((name for lock, name in _PACKAGE_MANAGERS if tree.entry(lock)), "npm")
    for kind in _KINDS:
        if kind in scripts and "no test specified" not in str(scripts[kind]):
            yield kind, "npm test" if (program, kind) == ("npm", "test") else f"{program} run {kind}"


def _python(tree: Tree) -> Iterator[tuple[str, str]]:
    settings = _text(tree, "pyproject.toml", "setup.cfg", "tox.ini")
    run = "uv run " if tree.entry("uv.lock") else "poetry run " if tree.entry("poetry.lock") else ""
    if "pytest" in settings or _has_pytest_files(tree):
        yield "test", f"{run}python -m pytest -q"
    if "[tool.ruff" in settings or any(map(tree.entry, ("ruff.toml", ".ruff.toml"))):
        yield "lint", f"{run}ruff check ."
    if re.search(r"\[(?:tool\.)?mypy\]", settings) or tree.entry("mypy.ini"):
        yield "typecheck", f"{run}mypy ."


def _has_pytest_files(tree: Tree) -> bool:
    names = (name for folder in ("", "tests", "test") for name in tree.names(folder))
    return any(re.fullmatch(r"pytest\.ini|conftest\.py|test_.*\.py", name) for name in names)


def _rust_and_go(tree: Tree) -> Iterator[tuple[str, str]]:
    if tree.entry("Cargo.toml"):
        yield "test", "cargo test"
    if tree.entry("go.mod"):
        yield from (("test", "go test ./..."), ("lint", "go vet ./..."))
