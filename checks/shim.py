"""No module that only keeps an old import path alive, in Python, JavaScript or TypeScript.

Passes: `auth/__init__.py` holding `from .pool import timeout`.
Fails: `auth/pool.py` cut down to `from .pools import timeout`; `sys.modules[__name__] = pools`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from activemd.checks.code.moves import unmatched
from activemd.checks.code.paths import is_fixture_or_artifact
from activemd.checks.code.shims.exemptions import is_entry_point
from activemd.checks.code.shims.forwarders import Forwarder, Forwarders
from activemd.checks.code.shims.module import is_python_or_js
from activemd.checks.code.shims.resolver import ImportResolver
from activemd.checks.code.sources import TOO_LARGE, SkippedFiles, UnreadableSource, read_source
from activemd.policy.change import Change, FileChange
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding, Notice
from activemd.policy.wording import short_list

if TYPE_CHECKING:
    from activemd.checks.code.shims.import_hacks import ImportHack

_EDITS_PATH = r"path(?:(?<=sys\.path)\b|\s*\.\s*(?:insert|append|extend)\s*\(| as |(?:\[[^]\n]{0,20}\] *| *\+)=)"
_EDITS_MODULES = r"modules(?:(?<=sys\.modules)\b|\s*\[(?:.{0,200}\] *=|\n)|\s*\.\s*(?:setdefault|update)\s*\(| as )"
_FALLS_BACK = (
    r"except(?:(?= *:)|\s*\(|.{0,80}(?:Import|ModuleNotFound|Exception))"
    r"(?:.{0,80}:|.*\n(?:.*\n){0,40}?)[ \t]+(?:from \S+ )?import\b"
)
# Looking for the word first spares most runs the compiling of its pattern.
_HACK_PATTERNS = (
    ("addsitedir", "addsitedir"),
    ("path", _EDITS_PATH),
    ("modules", _EDITS_MODULES),
    ("except", _FALLS_BACK),
)
_INDENTED_IMPORT = r"(?m)^[ \t]+(?:from \S+ )?import "


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    files = [file for file in change.work if is_python_or_js(file.path) and not is_fixture_or_artifact(file.path)]
    skipped, resolver = SkippedFiles("shim"), ImportResolver(change.after)
    forwarders, hacks = _read_files(change, files, resolver, skipped)
    yield from _findings(resolver, forwarders, _new_hacks(change, files, hacks))
    yield from skipped.notices()


def _read_files(
    change: Change, files: list[FileChange], resolver: ImportResolver, skipped: SkippedFiles
) -> tuple[list[Forwarder], list[ImportHack]]:
    """The new forwarders, and all the import hacks of the files that may have gained one."""
    judge = Forwarders(change, resolver).judge
    forwarders: list[Forwarder] = []
    hacks: list[ImportHack] = []
    for file in (file for file in files if file.new and file.new.is_file):
        try:
            if file.diff.too_large:
                raise UnreadableSource(TOO_LARGE)
            if found := judge(file):
                forwarders.append(found)
            elif _may_hold_hack(file, file.diff.added_text) or _edits_a_fallback(change, file):
                hacks += _hacks_in(resolver, file.path)
        except UnreadableSource as cause:
            skipped.add(file.path, cause)
    return forwarders, hacks


def _findings(resolver: ImportResolver, forwarders: list[Forwarder], hacks: list[ImportHack]) -> Iterator[Finding]:
    if not (forwarders or hacks):
        return
    from activemd.checks.code.shims.importers import find_importers

    aliases = [hack.path for hack in hacks if _replaces_itself(hack)]
    users = find_importers(resolver, [*(found.path for found in forwarders), *aliases])
    yield from (_forwarder_finding(found, users.get(found.path, [])) for found in forwarders)
    yield from (_hack_finding(hack, users.get(hack.path, [])) for hack in hacks)


def _may_hold_hack(file: FileChange, lines: str) -> bool:
    if not file.path.endswith(".py"):
        return False
    return any(word in lines and re.search(pattern, lines) for word, pattern in _HACK_PATTERNS) and not is_entry_point(
        file.path
    )


def _edits_a_fallback(change: Change, file: FileChange) -> bool:
    """Whether an import was added below an `except` that may have been there before."""
    added = file.diff.added_text
    if not (file.old and file.path.endswith(".py") and "import " in added and re.search(_INDENTED_IMPORT, added)):
        return False
    return not is_entry_point(file.path) and bool(re.search(_FALLS_BACK, read_source(change.after, file.path)))


def _hacks_in(resolver: ImportResolver, path: str) -> list[ImportHack]:
    from activemd.checks.code.shims.import_hacks import find_import_hacks

    return find_import_hacks(path, read_source(resolver.tree, path), resolver)


def _new_hacks(change: Change, files: list[FileChange], found: list[ImportHack]) -> list[ImportHack]:
    """The hacks that their files did not hold before, in this or an edited form, and that no other file lost."""
    if not found:
        return []
    suspects = {hack.path for hack in found}
    held, elsewhere = _hacks_to_compare(change, files, suspects)
    # A file that came and one that went may be a rename that git did not see.
    came_or_went = {file.path for file in files if not (file.old and file.new)}
    likenesses = (
        lambda hack: (hack.path, hack.text),
        lambda hack: hack.text,
        lambda hack: (hack.kind, hack.path in came_or_went or hack.path),
    )
    return [hack for hack in unmatched([*found, *elsewhere], held, *likenesses) if hack.path in suspects]


def _hacks_to_compare(
    change: Change, files: list[FileChange], suspects: set[str]
) -> tuple[list[ImportHack], list[ImportHack]]:
    """The earlier hacks of the suspects and of the files that may have lost one, and those that the latter keep."""
    before, after = ImportResolver(change.before), ImportResolver(change.after)
    held: list[ImportHack] = []
    kept: list[ImportHack] = []
    for file in (file for file in files if file.path in suspects or _may_hold_hack(file, file.diff.removed_text)):
        with suppress(UnreadableSource):
            if file.new and file.path not in suspects:
                kept += _hacks_in(after, file.path)
            if file.old or file.moved_from:
                held += (hack._replace(path=file.path) for hack in _hacks_in(before, file.moved_from or file.path))
    return held, kept


def _replaces_itself(hack: ImportHack) -> bool:
    return hack.kind == "alias" and "[__name__]" in hack.text


def _forwarder_finding(found: Forwarder, users: list[str]) -> Finding:
    targets = short_list(found.targets, 3) or "another module"
    message = {
        "cut down": f"this module was cut down to forwarding to {targets}",
        "new": f"this module only forwards to {targets}",
        "declared": "this module says that it is there for compatibility",
    }[found.kind]
    return Finding("shim", message, _delete_fix(found.targets, users), found.path, found.line)


def _delete_fix(targets: tuple[str, ...], users: list[str]) -> str:
    where = f"in {short_list(users, 5)}" if users else "wherever it is used"
    return f"delete this file and import {short_list(targets, 3) or 'the current code'} directly {where}"


def _hack_finding(hack: ImportHack, users: list[str]) -> Finding:
    if hack.kind == "path":
        message = "this line edits sys.path to make an import work"
        fix = "remove it and import by the full package name, with the project installed (pip install -e .)"
    elif hack.kind == "fallback":
        message = f"this import falls back between two of the repository's own paths, {' and '.join(hack.targets)}"
        fix = "keep the import of the path where the code is now, and remove the try and its fallback"
    else:
        message = "this line gives a module a second name through sys.modules"
        real = short_list(hack.targets) or "the module"
        fix = f"remove it and import {real} by its real name wherever the alias is used"
        fix = _delete_fix(hack.targets, users) if _replaces_itself(hack) else fix
    return Finding("shim", message, fix, hack.path, hack.line)
