"""YAML keys, reshaped into the labelled blocks that an outline would have."""

from __future__ import annotations

import re
from itertools import chain

from activemd.policy.reader.markdown.blocks import Block, Document
from activemd.policy.reader.markdown.yaml_keys import read_yaml
from activemd.policy.reader.text.labels import is_known_label, meaning
from activemd.policy.reader.text.lookup import look_up
from activemd.policy.reader.text.plain import words_of
from activemd.policy.reader.text.references import column_word
from activemd.policy.reader.text.values import yes_or_no
from activemd.policy.words.labels import COLUMNS, ID_HEADER, SECTIONS


def is_settings_fence(fence: Block) -> bool:
    """Whether it is a YAML or JSON fence with a key that says which files may change, or which phase is current."""
    is_data = fence.language in ("yaml", "yml", "json") or (not fence.language and re.match(r"\s*\w+_\w+:", fence.text))
    names = re.findall(r"(?m)^[ \t{-]{0,40}\"?([\w -]{1,40})\"?:", fence.text) if is_data else []
    return any(meaning(_spaced(name)).is_clear for name in names)


def fence_keys(document: Document, fence: Block) -> list[Block]:
    text = document.decoded.text[fence.start : fence.stop]
    text = re.sub(r"(?m)^(?:---|\.\.\.)(?=\r?$)", "   ", text)
    return outlined_keys(read_yaml(text, document.source(fence), fence.start))


def outlined_keys(keys: list[Block]) -> list[Block]:
    """Label each mapping in a list by its `id`, `phase`, `track` or `name`, as a heading would."""
    return [_outlined(key, outlined_keys(key.children)) for key in keys]


def _outlined(key: Block, inner: list[Block]) -> Block:
    if key.label:
        spaced = _spaced(key.label)
        return key._replace(label=spaced if is_known_label(spaced) else key.label, children=inner)
    if entry := _as_entry(inner):
        return entry
    if name := _naming_key(inner):
        rest = [child for child in inner if child is not name]
        return key._replace(kind="row", label=name.text, raw=name.text, children=rest, column=name.label)
    return key._replace(children=inner)


def _naming_key(keys: list[Block]) -> Block | None:
    filled = [key for key in keys if key.text]
    ids = filter(lambda key: column_word(key.label) or words_of(key.label) == [ID_HEADER], filled)
    return next(chain(ids, filter(lambda key: look_up(key.label, SECTIONS) == "name", filled)), None)


def _as_entry(keys: list[Block]) -> Block | None:
    """A mapping with a path as one entry: `path: db/` and `mode: read-only` become `db/ (read-only)`."""
    path = next((key for key in keys if look_up(key.label, COLUMNS) == "path"), None)
    if not path or not all(key.text for key in keys):
        return None
    text = path.text + "".join(f" ({key.text})" for key in keys if key is not path and yes_or_no(key.text) is None)
    return path._replace(raw=text, label="", text=text)


def _spaced(name: str) -> str:
    """`allowed Paths` for `allowedPaths`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
