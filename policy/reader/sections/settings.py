"""Whether a block has the label of a setting, or a misspelt label."""

from __future__ import annotations

import re

from activemd.policy.errors import Problem, Source
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.sections.records import SettingLine
from activemd.policy.reader.text.labels import looks_like_path
from activemd.policy.reader.text.lookup import is_one_of, look_up, near_miss
from activemd.policy.reader.text.plain import plain, says_nothing, words_of
from activemd.policy.reader.text.values import uncommented
from activemd.policy.rules import EVERYDAY_RULES, RULES
from activemd.policy.words.labels import NO_TYPOS, OFTEN_MISSPELT, OPEN_SETTINGS, RULE_SETTINGS_BY_START, SETTINGS
from activemd.policy.words.values import CHOICES, OPTIONS

# Outside the commit contract, the labels of these settings mean other things.
EVERYDAY_SETTINGS = frozenset(("title", "types", "checkpoint", "branches", "override", "approvers"))
_ONE_WORD = r"[`*_]*[^\W\d_]+[`*_.]*"


def setting_line(block: Block, in_settings: bool, in_front: bool) -> SettingLine | None:
    """The setting that the block states. Outside the commit contract, it must be beyond doubt."""
    if not block.label or block.kind == "row":
        return None
    name, subject = _open_label(block.label) or (look_up(block.label, SETTINGS), "")
    if not name or not _may_state(name, block, in_settings=in_settings, in_front=in_front):
        return None
    return SettingLine(name, subject, block, in_settings or in_front)


def _may_state(name: str, block: Block, *, in_settings: bool, in_front: bool) -> bool:
    if in_front and name == "title" and not _is_title_schema(block.text):
        return False
    if name in OPTIONS:
        is_one_word = bool(re.fullmatch(_ONE_WORD, block.text.strip())) and not says_nothing(block.text)
        return _is_option(name, block.text) or (in_settings and is_one_word)
    has_value = bool(block.text or block.children)
    if in_settings or name == "every_task_may_change":
        return has_value or name.startswith("max_")
    return has_value and _is_plain_line(block) and (in_front or name not in EVERYDAY_SETTINGS)


def _is_option(name: str, text: str) -> bool:
    """Whether the text is one of a setting's options, perhaps with a typing mistake."""
    said = " ".join(words_of(uncommented(text.partition("\n")[0])))
    return CHOICES.get(said, said) in OPTIONS[name] or bool(near_miss(said, OPTIONS[name]))


def _is_title_schema(text: str) -> bool:
    """Whether `title` in front matter is the setting, and not the document's title."""
    return text == "off" or bool(re.search(r"<\w+>|^/.*/$", text))


def _is_plain_line(block: Block) -> bool:
    return block.kind != "heading" and not block.literal


def _open_label(label: str) -> tuple[str, str] | None:
    """The name and the subject of a label that goes on, such as `Exempt from todo`."""
    bare = re.sub(r"^([*_]{1,3})(.*?)\1(?=\s|$)|^[*_]{1,3}", lambda found: found[2] or "", label[:1000])
    for cut in list(re.finditer(r"[\s_-]+|$", bare))[1:3]:
        if name := next((n for n, phrases in OPEN_SETTINGS.items() if is_one_of(bare[: cut.start()], phrases)), ""):
            return name, bare[cut.end() :]
    return None


def misspelling(block: Block, source: Source, *, in_settings: bool, in_front: bool) -> Problem | None:
    """The problem with a label that is nearly a known one. It would otherwise switch its rule off unnoticed."""
    if looks_like_path(block.label) or look_up(block.label, SETTINGS):
        return None
    meant = near_miss(block.label, [OFTEN_MISSPELT]) if NO_TYPOS.isdisjoint(words_of(block.label[:100])) else None
    if not meant and (in_settings or in_front):
        meant = intended_setting(block, in_front=in_front)
    if not meant:
        return None
    message = f"`{plain(block.label or block.raw)}` is no label that activemd knows; did you mean `{meant}`?"
    return Problem(message, f"write `{meant}`, or reword the line if it is only a remark", source)


def intended_setting(block: Block, *, in_front: bool) -> str | None:
    """The setting that was probably meant. Fewer are tried in front matter, which holds other tools' short keys."""
    if not block.label:
        return _with_missing_colon(block.raw)
    if not block.text and not block.children:
        return None
    return (None if in_front else _rule_setting(block)) or _nearest_setting(block, in_front=in_front)


def _with_missing_colon(text: str) -> str | None:
    """`Max files: 12` for `Max files 12`."""
    name = look_up(re.sub(r"\s\d+$", "", text[:100]), SETTINGS) if text[-1:].isdigit() else ""
    return f"{SETTINGS[name].split(', ')[0]}: {text.split()[-1]}" if name else None


def _rule_setting(block: Block) -> str | None:
    """`Off` or `Warn only`, if the value is rule ids and the label starts as one of those does."""
    said = set(words_of(block.text))
    names_rules = said <= set(RULES) and not said <= EVERYDAY_RULES
    return RULE_SETTINGS_BY_START.get(plain(block.label).casefold()[:2]) if names_rules else None


def _nearest_setting(block: Block, *, in_front: bool) -> str | None:
    unlikely = {name for name in OPTIONS if not _is_option(name, block.text)}.union(
        EVERYDAY_SETTINGS if in_front else ()
    )
    known = [phrases for name, phrases in SETTINGS.items() if name not in unlikely]
    starts = (" ".join(words_of(block.label)[:length]) for length in (2, 3))
    open_ended = (near_miss(start, OPEN_SETTINGS.values()) for start in starts)
    return near_miss(block.label, known) or next(filter(None, open_ended), None)
