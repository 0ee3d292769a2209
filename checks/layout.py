"""layout: no change that makes one place follow two layouts.

Passes: `pool.py` becomes `pool/__init__.py`; `net.rs` beside `net/tcp.rs`; a dispatcher beside its folder.
Fails: `pool/__init__.py` beside `pool.py`; `tax_service.py` beside `services/user_service.py`.
"""

from __future__ import annotations

from collections.abc import Iterator

from activemd.checks.code.layouts import LayoutMix, MixFinder, is_module, is_usual_role_folder
from activemd.checks.code.moves import Origins
from activemd.checks.code.paths import is_fixture_or_artifact, is_third_party, name_of
from activemd.policy.change import Change, FileChange
from activemd.policy.contract import Contract
from activemd.policy.finding import Finding, Notice
from activemd.policy.wording import short_list


def check(contract: Contract, change: Change) -> Iterator[Finding | Notice]:
    uniform = contract.settings.uniform_folders
    new = [file for file in change.work if file.new and not file.old and (uniform or is_module(file.path))]
    if not new:
        return
    before, origins = MixFinder(change.before, uniform), Origins(change)
    for mix, files in _mixes_with(new, MixFinder(change.after, uniform)):
        if not _existed(mix, before) and not _moved(mix, files, before, origins):
            yield _finding(contract, change, mix, _file_to_report(mix, files))


def _mixes_with(files: list[FileChange], finder: MixFinder) -> list[tuple[LayoutMix, list[FileChange]]]:
    """The mixes that these files are part of, each with its files."""
    found: dict[tuple[str, str], tuple[LayoutMix, list[FileChange]]] = {}
    for file in files:
        is_foreign = is_fixture_or_artifact(file.path) or is_third_party(file.path)
        for mix in () if is_foreign else finder.around(file.path):
            found.setdefault((mix.form, mix.place), (mix, []))[1].append(file)
    return [(mix, files) for mix, files in found.values() if any(_is_answerable(file.path, mix) for file in files)]


def _is_answerable(path: str, mix: LayoutMix) -> bool:
    """Whether a new file counts as making the mix. One in `parsers/` need not be of a kind with a `csv_parser.py`."""
    return mix.form != "role" or is_usual_role_folder(mix.place) or path in mix.strays


def _existed(mix: LayoutMix, before: MixFinder) -> bool:
    sides = (*mix.strays, *mix.others)
    return any((old.form, old.place) == (mix.form, mix.place) for side in sides for old in before.around(side))


def _moved(mix: LayoutMix, files: list[FileChange], before: MixFinder, origins: Origins) -> bool:
    """Whether both sides of the mix were moved here together, from one mix of the same form."""
    sources: tuple[set[str], set[str]] = (set(), set())
    strays = set(mix.strays)
    for file in files:
        places = (old.place for origin in origins.of(file) for old in before.around(origin) if old.form == mix.form)
        sources[_is_within(file.path, strays)].update(places)
    return bool(sources[0] & sources[1])


def _is_within(path: str, sides: set[str]) -> bool:
    while path and path not in sides:
        path = path.rpartition("/")[0]
    return bool(path)


def _file_to_report(mix: LayoutMix, files: list[FileChange]) -> str:
    strays = set(mix.strays)
    return min(files, key=lambda file: (not _is_within(file.path, strays), not is_module(file.path))).path


def _finding(contract: Contract, change: Change, mix: LayoutMix, path: str) -> Finding:
    stray, other = mix.strays[0], mix.others[0]
    source = None
    if mix.form == "twin":
        message = f"the module {stray} stands beside a package of the same name, {other}/"
        fix = f"keep one: move the code of {name_of(stray)} into {other}/ and delete the module"
    elif mix.form == "roots":
        kept, dropped = (stray, other) if change.before.entry(stray) else (other, stray)
        message = f"the package {name_of(stray)} is in both {other}/ and {stray}/"
        fix = f"move the files of {dropped}/ into {kept}/"
    elif mix.form == "role":
        message = f"files of one kind are both in {other}/ and beside it: {short_list(map(name_of, mix.strays), 4)}"
        fix = f"move {short_list(mix.strays, 4)} into {other}/"
    else:
        modules, folders = (mix.strays, mix.others) if is_module(stray) else (mix.others, mix.strays)
        message = (
            f"the uniform folder {mix.place or '.'}/ holds both modules ({short_list(map(name_of, modules), 3)}) "
            f"and sub-folders ({short_list(map(name_of, folders), 3)})"
        )
        fix = (
            f"move {short_list(modules, 3)} into a sub-folder"
            if path in modules
            else f"put the code of {short_list(folders, 3)} into modules directly in {mix.place or '.'}/"
        )
        source = contract.settings.sources.get("uniform_folders")
    return Finding("layout", message, fix, path, source=source)
