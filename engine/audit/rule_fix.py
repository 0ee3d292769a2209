"""Writes the command that takes refused rule changes back, and keeps the contract's log rows and prose."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import chain, islice

from activemd.checks.code.paths import is_file
from activemd.engine.repository import Repository
from activemd.policy.contract import Contract
from activemd.policy.discovery import is_contract
from activemd.policy.errors import CannotJudge
from activemd.policy.reader.contract import read_contract
from activemd.policy.records import replace
from activemd.policy.rule_merge import Rules, rules_of
from activemd.policy.tree import Tree
from activemd.repo import take_back
from activemd.repo.trees import tree_of_commit

# Each try reads the contract once.
_MOST_TRIES = 200


def rule_fix(repository: Repository, tip: str, wanted: Rules, sources: Sequence[str]) -> str | None:
    """The command that gives the contract at `tip` the `wanted` rules, with what one of the `sources` has."""
    ways = (way(repository, tip, wanted, source) for way in (_by_lines, _by_files) for source in sources)
    return next(filter(None, ways), None)


def _by_lines(repository: Repository, tip: str, wanted: Rules, source: str) -> str | None:
    """For a contract that was edited in place: put back only the lines that make the difference."""
    git, now, then = repository.git, tree_of_commit(repository.git, tip), tree_of_commit(repository.git, source)
    stated, earlier = repository.loader.read(now), repository.loader.read(then).contract
    here = earlier if stated.problems else stated.contract
    if not (here and earlier and here.files and earlier.files and is_file(now, here.path)):
        return None
    old, new = _lines(now, here.path), _lines(then, earlier.path)
    lines = _with_fewest_edits(old, new, partial(_distance, here, wanted))
    if lines is None or lines == old:
        return None
    if lines == new and here.path == earlier.path:
        return take_back.applying(git, [take_back.diff_command(git, tip, source, [here.path])], [here.path])
    patch = take_back.printed_patch(here.path, old, lines)
    return patch and take_back.applying(git, [patch], [here.path], "--index")


def _by_files(repository: Repository, tip: str, wanted: Rules, source: str) -> str | None:
    """For a contract that was added, deleted or pointed elsewhere: put back the files that lead to it."""
    git, now, then = repository.git, tree_of_commit(repository.git, tip), tree_of_commit(repository.git, source)
    earlier = repository.loader.read(then).contract
    if rules_of(earlier) != wanted:
        return None
    files = {*filter(is_contract, repository.loader.read(now).documents), *(earlier.files if earlier else ())}
    files.update(filter(None, [repository.loader.named]))
    if earlier and is_file(now, earlier.path) and not _distance(earlier, wanted, _lines(now, earlier.path)):
        files.discard(earlier.path)
    paths = sorted(path for path in files if now.entry(path) != then.entry(path))
    patch = take_back.diff_command(git, tip, source, paths)
    return take_back.applying(git, [patch], list(filter(now.entry, paths))) if paths else None


def _with_fewest_edits(
    old: list[bytes], new: list[bytes], distance: Callable[[Iterable[bytes]], float]
) -> list[bytes] | None:
    """The lines `old` with only those edits towards `new` that it takes to bring the distance to 0, or None."""
    lines, hunks = _both_versions(old, new)
    left_out: set[int] = set()

    def result(skipped: set[int]) -> list[bytes]:
        return [line for number, (line, is_kept) in enumerate(lines) if is_kept != (number in skipped)]

    best = distance(result(left_out))
    # First whole hunks are left out, then single lines. A line comes back only if that helps.
    singles = ({number} for hunk in hunks for number in hunk if best or number not in left_out)
    tries = chain(map(set, hunks), singles)
    for edits in islice(tries, _MOST_TRIES):
        found = distance(result(left_out ^ edits))
        if found < best or (found == best and edits.isdisjoint(left_out)):
            best, left_out = found, left_out ^ edits
    return None if best or next(tries, None) else result(left_out)


def _both_versions(old: list[bytes], new: list[bytes]) -> tuple[list[tuple[bytes, bool]], list[range]]:
    """The lines of both versions, each with whether `new` has it, and the runs of those that differ."""
    lines: list[tuple[bytes, bool]] = []
    hunks = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        first = len(lines)
        lines += [(line, kind == "equal") for line in old[start:end]]
        if kind != "equal":
            lines += [(line, True) for line in new[new_start:new_end]]
            hunks.append(range(first, len(lines)))
    return lines, hunks


def _distance(contract: Contract, wanted: Rules, lines: Iterable[bytes]) -> float:
    """In how many rules the contract would differ from the wanted ones, if its file had these lines."""
    try:
        read = read_contract(contract.path, b"".join(lines))
    except CannotJudge:
        return math.inf
    return len(rules_of(replace(read, pointers=contract.pointers)) ^ wanted) if isinstance(read, Contract) else math.inf


def _lines(tree: Tree, path: str) -> list[bytes]:
    return re.findall(rb"[^\n]*\n|[^\n]+", tree.read(path) or b"")
