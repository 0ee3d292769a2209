"""How the value of each setting is read: see `READERS`. A reader raises ValueError with what it expected."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from activemd.policy import regexes, title
from activemd.policy.errors import CannotJudge, Source
from activemd.policy.paths import PathList, path_entry
from activemd.policy.reader.text.lookup import near_miss
from activemd.policy.reader.text.plain import plain, says_nothing, words_of
from activemd.policy.reader.text.values import (
    code_spans,
    is_unlimited,
    list_items,
    literal_value,
    read_choice,
    read_duration,
    read_number,
    read_yes_or_no,
    uncommented,
)
from activemd.policy.rules import RULES
from activemd.policy.wording import short_list
from activemd.policy.words.grammar import EVERYTHING, EXCEPTS
from activemd.policy.words.values import ALL_BUT, CONVENTIONAL, OPTIONS, TITLE_FIELDS, YES

_KEY = r"((?:ssh-|ecdsa-|sk-)[\w@.-]{1,60}) +(AAAA[A-Za-z0-9+/]{20,}={0,3})([^,`\n]*)"


def _listed(text: str, *, spaced: bool = False) -> tuple[str, ...]:
    is_empty = says_nothing(text) and not re.search(r"[*/]", text)
    return () if is_empty else list_items(text, comments=True, spaced=spaced)


def read_paths(text: str, source: Source) -> PathList:
    """A list of paths, which may go on with `except` and more paths."""
    first, *rest = re.split(rf"\s(?:{'|'.join(EXCEPTS)})\s", text, maxsplit=1)
    return PathList.of([*_listed(first), *(f"!{each}" for tail in rest for each in _listed(tail))], source)


def read_rules(text: str) -> frozenset[str]:
    """A list of rule ids."""
    named = frozenset(plain(each).casefold() for each in _listed(text))
    unknown = sorted(named - set(RULES))
    if unknown and (near := _nearest_rule(unknown[0])):
        raise ValueError(f"`{near}` for `{unknown[0]}`")
    if unknown or not text.strip():
        raise ValueError(f"rule ids, from: {short_list(RULES, len(RULES))}")
    return named


def _nearest_rule(name: str) -> str | None:
    """The rule that is one typo away. `near_miss` skips short ids, which are still found in a plural like `logs`."""
    return near_miss(name, [", ".join(RULES)]) or (name[:-1] if name[:-1] in RULES else None)


def _words(text: str, pattern: str, expected: str) -> tuple[str, ...]:
    """A list whose items each match the pattern, up to a colon."""
    found = tuple(each.partition(":")[0] for each in _listed(text))
    if not all(re.fullmatch(pattern, each) for each in found):
        raise ValueError(expected)
    return found


def _title(text: str) -> str | None:
    quoted = [each for each in code_spans(text) if re.search(r"<[^<>]+>|^/.*/$", each)]
    schema = quoted[0] if quoted else re.sub(r"\\([<>])", r"\1", literal_value(text))
    if is_unlimited(schema) and not re.search("[</]", schema):
        return "off"
    if not re.search("<|^/", schema) and CONVENTIONAL.intersection(words_of(text)):
        return None
    return _valid_schema(schema)


def _valid_schema(schema: str) -> str:
    """The title template or regex. `type: summary` gets the brackets that it lacks."""
    if not re.search("[</]", schema) and TITLE_FIELDS.issuperset(words_of(schema)):
        schema = re.sub(r"\{(\w+)\}|(\w+)", r"<\1\2>", schema)
    if fault := title.why_unusable(schema):
        raise ValueError(f"a template, a /regex/ or off: {fault}")
    return schema


def _ticket(text: str) -> str | None:
    pattern = literal_value(text)
    if pattern.isalpha() and is_unlimited(pattern):
        return None
    pattern = re.sub(r"^/(.+)/$", r"\1", pattern)
    if fault := "it must match a ticket id" if pattern.casefold() in YES | {""} else regexes.why_unusable(pattern):
        raise ValueError(f"a regular expression such as `[A-Z]+-\\d+`: {fault}")
    return pattern


def _checkpoint(text: str) -> str:
    if is_unlimited(text) and not re.search(r"[/.]\w", text):
        return "off"
    link = re.match(r"\[([^\]]+)\]\(", text)
    path = literal_value(link[1] if link else uncommented(text))
    if not re.search(r"\.\w+$", path) or re.search(r"[*?]", path) or (" " in path and "`" not in text):
        raise ValueError("the path of one file, or off")
    try:
        return path_entry(path, Source("")).pattern
    except CannotJudge:
        raise ValueError("a path relative to the repository's root") from None


def _folders(text: str) -> tuple[str, ...]:
    try:
        return tuple(path_entry(each, Source("")).pattern.rstrip("/") for each in _listed(text))
    except CannotJudge:
        raise ValueError("folders, relative to the repository's root") from None


def _approvers(text: str) -> tuple[str, ...]:
    keys = tuple(
        f"{kind} {body} {comment.strip()}".strip()
        for line in re.split(r"(?=\b(?<![\w-])(?:ssh-|ecdsa-|sk-)[\w@.-]+ AAAA)", text)
        for kind, body, comment in re.findall(_KEY, line)
    )
    if not keys and not says_nothing(text):
        raise ValueError("SSH public keys, such as `ssh-ed25519 AAAA… name`")
    return keys


def _branches(text: str) -> tuple[str, ...]:
    if len(turned := re.split(ALL_BUT, text, maxsplit=1)) > 1:
        return tuple(f"!{each}" for each in _branches(turned[1]))
    found = _listed(text)
    if any(" " in each and not re.search(r"[/*]", each) for each in _listed(text, spaced=True)):
        raise ValueError("branch patterns with commas, such as: main, `feature/*`")
    return () if len(found) == 1 and found[0].casefold() in EVERYTHING else found


def _types(text: str) -> tuple[str, ...]:
    expected = "words with commas, such as: feat, fix"
    if not (found := _words(text.replace("/", ","), r"[\w-]+", expected)):
        raise ValueError(expected)
    return found


def _trailers(text: str) -> tuple[str, ...]:
    return _words(text, r"[^\W_][\w-]*", "trailer keys, such as Signed-off-by")


def _one_trailer(text: str) -> str:
    if len(found := _trailers(text)) != 1:
        raise ValueError("one trailer key, such as User-OK")
    return found[0]


def _limit(text: str) -> int | None:
    return None if is_unlimited(text) else read_number(text)


# Keyed by the field of Settings.
READERS: dict[str, Callable[[str], Any]] = {
    "title": _title,
    "types": _types,
    "max_title_length": lambda text: _limit(text) or 100_000,
    "required_trailers": _trailers,
    "max_files": _limit,
    "max_lines": _limit,
    "checkpoint": _checkpoint,
    "checkpoint_max_age": lambda text: None if is_unlimited(text) else read_duration(text),
    "checkpoint_max_commits": _limit,
    "uniform_folders": _folders,
    "todo_ticket": _ticket,
    "off": read_rules,
    "warn_only": read_rules,
    "branches": _branches,
    "protected_branches": _listed,
    "trunk_branches": _listed,
    "exempt_authors": lambda text: _listed(text, spaced=True),
    "override": lambda text: read_choice(text, "anyone", "human", "signed"),
    "override_trailer": _one_trailer,
    "approvers": _approvers,
    "phase_advance": lambda text: read_choice(text, "ok", "gates"),
    "gates_before_commit": lambda text: _listed(text, spaced=True),
    "gate_timeout": read_duration,
    "max_continuations": lambda text: read_number(text, least=0),
    "agent_may_push": read_yes_or_no,
    "handoff_rounds": read_number,
    "tasks": lambda text: read_choice(text, *OPTIONS["tasks"]),
    "lockfiles": lambda text: read_choice(text, *OPTIONS["lockfiles"]),
    "check_request_title": read_yes_or_no,
    "protect_tests": read_yes_or_no,
}
