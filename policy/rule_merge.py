"""Works out the three-way result of two sides' changes to the rules and the logs.

Rules are compared as the lines of `rule_lines`. A line's *topic* is the list or setting that it belongs to, such as
`Frozen` or `Max files`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_, or_

from activemd.policy.contract import Contract, Log
from activemd.policy.rule_lines import rule_lines

Rules = frozenset[str]
NO_RULES: Rules = frozenset()

# So that a contract with only default rules differs from no contract.
_HAS_FILE = "Contract file: present"
_LISTS = ("Allowed", "Frozen", "Approver", "Gates")
_GATE_NUMBER = re.compile(r"^Gate \d+ ")


def rules_of(contract: Contract | None) -> Rules:
    """A contract's rules, or none if there is no contract file."""
    return frozenset((_HAS_FILE, *rule_lines(contract))) if contract and not contract.implied else NO_RULES


def topic_of(line: str) -> str:
    return "Gates" if _GATE_NUMBER.match(line) else line.partition(": ")[0]


def kind_of(line: str) -> str:
    """A line's topic without its phase and track."""
    return topic_of(line).partition(" in ")[0]


def only_moves_entries(one: Rules, other: Rules) -> bool:
    """Whether two sets of rules differ at most in which phase or track an entry belongs to."""
    left, right = ({(kind_of(line), line.partition(": ")[2]) for line in side} for side in (one - other, other - one))
    return left == right and all(" in " in topic_of(line) for line in one ^ other)


def changed_topics(before: Rules, after: Rules) -> set[str]:
    return set(map(topic_of, before ^ after))


def merged(base: Rules, ours: Rules, theirs: Rules, wanted: Rules) -> Rules:
    """The rules with every change that either side made to `base`.

    Where both changed the same value, either is right. The result then has the one in `wanted`, or else theirs.
    """
    if not base and ours and theirs:
        return ours if wanted == ours else theirs
    disputed = changed_topics(base, ours) & changed_topics(base, theirs) & changed_topics(ours, theirs)
    result = {line for line in _both_changes(base, ours, theirs) if topic_of(line) not in disputed}
    for topic in disputed:
        result |= _merged_topic(topic, *(_on(topic, rules) for rules in (base, ours, theirs, wanted)))
    return frozenset(result)


def merged_logs(base: Contract | None, sides: Sequence[Contract]) -> tuple[Log, ...]:
    """The logs with the rows that a merge must keep: those that a side has added, and those that all sides have."""
    had, *has = (Counter(row.cells for log in each.logs for row in log.rows) for each in (base or Contract(""), *sides))
    wanted = reduce(and_, has) | reduce(or_, (rows - had for rows in has))
    logs = []
    for log in (log for side in sides for log in side.logs):
        rows = []
        for row in log.rows:
            wanted[row.cells] -= 1
            rows += [row] if wanted[row.cells] >= 0 else []
        logs.append(log._replace(rows=tuple(rows)))
    return tuple(logs)


def _merged_topic(topic: str, base: Rules, ours: Rules, theirs: Rules, wanted: Rules) -> Rules:
    """The result for one topic that both sides changed."""
    if kind_of(topic) not in _LISTS:
        is_union = _values(wanted) == _both_changes(*map(_values, (base, ours, theirs)))
        return wanted if wanted == ours or is_union else theirs
    old, one, other = _items(base), _items(ours), _items(theirs)
    both, replaced = _both_changes(old, one, other), old - one - other
    # Where both replaced the same entries, one side's replacements may go. A further freeze is no replacement.
    optional = [side - old for side in (one, other) if replaced]
    optional = [added for added in optional if not topic.startswith("Frozen") or len(added) <= len(replaced)]
    right = [both, *(both - (added - (one & other)) for added in optional)]
    return wanted if _items(wanted) in right else _both_changes(base, ours, theirs)


def _both_changes(base: Rules, ours: Rules, theirs: Rules) -> Rules:
    return (ours & theirs) | ((ours | theirs) - base)


def _on(topic: str, rules: Rules) -> Rules:
    return frozenset(line for line in rules if topic_of(line) == topic)


def _items(lines: Iterable[str]) -> Rules:
    """A list's entries and exceptions, each by itself, and gates without the numbers that a merge shifts."""
    items = set()
    for line in lines:
        entry, _, excepted = _GATE_NUMBER.sub("", line).partition(" except ")
        items |= {entry, *(f"except {pattern}" for pattern in excepted.split(", ") if pattern)}
    return frozenset(items)


def _values(lines: Iterable[str]) -> Rules:
    """The values of a setting that may have several, such as `Off: size, todo`."""
    return frozenset(value for line in lines for value in line.partition(": ")[2].split(", "))
