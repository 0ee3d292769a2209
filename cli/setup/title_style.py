"""Chooses the title settings of a first contract, by trying the `title` rule on the recent history."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from activemd.checks.title import title_findings
from activemd.policy import tool_titles
from activemd.policy.authors import is_exempt_author
from activemd.policy.contract import CONVENTIONAL_TYPES, Contract, Settings
from activemd.policy.records import replace
from activemd.policy.wording import short_list
from activemd.repo import changes, history
from activemd.repo.git import Git

_SAMPLED_COMMITS = 200
_PERCENT_TO_ENFORCE = 90
_PERCENT_TO_WARN = 60
_LONGEST_LIMIT = 200
_DEFAULT = Settings()
_TYPE = r"[a-z]+(?=(?:\([^()]+\))?!?: )"
_CONVENTIONAL = "Conventional Commits"
# The narrowest first.
_TEMPLATES = (
    "[<ticket>] <summary>",
    "<ticket>: <summary>",
    "<ticket>. <summary>",
    "<ticket> <summary>",
    "<ticket><:|.|> <summary>",
    "[<scope>] <summary>",
    "<scope>: <summary>",
)


class ChosenSetting(NamedTuple):
    """A field of `Settings`, its value as a contract states it, and the reason in whole sentences."""

    name: str
    value: str
    why: str


class _Trial(NamedTuple):
    settings: Settings
    passed: int


def choose(git: Git) -> list[ChosenSetting]:
    """The narrowest style that 90% of the recent titles pass. If only most do it warns, and else there is none."""
    titles, by_tools = _recent_titles(git)
    if not titles:
        return [ChosenSetting("title", _CONVENTIONAL, "the default, since there is no title to learn from yet.")]
    trials = [_tried(settings, titles) for settings in _styles(titles, by_tools)]
    enforced = next((each for each in trials if _reaches(each.passed, titles, _PERCENT_TO_ENFORCE)), None)
    settings, passed = enforced or max(trials, key=lambda each: each.passed)
    share = f"{passed} of the last {len(titles)}"
    if not _reaches(passed, titles, _PERCENT_TO_WARN):
        return [ChosenSetting("title", "off", f"no style and length that init knows fits the titles: at best {share}.")]
    chosen = list(_stated(settings, f"it fits {share} titles, not counting merges and those that tools wrote."))
    if not enforced:
        why = f"under {_PERCENT_TO_ENFORCE}% of them fit. Delete the line to refuse the titles that do not."
        chosen.append(ChosenSetting("warn_only", "title", why))
    return chosen


def _recent_titles(git: Git) -> tuple[list[str], list[str]]:
    """The recent titles that answer to the rule, as their authors wrote them, and those that tools wrote."""
    commits = history.commits(git, "--no-merges", f"-{_SAMPLED_COMMITS}", "--ignore-missing", "HEAD")
    commits = [commit for commit in commits if not is_exempt_author(commit.author, commit.message, _DEFAULT)]
    titles = {commit.id: commit.message.subject(without=_DEFAULT.override_trailer) for commit in commits}
    # Reading a diff is slow, and in a partial clone it downloads files.
    doubtful = [commit for commit in commits if tool_titles.may_be_by_tool(titles[commit.id], commit.author.name)]
    pairs = zip((commit.id for commit in doubtful), changes.committed(git, doubtful), strict=True)
    by_tools = [titles.pop(commit) for commit, change in pairs if tool_titles.is_by_tool(titles[commit], change)]
    return [tool_titles.own_title(title) for title in titles.values()], by_tools


def _styles(titles: Sequence[str], by_tools: Sequence[str]) -> list[Settings]:
    """The styles to try, the best first. Types of the project's own come last if they are more like areas."""
    counts = Counter(found[0] for title in (*titles, *by_tools) if (found := re.match(_TYPE, title)))
    own = sorted(kind for kind, count in counts.items() if count > 1 and kind not in (*CONVENTIONAL_TYPES, "wip"))
    typed, templates = Settings(types=(*CONVENTIONAL_TYPES, *own)), [Settings(title=each) for each in _TEMPLATES]
    is_conventional = _reaches(_tried(_DEFAULT, titles).passed, titles, _PERCENT_TO_WARN)
    return [typed, *templates] if is_conventional else [*templates, typed]


def _tried(style: Settings, titles: Sequence[str]) -> _Trial:
    """The style with a limit that is long enough for the titles that follow it, and how many then pass."""
    contract = Contract("ACTIVE.md", settings=replace(style, max_title_length=_LONGEST_LIMIT))
    lengths = [len(title) for title in titles if not title_findings(contract, title)]
    longest = max([style.max_title_length, *lengths])
    return _Trial(replace(style, max_title_length=longest + -longest % 10), len(lengths))


def _reaches(passed: int, titles: Sequence[str], percent: int) -> bool:
    return 100 * passed >= percent * len(titles)


def _stated(settings: Settings, why: str) -> Iterator[ChosenSetting]:
    yield ChosenSetting("title", f"`{settings.title}`" if settings.title else _CONVENTIONAL, why)
    if own := settings.types[len(CONVENTIONAL_TYPES) :]:
        yield ChosenSetting("types", ", ".join(settings.types), f"the history also uses {short_list(own)}.")
    if settings.max_title_length != _DEFAULT.max_title_length:
        why = f"the history has titles that are longer than the default of {_DEFAULT.max_title_length}."
        yield ChosenSetting("max_title_length", str(settings.max_title_length), why)
