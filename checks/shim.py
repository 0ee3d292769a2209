"""No code that only keeps an old import path alive, in Python, JavaScript or TypeScript.

Passes: `auth/__init__.py` holding `from .pool import timeout`.
Fails: `timeout` moves to `auth/pools.py`, and `auth/pool.py` keeps `from .pools import timeout` without using it;
`sys.modules[__name__] = pools`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from activemd.checks.code.moves import unmatched
from activemd.checks.code.paths import is_fixture_or_artifact, is_third_party
from activemd.checks.code.shims.exemptions import is_entry_point, is_in_a_skill
from activemd.checks.code.shims.forwarders import Forwarder, Forwarders
from activemd.checks.code.shims.module import is_python_or_js
from activemd.checks.code.shims.moved_names import MovedNameFinder, MovedNames
from activemd.checks.code.shims.resolver import ImportResolver
from activemd.checks.code.sources import MAX_BYTES, TOO_LARGE, SkippedFiles, UnreadableSource, read_source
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
_EDITS_A_COLLECTION = r"\n[ \t]*(\w+)(?:\.(?:insert|append|extend|setdefault|update)\(|\[.{0,200}\] *= | *\+=)"
_BINDS_AN_ALIAS = r"\b(?:path|modules) as (\w+)|\b(\w+) = (?:\w+\.){0,2}(?:path|modules)\b(?![.(\[])"
_INDENTED_IMPORT = r"(?m)^[ \t]+(?:from \S+ )?import "


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    files = [file for file in change.work if is_python_or_js(file.path) and not is_fixture_or_artifact(file.path)]
    skipped, resolver = SkippedFiles("shim"), ImportResolver(change.after)
    forwarders, moved, hacks = _read_files(change, files, resolver, skipped)
    yield from _findings(resolver, forwarders, moved, _new_hacks(change, files, hacks))
    yield from skipped.notices()


def _read_files(
    change: Change, files: list[FileChange], resolver: ImportResolver, skipped: SkippedFiles
) -> tuple[list[Forwarder], list[MovedNames], list[ImportHack]]:
    """The new forwarders, the names left behind, and all the import hacks of the files that may have gained one."""
    forwarder_in, moved_from = Forwarders(change, resolver).judge, MovedNameFinder(change, resolver).judge
    forwarders: list[Forwarder] = []
    moved: list[MovedNames] = []
    hacks: list[ImportHack] = []
    for file in (file for file in files if file.new and file.new.is_file):
        try:
            if file.diff.too_large:
                raise UnreadableSource(TOO_LARGE)
            moved += (names := moved_from(file))
            if not names and (found := forwarder_in(file)):
                forwarders.append(found)
            elif _may_gain_hack(change, file):
                hacks += _hacks_in(resolver, file.path)
        except UnreadableSource as cause:
            skipped.add(file.path, cause)
    return forwarders, moved, hacks


def _findings(
    resolver: ImportResolver, forwarders: list[Forwarder], moved: list[MovedNames], hacks: list[ImportHack]
) -> Iterator[Finding]:
    paths = {each.path for group in (forwarders, moved, hacks) for each in group}
    if not (paths := {path for path in paths if not (is_third_party(path) or is_in_a_skill(resolver.tree, path))}):
        return
    from activemd.checks.code.shims.importers import find_importers, takes_names

    aliases = [hack for hack in hacks if _replaces_itself(hack)]
    users = find_importers(resolver, [each.path for group in (forwarders, moved, aliases) for each in group])
    findings = [_forwarder_finding(found, users.get(found.path, [])) for found in forwarders]
    for each in moved:
        takers = [user for user in users.get(each.path, []) if takes_names(resolver, user, each.path, each.names)]
        findings.append(_moved_finding(each, takers))
    findings += [_hack_finding(hack, users.get(hack.path, [])) for hack in hacks]
    yield from (finding for finding in findings if finding.path in paths)


def _may_gain_hack(change: Change, file: FileChange) -> bool:
    return (
        _may_hold_hack(file, file.diff.added_text) or _edits_a_fallback(change, file) or _edits_an_alias(change, file)
    )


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


def _edits_an_alias(change: Change, file: FileChange) -> bool:
    """Whether an added line edits a name that older lines may have bound to `sys.path` or `sys.modules`."""
    is_edited_python = file.old and file.path.endswith(".py")
    edited = re.findall(_EDITS_A_COLLECTION, f"\n{file.diff.added_text}") if is_edited_python else []
    if not edited or is_entry_point(file.path) or change.after.size(file.path) > MAX_BYTES:
        return False
    text = read_source(change.after, file.path)
    lines = "\n".join(line for line in text.split("\n") if "path" in line or "modules" in line) if "sys" in text else ""
    return any(name in edited for names in re.findall(_BINDS_AN_ALIAS, lines) for name in names)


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
        "emptied": "this module was emptied, and stays only so that it can be imported",
    }[found.kind]
    emptied = f"delete this file and remove its import {_where(users)}"
    fix = emptied if found.kind == "emptied" else _delete_fix(found.targets, users)
    return Finding("shim", message, fix, found.path, found.line)


def _moved_finding(moved: MovedNames, users: list[str]) -> Finding:
    names, it = short_list(moved.names, 5), "it" if len(moved.names) == 1 else "them"
    message = f"{names} moved to {moved.home}, and this module still re-exports {it}"
    stop = f"stop exporting {names} here"
    if moved.is_used:
        stop = f'keep only the imports that this module uses, stop offering {names} through __all__, "as" or a comment'
    fix = f"{stop}, and import {it} from {moved.home} {_where(users)}"
    return Finding("shim", message, fix, moved.path, moved.line)


def _delete_fix(targets: tuple[str, ...], users: list[str]) -> str:
    return f"delete this file and import {short_list(targets, 3) or 'the current code'} directly {_where(users)}"


def _where(users: list[str]) -> str:
    return f"in {short_list(users, 5)}" if users else "wherever it is used"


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
