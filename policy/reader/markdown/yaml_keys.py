"""Strict YAML as labelled blocks: every value is a string, no key stands twice, and each keeps its line."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from activemd.policy.errors import CannotJudge, Problem, Source
from activemd.policy.reader.markdown.blocks import Block
from activemd.policy.reader.markdown.limits import check_limit
from activemd.policy.wording import clip

if TYPE_CHECKING:
    import yaml

MAX_YAML_CHARACTERS = 100_000
MAX_YAML_DEPTH = 20
MAX_YAML_VALUES = 20_000
_SPECIAL = "*!:`@{[\t\x85\u2028\u2029"
_STAND_INS = "".join(chr(0xF8E0 + read_number) for read_number in range(len(_SPECIAL)))
_HIDE, _SHOW = str.maketrans(_SPECIAL, _STAND_INS), str.maketrans(_STAND_INS, _SPECIAL)
_PLAIN_VALUE = re.compile(r"(?m)^([ ]*[\w-][\w -]{0,80}:[ ]+)([^\s\"'\[{|>&#][^\r\n]*)")
_ODD_START = re.compile(r"(?:(?<=- )|(?<=: )|(?<=, )|(?<=[\[,]))(?:[*!`@]|[{\[](?=[\w,.-]{1,200}[}\]][/.]))[\w-]*")


def read_yaml(text: str, source: Source, offset: int = 0) -> list[Block]:
    """The keys of a mapping, or the items of a list. `source` and `offset` say where the text starts.

    Null is an empty `text`. Unquoted `*.py`, `!src/x` and `a: b: c` are read as the strings that people mean.
    """
    import yaml

    _check_size(len(text), MAX_YAML_CHARACTERS, "characters", source)
    text = _protected(text)
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            _check_size(depth, MAX_YAML_DEPTH, "levels", source)
        node = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise _unreadable(error, source) from None
    return _KeyBuilder(text, source, offset).children(node, 0) if node else []


def _unreadable(error: Exception, source: Source) -> CannotJudge:
    mark = getattr(error, "problem_mark", None)
    cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
    place = source._replace(line=max(source.line, 1) + (mark.line if mark else 0))
    fix = "indent with spaces, and put the value in quotes"
    return CannotJudge(Problem(f"the YAML cannot be read: {cause}", fix, place))


def _check_size(count: int, most: int, unit: str, source: Source) -> None:
    check_limit(count, most, "the YAML is past the limit of {} " + unit, "make it smaller, without aliases", source)


def _protected(text: str) -> str:
    """Swap characters that YAML would misread for stand-ins, so that every offset stays."""
    anchors = {f"*{name}" for name in re.findall(r"(?<!\S)&([\w-]+)", text)}
    text = re.sub("[\x85\u2028\u2029]", lambda found: found[0].translate(_HIDE), text)
    text = re.sub(r"(?m)^[ \t]+|(?<=[:-])\t", lambda found: " " * len(found[0]), text)
    text = _ODD_START.sub(lambda found: found[0] if found[0] in anchors else found[0].translate(_HIDE), text)
    return _PLAIN_VALUE.sub(lambda found: found[1] + found[2].replace(":", ":".translate(_HIDE)), text)


class _KeyBuilder:
    """Turns YAML nodes into blocks, and counts them against the limit."""

    def __init__(self, text: str, source: Source, offset: int) -> None:
        self.text, self.source, self.offset = text, source._replace(line=max(source.line, 1)), offset
        self.values = 0

    def children(self, node: yaml.Node, depth: int) -> list[Block]:
        if isinstance(node.value, str):
            return []
        _check_size(depth, MAX_YAML_DEPTH, "levels", self.source)
        pairs = (each if isinstance(each, tuple) else (None, each) for each in node.value)
        blocks = [self._block(name, value, depth) for name, value in pairs]
        self._refuse_repeated_keys(blocks)
        return blocks

    def _refuse_repeated_keys(self, blocks: list[Block]) -> None:
        seen: set[str] = set()
        for block in blocks:
            if block.label and block.label in seen:
                place = self.source._replace(line=block.line)
                raise CannotJudge(Problem(f"the key `{clip(block.label)}` stands twice", "keep one of them", place))
            seen.add(block.label)

    def _block(self, name: yaml.Node | None, node: yaml.Node, depth: int) -> Block:
        self.values += 1
        _check_size(self.values, MAX_YAML_VALUES, "values, aliases expanded", self.source)
        label = name.value.translate(_SHOW) if name and isinstance(name.value, str) else ""
        start = node.start_mark.index
        written = self.text[start : node.end_mark.index].rstrip()
        is_text = isinstance(node.value, str) and written != "null" and written != "~"
        text = node.value.translate(_SHOW).strip() if is_text else ""
        # JSON writers escape an emoji as two halves, which PyYAML leaves apart.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        line = self.source.line + (name or node).start_mark.line
        end = self.source.line + node.start_mark.line + written.count("\n")
        raw = f"{label}: {text}" if label else text
        place = (line, max(line, end), self.offset + start, self.offset + start + len(written))
        return Block("key", raw, label, text, *place, self.children(node, depth + 1), opening=written[:2])
