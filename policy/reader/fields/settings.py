"""Turns the setting lines that the scan found into Settings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from activemd.policy.contract import CONVENTIONAL_TYPES, BannedWords, Settings, SourceText
from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.paths import PathList
from activemd.policy.reader.fields.setting_values import READERS, read_paths, read_rules
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.sections.records import SettingLine
from activemd.policy.reader.sections.settings import EVERYDAY_SETTINGS
from activemd.policy.reader.text.plain import one_line, plain, says_nothing, unstruck, words_of
from activemd.policy.reader.text.values import list_items, literal_value, uncommented
from activemd.policy.wording import clip
from activemd.policy.words.entries import MENTIONS
from activemd.policy.words.grammar import JOINERS
from activemd.policy.words.lists import LIST_WORDS
from activemd.policy.words.values import ALL_BUT, CONVENTIONAL, USER_OK

_SENTENCE_WORDS = (LIST_WORDS | MENTIONS) - JOINERS - set(CONVENTIONAL_TYPES)


def read_settings(path: str, stated: Sequence[SettingLine]) -> tuple[Settings, list[Problem], list[SourceText]]:
    """The settings, the problems with their values, and the lines that turned out to be prose."""
    reader = _SettingsReader(path)
    for line in stated:
        reader.read(line)
    settings = Settings(**reader.values, sources=reader.sources)
    if settings.override == "signed" and all(line.name != "approvers" for line in stated):
        fix = "add `Approvers:` with an SSH public key, such as the line in ~/.ssh/id_ed25519.pub"
        reader.problems.append(Problem("`Override: signed` has no approvers", fix, reader.sources["override"]))
    return settings, reader.problems, reader.unread


class _SettingsReader:
    """Collects `values` and `sources`, both by the field of Settings."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.values: dict[str, Any] = {}
        self.sources: dict[str, Source] = {}
        self.problems: list[Problem] = []
        self.unread: list[SourceText] = []

    def read(self, line: SettingLine) -> None:
        source, label, written = Source(self.path, line.block.line), plain(line.block.label), _value_text(line.block)
        text = unstruck(written)
        if _is_sentence(line.name, text) or (written and not text):
            self.unread.append(SourceText(f"{label}: {text}", source))
            return
        try:
            self._store(line, text, source)
        except CannotJudge as error:
            self.problems += error.problems
        except ValueError as error:
            if line.meant:
                self.problems.append(Problem(f'`{label}` cannot be "{clip(one_line(text))}"', f"write {error}", source))
            else:
                self.unread.append(SourceText(f"{label}: {text}", source))

    def _store(self, line: SettingLine, text: str, source: Source) -> None:
        name, _, role = line.name.partition(".")
        if name == "exempt":
            self._add_exempt(line.subject, text, source)
        elif name == "banned_words":
            self._add_banned_words(line.subject, text, source)
        elif name == "every_task_may_change":
            if (paths := _joined(self.values.get(name), read_paths(text, source))).entries:
                self.values[name] = paths
        else:
            holder = self.values.setdefault(name, {}) if role else self.values
            slot, value = (role, literal_value(text)) if role else (name, READERS[name](text))
            holder[slot] = self._combined(line, holder[slot], value, source) if slot in holder else value
        self.sources.setdefault(name, source)

    def _combined(self, line: SettingLine, earlier: Any, value: Any, source: Source) -> Any:
        """The value of a setting that stands twice. Rules and approvers add up, and any other must be the same."""
        name = line.name.partition(".")[0]
        if name in ("off", "warn_only"):
            return value | earlier
        if name == "approvers":
            return earlier + value
        if earlier != value:
            message = f"`{plain(line.block.label)}` has another value on line {self.sources[name].line}"
            raise CannotJudge(Problem(message, "keep one of the two lines", source))
        return value

    def _add_exempt(self, rules: str, text: str, source: Source) -> None:
        paths = read_paths(text, source)
        for rule in read_rules(rules):
            exempt = self.values.setdefault("exempt", {})
            exempt[rule] = _joined(exempt.get(rule), paths)

    def _add_banned_words(self, where: str, text: str, source: Source) -> None:
        words = () if says_nothing(text) else list_items(text, spaced=True)
        paths = read_paths(where, source)
        if not paths.entries:
            raise ValueError("the paths in the label, as in: Banned words in `src/`: alice, bob")
        if words:
            self.values["banned_words"] = (*self.values.get("banned_words", ()), BannedWords(paths, words, source))


def _joined(earlier: PathList | None, paths: PathList) -> PathList:
    """One list for a setting that stands on several lines."""
    if earlier is None:
        return paths
    return PathList(earlier.entries + paths.entries, earlier.exceptions + paths.exceptions, paths.source)


def _is_sentence(name: str, text: str) -> bool:
    """Whether the line is advice that happens to start with a label, as `Checkpoint: update it each day` is."""
    if name == "override" and " ".join(words_of(text)[:2]) == USER_OK:
        return True
    if name not in EVERYDAY_SETTINGS or _is_surely_a_value(name, text):
        return False
    pieces = (piece.casefold().split() for piece in re.split(r"[,\n]", uncommented(text)))
    takes_words = name in ("types", "branches")
    return any(len(words) > 2 and (not takes_words or _SENTENCE_WORDS.intersection(words)) for words in pieces)


def _is_surely_a_value(name: str, text: str) -> bool:
    """Whether the text has a placeholder, a regex, a key or code, or is one of the values that are made of words."""
    if re.search(r"<.*>|^\W?/|AAAA|^`", text[:2000]) or CONVENTIONAL.intersection(words_of(text)):
        return True
    return name == "branches" and bool(re.match(ALL_BUT, text))


def _value_text(block: Block) -> str:
    """A setting's value. It may go on in a list below its label, or on the next line after a comma."""
    if block.text:
        text = re.split(r"(?<!,)\n", block.text)[0] if block.kind == "line" else block.text
        return text.replace("\n", " ")
    below = (child for child in block.children if block.kind != "heading" or child.kind == block.children[0].kind)
    return "\n".join(child.raw for child in below)
