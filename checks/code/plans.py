"""Which Markdown files are working plans, notes and reports, as opposed to a product's or a tool's documents."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from activemd.checks.code.paths import MARKDOWN_SUFFIXES, folder_of, folders_above, name_of, stem_of, suffix_of
from activemd.checks.code.sources import UnreadableSource, read_source
from activemd.policy.tree import Tree
from activemd.policy.words import content as vocabulary

_MOST_WORDS = 12


def is_stray_document(tree: Tree, path: str) -> bool:
    """Whether the file is a plan, a note or a report on work, in a place that is not meant for one."""
    if suffix_of(path) not in MARKDOWN_SUFFIXES or _is_in_its_place(path):
        return False
    stem, is_news = stem_of(path), re.search(vocabulary.NEWS_FOLDERS, path)
    # Among specifications and news, only a name can make a file a plan: their check boxes and phases are content.
    by_name = is_news or re.search(vocabulary.SPECIFICATION_FOLDERS, path)
    read = cache(lambda: "" if by_name else read_source(tree, path))
    is_stray = is_plan(stem, "/plans/" in f"/{path}", read) or (not is_news and _is_report(stem, read))
    return is_stray and not _belongs_to_a_tool(tree, path)


def is_plan(stem: str, in_plans_folder: bool, read: Callable[[], str]) -> bool:
    """Whether a Markdown file is a working plan.

    A name such as `plan-v2` decides. For one such as `auth-plan`, the file is read: its title or a task list decides.
    """
    name = _words(stem)
    if _is_lasting(name):
        return False
    if re.search(vocabulary.PLAN_IN_CAPITALS, stem) or _is_plan_name(name):
        return True
    if not (in_plans_folder or re.search(vocabulary.POSSIBLE_PLAN_NAME, name)):
        return False
    text = read()
    title = _title(text)
    if _is_plan_name(_words(title.partition(":")[0])):
        return True
    return len(re.findall(vocabulary.TASK_OR_PHASE, text)) > 1 and not _is_specification(_words(title), name)


def is_single_term(stem: str) -> bool:
    """Whether the name is just one term, such as `plan` or `04-next-steps`, as that of a manual's page may be."""
    return not stem.isupper() and bool(re.fullmatch(rf"(?:\d+ )?{vocabulary.NOTES} ", _words(stem)))


def _is_report(stem: str, read: Callable[[], str]) -> bool:
    """Whether a Markdown file reports on a piece of work: by its name, or by its text if the name gives cause."""
    name = _words(stem)
    if not re.search(vocabulary.POSSIBLE_REPORT_NAME, name) or _is_lasting(name):
        return False
    if _is_report_name(name):
        return True
    text = read()
    title = _words(_title(text))
    signs = sum(bool(re.search(sign, text)) for sign in vocabulary.SIGNS_OF_A_REPORT)
    return signs + _is_report_name(title) > 1 and not _is_specification(title, "")


def _is_in_its_place(path: str) -> bool:
    """Whether the path is that of an agent's instructions, a planning tool's file, a changelog or a manual."""
    places = (vocabulary.INSTRUCTION_PATHS, vocabulary.PLANNING_FOLDERS, vocabulary.CHANGELOG_ENTRIES)
    if any(re.search(place, path) for place in places):
        return True
    return bool(re.search(vocabulary.MANUAL_FOLDERS, path)) and is_single_term(stem_of(path))


def _belongs_to_a_tool(tree: Tree, path: str) -> bool:
    """Whether the files around it, or its own text, show that it is a part of a specification, skill or command."""
    beside = tree.names(folder_of(path))
    in_a_feature = "/" in path and any(name in beside for name in vocabulary.SPECIFICATION_FILES)
    if in_a_feature and name_of(path) in vocabulary.BESIDE_A_SPECIFICATION:
        return True
    if any(folder and "SKILL.md" in tree.names(folder) for folder in folders_above(path)):
        return True
    text = ""
    with suppress(UnreadableSource):
        text = read_source(tree, path)
    return bool(re.search(vocabulary.INSTRUCTION_KEYS, _front_matter(text))) or _is_an_instruction(tree, path, text)


def _is_an_instruction(tree: Tree, path: str, text: str) -> bool:
    """Whether a file in a folder such as `commands/` is an agent's, by its name, its text or its plug-in."""
    found = re.search(vocabulary.POSSIBLE_INSTRUCTION_FOLDERS, path)
    if not found:
        return False
    is_named_so = is_single_term(stem_of(path)) or re.search(vocabulary.INSTRUCTION_NAME, path)
    in_a_plug_in = vocabulary.PLUG_IN_MANIFEST in tree.names(path[: found.start()]) and not stem_of(path).isupper()
    return bool(is_named_so or in_a_plug_in or re.search(vocabulary.INSTRUCTION_TEXT, text))


def _is_lasting(name: str) -> bool:
    is_standing = re.search(vocabulary.PRODUCT_PLAN, name) or re.search(vocabulary.STANDING_DOCUMENT, name)
    return bool(is_standing) or _is_specification(name, "")


def _is_specification(words: str, name: str) -> bool:
    """Whether the words call the file a specification, and neither a later one nor `name` calls it a plan or report."""
    found = re.match(rf".*\b{vocabulary.SPECIFICATION} ", words)
    if not found:
        return False
    # In `plan-api-design` the first word says what the file is, and in `design-plan` the last.
    rest = words[found.end() :] + name
    is_plan_for_it = re.match(rf"(?:\d+ )*{vocabulary.PLAN} ", words)
    return not (is_plan_for_it or re.search(rf"\b(?:{vocabulary.NOTES}|{vocabulary.REPORT}) ", rest))


def _front_matter(text: str) -> str:
    found = re.match(r"(?s)---\n.*?\n---\n", text)
    return found[0] if found else ""


def _title(text: str) -> str:
    found = re.match(r"\s*# +(.*)", text.removeprefix(_front_matter(text)))
    return found[1] if found else ""


def _is_report_name(words: str) -> bool:
    return any(re.match(pattern, words) for pattern in vocabulary.REPORT_NAMES)


def _is_plan_name(words: str) -> bool:
    return any(re.match(pattern, words) for pattern in vocabulary.PLAN_NAMES)


def _words(name: str) -> str:
    """A name's words in lower case, each followed by a space."""
    spaced = re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", unicodedata.normalize("NFC", name))
    words = re.findall(r"[^\W\d_]+|\d+", spaced.lower().replace("to-do", "todo"))
    return "".join(f"{word} " for word in words[:_MOST_WORDS])
